"""A model's file is open, and the scripts that run it are closed."""

import threading

import pytest

from tests.server.test_server import MODEL
from tests.support.cli import write
from tests.support.language_client import Editor

SOUND = MODEL.replace("8 * 8 * 8", "8 * 7 * 7")
TRAIN = """\
import argparse
import torch
from net import Net

parser = argparse.ArgumentParser()
parser.add_argument("--batch", type=int, default=2)
batch = parser.parse_args().batch
scores = Net()(torch.zeros(batch, 1, 28, 28))
loss = torch.nn.functional.mse_loss(scores @ torch.ones(10, 3), torch.ones(batch, 3))
"""
RUNS = "".join(f'[[runs]]\ncommand = "python train.py --batch {n}"\n' for n in (4, 16, "4 "))
RESOLVES = {"textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}}}}


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"pyproject.toml": "", "net.py": SOUND, "train.py": TRAIN})
    editors = []

    def started(capabilities=None):
        editors.append(Editor(tmp_path, capabilities))
        return editors[-1]

    yield started
    assert [each.quit() for each in editors] == [0]


def test_a_closed_script_gives_hints_hovers_findings_and_fixes(start):
    editor = start()
    editor.open("net.py", SOUND)
    assert dict(editor.hints("net.py"))["x += 1"] == "2×8×7×7"
    assert "2×1×28×28 → 2×8×14×14" in editor.hover("net.py", "Conv2d")
    assert "from train.py" in editor.hover("net.py", "Conv2d")
    assert [each["title"] for each in editor.lenses("net.py")] == ["shapes from train.py"]

    editor.change("net.py", MODEL)
    (error,) = editor.diagnostics("net.py")
    assert "(in the run `train.py`)" in error["message"]
    editor.apply(editor.actions("net.py", error)[0])
    assert editor.texts[editor.uri("net.py")] == SOUND
    assert editor.diagnostics("net.py") == []


def test_an_error_in_the_closed_script_is_shown_at_its_cause(start):
    editor = start()
    editor.open("net.py", SOUND.replace("7, 10", "7, 12"))
    (error,) = editor.diagnostics("net.py")
    assert error["message"].startswith("train.py:9 fails: ")
    assert "12" in editor.text_at("net.py", error["range"])
    assert len(editor.diagnostics("train.py")) == 1

    editor.notify("textDocument/didClose", textDocument={"uri": editor.uri("net.py")})
    assert editor.diagnostics("train.py") == []


def test_the_user_chooses_among_runs_that_differ(start):
    write({"shapelint.toml": RUNS})
    editor = start()
    editor.open("net.py", SOUND)
    assert dict(editor.hints("net.py"))["x += 1"] == "4×8×7×7"
    shown, other = editor.lenses("net.py")
    assert shown["title"] == "shapes from python train.py --batch 4"
    assert other["title"] == "show python train.py --batch 16"

    editor.request(
        "workspace/executeCommand", command=other["command"], arguments=other["arguments"]
    )
    assert dict(editor.hints("net.py"))["x += 1"] == "16×8×7×7"
    editor.change("net.py", SOUND.replace("x += 1", "x += 2"))
    assert dict(editor.hints("net.py"))["x += 2"] == "16×8×7×7"


def test_a_class_gets_no_hint_of_its_own_at_its_end(start):
    text = SOUND.replace("return self.fc(flat)", "y = self.fc(flat)\n        return y")
    editor = start()
    editor.open("net.py", text)
    assert editor.hints("net.py")[-1] == ("y = self.fc(flat)", "2×10")


def test_long_commands_that_start_alike_are_told_apart(start):
    alike = "train.py" + " --batch 1" * 8
    write({"shapelint.toml": RUNS.replace("train.py", alike)})
    editor = start()
    editor.open("net.py", SOUND)
    assert [each["title"] for each in editor.lenses("net.py")] == [
        "shapes from train.py … --batch 4",
        "show train.py … --batch 16",
    ]


def test_a_run_that_cannot_start_says_why_and_recovers(start):
    write(
        {
            "shapelint.toml": RUNS,
            "train.py": TRAIN.replace("Net\n", "Net, FLAG\n", 1).replace('"--batch"', "FLAG"),
        }
    )
    editor = start()
    editor.open("net.py", SOUND + "FLAG = '--other'\n")
    (error,) = editor.diagnostics("train.py")
    assert "--batch" in error["message"]
    editor.change("net.py", SOUND + "FLAG = '--batch'\n")
    assert editor.diagnostics("train.py") == []
    assert dict(editor.hints("net.py"))["x += 1"] == "4×8×7×7"


def changed_on_disk(editor, name):
    changes = [{"uri": editor.uri(name), "type": 2}]
    editor.notify("workspace/didChangeWatchedFiles", changes=changes)


def test_a_script_that_begins_to_use_the_open_file_is_found(start):
    write({"train.py": ""})
    editor = start()
    editor.open("net.py", SOUND)
    assert editor.lenses("net.py") == []
    write({"train.py": TRAIN})
    changed_on_disk(editor, "train.py")
    assert [each["title"] for each in editor.lenses("net.py")] == ["shapes from train.py"]


def test_saving_an_open_file_checks_nothing_again(start):
    editor = start()
    editor.open("net.py", MODEL)
    assert len(editor.diagnostics("net.py")) == 1
    editor.notices.clear()
    changed_on_disk(editor, "net.py")
    assert (len(editor.diagnostics("net.py")), editor.notices) == (1, [])


def test_a_log_that_is_written_does_not_cancel_a_fix(start):
    write({"train.py": f"for i in range(20_000):\n    j = [i]\n{TRAIN}"})
    editor = start()
    editor.open("net.py", MODEL)
    (error,) = editor.diagnostics("net.py")
    timer = threading.Timer(0.05, changed_on_disk, [editor, "log.txt"])
    timer.start()
    fix, *_ = editor.actions("net.py", error)
    timer.join()
    editor.apply(fix)
    assert editor.texts[editor.uri("net.py")] == SOUND


def test_a_script_that_never_reads_the_open_file_is_not_reported(start):
    write(
        {"train.py": "import torch\n# net.py\nfor _ in 'a':\n    torch.ones(2) + torch.ones(3)\n"}
    )
    editor = start()
    editor.open("net.py", SOUND)
    assert (editor.diagnostics("train.py"), editor.lenses("net.py")) == ([], [])


def test_a_fix_that_is_declined_says_why(start):
    loads = "net = Net()\nnet.load_state_dict(torch.load('best.pt'))\nscores = net("
    write({"train.py": TRAIN.replace("scores = Net()(", loads)})
    editor = start(RESOLVES)
    editor.open("net.py", MODEL)
    (error,) = editor.diagnostics("net.py")
    finding = ["flatten-size", "Net/fc", error["range"]["start"]["line"]]
    data = {"uri": editor.uri("net.py"), "finding": finding, "isFix": True}
    assert "edit" not in editor.request("codeAction/resolve", title="Fix", data=data)
    assert "loaded at train.py:9" in editor.notices[-1]["params"]["message"]
    assert [e["title"] for e in editor.actions("net.py", error)] == ["Ignore flatten-size here"]


def test_a_fix_that_is_not_ready_is_offered_and_resolved_later(start):
    editor = start(RESOLVES)
    editor.open("net.py", MODEL)
    (error,) = editor.diagnostics("net.py")
    # The edit puts the search behind a check that is far longer than the menu waits.
    write({"train.py": f"for i in range(60_000):\n    j = [i]\n{TRAIN}"})
    editor.change("net.py", MODEL + "\n")
    fix, *_, ignore = editor.actions("net.py", error)
    assert ignore["title"] == "Ignore flatten-size here"
    editor.apply(editor.request("codeAction/resolve", **fix))
    assert editor.texts[editor.uri("net.py")] == SOUND + "\n"

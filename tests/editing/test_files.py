"""What `--fix` keeps of a file, and how the command tells of its edits."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from shapelint.editing.run import Repairs
from tests.support.cli import COMMAND, run, write
from tests.support.edits import after, assert_fixed, before

SCRIPT = (
    "import torch  # größe\n"
    "é = 'ü'; fc = torch.nn.Linear(2 * «3|4», 2)\t# keep\n"
    "\f\n"
    "fc(torch.zeros(1, 8))"
)
SPEC = (
    "# größe\nframework: pytorch\ninput: [N, 8]\n"
    "layers: [{name: é, type: Linear, in_features: «6|8», out_features: 2}]"
)
SAVED = {
    "CRLF": ("a.py", SCRIPT.replace("\n", "\r\n"), "utf-8"),
    "CR": ("a.py", SCRIPT.replace("\n", "\r"), "utf-8"),
    "mixed ends": ("a.py", SCRIPT.replace("\n", "\r\n", 1), "utf-8"),
    "a mark": ("a.py", "\ufeff" + SCRIPT.replace("  # größe\n", "; "), "utf-8"),
    "Latin-1": ("a.py", f"# coding: latin-1\n{SCRIPT}", "latin-1"),
    "a spec with a mark": ("a.yaml", f"\ufeff{SPEC}", "utf-8"),
    "a spec in UTF-16": ("a.yaml", f"\ufeff{SPEC}", "utf-16-be"),
    "a spec in Latin-1": ("a.yaml", SPEC, "latin-1"),
}


@pytest.mark.parametrize(("name", "text", "encoding"), SAVED.values(), ids=SAVED)
def test_every_other_byte_stays(name, text, encoding, project):
    assert_fixed({name: text}, name, encoding=encoding)


def notebook(source, **options):
    outputs = [{"output_type": "stream", "text": ["Linear(2 * 3, 2) ✓\n"], "source": "x"}]
    cells = [
        {"cell_type": "markdown", "source": ["2 * 3"]},
        {"outputs": outputs, "cell_type": "code", "execution_count": 7, "source": source},
    ]
    return json.dumps({"metadata": {"cells": 1.50}, "cells": cells}, **options)


@pytest.mark.parametrize("ensure_ascii", [False, True])
@pytest.mark.parametrize("split", [lambda text: text.splitlines(True), str], ids=["lines", "text"])
def test_a_notebook_keeps_its_outputs_and_layout(split, ensure_ascii, project):
    source = "%time x = 1\n" + SCRIPT.replace("'ü'", '"😀\\\\"')
    old, new = (
        notebook(split(f(source)), indent=3, ensure_ascii=ensure_ascii) for f in (before, after)
    )
    write({"a.ipynb": old})
    assert run("a.ipynb", "--fix").status == 0
    assert Path("a.ipynb").read_text("utf-8") == new


@pytest.fixture
def script(project):
    write({"a.py": before(SCRIPT)})
    return Path("a.py")


def test_the_report_and_a_second_run(script):
    assert run(script, "--fix").out == (
        "fixed: set in_features of fc to 8\n  --> a.py:2:35\n\n"
        "passed: no findings in a.py; 1 of 1 line checked; 1 error fixed\n"
    )
    written = script.stat()
    assert "fixed" not in run(script, "--fix").out
    assert (script.stat().st_ino, script.stat().st_mtime_ns) == (
        written.st_ino,
        written.st_mtime_ns,
    )


def test_the_mode_and_a_link_stay(script):
    script.chmod(0o750)
    Path("link.py").symlink_to(script)
    assert run("link.py", "--fix").status == 0
    assert (script.stat().st_mode & 0o777, Path("link.py").is_symlink()) == (0o750, True)
    assert sorted(os.listdir()) == [".git", "a.py", "link.py"]  # noqa: PTH208


def test_a_read_only_file_stays(script):
    script.chmod(0o444)
    assert "not fixed: a.py is read-only" in run(script, "--fix").out


def test_a_file_with_another_hard_link_stays(script):
    os.link(script, "other")
    assert "not fixed: a.py has another hard link" in run(script, "--fix").out


def test_a_baseline_keeps_its_hard_link(script):
    write({"b.json": '{"shapelint-baseline": 1, "accepted": []}'})
    os.link("b.json", "other")
    run(script, "--write-baseline=b.json")
    assert "matmul-mismatch" in Path("other").read_text()


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="only root gives files away")
def test_the_owner_stays(script):
    os.chown(script, 1234, 4321)
    assert run(script, "--fix").status == 0
    assert (script.stat().st_uid, script.stat().st_gid) == (1234, 4321)


def test_extended_attributes_stay(script):
    try:
        os.setxattr(script, "user.origin", b"lab")
    except (AttributeError, OSError):
        pytest.skip("this file system has none")
    assert run(script, "--fix").status == 0
    assert os.getxattr(script, "user.origin") == b"lab"


def test_a_draft_is_as_private_as_its_file(script, monkeypatch):
    script.chmod(0o600)
    modes = []
    monkeypatch.setattr(os, "fsync", lambda draft: modes.append(os.fstat(draft).st_mode & 0o777))
    assert (run(script, "--fix").status, modes) == (0, [0o600])


def test_a_file_that_changed_meanwhile_is_left_alone(script, monkeypatch):
    write({"b.py": before(SCRIPT)})
    apply = Repairs.apply

    def apply_while_the_user_types(*arguments):
        apply(*arguments)
        write({"b.py": "# mine\n"})

    monkeypatch.setattr(Repairs, "apply", apply_while_the_user_types)
    status, _, err = run(".", "--fix")
    assert (status, err) == (2, "error: b.py: it changed meanwhile; nothing was fixed\n")
    assert (script.read_text("utf-8"), Path("b.py").read_text()) == (before(SCRIPT), "# mine\n")


def test_what_is_accepted_or_ignored_stays(script):
    assert run(script, "--fix", "--ignore=matmul-mismatch").status == 0
    run(script, "--write-baseline=b.json")
    assert run(script, "--fix", "--baseline=b.json").status == 0
    assert script.read_text("utf-8") == before(SCRIPT)


def test_a_new_baseline_holds_only_what_remains(script):
    run(script, "--fix", "--write-baseline=b.json")
    assert json.loads(Path("b.json").read_text())["accepted"] == []


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("case", ["CRLF", "CR", "Latin-1"])
def test_the_diff_writes_nothing_and_applies(case, project):
    name, text, encoding = SAVED[case]
    write({name: before(text).encode(encoding)})
    done = subprocess.run([*COMMAND, name, "--diff"], capture_output=True)
    assert (done.returncode, Path(name).read_bytes()) == (1, before(text).encode(encoding))
    subprocess.run(["git", "apply", "-p0"], input=done.stdout, check=True, capture_output=True)
    assert Path(name).read_bytes() == after(text).encode(encoding)


@pytest.mark.parametrize("tool", ["patch", "git apply"])
@pytest.mark.parametrize("name", ["my net.py", 'a"\\b.py', "a\tb\nc.py", " größe.py", "a b/c.py"])
def test_the_diff_applies_whatever_the_name(name, tool, project):
    if not shutil.which(tool.split()[0]):
        pytest.skip(f"needs {tool}")
    write({name: before(SCRIPT)})
    diff = subprocess.run([*COMMAND, name, "--diff"], capture_output=True).stdout
    subprocess.run([*tool.split(), "-p0"], input=diff, check=True, capture_output=True)
    assert Path(name).read_text("utf-8") == after(SCRIPT)


@pytest.mark.parametrize("term", ["xterm", "dumb"])
def test_a_terminal_gets_no_control_characters(term, project):
    pty = pytest.importorskip("pty")
    write({"a.py": before(SCRIPT).replace("keep", "\x1b[2J\x9b")})
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": term, "NO_COLOR": "1"}
    subprocess.run([*COMMAND, "a.py", "--diff"], stdout=theirs, env=environment)
    shown = os.read(ours, 10_000).decode()
    assert r"\x1b[2J\x9b" in shown
    assert shown.replace("\r\n", "").isprintable()


def test_the_diff_of_a_sound_file_is_empty(project):
    write({"a.py": after(SCRIPT)})
    assert run("a.py", "--diff") == (0, "", "")
    assert run("a.py", "--diff", "--format=json").status == 2


def test_json_carries_the_edits(script):
    (finding,) = run(script, "--format=json").json["files"][0]["findings"]
    span = {"file": "a.py", "cell": None, "line": 2, "column": 35, "end_line": 2, "end_column": 36}
    assert (finding["fix"]["edits"], finding["not_fixed"]) == ([{**span, "text": "4"}], None)
    assert run(script, "--format=json", "--fix").json["fixed"] == [finding["fix"]]


@pytest.mark.parametrize("name", ["a.py", "a.ipynb"])
def test_sarif_carries_edits_of_the_file_itself(name, project):
    old, new = (f(SCRIPT) if name == "a.py" else notebook(f(SCRIPT)) for f in (before, after))
    write({name: old})
    (fix,) = run(name, "--format=sarif").json["runs"][0]["results"][0]["fixes"]
    ((replacement,),) = (each["replacements"] for each in fix["artifactChanges"])
    region, lines = replacement["deletedRegion"], old.split("\n")
    line, text = lines[region["startLine"] - 1], replacement["insertedContent"]["text"]
    edited = line[: region["startColumn"] - 1] + text + line[region["endColumn"] - 1 :]
    assert old.replace(line, edited) == new


def test_a_class_that_only_its_script_can_build_is_fixed(project):
    net = (
        "from torch import nn\nclass Net(nn.Module):\n    def __init__(self, parts):\n"
        "        super().__init__()\n        self.body = nn.Sequential(*parts)\n"
        "        self.head = nn.Linear(5, 2)\n"
        "    def forward(self, x):\n        return self.head(self.body(x).flatten(1))\n"
    )
    script = "import torch, net\nnet.Net([torch.nn.ReLU()])(torch.ones(1, 2, 3))\n"
    write({"net.py": net, "train.py": script})
    assert run("train.py", "--fix").status == 0
    assert "nn.Linear(6, 2)" in Path("net.py").read_text()

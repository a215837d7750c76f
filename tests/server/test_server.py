"""The real server, over pipes."""

import json

import pytest

from tests.support.cli import ROOT, write
from tests.support.language_client import Editor

MODEL = """\
import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(
            nn.Conv2d(1, 8, 3, stride=2, padding=1),
        )
        self.pool = nn.MaxPool2d(2)
        self.fc = nn.Linear(8 * 8 * 8, 10)

    def forward(self, x):
        x = self.pool(self.stem(x))
        x += 1
        flat = x.flatten(1)
        return self.fc(flat)
"""
RUN = "Net()(torch.zeros(2, 1, 28, 28))\n"
BROKEN = f"{MODEL}\n\n{RUN}"
SOUND = BROKEN.replace("8 * 8 * 8", "8 * 7 * 7")
SPEC = (ROOT / "examples/lenet-28.yaml").read_text("utf-8")


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    root = tmp_path_factory.mktemp("editor")
    (root / ".git").mkdir()
    editor = Editor(root)
    yield editor
    assert editor.quit() == 0


@pytest.fixture
def editor(running, monkeypatch):
    """One server for all tests, since it takes long to start."""
    monkeypatch.chdir(running.root)
    yield running
    for uri in (each for each in running.texts if not each.startswith("cell:")):
        running.notify("textDocument/didClose", textDocument={"uri": uri})
    running.texts.clear()
    for file in running.root.glob("*.*"):
        if file.is_file():
            file.unlink()
    assert [each for each in running.notices if each["method"].startswith("window/")] == []


def test_open_diagnose_hint_fix_clean(editor):
    editor.open("net.py", BROKEN)  # it is not on disk
    (error,) = editor.diagnostics("net.py")
    assert (error["code"], error["severity"]) == ("flatten-size", 1)
    assert editor.text_at("net.py", error["range"]) == "self.fc(flat)"
    definition = error["relatedInformation"][0]["location"]
    assert editor.text_at(definition["uri"], definition["range"]) == "nn.Linear(8 * 8 * 8, 10)"

    assert editor.hints("net.py")[:5] == [
        ("nn.Conv2d(1, 8, 3, stride=2, padding=1)", "2×8×14×14"),
        ("x = self.pool(self.stem(x)", "2×8×14×14"),
        ("x = self.pool(self.stem(x))", "2×8×7×7"),
        ("x += 1", "2×8×7×7"),
        ("flat = x.flatten(1)", "2×392"),
    ]

    fix, *_ = editor.actions("net.py", error)
    assert (fix["title"], fix["isPreferred"]) == ("Set in_features of fc to 392", True)
    editor.apply(fix)
    assert editor.texts[editor.uri("net.py")] == SOUND
    assert editor.diagnostics("net.py") == []
    assert list(editor.root.glob("*.py")) == []


def test_hover_shows_the_arithmetic_and_each_side(editor):
    editor.open("net.py", SOUND)
    text = editor.hover("net.py", "Conv2d")
    assert "stem.0: 2×1×28×28 → 2×8×14×14" in text
    assert "height  floor((28 + 1 + 1 - 3) / 2) + 1 = 14; pads top 1, bottom 1" in text
    assert "floor((14 + 0 + 0 - 2) / 2) + 1 = 7" in editor.hover("net.py", "self.pool(self")
    assert editor.hover("net.py", "import") is None


WINDOWS = {
    "keras, {type: Conv2D, filters: 1, kernel_size: 3, strides: 2, padding: same}": (
        "ceil(8 / 2) = 4; pads left 0, right 1"
    ),
    "pytorch, {type: ConvTranspose2d, out_channels: 1, kernel_size: 3, stride: 2, padding: 1, "
    "output_padding: 1}": "(8 - 1)×2 + 3 - 1 - 1 + 1 = 16; crops top 1, bottom 1",
    "pytorch, {type: MaxPool2d, kernel_size: 2, stride: 3, padding: 1, ceil_mode: true}": (
        "ceil((8 + 1 + 1 - 2) / 3) + 1 = 4, which pytorch makes 3"
    ),
}


@pytest.mark.parametrize(("case", "line"), WINDOWS.items())
def test_hover_of_other_windows(editor, case, line):
    framework, _, layer = case.partition(", ")
    editor.open("w.yaml", f"framework: {framework}\ninput: [1, 8, 8, 8]\nlayers:\n- {layer}\n")
    assert line in editor.hover("w.yaml", "type")


def test_a_class_alone_has_symbols_of_one_rank(editor):
    editor.open("net.py", MODEL)
    assert dict(editor.hints("net.py"))["x += 1"] == "N×8×((H + 1) // 4)×((W + 1) // 4)"


@pytest.mark.parametrize(
    ("name", "text", "ignore"),
    [
        ("net.py", BROKEN, "self.fc(flat)  # shapelint: ignore[flatten-size]\n"),
        (
            "net.py",
            BROKEN.replace("(flat)\n", "(flat)  # shapelint: ignore[same-stride]\n"),
            "ignore[flatten-size, same-stride]\n",
        ),
        ("net.yaml", SPEC, "out_features: 120, ignore: [flatten-size]}\n"),
    ],
    ids=["python", "beside another", "spec"],
)
def test_an_action_adds_an_ignore(editor, name, text, ignore):
    editor.open(name, text)
    editor.apply(editor.actions(name, editor.diagnostics(name)[0])[-1])
    assert ignore in editor.texts[editor.uri(name)]
    assert editor.diagnostics(name) == []


def test_a_half_typed_file_keeps_its_hints_where_their_lines_went(editor):
    editor.open("net.py", BROKEN)
    hints = editor.hints("net.py")
    editor.change(
        "net.py", BROKEN.replace("        x += 1", "        y = torch.cat([x,\n\n        x += 1")
    )
    assert editor.hints("net.py") == hints
    (error,) = editor.diagnostics("net.py")
    assert editor.text_at("net.py", error["range"]) == "self.fc(flat)"
    assert editor.actions("net.py", error) == []


def test_every_prefix_of_a_file_is_survived(editor):
    for name, text in (("net.py", BROKEN), ("net.yaml", SPEC)):
        editor.open(name, "")
        for end in [*range(0, len(text), 11), len(text)]:
            editor.change(name, text[:end])
            editor.hints(name)
        assert [each["code"] for each in editor.diagnostics(name)] == ["flatten-size"]


def test_columns_count_utf16(editor):
    text = BROKEN.replace("self.fc = ", "größe = '😀\f'; self.fc = ")
    editor.open("net.py", text.replace("return self", "return '😀é' and self"))
    (error,) = editor.diagnostics("net.py")
    assert editor.text_at("net.py", error["range"]) == "self.fc(flat)"
    editor.apply(editor.actions("net.py", error)[0])
    assert "'😀\f'; self.fc = nn.Linear(8 * 7 * 7, 10)" in editor.texts[editor.uri("net.py")]


def test_editing_a_module_refreshes_its_importers(editor):
    write({"net.py": MODEL})
    editor.open("train.py", f"import torch\nfrom net import Net\nscores = {RUN}")
    editor.diagnostics("train.py")
    assert [each["code"] for each in editor.diagnostics("net.py")] == ["flatten-size"]

    editor.open("net.py", MODEL.replace("8 * 8 * 8, 10", "8 * 7 * 7, 12"))
    assert editor.diagnostics("net.py") == []
    assert editor.hints("train.py")[-1][1] == "2×12"
    assert dict(editor.hints("net.py"))["x += 1"] == "2×8×7×7"

    editor.notify("textDocument/didClose", textDocument={"uri": editor.uri("net.py")})
    assert len(editor.diagnostics("net.py")) == 1

    write({"net.py": MODEL.replace("8 * 8 * 8", "392")})
    changes = [{"uri": editor.uri("net.py"), "type": 2}]
    editor.notify("workspace/didChangeWatchedFiles", changes=changes)
    assert editor.diagnostics("net.py") == []


def test_a_script_is_checked_again_when_its_data_changes(editor):
    load = "torch.tensor(np.loadtxt('rows.txt')).float()"
    editor.open("train.py", f"import torch, numpy as np\ntorch.nn.Linear(2, 1)({load})")
    for rows, count in [(None, 0), ("1 2 3\n4 5 6\n", 1), ("1 2\n3 4\n", 0)]:
        if rows:
            write({"rows.txt": rows})
            changes = [{"uri": editor.uri("rows.txt"), "type": 2}]
            editor.notify("workspace/didChangeWatchedFiles", changes=changes)
        assert sum(each["severity"] == 1 for each in editor.diagnostics("train.py")) == count


def test_stale_work_is_dropped(editor):
    editor.open("net.py", SOUND)
    editor.diagnostics("net.py")
    editor.notices.clear()
    editor.change(
        "net.py", f"{BROKEN}\nfor i in range(300):\n    for j in range(300):\n        k = j\n"
    )
    editor.change("net.py", SOUND)
    editor.diagnostics("net.py")
    assert [each["params"]["diagnostics"] for each in editor.notices] == [[]]


def test_a_notebook(editor):
    _, model, run = editor.open_notebook("n.ipynb", ["%matplotlib inline", MODEL, f"y = {RUN}"])
    (error,) = editor.diagnostics(model)
    assert editor.text_at(model, error["range"]) == "self.fc(flat)"
    editor.apply(editor.actions(model, error)[0])
    assert editor.diagnostics(model) == []
    assert editor.hints(run)[-1][1] == "2×10"


def between(line, start, end):
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


@pytest.mark.parametrize("is_cell", [True, False])
def test_a_change_to_a_range(editor, is_cell):
    text = f"# \f\u2028\n{MODEL}'😀'; {RUN}"
    if is_cell:
        (name,) = editor.open_notebook("ranges.ipynb", [text])
    else:
        editor.open(name := "ranges.py", text)
    last, at = text.count("\n"), len("'..'; ") + RUN.index("28")
    assert len(editor.diagnostics(name)) == 1
    editor.change(name, "32, 32", between(last - 1, at, at + 6))
    assert editor.diagnostics(name) == []
    editor.change(name, "y = torch.ones(3)", between(last, 0, 0))
    editor.change(name, " + torch.ones(4)", between(last, 17, 17))
    (error,) = editor.diagnostics(name)
    assert editor.text_at(name, error["range"]) == "torch.ones(3) + torch.ones(4)"


@pytest.mark.parametrize("is_cell", [True, False])
def test_a_buffer_with_a_byte_order_mark(editor, is_cell):
    text = "\ufeffimport torch; y = torch.nn.Linear(4, 2)(torch.ones(3, 5))\n"
    if is_cell:
        (name,) = editor.open_notebook("marked.ipynb", [text])
    else:
        editor.open(name := "marked.py", text)
    (error,) = editor.diagnostics(name)
    assert editor.text_at(name, error["range"]) == "torch.nn.Linear(4, 2)(torch.ones(3, 5))"
    editor.apply(editor.actions(name, error)[0])
    assert editor.texts[editor.uri(name)] == text.replace("(4,", "(5,")
    assert editor.diagnostics(name) == []


def test_a_request_after_shutdown_is_invalid(tmp_path):
    editor = Editor(tmp_path)
    editor.request("shutdown")
    place = {"textDocument": {"uri": editor.uri("a.py")}, "position": {"line": 0, "character": 0}}
    answer = editor.response("textDocument/hover", **place)
    assert (editor.quit(), answer["error"]["code"]) == (0, -32600)


def test_a_notebook_that_is_open_as_json(editor):
    cells = [{"cell_type": "code", "source": BROKEN.splitlines(keepends=True)}]
    editor.open("raw.ipynb", json.dumps({"cells": cells}, indent=1))
    (error,) = editor.diagnostics("raw.ipynb")
    assert editor.text_at("raw.ipynb", error["range"]) == "self.fc(flat)"


def test_a_spec(editor):
    editor.open("net.yaml", SPEC)
    hints = editor.hints("net.yaml")
    assert ("- Flatten", "N×256") in hints
    titles = [
        each["title"] for each in editor.actions("net.yaml", editor.diagnostics("net.yaml")[0])
    ]
    assert titles[:2] == ["Set in_features of fc1 to 256", "Give conv1 padding 2"]

    editor.change("net.yaml", SPEC.replace("fc3, type: Linear", "fc3, type: Line"))
    (error,) = editor.diagnostics("net.yaml")
    assert (error["code"], error["range"]["start"]["line"]) == ("not-checked", 15)
    assert editor.hints("net.yaml") == hints[:-1]


def test_other_files_get_nothing(editor):
    files = {"compose.yaml": "services: {web: [", "tool.py": "import os\nos.nothing(1)\n"}
    for name, text in files.items():
        editor.open(name, text)
        assert (editor.diagnostics(name), editor.hints(name)) == ([], [])


def test_a_buffer_without_a_name(editor):
    editor.open("untitled:Untitled-1", BROKEN)
    assert len(editor.diagnostics("untitled:Untitled-1")) == 1


def test_the_configuration_applies(editor):
    write({"shapelint.toml": 'ignore = ["flatten-size"]'})
    editor.open("net.py", BROKEN)
    assert editor.diagnostics("net.py") == []
    write({"shapelint.toml": 'ignore = ["flaten-size"]'})
    editor.notify("textDocument/didSave", textDocument={"uri": editor.uri("shapelint.toml")})
    assert "flaten-size" in editor.diagnostics("net.py")[0]["message"]


def test_keras_layers_get_hints_where_they_are_called(editor):
    editor.open(
        "k.py",
        "import keras\nfrom keras import layers\nx = keras.Input((8,))\ndense = layers.Dense(3)\n"
        "y = layers.Dense(2)(dense(x))\n",
    )
    assert editor.hints("k.py") == [
        ("x = keras.Input((8,))", "N×8"),
        ("y = layers.Dense(2)(dense(x)", "N×3"),
        ("y = layers.Dense(2)(dense(x))", "N×2"),
    ]


def test_a_line_that_was_not_checked_gets_a_hint(editor):
    editor.open("train.py", "import torch, absent\ntorch.nn.Linear(4, 2)(absent.load())")
    (hint,) = editor.diagnostics("train.py")
    assert (hint["code"], hint["severity"], hint["range"]["start"]["line"]) == ("not-checked", 4, 1)
    assert "absent is not installed" in hint["message"]

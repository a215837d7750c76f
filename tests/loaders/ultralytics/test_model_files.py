"""Ultralytics model files, against a small package that builds its models as the real one does."""
# ruff: noqa: E501

from pathlib import Path

import pytest

from tests.support.cli import run, write

LAYERS = """
import torch
from torch import nn
class Conv(nn.Module):
    def __init__(self, takes, gives, kernel=1, stride=1):
        super().__init__()
        assert gives % 4 == 0, "widths come in fours"
        self.conv = nn.Conv2d(takes, gives, kernel, stride, kernel // 2)
    def forward(self, x): return self.conv(x)
class Concat(nn.Module):
    def forward(self, maps): return torch.cat(maps, 1)
class Model(nn.Module):
    def __init__(self, settings):
        super().__init__()
        width, widths, layers = settings["scales"][settings.get("scale") or "n"], [3], []
        for sources, repeats, name, arguments in settings["backbone"] + settings["head"]:
            kind = getattr(nn, name[3:]) if name.startswith("nn.") else globals()[name]
            gives = sum(widths[e] for e in sources) if kind is Concat else widths[sources]
            if kind is Conv:
                arguments = [gives, gives := int(arguments[0] * width), *arguments[1:]]
            layer = nn.Sequential(*(kind(*arguments) for _ in range(repeats))) if repeats > 1 else kind(*arguments)
            layer.sources, widths = sources, [*widths[: len(layers)], gives]
            layers.append(layer)
        self.model = nn.Sequential(*layers)
        self.forward(torch.zeros(1, 3, 256, 256))
    def forward(self, x):
        kept = []
        for layer in self.model:
            own = layer.sources
            x = layer(x if own == -1 else [kept[e] for e in own])
            kept.append(x)
        return x
"""
TASKS = f"""{LAYERS}
def yaml_model_load(path): raise NotImplementedError
def guess_model_scale(path): return path.rpartition("yolo1")[2][:1]
"""
PACKAGE = """
from ultralytics.nn.tasks import Model, yaml_model_load
class YOLO:
    def __init__(self, path): self.model = Model(yaml_model_load(path))
"""
MODEL = """scales: {n: 1, s: 2}
backbone:
  - [-1, 1, Conv, [8, 3, 2]]
  - [-1, 1, Conv, [16, 3, 2]]
head:
  - [-1, 1, nn.Upsample, [null, 2]]
  - [[-1, 0], 1, Concat, []]
  - [-1, 1, Conv, [4]]
"""
PATH = "--python-path=site-packages"


@pytest.fixture(autouse=True)
def package(project):
    files = {"__init__.py": PACKAGE, "nn/__init__.py": "", "nn/tasks.py": TASKS}
    write({f"site-packages/ultralytics/{name}": text for name, text in files.items()})
    write({"yolo1n.yaml": MODEL})


def errors(*arguments):
    (file,) = run(*arguments, PATH, "--format=json").json["files"]
    return file["findings"]


@pytest.mark.parametrize(("name", "joined"), [("yolo1n.yaml", 24), ("yolo1s.yaml", 48)])
def test_the_scale_comes_from_the_name(name, joined):
    write({name: MODEL})
    assert errors(name) == []
    assert run("shapes", name, PATH, "--format=json").json["modules"]["model.3"] == [
        1,
        joined,
        128,
        128,
    ]


MISTAKES = {
    "a size": ("[null, 2]", "[null, 4]", "merge-mismatch", 7),
    "an assert of the library's": ("Conv, [4]", "Conv, [6]", "invalid-shape", 8),
    "a repeated row": ("1, Conv, [16", "2, Conv, [16", "channel-mismatch", 4),
    "a later row": ("[-1, 0]", "[-1, 3]", "invalid-graph", 7),
    "too many arguments": ("Conv, [4]", "Conv, [4, 1, 1, 1]", "invalid-graph", 8),
    "too few arguments": ("Conv, [4]", "Conv, []", "invalid-graph", 8),
    "one row to join": ("[-1, 0]", "-1", "invalid-graph", 7),
    "two rows for one input": ("[-1, 1, Conv, [4]", "[[-1, 0], 1, Conv, [4]", "invalid-graph", 8),
    "a misspelt module": ("Concat", "Concats", "invalid-graph", 7),
}  # fmt: skip


@pytest.mark.parametrize(("old", "new", "rule", "line"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_one_error_at_its_row(old, new, rule, line):
    write({"yolo1n.yaml": MODEL.replace(old, new)})
    (error,) = errors("yolo1n.yaml")
    assert (error["rule"], error["file"], error["line"]) == (rule, "yolo1n.yaml", line)


def test_the_rows_that_feed_it_are_shown_and_nothing_is_edited():
    write({"yolo1n.yaml": (broken := MODEL.replace("[null, 2]", "[null, 4]"))})
    status, out, _ = run("check", "--fix", "yolo1n.yaml", PATH)
    assert (status, Path("yolo1n.yaml").read_text()) == (1, broken)
    assert "6 |  - [-1, 1, nn.Upsample, [null, 4]]" in out


def test_an_input_is_checked_although_the_build_works():
    assert [each["line"] for each in errors("yolo1n.yaml", "--input=1,3,30,32")] == [7]
    assert "repeating every 4" in run("sizes", "--free", "yolo1n.yaml", PATH).out


def test_a_script_that_names_the_file_fails_at_the_row():
    write({"yolo1.yaml": MODEL.replace("[null, 2]", "[null, 4]")})
    write({"train.py": "from ultralytics import YOLO\nYOLO('yolo1s.yaml')"})
    assert [(each["file"], each["line"]) for each in errors("train.py")] == [("yolo1.yaml", 7)]


def test_a_repository_with_its_own_parser_is_followed():
    write({"models/yolo.py": LAYERS, "models/tiny.yaml": MODEL.replace("[null, 2]", "[null, 4]")})
    (file,) = run("models/tiny.yaml", "--format=json").json["files"]
    assert [(each["file"], each["line"]) for each in file["findings"]] == [("models/tiny.yaml", 7)]


def test_without_the_package_it_says_so_and_fails_no_search():
    status, _, err = run("yolo1n.yaml")
    assert (status, "ultralytics package" in err) == (2, True)
    status, out, _ = run("check", "--skip-non-models", "yolo1n.yaml")
    assert (status, "ultralytics is not installed" in out) == (0, True)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("-1, 1, Conv, [4]", "-1, Conv, [4]", ":8: a row is"),
        ("[16, 3, 2]]", "[16, 3, 2]", ":4: invalid YAML"),
    ],
)
def test_a_faulty_file_is_refused_at_its_line(old, new, words):
    write({"yolo1n.yaml": MODEL.replace(old, new)})
    status, _, err = run("yolo1n.yaml", PATH)
    assert (status, f"yolo1n.yaml{words}" in err) == (2, True)


@pytest.mark.parametrize(
    "saved", ["\ufeff" + MODEL, MODEL.replace("\n", "\r\n")], ids=["BOM", "CRLF"]
)
def test_a_file_from_windows_is_the_same(saved):
    write({"yolo1n.yaml": saved.replace("[null, 2]", "[null, 4]").encode()})
    assert [each["line"] for each in errors("yolo1n.yaml")] == [7]


def test_other_settings_with_a_backbone_are_no_model():
    write({"net.yaml": "backbone:\n  depth: 50\nhead:\n  sizes: [-1, 4, relu]\n"})
    assert run("check", "--skip-non-models", "net.yaml").out == ""


def test_a_script_reads_the_fork_beside_it_as_the_library():
    Path("site-packages/ultralytics").rename("ultralytics")
    script = "import torch\nfrom ultralytics import YOLO\nYOLO('yolo1n.yaml')"
    write({"train.py": script, "yolo1n.yaml": MODEL.replace("[null, 2]", "[null, 4]")})
    (error,) = errors("train.py")
    assert (error["rule"], error["file"], error["line"]) == ("merge-mismatch", "yolo1n.yaml", 7)

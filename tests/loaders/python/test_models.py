"""Every command on a model in source."""

import json

import pytest

import shapelint
from tests.support.cli import run, write

LENET = """\
import torch
import torch.nn.functional as F
from torch import nn


class Net(nn.Module):
    def __init__(self, classes=10):
        super().__init__()
        self.conv1 = nn.Conv2d(1, 6, 5)
        self.conv2 = nn.Conv2d(6, 16, 5)
        self.fc1 = nn.Linear(16 * 5 * 5, classes)

    def forward(self, x):
        x = F.max_pool2d(F.relu(self.conv1(x)), 2)
        x = F.max_pool2d(F.relu(self.conv2(x)), 2)
        return self.fc1(x.view(x.size(0), -1))
"""


@pytest.fixture(autouse=True)
def lenet(project):
    write({"model.py": LENET})


def module(forward, init="pass"):
    indented = forward.replace("\n", "\n        ")
    return (
        "\nclass Net(nn.Module):\n    def __init__(self):\n        super().__init__()\n"
        f"        {init}\n    def forward(self, x):\n        {indented}\n"
    )


def test_a_finding_shows_the_line_the_definition_and_a_fix():
    status, out, _ = run("model.py", "--model=Net()", "--input=N,1,28,28")
    assert status == 1
    assert "error[flatten-size]: fc1 expects 400 features, but gets 256 = 16×4×4" in out
    assert (
        "16 |  return self.fc1(x.view(x.size(0), -1))\n"
        "   |         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n" in out
    )
    assert "fc1 is defined here" in out
    assert "set in_features of fc1 to 256, at model.py:11" in out


def test_shapes_are_given_by_module():
    shapes = run("shapes", "model.py::Net(classes=3)", "--input=x=N,1,H,32", "--format=json").json
    assert shapes["modules"] == {
        "conv1": ["N", 6, "H - 4", 28],
        "conv2": ["N", 16, "H // 2 - 6", 10],
        "fc1": ["N", 3],
    }
    assert (shapes["inputs"], shapes["outputs"]) == ({"x": ["N", 1, "H", 32]}, [["N", 3]])


def test_sizes_are_found_with_no_input_given():
    answer = run("sizes", "model.py", "--format=json").json
    works = {
        n
        for n in range(20, 50)
        if all(eval(c, {"N": 2, "H": n, "W": n}) for c in answer["requires"])
    }
    assert (works, answer["complete"]) == ({32, 33, 34, 35}, True)


def test_the_summary_the_report_and_the_api_take_source(project):
    assert "6,582" in run("shapes", "model.py", "--input=1,1,32,32").out
    assert run("report", "model.py", "--input=1,1,28,28", "-o", "net.html").status in (0, 1)
    assert "fc1 expects 400 features" in (project / "net.html").read_text("utf-8")
    report = shapelint.check("model.py::Net", inputs=[1, 1, 28, 28])
    assert [(each.node, each.line) for each in report.findings] == [("Net/fc1", 16)]


def test_diff_finds_padding_that_stands_in_for_same(check):
    layers = [
        {"class_name": "InputLayer", "config": {"name": "input", "batch_shape": [None, 32, 32, 3]}},
        {
            "class_name": "Conv2D",
            "config": {
                "name": "conv",
                "filters": 8,
                "kernel_size": [3, 3],
                "strides": [2, 2],
                "padding": "same",
            },
        },
    ]
    write({"keras.json": json.dumps({"class_name": "Sequential", "config": {"layers": layers}})})
    check(module("return self.conv(x)", "self.conv = nn.Conv2d(3, 8, 3, stride=2, padding=1)"))
    status, out, _ = run("diff", "keras.json", "train.py::Net")
    assert (status, "ZeroPad2d((0, 1, 0, 1))" in out) == (1, True)


def test_an_unknown_model_lists_those_there_are():
    status, _, err = run("model.py", "--model=Nett()")
    assert (status, "the file defines no Nett; it has Net" in err) == (2, True)


@pytest.mark.parametrize(
    "guard",
    [
        "assert x.shape[-1] % 8 == 0, 'pad it'",
        "if x.shape[-1] % 8:\n    raise ValueError('pad it')",
    ],
)
def test_a_test_on_sizes_is_a_contract(guard, check):
    text = module(f"{guard}\nreturn x + 1")
    (error,) = check(text, "--input=1,20")
    assert (error["line"], ": pad it" in error["message"]) in ((7, True), (8, True))
    assert check(text, "--input=1,16") == []
    assert "W % 8 == 0" in run("sizes", "train.py", "--input=1,W", "--format=json").json["requires"]


def test_a_branch_on_a_symbolic_size_gives_a_size_for_both_ways(check):
    check(module("if x.size(1) > 4:\n    x = x[:, :4]\nelse:\n    x = F.pad(x, (0, 1))\nreturn x"))
    (shape,) = run("shapes", "train.py", "--input=2,W", "--format=json").json["outputs"]
    assert [eval(shape[1], {"W": width}) for width in (2, 4, 5, 9)] == [3, 5, 4, 4]


def test_a_fix_that_would_take_another_branch_is_not_offered(check):
    forward = "return self.fc(x.flatten(1) if x.size(2) < 6 else x.mean((2, 3)))"
    (error,) = check(module(forward, "self.fc = nn.Linear(64, 2)"), "--input=1,1,4,4")
    assert ("to 16" in error["help"], "feed" in error["help"]) == (True, False)


def test_comments_declare_inputs_and_silence_lines(check):
    text = "\n# shapelint: input x=N,5" + module("return self.fc(x)", "self.fc = nn.Linear(4, 2)")
    assert [each["line"] for each in check(text)] == [8]
    assert (
        check(text.replace("self.fc(x)", "self.fc(x)  # shapelint: ignore[matmul-mismatch]")) == []
    )


def test_jaxtyping_declares_inputs_and_claims(check):
    text = module("return x.mean(1)").replace(
        "x):", 'x: Float[Tensor, "n t 8"]) -> Float[Tensor, "n {}"]:'
    )
    text = f"\nfrom jaxtyping import Float{text}"
    assert check(text.format(8)) == []
    assert [each["rule"] for each in check(text.format(4))] == ["declared-shape"]


def test_a_class_that_nothing_calls_is_wrong_only_if_no_input_works(check):
    layers = "self.a, self.b = nn.Conv2d(3, 8, 3), nn.Conv2d({}, 4, 3)"
    assert [
        each["rule"] for each in check(module("return self.b(self.a(x))", layers.format(6)))
    ] == ["channel-mismatch"]
    assert check(module("return self.b(self.a(x))", layers.format(8))) == []
    assert check(module("return self.a(x[0]), self.b(x[1])", layers.format(6))) == []


def test_lost_sight_is_told_with_its_remedy(check):
    text = "\nimport vendor" + module("return self.fc(vendor.mix(x))", "self.fc = nn.Linear(4, 2)")
    (warning,) = check(text, "--input=1,5", severity="warning")
    assert (warning["rule"], warning["line"]) == ("unknown-op", 2)
    assert (
        "vendor is not installed" in warning["message"],
        "--python-path" in warning["help"],
    ) == (True, True)
    assert len(check(text, "--input=1,5", vendor__py="def mix(x): return x")) == 1


def test_a_bare_squeeze_is_a_warning(check):
    text = module("return F.adaptive_avg_pool2d(x, 1).squeeze({})")
    assert [
        each["rule"] for each in check(text.format(""), "--input=N,4,7,7", severity="warning")
    ] == ["bare-squeeze"]
    assert check(text.format("(2, 3)"), "--input=N,4,7,7", severity="warning") == []


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("    ", "\t").encode(),
        lambda text: (text.replace("import torch", "# coding: latin-1", 1) + "# é").encode(
            "latin-1"
        ),
    ],
)
def test_source_reads_as_python_reads_it(saved):
    write({"saved.py": saved(LENET)})
    (finding,) = run("saved.py", "--input=1,1,28,28", "--format=json").json["files"][0]["findings"]
    assert (finding["rule"], finding["line"]) == ("flatten-size", 16)

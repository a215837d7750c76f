"""Which model `--input` is for, and which classes are checked at a free input."""

import pytest

from tests.support.cli import found, run, write

NET = """
import torch, torch.nn as nn
class Net(nn.Module):
    def __init__(self, width=4):
        super().__init__()
        self.first, self.second = nn.Linear(4, width), nn.Linear({}, 2)
    def forward(self, x):
        return self.second(self.first(x))
"""


pytestmark = pytest.mark.usefixtures("project")


@pytest.mark.parametrize(
    "script",
    [
        "torch.zeros(2, 3) + torch.zeros(4)\nnet = Net()",
        "raise SystemExit\nnet = Net()",
        "import absent\nnet = Net()\nabsent.train(net)",
        "import absent\ndef make():\n    return Net()\nnet = make()\nabsent.train(net)",
    ],
)
def test_input_finds_the_model_whatever_becomes_of_the_script(script):
    write({"model.py": NET.format(4) + script})
    assert found("check", "model.py", "--input=3,4") == []
    assert run("shapes", "model.py", "--input=3,4", "--format=json").json["outputs"] == [[3, 2]]


@pytest.mark.parametrize(
    ("rest", "status"),
    [
        ("", 1),
        ("def make() -> Net:\n    return Net()", 1),
        ("def make():\n    return Net(width=8)", 0),
        ("def make(build):\n    return build(Net)", 0),
        ("def test():\n    with pytest.raises(RuntimeError):\n        pass", 0),
    ],
)
def test_a_class_fails_at_its_defaults_only_if_they_are_what_is_used(rest, status):
    write({"model.py": NET.format(8) + rest})
    assert run("check", "model.py").status == status


def test_a_class_that_is_named_without_its_arguments_gets_unknown_ones(project):
    init = "def __init__(self, width):\n        super().__init__()\n"
    init += "        self.fc = torch.nn.Linear(4, width)\n"
    forward = "def forward(self, x):\n        return self.fc(x)\n"
    write({"net.py": f"import torch\nclass Net(torch.nn.Module):\n    {init}    {forward}"})
    assert run("net.py", "--model=Net", "--input=2,4")[0] == 0
    assert "fc expects 4 features, but gets 5" in run("net.py", "--model=Net", "--input=2,5")[1]


def test_a_library_model_that_loses_sight_leaves_its_line_unchecked(project):
    zoo = "import torch, absent\nclass Net(torch.nn.Linear):\n"
    zoo += "    def forward(self, x):\n        return super().forward(absent.prepare(x))\n"
    write({"site-packages/zoo.py": zoo, "own/net.py": "import zoo\nmodel = zoo.Net(4, 2)\n"})
    flags = "--model=model", "--input=2,4", "--python-path=site-packages", "--min-coverage=100"
    status, out, _ = run("own/net.py", *flags)
    assert (status, "own/net.py:2" in out, "1 of 1 line left unchecked" in out) == (1, True, True)

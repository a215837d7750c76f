"""`--fix` repairs the failing use alone, or declines, wherever more would harm working code."""

from pathlib import Path

import pytest

from tests.support.cli import run, write
from tests.support.edits import assert_fixed

HEAD = "import torch\nimport torch.nn.functional as F\nfrom torch import nn\n"


def mlp(size, before="", after=""):
    layers = f"nn.Linear(9, 24), nn.ReLU(), nn.Linear({size}, 3)"
    return f"{HEAD}{before}\nnn.Sequential({layers})(torch.zeros(2, 9))\n{after}\n"


def at_the_use(name, before, after=""):
    return mlp(f"«{name}|24»", before, after)


def with_settings(text):
    return f"import yaml\nc = yaml.safe_load(open('c.yaml'))\n{text}"


OTHER_READERS = {
    "a loop": {"a.py": at_the_use("N", "N = 40", "for _ in range(N):\n    pass")},
    "a condition": {"a.py": at_the_use("N", "N = 40", "big = N > 30")},
    "labels": {"a.py": at_the_use("N", "N = 40", "y = torch.randint(0, N, (2,))")},
    "a table's rows": {"a.py": at_the_use("N", "N = 40", "nn.Embedding(N, 2)(torch.arange(3))")},
    "unread code": {"a.py": at_the_use("N", "import elsewhere\nN = 40\nelsewhere.reduce(N)")},
    "another constant": {"a.py": at_the_use("N", "N = 40\nSTEPS = 2 * N\nprint(STEPS)")},
    "a branch not taken": {"a.py": at_the_use("N", "N = 40\nif False:\n    open('f').read(N)")},
    "a helper's parameter": {
        "a.py": at_the_use("N", "N = 40\ndef wait(rounds):\n    return [0] * 2, range(rounds)")
        + "wait(N)"
    },
    "a file without a framework": {
        "a.py": at_the_use("N", "from sizes import N"),
        "sizes.py": "N = 40\n",
        "tool.py": "from sizes import N as count\nprint(count)\n",
    },
    "an excluded file": {
        "a.py": at_the_use("sizes.N", "import sizes"),
        "sizes.py": "N = 40\n",
        "old/tool.py": "import sizes\nprint(sizes.N)\n",
        "shapelint.toml": 'exclude = ["old"]',
    },
    "an anchor": {
        "a.py": mlp("c['width']", with_settings("")),
        "c.yaml": "base: &n 40\nwidth: «*n|24»\nbatch: *n\n",
    },
    "an interpolation": {
        "a.py": at_the_use("c['width']", with_settings("")),
        "c.yaml": "width: 40\nbatch: ${width}\n",
    },
    "a setting": {
        "a.py": at_the_use("c['width']", with_settings("")),
        "c.yaml": "width: 40\n",
        "tool.py": with_settings("print(c.get('width'))"),
    },
    "settings that are spread": {
        "a.py": at_the_use(
            "c['width']", with_settings("import elsewhere\nelsewhere.go(**dict(c))")
        ),
        "c.yaml": "width: 40\n",
    },
}


@pytest.mark.parametrize("files", OTHER_READERS.values(), ids=OTHER_READERS)
def test_a_value_with_another_reader_stays(files, project):
    assert_fixed(files, "a.py")


def test_a_name_of_another_scope_is_no_reader(project):
    others = {"b.py": "N = 1\nprint(N)\n"}
    assert_fixed({"a.py": mlp("N", "N = «40|24»", "def f(N):\n    print(N)"), **others}, "a.py")


NET = (
    f"{HEAD}class Net(nn.Module):\n    def __init__(self):\n        super().__init__()\n"
    "        self.conv, self.fc = nn.Conv2d(1, 2, 3), nn.Linear(2 * «6 * 6|8 * 8», 3)\n"
    "    def forward(self, x):\n        return self.fc(self.conv(x).flatten(1))\n"
)
OLD_NET = NET.replace("«6 * 6|8 * 8»", "6 * 6")
USE = f"{HEAD}import os, elsewhere\nfrom net import Net\nnet = Net()\n"
WRONG, RIGHT = "net(torch.zeros(1, 1, 10, 10))\n", "net(torch.zeros(1, 1, 8, 8))\n"
OPTION = "import argparse\np = argparse.ArgumentParser()\np.add_argument({})\na = p.parse_args()\n"
BLOCK = (
    HEAD + "x = torch.zeros(1, 4, 8, 8)\n"
    "main = nn.Sequential(nn.Conv2d(4, 4, {}), nn.Conv2d(4, 4, 3, padding=1))\nmain(x) + {}\n"
)


def uses(script, **others):
    return {"net.py": OLD_NET, "a.py": USE + script, **{f"{n}.py": t for n, t in others.items()}}


DECLINED = {
    "a caller under a branch": (
        uses(WRONG, b=f"{USE}if os.path.exists('x'):\n    {RIGHT}"),
        "would break fc in b.py",
    ),
    "a caller of unknown input": (uses(WRONG, b=f"{USE}net(elsewhere.x)"), "made at b.py:6"),
    "a second call": (uses(WRONG + "net(elsewhere.x)"), "unknown input"),
    "a caller that never ran": (uses(f"{WRONG}def test():\n    {RIGHT}"), "also called at a.py:9"),
    "a maker that never ran": (
        uses(WRONG, b="from net import Net\ndef make():\n    return Net()"),
        "also made at b.py:3",
    ),
    "unread code": (uses(WRONG, b=f"{USE}elsewhere.train(net)"), "b.py:"),
    "a caller that does not parse": (uses(WRONG, b=f"{USE}print 1"), "b.py may depend on it"),
    "a checkpoint": (uses(f"net.load_state_dict(torch.load('w'))\n{WRONG}"), "loaded at a.py:7"),
    "a checkpoint on request": (
        uses(f"if False:\n    net.load_state_dict(torch.load('w'))\n{WRONG}"),
        "loaded at a.py:8",
    ),
    "Keras weights": (
        {
            "a.py": "import keras\nx = keras.Input((4,))\ny = keras.layers.Dense(5)(x)\n"
            "keras.Model(x, keras.layers.Dense(2)(y + keras.layers.Dense(6)(x))).load_weights('w')"
        },
        "loaded at a.py:4",
    ),
    "a number that is an option": (
        uses(OPTION.format("'--side', default=10") + "net(torch.zeros(1, 1, a.side, a.side))"),
        "depends on --side",
    ),
    "a flag": (
        uses(
            OPTION.format("'--small', action='store_true'")
            + "n = 8 if a.small else 10\nnet(torch.zeros(1, 1, n, n))"
        ),
        "depends on --small",
    ),
    "a choice": (
        uses(
            OPTION.format("'--data', default='big', choices=['big', 'small']")
            + "n = {'big': 10, 'small': 8}[a.data]\nnet(torch.zeros(1, 1, n, n))"
        ),
        "depends on --data",
    ),
    "another file of settings": (
        uses(
            OPTION.format("'--config', default='big.yaml'")
            + "import yaml\nn = yaml.safe_load(open(a.config))['n']\nnet(torch.zeros(1, 1, n, n))"
        )
        | {"big.yaml": "n: 10", "small.yaml": "n: 8"},
        "depends on --config",
    ),
    "the main path's stride": ({"a.py": BLOCK.format("3, 2, 1", "x")}, "another model"),
    "a shortcut that strides": (
        {"a.py": BLOCK.format("3, 1, 1", "nn.Conv2d(4, 4, 1, 2)(x)")},
        "another model",
    ),
    "a dropped result": (
        {
            "a.py": f"{HEAD}x = nn.Linear(9, 24)(torch.zeros(2, 9))\n"
            "h = nn.Linear(24, 12)(x).relu()\nnn.Linear(12, 3)(x)"
        },
        "is not used",
    ),
    "a dropped pool": (
        {
            "a.py": f"{HEAD}x = nn.Conv2d(1, 2, 1)(torch.zeros(2, 1, 8, 8))\n"
            "F.max_pool2d(x, 2)\nnn.Linear(32, 3)(x.flatten(1))"
        },
        "max_pool2d is not used",
    ),
    "a layer that is never called": (
        {"a.py": mlp(12, "middle = nn.Linear(24, 12)")},
        "a.py:4 is never called",
    ),
    "two directions": (
        {
            "a.py": f"{HEAD}y, h = nn.GRU(3, 7, bidirectional=True)(torch.zeros(5, 4, 3))\n"
            "y.sum()\nnn.Linear(14, 2)(h[-1])"
        },
        "join the two",
    ),
    "data that two layers refuse": (
        {"a.py": f"{HEAD}x = torch.zeros(2, 9)\nnn.Linear(8, 3)(x)\nnn.Linear(8, 5)(x)"},
        "",
    ),
    "half of a mistake": (
        {"a.py": mlp(12, after="torch.zeros(2, 24) + torch.ones(2, 12).cumsum(1)[:, None].T")},
        "may have the same cause",
    ),
}


@pytest.mark.parametrize(("files", "reason"), DECLINED.values(), ids=DECLINED)
def test_it_declines(files, reason, project):
    write(files)
    status, out, _ = run("a.py", "--fix")
    assert {name: Path(name).read_text() for name in files} == files
    assert status == 1
    assert reason in out.split("not fixed: ")[1].partition("\n")[0]


STAGES = (
    f"{HEAD}def stage(takes, gives):\n    inner = gives\n"
    "    return nn.Sequential(\n        nn.Conv2d(takes, inner, 1),\n"
    "        nn.BatchNorm2d(inner),\n        nn.Conv2d(inner, gives, 1),\n    )\n"
    "low = stage(3, «12|16»)(torch.zeros(2, 3, 4, 4))\nhigh = stage(16, 32)(low)\n"
    "stage(48, 2)(torch.cat([low, high], 1))\n"
)
FIXED = {
    "an optimiser's checkpoint": {
        "net.py": NET,
        "a.py": f"{USE}{WRONG}sgd = torch.optim.SGD(net.parameters())\nsgd.load_state_dict({{}})",
    },
    "another model's checkpoint": {
        "net.py": NET,
        "a.py": f"{USE}nn.Linear(2, 2).load_state_dict(torch.load('w'))\n{WRONG}",
    },
    "options without a bearing": {
        "net.py": NET,
        "a.py": USE
        + OPTION.format("'--batch', default=4")
        + "net(torch.zeros(a.batch, 1, 10, 10))",
    },
    "a shortcut's stride": {"a.py": BLOCK.format("3, 2, 1", "nn.Conv2d(4, 4, 1«|, stride=2»)(x)")},
    "a width that breaks several layers": {"a.py": STAGES},
}


@pytest.mark.parametrize("files", FIXED.values(), ids=FIXED)
def test_it_still_repairs(files, project):
    assert_fixed(files, "a.py")


def test_an_error_of_its_own_does_not_hold_a_fix_back(project):
    write({"a.py": mlp(40, after="torch.zeros(2, 5) + torch.zeros(2, 7)")})
    assert run("a.py", "--fix").status == 1
    assert "nn.Linear(24, 3)" in Path("a.py").read_text()


@pytest.mark.parametrize("path", [".", "a.py", "vendor/b.py"])
@pytest.mark.parametrize("mark", ["vendor/.git", "vendor/.git/HEAD"], ids=["submodule", "clone"])
def test_a_nested_repository_stays(mark, path, project):
    write({mark: "", "vendor/b.py": mlp(40), "a.py": f"{HEAD}import vendor.b"})
    assert "not fixed: vendor/b.py is in another repository" in run(path, "--fix").out
    assert Path("vendor/b.py").read_text() == mlp(40)

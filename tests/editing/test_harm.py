"""`--fix` repairs the failing use alone, or declines, wherever more would harm working code."""

import json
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
    "a remainder": {"a.py": at_the_use("N", "N = 40", "if N % 5:\n    pass")},
    "a file that is run": {
        "a.py": at_the_use("N", "from sizes import N"),
        "sizes.py": "N = 40\n",
        "tool.py": "import runpy\nprint(runpy.run_path('sizes.py')['N'])\n",
    },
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
    **{
        f"an option: {size}": (
            uses(OPTION.format(option) + f"n = {size}\nnet(torch.zeros(1, 1, n, n))"),
            "depends on --o",
        )
        for option, size in [
            ("'--o', type=int", "a.o or 10"),
            ("'--o', default=1.0", "int(10 * a.o)"),
            ("'--o', default='big'", "{'big': 10, 'small': 8}[a.o]"),
            ("'--o', default='big'", "8 if a.o.startswith('s') else 10"),
            ("'--o', dest='data', default='big'", "8 if a.data == 'small' else 10"),
            ("'--o', default=1", "8 if a.o == 5 else 10"),
        ]
    },
    "a method that never ran": (
        uses(
            "class Agent:\n    def __init__(self):\n        self.model = net\n"
            f"    def act(self, x):\n        self.model(x)\nAgent()\n{WRONG}"
        ),
        "also called at a.py:11",
    ),
    "forward by name": (uses(f"{WRONG}def test(x):\n    net.forward(x)"), "also called at a.py:9"),
    "an argument": (uses(f"{WRONG}if False:\n    elsewhere.test(model=net)"), "handed on"),
    "a callback": (uses(f"{WRONG}import atexit\natexit.register(lambda m: 0, net)"), "handed on"),
    "a registry": (uses(WRONG, b="from net import Net\nALL = {'net': Net}"), "made at b.py:2"),
    "a registry beside the class": (
        uses(WRONG, b=f"{HEAD}import net\nnet.ALL[input()]()(torch.zeros(1, 1, 8, 8))")
        | {"net.py": OLD_NET + "ALL = {'net': Net}\n"},
        "made at b.py:5",
    ),
    "a member by text": (uses(WRONG, b="import net\ngetattr(net, input())"), "made at b.py:2"),
    "an import by name": (
        uses(WRONG, b="import importlib\nimportlib.import_module('net')"),
        "made at b.py:2",
    ),
    "a script without a suffix": (
        uses(WRONG) | {"predict": f"#!/usr/bin/env python\n{USE}{RIGHT}"},
        "would break fc in predict",
    ),
    "a class in settings": (uses(WRONG) | {"c/m.yaml": "_target_: net.Net"}, "made at c/m.yaml"),
    **{
        f"weights from {module}": (
            uses(f"from {module} import {function}\n{function}(net, 'w')\n{WRONG}"),
            "loaded at a.py:8",
        )
        for module, function in [
            ("safetensors.torch", "load_model"),
            ("accelerate", "load_checkpoint_and_dispatch"),
        ]
    },
    "weights that are copied": (
        uses(f"net.fc.weight.data.copy_(torch.load('w'))\n{WRONG}"),
        "loaded at a.py:7",
    ),
    "the padding of a loaded model": (
        {
            "a.py": BLOCK.format("3", "x").replace(
                "main(x)", "main.load_state_dict(torch.load('w'))\nmain(x)"
            )
        },
        "loaded at a.py:6",
    ),
    "a checkpoint that no input suits": (
        {"a.py": mlp(40).replace("nn.Seq", "m = nn.Seq").replace(")(", ")\nm.load_weights()\nm(")},
        "make the change yourself",
    ),
    "swapped sizes": ({"a.py": mlp("k, h", "k, h = 3, 24").replace("h, 3)", "h)")}, "swapped"),
    "swapped arguments": (
        {
            "a.py": f"{HEAD}i, h = 9, 24\ndef net(i, h):\n"
            "    return nn.Sequential(nn.Linear(i, h), nn.Linear(h, 3))\n"
            "net(h, i)(torch.zeros(2, 9))"
        },
        "h and i seem to be swapped",
    ),
    "a head that takes the classes": ({"a.py": mlp("n_classes", "n_classes = 7")}, "meant to give"),
    "a missing concatenation": ({"a.py": mlp("24 + 24")}, "one part"),
    "a missing direction": (
        {"a.py": f"{HEAD}y, _ = nn.GRU(3, 7)(torch.zeros(5, 4, 3))\nnn.Linear(7 * 2, 2)(y[-1])"},
        "one part",
    ),
    "a result that is only summed up": (
        {
            "a.py": f"{HEAD}x = nn.Linear(9, 24)(torch.zeros(2, 9))\n"
            "nn.Linear(24, 12)(x).abs().mean()\nnn.Linear(12, 3)(x)"
        },
        "is not used",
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
    "open options without a bearing": {
        "net.py": NET,
        "a.py": USE
        + OPTION.format("'--lr', default=0.1); p.add_argument('--device', default='cpu'")
        + "torch.optim.SGD(net.parameters(), a.lr)\n"
        + "net.to(a.device)(torch.zeros(1, 1, 10, 10).to(a.device))",
    },
    "a mode that is never set": {"net.py": NET, "a.py": f"{USE}{WRONG}def f():\n    net.eval()"},
    "a sample that is plotted": {
        "net.py": NET,
        "a.py": f"{USE}import matplotlib.pyplot as plt\nx = torch.zeros(2, 1, 10, 10)\n"
        "plt.imshow(x[0].permute(1, 2, 0))\nnet(x)",
    },
    "numbers that no caller moves": {
        "net.py": f"{HEAD}def block(a, b):\n    return nn.Linear(a, b)\n"
        "def make(n):\n    return nn.Sequential(block(9, 24), block(«40|24», n))\n",
        "a.py": "import torch, net\nnet.make(3)(torch.zeros(2, 9))\ndef f():\n    net.make(5)",
    },
    "the wrong name": {"a.py": mlp("«N|H»", "N, H = 40, 24").replace("9, 24", "9, H")},
    "a count of classes": {"a.py": mlp("«K|24»", "K = 3")},
    "a width that is tested for truth": {
        "a.py": STAGES.replace(
            "inner = gives", "inner = gives\n    if not inner:\n        inner = 1"
        )
    },
    "a shortcut's stride": {"a.py": BLOCK.format("3, 2, 1", "nn.Conv2d(4, 4, 1«|, stride=2»)(x)")},
    "a width that breaks several layers": {"a.py": STAGES},
}


@pytest.mark.parametrize("files", FIXED.values(), ids=FIXED)
def test_it_still_repairs(files, project):
    assert_fixed(files, "a.py")


def test_the_reason_is_that_of_the_best_edit(project):
    write({"a.py": STAGES.replace("«12|16»", "12") + "import m\nm.model.load_weights('w')\n"})
    assert "not fixed: the weights of" in run("a.py", "--fix").out


def test_the_trials_of_a_report_share_a_budget(project, monkeypatch):
    write({"a.py": mlp(40, "for _ in range(3000):\n    pass")})
    assert json.loads(run("a.py", "--format=json").out)["files"][0]["findings"][0]["fix"]
    monkeypatch.setattr("shapelint.cli.fixing.STEPS_TO_OFFER", 4000)
    assert not json.loads(run("a.py", "--format=json").out)["files"][0]["findings"][0]["fix"]


def test_a_spent_budget_is_the_reason(project, monkeypatch):
    write({"a.py": mlp(40)})
    monkeypatch.setattr("shapelint.cli.fixing.STEPS_TO_FIX", 1)
    assert "not fixed: trying edits takes more steps" in run("a.py", "--fix").out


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

"""Where `--fix` edits Python source, and in which form."""

import textwrap
from pathlib import Path

import pytest

from tests.support.cli import run, write
from tests.support.edits import assert_fixed

HEAD = "import torch\nimport torch.nn.functional as F\nfrom torch import nn\n"
CONV = "nn.Conv2d(1, 8, 5), nn.MaxPool2d(2), nn.Flatten()"  # gives 8×4×4
KERAS = "import keras\nfrom keras import layers as L\nx = keras.Input((8, 8, 4))\n"
DIGITS = "torch.zeros(2, 1, 12, 12)"


def dense(size, before=""):
    return f"{before}\nnn.Sequential({CONV}, nn.Linear({size}, 10))({DIGITS})\n"


def stack(body, signature="", call="", before="", forward="self.b(self.a(x))"):
    return (
        f"{before}\nclass Net(nn.Module):\n    def __init__(self, {signature}):\n"
        f"        super().__init__()\n{textwrap.indent(body, ' ' * 8)}\n"
        f"    def forward(self, x):\n        return {forward}\n"
        f"Net({call})(torch.zeros(2, 20))\n"
    )


def then(size):
    return f"self.a = nn.Linear(20, 48)\nself.b = nn.Linear({size}, 10)"


EDITS = {
    "a number": dense("«100|128»"),
    "a product": dense("8 * «7 * 7|4 * 4»"),
    "channels last": dense("«7*7|4*4»*8"),
    "the channels": dense("«16|8» * 4 * 4"),
    "a square": dense("8 * «7|4» ** 2"),
    "an area": dense("8 * «49|16»"),
    "a name among the factors": dense("C * «7 * 7|4 * 4»", "C = 8"),
    "a side": dense("8 * side * side", "side = «7|4»"),
    "a divisor": dense("8 * (n // «2|3») * (n // «2|3»)", "n = 12"),
    "a constant": dense("FLAT", "FLAT = 8 * «7 * 7|4 * 4»  # after the pool"),
    "a constant of a pair": dense("FLAT", "WIDE, FLAT = 100, «100|128»"),
    "a table": dense("SIZES['flat']", "SIZES = {'other': 100, 'flat': «100|128»}"),
    "a list": dense("SIZES[1]", "SIZES = [3, «100|128»]"),
    "a keyword": f"nn.Sequential({CONV}, nn.Linear(out_features=9, in_features=«9|128»))({DIGITS})",
    "unpacked": f"S = («9|128», 10)\nnn.Sequential({CONV}, nn.Linear(*S))({DIGITS})",
    "a default": stack(then("n"), "n=«64|48»"),
    "an argument": stack(then("n"), "n=64", "«32|48»"),
    "an attribute": stack("self.n = «64|48»\n" + then("self.n")),
    "a local": stack("n = 2 * «32|24»\n" + then("n")),
    "options": stack(then("n"), "n", "**OPTIONS", "OPTIONS = dict(n=«64|48»)"),
    "a field": stack(
        then("c.n"),
        "c",
        "Config()",
        "from dataclasses import dataclass\n@dataclass\nclass Config:\n    n: int = «64|48»",
    ),
    "an option": stack(
        then("args.in_size"),
        before="import argparse\np = argparse.ArgumentParser()\n"
        "p.add_argument('--in-size', type=int, default=«64|48»)\nargs = p.parse_args()",
    ),
    "the wrong name": stack(
        "self.a = nn.Linear(n, hidden)\nself.b = nn.Linear(«n|hidden», 10)", "n=20, hidden=48"
    ),
    "two directions": stack(
        "self.a = nn.Linear(20, n)\nself.b = nn.Linear(«n|n * 2», 10)",
        "n=24",
        forward="self.b(torch.cat([self.a(x), self.a(x)], 1))",
    ),
    "one of two blocks": stack(
        "self.a = block(n, hidden)\nself.b = block(«n|hidden», hidden)\nself.c = block(hidden, 3)",
        "n=20, hidden=48",
        forward="self.c(self.b(self.a(x)))",
        before="def block(takes, gives):\n    return nn.Linear(takes, gives)",
    ),
    "a number in a helper": stack(
        "self.a = block(20, 48)\nself.b = block(48, 10)",
        before="def block(takes, gives):\n    return nn.Linear(«48|takes», gives)",
    ),
    "a free input that another layer decides": (
        "class Net(nn.Module):\n    def __init__(self):\n        super().__init__()\n"
        "        self.a, self.b = nn.Linear(8, 4), nn.Linear(«6|8», 4)\n"
        "    def forward(self, x):\n        return self.a(x) + self.b(x)\n"
    ),
    "a training loop": dense("«100|128»")
    .replace("nn.Seq", "net = nn.Seq")
    .replace(f"({DIGITS})", f"\nfor _ in range(9):\n    net({DIGITS}).sum().backward()"),
    "the classes are shared": stack(
        "self.a = nn.Linear(20, 48)\nself.b = nn.Linear(«K|48», K)", before="K = 10"
    ),
    "the data is shared": (
        "N = 20\nnn.Sequential(nn.Linear(N, 48), nn.Linear(«N|48», 10))(torch.zeros(2, N))"
    ),
    "unchecked code shares it": dense("«FLAT|8 * 4 * 4»", "FLAT = 100\ndef f():\n    return FLAT"),
    "a norm": "nn.Sequential(nn.Conv2d(1, 8, 3), nn.BatchNorm2d(«16|8»))(" + DIGITS + ")",
    "the odd one out": (
        f"nn.Sequential(nn.Conv2d(1, «9|8», 3), nn.BatchNorm2d(8), nn.Conv2d(8, 2, 1))({DIGITS})"
    ),
    "a layer norm": "nn.Sequential(nn.Linear(4, 8), nn.LayerNorm(«16|8»))(torch.zeros(2, 4))",
    "a recurrent layer": "nn.LSTM(«16|8», 4, batch_first=True)(torch.zeros(2, 5, 8))",
    "grey images": f"nn.Conv2d(«3|1», 8, 3)({DIGITS})",
    "a weight": stack("self.w = nn.Parameter(torch.randn(«64|20», 10))", forward="x @ self.w"),
    "a function's weight": stack(
        "self.w = nn.Parameter(torch.randn(10, «64|20»))", forward="F.linear(x, self.w)"
    ),
    "a bias": stack("self.b = nn.Parameter(torch.zeros(«64|20»))", forward="x + self.b"),
    "a group norm": f"nn.Sequential(nn.Conv2d(1, 8, 3), nn.GroupNorm(2, «16|8»))({DIGITS})",
    "a norm of a map": f"nn.Sequential(nn.Conv2d(1, 8, 3), nn.LayerNorm([8, «12, 12|10, 10»]))"
    f"({DIGITS})",
    "a function's window": f"x = {DIGITS}\nx + F.max_pool2d(x, 3, 1«|, padding=1»)",
    "TensorFlow's filters": (
        "import tensorflow as tf\nW = {'a': tf.Variable(tf.zeros([3, 3, «3|1», 8]))}\n"
        "tf.nn.conv2d(tf.placeholder(tf.float32, [None, 9, 9, 1]), W['a'], 1, 'SAME')"
    ),
    "TensorFlow's padding": (
        "import tensorflow as tf\nx = tf.placeholder(tf.float32, [None, 9, 9, 1])\n"
        "x + tf.nn.conv2d(x, tf.Variable(tf.zeros([3, 3, 1, 1])), 1, padding='«VALID|SAME»')"
    ),
    "a helper's weights": (
        "import tensorflow as tf\n"
        "def layer(x, i, o):\n    return tf.matmul(x, tf.Variable(tf.zeros([i, o])))\n"
        "layer(layer(tf.placeholder(tf.float32, [None, 9]), 9, 16), «32|16», 2)"
    ),
    "a side that is computed": dense("C * (n - «5|8») ** 2", "C, n = 8, 12").replace(
        DIGITS, "torch.zeros(2, 1, n, n)"
    ),
    "a Keras target": KERAS + "L.Reshape((8, «6|8» * 4))(x)",
    "a Keras mode": KERAS + "PAD = '«valid|same»'\nL.Add()([x, L.Conv2D(4, 3, padding=PAD)(x)])",
    "a free batch": (
        "import tensorflow as tf\nx = tf.placeholder(tf.float32, [None, 6, 6, 2])\n"
        "tf.layers.dense(tf.reshape(x, [-1, «7 * 7|6 * 6» * 2]), 3)"
    ),
    "a square map": "torch.zeros(2, 48).view(2, 3, «8|4», 4)",
    "a factor too many": stack(
        "self.a = nn.Linear(20, n)\nself.b = nn.Linear(«n * 2|n», 10)", "n=8"
    ),
    "a view and its layer": (
        f"maps = nn.Conv2d(1, 8, 9)({DIGITS})\n"
        "nn.Linear(8 * «5 * 5|4 * 4», 10)(maps.view(-1, 8 * «5 * 5|4 * 4»))"
    ),
    "a padding": f"x = {DIGITS}\nnn.Linear(12, 3)(x + nn.Conv2d(1, 1, 3, padding=«2|1»)(x))",
    "no padding": f"x = {DIGITS}\nx + nn.Conv2d(1, 1,\n    3«|, padding=1»,  # here\n)(x)",
    "two errors": (
        "nn.Sequential(nn.Linear(«3|4», 8), nn.ReLU(), nn.Linear(«9|8», 2))(torch.zeros(2, 4))"
    ),
}

REFUSALS = {
    "the classes": (
        "F.mse_loss(nn.Linear(4, 3)(torch.zeros(2, 4)) - torch.zeros(2, 5), torch.zeros(2, 5))",
        "",
    ),
    "channels last": ("nn.Conv2d(3, 8, 3)(torch.zeros(2, 12, 12, 3))", "wrong order"),
    "a sequence": ("nn.Conv1d(32, 8, 3)(torch.zeros(2, 50, 32))", "wrong order"),
    "either size": ("torch.zeros(2, 96).view(2, 6, 32)", "several sizes"),
    "no flatten": (f"nn.Linear(144, 8)({DIGITS})", "new layer"),
    "a pool": (f"x = {DIGITS}\nx + nn.MaxPool2d(3, 2, 1)(x)", "another model"),
    "a Keras layer twice": (KERAS + "dense = L.Dense(9)\ndense(dense(x))", "two layers"),
    "one layer, two sizes": (
        "fc = nn.Linear(4, 8)\nfc(torch.zeros(2, 4))\nfc(torch.zeros(2, 6))",
        "two layers",
    ),
}


@pytest.mark.parametrize("text", EDITS.values(), ids=EDITS)
def test_the_edit(text, project):
    assert_fixed({"net.py": HEAD + text}, "net.py")


@pytest.mark.parametrize(("text", "reason"), REFUSALS.values(), ids=REFUSALS)
def test_no_edit_is_safe(text, reason, project):
    write({"net.py": HEAD + text})
    status, out, _ = run("net.py", "--fix")
    assert (status, Path("net.py").read_text()) == (1, HEAD + text)
    assert reason in out.split("not fixed: ")[1]


SETTINGS = {
    "c.yaml": (
        "model:\n  # flat: 100\n  flat: «100|128»  # of the map\nsteps: 100\n",
        "yaml.safe_load",
    ),
    "c.json": ('{"steps": 100, "model": {"flat": «100|128»}}', "json.load"),
    "c.toml": ("steps = 100\n[model]\nflat = «100|128»\n", "tomllib.load"),
}


@pytest.mark.parametrize("name", SETTINGS)
def test_a_settings_file(name, project):
    text, load = SETTINGS[name]
    before = f"import {load.partition('.')[0]}\nconfig = {load}(open('{name}', 'rb'))"
    assert_fixed({name: text, "net.py": HEAD + dense("config['model']['flat']", before)}, "net.py")


def test_a_constant_in_another_module(project):
    files = {
        "sizes.py": "FLAT = «100|128»\n",
        "net.py": HEAD + dense("FLAT", "from sizes import FLAT"),
    }
    assert_fixed(files, "net.py")


def test_a_constant_that_another_script_needs_stays(project):
    files = {
        "sizes.py": "FLAT = 100\n",
        "net.py": HEAD + dense("«FLAT|8 * 4 * 4»", "from sizes import FLAT"),
        "other.py": f"{HEAD}import sizes\nnn.Linear(sizes.FLAT, 2)(torch.zeros(1, 100))\n",
    }
    assert_fixed(files, "net.py")


LAYERS = f"{HEAD}def make():\n    return nn.Linear(4, 2)\n"


def user(size):
    return f"import torch\nfrom layers import make\nmake()(torch.zeros(1, {size}))\n"


def test_a_module_that_another_script_needs_stays(project):
    write({"layers.py": LAYERS, "a.py": user(6), "b.py": user(4)})
    assert "not fixed: the edit would break Linear in b.py" in run("a.py", "--fix").out
    assert Path("layers.py").read_text() == LAYERS


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_file_outside_the_project_stays(is_linked, project, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "layers.py"
    write({outside: LAYERS, "a.py": user(6)})
    if is_linked:
        Path("layers.py").symlink_to(outside)
    flags = [] if is_linked else ["--python-path", outside.parent]
    status, out, _ = run("a.py", "--fix", *flags)
    assert (status, "not fixed" in out, outside.read_text()) == (1, True, LAYERS)


def test_an_excluded_module_stays(project):
    write({"layers.py": LAYERS, "a.py": user(6), "shapelint.toml": 'exclude = ["layers.py"]'})
    assert "not fixed: layers.py is excluded" in run("a.py", "--fix").out


def test_a_free_input_keeps_its_channels(project):
    cells = (
        "class Cell(nn.Module):\n"
        "    def __init__(self, takes, gives):\n"
        "        super().__init__()\n"
        "        self.conv = nn.Conv2d(takes + takes, gives, 1)\n"
        "    def forward(self, x):\n"
        "        return self.conv(x.repeat(1, 2, 1, 1))\n"
        "class Net(nn.Module):\n"
        "    def __init__(self, colours=3, width=8):\n"
        "        super().__init__()\n"
        "        self.a, self.b = Cell(colours, width), Cell(«colours|width», width)\n"
        "    def forward(self, x):\n"
        "        return self.b(self.a(x))\n"
    )
    assert_fixed({"net.py": HEAD + cells}, "net.py")

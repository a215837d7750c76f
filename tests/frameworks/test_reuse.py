"""A model's trace is reused only while nothing that it reads has changed."""
# ruff: noqa: E501

import pytest

from tests.support.cli import run, write
from tests.support.programs import evaluated

NET = """
import torch, elsewhere
from torch import nn
cut, options = 4, {"cut": 4}
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers, self.cut, self.calls = nn.Sequential(*[nn.Linear(4, 4) for _ in range(20)]), 4, 0
    def forward(self, x):
        EFFECT
        return self.layers(x)[:, : min(cut, self.cut, options["cut"], 4 if self.training else 3)]
net, x = Net(), torch.randn(2, 4)
net(x)
"""


def after(change, effect="pass"):
    program = evaluated(f"{NET.replace('EFFECT', effect)}{change}\ny = net(x)")
    return program.module.variables["y"].sizes, len(program.vm.tracer.records)


def test_the_same_shapes_add_no_nodes():
    assert after("") == after("for _ in range(5): net(torch.randn(2, 4))")


@pytest.mark.parametrize(
    "change",
    [
        "cut = 3",
        "net.cut = 3",
        "options['cut'] = 3",
        "net.eval()",
        "net.layers[19] = nn.Linear(4, 3)",
        "net.layers[19].weight.data = torch.ones(3, 4); net.layers[19].bias = None",
    ],
)
def test_a_change_is_seen(change):
    assert after(change)[0] == (2, 3)


@pytest.mark.parametrize("effect", ["self.cut -= 1", "global cut; cut -= 1", "options['cut'] -= 1"])
def test_a_call_that_changes_something_runs_each_time(effect):
    assert after("net(x)", effect)[0] == (2, 1)


def test_a_size_that_data_decides_is_not_shared_between_calls():
    text = NET.replace("EFFECT", "x = x[x[:, 0] > 0]") + "a, b = net(x), net(torch.randn(2, 4))"
    variables = evaluated(text).module.variables
    assert variables["a"].sizes[0] != variables["b"].sizes[0]


def test_a_loop_around_a_failed_model_costs_no_more_for_more_rounds():
    def steps(rounds):
        loop = f"for n in range({rounds}): net(torch.randn(n + 1, 4))"
        return evaluated(NET.replace("EFFECT", "x = x.view(3, 3)") + loop).vm.steps

    assert steps(200) == steps(100)


LOOPS = {
    "backwards": "for i in reversed(range(ROUNDS)): y = (x * 2).sum(0)",
    "a progress bar": "from tqdm import tqdm\nfor i in tqdm(range(ROUNDS)): y = (x * 2).sum(0)",
    "rows side by side": "for i, (a, b) in enumerate(zip(torch.rand(ROUNDS, 3), torch.rand(ROUNDS, 3))): y = a * b",
    "a comprehension": "y = torch.stack([x[i % 2] * 2 for i in range(ROUNDS)]).view(ROUNDS, 3).sum(0)",
    "a list that grows": "rows = []\nfor a in torch.rand(ROUNDS, 3): rows.append(a * 2)\ny = torch.stack(rows).view(ROUNDS, 3)[0]",
}  # fmt: skip


@pytest.mark.parametrize("loop", LOOPS.values(), ids=LOOPS)
def test_more_rounds_make_no_more_nodes(loop, check):
    def text(rounds):
        return f"\nimport torch\nx = torch.rand(2, 3)\n{loop.replace('ROUNDS', str(rounds))}\n"

    def count(rounds):
        write({"loop.py": text(rounds)})
        return len(run("shapes", "loop.py", "--format=json").json["nodes"])

    assert count(400) <= count(200) < 30
    (finding,) = check(text(400) + "y + torch.ones(4)")
    assert "3 against 4" in finding["message"]


STACK = """
import torch
from torch import nn
class Block(nn.Module):
    def __init__(self, cut):
        super().__init__()
        self.layers, self.cut = nn.Sequential(*[nn.Linear(4, 4) for _ in range(30)]), cut
    def forward(self, x):
        return self.layers(x)[: self.cut]
net = nn.Sequential(*[Block(cut) for cut in CUTS])
net(torch.randn(2, 4))
"""


def second_call(cuts, change=""):
    """Its result, and the nodes that it adds."""
    text = STACK.replace("CUTS", str(cuts)) + change
    before, after = evaluated(text), evaluated(f"{text}\ny = net(torch.randn(9, 4))")
    added = len(after.vm.tracer.records) - len(before.vm.tracer.records)
    return after.module.variables["y"].sizes, added


def test_like_blocks_are_traced_once_in_a_later_call():
    assert second_call([20] * 2) == second_call([20] * 20)


LATER = """
import os, torch
from torch import nn
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers, self.own = nn.Sequential(*[nn.Linear(4, 4) for _ in range(30)]), []
    def forward(self, x, a=None, b=None):
        x = self.layers(x)
        BODY
net, x, scale, width = Net(), torch.randn(2, 4), 1, 2
def setting(): pass
"""
THRICE = "for _ in range(3):\n    "
CHANGED = "{0} = {1}\nnet(x), net(x)\n{0} = {2}\ny = net(x)"
LATER_CALLS = {
    "a tensor handed back": ("return a", THRICE + "y = torch.ones(3, 2); net(x, y).t_()"),
    "a list handed back": ("return a", THRICE + "a = [x[:, :1]]; net(x, a).append(x[:, :2]); y = torch.cat(a, 1)"),
    "its own list": ("return self.own", "net(x), net(x)\nnet(x).append(x[:, :2])\ny = torch.cat([x[:, :1], *net.own], 1)"),
    "the same tensor twice": ("return x if a is b else x[:, :3]", "net(x, x, x), net(x, x, x)\ny = net(x, x, x + 1)"),
    "an equal number": ("return x[:, : 3 if isinstance(scale, float) else 2]", CHANGED.format("scale", 1, 1.0)),
    "the environment": ("return x[:, : int(os.environ['W'])]", CHANGED.format("os.environ['W']", "'2'", "'3'")),
    "a function's attribute": ("return x[:, : setting.width]", CHANGED.format("setting.width", 2, 3)),
    "a global by its name": ("return x[:, : globals()['width']]", CHANGED.format("width", 2, 3)),
}  # fmt: skip


@pytest.mark.parametrize(("body", "calls"), LATER_CALLS.values(), ids=LATER_CALLS)
def test_a_later_call_gives_what_python_does(body, calls):
    assert evaluated(LATER.replace("BODY", body) + calls).module.variables["y"].sizes == (2, 3)


def test_each_call_writes_to_its_argument(check):
    calls = THRICE + "ids = torch.arange(9); net(x, ids); nn.Embedding(4, 2)(ids)"
    assert check(LATER.replace("BODY", "a.clamp_(max=3)") + calls) == []
    assert check(LATER.replace("BODY", "a.clamp(max=3)") + calls) != []


@pytest.mark.parametrize(
    ("more", "count"), [("same.append(x)", 100), ("if i % 10 == 9: add()", 55)]
)
def test_a_list_that_also_grows_by_another_name_gets_no_wrong_length(more, count, check):
    start = "rows = same = []\n" + ("def add(): rows.append(x)\n" if "add" in more else "")
    loop = f"for i in range(50):\n    rows.append(net(x))\n    {more}\n"
    use = f"torch.stack(rows).view({count}, 2, 4)"
    assert check(LATER.replace("BODY", "return x") + start + loop + use) == []


@pytest.mark.parametrize(
    ("step", "fails"),
    [
        ("x = self.layers(x + a[t + 1])", True),
        ("x = self.layers(x + a[t])", False),
        ("x = self.layers(x + a[t + 1] if t < 49 else x)", False),
        ("x = self.layers(x + a[t + 1])\n            if t == 48: break", False),
    ],
)
def test_an_index_that_overruns_in_the_last_round_is_found(step, fails, check):
    body = f"for t in range(50):\n            {step}"
    found = check(LATER.replace("BODY", body) + "net(x, torch.ones(50, 4))")
    assert [each["rule"] for each in found] == ["index-out-of-range"] * fails


def test_a_block_that_differs_is_traced():
    assert second_call([20, 20, 5, 20])[0] == (5, 4)
    assert second_call([20] * 3, "net[2].layers[29] = nn.Linear(4, 3)")[0] == (9, 3)

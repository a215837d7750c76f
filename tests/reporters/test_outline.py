"""A large model is folded by module, and the way to a finding stays open."""

import json
import re

import pytest

from tests.support.cli import run, write

DEEP = """import torch
from torch import nn
class Block(nn.Module):
    def __init__(self, inner):
        super().__init__()
        self.up, self.down = nn.Linear(8, 16), nn.Linear(inner, 8)
    def forward(self, x):
        return x + self.down(self.up(x).relu())
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.blocks = nn.Sequential(*(Block(17 if n == WRONG else 16) for n in range(30)))
        self.head = nn.Linear(8, 2)
    def forward(self, x):
        return self.head(self.blocks(x))
Net()(torch.ones(4, 8))
"""


def rows(*options, wrong=-1):
    write({"net.py": DEEP.replace("WRONG", str(wrong))})
    table = run("shapes", "net.py", *options).out.split("\n\n")[0].splitlines()[2:]
    return [re.split(r"  +", each.removeprefix("E").strip()) for each in table]


@pytest.mark.usefixtures("project")
class TestFolding:
    def test_like_blocks_are_shown_once_with_their_count(self):
        shown = rows()
        names = ["blocks", "0", "up", "relu", "down", "add", "1 to 29", "head"]
        assert [each[0] for each in shown] == names
        assert shown[-2][1:4] == ["29 × 4 layers", "4×8", f"{29 * (9 * 16 + 17 * 8):,}"]
        assert (shown[2][-1], shown[-1][-1]) == ("net.py:8", "net.py:15")

    def test_a_depth_folds_what_lies_deeper(self):
        assert [each[:2] for each in rows("--depth=1")] == [
            ["blocks", "120 layers"],
            ["head", "Linear"],
        ]

    def test_the_way_to_an_error_is_open_at_any_depth(self):
        shown = rows("--depth=1", wrong=7)
        assert [each[0] for each in shown[1:3]] == ["0 to 6", "7"]
        assert [each[0] for each in shown if each[-1] == "matmul-mismatch"] == ["down"]

    def test_a_model_is_shown_whatever_feeds_it_and_the_loop_s_counting_is_not(self):
        feed = "at = torch.randint(9, (4,))\nstep = at[0] + 1\nNet()(torch.ones(9, 8)[2:6] * 2)"
        write({"net.py": DEEP.replace("WRONG", "-1").replace("Net()(torch.ones(4, 8))", feed)})
        shown = run("shapes", "net.py", "--depth=1").out
        assert re.search(r"^blocks +120 layers +4×8", shown, re.MULTILINE)
        assert "scalar" not in shown

    @pytest.mark.parametrize(
        "mixed",
        ["(x @ x.transpose(1, 2)).softmax(-1) @ x", "nn.MultiheadAttention(8, 2)(x, x, x)[0]"],
    )
    def test_no_receptive_field_is_claimed_past_attention(self, mixed):
        patches = "nn.Conv2d(3, 8, 4, 4)(torch.randn(2, 3, 16, 16)).flatten(2).transpose(1, 2)"
        text = f"import torch\nfrom torch import nn\nx = {patches}\n(x + {mixed}).relu()\n"
        write({"net.py": text})
        table = [each.split() for each in run("shapes", "net.py").out.splitlines()]
        after = {each[1]: each[3:-1] for each in table if each}
        assert (after["transpose"], after["relu"]) == (["4", "4"], [])

    def test_a_layer_in_a_list_has_its_own_line(self):
        layers = "keras.Input((4,)),\nkeras.layers.Dense(3),\nkeras.layers.Dense(2)"
        write({"net.py": f"import keras\nmodel = keras.Sequential([{layers}])\n"})
        assert re.findall(r"net.py:(\d)", run("shapes", "net.py").out) == ["3", "4"]

    def test_all_folds_nothing(self):
        assert len(rows("--all")) == 121

    def test_the_page_draws_a_folded_module_as_one_box(self):
        rows(wrong=7)
        page = run("report", "net.py", "--depth=1", "-o", "-").out
        data = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
        folded, failing = data["boxes"][1], data["boxes"][data["findings"][0]["box"]]
        assert (folded["name"], len(folded["inside"])) == ("blocks.0 to 6", 28)
        assert (failing["name"], failing["code"][:10]) == ("blocks.7.down", "return x +")

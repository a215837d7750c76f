"""What is said to be checked was, and each piece of advice restores sight."""
# ruff: noqa: E501

import re
import shlex
from pathlib import Path

import pytest

from tests.support.cli import run, write

pytestmark = pytest.mark.usefixtures("project")

NET = """import torch
from torch import nn
class Net(nn.Module):
    def __init__(self, width=4):
        super().__init__()
        self.first, self.last = nn.Linear(width, 8), nn.Linear(8, 2)
    def forward(self, x):
        x = self.first(x)
        return self.last(
            x.relu()
        )
    def sample(self, x):
        return x.view(-1, 2)
"""
FIRST, LAST, SAMPLE, CALL = 8, [9, 10, 11], 13, 15


def lines(*arguments, file="train.py"):
    return run(*arguments or ["train.py"], "--format=json").json["lines"][file]


def test_a_checked_script_passes_and_shows_its_model():
    write({"train.py": NET + "net = Net()\nnet(torch.ones(3, 4))"})
    assert lines() == {"checked": [FIRST, *LAST, CALL], "unchecked": [], "unreached": [SAMPLE]}
    assert (
        run("train.py").out
        == "  Net  3×4 → 3×2  checked\npassed: no findings in train.py; 5 of 5 lines checked\n"
    )


def test_each_run_that_fails_says_so_though_the_error_is_told_once():
    runs = "".join(f'[[runs]]\ncommand = "python train.py {each}"\n' for each in "ab")
    write({"shapelint.toml": runs, "train.py": NET + "Net()(torch.ones(2, 5))\n"})
    shown = run("train.py").out
    assert (shown.count("error["), shown.count("  fails\n")) == (1, 2)


def test_a_layer_that_gets_unknown_data_is_unchecked_but_the_next_is_not():
    write({"train.py": NET + "import absent\nNet()(absent.load())"})
    assert (FIRST in lines()["unchecked"], {*LAST} <= {*lines()["checked"]}) == (True, True)
    assert "passed" not in run("train.py").out


@pytest.mark.parametrize(
    "text",
    [
        "import absent\nabsent.train(Net(4))",
        "import absent\nif absent.flag: Net(4)(torch.ones(3, 4)), Net(4).sample(torch.ones(2))",
        "try: Net(4)(torch.ones(3, 4)), Net(4).sample(torch.ones(2))\nexcept Exception: pass",
    ],
    ids=["behind a call", "under an unread condition", "where a failure is caught"],
)
def test_what_may_run_unseen_is_unchecked(text):
    write({"train.py": NET + text})
    assert SAMPLE in lines()["unchecked"]


@pytest.mark.parametrize(
    "text", ["absent.train(step)", "absent.hooks['step'] = step", "absent.engine.on_step = step"]
)
def test_a_model_that_a_callback_calls_is_not_unreached(text):
    write(
        {
            "train.py": f"{NET}import absent\nmodel = Net()\ndef step(x): model(x.view(-1, 4))\n{text}"
        }
    )
    assert lines()["unreached"] == [SAMPLE]


def test_the_arm_that_a_launch_leaves_out_is_unreached():
    write(
        {
            "train.py": "import sys, torch\nx = torch.ones(4)\nif sys.argv[1:]:\n  x.view(2, 2)\nelse:\n  x.view(4, 1)"
        }
    )
    assert lines() == {"checked": [6], "unchecked": [], "unreached": [4]}
    assert run("train.py", "--format=json", "--", "a").json["lines"]["train.py"]["checked"] == [4]


def test_a_folder_counts_a_model_as_its_script_uses_it():
    flat = NET.replace("self.first(x)", "self.first(x.flatten(1) @ torch.ones(12, 4))")
    write(
        {
            "net.py": flat.replace("width=4", "width"),
            "train.py": "import torch, net\nnet.Net(4)(torch.ones(2, 3, 4))",
        }
    )
    assert lines("net.py", file="net.py")["unchecked"]
    assert lines(".", file="net.py")["unchecked"] == []
    assert run(".", "--min-coverage=100").status == 0


def test_coverage_counts_lines():
    write({"train.py": NET + "import absent\nNet()(absent.load())"})
    status, out, _ = run("train.py", "--min-coverage=90")
    assert (status, "4 of 5 lines were checked (80%)" in out) == (1, True)
    assert run("train.py", "--min-coverage=80").status == 0


def test_a_notebook_has_its_lines_by_cell():
    write(
        {
            "a.ipynb": '{"cells": [{"cell_type": "code", "source": "import torch"}, {"cell_type": "code", "source": "x = torch.ones(4)\\nx.view(2, 2)"}]}'
        }
    )
    assert lines("a.ipynb", file="a.ipynb#2")["checked"] == [2]


def advice():
    (gap,) = run("train.py", "--format=json").json["gaps"]
    return gap["help"]


def test_the_advised_comment_restores_sight():
    write({"train.py": NET + "import absent\nfor x, y in absent.batches():\n    Net()(x)"})
    comment, number = re.search(
        r"`(# shapelint: shape x=N,C)` to train.py:(\d+)", advice()
    ).groups()
    text = Path("train.py").read_text().split("\n")
    text[int(number) - 1] += f"  {comment.replace('C', '4')}"
    write({"train.py": "\n".join(text)})
    assert "passed" in run("train.py").out
    write({"train.py": "\n".join(text).replace("N,4", "N,5")})
    assert run("train.py").status == 1


def test_the_advised_comment_names_each_tensor_of_its_line():
    loop = "for x, y, path in absent.batches():{}\n    nn.MSELoss()(Net()(x), y)"
    write({"train.py": f"{NET}import absent\n{loop.format('')}"})
    assert re.search(r"shape x=N,C y=[\w,]+` to train.py:15", advice())
    write({"train.py": f"{NET}import absent\n{loop.format('  # shapelint: shape x=N,4 y=N,2')}"})
    assert "passed" in run("train.py").out


def test_a_letter_in_a_comment_keeps_a_size_that_is_known():
    text = "import torch, absent\nx = torch.ones(3, absent.width)  # shapelint: shape N,4\nx + torch.ones(5, 4)"
    write({"train.py": text})
    assert run("train.py").status == 1


def test_a_missing_file_is_named_from_the_project():
    load = "import os, numpy\nx = numpy.load(os.path.join(os.path.dirname(os.path.abspath(__file__)), 'x.npy'))"
    write({"train.py": f"{NET}{load}\nNet()(torch.from_numpy(x))"})
    assert "since x.npy is not here" in run("train.py").out


def test_missing_settings_are_asked_for():
    load = "import yaml\nwidth = yaml.safe_load(open('run.yml'))['width']"
    write({"train.py": f"{NET}{load}\nNet(width)(torch.ones(3, 4))"})
    assert advice().startswith("supply the file")


def test_arithmetic_on_scalars_that_may_not_run_is_not_counted():
    text = "import torch, absent\nloss = torch.ones(3).sum()\nif absent.flag:\n    print(loss / 3)"
    write({"train.py": text})
    assert lines() == {"checked": [2], "unchecked": [], "unreached": []}


def test_a_model_is_not_advised_alone_for_what_is_unknown_within_it():
    body = "        if self.first.weight.grad_fn.name(): x.t()\n        x = self.first(x)"
    write({"train.py": NET.replace("        x = self.first(x)", body) + "Net()(torch.ones(3, 4))"})
    assert "--model" not in advice()


def test_a_model_that_follows_an_error_says_so():
    write({"train.py": NET + "x = torch.ones(3, 4).view(5, 5)\nNet()(x)"})
    assert re.search(r"Net .* not checked, past an error", run("train.py").out)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("try:\n    step()\nexcept Exception: pass", "try"),
        ("with absent.lock():\n    step()", "block"),
    ],
)
def test_what_may_catch_a_failure_is_pointed_at(text, word):
    write({"train.py": f"{NET}import absent\ndef step(): Net()(torch.ones(3, 4))\n{text}"})
    assert advice().endswith(word)
    assert "--> train.py:16:1" in run("train.py").out


def test_a_failure_that_a_guess_keeps_from_being_an_error_is_not_called_checked():
    text = """import torch, absent
embed, gru = torch.nn.Embedding(9, 8), torch.nn.GRU(8, 8)
_, state = gru(embed(absent.source()).view(-1, 1, 8))
out, _ = gru(embed(absent.token()).view(1, 1, -1), state)
out.view(7, -1)"""
    write({"train.py": text})
    assert (run("train.py").status, 5 in lines()["unchecked"]) in [(0, True), (1, False)]


def test_the_advised_python_path_restores_sight():
    write({"train.py": "import torch, extra\ntorch.cat([extra.rows(), torch.ones(2, 4)])"})
    assert "--python-path" in advice()
    write({"libs/deep/extra.py": "import torch\ndef rows(): return torch.ones(3, 4)"})
    assert "passed" in run("train.py", "--python-path=libs/deep").out


def test_the_advised_argument_restores_sight():
    parser = "import argparse\np = argparse.ArgumentParser()\np.add_argument('--width', type=int, required=True)\n"
    write({"train.py": f"{NET}{parser}Net(p.parse_args().width)(torch.ones(3, 4))"})
    words = re.search(r"-- --width \w+", advice())[0].split()
    assert "passed" in run("train.py", *words[:2], "4").out


def test_the_advised_input_restores_sight():
    write(
        {
            "train.py": NET.replace(
                "nn.Linear(width, 8)",
                "nn.Sequential(nn.Conv1d(1, 2, 1), nn.Flatten(), nn.Linear(6, 8))",
            )
        }
    )
    flags = re.search(r"pass (.*), with", advice())[1]
    assert "passed" in run("train.py", *shlex.split(flags.replace("L", "3"))).out


@pytest.mark.parametrize(
    ("claim", "status"), [("N,4", 0), ("x=3,4", 0), ("N,5", 1), ("N,4,1", 1), ("N,N", 1)]
)
def test_a_comment_on_a_known_shape_is_a_claim(claim, status):
    write({"train.py": f"import torch\nx = torch.ones(3, 4)  # shapelint: shape {claim}"})
    assert run("train.py").status == status


def test_a_comment_names_several_shapes():
    text = "import torch, absent\nx, y = absent.load()  # shapelint: shape x=N,3 y={}\ntorch.nn.functional.mse_loss(x, y.float())\ntorch.cat([x, y])"
    write({"train.py": text.format("N,3")})
    assert "passed" in run("train.py").out
    write({"train.py": text.format("N,4")})
    assert run("train.py").status == 1


@pytest.mark.parametrize("flags", [[], ["--model=Net()"]])
def test_a_stated_input_stands_in_for_unknown_data_and_keeps_the_loss(flags):
    main = "if __name__ == '__main__':\n    import absent\n    net = Net()\n    for x in absent.data:\n        nn.MSELoss()(net(x), x[:, :{}])"
    write({"train.py": NET + main.format(3)})
    assert (
        run("train.py", "--input=N,4", *flags, "--format=json").json["files"][0]["findings"][-1][
            "rule"
        ]
        == "loss-mismatch"
    )
    assert "N×2" in run("shapes", "train.py", "--input=N,4", *flags).out
    write({"train.py": NET + main.format(2)})
    assert "passed" in run("train.py", "--input=N,4", *flags).out


def test_the_page_lists_the_unchecked_lines():
    write({"train.py": NET + "import absent\nNet(4)(absent.load())"})
    page = run("report", "train.py::__main__", "-o", "-").out
    assert "train.py:8: not checked, since absent is not installed" in page


@pytest.mark.parametrize(
    "text",
    [
        "x = np.loadtxt(absent.name)\nx = x[absent.rows]  # shapelint: shape 5,3\nx.dot(np.ones((3, 2)))",
        "x = absent.load()  # shapelint: shape 2,5,3\ntorch.from_numpy(x.transpose(2, 0, 1).copy())\nx.astype('f')",
        "x = np.load(absent.name)\nx = torch.as_tensor(absent.cut(x))  # shapelint: shape 2,5,3\nx.transpose(0, 1)",
    ],
    ids=["by where it comes from", "by its use", "a tensor by now"],
)
def test_a_comment_tells_an_array_from_a_tensor(text):
    write({"train.py": f"import absent, torch, numpy as np\n{text}"})
    assert run("train.py").status == 0
    assert lines()["unchecked"] == []


@pytest.mark.parametrize(
    ("text", "headline"),
    [
        (
            "Net.head = lambda self, x: self.last(x)\nNet().head(torch.ones(3))",
            "last expects 8 features",
        ),
        ("torch.ones(3).sum()[0]", "takes from 1 axis, but gets a scalar"),
        ("torch.ones(3).sum().data[0]", "help: leave the index out, or use .item()"),
        ("Net()(torch.ones(3).sum())", "first needs at least 1 axis, but"),
        ("nn.BCELoss()(torch.rand(3), torch.full((3,), 1))", "help: cast the targets to float32"),
        ("torch.ones(1, 2, 3).t()", "t needs 0, 1 or 2 axes, but"),
    ],
)
def test_a_headline_is_in_plain_words(text, headline):
    write({"train.py": NET + text})
    assert headline in run("train.py").out


@pytest.mark.parametrize(
    ("text", "checked"),
    [
        ("assert x.shape[1] == 4", [3]),
        ("if x.dim() != 2:\n    raise ValueError('no matrix')", [4]),
        ("rows, columns = x.shape", [3]),
        ("assert len('ab') == 2", []),
        ("if absent.flag:\n    assert x.shape[1] == 4", []),
        ("if absent.flag:\n    y = x.t()\nelse:\n    y = x.t()", [4, 6]),
        ("if absent.flag:\n    y = x.t()\nelse:\n    y = x.flatten()", []),
    ],
    ids=["an assert", "a raise", "unpacking", "no size", "unread", "both ways", "one way each"],
)
def test_a_line_is_checked_where_a_failure_would_be_an_error(text, checked):
    write({"train.py": f"import torch, absent\nx = torch.ones(3, 4)\n{text}\nx.sum(1)"})
    assert lines()["checked"][:-1] == checked


def test_a_size_that_data_decides_can_be_stated():
    text = "import torch\nx = torch.rand(9)\nkept = x[x > 0.5]{}\nkept + torch.ones(4)"
    write({"train.py": text.format("")})
    assert "`# shapelint: shape kept=N` to train.py:3" in advice()
    write({"train.py": text.format("  # shapelint: shape kept=4")})
    assert "passed" in run("train.py").out


def test_a_model_behind_a_condition_can_be_checked_by_itself():
    write(
        {
            "net.py": NET,
            "train.py": "import net, torch\nif torch.__version__ < '2': net.Net()(torch.ones(3, 4))",
        }
    )
    command = re.search(r"`shapelint (.*)`", advice())[1]
    assert "passed" in run(*shlex.split(command.replace("N,C,H,W", "N,4"))).out


def test_a_model_that_raises_has_its_row():
    strict = NET.replace(
        "        x = self.first(x)", "        x = self.first(x)\n        assert x.dim() == 3"
    )
    write({"train.py": strict + "Net()(torch.ones(3, 4))"})
    assert re.search(r"Net +3×4 → \? +fails", run("train.py").out)


def test_padding_warnings_are_listed_by_the_line_that_makes_them():
    layer = "keras.layers.Conv2D(4, {}, padding='same')"
    block = f"for _ in range(5):\n    x = {layer}(x)\n"
    write(
        {
            "train.py": f"import keras\nx = keras.Input((8, 8, 3))\n{block.format(2)}{block.format(4)}"
        }
    )
    (row,) = re.findall(r"\| +(train.py:\d+)", run("train.py").out)
    assert row == "train.py:6"

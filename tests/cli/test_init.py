"""`shapelint init`."""

import re
import tomllib
from pathlib import Path

import pytest

from tests.support.cli import ROOT, run, write

TRAIN = """
import argparse, torch
if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--width", type=int, default=4)
    width = parser.parse_args().width
    torch.nn.Sequential(torch.nn.Linear(width, 2))(torch.ones(1, width))
"""


@pytest.fixture(autouse=True)
def script(project):
    write({"train.py": TRAIN})


def runs():
    return tomllib.loads(Path("shapelint.toml").read_text())["runs"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README.md", "```sh\n$ python train.py \\\n    --width 8  # wide\n```"),
        ("README.md", "Run `python train.py --width 8` to start.".encode("utf-8-sig")),
        ("README.rst", b"::\r\n\r\n    python train.py \\\r\n      --width 8\r\n"),
        ("scripts/go.sh", "width=8\npython train.py --width $width > log.txt &"),
        ("Makefile", "WIDTH ?= 8\ntrain:\n\tpython train.py --width $(WIDTH)"),
    ],
)
def test_a_documented_command_becomes_a_run(name, text):
    write({name: text})
    status, out, _ = run("init")
    assert (status, runs()) == (0, [{"command": "python train.py --width 8"}])
    assert "1×8 → 1×2" in out
    assert ".pre-commit-config.yaml" in out
    assert run(".").status == 0


def test_a_command_keeps_its_folder():
    Path("train.py").unlink()
    write({"src/train.py": TRAIN, "README.md": "cd src\npython train.py --width 8"})
    run("init")
    assert runs() == [{"command": "python train.py --width 8", "cwd": "src"}]


def test_a_script_without_a_usable_command_runs_at_its_defaults():
    write({"README.md": "python train.py --width <WIDTH>\npython gone.py\npython train.py -h"})
    run("init")
    assert runs() == [{"command": "python train.py"}]


def test_a_script_needs_no_main_block():
    write({"train.py": TRAIN.replace('__name__ == "__main__"', "True")})
    run("init")
    assert runs() == [{"command": "python train.py"}]


def test_a_script_that_lacks_an_argument_is_named():
    write({"other.py": TRAIN.replace("default=4", "required=True").replace("1, width", "1, 4")})
    assert "`python other.py` is left out: add `-- --width" in run("init").err
    assert runs() == [{"command": "python train.py"}]


@pytest.mark.parametrize(
    "text",
    [
        "import torch\nfor _ in range(2):\n    torch.nn.Linear(4, 2)(torch.ones(1, 4))",
        "import keras, numpy as np\nnet = keras.Sequential([keras.layers.Dense(2)])\n"
        "net.compile(loss='mse')\nnet.fit(np.ones((3, 4)), np.ones((3, 2)))",
    ],
    ids=["a loop", "fit"],
)
def test_a_script_may_train_at_its_top_level(text):
    write({"train.py": text, "layers.py": "import torch\nfor name in 'ab':\n    print(name)"})
    run("init")
    assert runs() == [{"command": "python train.py"}]


def test_a_script_needs_no_suffix():
    Path("train.py").unlink()
    write({"train": f"#!/usr/bin/env python3{TRAIN}", "fetch": "#!/bin/sh\necho __main__"})
    run("init")
    assert runs() == [{"command": "./train"}]
    assert "1×4 → 1×2" in run(".").out


def test_a_required_argument_takes_its_first_choice():
    text = TRAIN.replace("default=4", "required=True, choices=[8, 16]")
    write({"train.py": text.replace("1, width", "1, 8")})
    assert run("init").err == ""
    assert runs() == [{"command": "python train.py --width 8"}]


@pytest.mark.parametrize("words", ["--depth 8", "[DATA PATH]"])
def test_a_script_whose_commands_are_all_unfit_runs_at_its_defaults(words):
    write({"README.md": f"python train.py {words}"})
    run("init")
    assert runs() == [{"command": "python train.py"}]


def test_a_command_that_the_script_refuses_is_left_out():
    write({"README.md": "python train.py --depth 8\npython train.py --width 8"})
    assert "--depth" in run("init").err
    assert len(runs()) == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [("shapelint.toml", "# mine\n"), ("pyproject.toml", "[tool.shapelint]\nmin-coverage = 5\n")],
)
def test_nothing_is_overwritten(name, text):
    write({name: text})
    assert 'command = "python train.py"' in run("init").out
    assert [(each.name, each.read_text()) for each in Path().glob("*.toml")] == [(name, text)]


def test_the_printed_hook_starts_for_the_same_files_as_the_published_one():
    def suffixes(text):
        return set(re.search(r"files: .*\((.*)\)\$", text)[1].split("|"))

    write({"train.py": "import torch\nif __name__ == '__main__':\n    torch.ones(2).relu()\n"})
    assert suffixes(run("init").out) == suffixes((ROOT / ".pre-commit-hooks.yaml").read_text())

"""`-- ARGS`, `--env` and `[[runs]]`."""

from pathlib import Path

import pytest

import shapelint
from shapelint.checking.commands import parse_command
from shapelint.errors import UsageError
from tests.support.cli import run, write

TRAIN = """
import os, sys, torch
width = int(sys.argv[1]) if len(sys.argv) > 1 else int(os.environ.get("WIDTH", 4))
torch.nn.Linear(4, 2)(torch.ones(1, width))
"""


@pytest.fixture(autouse=True)
def script(project):
    write({"train.py": TRAIN})


def configure(*commands, more=""):
    write({"shapelint.toml": "".join(f"[[runs]]\ncommand = '{c}'\n{more}\n" for c in commands)})


def failing_runs(*arguments):
    files = run(*arguments, "--format=json").json["files"]
    return [each["run"] for file in files for each in file["findings"]]


def test_the_script_gets_what_follows_the_dashes():
    assert run("train.py", "--", "4").status == 0
    assert run("train.py", "--", "5").status == 1


def test_with_no_script_before_them_the_dashes_end_the_options():
    write({"-odd.py": TRAIN.replace("4))", "5))", 1)})
    assert run("check", "--", "train.py", "-odd.py").status == 1
    assert run("check", ".", "--", "train.py").status == 1


@pytest.mark.parametrize("command", ["shapes", "sizes", "report"])
def test_every_command_takes_a_launch(command):
    write({"train.py": TRAIN.replace("Linear(4, 2)", "Linear(width, 2)")})
    to_terminal = ["-o", "-"] if command == "report" else []
    assert "37" in run(command, "train.py", *to_terminal, "--", "37").out


def test_only_the_given_variables_reach_the_script(monkeypatch):
    monkeypatch.setenv("WIDTH", "5")
    assert run("train.py").status == 0
    assert run("train.py", "--env", "WIDTH=5").status == 1
    assert "NAME=VALUE" in run("train.py", "--env", "WIDTH").err


def test_the_python_api_takes_a_launch():
    assert shapelint.check("train.py", args=["4"])
    assert not shapelint.check("train.py", args="5")
    assert not shapelint.check("train.py", env={"WIDTH": "5"})


@pytest.mark.parametrize("path", [".", "train.py"])
def test_runs_take_the_place_of_the_defaults(path):
    write({"train.py": TRAIN.replace("4))", "9))", 1)})
    configure("python train.py 4", "python train.py 5")
    assert failing_runs(path) == ["python train.py 5"]
    assert "run: python train.py 5" in run(path).out
    assert "in the run `python train.py 5`" in run(path, "--format=github").out


def test_arguments_take_the_place_of_the_runs():
    configure("python train.py 5")
    assert run("train.py", "--", "4").status == run("train.py", "--").status == 0


def test_a_run_has_settings_of_its_own():
    configure("python train.py", more="env = { WIDTH = 5 }")
    assert run(".").status == 1
    configure("python train.py", more="env = { WIDTH = 5 }\nignore = ['matmul-mismatch']")
    assert run(".").status == 0


def test_the_hook_checks_the_runs_that_a_change_reaches():
    write({"other.py": "import torch", "configs/wide.yaml": "a: 1"})
    configure("python train.py 5 configs/wide.yaml")
    hook = "check", "--skip-non-models"
    assert failing_runs(*hook, "other.py") == []
    for changed in ("train.py", "configs/wide.yaml", "shapelint.toml"):
        assert failing_runs(*hook, changed) == ["python train.py 5 configs/wide.yaml"]


def test_a_run_of_a_missing_script_is_named():
    configure("python gone.py")
    status, _, err = run(".")
    assert (status, "gone.py, in the run `python gone.py`" in err) == (2, True)


def test_a_fix_never_breaks_another_run():
    configure("python train.py 4", "python train.py 5")
    assert run(".", "--fix").status == 1
    assert Path("train.py").read_text() == TRAIN


@pytest.mark.parametrize(
    "command",
    [
        "train.py -a 'b c'",
        "./train.py -a b\\ c",
        "python3.11 -u train.py \\\n  -a 'b c' > log.txt 2>&1 &",
        "python -m train -a 'b c' | tee log",
        "CUDA_VISIBLE_DEVICES=0 uv run --with torch python train.py -a 'b c'  # small",
        "accelerate launch --config_file a.yaml --multi_gpu train.py -a 'b c'",
        "python -m torch.distributed.launch --nproc_per_node 2 train.py -a 'b c'",
        "deepspeed --num_gpus=2 --module train -a 'b c'",
    ],
)
def test_a_command_is_split_as_a_shell_would(command, project):
    script, launch = parse_command(command, project, {})
    assert (script, launch.arguments) == (project / "train.py", ("-a", "b c"))


def test_a_distributed_launcher_sets_its_variables(project):
    _, launch = parse_command("A=1 torchrun --nnodes 2 --nproc-per-node=4 train.py", project, {})
    assert {"A": "1", "RANK": "0", "WORLD_SIZE": "8"}.items() <= launch.environment.items()
    _, launch = parse_command("torchrun --nproc-per-node=gpu train.py", project, {})
    assert "WORLD_SIZE" not in launch.environment


@pytest.mark.parametrize("command", ["bash run.sh", "cd a && python train.py", "python 'train.py"])
def test_another_command_is_refused(command, project):
    with pytest.raises(UsageError, match=r"starts no Python script|cannot be split"):
        parse_command(command, project, {})

"""Reading the command by which a script is started. It is split as a shell would, and never run."""

from __future__ import annotations

import math
import re
import shlex
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path, PurePath
from string import Template

from shapelint.errors import UsageError
from shapelint.launch import Launch

_LAUNCHER = re.compile(r"python[\d.]*(\.exe)?|torchrun|accelerate|deepspeed|uv")
_TORCH_MODULES = ("torch.distributed.launch", "torch.distributed.run")
_LAUNCHER_MODULES = (*_TORCH_MODULES, "accelerate.commands.launch")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_OPERATOR = re.compile(r"\d*[<>]|[|&;]")
_PROCESSES = re.compile(r"(?:^| )--(?:nproc[-_]per[-_]node|nnodes|num_processes|num_gpus)[= ](\S+)")


def parse_command(command: str, folder: Path, given: Mapping[str, str]) -> tuple[Path, Launch]:
    """The script, and how it is started. Raises `UsageError`."""
    try:
        words = shlex.split(command.replace("\\\n", " "), comments=True)
    except ValueError as error:
        raise UsageError(f"{command!r} cannot be split: {str(error).lower()}") from None
    words = [*takewhile(lambda word: not _OPERATOR.match(word), words)]
    assignments = [*takewhile(_ASSIGNMENT.match, words)]
    environment = {**given, **dict(each.split("=", 1) for each in assignments)}
    words = [Template(each).safe_substitute(given) for each in words[len(assignments) :]]
    if (found := _script_among(words, folder)) is None:
        raise UsageError(
            f"{command!r} starts no Python script; begin with the script, or with python, "
            "torchrun, accelerate launch, deepspeed or uv run, and give a folder as cwd"
        )
    script, at = found
    environment = _of_first_process(words[:at]) | environment
    return script, Launch(tuple(words[at + 1 :]), environment, folder)


def written_command(command: str, folder: str, environment: Mapping[str, str]) -> str:
    """On one line, as it would be typed. This is a run's name."""
    words = [] if Path(folder) == Path() else ["cd", shlex.quote(folder), "&&"]
    words += (f"{name}={shlex.quote(value)}" for name, value in environment.items())
    return " ".join([*words, *command.replace("\\\n", " ").split()])


def _script_among(words: Sequence[str], folder: Path) -> tuple[Path, int] | None:
    """A launcher's own options are many, and none takes a Python file."""
    for at, word in enumerate(words):
        if at and words[at - 1] in ("-m", "--module"):
            if word not in _LAUNCHER_MODULES:
                return _file_of(word, folder), at
        elif word.endswith((".py", ".ipynb")) and not word.startswith("-"):
            return folder / word, at
        elif not at and not _LAUNCHER.fullmatch(PurePath(word).name):
            return (folder / word, at) if (folder / word).is_file() else None
    return None


def _file_of(module: str, folder: Path) -> Path:
    path = module.replace(".", "/")
    names = [f"{top}{path}{end}" for top in ("", "src/") for end in (".py", "/__main__.py")]
    return folder / next((each for each in names if (folder / each).is_file()), names[0])


def _of_first_process(launcher: Sequence[str]) -> dict[str, str]:
    """What a distributed launcher sets. A failure in one process ends them all."""
    counts = _PROCESSES.findall(" ".join(launcher))
    if not counts and {"torchrun", "deepspeed", *_TORCH_MODULES}.isdisjoint(launcher):
        return {}
    variables = {"RANK": "0", "LOCAL_RANK": "0", "MASTER_ADDR": "localhost", "MASTER_PORT": "29500"}
    if all(map(str.isdecimal, counts)) and (counts or "deepspeed" not in launcher):
        variables["WORLD_SIZE"] = str(math.prod(map(int, counts)))
    return variables

"""Finding the commands for a project's scripts in its README, shell scripts and Makefile."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from string import Template
from typing import NamedTuple

from shapelint.errors import UsageError

from .commands import parse_command
from .paths import absolute

_DOCUMENTS = re.compile(r"(?i)readme(\.\w+)?|.*\.(sh|bash|slurm|sbatch)|(gnu)?makefile")
_COMMAND = re.compile(
    r"(?<![\w/-])(?:[A-Z_]+=\S+ +)*"
    r"(?:python[\d.]*|torchrun|accelerate launch|deepspeed|uv run) [^`]*"
)
_VARIABLE = re.compile(
    r"\s*(?:export +)?(\w+) *[:?]?= *[\"']?([^\s\"'$`(]{1,200})[\"']?\s*(?:#.*)?"
)
_CD = re.compile(r"(?<![\w-])cd +([\w./-]+)")
_PLACEHOLDER = re.compile(
    r"\$|<[\w/][^>]*>|\[(--?\w|[A-Z][A-Z -]+\])| \[[a-zA-Z][^],]* [^]]*]|\.\.\.|…| (--help|-h)\b"
)
_END = re.compile(r"\s+(?:\d*>|[|&#;]).*")
_DEEPEST, _MOST_BYTES = 3, 1 << 20


class Command(NamedTuple):
    text: str
    folder: Path
    script: Path


def commands_in(root: Path) -> Iterator[Command]:
    """The nearest document first. One with a gap for the reader to fill is left out."""
    for file in sorted(_documents(root), key=lambda each: (len(each.parts), each)):
        text = file.read_text("utf-8-sig", errors="replace").replace("\\\n", " ")
        variables: dict[str, str] = {}
        folders = [root, file.parent]
        for line in text.split("\n"):
            if assigned := _VARIABLE.fullmatch(line):
                variables[assigned[1]] = assigned[2]
            line = Template(re.sub(r"\$\((\w+)\)", r"${\1}", line)).safe_substitute(variables)
            if moved := _CD.search(line):
                folders = [absolute(e / moved[1]) for e in (root, file.parent)] + folders[-2:]
            for match in _COMMAND.finditer(line):
                command = " ".join(_END.sub("", match[0]).split())
                if not _PLACEHOLDER.search(command):
                    yield from _located(command, folders, root)


def _located(command: str, folders: list[Path], root: Path) -> Iterator[Command]:
    for folder in folders:
        try:
            script = absolute(parse_command(command, folder, {})[0])
        except UsageError:
            return
        if script.is_file() and all(e.resolve().is_relative_to(root) for e in (script, folder)):
            yield Command(command, folder, script)
            return


def _documents(root: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(root):
        is_deep = len(Path(folder).relative_to(root).parts) >= _DEEPEST
        is_foreign = "pyvenv.cfg" in names
        own = [each for each in inner if each[0] != "." and each != "node_modules"]
        inner[:] = [] if is_deep or is_foreign else own
        for file in (Path(folder, each) for each in names if _DOCUMENTS.fullmatch(each)):
            if file.is_file() and not file.is_symlink() and file.stat().st_size < _MOST_BYTES:
                yield file

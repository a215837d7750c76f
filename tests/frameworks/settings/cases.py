"""The programs of `cases/*.txt`, each with its files and its launches.

`=== name` starts a program, `--- path` one of its files, and `$ words` is a launch, in which
leading words like `@NAME=VALUE` are variables. A program appends what it has read to `seen`.
"""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
RECORDING = HERE / "recorded.json"


class Case(NamedTuple):
    files: dict
    arguments: tuple
    environment: dict

    def write(self, folder):
        for name, text in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)


def cases():
    found = {}
    for file in sorted(HERE.glob("cases/*.txt")):
        for name, text in _sections("===", file.read_text())[1].items():
            script, files = _sections("---", re.sub(r"(?m)^\$( .*)?\n", "", text))
            files = {"main.py": script, "shapelint.toml": "", **files}
            for line in re.findall(r"(?m)^\$( .*)?$", text) or [""]:
                words = shlex.split(line)
                variables = dict(each[1:].split("=", 1) for each in words if each[:1] == "@")
                arguments = tuple(words[len(variables) :])
                found[f"{file.stem}: {name} ${line}"] = Case(files, arguments, variables)
    return found


def _sections(mark, text):
    first, *rest = re.split(rf"(?m)^{mark} (.+)\n", text)
    return first, dict(zip(rest[::2], rest[1::2], strict=True))

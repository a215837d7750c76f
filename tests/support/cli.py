"""Running the command line, in this process or in a new one."""

import contextlib
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from shapelint.cli import main

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "shapelint"]


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(each) for each in arguments])
    return Result(status, out.getvalue(), err.getvalue())


def run_process(*arguments, command=COMMAND, cwd=None, **environment):
    done = subprocess.run(
        [*command, *map(str, arguments)],
        capture_output=True,
        cwd=cwd,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **environment},
        encoding="utf-8",
    )
    return Result(done.returncode, done.stdout, done.stderr)


def checked_paths(*arguments):
    return [file["path"] for file in run(*arguments, "--format=json").json["files"]]


def found(*arguments):
    """The rule and the node of each finding."""
    files = run(*arguments, "--format=json").json["files"]
    return [(each["rule"], each["node"]) for file in files for each in file["findings"]]


def write(files):
    """Write text or bytes by path, making the folders on the way."""
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)

"""Writes `recorded.json`: what each launch of `cases/` reads, or how its parser refuses it.

Run `python -m tests.frameworks.settings.record [FILE_STEM...]` where the libraries that they
import are installed.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.frameworks.settings.cases import RECORDING, cases

START = """
import atexit, builtins, sys
builtins.seen = []
atexit.register(lambda: print("\\nSEEN", repr(seen)))
sys.argv.pop(0)
sys.path[0] = __import__("os").getcwd()
__file__ = sys.path[0] + "/main.py"
exec(compile(open(__file__).read(), __file__, "exec"))
"""


def outcome(case):
    with tempfile.TemporaryDirectory() as folder:
        case.write(Path(folder))
        done = subprocess.run(
            [sys.executable, "-c", START, "main.py", *case.arguments],
            cwd=folder,
            env={"PATH": os.defpath, "COLUMNS": "200", **case.environment},
            capture_output=True,
            text=True,
        )
    if done.returncode:
        words = re.sub(r"\x1b\[[\d;]*m|[^ -~\n]|(?m:^ +File .*\n.*)", "", done.stderr)
        return {"refused": " ".join(words.replace(folder, ".").split())}
    return {"seen": done.stdout.rpartition("SEEN ")[2].strip()}


if __name__ == "__main__":
    old = json.loads(RECORDING.read_text()) if sys.argv[1:] else {}
    new = {
        name: old[name] if name in old and name.split(":")[0] not in sys.argv else outcome(case)
        for name, case in cases().items()
    }
    RECORDING.write_text(json.dumps(new, indent=1) + "\n")

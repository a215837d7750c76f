"""Writes `recorded.jsonl`: what real NumPy gives for each of `calls.py`, or that it refuses; and
`signatures.json`.

Run `python -m tests.frameworks.numpy.record` where NumPy is installed.
"""

import json
import warnings
from pathlib import Path

from tests.frameworks.numpy import calls
from tests.support.real_library import record

PLACES = "numpy numpy.random numpy.linalg numpy.lib.stride_tricks"


def described(value):
    if isinstance(value, tuple | list):
        return [described(each) for each in value]
    if type(value).__module__.startswith("numpy") and hasattr(value, "flat"):
        found = {"shape": list(value.shape), "dtype": str(value.dtype)}
        is_number = not value.shape and value.dtype.kind in "biuf"
        return found | ({"value": value.item()} if is_number else {})
    return value if isinstance(value, int | float | str | None) else str(value)


def outcome(call, scope):
    try:
        return described(eval(call, scope))
    except Exception:
        return "refused"


def write(path, source):
    """`source` is a module of calls."""
    warnings.simplefilter("ignore")
    scope = {}
    exec(source.PRELUDE, scope)
    scope["np"].random.seed(0)
    rows = ([call, outcome(call, scope)] for call in source.calls())
    path.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))


if __name__ == "__main__":
    write(Path(__file__).with_name("recorded.jsonl"), calls)
    record(Path(__file__).with_name("signatures.json"), PLACES.split())

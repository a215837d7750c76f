"""Writes `calls.jsonl`: what Keras and TensorFlow give for each of `calls.py`, or that they refuse.

Run `python -m tests.frameworks.keras.record_calls` where both are installed.
"""

import json
from pathlib import Path

import keras
import tensorflow as tf

from tests.frameworks.keras.calls import PRELUDE, calls


def described(value):
    if isinstance(value, tuple | list | tf.TensorShape):
        return [described(each) for each in value]
    if hasattr(value, "shape"):
        return {"shape": list(value.shape), "dtype": value.dtype.name}
    return value


def outcomes(expressions):
    scope = {}
    exec(PRELUDE, scope)
    for each in expressions:
        try:
            yield each, described(eval(each, scope))
        except Exception:
            yield each, "refused"


if __name__ == "__main__":
    rows = [("versions", {"keras": keras.__version__, "tf": tf.__version__}), *outcomes(calls())]
    lines = (json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
    Path(__file__).with_name("calls.jsonl").write_text("".join(lines))

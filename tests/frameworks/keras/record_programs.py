"""Writes programs.json: whether each program runs, and the shape of its `out`.

Run it from the project's root as `python -m tests.frameworks.keras.record_programs`, with a
Python that has TensorFlow, Keras 3 and tf_keras.
"""

import contextlib
import json

import keras
import tensorflow as tf

from tests.frameworks.keras.programs import FOLDER, programs


def outcome(name, source):
    scope = {"__name__": "__main__"}
    try:
        with tf.Graph().as_default() if name.startswith("v1-") else contextlib.nullcontext():
            exec(source, scope)
    except Exception as error:
        return {"raises": type(error).__name__}
    return {"out": list(scope["out"].shape) if "out" in scope else None}


if __name__ == "__main__":
    lines = [f'"recorded with": "Keras {keras.__version__}, TensorFlow {tf.__version__}"']
    lines += [f'"{name}": {json.dumps(outcome(name, text))}' for name, text in programs().items()]
    (FOLDER / "programs.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")

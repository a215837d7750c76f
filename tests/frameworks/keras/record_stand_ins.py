"""Writes `signatures.json`, for Keras and TensorFlow.

Run `python -m tests.frameworks.keras.record_stand_ins` where both are installed.
"""

from pathlib import Path

from tests.support.real_library import record

PLACES = """keras.layers keras.ops keras.ops.image keras.random keras.activations keras.losses
keras.metrics keras.initializers keras.utils keras.backend keras.Model keras.Sequential keras.Input
keras.callbacks tensorflow tensorflow.math tensorflow.nn tensorflow.linalg tensorflow.image
tensorflow.random tensorflow.io tensorflow.data.Dataset"""

if __name__ == "__main__":
    record(Path(__file__).with_name("signatures.json"), PLACES.split())

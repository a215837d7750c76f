"""`keras.activations`, where they differ from `keras.ops`."""

from typing import Any

from ...intrinsics import keras, native

exponential = mish = native.unchanged


def linear(x: Any) -> Any:
    return x


def get(identifier: Any) -> Any:
    if identifier is None:
        return linear
    return getattr(keras.activations, identifier) if isinstance(identifier, str) else identifier

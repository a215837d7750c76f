"""The normalisations of TensorFlow Addons and keras-contrib, which keep their input's shape."""

from typing import Any

from ...intrinsics import native
from .base import Layer


class InstanceNormalization(Layer):
    __lacks__ = "*"

    def __init__(self, *args: Any, name: Any = None, **kwargs: Any) -> None:
        super().__init__(name=name)

    def call(self, inputs: Any, training: Any = None) -> Any:
        return native.unchanged(inputs)


class GroupNormalization(InstanceNormalization):
    pass

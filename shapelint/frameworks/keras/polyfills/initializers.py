"""Initializers, which give a tensor of the shape that they are called with."""

from typing import Any

from ...intrinsics import native


class Initializer:
    __lacks__ = "*"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __call__(self, shape: Any, *args: Any, **kwargs: Any) -> Any:
        return native.variable(shape, "shape")


Zeros = Ones = Constant = RandomNormal = RandomUniform = TruncatedNormal = Orthogonal = Initializer
GlorotUniform = GlorotNormal = HeNormal = HeUniform = VarianceScaling = LecunNormal = Initializer
zeros = ones = constant = random_normal = random_uniform = truncated_normal = Initializer
glorot_uniform = glorot_normal = he_normal = he_uniform = Initializer

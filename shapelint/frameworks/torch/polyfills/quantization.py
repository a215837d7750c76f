"""The markers for quantisation, as they behave in a float model."""

from typing import Any

from ...intrinsics import torch
from .layers import Identity
from .module import Module


class QuantStub(Identity):
    pass


class DeQuantStub(Identity):
    pass


class FloatFunctional(Module):
    def __init__(self) -> None:
        self.activation_post_process = Identity()

    def add(self, x: Any, y: Any) -> Any:
        return self.activation_post_process(x + y)

    add_relu = mul = add

    def add_scalar(self, x: Any, y: Any) -> Any:
        return x + y

    mul_scalar = add_scalar

    def cat(self, x: Any, dim: int = 0) -> Any:
        return self.activation_post_process(torch.cat(x, dim))

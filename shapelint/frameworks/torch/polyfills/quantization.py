"""What prepares a model for quantisation, as it behaves in a float model."""

import copy
from typing import Any

from ...intrinsics import native, torch
from .layers import Identity
from .module import Module


class QuantStub(Identity):
    pass


class DeQuantStub(Identity):
    pass


def fuse_modules(model: Any, modules_to_fuse: Any, inplace: bool = False) -> Any:
    """The first of a group stands for it all, since norms and activations keep its shape."""
    model = model if inplace else copy.deepcopy(model)
    model._has_other_keys = True
    for group in [modules_to_fuse] if isinstance(modules_to_fuse[0], str) else modules_to_fuse:
        for name in group[1:]:
            model.set_submodule(name, Identity())
    return model


def _quantized(model: Any, *args: Any, **kwargs: Any) -> Any:
    """It may work in place."""
    model._has_other_keys = True
    return native.unknown("a quantised model is not followed", object)


prepare = prepare_qat = convert = quantize_dynamic = _quantized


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

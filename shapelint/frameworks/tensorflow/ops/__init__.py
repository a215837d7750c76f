"""The functions of keras.ops and of TensorFlow, as saved models and source call them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, partial

from shapelint.frameworks.layers.layer import (
    POSITIONAL,
    BadArgument,
    Call,
    Layer,
    LayerType,
    Tensors,
)
from shapelint.frameworks.layers.wrappers import opaque

from . import arithmetic, images, indexing, products, reshaping
from .table import KERAS_OPS, TF_FUNCTIONS

__all__ = [
    "arithmetic",
    "as_layer",
    "images",
    "indexing",
    "keras_function",
    "products",
    "reshaping",
    "tf_function",
]

_NAMESPACES = re.compile(r"^(compat\.v\d\.)?((math|nn|linalg|bitwise|__operators__)\.)?")
_KERAS_ALIASES = {
    "batchnormalization": "batchnorm",
    "hardswish": "hardsilu",
    "layernormalization": "layernorm",
    "rmsnormalization": "rmsnorm",
    "swish": "silu",
}


def tf_function(path: str) -> LayerType | None:
    """By its path after `tf.`, such as `nn.conv2d`."""
    return TF_FUNCTIONS.get(_NAMESPACES.sub("", path))


def keras_function(name: str) -> LayerType | None:
    """By its name in keras.ops, or that of the class which stands for it in a saved model."""
    plain = name.replace("_", "").lower()
    return _keras_ops().get(_KERAS_ALIASES.get(plain, plain))


@cache
def _keras_ops() -> dict[str, LayerType]:
    return {name.lower(): function for name, function in KERAS_OPS.items()}


def as_layer(function: LayerType, layer: Layer) -> Layer:
    """`layer` as a call of `function`."""
    kind = function._replace(lower=partial(_apply, function))
    return layer._replace(type=kind, arguments={POSITIONAL: [], **layer.arguments})


def _apply(function: LayerType, call: Call) -> Tensors:
    """Name the positional arguments and lower the call. A form that we do not know is unknown."""
    positional = call.layer.arguments[POSITIONAL]
    assert isinstance(positional, Sequence)
    named = {
        each.names[0]: value for each, value in zip(function.parameters, positional, strict=False)
    }
    call = call.wrapping(call.layer._replace(arguments={**call.layer.arguments, **named}))
    try:
        return function.lower(call)
    except BadArgument:
        return opaque(call)

"""Calling a Keras layer: which of the call's arguments are the tensors that it reads."""

from __future__ import annotations

from typing import Any

from shapelint.frameworks.layers.layer import POSITIONAL, Layer, Tensors
from shapelint.frameworks.layers.wrappers import OPAQUE
from shapelint.graph.nested import leaves
from shapelint.tracing.builder import Operand

NAMED_INPUTS = "@inputs"  # the argument that carries a nested model's inputs by name

# The tensors that built-in layers take by keyword, in the order that their lowering reads them.
_TENSOR_KEYWORDS = (
    "inputs",
    "x",
    "sequences",
    "data",
    "query",
    "value",
    "key",
    "initial_state",
    "states",
)


def bind(layer: Layer, args: list[Any], kwargs: dict[str, Any]) -> tuple[Layer, Tensors]:
    """The layer with one call's arguments among its own, and the tensors that it reads."""
    arguments = {**layer.arguments, **kwargs}
    read: list[Any] = [args, *kwargs.values()]
    if POSITIONAL in arguments:
        arguments[POSITIONAL] = args
    elif layer.type is not OPAQUE:
        # What follows a list of inputs, or a query, a value and a key, is a mask.
        count = 1 if args and isinstance(args[0], list | tuple) else 3
        read = [args[:count], *map(kwargs.get, _TENSOR_KEYWORDS)]
        arguments[NAMED_INPUTS] = args[0] if args else None
    tensors = tuple(each.name for each in leaves(read, Operand))
    return layer._replace(arguments=arguments), tensors

"""Functions called as layers: keras.ops, and TensorFlow's in Keras 2."""

from __future__ import annotations

import re
from functools import partial

from shapelint.lowering.layers.layer import BadArgument, Call, Layer, LayerType, Tensors
from shapelint.lowering.layers.wrappers import opaque

from ..entries import POSITIONAL
from . import arithmetic, images, indexing, products, reshaping
from .graph_ops import Arrange, from_node_def
from .table import KERAS_OPS, TF_FUNCTIONS

__all__ = ["arithmetic", "images", "indexing", "products", "read_operation", "reshaping"]

_NAMESPACES = re.compile(r"^(compat\.v\d\.)?((math|nn|linalg|bitwise|__operators__)\.)?")


def read_operation(layer: Layer) -> Layer:
    """Give a layer that wraps a function the function's name and lowering, if there is one."""
    config, written = layer.arguments, layer.origin.type
    if written == "TensorFlowOpLayer":
        written, function, arrange = from_node_def(config)
        kind = TF_FUNCTIONS.get(function)
    elif written.endswith("OpLambda"):
        function, arrange = str(config.get("function")), None
        written, kind = f"tf.{function}", TF_FUNCTIONS.get(_NAMESPACES.sub("", function))
    else:
        kind, arrange = KERAS_OPS.get(written), None
        written = f"ops.{written}"
    layer = layer._replace(origin=layer.origin._replace(type=written))
    if kind is None:
        return layer
    kind = kind._replace(lower=partial(_apply, kind, arrange))
    return layer._replace(type=kind, arguments={**config, POSITIONAL: []})


def _apply(kind: LayerType, arrange: Arrange | None, call: Call) -> Tensors:
    """Name the positional arguments and lower the call. A form that we do not know is unknown."""
    arguments = dict(call.layer.arguments)
    positional = arguments[POSITIONAL]
    assert isinstance(positional, list)
    if arrange is not None:
        positional, named = arrange(positional)
        arguments |= {**named, POSITIONAL: positional}
    for parameter, value in zip(kind.parameters, positional, strict=False):
        arguments[parameter.names[0]] = value
    call = call.wrapping(call.layer._replace(arguments=arguments))
    try:
        return kind.lower(call)
    except BadArgument:
        return opaque(call)

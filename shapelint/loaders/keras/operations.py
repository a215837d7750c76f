"""Functions that a Keras model calls as layers: keras.ops, and TensorFlow's in Keras 2."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from functools import partial
from typing import Any

from shapelint.frameworks.layers.kinds import dtype_named
from shapelint.frameworks.layers.layer import POSITIONAL, Call, Layer, LayerType, Tensors
from shapelint.frameworks.layers.wrappers import CUSTOM
from shapelint.frameworks.tensorflow.ops import as_layer, keras_function, tf_function
from shapelint.frameworks.tensorflow.ops.table import tensor_of
from shapelint.frameworks.tensorflow.raw_ops import RAW_OPS, lower_raw
from shapelint.frameworks.tensorflow.raw_ops.table import RawOp


def read_operation(layer: Layer) -> Layer:
    """Give a layer that wraps a function the function's name and lowering, if there is one."""
    config, written = layer.arguments, layer.origin.type
    if written == "TensorFlowOpLayer":
        return _read_node(layer)
    if written.endswith("OpLambda"):
        name, function = f"tf.{config.get('function')}", tf_function(str(config.get("function")))
    else:
        name, function = f"ops.{written}", keras_function(written)
    layer = layer._replace(origin=layer.origin._replace(type=name))
    return layer if function is None else as_layer(function, layer)


def _read_node(layer: Layer) -> Layer:
    """TensorFlow 1.14 to 2.3 saved a function as a node of its graph."""
    node, constants = (_mapping(layer.arguments.get(key)) for key in ("node_def", "constants"))
    layer = layer._replace(origin=layer.origin._replace(type=f"tf.{node.get('op')}"))
    if (op := RAW_OPS.get(str(node.get("op")))) is None:
        return layer
    with_constants = RawOp(partial(_lower_node, op, constants), 0)
    attributes = {name: _attribute(value) for name, value in _mapping(node.get("attr")).items()}
    kind = LayerType(partial(lower_raw, op=with_constants, domain=CUSTOM))
    return layer._replace(type=kind, arguments={**attributes, POSITIONAL: []})


def _lower_node(op: RawOp, constants: Mapping[str, Any], call: Call) -> Tensors:
    """The constants stand among the tensors, by their positions."""
    tensors = iter(call.inputs)
    inputs = tuple(
        tensor_of(call, constants[key]) if key in constants else next(tensors, "")
        for key in map(str, range(len(call.inputs) + len(constants)))
    )
    return lower_raw(call._replace(inputs=inputs), op, CUSTOM)


def _attribute(value: object) -> object:
    """An attribute as protobuf writes it in JSON: integers as text, and text in base 64."""
    try:
        match value:
            case {"i": str(number) | int(number)}:
                return int(number)
            case {"list": {"i": list(numbers)}}:
                return [int(str(each)) for each in numbers]
            case {"b": flag}:
                return flag
            case {"s": str(text)}:
                return base64.b64decode(text).decode()
            case {"type": str(name)}:
                return int(dtype_named("float32" if name == "DT_FLOAT" else name[3:].lower()))
    except ValueError:
        pass
    return None


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}

"""TensorFlow's functions and those of keras.ops as source calls them: by position and keyword."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from shapelint.frameworks.layers.kinds import ANYTHING
from shapelint.frameworks.layers.layer import Layer
from shapelint.frameworks.layers.signatures import defaults, read_signatures
from shapelint.graph import Framework, Origin

from .ops import as_layer, keras_function, tf_function
from .signature_table import TABLE

SIGNATURES = read_signatures(TABLE)


def function_for(path: str, positional: Sequence[object], keywords: Mapping[str, object]) -> Layer:
    """What `ops.sum` or `tf.nn.conv2d` is with these arguments, among which are its tensors."""
    signature, name = SIGNATURES[path], path.rpartition(".")[2]
    arguments = defaults(signature) | dict(zip(signature, positional, strict=False)) | {**keywords}
    function = keras_function(name) if path.startswith("ops.") else tf_function(path[len("tf.") :])
    assert function is not None
    for parameter, real in zip(function.parameters, signature, strict=False):
        if parameter.kind is ANYTHING and signature.keys().isdisjoint(parameter.names):
            arguments[parameter.names[0]] = arguments.get(real)  # an operand, however it is called
    return as_layer(function, Layer(function, arguments, Origin(Framework.TENSORFLOW, path)))

"""Keras's and TensorFlow's layers and functions as source calls them: by position and keyword."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from shapelint.frameworks.layers.catalog import keras_types
from shapelint.frameworks.layers.kinds import ANYTHING
from shapelint.frameworks.layers.layer import Layer
from shapelint.frameworks.tensorflow.saved import as_layer, keras_function, tf_function
from shapelint.graph import Origin
from shapelint.source import Span

from .signature_table import TABLE


def layer_for(
    path: str,
    positional: Sequence[object],
    keywords: Mapping[str, object],
    origin: Origin,
    spans: Mapping[int | str, Span] = {},
) -> Layer | None:
    """What `layers.Conv2D`, `ops.sum` or `tf.nn.conv2d` is with these arguments, if we know it.

    A tensor is an `Operand`, and any argument may be `UNKNOWN`. `spans` go by position or keyword.
    `keras_calls.bind` then gives a layer its inputs; a function has them among its arguments.
    """
    if (signature := _signatures().get(path)) is None:
        return None
    names: dict[int | str, str] = dict(enumerate(signature))
    arguments = {name: default for name, default in signature.items() if default is not None}
    arguments |= dict(zip(signature, positional, strict=False)) | {**keywords}
    places = {names.get(key, str(key)): span for key, span in spans.items()}
    module, _, name = path.rpartition(".")
    if module == "layers":
        return Layer(keras_types()[name], arguments, origin, spans=places)
    function = keras_function(name) if path.startswith("ops.") else tf_function(path[len("tf.") :])
    assert function is not None
    for parameter, real in zip(function.parameters, signature, strict=False):
        if parameter.kind is ANYTHING and signature.keys().isdisjoint(parameter.names):
            arguments[parameter.names[0]] = arguments.get(real)  # an operand, however it is called
    return as_layer(function, Layer(function, arguments, origin._replace(type=path), spans=places))


@cache
def _signatures() -> dict[str, dict[str, object]]:
    """By path, each parameter's default, or None."""
    signatures = {}
    for words, paths in re.findall(r"(?ms)^\((.*?)\)\s+((?:layers|ops|tf)\..*?)(?=^\(|\Z)", TABLE):
        pairs = (word.partition("=") for word in words.split())
        signature = {name: ast.literal_eval(default or "None") for name, _, default in pairs}
        signatures.update(dict.fromkeys(paths.split(), signature))
    return signatures


def parameters_of(path: str) -> Mapping[str, object]:
    """In order, each with its default or None."""
    return _signatures()[path]


def known_paths() -> Iterable[str]:
    return _signatures().keys()

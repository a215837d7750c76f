"""Keras's layers as source makes them."""

from __future__ import annotations

from collections.abc import Mapping

from shapelint.frameworks.layers.catalog import keras_types
from shapelint.frameworks.layers.layer import Layer
from shapelint.frameworks.layers.signatures import defaults, read_signatures
from shapelint.graph import Framework, Origin

from .signature_table import TABLE

SIGNATURES = {path.removeprefix("layers."): each for path, each in read_signatures(TABLE).items()}


def layer_for(name: str, arguments: Mapping[str, object]) -> Layer:
    """The built-in layer of this class. `calls.bind` then gives it its inputs."""
    stated = defaults(SIGNATURES[name]) | {**arguments}
    return Layer(keras_types()[name], stated, Origin(Framework.TENSORFLOW, name))

"""From one serialised layer to a `Layer`, and from one call of it to its inputs."""

from __future__ import annotations

from collections.abc import Callable

from shapelint.errors import LoadError
from shapelint.frameworks.layers.catalog import keras_types
from shapelint.frameworks.layers.layer import Built, Layer
from shapelint.frameworks.layers.wrappers import OPAQUE
from shapelint.graph import Framework, Origin
from shapelint.limits import MAX_NESTING

from .keras1 import modernized, spelling
from .topology import calls_of, class_of, config_of, is_model
from .values import Entry, as_shape, decode, expect, line_of
from .weights import Kernels

_OWN_MODULES = ("keras.", "tf_keras.", "tensorflow.")
_FUNCTION_LAYERS = ("TFOpLambda", "SlicingOpLambda", "TensorFlowOpLayer")
_HOLDERS = ("layer", "backward_layer", "cell", "cells", "layers")
_BUILT_SHAPES = (
    "input_shape",
    "inputs_shape",
    "sequences_shape",
    "query_shape",
    "value_shape",
    "key_shape",
)
# Keras has no argument for these, so a finding must not tell anyone to set one.
_UNSPOKEN = {"in_features": "", "in_channels": ""}
# People wrote layers by these names before Keras did, and older files do not say whose a class is.
# A key that only the built-in's config has tells them apart.
_SIGNATURES = {
    "AdditiveAttention": "use_scale",
    "Attention": "use_scale",
    "CustomScaleLayer": "scale",
    "GroupNormalization": "groups",
    "LayerNormalization": "axis",
    "LayerScale": "projection_dim",
    "MelSpectrogram": "num_mel_bins",
    "MultiHeadAttention": "key_dim",
    "Normalization": "axis",
    "RMSNormalization": "axis",
    "SpectralNormalization": "layer",
    "StochasticDepth": "drop_path_rate",
}


class LayerReader:
    """Reads each entry once, however often it is called."""

    def __init__(
        self,
        kernels: Kernels,
        read_model: Callable[[LayerReader, Entry, int], Layer],
        ordering: object,
    ) -> None:
        self._ordering = ordering  # of Keras 1's images
        self.classes: set[str] = set()
        self._kernels, self._read_model = kernels, read_model
        self._layers: dict[int, Layer] = {}

    def read(self, entry: Entry, depth: int) -> Layer:
        if depth > MAX_NESTING:
            raise LoadError(f"layers are nested over {MAX_NESTING} deep, the limit", line_of(entry))
        if id(entry) not in self._layers:
            read = self._read_model if is_model(entry) else LayerReader._read_layer
            self._layers[id(entry)] = read(self, entry, depth)
        return self._layers[id(entry)]

    def _read_layer(self, entry: Entry, depth: int) -> Layer:
        written, stated = class_of(entry), config_of(entry)
        self.classes.add(written)
        origin = Origin(Framework.TENSORFLOW, written, line_of(entry), spelling=_UNSPOKEN)
        config = {key: decode(value) for key, value in stated.items() if key not in _HOLDERS}
        if written in _FUNCTION_LAYERS or _is_operation(entry, written, stated):
            from .operations import read_operation

            return read_operation(Layer(OPAQUE, config, origin, _built(entry, config)))
        name, modern = modernized(written, config, self._ordering)
        origin = origin._replace(spelling=_UNSPOKEN | spelling(config))
        if not _is_built_in(entry, name, stated):
            return Layer(OPAQUE, config, origin)
        if name == "RandomCrop" and "data_format" in config:
            name = "Identity"  # Keras 3's, which crops only in training
        size = 1
        for key in stated.keys() & _HOLDERS if written != "Merge" else ():
            is_list = isinstance(stated[key], list)
            held = [
                self.read(expect(each, dict, f"the {key} of a {written}", entry), depth + 1)
                for each in (stated[key] if is_list else filter(None, [stated[key]]))
            ]
            modern[key] = held if is_list else next(iter(held), None)
            size += sum(layer.size for layer in held) * (2 if name == "Bidirectional" else 1)
        built = _built(entry, config)._replace(kernel=self._kernels.get(id(entry), ()))
        return Layer(keras_types()[name], modern, origin, built, size=size)


def _is_operation(entry: Entry, written: str, config: Entry) -> bool:
    """Whether this is one of keras.ops. An .h5 omits the module, but only layers are trainable."""
    if "module" in entry:
        return str(entry["module"]).startswith(("keras.src.ops", "keras.src.activations"))
    is_called = any(isinstance(node, dict) for node in calls_of(entry))
    return is_called and "trainable" not in config and written != "InputLayer"


def _is_built_in(entry: Entry, name: str, config: Entry) -> bool:
    if name not in keras_types() or ">" in entry["class_name"]:
        return False
    if "module" in entry:
        return str(entry["module"]).startswith(_OWN_MODULES)
    return name not in _SIGNATURES or _SIGNATURES[name] in config


def _built(entry: Entry, config: Entry) -> Built:
    """The input shapes that Keras recorded when it made the layer's weights."""
    match decode(entry.get("build_config")):
        case {"shapes_dict": dict(named)}:
            pass
        case dict(named) if "query_shape" not in config:
            pass
        case _:
            named = {key: config.get(key) for key in _BUILT_SHAPES[3:]}
    stated = [named[key] for key in _BUILT_SHAPES if named.get(key)]
    if stated and isinstance(stated[0], list) and as_shape(stated[0]) is None:
        stated = stated[0]
    shapes = tuple(as_shape(each) or () for each in stated)
    return Built(shapes, was_called=bool(shapes or calls_of(entry)))

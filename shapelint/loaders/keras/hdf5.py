"""HDF5 files: a whole model in the older format, or the weights inside a `.keras` archive.

Only names, attributes and shapes are read, and no link out of the file is followed.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py

from shapelint.errors import LoadError, NotAModel
from shapelint.graph import Graph
from shapelint.limits import MAX_NESTING

from .model import build_graph, unwrap
from .text import parse_json
from .topology import class_of, is_model, layers_of, name_of
from .values import Entry
from .weights import Kernels, has_kernel, is_kernel, kernels_by_name

_WEIGHTS_ONLY = (
    "the file holds Keras weights but no architecture; check the model's JSON, "
    'or save it whole with `model.save("model.keras")`'
)


@contextmanager
def opened(source: object) -> Iterator[Any]:
    """An HDF5 file. Its library reports damage under many exceptions, as it comes upon it."""
    try:
        with h5py.File(source, "r", locking=False) as file:
            yield file
    except (OSError, KeyError, ValueError, TypeError, RuntimeError, OverflowError) as error:
        state = "cut off" if "truncated" in str(error) else "damaged"
        raise LoadError(f"the HDF5 data is {state}, so it cannot be read") from error


def read_h5(path: Path) -> Graph:
    with opened(path) as file:
        config = file.attrs.get("model_config")
        if config is None:
            is_weights = "layer_names" in file.attrs or {"vars", "model_weights"} & file.keys()
            raise NotAModel(_WEIGHTS_ONLY if is_weights else "this HDF5 file holds no Keras model")
        model = unwrap(parse_json(_text(config).encode(errors="replace")))
        kernels = _kernels_by_layer(model, _member(file, "model_weights"))
    return build_graph(model, kernels)


def kernels_by_class(model: Entry, group: Any, depth: int = 0) -> Kernels:
    """An archive names each layer's weights by its class and turn: conv2d, conv2d_1."""
    kernels: Kernels = {}
    turns: Counter[str] = Counter()
    layers = _member(group, "layers") or _member(group, "_layer_checkpoint_dependencies")
    for entry in layers_of(model) if layers and depth < MAX_NESTING else ():
        stem = _snake_case(class_of(entry))
        own = _member(layers, f"{stem}_{turns[stem]}" if turns[stem] else stem)
        turns[stem] += 1
        if is_model(entry):
            kernels |= kernels_by_class(entry, own, depth + 1)
        elif has_kernel(entry):
            kernels[id(entry)] = _shape(_member(own, "vars/0"))
    return kernels


def _kernels_by_layer(model: Entry, weights: Any) -> Kernels:
    """The older format has a group for each top-level layer, which lists its weights' names."""
    kernels: Kernels = {}
    for entry in layers_of(model):
        group = _member(weights, name_of(entry))
        names = [] if group is None else [*map(_text, group.attrs.get("weight_names", ()))]
        shapes = {name: _shape(_member(group, name)) for name in names if is_kernel(name)}
        if is_model(entry):
            kernels |= kernels_by_name(entry, shapes)
        elif shapes and has_kernel(entry):
            kernels[id(entry)] = next(iter(shapes.values()))
    return kernels


def _member(group: Any, path: str) -> Any:
    """What lies at `path` by hard links alone, or None."""
    for name in path.split("/"):
        if not isinstance(group, h5py.Group) or not name or "\0" in name:
            return None
        group = group[name] if isinstance(group.get(name, getlink=True), h5py.HardLink) else None
    return group


def _shape(dataset: Any) -> tuple[int, ...]:
    """Quantised kernels may be packed, so their shapes say nothing sure of the input's."""
    is_plain = isinstance(dataset, h5py.Dataset) and dataset.dtype.kind not in "iu"
    return tuple(dataset.shape or ()) if is_plain else ()


def _text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", "_", name).lower()

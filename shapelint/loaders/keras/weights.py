"""The shapes of saved kernels, matched to the layers that own them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from shapelint.limits import MAX_NESTING

from .topology import class_of, is_model, layers_of, name_of
from .values import Entry, as_shape

# A kernel's shape, by the identity of its layer's entry.
Kernels: TypeAlias = dict[int, tuple[int, ...]]

_KERNEL_NAME = re.compile(r"(.*)[/_](?:kernel|depthwise_kernel|W)(?::\d+)?")


def has_kernel(entry: Entry) -> bool:
    return bool(re.search(r"^Dense$|Conv(olution)?\dD", class_of(entry)))


def is_kernel(weight_name: str) -> bool:
    return bool(_KERNEL_NAME.fullmatch(weight_name) or weight_name == "kernel")


def manifest_kernels(document: Entry, model: Entry) -> Kernels:
    """TensorFlow.js lists the weights' names and shapes beside the model."""
    shapes = {}
    groups = document.get("weightsManifest")
    for group in groups if isinstance(groups, list) else ():
        weights = group.get("weights") if isinstance(group, dict) else None
        for weight in weights if isinstance(weights, list) else ():
            match weight:
                case {"name": str(name), "shape": stated} if shape := as_shape(stated):
                    shapes[name] = tuple(size or 0 for size in shape)
    return kernels_by_name(model, shapes) if shapes else {}


def kernels_by_name(model: Entry, shapes: Mapping[str, tuple[int, ...]]) -> Kernels:
    """Match weights named `.../layer/kernel` to the layers of a model, at any depth.

    TensorFlow renames a weight whose name is taken, and it may then bear another layer's.
    So the names count only if they pair off with the layers exactly.
    """
    layers = [entry for entry in _all_layers(model, 0) if has_kernel(entry)]
    by_name = {name_of(entry): entry for entry in layers}
    kernels: Kernels = {}
    owners: Counter[str] = Counter()
    for weight, shape in shapes.items():
        found = _KERNEL_NAME.fullmatch(weight)
        scopes = found[1].split("/")[-MAX_NESTING:] if found else []
        suffixes = ("/".join(scopes[start:]) for start in range(len(scopes)))
        if owner := next((each for each in suffixes if each in by_name), None):
            owners[owner] += 1
            kernels[id(by_name[owner])] = shape
    return kernels if len(owners) == owners.total() == len(layers) else {}


def _all_layers(model: Entry, depth: int) -> Iterator[Entry]:
    for entry in layers_of(model):
        if is_model(entry) and depth < MAX_NESTING:
            yield from _all_layers(entry, depth + 1)
        else:
            yield entry

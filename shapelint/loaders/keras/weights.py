"""The shapes of saved kernels, matched to the layers that own them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from shapelint.limits import MAX_NESTING

from .topology import class_of, is_model, layers_of, name_of
from .values import Entry, as_shape

# A kernel's shape, by the identity of its layer's entry.
Kernels: TypeAlias = dict[int, tuple[int, ...]]
Shapes: TypeAlias = Mapping[str, tuple[int, ...]]  # of weights, by name or path

_KERNEL_NAME = re.compile(r"(.*)(?:/kernel|/depthwise_kernel|_W)(?::\d+)?")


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
    return _kernels_by_name(model, shapes) if shapes else {}


def kernels_by_class(model: Entry, shapes: Shapes, prefix: str = "", depth: int = 0) -> Kernels:
    """An archive names each layer's weights by its class and turn: conv2d, conv2d_1."""
    kernels: Kernels = {}
    turns: Counter[str] = Counter()
    for entry in layers_of(model) if depth < MAX_NESTING else ():
        stem = re.sub(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", "_", class_of(entry)).lower()
        own = f"{prefix}layers/{stem}" + (f"_{turns[stem]}/" if turns[stem] else "/")
        turns[stem] += 1
        if is_model(entry):
            kernels |= kernels_by_class(entry, shapes, own, depth + 1)
        elif _has_kernel(entry):
            kernels[id(entry)] = shapes.get(f"{own}vars/0", ())
    return kernels


def kernels_by_group(model: Entry, shapes: Shapes) -> Kernels:
    """An .h5 file has a group for each top-level layer, whose name may hold slashes."""
    layers = {name_of(entry): entry for entry in layers_of(model)}
    groups: dict[str, dict[str, tuple[int, ...]]] = defaultdict(dict)
    for path, shape in shapes.items():
        root, *scopes = path.split("/", MAX_NESTING)
        prefixes = ("/".join(scopes[:end]) for end in range(len(scopes) - 1, 0, -1))
        owner = next((each for each in prefixes if each in layers), None)
        if owner and root == "model_weights" and _KERNEL_NAME.fullmatch(path):
            groups[owner][path] = shape
    kernels: Kernels = {}
    for name, group in groups.items():
        if is_model(layers[name]):
            kernels |= _kernels_by_name(layers[name], group)
        elif _has_kernel(layers[name]):
            kernels[id(layers[name])] = next(iter(group.values()))
    return kernels


def _kernels_by_name(model: Entry, shapes: Shapes) -> Kernels:
    """Match weights named `.../layer/kernel` to the layers of a model, at any depth.

    TensorFlow renames a weight whose name is taken, and it may then bear another layer's.
    So the names count only if they pair off with the layers exactly.
    """
    layers = [entry for entry in _all_layers(model, 0) if _has_kernel(entry)]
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


def _has_kernel(entry: Entry) -> bool:
    return bool(re.search(r"^Dense$|Conv(olution)?\dD", class_of(entry)))


def _all_layers(model: Entry, depth: int) -> Iterator[Entry]:
    for entry in layers_of(model):
        if is_model(entry) and depth < MAX_NESTING:
            yield from _all_layers(entry, depth + 1)
        else:
            yield entry

"""Turning a file's input shapes, and the user's `InputSpec`, into sizes."""

from __future__ import annotations

import keyword
import re
from collections.abc import Mapping, Sequence

from shapelint.errors import UsageError
from shapelint.graph import DeclaredShape, Dimension, DType, Framework, Graph
from shapelint.input_spec import InputSpec, PlainValue, TypedShape, input_flag
from shapelint.limits import MAX_RANK
from shapelint.symbolic import Size, symbol

from .tensor import Shape

_NAMELESS = (None, "", "?", "-1")
MOST_IMAGE_CHANNELS = 4
SPATIAL_NAMES = {1: "L", 2: "HW", 3: "DHW"}
# A key-value cache starts out empty. Every other dynamic size is taken to be at least 1.
_CACHE = re.compile("past|cache", re.IGNORECASE)


def identifier(name: str) -> str:
    """The symbol for a dimension's name in a file."""
    text = re.sub(r"[^0-9A-Za-z_]", "_", name)
    if text[0].isdigit():
        return f"_{text}"
    return f"{text}_" if keyword.iskeyword(text) or text in ("min", "max") else text


def is_channels_last(shape: Sequence[object], framework: Framework) -> bool:
    """A guess at an input's layout, good enough to name its axes by."""
    first, last = shape[1], shape[-1]
    if isinstance(first, int) != isinstance(last, int):
        return isinstance(last, int)
    if (
        isinstance(first, int)
        and isinstance(last, int)
        and min(first, last) <= MOST_IMAGE_CHANNELS < max(first, last)
    ):
        return last < first
    return framework is Framework.TENSORFLOW


def resolve_inputs(
    graph: Graph, input_spec: InputSpec
) -> tuple[dict[str, Shape | None], dict[str, Size]]:
    """The shape of each input, and the size that each name of a dimension stands for."""
    given = _by_input_name(graph, input_spec.inputs)
    names = _Names(graph, given)
    declared = {each.name: names.fill(each.shape) for each in graph.inputs}
    wanted = {
        each.name: names.fill(given[each.name]) for each in graph.inputs if each.name in given
    }
    # Inputs that share a symbol with an overridden one follow it.
    follows: dict[str, int | str] = {}
    for name, shape in wanted.items():
        for old, new in zip(declared[name] or (), shape or (), strict=False):
            if isinstance(old, str):
                follows.setdefault(old, new)
    shapes = {
        name: shape
        and tuple(follows.get(dim, dim) if isinstance(dim, str) else dim for dim in shape)
        for name, shape in declared.items()
    } | wanted

    symbols = {dim for shape in shapes.values() for dim in shape or () if isinstance(dim, str)}
    dims = {identifier(name): values for name, values in input_spec.dims.items()}
    relations = {identifier(name): text for name, text in input_spec.relations.items()}
    may_be_empty = _cache_lengths(shapes)

    def size(dim: int | str, waiting: tuple[str, ...] = ()) -> Size:
        if isinstance(dim, int):
            return dim
        if dim not in symbols:
            offer = f"its symbols are {', '.join(sorted(symbols))}" if symbols else "it has none"
            raise UsageError(f"the model has no dynamic size {dim}; {offer}")
        if dim in waiting:
            raise UsageError(f"{dim} is given in terms of itself: {' = '.join([*waiting, dim])}")
        if dim in relations:
            from .relations import related_size

            return related_size(dim, relations[dim], lambda name: size(name, (*waiting, dim)))
        values = dims.get(dim, ())
        if len(values) == 1:
            return values[0]
        return symbol(dim, 0 if dim in may_be_empty or 0 in values else 1)

    stated = sorted({*symbols, *dims, *relations})
    named = {name: size(dim) for name, dim in (follows | {s: s for s in stated}).items()}
    return {n: None if s is None else tuple(map(size, s)) for n, s in shapes.items()}, named


def _cache_lengths(shapes: Mapping[str, tuple[int | str, ...] | None]) -> set[int | str]:
    """The symbols named like a cache's length, or found only past the batch axis of caches."""
    in_caches: set[int | str] = set()
    elsewhere: set[int | str] = set()
    for name, shape in shapes.items():
        for axis, dim in enumerate(shape or ()):
            is_cache = _CACHE.search(str(dim)) or (axis and _CACHE.search(name))
            (in_caches if is_cache else elsewhere).add(dim)
    return in_caches - elsewhere


def _by_input_name(
    graph: Graph, shapes: Mapping[str | None, DeclaredShape]
) -> dict[str, DeclaredShape]:
    inputs = {each.name: each for each in graph.inputs}
    listing = f"its inputs are {', '.join(inputs)}" if inputs else "it has no inputs"
    found = {}
    for name, shape in shapes.items():
        if name is None:
            if len(inputs) != 1:
                raise UsageError(f"--input needs a name, as in NAME=1,3,224,224; {listing}")
            (name,) = inputs
        if name not in inputs:
            raise UsageError(f"the model has no input {name}; {listing}")
        if isinstance(shape, PlainValue):
            raise UsageError(f"{name} is a tensor, so --input gives its shape and no value")
        dtype = inputs[name].dtype
        if isinstance(shape, TypedShape) and dtype and DType(dtype).label != shape.dtype:
            raise UsageError(f"{name} holds {DType(dtype).label}, but --input gives {shape.dtype}")
        own = inputs[name].shape
        if len(shape) > MAX_RANK:
            raise UsageError(f"--input gives {len(shape)} axes, and the limit is {MAX_RANK}")
        if own is not None and len(own) != len(shape):
            lacks_batch = len(own) == len(shape) + 1
            included = ", the batch included" * lacks_batch
            cause = f"{name} has {len(own)} axes{included}, but --input gives {len(shape)}"
            if lacks_batch:
                batch = own[0] if isinstance(own[0], int) and own[0] > 0 else 1
                flag = input_flag(name if len(inputs) > 1 else None, (batch, *shape))
                cause += f"; try {flag}"
            raise UsageError(cause)
        found[name] = shape
    return found


class _Names:
    """Gives each dynamic dimension an identifier: the same for the same name, else its own."""

    def __init__(self, graph: Graph, given: Mapping[str, DeclaredShape]) -> None:
        self._framework = graph.framework
        self._taken: set[str] = set()
        shapes = [*(each.shape or () for each in graph.inputs), *given.values()]
        stated = {dim: None for shape in shapes for dim in shape if isinstance(dim, str)}
        # Names that are identifiers already go first, so that they never have to give way.
        ordered = sorted(
            (n for n in stated if n not in _NAMELESS), key=lambda n: identifier(n) != n
        )
        self._known = {name: self._claim(identifier(name)) for name in ordered}

    def fill(self, shape: DeclaredShape | None) -> tuple[int | str, ...] | None:
        if shape is None:
            return None
        return tuple(self._name(dim, axis, shape) for axis, dim in enumerate(shape))

    def _name(self, dim: Dimension, axis: int, shape: DeclaredShape) -> int | str:
        if isinstance(dim, int) and dim >= 0:
            return dim
        if isinstance(dim, str) and dim in self._known:
            return self._known[dim]
        spatial = SPATIAL_NAMES.get(len(shape) - 2)
        if axis == 0 or len(shape) == 2:
            name = "NL"[axis]
        elif spatial is None:
            name = f"D{axis}"
        else:
            name = (f"N{spatial}C" if is_channels_last(shape, self._framework) else f"NC{spatial}")[
                axis
            ]
        return self._claim(name)

    def _claim(self, stem: str) -> str:
        name, number = stem, 1
        while name in self._taken:
            number += 1
            name = f"{stem}_{number}"
        self._taken.add(name)
        return name

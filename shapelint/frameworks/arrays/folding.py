"""The values of a call whose arguments are all small constants, as widths and depths are.

The graph follows values through a few operators. Any other result gets a recipe, by which NumPy
computes it if the source ever asks. Until then NumPy is not imported.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from math import prod
from typing import TYPE_CHECKING, Any

from shapelint.limits import MAX_TRACKED_VALUES
from shapelint.tracing.recorder import Argument, Array, Dim, Recipe, Recorder
from shapelint.tracing.unknown import Unknown

from .creation import literal
from .dtypes import ElementType

if TYPE_CHECKING:
    from .evaluation import Cells

_LONGEST_CHAIN = 64
_PLAIN = (int, float, bool, str, type(None), type(...), ElementType)
# Draws, and buffers that are made to be filled, perhaps by code that we do not see.
_NOT_CONSTANT = ("rand", "empty", "zeros")


class _NotConstant(Exception):
    pass


def with_recipes(
    rec: Recorder, name: str, args: Sequence[Argument], kwargs: Mapping[str, Argument], result: Any
) -> Any:
    """`result`, which the function of this dotted `name` gave for these arguments."""
    is_label = "." not in name and name != "rows"  # of a layer, or of a step in a polyfill
    if is_label or any(word in name for word in _NOT_CONSTANT):
        return result
    is_several = isinstance(result, tuple | list)
    parts = list(result) if is_several else [result]
    if not any(_lacks_values(rec, each) for each in parts):
        return result
    depths = [0]
    try:
        given = _frozen(rec, (list(args), list(kwargs.values())), depths)
    except _NotConstant:
        return result
    if max(depths) >= _LONGEST_CHAIN:
        return result
    types = [each.dtype if type(each) is Array else None for each in parts]

    @cache
    def computed() -> list[Cells | None]:
        from .evaluation import evaluate

        positional, named = given()
        return evaluate(name, positional, dict(zip(kwargs, named, strict=True)), types, is_several)

    for at, each in enumerate(parts):
        if not _lacks_values(rec, each):
            continue
        if type(each) is Array and _is_fixed(each):
            each.recipe = Recipe(
                each.name, partial(_part, computed, at, each.sizes), max(depths) + 1
            )
        elif (found := computed()[at]) is not None:  # a number, or the values decide its shape
            parts[at] = _known(rec, each, found)
    return getattr(result, "_make", type(result))(parts) if is_several else parts[0]


def _is_fixed(array: Array) -> bool:
    return all(type(size) is int for size in array.sizes or ())


def _lacks_values(rec: Recorder, value: Argument) -> bool:
    if type(value) is Unknown:
        return value.is_number
    if type(value) is not Array or value.sizes is None or value.storage.is_written:
        return False
    count = prod(size for size in value.sizes if type(size) is int)
    return count <= MAX_TRACKED_VALUES and not value.recipe and rec.values(value) is None


def _part(computed: Callable[[], list[Cells | None]], at: int, sizes: object) -> Cells | None:
    found = computed()[at]
    return found if found and found.array.shape == sizes else None


def _known(rec: Recorder, result: Array | Unknown, found: Cells) -> Argument:
    shape, values = found.array.shape, found.array.ravel().tolist()
    if isinstance(result, Unknown):
        return result if shape else values[0]
    if len(shape) != len(result.sizes or ()) or found.is_rounded:
        return result
    return literal(rec, shape, values, found.array.dtype.name)


def _frozen(rec: Recorder, value: Argument, depths: list[int]) -> Callable[[], Any]:
    """What gives `value` as it is now, with `Cells` for tensors. Raises `_NotConstant`."""
    if isinstance(value, _PLAIN) or (type(value) is range and not value[MAX_TRACKED_VALUES:]):
        return lambda: value
    if type(value) is Dim and isinstance(value.value, int | float):
        return value.pinned
    if type(value) is slice:
        ends = _frozen(rec, (value.start, value.stop, value.step), depths)
        return lambda: slice(*ends())
    if isinstance(value, list | tuple) and len(value) <= MAX_TRACKED_VALUES:
        items = [_frozen(rec, each, depths) for each in value]
        return lambda: (list if type(value) is list else tuple)(each() for each in items)
    if type(value) is not Array or value.sizes is None:
        raise _NotConstant
    if (values := rec.values(value)) is not None:
        return partial(_cells, _frozen(rec, values, depths), value.sizes, value.dtype)
    if (recipe := value.valid_recipe) is None:
        raise _NotConstant
    depths.append(recipe.depth)
    return lambda: recipe.cells() or NotImplemented


def _cells(values: Callable[[], list[Any]], sizes: Any, dtype: str | None) -> Any:
    from .evaluation import cells_of

    return cells_of(values(), sizes, dtype) or NotImplemented

"""How NumPy's functions read their arguments, and hand back their results."""

from __future__ import annotations

from typing import Any

from shapelint.frameworks.arrays.arguments import axis_of, need_stretch, sequence
from shapelint.frameworks.arrays.calling import NDARRAY
from shapelint.frameworks.arrays.creation import cast, tensor, to_sizes
from shapelint.frameworks.arrays.dtypes import category
from shapelint.frameworks.torch.functions.elementwise import broadcast
from shapelint.tracing.recorder import Argument, Array, Recorder
from shapelint.tracing.unknown import Unknown

from .promotion import is_number, named, own_type, typed


def as_array(rec: Recorder, data: Argument, dtype: Argument = None) -> Array:
    if isinstance(data, Unknown) and not data.is_number:
        data = rec.array(data)
    own = named(dtype, own_type(data))
    if isinstance(data, Array):
        return (
            data
            if own == data.dtype and data.kind == NDARRAY
            else cast(rec, data, own).alias(own, NDARRAY)
        )
    if dtype is None and isinstance(data, list | tuple):
        _need_equal_rows(rec, data)
    return tensor(rec, data, typed(rec, own)).alias(own, NDARRAY)


def _need_equal_rows(rec: Recorder, rows: Argument) -> None:
    shapes = [each.sizes for each in rows if isinstance(each, Array) and each.sizes is not None]
    distinct = dict.fromkeys(each for each in shapes if all(type(size) is int for size in each))
    if len(distinct) > 1:
        rec.refuse("makes one array of rows of {} and {}", *list(distinct)[:2], fault="merge")


def flat(rec: Recorder, data: Argument, axis: Argument = None) -> tuple[Array, int]:
    """An array and one of its axes. Without an axis a function works on all cells in a row."""
    array = as_array(rec, data)
    if axis is not None and array.sizes != ():
        return array, axis_of(rec, axis, array.rank)
    row = array if len(array.sizes or ()) == 1 else to_sizes("View", rec, array, (-1,))
    return row, axis_of(rec, 0 if axis is None else axis, 1)


def need_axes(rec: Recorder, array: Array, least: int) -> None:
    if array.rank < least:
        rec.refuse(
            f"needs at least {least} {'axis' if least == 1 else 'axes'}, but gets {{}}", array.shape
        )


def axes_of(rec: Recorder, axes: Argument, rank: int) -> tuple[int, ...]:
    """Counted from the front."""
    found = tuple(axis_of(rec, each, rank) for each in sequence(axes))
    if found and not rank:
        rec.refuse("names an axis of a scalar")
    if len(set(found)) < len(found):
        rec.refuse(f"names an axis twice in {list(found)}")
    return found


def stretched(rec: Recorder, *operands: Argument) -> Array:
    """The shape in which they meet."""
    arrays = [as_array(rec, each) for each in operands if each is not None and not is_number(each)]
    return broadcast(rec, *arrays, is_arithmetic=False) if arrays else rec.create((), None)


def scalar(rec: Recorder, result: Array) -> Any:
    """A scalar is a plain number where Python has its type, and else an array without axes."""
    if result.sizes != ():
        return result
    is_size = result.dtype and category(result.dtype) == 1 and rec.values(result)
    return rec.item(result) if is_size or result.dtype in ("bool", "int64", "float64") else result


def into(rec: Recorder, out: Argument, result: Array) -> Any:
    """The result is stretched to `out`, which keeps its shape and type."""
    out = out[0] if isinstance(out, tuple) and len(out) == 1 else out
    if not isinstance(out, Array):
        return scalar(rec, result) if out is None else out
    out.storage.is_written = True
    if out.sizes is not None and result.sizes is not None and out.sizes != result.sizes:
        need_stretch(rec, result, out.shape, "a result")
    return out

"""Joining arrays, and splitting one."""

from __future__ import annotations

from functools import partial
from typing import Any

from shapelint.frameworks.arrays.arguments import axis_of, bounded, fixed, integer, replaced
from shapelint.frameworks.arrays.creation import cast, data_dependent
from shapelint.frameworks.arrays.indexing import index
from shapelint.frameworks.arrays.queries import not_known
from shapelint.frameworks.torch.functions import FUNCTIONS as TORCH
from shapelint.python.values import Gap
from shapelint.tracing.recorder import Argument, Array, Recorder, is_integer
from shapelint.tracing.unknown import Undecided, Unknown

from .operands import as_array, flat, into, need_axes
from .promotion import common, named
from .table import FUNCTIONS, lowers
from .views import reshape


def _members(rec: Recorder, arrays: Argument) -> list[Array]:
    """An array is the list of its rows."""
    if isinstance(arrays, Unknown):
        raise Undecided(arrays.cause)
    if isinstance(arrays, Array):
        arrays = TORCH["torch.unbind"](rec, arrays)
    if not isinstance(arrays, list | tuple) or not arrays:
        raise Undecided("there is no list of arrays to join")
    return [as_array(rec, each) for each in bounded(arrays)]


@lowers(np="concatenate concat")
def concatenate(
    rec: Recorder,
    arrays: Argument,
    axis: Argument = 0,
    out: Argument = None,
    *,
    dtype: Argument = None,
) -> Any:
    parts = _members(rec, arrays)
    own = named(dtype, common(*parts))
    if axis is None:
        parts, axis = [flat(rec, each)[0] for each in parts], 0
    if all(each.sizes is None for each in parts):
        raise Undecided(rec.cause_of(parts[0]))
    if any(rec.values(each) for each in parts):
        parts = [cast(rec, each, own) for each in parts]
    return into(rec, out, rec.onnx("Concat", *parts, axis=integer(axis)).alias(own))


@lowers(np="stack")
def stack(
    rec: Recorder,
    arrays: Argument,
    axis: Argument = 0,
    out: Argument = None,
    *,
    dtype: Argument = None,
) -> Any:
    parts = _members(rec, arrays)
    own = named(dtype, common(*parts))
    parts = [cast(rec, each, own) if rec.values(each) else each for each in parts]
    return into(rec, out, TORCH["torch.stack"](rec, parts, axis).alias(own))


def _stacked(rank: int, axis: int, rec: Recorder, tup: Argument, *, dtype: Argument = None) -> Any:
    parts = [FUNCTIONS[f"numpy.atleast_{rank}d"](rec, each) for each in _members(rec, tup)]
    return concatenate(rec, parts, min(axis, parts[0].rank - 1), dtype=dtype)


lowers(np="hstack")(partial(_stacked, 1, 1))
lowers(np="vstack row_stack")(partial(_stacked, 2, 0))
lowers(np="dstack")(partial(_stacked, 3, 2))
lowers(np="column_stack")(
    lambda rec, tup: concatenate(
        rec, [x if x.rank > 1 else reshape(rec, x, (-1, 1)) for x in _members(rec, tup)], 1
    )
)
lowers(np="append")(lambda rec, arr, values, axis=None: concatenate(rec, [arr, values], axis))


@lowers(np="array_split")
def array_split(
    rec: Recorder, ary: Argument, indices_or_sections: Argument, axis: Argument = 0
) -> Any:
    need_axes(rec, array := as_array(rec, ary), 1)
    if is_integer(indices_or_sections) and not 0 < integer(indices_or_sections) <= _MOST_PARTS:
        raise Undecided("an array is split into no parts, or into too many to follow")
    return list(TORCH["torch.tensor_split"](rec, array, indices_or_sections, axis))


_MOST_PARTS = 512


@lowers(np="split")
def split(rec: Recorder, ary: Argument, indices_or_sections: Argument, axis: Argument = 0) -> Any:
    array, count = as_array(rec, ary), indices_or_sections
    if is_integer(count) and fixed(count) is None:
        at, why = axis_of(rec, axis, array.rank), not_known("the parts are not counted", int)
        sizes = replaced(array.shape, at, rec.positive_size("size", why.cause))
        return [Gap(why, rec.shaped(array, sizes).alias(array.dtype))]
    parts = array_split(rec, array, count, axis)
    if is_integer(count):
        size = array.shape[axis_of(rec, axis, array.rank)]
        rec.require(size % count == 0, "cannot split {} into {} equal parts", size, count)
    return parts


def _split_at(
    axis: int, least: int, rec: Recorder, ary: Argument, indices_or_sections: Argument
) -> Any:
    need_axes(rec, array := as_array(rec, ary), least)
    return split(rec, array, indices_or_sections, min(axis, array.rank - 1))


lowers(np="vsplit")(partial(_split_at, 0, 2))
lowers(np="hsplit")(partial(_split_at, 1, 1))
lowers(np="dsplit")(partial(_split_at, 2, 3))


@lowers(np="delete")
def delete(rec: Recorder, arr: Argument, obj: Argument, axis: Argument = None) -> Any:
    array, at = flat(rec, arr, axis)
    size, places = array.shape[at], None if isinstance(obj, slice) else as_array(rec, obj)
    gone = index(rec, array, (*[slice(None)] * at, obj))
    if places is None or (places.sizes == () and places.dtype != "bool"):
        count = gone.shape[at] if places is None else 1
    elif (
        (values := rec.elements(places)) is not None
        and all(type(each) is int for each in values)
        and places.dtype != "bool"
    ):
        count = len({each if each >= 0 else each + integer(size) for each in values})
    else:
        return data_dependent(rec, array, replaced(array.shape, at, None))
    return rec.shaped(array, replaced(array.shape, at, size - count))


@lowers(np="insert")
def insert(
    rec: Recorder, arr: Argument, obj: Argument, values: Argument, axis: Argument = None
) -> Any:
    array, at = flat(rec, arr, axis)
    if not is_integer(obj):
        raise Undecided("inserting at several places is not modelled")
    new = as_array(rec, values)
    count = new.shape[0] if new.rank == array.rank else 1
    return rec.shaped(array, replaced(array.shape, at, array.shape[at] + count))

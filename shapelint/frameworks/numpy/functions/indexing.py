"""Reading, writing, sorting and searching the cells of an array."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from shapelint.frameworks.arrays.arguments import axis_of, replaced
from shapelint.frameworks.arrays.creation import data_dependent
from shapelint.frameworks.arrays.indexing import assign, index, unpack
from shapelint.frameworks.arrays.spans import classes_of
from shapelint.frameworks.torch.functions import FUNCTIONS as TORCH
from shapelint.frameworks.torch.functions.elementwise import mapped
from shapelint.tracing.recorder import Argument, Array, Recorder
from shapelint.tracing.unknown import Undecided

from .operands import as_array, flat, into, scalar
from .promotion import common, own_type
from .table import lowers


@lowers(ndarray="__getitem__")
def subscript(rec: Recorder, a: Argument, key: Argument) -> Any:
    result = index(rec, a, key)
    return (
        result
        if any(each is ... for each in (key if isinstance(key, tuple) else (key,)))
        else scalar(rec, result)
    )


@lowers(ndarray="__setitem__")
def write(rec: Recorder, a: Argument, key: Argument, value: Argument) -> None:
    a.storage.is_written = True
    with suppress(Undecided):  # whatever is written, the shape stays
        assign(rec, a, key, as_array(rec, value) if isinstance(value, list | tuple) else value)


lowers(ndarray="__unpack__")(
    lambda rec, a, count: tuple(scalar(rec, each) for each in unpack(rec, a, count))
)


@lowers(
    np="copyto put putmask place put_along_axis fill_diagonal", ndarray="fill put sort partition"
)
def overwrite(rec: Recorder, a: Argument, *_: Argument, **__: Argument) -> None:
    if isinstance(a, Array):
        a.storage.is_written = True


@lowers(both="take")
def take(
    rec: Recorder, a: Argument, indices: Argument, axis: Argument = None, out: Argument = None
) -> Any:
    array, at = flat(rec, a, axis)
    return into(rec, out, index(rec, array, (*[slice(None)] * at, as_array(rec, indices, "int64"))))


@lowers(np="take_along_axis")
def take_along_axis(rec: Recorder, arr: Argument, indices: Argument, axis: Argument = -1) -> Any:
    array, at = flat(rec, arr, axis)
    return rec.emit("TakeAlongAxis", array, as_array(rec, indices), axis=at)


lowers(np="sort")(
    lambda rec, a, axis=-1, kind=None, *, stable=None: mapped(rec, flat(rec, a, axis)[0])
)
lowers(both="argsort")(
    lambda rec, a, axis=-1, kind=None, *, stable=None: mapped(rec, flat(rec, a, axis)[0]).alias(
        "int64"
    )
)
lowers(np="partition")(lambda rec, a, kth, axis=-1: mapped(rec, flat(rec, a, axis)[0]))
lowers(both="argpartition")(
    lambda rec, a, kth, axis=-1: mapped(rec, flat(rec, a, axis)[0]).alias("int64")
)


def _each(rec: Recorder, cells: Argument, dtype: str | None) -> Any:
    return scalar(rec, mapped(rec, as_array(rec, cells)).alias(dtype))


lowers(both="searchsorted")(lambda rec, a, v, side="left", sorter=None: _each(rec, v, "int64"))
lowers(np="digitize")(lambda rec, x, bins, right=False: _each(rec, x, "int64"))
lowers(np="isin")(
    lambda rec, element, test_elements, assume_unique=False, invert=False: _each(
        rec, element, "bool"
    )
)
lowers(np="interp")(
    lambda rec, x, xp, fp, left=None, right=None, period=None: _each(
        rec, x, common(as_array(rec, 0.0), fp)
    )
)


def _some(rec: Recorder, array: Array, dtype: str | None, *rest: Argument) -> Array:
    return data_dependent(rec, array, (None, *rest)).alias(dtype)


lowers(both="nonzero")(
    lambda rec, a: (_some(rec, array := as_array(rec, a), "int64"),) * array.rank
)
lowers(np="flatnonzero")(lambda rec, a: _some(rec, as_array(rec, a), "int64"))
lowers(np="argwhere")(lambda rec, a: _some(rec, array := as_array(rec, a), "int64", array.rank))
lowers(np="bincount")(
    lambda rec, x, weights=None, minlength=0: _some(
        rec, as_array(rec, x), "int64" if weights is None else "float64"
    )
)
lowers(np="setdiff1d")(
    lambda rec, ar1, ar2, assume_unique=False: _some(rec, as_array(rec, ar1), own_type(ar1))
)


@lowers(np="unique")
def unique(
    rec: Recorder,
    ar: Argument,
    return_index: Argument = False,
    return_inverse: Argument = False,
    return_counts: Argument = False,
    axis: Argument = None,
) -> Any:
    source = as_array(rec, ar)
    if axis is None and (classes := classes_of(source)):
        found = rec.shaped(source, classes[:1])
        counts = found.alias("int64")
    elif axis is None:
        found, counts = TORCH["torch.unique"](rec, source, return_counts=True)
    else:
        at = axis_of(rec, axis, source.rank)
        found = data_dependent(rec, source, replaced(source.shape, at, None))
        counts = rec.shaped(found, found.shape[at : at + 1]).alias("int64")
    parts = [found] + ([mapped(rec, counts)] if return_index else [])
    if return_inverse:
        parts.append(
            rec.shaped(source, source.shape if axis is None else source.shape[at : at + 1]).alias(
                "int64"
            )
        )
    parts += [counts] * bool(return_counts)
    return tuple(parts) if parts[1:] else found

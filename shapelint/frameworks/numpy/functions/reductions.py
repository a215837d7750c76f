"""Functions that fold axes away, or run along one."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial, reduce
from itertools import accumulate
from typing import Any

from shapelint.frameworks.arrays.arguments import integer, multiplied, replaced, sequence
from shapelint.frameworks.arrays.creation import literal
from shapelint.frameworks.arrays.dtypes import real
from shapelint.frameworks.arrays.spans import classes_of
from shapelint.frameworks.torch.functions.elementwise import along, mapped
from shapelint.tracing.recorder import Argument, Array, Dim, Recorder, is_integer

from .operands import as_array, axes_of, flat, into
from .promotion import averaged, common, is_number, named, own_type, summed, typed
from .table import lowers

_FOLDS: dict[str, Callable[..., Any]] = {
    "ReduceSum": lambda rec, values: sum(values),
    "ReduceProd": lambda rec, values: multiplied(values),
    "ReduceMax": lambda rec, values: reduce(partial(rec.compute, "max"), values),
    "ReduceMin": lambda rec, values: reduce(partial(rec.compute, "min"), values),
}


def _reduced(
    op: str, rec: Recorder, a: Argument, axis: Argument, keepdims: Argument, dtype: str | None
) -> Array:
    array = as_array(rec, a)
    if isinstance(axis, tuple) and not axis:
        return mapped(rec, array).alias(dtype)
    if array.sizes is None:
        if axis is None and not keepdims:
            return rec.shaped(array, ()).alias(dtype)
        axes = () if axis is None else tuple(map(integer, sequence(axis)))
    elif not array.sizes:
        return along(rec, array, axis).alias(dtype)
    else:
        axes = () if axis is None else axes_of(rec, axis, array.rank)
    return rec.onnx(op, array, axes=axes, keepdims=int(bool(keepdims))).alias(dtype)


def _folded(
    op: str,
    rec: Recorder,
    a: Argument,
    axis: Argument,
    out: Argument,
    keepdims: Argument,
    dtype: str | None,
) -> Any:
    """Sizes are often multiplied or added so."""
    if (
        op in _FOLDS
        and axis is None
        and out is None
        and keepdims is False
        and dtype in ("int32", "int64", "float64")
    ):
        is_flat = isinstance(a, list | tuple) and all(
            isinstance(each, int | float | Dim) for each in a
        )
        values = (
            a
            if is_flat
            else [a]
            if isinstance(a, int | float | Dim)
            else rec.values(a)
            if isinstance(a, Array)
            else None
        )
        if values or (is_flat and op in ("ReduceSum", "ReduceProd")):
            found = _FOLDS[op](rec, values)
            return (
                found
                if is_integer(found) and (dtype != "float64" or not values)
                else rec.compute("float" if dtype == "float64" else "int", found)
            )
    return into(rec, out, _reduced(op, rec, a, axis, keepdims, dtype))


def _total(
    op: str,
    rec: Recorder,
    a: Argument,
    axis: Argument = None,
    dtype: Argument = None,
    out: Argument = None,
    keepdims: Argument = False,
) -> Any:
    return _folded(op, rec, a, axis, out, keepdims, named(dtype, summed(own_type(a))))


def _extreme(
    op: str,
    rec: Recorder,
    a: Argument,
    axis: Argument = None,
    out: Argument = None,
    keepdims: Argument = False,
) -> Any:
    classes = classes_of(a) if op == "ReduceMax" and axis is None and keepdims is False else None
    if classes and classes[0] == classes[1]:  # any other label is a file's content
        return classes[0] - 1
    return _folded(op, rec, a, axis, out, keepdims, own_type(a))


lowers(both="sum", np="nansum")(partial(_total, "ReduceSum"))
lowers(both="prod", np="nanprod")(partial(_total, "ReduceProd"))
lowers(both="max", np="amax nanmax")(partial(_extreme, "ReduceMax"))
lowers(both="min", np="amin nanmin")(partial(_extreme, "ReduceMin"))
lowers(np="ptp")(partial(_extreme, "ReduceL1"))


@lowers(both="mean", np="nanmean")
def mean(
    rec: Recorder,
    a: Argument,
    axis: Argument = None,
    dtype: Argument = None,
    out: Argument = None,
    keepdims: Argument = False,
) -> Any:
    return _folded("ReduceMean", rec, a, axis, out, keepdims, named(dtype, averaged(own_type(a))))


@lowers(both="std var", np="nanstd nanvar")
def deviation(
    rec: Recorder,
    a: Argument,
    axis: Argument = None,
    dtype: Argument = None,
    out: Argument = None,
    ddof: Argument = 0,
    keepdims: Argument = False,
) -> Any:
    return _folded(
        "ReduceL2", rec, a, axis, out, keepdims, real(named(dtype, averaged(own_type(a))))
    )


@lowers(np="median nanmedian")
def median(
    rec: Recorder,
    a: Argument,
    axis: Argument = None,
    out: Argument = None,
    overwrite_input: Argument = False,
    keepdims: Argument = False,
) -> Any:
    return _folded("ReduceL1", rec, a, axis, out, keepdims, averaged(own_type(a)))


@lowers(np="average")
def average(
    rec: Recorder,
    a: Argument,
    axis: Argument = None,
    weights: Argument = None,
    *,
    keepdims: Argument = False,
) -> Any:
    own = averaged(own_type(a))
    return mean(
        rec,
        a,
        axis,
        typed(
            rec,
            own if weights is None else common(as_array(rec, a).alias(own), as_array(rec, weights)),
        ),
        keepdims=keepdims,
    )


@lowers(np="percentile quantile nanpercentile nanquantile")
def quantile(
    rec: Recorder,
    a: Argument,
    q: Argument,
    axis: Argument = None,
    out: Argument = None,
    overwrite_input: Argument = False,
    method: Argument = "linear",
    keepdims: Argument = False,
) -> Any:
    own = common(as_array(rec, a).alias(averaged(own_type(a))), q) if method == "linear" else None
    each = _reduced("ReduceL1", rec, a, axis, keepdims, own)
    return into(
        rec, out, each if is_number(q) else rec.shaped(each, as_array(rec, q).shape + each.shape)
    )


@lowers(both="argmax argmin", np="nanargmax nanargmin")
def place_of(
    rec: Recorder,
    a: Argument,
    axis: Argument = None,
    out: Argument = None,
    *,
    keepdims: Argument = False,
) -> Any:
    return _folded("ReduceL1", rec, a, axis, out, keepdims, "int64")


lowers(np="count_nonzero")(
    lambda rec, a, axis=None, *, keepdims=False: place_of(rec, a, axis, keepdims=keepdims)
)


def _tested(
    fold: Callable[[Any], bool],
    rec: Recorder,
    a: Argument,
    axis: Argument = None,
    out: Argument = None,
    keepdims: Argument = False,
) -> Any:
    array = as_array(rec, a)
    values = rec.values(array) if axis is None and out is None and not keepdims else None
    return (
        _folded("ReduceL1", rec, array, axis, out, keepdims, "bool")
        if values is None
        else fold(values)
    )


lowers(both="all")(partial(_tested, all))
lowers(both="any")(partial(_tested, any))


@lowers(linalg="norm")
def norm(
    rec: Recorder,
    x: Argument,
    ord: Argument = None,
    axis: Argument = None,
    keepdims: Argument = False,
) -> Any:
    return deviation(rec, x, axis, keepdims=keepdims)


def _running(
    step: Callable[[Any, Any], Any],
    rec: Recorder,
    a: Argument,
    axis: Argument = None,
    dtype: Argument = None,
    out: Argument = None,
) -> Any:
    array, _ = flat(rec, a, axis)
    own, values = named(dtype, summed(array.dtype)), rec.values(array)
    if values and array.rank == 1 and own != "bool" and array.dtype != "bool" and dtype is None:
        return into(rec, out, literal(rec, (len(values),), list(accumulate(values, step)), own))
    return into(rec, out, mapped(rec, array).alias(own))


lowers(both="cumsum")(partial(_running, operator.add))
lowers(both="cumprod")(partial(_running, operator.mul))


@lowers(np="diff")
def diff(
    rec: Recorder,
    a: Argument,
    n: Argument = 1,
    axis: Argument = -1,
    prepend: Argument = None,
    append: Argument = None,
) -> Any:
    array = as_array(rec, a)
    if not n:
        return array
    (at,) = axes_of(rec, axis, array.rank)
    parts = [array, *(as_array(rec, each) for each in (prepend, append) if each is not None)]
    size = sum(each.shape[at] if each.rank > at else 1 for each in parts)
    return rec.shaped(array, replaced(array.shape, at, rec.compute("max", size - n, 0))).alias(
        common(*parts)
    )

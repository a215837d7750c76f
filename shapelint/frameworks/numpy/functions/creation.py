"""Making an array from sizes or from plain data, and what an array tells of itself."""

# ruff: noqa: N803 (NumPy's own names)

from __future__ import annotations

import math
from typing import Any

from shapelint.frameworks.arrays.arguments import axis_of, integer, multiplied, sequence, spread
from shapelint.frameworks.arrays.creation import cast, grids, literal
from shapelint.frameworks.arrays.dtypes import ElementType, category, is_float
from shapelint.frameworks.arrays.indexing import assign, index
from shapelint.frameworks.arrays.queries import not_known
from shapelint.frameworks.torch.functions import FUNCTIONS as TORCH
from shapelint.frameworks.torch.functions.elementwise import mapped
from shapelint.limits import MAX_TRACKED_VALUES
from shapelint.tracing.recorder import Argument, Array, Recorder
from shapelint.tracing.unknown import Undecided, Unknown

from .operands import as_array, axes_of, flat, stretched
from .promotion import averaged, common, is_number, named, own_type, typed
from .table import lowers
from .views import reshape


@lowers(np="array")
def copied(
    rec: Recorder,
    object: Argument,
    dtype: Argument = None,
    *,
    copy: Argument = True,
    order: Argument = None,
    ndmin: Argument = 0,
) -> Any:
    if isinstance(object, Unknown) and not object.is_number:
        raise Undecided(object.cause)
    array = as_array(rec, object, dtype)
    if ndmin and array.rank < ndmin:
        return reshape(rec, array, (1,) * (integer(ndmin) - array.rank) + array.shape)
    return array.alias(array.dtype) if copy is True else array


lowers(np="asarray asanyarray")(
    lambda rec, a, dtype=None, order=None, *, copy=None: copied(rec, a, dtype, copy=copy)
)
lowers(np="ascontiguousarray asfortranarray")(
    lambda rec, a, dtype=None: copied(
        rec, a, dtype, copy=None, ndmin=int(is_number(a) or getattr(a, "sizes", None) == ())
    )
)
lowers(both="copy", ndarray="__copy__")(lambda rec, a, order=None: copied(rec, a))
lowers(both="astype")(
    lambda rec, x, dtype, order=None, *, copy=True: copied(
        rec, x, "float64" if dtype is None else dtype, copy=copy
    )
)


@lowers(np="zeros ones empty")
def filled(rec: Recorder, shape: Argument, dtype: Argument = None, order: Argument = None) -> Any:
    return rec.create(sequence(shape), named(dtype, "float64"))


@lowers(np="full")
def full(
    rec: Recorder,
    shape: Argument,
    fill_value: Argument,
    dtype: Argument = None,
    order: Argument = None,
) -> Any:
    made = rec.create(sequence(shape), named(dtype, own_type(fill_value)))
    if isinstance(fill_value, list | tuple | Array):
        assign(rec, made.alias(None), ..., as_array(rec, fill_value))
    return made


@lowers(np="zeros_like ones_like empty_like")
def filled_like(
    rec: Recorder,
    a: Argument,
    dtype: Argument = None,
    order: Argument = None,
    *,
    shape: Argument = None,
) -> Any:
    array = as_array(rec, a)
    own = named(dtype, array.dtype)
    return mapped(rec, array).alias(own) if shape is None else rec.create(sequence(shape), own)


lowers(np="full_like")(
    lambda rec, a, fill_value, dtype=None, order=None, *, shape=None: filled_like(
        rec, a, dtype, shape=shape
    )
)
lowers(np="eye tri")(
    lambda rec, N, M=None, k=0, dtype=None, order=None: filled(
        rec, (N, N if M is None else M), dtype
    )
)
lowers(np="identity")(lambda rec, n, dtype=None: filled(rec, (n, n), dtype))
lowers(np="hanning hamming blackman bartlett")(lambda rec, M: filled(rec, M))


@lowers(np="arange")
def arange(
    rec: Recorder,
    start: Argument = None,
    stop: Argument = None,
    step: Argument = None,
    dtype: Argument = None,
) -> Any:
    start, stop = (0, start) if stop is None else (0 if start is None else start, stop)
    given = start, stop, 1 if step is None else step
    ends = [rec.item(each) if isinstance(each, Array) else each for each in given]
    own = named(dtype, own_type(list(given)))
    if all(isinstance(each, int | float) for each in ends):
        if not ends[2]:
            rec.refuse("has a step of 0")
        if (ends[1] - ends[0]) / ends[2] <= 0:
            return rec.create((0,), own)
    return cast(rec, TORCH["torch.arange"](rec, *ends), own)


@lowers(np="linspace")
def linspace(
    rec: Recorder,
    start: Argument,
    stop: Argument,
    num: Argument = 50,
    endpoint: Argument = True,
    retstep: Argument = False,
    dtype: Argument = None,
    axis: Argument = 0,
) -> Any:
    own = named(dtype, averaged(common(start, stop)))
    if (
        all(isinstance(each, int | float) for each in (start, stop))
        and type(num) is int
        and 0 < num <= MAX_TRACKED_VALUES
    ):
        gap = (stop - start) / max(num - bool(endpoint), 1)
        values = [stop if at == num - 1 > 0 and endpoint else start + gap * at for at in range(num)]
        made = literal(
            rec,
            (num,),
            [
                each if is_float(own) or not math.isfinite(each) else math.floor(each)
                for each in values
            ],
            own,
        )
    else:
        sizes = (
            [] if is_number(start) and is_number(stop) else list(stretched(rec, start, stop).shape)
        )
        sizes.insert(axis_of(rec, axis, len(sizes) + 1), num)
        made = rec.create(sizes, own)
    return (made, not_known("a step is not followed", object)) if retstep else made


@lowers(np="logspace")
def logspace(
    rec: Recorder,
    start: Argument,
    stop: Argument,
    num: Argument = 50,
    endpoint: Argument = True,
    base: Argument = 10.0,
    dtype: Argument = None,
    axis: Argument = 0,
) -> Any:
    if not is_number(base):
        raise Undecided("several bases are not modelled")
    return mapped(rec, linspace(rec, start, stop, num, endpoint, dtype=dtype, axis=axis))


@lowers(np="meshgrid")
def meshgrid(
    rec: Recorder,
    *xi: Argument,
    copy: Argument = True,
    sparse: Argument = False,
    indexing: Argument = "xy",
) -> Any:
    vectors = [flat(rec, each)[0] for each in xi]
    if not sparse:
        return grids(rec, vectors, indexing)
    order = [1, 0, *range(2, len(xi))] if indexing == "xy" and xi[1:] else range(len(xi))
    return tuple(
        reshape(rec, each, [-1 if axis == at else 1 for axis in order])
        for at, each in enumerate(vectors)
    )


lowers(np="indices")(
    lambda rec, dimensions, dtype="int64": filled(
        rec, (len(sequence(dimensions)), *sequence(dimensions)), dtype
    )
)
lowers(np="shape", ndarray="@shape")(lambda rec, a: as_array(rec, a).shape)
lowers(np="ndim", ndarray="@ndim")(lambda rec, a: as_array(rec, a).rank)
lowers(ndarray="@dtype")(lambda rec, a: typed(rec, a.dtype))
lowers(np="dtype")(lambda rec, dtype: typed(rec, named(dtype, "float64")))
lowers(np="result_type")(
    lambda rec, *arrays_and_dtypes: typed(
        rec,
        common(
            *[
                rec.constant((1,), named(x, None)) if isinstance(x, str | ElementType) else x
                for x in arrays_and_dtypes
            ]
        ),
    )
)


@lowers(np="size", ndarray="@size")
def size(rec: Recorder, a: Argument, axis: Argument = None) -> Any:
    shape = as_array(rec, a).shape
    return multiplied(
        shape if axis is None else [shape[at] for at in axes_of(rec, axis, len(shape))]
    )


@lowers(np="isscalar")
def is_scalar(rec: Recorder, element: Argument) -> Any:
    if isinstance(element, Array) and not element.sizes:
        return not_known("it may be a scalar or an array without axes", bool)
    return (
        element.derived(bool)
        if isinstance(element, Unknown)
        else is_number(element) or isinstance(element, str | bytes)
    )


@lowers(ndarray="item")
def item(rec: Recorder, a: Argument, *args: Argument) -> Any:
    if a.dtype is None or category(a.dtype) == 3:
        return not_known("the values of an array are not known", object)
    if not args:
        return TORCH["torch.Tensor.item"](rec, a)
    key = spread(args)
    return rec.item(index(rec, a if key[1:] else flat(rec, a)[0], key))


for _name in ("tolist", "__len__", "__bool__", "__index__"):
    lowers(ndarray=_name)(TORCH[f"torch.Tensor.{_name}"])

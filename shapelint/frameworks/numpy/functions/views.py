"""Functions that lay the same values out in another shape, or repeat them."""

# ruff: noqa: N803 (NumPy's own names)

from __future__ import annotations

from functools import partial
from typing import Any

from shapelint.frameworks.arrays.arguments import (
    axis_of,
    integer,
    per_axis,
    replaced,
    sequence,
    size_at,
    spread,
)
from shapelint.frameworks.arrays.creation import data_dependent, to_sizes
from shapelint.frameworks.arrays.indexing import index
from shapelint.frameworks.torch.functions import FUNCTIONS as TORCH
from shapelint.frameworks.torch.functions.elementwise import along, mapped
from shapelint.tracing.recorder import Argument, Array, Recorder
from shapelint.tracing.unknown import Unknown

from .operands import as_array, axes_of, flat, need_axes, scalar, stretched
from .table import lowers


def _in_order(rec: Recorder, a: Argument, order: Argument) -> Array:
    """Values are followed only row by row."""
    array = as_array(rec, a)
    return array if order == "C" or rec.values(array) is None else mapped(rec, array)


@lowers(np="reshape")
def reshape(
    rec: Recorder,
    a: Argument,
    shape: Argument = None,
    order: Argument = "C",
    *,
    newshape: Argument = None,
    copy: Argument = None,
) -> Array:
    sizes = sequence(newshape if shape is None else shape)
    # Any negative size is the one to work out.
    return to_sizes(
        "View",
        rec,
        _in_order(rec, a, order),
        tuple(max(each, -1) if type(each) is int else each for each in sizes),
    )


lowers(ndarray="reshape")(
    lambda rec, a, *shape, order="C", copy=None: reshape(rec, a, spread(shape), order)
)
lowers(both="ravel", ndarray="flatten")(lambda rec, a, order="C": reshape(rec, a, -1, order))


@lowers(np="transpose permute_dims", ndarray="@T")
def transpose(rec: Recorder, a: Argument, axes: Argument = None) -> Any:
    array = as_array(rec, a)
    return TORCH["torch.permute"](
        rec, array, range(array.rank)[::-1] if axes is None else sequence(axes)
    )


lowers(ndarray="transpose")(
    lambda rec, a, *axes: transpose(rec, a, axes[0] if len(axes) == 1 else axes or None)
)


@lowers(both="swapaxes")
def swap_axes(rec: Recorder, a: Argument, axis1: Argument, axis2: Argument) -> Any:
    return rec.emit("SwapAxes", as_array(rec, a), axes=(integer(axis1), integer(axis2)))


lowers(ndarray="@mT")(lambda rec, a: swap_axes(rec, a, -2, -1))
lowers(np="moveaxis")(
    lambda rec, a, source, destination: TORCH["torch.moveaxis"](
        rec, as_array(rec, a), source, destination
    )
)


@lowers(np="rollaxis")
def roll_axis(rec: Recorder, a: Argument, axis: Argument, start: Argument = 0) -> Any:
    array = as_array(rec, a)
    (source,), target = axes_of(rec, axis, array.rank), integer(start)
    target += array.rank * (target < 0)
    return TORCH["torch.moveaxis"](rec, array, source, target - (source < target))


@lowers(both="squeeze")
def squeeze(rec: Recorder, a: Argument, axis: Argument = None) -> Any:
    array = as_array(rec, a)
    if axis is None or array.sizes == ():
        return rec.emit("SqueezeOnes", array)
    axes = tuple(map(integer, sequence(axis)))
    return rec.onnx("Squeeze", array, axes=axes) if axes else array


@lowers(np="expand_dims")
def expand_dims(rec: Recorder, a: Argument, axis: Argument) -> Any:
    axes = tuple(map(integer, sequence(axis)))
    return rec.onnx("Unsqueeze", as_array(rec, a), axes=axes) if axes else as_array(rec, a)


def at_least(rank: int, rec: Recorder, *arys: Argument) -> Any:
    arrays = [as_array(rec, each) for each in arys]
    made = [
        each if each.rank >= rank else TORCH[f"torch.atleast_{rank}d"](rec, each) for each in arrays
    ]
    return made[0] if len(made) == 1 else tuple(made)


for _rank in (1, 2, 3):
    lowers(np=f"atleast_{_rank}d")(partial(at_least, _rank))


@lowers(np="broadcast_to")
def broadcast_to(rec: Recorder, array: Argument, shape: Argument) -> Any:
    return to_sizes("Stretch", rec, as_array(rec, array), sequence(shape))


@lowers(np="broadcast_arrays")
def broadcast_arrays(rec: Recorder, *args: Argument) -> Any:
    shape = stretched(rec, *args).shape
    return tuple(broadcast_to(rec, each, shape) for each in args)


lowers(np="tile")(
    lambda rec, A, reps: rec.emit("Tile", as_array(rec, A), rec.sizes(sequence(reps)))
)
lowers(np="resize")(lambda rec, a, new_shape: rec.shaped(as_array(rec, a), sequence(new_shape)))


@lowers(both="repeat")
def repeat(rec: Recorder, a: Argument, repeats: Argument, axis: Argument = None) -> Any:
    array, at = flat(rec, a, axis)
    if isinstance(repeats, Array) and rec.values(repeats) is None:
        return data_dependent(rec, array, replaced(array.shape, at, None))
    return rec.emit("Repeat", array, rec.sizes(sequence(repeats)), axis=at)


@lowers(np="pad")
def pad(
    rec: Recorder,
    array: Argument,
    pad_width: Argument,
    mode: Argument = "constant",
    **kwargs: Argument,
) -> Any:
    source = as_array(rec, array)
    if isinstance(pad_width, Array):
        pad_width = TORCH["torch.Tensor.tolist"](rec, pad_width)
    widths = [sequence(each) for each in sequence(pad_width)]
    if all(not isinstance(each, list | tuple) for each in sequence(pad_width)):
        widths = [sequence(pad_width)]
    for width in (each for pair in widths for each in pair if type(each) is int and each < 0):
        rec.refuse("cannot pad by {}", width)
    pairs = [
        per_axis(rec, [*map(rec.as_size, pair)], 2, "pad_width")
        for pair in per_axis(rec, widths, source.rank, "pad_width")
    ]
    return rec.shaped(
        source,
        [size + before + after for size, (before, after) in zip(source.shape, pairs, strict=True)],
    )


@lowers(np="flip")
def flip(rec: Recorder, m: Argument, axis: Argument = None) -> Any:
    array = as_array(rec, m)
    if array.sizes is None or isinstance(axis, Unknown):
        return mapped(rec, array)
    axes = range(array.rank) if axis is None else axes_of(rec, axis, array.rank)
    return scalar(
        rec,
        index(
            rec,
            array,
            tuple(slice(None, None, -1 if at in axes else None) for at in range(array.rank)),
        ),
    )


lowers(np="flipud")(lambda rec, m: flip(rec, m, 0))
lowers(np="fliplr")(lambda rec, m: flip(rec, m, 1))
lowers(np="roll")(lambda rec, a, shift, axis=None: along(rec, as_array(rec, a), axis))


@lowers(np="rot90")
def rot90(rec: Recorder, m: Argument, k: Argument = 1, axes: Argument = (0, 1)) -> Any:
    array = mapped(rec, as_array(rec, m))
    first, second = axes_of(rec, axes, array.rank)
    return TORCH["torch.rot90"](rec, array, k, (first, second))


@lowers(np="tril triu")
def triangle(rec: Recorder, m: Argument, k: Argument = 0) -> Any:
    need_axes(rec, array := as_array(rec, m), 1)
    return rec.shaped(array, array.shape * 2) if array.rank == 1 else mapped(rec, array)


lowers(np="diag")(lambda rec, v, k=0: TORCH["torch.diag"](rec, as_array(rec, v), k))
lowers(both="diagonal")(
    lambda rec, a, offset=0, axis1=0, axis2=1: TORCH["torch.diagonal"](
        rec, as_array(rec, a), offset, axis1, axis2
    )
)


@lowers(np="lib.stride_tricks.sliding_window_view")
def sliding_windows(
    rec: Recorder, x: Argument, window_shape: Argument, axis: Argument = None
) -> Any:
    array, windows = as_array(rec, x), sequence(window_shape)
    sizes, axes = list(array.shape), range(array.rank) if axis is None else sequence(axis)
    if len(axes) != len(windows):
        rec.refuse(f"has {len(windows)} window sizes for {len(axes)} axes")
    for each, window in zip(axes, windows, strict=True):
        at = axis_of(rec, each, array.rank)
        size = size_at(rec, array, at) if not sizes else sizes[at]
        rec.require(
            size >= window, "takes windows of {} from an axis of {}", window, size, fault="window"
        )
        sizes[at] = size - window + 1
    return rec.shaped(array, (*sizes, *windows))

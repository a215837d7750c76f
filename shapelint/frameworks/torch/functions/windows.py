"""Convolutions, and cutting a map into windows."""

from __future__ import annotations

from functools import partial

from shapelint.frameworks.arrays.arguments import (
    fixed,
    integer,
    need_length,
    need_rank,
    per_axis,
    replaced,
)
from shapelint.frameworks.arrays.dtypes import need_same_type
from shapelint.graph import Framework, Padding, Window, WindowKind
from shapelint.tracing.recorder import Argument, Array, Recorder
from shapelint.tracing.unknown import Undecided

from .table import lowers


def window_of(
    rec: Recorder,
    kind: WindowKind,
    rank: int,
    kernel: Argument,
    stride: Argument,
    padding: Argument,
    dilation: Argument = 1,
) -> Window:
    def integers(value: Argument, name: str) -> tuple[int, ...]:
        return tuple(map(integer, per_axis(rec, value, rank, name)))

    is_named = isinstance(padding, str)
    if is_named and padding not in ("same", "valid"):
        rec.refuse("takes only 'same' and 'valid' as names of paddings", fault="padding")
    return Window(
        kind,
        integers(kernel, "kernel_size"),
        integers(stride, "stride"),
        integers(dilation, "dilation"),
        Padding(padding) if is_named else Padding.EXPLICIT,
        () if is_named else tuple((each, each) for each in integers(padding, "padding")),
        framework=Framework.PYTORCH,
    )


def _convolution(
    rec: Recorder,
    input: Argument,
    weight: Array,
    bias: Argument,
    window: Window,
    takes: Argument,
    gives: Argument,
    groups: int,
) -> Array:
    array = rec.array(input)
    need_same_type(rec, array, weight)
    need_length(rec, bias, fixed(gives), "a bias")
    result = rec.emit(
        "Convolution",
        array,
        window=window,
        in_channels=fixed(takes),
        out_channels=fixed(gives) or groups,
        groups=groups,
        bias=bias is not None,
    )
    if fixed(gives) is None:
        result = rec.shaped(result, replaced(result.shape, result.rank - window.rank - 1, gives))
    return result.alias(weight.dtype if array.dtype == weight.dtype else None)


def convolve(
    rank: int,
    rec: Recorder,
    input: Argument,
    weight: Argument,
    bias: Argument = None,
    stride: Argument = 1,
    padding: Argument = 0,
    dilation: Argument = 1,
    groups: Argument = 1,
    padding_mode: str = "zeros",
) -> Array:
    kernel = rec.array(weight)
    need_rank(rec, kernel, rank + 2, what="its weight")
    gives, takes, *sizes = kernel.shape
    channels = takes * groups, gives, fixed(groups) or 1
    try:
        window = window_of(rec, WindowKind.CONV, rank, sizes, stride, padding, dilation)
    except Undecided as error:
        return _at_any_window(rec, error, rank, input, kernel, bias, *channels)
    return _convolution(rec, input, kernel, bias, window._replace(pad_mode=padding_mode), *channels)


def _at_any_window(
    rec: Recorder,
    why: Undecided,
    rank: int,
    input: Argument,
    weight: Array,
    bias: Argument,
    *channels: Argument,
) -> Array:
    """The channels are checked, and known, whatever the window is."""
    pointwise = window_of(rec, WindowKind.CONV, rank, 1, 1, 0)
    return at_any_sides(
        rec, why, _convolution(rec, input, weight, bias, pointwise, *channels), rank
    )


def at_any_sides(rec: Recorder, why: Undecided, result: Array, rank: int) -> Array:
    rec.lost(why.cause, result)
    spatial = [rec.positive_size("size") for _ in range(rank)]
    return rec.shaped(result, (*result.shape[:-rank], *spatial))


def convolve_transposed(
    rank: int,
    rec: Recorder,
    input: Argument,
    weight: Argument,
    bias: Argument = None,
    stride: Argument = 1,
    padding: Argument = 0,
    output_padding: Argument = 0,
    groups: Argument = 1,
    dilation: Argument = 1,
) -> Array:
    kernel = rec.array(weight)
    need_rank(rec, kernel, rank + 2, what="its weight")
    takes, gives, *sizes = kernel.shape
    channels = takes, gives * groups, fixed(groups) or 1
    try:
        window = window_of(rec, WindowKind.TRANSPOSED, rank, sizes, stride, padding, dilation)
        extra = tuple(map(integer, per_axis(rec, output_padding, rank, "output_padding")))
    except Undecided as error:
        return _at_any_window(rec, error, rank, input, kernel, bias, *channels)
    return _convolution(rec, input, kernel, bias, window._replace(output_padding=extra), *channels)


for _rank in (1, 2, 3):
    lowers(F=f"conv{_rank}d", torch=f"conv{_rank}d")(partial(convolve, _rank))
    _name = f"conv_transpose{_rank}d"
    lowers(F=_name, torch=_name)(partial(convolve_transposed, _rank))


@lowers(F="unfold")
def unfold(
    rec: Recorder,
    input: Argument,
    kernel_size: Argument,
    dilation: Argument = 1,
    padding: Argument = 0,
    stride: Argument = 1,
) -> Array:
    window = window_of(rec, WindowKind.CONV, 2, kernel_size, stride, padding, dilation)
    return rec.emit("Unfold", input, window=window)


@lowers(F="fold")
def fold(
    rec: Recorder,
    input: Argument,
    output_size: Argument,
    kernel_size: Argument,
    dilation: Argument = 1,
    padding: Argument = 0,
    stride: Argument = 1,
) -> Array:
    array, sizes = rec.array(input), per_axis(rec, output_size, 2, "output_size")
    window = window_of(rec, WindowKind.CONV, 2, kernel_size, stride, padding, dilation)
    need_rank(rec, array, 2, 3)
    return rec.emit("Fold", array, rec.sizes(sizes), window=window)

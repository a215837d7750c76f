"""Convolutions, pools, padding and resizing."""

from __future__ import annotations

from functools import partial
from typing import Any

from shapelint.graph import Framework, Padding, Window, WindowKind

from ..recorder import Argument, Array, Dim, Recorder, formula_of
from ..unknown import Unknown
from .arguments import (
    fixed,
    integer,
    multiplied,
    need_rank,
    need_shape,
    per_axis,
    replaced,
    sequence,
)
from .dtypes import need_same_type
from .table import lowers

_PAD_MODES = {"replicate": "edge", "circular": "wrap"}
_RANKS_OF_MODES = {"linear": 3, "bilinear": 4, "bicubic": 4, "trilinear": 5}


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
    window = window_of(rec, WindowKind.CONV, rank, sizes, stride, padding, dilation)
    return _convolution(
        rec,
        input,
        kernel,
        bias,
        window._replace(pad_mode=padding_mode),
        takes * groups,
        gives,
        fixed(groups) or 1,
    )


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
    window = window_of(rec, WindowKind.TRANSPOSED, rank, sizes, stride, padding, dilation)
    extra = tuple(map(integer, per_axis(rec, output_padding, rank, "output_padding")))
    return _convolution(
        rec,
        input,
        kernel,
        bias,
        window._replace(output_padding=extra),
        takes,
        gives * groups,
        fixed(groups) or 1,
    )


def _pool(
    kind: WindowKind,
    rank: int,
    rec: Recorder,
    input: Argument,
    kernel: Argument,
    stride: Argument,
    padding: Argument,
    dilation: Argument,
    **more: bool,
) -> Array:
    array, sizes = rec.array(input), per_axis(rec, kernel, rank, "kernel_size")
    is_own = [
        isinstance(k, Dim) and array.sizes and k.value == array.sizes[at - rank]
        for at, k in enumerate(sizes)
    ]
    if (
        all(is_own)
        and type(padding) is int
        and padding == 0
        and any(fixed(k) is None for k in sizes)
    ):
        return rec.emit("PoolAll", array, kind=kind, rank=rank, sizes=(1,) * rank)
    is_default = stride is None or (isinstance(stride, list | tuple) and not stride)
    window = window_of(rec, kind, rank, sizes, sizes if is_default else stride, padding, dilation)
    return rec.emit("Pool", array, window=window._replace(**more))  # type: ignore[arg-type]


def max_pool(
    rank: int,
    rec: Recorder,
    input: Argument,
    kernel_size: Argument,
    stride: Argument = None,
    padding: Argument = 0,
    dilation: Argument = 1,
    ceil_mode: Argument = False,
    return_indices: Argument = False,
) -> Any:
    result = _pool(
        WindowKind.MAX_POOL,
        rank,
        rec,
        input,
        kernel_size,
        stride,
        padding,
        dilation,
        ceil_mode=bool(ceil_mode),
    )
    return (result, result.alias("int64")) if return_indices else result


def average_pool(
    rank: int,
    rec: Recorder,
    input: Argument,
    kernel_size: Argument,
    stride: Argument = None,
    padding: Argument = 0,
    ceil_mode: Argument = False,
    count_include_pad: Argument = True,
    divisor_override: Argument = None,
) -> Array:
    more = {"ceil_mode": bool(ceil_mode), "counts_padding": bool(count_include_pad)}
    return _pool(WindowKind.AVERAGE_POOL, rank, rec, input, kernel_size, stride, padding, 1, **more)


def adaptive_pool(
    kind: WindowKind,
    rank: int,
    rec: Recorder,
    input: Argument,
    output_size: Argument,
    return_indices: Argument = False,
) -> Any:
    array, sizes = rec.array(input), per_axis(rec, output_size, rank, "output_size")
    if all(each is None or type(each) is int for each in sizes):
        result = rec.emit("PoolAll", array, kind=kind, rank=rank, sizes=sizes)
    else:
        need_rank(rec, array, rank + 1, rank + 2)
        kept = [
            own if size is None else size
            for size, own in zip(sizes, array.shape[-rank:], strict=True)
        ]
        result = rec.shaped(array, (*array.shape[:-rank], *kept))
    return (result, result.alias("int64")) if return_indices else result


for _rank in (1, 2, 3):
    for _name, _function in {
        "conv": partial(convolve, _rank),
        "conv_transpose": partial(convolve_transposed, _rank),
        "max_pool": partial(max_pool, _rank),
        "avg_pool": partial(average_pool, _rank),
        "adaptive_avg_pool": partial(adaptive_pool, WindowKind.AVERAGE_POOL, _rank),
        "adaptive_max_pool": partial(adaptive_pool, WindowKind.MAX_POOL, _rank),
    }.items():
        lowers(F=f"{_name}{_rank}d", torch=f"{_name}{_rank}d")(_function)


@lowers(F="unfold")
def unfold(
    rec: Recorder,
    input: Argument,
    kernel_size: Argument,
    dilation: Argument = 1,
    padding: Argument = 0,
    stride: Argument = 1,
) -> Array:
    return rec.emit(
        "Unfold",
        input,
        window=window_of(rec, WindowKind.CONV, 2, kernel_size, stride, padding, dilation),
    )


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
    *batch, rows, count = array.shape
    cells = multiplied(window.kernel)
    blocks = multiplied(
        (size + 2 * window.pads[at][0] - window.reach(at)) // window.stride[at] + 1
        for at, size in enumerate(sizes)
    )
    rec.require(
        rows % cells == 0,
        "needs a multiple of {} channels, but gets {}",
        cells,
        rows,
        fault="channels",
    )
    rec.require(count == blocks, "gets {} blocks, but its output has room for {}", count, blocks)
    return rec.shaped(array, (*batch, rows // cells, *sizes))


@lowers(F="pad")
def pad(
    rec: Recorder, input: Argument, pad: Argument, mode: str = "constant", value: Argument = None
) -> Array:
    array, amounts = rec.array(input), sequence(pad)
    if len(amounts) % 2:
        rec.refuse("needs two amounts for each axis that it pads", fault="padding")
    pairs = tuple(zip(amounts[::2], amounts[1::2], strict=True))[::-1]
    if mode != "constant" and array.sizes is not None:
        need_rank(rec, array, len(pairs) + 1, len(pairs) + 2)
    fill = float(value) if isinstance(value, int | float) else 0.0 if value is None else None
    more = {"mode": _PAD_MODES.get(mode, mode), "value": fill}
    if all(type(each) is int and (each >= 0 or mode != "constant") for each in amounts):
        return rec.emit("PadLast", array, pads=pairs, **more)
    if array.rank < len(pairs):
        rec.refuse(f"pads {len(pairs)} axes, but gets {{}}", array.shape)
    flat = [0, 0] * (array.rank - len(pairs)) + [each for pair in pairs for each in pair]
    if mode == "constant":  # which may crop an axis to nothing, as ONNX's operator may
        filling = rec.constant((), "float32", None if fill is None else [fill])
        return rec.onnx("Pad", array, rec.sizes(flat[::2] + flat[1::2]), filling)
    return rec.emit("PadAll", array, rec.sizes(flat), **more)


@lowers(F="interpolate upsample")
def interpolate(
    rec: Recorder,
    input: Argument,
    size: Argument = None,
    scale_factor: Argument = None,
    mode: Argument = "nearest",
    align_corners: Argument = None,
    recompute_scale_factor: Argument = None,
    antialias: Argument = False,
) -> Array:
    array = rec.array(input)
    if (size is None) == (scale_factor is None):
        if isinstance(size, Unknown) or isinstance(scale_factor, Unknown):
            bool(size if isinstance(size, Unknown) else scale_factor)
        rec.refuse("needs either size or scale_factor")
    given = scale_factor if size is None else size
    rank = _RANKS_OF_MODES.get(mode) if isinstance(mode, str) else None
    if array.sizes is not None:
        need_rank(rec, array, *([rank] if rank else [3, 4, 5]))
    count = (rank or array.rank) - 2
    if isinstance(given, list | tuple) and len(given) != count:
        rec.refuse(f"has {len(given)} sizes for the {count} spatial axes of {{}}", array.shape)
    values = [given] * count if isinstance(given, Unknown) else per_axis(rec, given, count, "size")
    formulas = tuple(map(formula_of, values))
    return rec.with_formulas(
        "Interpolate", (array,), formulas, **{"scales" if size is None else "sizes": formulas}
    )[0]


lowers(F="upsample_nearest")(interpolate)
lowers(F="upsample_bilinear")(partial(interpolate, mode="bilinear"))
lowers(F="pixel_shuffle", torch="pixel_shuffle")(
    lambda rec, input, upscale_factor: rec.emit(
        "PixelShuffle", input, block=integer(upscale_factor)
    )
)
lowers(F="pixel_unshuffle", torch="pixel_unshuffle")(
    lambda rec, input, downscale_factor: rec.emit(
        "PixelUnshuffle", input, block=integer(downscale_factor)
    )
)


@lowers(F="grid_sample")
def grid_sample(
    rec: Recorder, input: Argument, grid: Argument, *_: Argument, **__: Argument
) -> Array:
    array, points = rec.array(input), rec.array(grid)
    need_rank(rec, array, 4, 5)
    need_rank(rec, points, array.rank, what="its grid")
    batch, *sizes, last = points.shape
    message = "cannot sample {} with a grid of {}"
    rec.require(batch == array.shape[0], message, array.shape, points.shape)
    rec.require(last == array.rank - 2, message, array.shape, points.shape)
    return rec.shaped(array, (*array.shape[:2], *sizes), points)


def _lp_pool(
    rank: int,
    rec: Recorder,
    input: Argument,
    norm_type: Argument,
    kernel_size: Argument,
    stride: Argument = None,
    ceil_mode: Argument = False,
) -> Array:
    return average_pool(rank, rec, input, kernel_size, stride, 0, ceil_mode)


def _max_unpool(
    rank: int,
    rec: Recorder,
    input: Argument,
    indices: Argument,
    kernel_size: Argument,
    stride: Argument = None,
    padding: Argument = 0,
    output_size: Argument = None,
) -> Array:
    need_rank(rec, array := rec.array(input), rank + 1, rank + 2)
    need_shape(rec, rec.array(indices), array.shape, "indices", "merge")
    window = window_of(
        rec,
        WindowKind.TRANSPOSED,
        rank,
        kernel_size,
        kernel_size if stride is None else stride,
        padding,
    )
    axes = zip(array.shape[-rank:], window.kernel, window.stride, window.pads, strict=True)
    sizes = [(size - 1) * step + kernel - sum(pads) for size, kernel, step, pads in axes]
    if output_size is not None:
        for size, wanted, step in zip(
            sizes, sequence(output_size)[-rank:], window.stride, strict=True
        ):
            rec.require(
                (size - step < wanted) & (wanted < size + step),
                "cannot unpool to {}, where {} is natural",
                wanted,
                size,
            )
        sizes = list(sequence(output_size)[-rank:])
    return rec.shaped(array, (*array.shape[:-rank], *sizes))


def _fractional_pool(
    rank: int,
    rec: Recorder,
    input: Argument,
    kernel_size: Argument,
    output_size: Argument = None,
    output_ratio: Argument = None,
    return_indices: Argument = False,
) -> Any:
    need_rank(rec, array := rec.array(input), rank + 1, rank + 2)
    if output_size is None:
        ratios = per_axis(rec, output_ratio, rank, "output_ratio")
        output_size = [
            rec.compute("int", size * ratio)
            for size, ratio in zip(array.shape[-rank:], ratios, strict=True)
        ]
    result = rec.shaped(
        array, (*array.shape[:-rank], *per_axis(rec, output_size, rank, "output_size"))
    )
    return (result, result.alias("int64")) if return_indices else result


for _rank in (1, 2, 3):
    lowers(F=f"lp_pool{_rank}d")(partial(_lp_pool, _rank))
    lowers(F=f"max_unpool{_rank}d")(partial(_max_unpool, _rank))
    lowers(F=f"max_pool{_rank}d_with_indices")(partial(max_pool, _rank, return_indices=True))
    lowers(F=f"adaptive_max_pool{_rank}d_with_indices")(
        partial(adaptive_pool, WindowKind.MAX_POOL, _rank, return_indices=True)
    )
for _rank in (2, 3):
    lowers(F=f"fractional_max_pool{_rank}d")(partial(_fractional_pool, _rank))


@lowers(F="affine_grid")
def affine_grid(
    rec: Recorder, theta: Argument, size: Argument, align_corners: Argument = None
) -> Array:
    batch, _, *sizes = sequence(size)
    need_shape(rec, rec.array(theta), (batch, len(sizes), len(sizes) + 1), "matrices")
    return rec.shaped(theta, (batch, *sizes, len(sizes)))


@lowers(F="channel_shuffle", torch="channel_shuffle")
def channel_shuffle(rec: Recorder, input: Argument, groups: Argument) -> Array:
    if (array := rec.array(input)).rank < 3:
        rec.refuse("needs at least 3 axes, but gets {}", array.shape)
    message = "has {} channels, which do not split into {} groups"
    rec.require(array.shape[1] % groups == 0, message, array.shape[1], groups, fault="channels")
    return rec.emit("Elementwise", array)

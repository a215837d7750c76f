"""Padding, resizing and resampling."""

from __future__ import annotations

from functools import partial

from shapelint.frameworks.arrays.arguments import integer, need_rank, need_shape, per_axis, sequence
from shapelint.tracing.recorder import Argument, Array, Recorder, formula_of
from shapelint.tracing.unknown import Unknown

from .table import lowers

_PAD_MODES = {"replicate": "edge", "circular": "wrap"}
_RANKS_OF_MODES = {"linear": 3, "bilinear": 4, "bicubic": 4, "trilinear": 5}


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

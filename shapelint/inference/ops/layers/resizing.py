"""Layers that resize a feature map."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from shapelint.graph import Framework
from shapelint.symbolic import Size, at_least, divisible

from ...analysis import Fault, Place
from ...facts import Resizes
from ...op import Op
from ...registry import Result
from ...tensor import Shape, write_size
from ..windows import spatial_axes
from .common import feature_map, layer_rule, replaced, widened

_USUAL_SIZES = 1 << 13


@layer_rule("Scale")
def scale(op: Op) -> Result:
    shape = feature_map(op)
    axes = _resized_axes(op, shape)
    scales: tuple[float | Fraction, ...] = widened(op.attribute("scales", tuple), len(axes))
    sizes = {}
    for axis, factor in zip(axes, scales, strict=True):
        size = _scaled(op, shape[axis], float(factor))
        message = f"shrinks axis {axis} from {write_size(shape[axis])} to nothing"
        fits = factor >= 1 or op.require(at_least(size, 1), Fault.WINDOW, message, Place(0, axis))
        sizes[axis] = size if fits else op.doubt()
    return replaced(shape, sizes)


@layer_rule("ResizeTo")
def resize_to(op: Op) -> Result:
    shape = feature_map(op)
    axes = _resized_axes(op, shape)
    return replaced(shape, dict(zip(axes, widened(op.integers("sizes"), len(axes)), strict=True)))


@layer_rule("ResizeImage")
def resize_image(op: Op) -> Result:
    """An image or a batch of them. A second input holds the size, if it is not fixed."""
    shape = op.shape(0, min_rank=3)
    if len(shape) > 4:
        op.shape(0, rank=4)
    sizes = op.sizes_in(1) if op.has(1) else op.integers("sizes")
    if len(sizes) != 2:
        op.fail(Fault.SHAPE, f"needs a height and a width, but gets {len(sizes)} sizes")
    first = len(shape) - 2 - op.flag("channels_last")
    op.note(Resizes((first, first + 1)))
    return replaced(shape, dict(enumerate(sizes, first)))


@layer_rule("PixelShuffle")
def pixel_shuffle(op: Op) -> Result:
    (shape, channels, axes), block = _shuffled_axes(op), op.integer("block")
    sizes = {axis: shape[axis] * block for axis in axes}
    return replaced(
        shape, sizes | {channels: _divided(op, shape, channels, block**2, Fault.CHANNELS)}
    )


@layer_rule("PixelUnshuffle")
def pixel_unshuffle(op: Op) -> Result:
    (shape, channels, axes), block = _shuffled_axes(op), op.integer("block")
    sizes = {axis: _divided(op, shape, axis, block, Fault.SHAPE) for axis in axes}
    return replaced(shape, sizes | {channels: shape[channels] * block**2})


@layer_rule("Halve")
def halve(op: Op) -> Result:
    shape = op.shape(0, min_rank=1)
    axis = op.axis(op.integer("axis"), len(shape))
    return replaced(shape, {axis: _divided(op, shape, axis, 2, Fault.SHAPE)})


def _scaled(op: Op, size: Size, factor: float) -> Size:
    """PyTorch multiplies in double precision and rounds down, so 0.29 of 100 is 28."""
    if isinstance(size, int):
        return int(size * factor)
    ratio = _ratio_for(factor)
    return op.unknown() if ratio is None else size * ratio.numerator // ratio.denominator


@lru_cache(64)
def _ratio_for(factor: float) -> Fraction | None:
    """A fraction that scales every usual size as the float does."""
    for ratio in (Fraction(factor).limit_denominator(1000), Fraction(repr(factor))):
        up, down = ratio.as_integer_ratio()
        if all(int(size * factor) == size * up // down for size in range(_USUAL_SIZES)):
            return ratio
    return None


def _shuffled_axes(op: Op) -> tuple[Shape, int, tuple[int, ...]]:
    """The shape, its channel axis and its two spatial ones. PyTorch takes any axes before them."""
    is_last, is_torch = op.flag("channels_last"), op.node.origin.framework is Framework.PYTORCH
    is_loose = is_torch and op.input(0).shape is not None
    shape = op.shape(0, min_rank=3) if is_loose else op.shape(0, rank=4)
    last = len(shape) - 1
    axes = (last - 2, last - 1) if is_last else (last - 1, last)
    op.note(Resizes(axes))
    return shape, last if is_last else last - 2, axes


def _resized_axes(op: Op, shape: Shape) -> tuple[int, ...]:
    axes = spatial_axes(len(shape), op.flag("channels_last"))
    op.note(Resizes(axes))
    return axes


def _divided(op: Op, shape: Shape, axis: int, parts: int, fault: Fault) -> Size:
    size = shape[axis]
    message = f"needs a multiple of {parts} on axis {axis}, but gets {write_size(size)}"
    holds = op.require(divisible(size, parts), fault, message, Place(0, axis), actual=size)
    return size // parts if holds else op.doubt()

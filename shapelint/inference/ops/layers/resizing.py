"""Layers that resize a feature map."""

from __future__ import annotations

from fractions import Fraction

from shapelint.symbolic import Size, at_least, divisible

from ...analysis import Fault, Place
from ...facts import Resizes
from ...op import Op
from ...registry import Result
from ...tensor import Shape, write_size
from ..windows import spatial_axes
from .common import channel_axis, feature_map, layer_rule, replaced, widened


@layer_rule("Scale")
def scale(op: Op) -> Result:
    shape = feature_map(op)
    axes = _resized_axes(op, shape)
    scales: tuple[Fraction, ...] = widened(op.attribute("scales", tuple), len(axes))
    sizes = {}
    for axis, factor in zip(axes, scales, strict=True):
        size = shape[axis] * factor.numerator // factor.denominator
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
    shape, block = op.shape(0, rank=4), op.integer("block")
    sizes = {axis: shape[axis] * block for axis in _resized_axes(op, shape)}
    axis = channel_axis(op, shape)
    return replaced(shape, sizes | {axis: _divided(op, shape, axis, block**2, Fault.CHANNELS)})


@layer_rule("PixelUnshuffle")
def pixel_unshuffle(op: Op) -> Result:
    shape, block = op.shape(0, rank=4), op.integer("block")
    sizes = {
        axis: _divided(op, shape, axis, block, Fault.SHAPE) for axis in _resized_axes(op, shape)
    }
    axis = channel_axis(op, shape)
    return replaced(shape, sizes | {axis: shape[axis] * block**2})


@layer_rule("Halve")
def halve(op: Op) -> Result:
    shape = op.shape(0, min_rank=1)
    axis = op.axis(op.integer("axis"), len(shape))
    return replaced(shape, {axis: _divided(op, shape, axis, 2, Fault.SHAPE)})


def _resized_axes(op: Op, shape: Shape) -> tuple[int, ...]:
    axes = spatial_axes(len(shape), op.flag("channels_last"))
    op.note(Resizes(axes))
    return axes


def _divided(op: Op, shape: Shape, axis: int, parts: int, fault: Fault) -> Size:
    size = shape[axis]
    message = f"needs a multiple of {parts} on axis {axis}, but gets {write_size(size)}"
    holds = op.require(divisible(size, parts), fault, message, Place(0, axis), actual=size)
    return size // parts if holds else op.doubt()

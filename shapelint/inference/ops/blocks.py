"""Operators that cut a feature map into blocks, and move them to or from another axis."""

from __future__ import annotations

from shapelint.graph import Framework, Window, WindowKind
from shapelint.graph.refusals import malformation
from shapelint.symbolic import Size, at_least, divisible, equal, product
from shapelint.symbolic.step_functions import tidied

from ..analysis import Fault, InputAxis
from ..contracts import channel_axis, divided_axis, lacks_batch, replaced, split_evenly
from ..facts import Resizes
from ..op import Op, Undetermined
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Shape, write_size
from .reshaping import sizes_for_shape
from .windows import onnx_window, shape_and_window, slide, without_batch


@shape_rule("DepthToSpace")
def depth_to_space(op: Op) -> Result:
    (batch, channels, height, width), block = op.shape(0, rank=4), _block_size(op)
    op.note(Resizes((2, 3)))
    cells = f"cells ({block}×{block})"
    depth = split_evenly(op, channels, block * block, cells, InputAxis(0, 1), fault=Fault.CHANNELS)
    return batch, depth, height * block, width * block


@shape_rule("SpaceToDepth")
def space_to_depth(op: Op) -> Result:
    shape, block = op.shape(0, rank=4), _block_size(op)
    op.note(Resizes((2, 3)))
    sizes = [split_evenly(op, shape[axis], block, "parts", InputAxis(0, axis)) for axis in (2, 3)]
    return shape[0], shape[1] * block * block, *sizes


def _block_size(op: Op) -> int:
    block = op.integer("blocksize")
    if block < 1:
        op.fail(Fault.SHAPE, f"has a block size of {block}")
    return block


@shape_rule("Col2Im")
def columns_to_image(op: Op) -> Result:
    batch, values, count = op.shape(0, rank=3)
    image = sizes_for_shape(op, 1)
    try:
        block = op.integers_in(2)
    except Undetermined:
        op.unchecked()
        return batch, op.unknown_from(2), *image
    window = onnx_window(op, WindowKind.CONV, block)
    op.match(count, _count_blocks(op, window, image), Fault.SHAPE, "blocks", InputAxis(0, 2))
    return (
        batch,
        split_evenly(op, values, product(block), "cells of a block", InputAxis(0, 1)),
        *image,
    )


@layer_rule("Fold")
def fold(op: Op) -> Result:
    """PyTorch's Col2Im, which takes a single sample too. Input 1 holds the image's size."""
    *batch, values, count = op.shape(0, min_rank=2)
    window, image = op.attribute("window", Window), sizes_for_shape(op, 1)
    room, cells = _count_blocks(op, window, image), product(window.kernel)
    message = f"needs a multiple of {cells} channels, but gets {write_size(values)}"
    if op.require(divisible(values, cells), Fault.CHANNELS, message, InputAxis(0, len(batch))):
        message = f"gets {write_size(count)} blocks, but its output has room for {write_size(room)}"
        place = InputAxis(0, len(batch) + 1)
        if op.require(equal(count, room), Fault.SHAPE, message, place, actual=count, expected=room):
            return (*batch, values // cells, *image)
    return tuple(op.doubt() for _ in range(len(batch) + 3))


def _count_blocks(op: Op, window: Window, image: Shape) -> Size:
    if flaw := malformation(window):
        op.fail(Fault.SHAPE, flaw)
    if window.rank != len(image):
        op.fail(Fault.SHAPE, f"has {window.rank}-D blocks for a {len(image)}-D image")
    return product([window.place(axis, size).output for axis, size in enumerate(image)])


@layer_rule("Unfold")
def unfold(op: Op) -> Result:
    shape, window = shape_and_window(op)
    is_sample = lacks_batch(op, 4)
    batch, channels, *places = slide(op, (1, *shape) if is_sample else shape, window, False)
    op.step.fact = None  # which would describe spatial axes that the output lacks
    output = batch, channels * product(window.kernel), product(places)
    return without_batch(op, output) if is_sample else output


@layer_rule("Patches")
def patches(op: Op) -> Result:
    window, own = op.attribute("window", Window), op.shape()
    shape = (1, *own) if len(own) == window.rank + 1 else own
    channels = shape[channel_axis(op, shape)] * product(window.kernel) if len(shape) > 1 else None
    output = slide(op, shape, window, op.flag("channels_last"), channels)
    return output if shape is own else without_batch(op, output)


@layer_rule("PixelShuffle")
def pixel_shuffle(op: Op) -> Result:
    (shape, channels, axes), block = _shuffled_axes(op), op.integer("block")
    sizes = {axis: shape[axis] * block for axis in axes}
    return replaced(
        shape, sizes | {channels: divided_axis(op, shape, channels, block**2, Fault.CHANNELS)}
    )


@layer_rule("PixelUnshuffle")
def pixel_unshuffle(op: Op) -> Result:
    (shape, channels, axes), block = _shuffled_axes(op), op.integer("block")
    sizes = {axis: divided_axis(op, shape, axis, block, Fault.SHAPE) for axis in axes}
    return replaced(shape, sizes | {channels: shape[channels] * block**2})


def _shuffled_axes(op: Op) -> tuple[Shape, int, tuple[int, ...]]:
    """The shape, its channel axis and its two spatial ones. PyTorch takes any axes before them."""
    is_last, is_torch = op.flag("channels_last"), op.node.origin.framework is Framework.PYTORCH
    is_loose = is_torch and op.input(0).shape is not None
    shape = op.shape(0, min_rank=3) if is_loose else op.shape(0, rank=4)
    last = len(shape) - 1
    axes = (last - 2, last - 1) if is_last else (last - 1, last)
    op.note(Resizes(axes))
    return shape, last if is_last else last - 2, axes


@layer_rule("SpaceToBatch")
def space_to_batch(op: Op) -> Result:
    shape, blocks, margins = _blocks_and_margins(op)
    sizes = [
        tidied(split_evenly(op, tidied(shape[axis] + margin), block, "blocks", InputAxis(0, axis)))
        for axis, (block, margin) in enumerate(zip(blocks, margins, strict=True), 1)
    ]
    return (shape[0] * product(blocks), *sizes, *shape[len(blocks) + 1 :])


@layer_rule("BatchToSpace")
def batch_to_space(op: Op) -> Result:
    shape, blocks, margins = _blocks_and_margins(op)
    sizes = [split_evenly(op, shape[0], product(blocks), "blocks", InputAxis(0, 0))]
    for axis, (block, margin) in enumerate(zip(blocks, margins, strict=True), 1):
        size = tidied(shape[axis] * block - margin)
        message = f"crops {write_size(margin)} cells from axis {axis}, which has fewer"
        fits = op.require(at_least(size, 0), Fault.WINDOW, message, InputAxis(0, axis))
        sizes.append(size if fits else op.doubt())
    return (*sizes, *shape[len(sizes) :])


def _blocks_and_margins(op: Op) -> tuple[Shape, tuple[int, ...], list[Size]]:
    """The input's shape, each axis's block, and the cells that it gains or loses in all."""
    blocks, sides = op.integers_in(1), op.sizes_in(2)
    if len(sides) != 2 * len(blocks):
        op.fail(Fault.SHAPE, f"has {len(sides)} margins for {len(blocks)} blocked axes")
    margins = [before + after for before, after in zip(sides[::2], sides[1::2], strict=True)]
    return op.shape(0, min_rank=len(blocks) + 1), blocks, margins

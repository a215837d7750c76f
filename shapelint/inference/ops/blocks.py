"""Operators that trade spatial cells for channels, or channels for cells."""

from __future__ import annotations

from shapelint.graph import WindowKind
from shapelint.graph.refusals import malformation
from shapelint.symbolic import Size, product

from ..analysis import Fault, Place
from ..contracts import split_evenly
from ..facts import Resizes
from ..op import Op, Undetermined
from ..registry import Result, shape_rule
from .reshaping import sizes_for_shape
from .windows import onnx_window


@shape_rule("DepthToSpace")
def depth_to_space(op: Op) -> Result:
    (batch, channels, height, width), block = op.shape(0, rank=4), _block_size(op)
    op.note(Resizes((2, 3)))
    cells = f"cells ({block}×{block})"
    depth = split_evenly(op, channels, block * block, cells, Place(0, 1), fault=Fault.CHANNELS)
    return batch, depth, height * block, width * block


@shape_rule("SpaceToDepth")
def space_to_depth(op: Op) -> Result:
    shape, block = op.shape(0, rank=4), _block_size(op)
    op.note(Resizes((2, 3)))
    sizes = [split_evenly(op, shape[axis], block, "parts", Place(0, axis)) for axis in (2, 3)]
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
    if flaw := malformation(window):
        op.fail(Fault.SHAPE, flaw)
    if len(block) != len(image):
        op.fail(Fault.SHAPE, f"has {len(block)}-D blocks for a {len(image)}-D image")
    positions: list[Size] = [window.place(axis, size).output for axis, size in enumerate(image)]
    op.match(count, product(positions), Fault.SHAPE, "blocks", Place(0, 2))
    return batch, split_evenly(op, values, product(block), "cells of a block", Place(0, 1)), *image

"""Operators that pick some of a tensor's values. How many is often up to the data."""

from __future__ import annotations

import itertools

from shapelint.graph import dtype as types
from shapelint.symbolic import Size, all_of, at_least, at_most, product

from ..analysis import Fault, InputAxis
from ..arrays import take, trackable
from ..contracts import expect_input, replaced, with_size
from ..op import Op
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Tensor, write_size


def _numbers(tensor: Tensor) -> list[int | float] | None:
    """The values of `tensor`, if each is a plain number."""
    numbers = [value for value in tensor.values or () if isinstance(value, int | float)]
    return numbers if tensor.values is not None and len(numbers) == len(tensor.values) else None


@shape_rule("ArgMax", "ArgMin")
def position_of_extreme(op: Op) -> Result:
    shape = op.shape()
    axis = op.axis(op.integer("axis", 0), len(shape))
    kept = (1,) if op.integer("keepdims", 1) == 1 else ()
    return Tensor(shape[:axis] + kept + shape[axis + 1 :], types.INT64)


@shape_rule("TopK")
def top_k(op: Op) -> Result:
    source, shape = op.input(0), op.shape()
    axis = op.axis(op.integer("axis", -1), len(shape))
    count, size = op.size_in(1) if op.opset >= 10 else op.integer("k"), shape[axis]
    holds = all_of([at_least(count, 0), at_most(count, size)])
    message = f"takes the top {write_size(count)} of axis {axis}, which has {write_size(size)}"
    if not op.require(holds, Fault.SHAPE, message, InputAxis(0, axis), actual=size, expected=count):
        count = op.doubt()
    result, numbers = with_size(shape, axis, count), _numbers(source)
    if numbers is None or len(shape) != 1 or not isinstance(count, int):
        return [result, Tensor(result, types.INT64)]
    order = sorted(range(len(numbers)), key=numbers.__getitem__, reverse=op.flag("largest", True))
    return [
        Tensor(result, source.dtype, take(source, {0: order[:count]})),
        Tensor(result, types.INT64, tuple(order[:count])),
    ]


@shape_rule("NonZero")
def non_zero(op: Op) -> Result:
    source = op.input(0)
    if source.shape is None:
        return Tensor((op.unknown(), op.unknown_from(0)), types.INT64)
    shape = source.shape or (1,)  # as onnxruntime has it
    sizes, numbers = trackable(shape), _numbers(source)
    if sizes is not None and numbers is not None:
        cells = list(itertools.compress(itertools.product(*map(range, sizes)), numbers))
        values = tuple(cell[axis] for axis in range(len(shape)) for cell in cells)
        result = len(shape), len(cells)
        return Tensor(result, types.INT64, values if trackable(result) else None)
    # Before Range existed, torch wrote `arange(n)` as the nonzero cells of n ones.
    if source.span is not None and op.decide(at_least(source.span[0], 1)) is True:
        span = (0, shape[0] - 1) if len(shape) == 1 else None
        return Tensor((len(shape), product(shape)), types.INT64, None, span)
    return Tensor((len(shape), op.unknown_from(0)), types.INT64)


@shape_rule("Compress")
def compress(op: Op) -> Result:
    source, axis = op.input(0), op.optional_integer("axis")
    shape = op.shape(0, min_rank=1)
    if axis is None:
        shape, axis = (product(shape),), 0
    axis = op.axis(axis, len(shape))
    flags, size = _numbers(op.input(1)), shape[axis]
    if flags is None or op.decide(at_most(len(flags), size)) is not True:
        return with_size(shape, axis, op.unknown_from(1))
    chosen = [index for index, flag in enumerate(flags) if flag]
    values = take(source._replace(shape=shape), {axis: chosen})
    return Tensor(with_size(shape, axis, len(chosen)), source.dtype, values)


@shape_rule("Unique")
def unique(op: Op) -> Result:
    shape, axis = op.shape(), op.optional_integer("axis")
    if axis is None:
        shape, axis = (product(shape),), 0
    axis = op.axis(axis, len(shape))
    source, size = op.input(0)._replace(shape=shape), shape[axis]
    count: Size
    if isinstance(size, int) and trackable(shape) and _numbers(source) is not None:
        count = len({take(source, {axis: [index]}) for index in range(size)})
    else:
        count = op.data_dependent()
    lengths: tuple[Size, ...] = count, shape[axis], count
    return [with_size(shape, axis, count), *(Tensor((size,), types.INT64) for size in lengths)]


@shape_rule("NonMaxSuppression")
def non_max_suppression(op: Op) -> Result:
    batch, boxes, _ = op.shape(0, rank=3)
    expect_input(op, 0, "boxes", (None, None, 4))
    expect_input(op, 1, "scores", (batch, None, boxes))
    return Tensor((op.data_dependent(), 3), types.INT64)


@layer_rule("TopPositions")
def top_positions(op: Op) -> Result:
    """Without an axis it looks through each sample, and `pairs` adds the values."""
    shape, count, axis = op.shape(0, min_rank=1), op.integer("count"), op.optional_integer("axis")
    axis = None if axis is None else op.axis(axis, len(shape))
    cells = product(shape[1:]) if axis is None else shape[axis]
    op.require(at_least(cells, count), Fault.SHAPE, f"takes the top {count} of {write_size(cells)}")
    if axis is None:
        return (shape[0], 1 + op.flag("pairs"), count, *[1] * (len(shape) - 3))
    return replaced(shape, {axis: count})

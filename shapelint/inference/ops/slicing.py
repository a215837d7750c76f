"""Slice, whose ends count from either side and are clamped."""

from __future__ import annotations

from collections.abc import Sequence

from shapelint.symbolic import Expression, Size, at_least, at_most, ceil_divide, select
from shapelint.symbolic.step_functions import mapped, tidied

from ..analysis import Fault
from ..arrays import take
from ..op import Op
from ..registry import Result, shape_rule
from ..tensor import Tensor

# Exporters write "to the end" as a huge number. We take no axis to be this long.
_ENDLESS = 10**9
_LARGEST_INTEGERS = (2**31 - 1, 2**63 - 1)


def slice_axis(op: Op, size: Size, start: Size, end: Size, step: int) -> tuple[Size, Size]:
    """The first index and the length of `start:end:step` on an axis of this size."""
    if step < 0 and end in _LARGEST_INTEGERS:
        end = -_ENDLESS  # onnxruntime reads these as "to the end" in either direction
    start, end = _from_front(op, start, size), _from_front(op, end, size)
    if step > 0:
        first = start if op.decide(at_least(start, 0)) is True else op.maximum(start, 0)
        distance = _at_most(op, end, size) - first
    else:
        first = _at_most(op, op.maximum(start, 0), size - 1)
        distance = first - op.maximum(end, -1)
    if op.decide(at_least(distance, 0)) is not True:
        distance = op.maximum(distance, 0)
    return first, tidied(ceil_divide(distance, abs(step)))


def _from_front(op: Op, index: Size, size: Size) -> Size:
    if isinstance(index, int) and abs(index) >= _ENDLESS:
        return size if index > 0 else -1
    # tf2onnx ends a crop at `-cells`, or at a huge number for the sizes that leave none to crop.
    if isinstance(index, Expression) and (offset := mapped(index, _from_end)) is not None:
        return tidied(size + offset)
    is_from_front = op.decide(at_least(index, 0))
    if isinstance(is_from_front, bool):
        return index if is_from_front else index + size
    return select(is_from_front, index, index + size)


def _from_end(index: int) -> int | None:
    return 0 if index >= _ENDLESS else index if -_ENDLESS < index < 0 else None


def _at_most(op: Op, index: Size, limit: Size) -> Size:
    return index if op.decide(at_most(index, limit)) is True else op.minimum(index, limit)


@shape_rule("Slice")
def slice_op(op: Op) -> Result:
    source, shape = op.input(0), op.shape(0, min_rank=1)
    starts: Sequence[Size | None]
    ends: Sequence[Size | None]
    if op.opset < 10:
        starts, ends, axes = op.integers("starts"), op.integers("ends"), op.integers("axes", ())
    else:
        starts, ends = op.values_in(1), op.values_in(2)
        if op.has(3) and op.input(3).values is None:
            return tuple(op.unknown_from(3) for _ in shape)
        axes = op.integers_in(3) if op.has(3) else ()
    axes = op.axes(axes or tuple(range(len(starts))), len(shape))
    steps = op.values_in(4) if op.has(4) else [1] * len(starts)
    if not len(starts) == len(ends) == len(axes) == len(steps):
        op.fail(Fault.SHAPE, "has starts, ends, axes and steps of different lengths")
    if 0 in steps:
        op.fail(Fault.SHAPE, "has a step of 0")
    sizes = list(shape)
    indices: dict[int, Sequence[int]] = {}
    for axis, start, end, step in zip(axes, starts, ends, steps, strict=True):
        if start is None or end is None or not isinstance(step, int):
            sizes[axis] = op.unknown_from(1, 2, 4)
            continue
        first, length = slice_axis(op, shape[axis], start, end, step)
        sizes[axis] = length
        if isinstance(first, int) and isinstance(length, int):
            indices[axis] = range(first, first + length * step, step)
    values = take(source, indices) if len(indices) == len(axes) else None
    return Tensor(tuple(sizes), source.dtype, values)

"""Picking cells as NumPy and TensorFlow do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapelint.symbolic import Size, Source, all_of, at_least, at_most

from ...analysis import Fault, Place
from ...arrays import take
from ...op import Op, Undetermined
from ...registry import Result
from ...tensor import Shape, Tensor, write_size
from ..gathering import check_indices
from ..joining import broadcast
from ..slicing import slice_axis
from .common import layer_rule, replaced


@layer_rule("Subscript")
def subscript(op: Op) -> Result:
    """`key` holds integers, slices, None and an ellipsis. A string in it names an input."""
    shape = op.shape()
    sizes: list[Size] = []
    picked: dict[int, Sequence[int]] = {}
    axis = 0
    for item in _spelt_out(op, op.attribute("key", tuple), len(shape)):
        if item is None:
            sizes.append(1)
            continue
        first, length, step = _pick(op, item, shape[axis], axis)
        sizes += [length] if isinstance(item, slice) else []
        if isinstance(first, int) and isinstance(length, int):
            picked[axis] = range(first, first + length * step, step)
        axis += 1
    is_fixed = len(picked) == len(shape) and not op.step.violations
    return Tensor(tuple(sizes), 0, take(op.input(0), picked) if is_fixed else None)


@layer_rule("SliceBySize")
def slice_by_size(op: Op) -> Result:
    """A size of -1 takes all that is left."""
    starts, counts = op.sizes_in(1), op.sizes_in(2)
    shape = op.shape(0, rank=len(counts))
    if len(starts) != len(counts):
        op.fail(Fault.SHAPE, f"has {len(starts)} starts for {len(counts)} sizes")
    sizes = []
    for axis, (size, start, count) in enumerate(zip(shape, starts, counts, strict=True)):
        length = size - start if count == -1 else count
        message = f"slices to {write_size(start + length)} on axis {axis} of {write_size(size)}"
        holds = all_of([at_least(length, 0), at_most(start + length, size)])
        sizes.append(
            length if op.require(holds, Fault.SHAPE, message, Place(0, axis)) else op.doubt()
        )
    return tuple(sizes)


@layer_rule("GatherBatched")
def gather_batched(op: Op) -> Result:
    shared = op.integer("batch_dims")
    shape, indices = op.shape(0, min_rank=shared + 1), op.shape(1, min_rank=shared)
    axis = op.axis(op.integer("axis"), len(shape))
    for each in range(shared):
        op.match(indices[each], shape[each], Fault.SHAPE, f"rows of indices on axis {each}")
    return (*shape[:axis], *indices[shared:], *shape[axis + 1 :])


@layer_rule("TakeAlongAxis")
def take_along_axis(op: Op) -> Result:
    shape = op.shape()
    indices, axis = op.shape(1, rank=len(shape)), op.axis(op.integer("axis"), len(shape))
    result = broadcast(op, [replaced(shape, {axis: 1}), indices])
    op.step.fact = None
    return result


def _spelt_out(op: Op, key: tuple[Any, ...], rank: int) -> list[Any]:
    """The key with a whole slice for each axis that it leaves to an ellipsis or leaves off."""
    named = sum(item is not None and item is not ... for item in key)
    if named > rank or key.count(...) > 1:
        op.fail(Fault.SHAPE, f"indexes {named} axes, but the tensor has {rank}")
    at = key.index(...) if ... in key else len(key)
    return [*key[:at], *[slice(None)] * (rank - named), *key[at + 1 :]]


def _pick(op: Op, item: Any, size: Size, axis: int) -> tuple[Size, Size, int]:
    """The first index, the count and the step of one item of a key."""
    if not isinstance(item, slice):
        index = _number(op, item)
        check_indices(op, (index, index), (), size, axis)
        return index + size if isinstance(index, int) and index < 0 else index, 1, 1
    step = 1 if item.step is None else _number(op, item.step)
    if not isinstance(step, int):
        raise Undetermined
    if step == 0:
        op.fail(Fault.SHAPE, "has a step of 0")
    ends: Shape = (0, size) if step > 0 else (-1, -size - 1)
    start = ends[0] if item.start is None else _number(op, item.start)
    stop = ends[1] if item.stop is None else _number(op, item.stop)
    if (start, stop, step) == (0, size, 1):
        return 0, size, 1
    return (*slice_axis(op, size, start, stop, step), step)


def _number(op: Op, item: int | str) -> Size:
    if isinstance(item, int):
        return item
    index = op.node.inputs.index(item)
    if op.shape(index):  # an array of indices, which the backends read differently
        raise Undetermined
    value = op.values_in(index)[0]
    # An index from the data may be negative, which no fresh size is.
    return op.propagator.fresh(op.node, Source.UNKNOWN, None) if value is None else value

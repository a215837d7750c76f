"""Layers that join branches."""

from __future__ import annotations

from shapelint.symbolic import Size, equal

from ...analysis import Fault, Place
from ...arrays import concatenated
from ...facts import Joins
from ...op import Op, plainest
from ...registry import Result
from ...tensor import Shape, Tensor, write_shape
from ..arithmetic import where
from ..joining import broadcast
from .common import layer_rule, ranked_shape


@layer_rule("Merge")
def merge(op: Op) -> Result:
    shapes = _operands(op)
    if op.flag("is_exact"):
        return _agreeing(op, shapes)
    rank = max(map(len, shapes))
    if not op.flag("aligns_batch") or all(len(shape) in (0, rank) for shape in shapes):
        return broadcast(op, shapes)
    gaps = [rank - len(shape) for shape in shapes]
    lined_up = [(*s[:1], *[1] * gap, *s[1:]) for s, gap in zip(shapes, gaps, strict=True)]
    result = broadcast(op, lined_up)
    op.step.fact = None  # the axes did not meet as they stand in the inputs
    op.step.violations = tuple(
        each._replace(
            places=tuple(Place(index, axis and axis - gaps[index]) for index, axis in each.places)
        )
        for each in op.step.violations
    )
    return result


@layer_rule("Stack")
def stack(op: Op) -> Result:
    known = [each.shape for each in op.inputs if each and each.shape is not None] or [op.shape()]
    shape = _agreeing(op, [ranked_shape(op, len(known[0]), i) for i in range(len(op.inputs))])
    op.step.fact = None
    axis = op.axis(op.integer("axis"), len(shape) + 1)
    part, whole = ((*shape[:axis], count, *shape[axis:]) for count in (1, len(op.inputs)))
    parts = [op.input(index)._replace(shape=part) for index in range(len(op.inputs))]
    return Tensor(whole, values=None if op.step.violations else concatenated(parts, axis, whole))


@layer_rule("Select")
def select_rows(op: Op) -> Result:
    """TensorFlow 1's `where`, whose condition may be a vector that picks whole rows."""
    test, shape = op.shape(0), op.shape(1)
    if len(test) != 1 or len(shape) < 2:
        return where(op)
    rows = op.match(test[0], shape[0], Fault.MERGE, "rows", Place(0, 0), Place(1, 0))
    return Tensor((rows, *broadcast(op, [(), shape, op.shape(2)], False)[1:]), op.input(1).dtype)


@layer_rule("BatchDot")
def batch_dot(op: Op) -> Result:
    left, right = op.shape(0, min_rank=2), op.shape(1, min_rank=2)
    stated = op.integers("axes")
    mine, theirs = op.axis(stated[0], len(left)), op.axis(stated[1], len(right))
    if 0 in (mine, theirs):
        op.fail(Fault.SHAPE, "cannot take a dot product along the batch")
    places = Place(0, mine), Place(1, theirs)
    op.match(left[mine], right[theirs], Fault.MATMUL, "cells to pair up", *places)
    batch = broadcast(op, [left[:1], right[:1]])
    op.step.fact = None
    kept: list[Size] = [*left[1:mine], *left[mine + 1 :], *right[1:theirs], *right[theirs + 1 :]]
    return (*batch, *(kept or [1]))


def _operands(op: Op) -> list[Shape]:
    return [op.shape(index) for index in range(len(op.inputs) or 1)]


def _agreeing(op: Op, shapes: list[Shape]) -> Shape:
    """The one shape that all of `shapes` must be."""
    op.note(Joins())
    sizes = list(shapes[0])
    for index, shape in enumerate(shapes[1:], 1):
        message = (
            f"cannot join {write_shape(shapes[0])} with {write_shape(shape)}: they must be alike"
        )
        if len(shape) != len(sizes):
            op.fail(Fault.MERGE, message)
        for axis, (mine, theirs) in enumerate(zip(sizes, shape, strict=True)):
            places = Place(0, axis), Place(index, axis)
            holds = equal(mine, theirs)
            agrees = op.require(holds, Fault.MERGE, message, *places, actual=mine, expected=theirs)
            sizes[axis] = plainest(mine, theirs) if agrees else op.doubt()
    return tuple(sizes)

"""Writing into a tensor at indices, which have to lie inside it."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from math import prod

from shapelint.graph import DType
from shapelint.graph import dtype as types
from shapelint.symbolic import Expression, at_least, at_most

from ..analysis import Fault, InputAxis
from ..arrays import span_of, strides_of, trackable
from ..contracts import expect_input
from ..elements import cast
from ..op import Op
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Shape, Tensor, write_shape, write_size
from .gathering import check_indices, column_spans, gather_elements


@shape_rule("Scatter", "ScatterElements")
def scatter_elements(op: Op) -> Result:
    shape = op.shape()
    gather_elements(op)  # the indices answer to the same contract
    expect_input(op, 2, "updates", op.shape(1))
    sizes, count, indices = trackable(shape), trackable(op.shape(1)), _plain_indices(op)
    if sizes is None or count is None or indices is None:
        return shape
    axis = op.integer("axis", 0) % len(shape)
    cells = zip(itertools.product(*map(range, count)), indices, strict=True)
    targets = ((*cell[:axis], index, *cell[axis + 1 :]) for cell, index in cells)
    return _written(op, sizes, targets)


@shape_rule("ScatterND")
def scatter_nd(op: Op) -> Result:
    shape, count = op.shape(0), op.input(1).shape
    if not count or not isinstance(depth := count[-1], int):
        op.unchecked()
        return shape
    if depth > len(shape):
        op.fail(Fault.SHAPE, f"indexes {depth} axes, but {write_shape(shape)} has {len(shape)}")
    expect_input(op, 2, "updates", count[:-1] + shape[depth:])
    for axis, span in enumerate(column_spans(op, depth)):
        check_indices(op, span, count[:-1], shape[axis], axis)
    sizes, indices = trackable(shape), _plain_indices(op)
    if sizes is None or indices is None or not depth:
        return shape
    return _written(op, sizes, (indices[i : i + depth] for i in range(0, len(indices), depth)))


def _plain_indices(op: Op) -> tuple[int, ...] | None:
    """The indices, if the values that they lead to can be followed."""
    values = op.input(1).values
    if values is None or op.step.violations or op.text("reduction", "none") != "none":
        return None
    indices = tuple(value for value in values if isinstance(value, int))
    return indices if len(indices) == len(values) else None


def _written(op: Op, sizes: tuple[int, ...], targets: Iterable[tuple[int, ...]]) -> Result:
    """The data with the updates written, a run of them at each of `targets` in turn."""
    source = op.input(0)
    if not source.values:
        return sizes
    values, strides = list(source.values), strides_of(sizes)
    updates = itertools.chain(op.input(2).values or (), itertools.repeat(None))
    for target in targets:
        start = sum(index % sizes[axis] * strides[axis] for axis, index in enumerate(target))
        length = prod(sizes[len(target) :])
        values[start : start + length] = itertools.islice(updates, length)
    return Tensor(sizes, source.dtype, tuple(values))


@shape_rule("TensorScatter")
def tensor_scatter(op: Op) -> Result:
    shape = op.shape(0, min_rank=2)
    axis = op.axis(op.integer("axis", -2), len(shape))
    expect_input(op, 1, "an update", (*shape[:axis], None, *shape[axis + 1 :]))
    expect_input(op, 2, "write indices", shape[:1])
    length, room = op.shape(1, rank=len(shape))[axis], shape[axis]
    message = f"writes {write_size(length)} entries into a cache of {write_size(room)}"
    op.require(at_most(length, room), Fault.SHAPE, message, InputAxis(1, axis), actual=length)
    return shape


@shape_rule("OneHot")
def one_hot(op: Op) -> Result:
    shape = op.shape()
    axis = op.axis(op.integer("axis", -1), len(shape) + 1)
    stated = cast((op.input(1).values or (None,))[0], types.INT64, op.propagator.assumptions)
    depth = stated if isinstance(stated, int | Expression) else op.unknown_from(1)
    if not op.require(at_least(depth, 1), Fault.SHAPE, f"has a depth of {depth}"):
        depth = op.doubt()
    expect_input(op, 2, "off and on values", (2,))
    return Tensor((*shape[:axis], depth, *shape[axis:]), op.input(2).dtype)


@shape_rule("ReverseSequence")
def reverse_sequence(op: Op) -> Result:
    shape: Shape = op.shape(0, min_rank=2)
    batch, time = op.axes((op.integer("batch_axis", 1), op.integer("time_axis", 0)), len(shape))
    expect_input(op, 1, "sequence lengths", (shape[batch],))
    if (span := span_of(op.input(1))) is not None:
        message = f"reverses {write_size(span[1])} steps, but has {write_size(shape[time])}"
        op.require(at_most(span[1], shape[time]), Fault.SHAPE, message, InputAxis(0, time))
    return shape


@layer_rule("OneHot")
def one_hot_layer(op: Op) -> Result:
    shape = op.shape()
    axis = op.axis(op.integer("axis"), len(shape) + 1)
    return Tensor((*shape[:axis], op.size_in(1), *shape[axis:]), DType.UNKNOWN)

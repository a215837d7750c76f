"""Normalisations, whose weights have to fit the axes that they scale."""

from __future__ import annotations

from shapelint.graph import dtype as types
from shapelint.symbolic import any_of, equal

from ..analysis import Fault, Place
from ..contracts import expect_input, split_evenly, with_size
from ..op import Op
from ..registry import Result, shape_rule
from ..tensor import Shape, Tensor, write_shape
from ..traits import Trait


def per_channel(op: Op, shape: Shape, axis: int, *weights: int) -> Shape:
    """`shape`, held against the inputs that have one value for each entry of `axis`."""
    first, *others = weights
    (count,) = op.shape(first, rank=1)
    channels = op.match(shape[axis], count, Fault.CHANNELS, "channels", Place(0, axis))
    for index in others:
        expect_input(op, index, f"weights (input {index})", (count,), Fault.CHANNELS)
    return with_size(shape, axis, channels)


@shape_rule("BatchNormalization")
def batch_normalization(op: Op) -> Result:
    shape = op.shape(0, min_rank=1)
    if not op.flag("spatial", True):
        expect_input(op, 1, "a scale", shape[1:], Fault.CHANNELS)
    elif len(shape) > 1:
        shape = per_channel(op, shape, 1, 1, 2, 3, 4)
    return [shape, *[Tensor(op.input(3).shape, op.input(3).dtype)] * 4]


@shape_rule("InstanceNormalization")
def instance_normalization(op: Op) -> Result:
    return per_channel(op, op.shape(0, min_rank=3), 1, 1, 2)


@shape_rule("GroupNormalization")
def group_normalization(op: Op) -> Result:
    shape, groups = op.shape(0, min_rank=2), op.integer("num_groups")
    if op.opset >= 21:
        shape = per_channel(op, shape, 1, 1, 2)
    else:
        expect_input(op, 1, "a scale", (groups,), Fault.CHANNELS)
    split_evenly(op, shape[1], groups, "groups", Place(0, 1), fault=Fault.CHANNELS)
    return shape


@shape_rule("LayerNormalization", "RMSNormalization", "SimplifiedLayerNormalization")
def layer_normalization(op: Op) -> Result:
    shape = op.shape(0, min_rank=1)
    axis = op.axis(op.integer("axis", -1), len(shape))
    for index in (1, 2):
        if op.has(index) and not op.step.violations:
            shape = _scaled_by(op, shape, op.input(index).shape)
    statistics = (*shape[:axis], *[1] * (len(shape) - axis))
    dtype = op.input(0 if op.node.op == "LayerNormalization" else 1).dtype
    return [Tensor(shape, dtype), *[Tensor(statistics, op.integer("stash_type", types.FLOAT))] * 2]


def _scaled_by(op: Op, shape: Shape, weights: Shape | None) -> Shape:
    if weights is None:
        op.unchecked()
        return shape
    if len(weights) > len(shape):
        op.fail(Fault.SHAPE, f"has weights of {write_shape(weights)} for {write_shape(shape)}")
    sizes = list(shape)
    for axis, count in enumerate(weights, len(shape) - len(weights)):
        if op.decide(equal(count, 1)) is False:
            sizes[axis] = op.match(shape[axis], count, Fault.CHANNELS, "features", Place(0, axis))
        else:
            holds = any_of([equal(count, 1), equal(count, shape[axis])])
            op.require(holds, Fault.CHANNELS, "has weights that do not fit", Place(0, axis))
    return tuple(sizes)


@shape_rule("LRN", traits=Trait.KEEPS_SIGN)
def local_response_normalization(op: Op) -> Result:
    return op.shape(0, min_rank=3)


@shape_rule("LpNormalization", "LogCumSumExp")
def along_one_axis(op: Op) -> Result:
    shape = op.shape()
    op.axis(op.integer("axis", -1), len(shape))
    return shape


@shape_rule("MeanVarianceNormalization")
def mean_variance_normalization(op: Op) -> Result:
    shape = op.shape()
    op.axes(op.integers("axes", ()), len(shape))
    return shape

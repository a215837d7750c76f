"""Normalisations, whose weights have to fit the axes that they scale."""

from __future__ import annotations

from shapelint.graph import dtype as types
from shapelint.symbolic import Size, any_of, equal, product

from ..analysis import Fault, InputAxis
from ..contracts import (
    channel_axis,
    check_groups,
    expect_input,
    lacks_batch,
    split_evenly,
    with_size,
)
from ..op import Op
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Shape, Tensor, write_shape
from ..traits import Trait
from .weights import built_axes, count_parameters, count_weights, held_axis


def per_channel(op: Op, shape: Shape, axis: int, *weights: int) -> Shape:
    """`shape`, held against the inputs that have one value for each entry of `axis`."""
    first, *others = weights
    (count,) = op.shape(first, rank=1)
    channels = op.match(shape[axis], count, Fault.CHANNELS, "channels", InputAxis(0, axis))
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
    split_evenly(op, shape[1], groups, "groups", InputAxis(0, 1), fault=Fault.CHANNELS)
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
            sizes[axis] = op.match(
                shape[axis], count, Fault.CHANNELS, "features", InputAxis(0, axis)
            )
        else:
            holds = any_of([equal(count, 1), equal(count, shape[axis])])
            op.require(holds, Fault.CHANNELS, "has weights that do not fit", InputAxis(0, axis))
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


@layer_rule("Normalization")
def normalization(op: Op) -> Result:
    """It holds `vectors` weights for each position along `axes`, and `scalars` more."""
    is_sample = op.flag("takes_sample") and lacks_batch(op, op.integer("rank", 0) + 2)
    shape = op.shape() if is_sample else _normalized_shape(op)
    axes = op.axes(tuple(axis - is_sample for axis in op.integers("axes")), len(shape))
    if len(axes) == 1:
        sizes = [_held_vector(op, shape, axes[0])]
    else:
        pairs = zip(axes, op.attribute("sizes", tuple), strict=True)
        sizes = [held_axis(op, shape, axis, size, Fault.SHAPE) for axis, size in pairs]
    count_parameters(op, op.integer("vectors") * product(sizes) + op.integer("scalars", 0))
    if sizes:
        check_groups(op, sizes[0], op.integer("groups", 1), "channels", InputAxis(0, axes[0]))
    if not op.step.violations:
        return shape
    # The next layer is sized like this one, and would fail from the same cause.
    return tuple(op.doubt() if axis in axes else size for axis, size in enumerate(shape))


@layer_rule("PReLU")
def prelu(op: Op) -> Result:
    shape = op.shape(0, min_rank=1)
    shared, built = op.axes(op.integers("shared_axes"), len(shape)), built_axes(op, shape)
    slopes = [
        held_axis(op, shape, axis, built[axis], Fault.SHAPE)
        for axis in range(1, len(shape))
        if axis not in shared
    ]
    count_parameters(op, product(slopes))
    return tuple(op.doubt() for _ in shape) if op.step.violations else shape


def _normalized_shape(op: Op) -> Shape:
    rank = op.optional_integer("rank")
    if rank is None or (rank == 1 and len(op.shape()) == 2):  # BatchNorm1d takes vectors too
        return op.shape()
    return op.shape(0, rank=rank + 2)


def _held_vector(op: Op, shape: Shape, axis: int) -> Size:
    name, what = "in_features", "features"
    if op.flag("is_per_channel"):
        name, what = "in_channels", "channels" if len(shape) > 2 else what
    return op.weight_size(name, shape[axis], Fault.CHANNELS, what, InputAxis(0, axis))


@layer_rule("PerChannel")
def per_channel_op(op: Op) -> Result:
    """A bias or a batch norm: each further input holds one value for each channel."""
    shape = op.shape(0, min_rank=1 if op.flag("channels_last") else 2)
    axis = channel_axis(op, shape)
    for index in range(1, op.integer("vectors") + 1):
        shape = per_channel(op, shape, axis, index)
    count_weights(op)
    return [shape, *[Tensor(shape[axis : axis + 1])] * 2]


@layer_rule("ScaleAxes")
def scale_axes(op: Op) -> Result:
    """Scale and Bias, whose factors span `count` axes from `axis`, or are the second input."""
    shape = op.shape()
    given = op.shape(1) if op.has(1) else None
    count = op.integer("count") if given is None else len(given)
    first = op.axis(op.integer("axis"), len(shape)) if count else 0
    last = len(shape) if count < 0 else first + count
    if last > len(shape):
        op.fail(Fault.SHAPE, f"spans {count} axes from axis {first} of {write_shape(shape)}")
    sizes = [
        held_axis(op, shape, axis, (given and given[axis - first]) or None, Fault.CHANNELS)
        for axis in range(first, last)
    ]
    count_parameters(op, product(sizes) * (op.integer("vectors") - op.has(1)))
    return tuple(op.doubt() for _ in shape) if op.step.violations else shape

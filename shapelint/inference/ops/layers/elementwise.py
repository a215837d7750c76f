"""Layers that keep their input's shape."""

from __future__ import annotations

from shapelint.symbolic import Size, divisible, product

from ...analysis import Fault, Place
from ...op import Op
from ...registry import Result
from ...tensor import Shape, write_size
from .common import built_axes, count_parameters, held_axis, lacks_batch, layer_rule


@layer_rule("Elementwise")
def elementwise(op: Op) -> Result:
    shape = op.shape(0, rank=op.optional_integer("rank"))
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
    groups = op.integer("groups", 1)
    if groups > 1 and not op.step.violations:
        uneven = f"has {write_size(sizes[0])} channels, which do not split into {groups} groups"
        holds = divisible(sizes[0], groups)
        op.require(holds, Fault.CHANNELS, uneven, Place(0, axes[0]), actual=sizes[0])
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


@layer_rule("Declared")
def declared(op: Op) -> Result:
    """Shapes that a Lambda declares per sample. They hold only for the input it was written for."""
    own = op.input(0).shape or ()
    built = [op.propagator.built_size(op.node, f"axis {a}", size) for a, size in enumerate(own)]
    is_stale = tuple(built[1:]) != own[1:]
    batch = own[0] if own else op.unknown()
    # A size left open hides all that follows, as a layer with no rule does.
    op.step.is_supported = not any(None in shape for shape in op.attribute("shapes", tuple))
    return [
        (batch, *(op.unknown() if size is None or is_stale else size for size in shape))
        for shape in op.attribute("shapes", tuple)
    ]


def _normalized_shape(op: Op) -> Shape:
    rank = op.optional_integer("rank")
    if rank is None or (rank == 1 and len(op.shape()) == 2):  # BatchNorm1d takes vectors too
        return op.shape()
    return op.shape(0, rank=rank + 2)


def _held_vector(op: Op, shape: Shape, axis: int) -> Size:
    name, what = "in_features", "features"
    if op.flag("is_per_channel"):
        name, what = "in_channels", "channels" if len(shape) > 2 else what
    return op.weight_size(name, shape[axis], Fault.CHANNELS, what, Place(0, axis))

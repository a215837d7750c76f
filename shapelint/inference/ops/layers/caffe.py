"""The layers that only Caffe has."""

from __future__ import annotations

from shapelint.symbolic import Size, at_least, at_most, ceil_divide, equal, product

from ...analysis import Fault, Place
from ...op import Op
from ...registry import Result
from ...tensor import Shape, write_shape, write_size
from ...traits import Trait
from ..reshaping import reshape
from .common import count_parameters, held_axis, layer_rule, replaced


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


@layer_rule("ReshapeAxes", traits=Trait.RESHAPES | Trait.ADDS_AXIS | Trait.REARRANGES)
def reshape_axes(op: Op) -> Result:
    """`target` replaces `count` axes from `axis`. A 0 in it copies a size."""
    shape, axis, count = op.shape(), op.integer("axis"), op.integer("count")
    first = axis if axis >= 0 else len(shape) + axis + 1
    last = len(shape) if count < 0 else first + count
    stated = op.integers("target")
    if not 0 <= first <= last <= len(shape) or 0 in stated[len(shape) - first :]:
        op.fail(Fault.RESHAPE, f"names axes that {write_shape(shape)} lacks")
    target = [size or shape[index] for index, size in enumerate(stated, first)]
    return reshape(op, shape, (*shape[:first], *target, *shape[last:]))


@layer_rule("PyramidPool")
def pyramid_pool(op: Op) -> Result:
    """Each level pools to a grid twice as fine, with a padding that has to be below its kernel."""
    batch, channels, *sizes = op.shape(0, rank=4)
    grids = [1 << level for level in range(op.integer("levels"))]
    for axis, size in enumerate(sizes, 2):
        for grid in grids[1:]:
            kernel = ceil_divide(size, grid)
            holds = at_most((kernel * grid - size + 1) // 2, kernel - 1)
            message = f"cannot pool {write_size(size)} cells on axis {axis} into {grid} bins"
            op.require(holds, Fault.WINDOW, message, Place(0, axis), actual=size)
    return batch, channels * sum(grid * grid for grid in grids)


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


@layer_rule("Steps")
def steps(op: Op) -> Result:
    """A sequence as steps, samples and features. The layer is unrolled for one number of steps."""
    shape = op.shape(0, min_rank=3)
    for axis, (size, what) in enumerate(
        zip(op.shape(1, rank=2), ("steps", "samples"), strict=True)
    ):
        op.match(size, shape[axis], Fault.SHAPE, what, Place(1, axis), Place(0, axis))
    if op.has(2):
        op.match(op.shape(2, min_rank=1)[0], shape[1], Fault.SHAPE, "samples", Place(2, 0))
    length = shape[0] if op.step.violations else held_axis(op, shape, 0, None, Fault.SHAPE)
    return length, shape[1], product(shape[2:])


@layer_rule("ClassScore", traits=Trait.LOSS)
def class_score(op: Op) -> Result:
    """A loss or an accuracy, with a label for each set of scores along `axis`."""
    shape = op.shape(0, min_rank=1)
    axis, count = op.axis(op.integer("axis"), len(shape)), op.integer("count")
    message = f"takes the top {count} of {write_size(shape[axis])} classes"
    op.require(at_least(shape[axis], count), Fault.SHAPE, message, Place(0, axis))
    _match_targets(op, product(shape[:axis] + shape[axis + 1 :]), "labels")
    return [(), shape if op.text("second") == "scores" else (shape[axis],)]


@layer_rule("SampleScore", traits=Trait.LOSS)
def sample_score(op: Op) -> Result:
    """A loss with a target for each cell, or else for each sample."""
    shape = op.shape(0, min_rank=1)
    if op.flag("pairs_cells"):
        _match_targets(op, product(shape), "targets")
    if (last := op.input(len(op.inputs) - 1).shape) and not op.step.violations:
        op.match(last[0], shape[0], Fault.LOSS, "samples", Place(len(op.inputs) - 1, 0))
    return ()


def _match_targets(op: Op, wanted: Size, what: str) -> None:
    targets: Shape | None = op.input(1).shape
    if targets is None:
        op.unchecked()
        return
    count = product(targets)
    message = (
        f"needs {write_size(wanted)} {what} for {write_shape(op.shape())}, "
        f"but gets {write_shape(targets)}"
    )
    op.require(equal(count, wanted), Fault.LOSS, message, actual=count, expected=wanted)

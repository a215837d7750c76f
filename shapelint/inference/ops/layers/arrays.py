"""NumPy's and TensorFlow's functions, where they differ from ONNX's operators."""

from __future__ import annotations

from itertools import pairwise

from shapelint.symbolic import Size, at_least, ceil_divide, equal, product, total

from ...analysis import Fault, Place
from ...arrays import take
from ...op import Op, Undetermined
from ...registry import Output, Result
from ...tensor import Shape, Tensor, write_size
from ..joining import concatenate
from ..reshaping import sizes_for_shape
from ..slicing import slice_axis
from .common import layer_rule, replaced


@layer_rule("Ravel")
def ravel(op: Op) -> Result:
    return (product(op.shape()),)


@layer_rule("Tile")
def tile(op: Op) -> Result:
    shape, repeats = op.shape(), sizes_for_shape(op, 1)
    rank = max(len(shape), len(repeats))
    shape, repeats = ((1,) * (rank - len(each)) + each for each in (shape, repeats))
    return tuple(size * times for size, times in zip(shape, repeats, strict=True))


@layer_rule("Repeat")
def repeat(op: Op) -> Result:
    """One count serves every cell of the axis, or else each cell has its own."""
    shape, repeats = op.shape(), sizes_for_shape(op, 1)
    axis = op.axis(op.integer("axis"), len(shape))
    if len(repeats) == 1:
        return replaced(shape, {axis: shape[axis] * repeats[0]})
    op.match(shape[axis], len(repeats), Fault.SHAPE, f"cells on axis {axis}", Place(0, axis))
    return replaced(shape, {axis: total(repeats)})


@layer_rule("StackAlong")
def stack_along(op: Op) -> Result:
    shapes, axis = [op.shape(index) for index in range(len(op.inputs) or 1)], op.integer("axis")
    if min(map(len, shapes)) <= max(axis, 1):  # which NumPy first gives more axes
        raise Undetermined
    return concatenate(op, shapes, axis)


@layer_rule("Diagonal")
def diagonal(op: Op) -> Result:
    shape, offset = op.shape(), op.integer("offset")
    rows, columns = op.axes(op.integers("axes"), len(shape))
    length = op.minimum(shape[rows] + min(offset, 0), shape[columns] - max(offset, 0))
    kept = [size for axis, size in enumerate(shape) if axis not in (rows, columns)]
    return (*kept, op.maximum(length, 0))


@layer_rule("OneHot")
def one_hot(op: Op) -> Result:
    shape = op.shape()
    axis = op.axis(op.integer("axis"), len(shape) + 1)
    return (*shape[:axis], op.integer("depth"), *shape[axis:])


@layer_rule("SplitAt")
def split_at(op: Op) -> Result:
    shape = op.shape()
    axis = op.axis(op.integer("axis"), len(shape))
    edges: Shape = (0, *op.integers("cuts"), shape[axis])
    lengths = (slice_axis(op, shape[axis], start, end, 1)[1] for start, end in pairwise(edges))
    return [replaced(shape, {axis: length}) for length in lengths]


@layer_rule("SplitEvenly")
def split_evenly(op: Op) -> Result:
    """The first parts take a cell each of what does not divide."""
    shape, parts = op.shape(), len(op.node.outputs)
    axis = op.axis(op.integer("axis"), len(shape))
    return [replaced(shape, {axis: ceil_divide(shape[axis] - i, parts)}) for i in range(parts)]


@layer_rule("SplitInto")
def split_into(op: Op) -> Result:
    """A size of -1 takes what the others leave."""
    shape, sizes = op.shape(), op.integers("sizes")
    axis = op.axis(op.integer("axis"), len(shape))
    whole = shape[axis]
    rest = whole - sum(size for size in sizes if size >= 0)
    message = f"splits an axis of {write_size(whole)} into {list(sizes)}"
    holds = at_least(rest, 0) if -1 in sizes else equal(rest, 0)
    if not op.require(holds, Fault.SHAPE, message, Place(0, axis), actual=whole):
        return [replaced(shape, {axis: op.doubt()}) for _ in sizes]
    return [replaced(shape, {axis: rest if size < 0 else size}) for size in sizes]


@layer_rule("Unstack")
def unstack(op: Op) -> Result:
    """Without `count` we know only of the outputs that other layers read."""
    shape, count = op.shape(), len(op.node.outputs)
    axis = op.axis(op.integer("axis"), len(shape))
    size = shape[axis]
    holds = equal(size, count) if "count" in op.attributes else at_least(size, count)
    message = f"unstacks {count} tensors from axis {axis}, which has {write_size(size)} cells"
    is_sound = op.require(holds, Fault.SHAPE, message, Place(0, axis), actual=size, expected=count)
    rest = (*shape[:axis], *shape[axis + 1 :])
    outputs: list[Output] = [
        Tensor(rest, 0, take(op.input(0), {axis: [index]}) if is_sound else None)
        for index in range(count)
    ]
    return outputs


@layer_rule("Contract")
def contract(op: Op) -> Result:
    return _contracted(op, op.integers("left"), op.integers("right"))


@layer_rule("Dot")
def dot(op: Op) -> Result:
    left, right = op.shape(0), op.shape(1)
    if not left or not right:
        return left + right
    return _contracted(op, (-1,), (max(len(right) - 2, 0),))


def _contracted(op: Op, left_axes: tuple[int, ...], right_axes: tuple[int, ...]) -> Shape:
    left, right = op.shape(0), op.shape(1)
    mine, theirs = op.axes(left_axes, len(left)), op.axes(right_axes, len(right))
    if len(mine) != len(theirs):
        op.fail(Fault.SHAPE, f"pairs {len(mine)} axes with {len(theirs)}")
    for a, b in zip(mine, theirs, strict=True):
        op.match(left[a], right[b], Fault.MATMUL, f"cells on axis {a}", Place(0, a), Place(1, b))
    kept: list[Size] = [size for axis, size in enumerate(left) if axis not in mine]
    return (*kept, *(size for axis, size in enumerate(right) if axis not in theirs))

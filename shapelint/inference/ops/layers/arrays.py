"""NumPy's and TensorFlow's functions, where they differ from ONNX's operators."""

from __future__ import annotations

from itertools import accumulate, pairwise

from shapelint.graph import DType
from shapelint.symbolic import Size, at_least, ceil_divide, equal, product, total

from ...analysis import Fault, Place
from ...arrays import span_of, stretched, take
from ...op import Op, Undetermined
from ...registry import NEWEST_OPSET, Output, Result, find_rule
from ...tensor import Shape, Tensor, write_shape, write_size
from ...traits import Trait
from ..joining import concatenate, stretch_to
from ..reshaping import sizes_for_shape
from ..slicing import slice_axis
from .common import layer_rule, replaced


@layer_rule("AlongAxis")
def along_axis(op: Op) -> Result:
    """Another `operator`, whose axis is computed. That comes as one more input."""
    axis = op.size_in(len(op.inputs) - 1)
    domain, name = op.attribute("operator", tuple)
    rule = find_rule(domain, name, NEWEST_OPSET)
    if rule is None or not isinstance(axis, int):
        raise Undetermined
    op.inputs, op.attributes = op.inputs[:-1], {**op.attributes, "axis": axis}
    return rule(op)


@layer_rule("Ravel")
def ravel(op: Op) -> Result:
    return (product(op.shape()),)


@layer_rule("Tile", traits=Trait.REARRANGES)
def tile(op: Op) -> Result:
    shape, repeats = op.shape(), sizes_for_shape(op, 1)
    rank = max(len(shape), len(repeats))
    shape, repeats = ((1,) * (rank - len(each)) + each for each in (shape, repeats))
    tiled = tuple(size * times for size, times in zip(shape, repeats, strict=True))
    return Tensor(tiled, values=stretched(op.input(0), tiled), span=span_of(op.input(0)))


@layer_rule("BroadcastTo", traits=Trait.EXPANDS | Trait.REARRANGES)
def broadcast_to(op: Op) -> Result:
    """Unlike ONNX's Expand, it gives the very shape that the second input holds."""
    source, shape = op.input(0), sizes_for_shape(op, 1)
    stretch_to(op, 0, shape, Fault.SHAPE)
    values = None if op.step.violations else stretched(source, shape)
    return Tensor(shape, values=values, span=span_of(source))


@layer_rule("Fill")
def fill(op: Op) -> Result:
    """The inputs are the value and the shape."""
    shape, value = sizes_for_shape(op, 1), op.input(0)
    return Tensor(shape, values=stretched(value, shape) if value.shape == () else None)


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
    return Tensor((*shape[:axis], op.size_in(1), *shape[axis:]), DType.UNKNOWN)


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
    """The second input holds the sizes, of which a -1 takes what the others leave."""
    shape, sizes = op.shape(), op.sizes_in(1)
    axis = op.axis(op.integer("axis"), len(shape))
    whole, start = shape[axis], total([])
    rest = whole - total([size for size in sizes if size != -1])
    message = f"splits an axis of {write_size(whole)} into {write_shape(sizes).replace('×', ' + ')}"
    holds = at_least(rest, 0) if -1 in sizes else equal(rest, 0)
    if not op.require(holds, Fault.SHAPE, message, Place(0, axis), actual=whole):
        return [replaced(shape, {axis: op.doubt()}) for _ in sizes]
    lengths = [rest if size == -1 else size for size in sizes]
    return [_part(op, axis, *ends) for ends in pairwise(accumulate(lengths, initial=start))]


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


def _part(op: Op, axis: int, start: Size, end: Size) -> Tensor:
    cells = range(start, end) if isinstance(start, int) and isinstance(end, int) else None
    is_tracked = cells and cells.start >= 0 and op.decide(at_least(op.shape()[axis], end)) is True
    values = take(op.input(0), {axis: cells}) if cells and is_tracked else None
    return Tensor(replaced(op.shape(), {axis: end - start}), values=values)


def _contracted(op: Op, left_axes: tuple[int, ...], right_axes: tuple[int, ...]) -> Shape:
    left, right = op.shape(0), op.shape(1)
    mine, theirs = op.axes(left_axes, len(left)), op.axes(right_axes, len(right))
    if len(mine) != len(theirs):
        op.fail(Fault.SHAPE, f"pairs {len(mine)} axes with {len(theirs)}")
    for a, b in zip(mine, theirs, strict=True):
        op.match(left[a], right[b], Fault.MATMUL, f"cells on axis {a}", Place(0, a), Place(1, b))
    kept: list[Size] = [size for axis, size in enumerate(left) if axis not in mine]
    return (*kept, *(size for axis, size in enumerate(right) if axis not in theirs))

"""Layers that rearrange axes."""

from __future__ import annotations

from shapelint.graph import Dimension
from shapelint.symbolic import Size, equal, product

from ...analysis import Fault
from ...arrays import transposed
from ...inputs import identifier
from ...op import Op
from ...registry import Result
from ...tensor import Shape, Tensor
from ...traits import Trait
from ..reshaping import flatten, permute, reshape
from .common import layer_rule, ranked_shape


@layer_rule("Flatten", traits=Trait.REARRANGES)
def flatten_layer(op: Op) -> Result:
    shape = op.shape(0, min_rank=1)
    if len(shape) == 1 and op.flag("pads_vectors"):
        return shape[0], 1
    return flatten(op, shape, op.integer("start"), op.integer("end"))


@layer_rule("Reshape", traits=Trait.RESHAPES | Trait.ADDS_AXIS | Trait.REARRANGES)
def reshape_layer(op: Op) -> Result:
    stated, shape = op.attribute("target", tuple), op.input(0).shape
    if op.flag("keeps_batch"):
        stated = (None, *stated)
    known = shape or tuple(op.unknown() for _ in stated)
    target = [_target_size(op, known, axis, size) for axis, size in enumerate(stated)]
    if shape is None:
        op.unchecked()
        return tuple(op.unknown() if size == -1 else size for size in target)
    return reshape(op, shape, target)


@layer_rule("Unflatten", traits=Trait.RESHAPES | Trait.ADDS_AXIS | Trait.REARRANGES)
def unflatten(op: Op) -> Result:
    shape = op.shape(0, min_rank=1)
    axis = op.axis(op.integer("axis"), len(shape))
    return reshape(op, shape, (*shape[:axis], *op.integers("sizes"), *shape[axis + 1 :]))


@layer_rule("Permute", traits=Trait.REARRANGES)
def permute_layer(op: Op) -> Result:
    order = op.integers("order")
    return permute(op, ranked_shape(op, len(order)), order)


@layer_rule("PermuteBy", traits=Trait.REARRANGES)
def permute_by(op: Op) -> Result:
    """The second input holds the order."""
    order = op.integers_in(1)
    shape = permute(op, ranked_shape(op, len(order)), order)
    return Tensor(shape, values=transposed(op.input(0), order))


@layer_rule("SwapAxes", traits=Trait.REARRANGES)
def swap_axes(op: Op) -> Result:
    shape = op.shape()
    first, second = (op.axis(axis, len(shape)) for axis in op.integers("axes"))
    swapped = {first: second, second: first}
    return permute(op, shape, [swapped.get(axis, axis) for axis in range(len(shape))])


@layer_rule("MoveAxes", traits=Trait.REARRANGES)
def move_axes(op: Op) -> Result:
    shape = op.shape()
    sources, targets = (op.axes(op.integers(name), len(shape)) for name in ("sources", "targets"))
    if len(sources) != len(targets):
        op.fail(Fault.SHAPE, f"moves {len(sources)} axes to {len(targets)} places")
    order = [axis for axis in range(len(shape)) if axis not in sources]
    for target, source in sorted(zip(targets, sources, strict=True)):
        order.insert(target, source)
    return permute(op, shape, order)


@layer_rule("Squeeze", traits=Trait.REARRANGES)
def squeeze_if_one(op: Op) -> Result:
    """PyTorch's, which leaves an axis alone unless it is 1."""
    shape = op.shape()
    axes = op.axes(op.integers("axes", tuple(range(len(shape)))), len(shape))
    is_one = {axis: op.decide(equal(shape[axis], 1)) for axis in axes}
    if not all(isinstance(answer, bool) for answer in is_one.values()):
        op.unchecked()
        return None
    return tuple(size for axis, size in enumerate(shape) if not is_one.get(axis))


@layer_rule("ConformRank", traits=Trait.REARRANGES)
def conform_rank(op: Op) -> Result:
    """A Keras model drops or adds a last axis of 1, where that gives the rank of its input."""
    shape, rank = op.input(0).shape or (), op.integer("rank")
    if len(shape) == rank + 1 and shape[-1] == 1:
        return shape[:-1]
    return (*shape, 1) if len(shape) == rank - 1 and op.flag("ends_in_one") else op.input(0)


@layer_rule("RepeatVector")
def repeat_vector(op: Op) -> Result:
    batch, features = op.shape(0, rank=2)
    return batch, op.integer("times"), features


@layer_rule("FoldTime")
def fold_time(op: Op) -> Result:
    shape = op.shape(0, min_rank=2)
    return (product(shape[:2]), *shape[2:])


@layer_rule("UnfoldTime")
def unfold_time(op: Op) -> Result:
    """The first input is the sequence that was folded; the others are what became of it."""
    leading = op.shape(0, min_rank=2)[:2]
    results = [op.input(index) for index in range(1, len(op.inputs))]
    return [Tensor(each.shape and (*leading, *each.shape[1:]), each.dtype) for each in results]


def _target_size(op: Op, shape: Shape, axis: int, size: Dimension) -> Size:
    """A name is an input's. In first place, any other name or None is the batch."""
    if isinstance(size, int):
        return shape[axis] if size == 0 and op.flag("copies_zeros") and axis < len(shape) else size
    names = op.propagator.scenario.names
    if size is not None and identifier(size) in names:
        return names[identifier(size)]
    if axis == 0:
        return shape[0]
    if size is not None:
        op.fail(Fault.SHAPE, f"reshapes to the size {size}, which no input has")
    return -1

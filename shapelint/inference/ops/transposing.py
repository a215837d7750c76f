"""Operators that put the axes in another order."""

from __future__ import annotations

from collections.abc import Sequence

from ..analysis import Fault
from ..arrays import transposed
from ..contracts import ranked_shape
from ..facts import Permutes
from ..op import Op
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Shape, Tensor, write_shape
from ..traits import Trait


def permute(op: Op, shape: Shape, order: Sequence[int]) -> Shape:
    if len(order) != len(shape):
        op.fail(
            Fault.SHAPE, f"reorders {len(order)} axes, but gets {len(shape)} ({write_shape(shape)})"
        )
    order = op.axes(tuple(order), len(shape))
    op.note(Permutes(order))
    return tuple([shape[axis] for axis in order])


@shape_rule("Transpose", traits=Trait.REARRANGES)
def transpose(op: Op) -> Result:
    source, order = op.input(0), op.integers("perm", ())
    shape = op.shape(0, rank=len(order) if order and source.shape is None else None)
    order = order or tuple(reversed(range(len(shape))))
    return Tensor(permute(op, shape, order), source.dtype, transposed(source, order), source.span)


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

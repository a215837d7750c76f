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


def _transposed(op: Op, order: tuple[int, ...]) -> Tensor:
    source, shape = op.input(0), permute(op, ranked_shape(op, len(order)), order)
    return Tensor(shape, source.dtype, transposed(source, order), source.span)


@shape_rule("Transpose", traits=Trait.REARRANGES)
def transpose(op: Op) -> Result:
    return _transposed(op, op.integers("perm", ()) or tuple(reversed(range(len(op.shape())))))


@layer_rule("Permute", traits=Trait.REARRANGES)
def permute_layer(op: Op) -> Result:
    """A second input holds the `order`, if it is not fixed."""
    return _transposed(op, op.integers_in(1) if op.has(1) else op.integers("order"))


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

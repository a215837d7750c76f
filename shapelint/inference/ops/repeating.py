"""Operators that repeat a tensor's values to fill a larger shape."""

from __future__ import annotations

from shapelint.graph import LAYER
from shapelint.symbolic import any_of, equal, total

from ..analysis import Fault, InputAxis
from ..arrays import span_of, stretched
from ..contracts import replaced
from ..op import Op
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Shape, Tensor, write_shape
from ..traits import Trait
from .formulas import size_of
from .joining import broadcast_shapes, stretch_to
from .reshaping import sizes_for_shape, unchecked_target


@shape_rule("Expand", traits=Trait.EXPANDS | Trait.REARRANGES)
def expand(op: Op) -> Result:
    advice = "write 1 to keep an axis: ONNX's Expand does not take PyTorch's -1"
    shape = broadcast_shapes(op, [op.shape(), sizes_for_shape(op, 1, advice * op.is_in_onnx_file)])
    # The second shape is what that input holds, so its axes are not the input's own.
    op.step.violations = tuple(
        each._replace(places=tuple(place for place in each.places if place.input == 0))
        for each in op.step.violations
    )
    return _repeated(op, shape)


@shape_rule("Tile", since=6, traits=Trait.REARRANGES)
@layer_rule("Tile", traits=Trait.REARRANGES)
def tile(op: Op) -> Result:
    """ONNX's needs a count for each axis. Ours puts 1s before the shorter list, as NumPy does."""
    repeats = sizes_for_shape(op, 1)
    shape = op.shape(0, rank=None if op.node.domain == LAYER else len(repeats))
    rank = max(len(shape), len(repeats))
    shape, repeats = ((1,) * (rank - len(each)) + each for each in (shape, repeats))
    return _repeated(op, tuple(size * times for size, times in zip(shape, repeats, strict=True)))


@layer_rule("BroadcastTo", traits=Trait.EXPANDS | Trait.REARRANGES)
def broadcast_to(op: Op) -> Result:
    """Unlike ONNX's Expand, it gives the very shape that the second input holds."""
    shape = sizes_for_shape(op, 1)
    stretch_to(op, 0, shape, Fault.SHAPE)
    return _repeated(op, shape)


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
    op.match(shape[axis], len(repeats), Fault.SHAPE, f"cells on axis {axis}", InputAxis(0, axis))
    return replaced(shape, {axis: total(repeats)})


@layer_rule("Stretch", traits=Trait.EXPANDS | Trait.REARRANGES)
def stretch(op: Op) -> Result:
    """`expand`: only an axis of 1 grows, and -1 keeps an axis as it is."""
    source, target = op.input(0), [size_of(op, each) for each in op.attribute("sizes", tuple)]
    if source.shape is None:
        return unchecked_target(op, target)
    shape, new = source.shape, len(target) - len(source.shape)
    message = f"cannot expand {write_shape(shape)} to {write_shape(target)}"
    if new < 0 or -1 in target[:new] or any(isinstance(n, int) and n < -1 for n in target):
        op.fail(Fault.SHAPE, message)
    for axis, size in enumerate(shape):
        wanted = target[new + axis] = size if target[new + axis] == -1 else target[new + axis]
        holds = any_of([equal(size, wanted), equal(size, 1)])
        if not op.require(
            holds, Fault.SHAPE, message, InputAxis(0, axis), actual=size, expected=wanted
        ):
            target[new + axis] = op.doubt()
    return _repeated(op, tuple(target))


@layer_rule("RepeatVector")
def repeat_vector(op: Op) -> Result:
    batch, features = op.shape(0, rank=2)
    return batch, op.integer("times"), features


def _repeated(op: Op, shape: Shape) -> Tensor:
    source = op.input(0)
    values = None if op.step.violations else stretched(source, shape)
    return Tensor(shape, source.dtype, values, span_of(source))

"""Operators that lay the same values out in another shape."""

from __future__ import annotations

from collections.abc import Sequence

from shapelint.graph import Dimension
from shapelint.symbolic import Predicate, Size, Source, at_least, divisible, equal, product
from shapelint.symbolic.products import cancel, equal_products

from ..analysis import Fault, InputAxis
from ..facts import Reshapes
from ..inputs import identifier
from ..op import Op, Undetermined
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Basis, Shape, Tensor, write_shape, write_size
from ..traits import Trait
from .formulas import size_of, value_of


def reshape(op: Op, shape: Shape, target: Sequence[Size]) -> Shape:
    """The first input's new shape. One entry of `target` may be -1, for "the rest"."""
    target = op.setting("shape", tuple(target))
    op.note(Reshapes(target))
    stated = [size for size in target if size != -1]
    if len(stated) < len(target) - 1 or any(isinstance(s, int) and s < 0 for s in stated):
        op.fail(Fault.RESHAPE, f"has the target {list(target)}, but only one size may be -1")
    keeps_batch = len(shape) > 1 and target[:1] in (shape[:1], (-1,))
    places = [InputAxis(0, axis) for axis in range(keeps_batch, len(shape))]
    have, want = cancel(shape, stated)
    if len(stated) == len(target):
        holds = equal_products(have, want, op.propagator.assumptions.ranges)
    elif op.node in op.propagator.flattens and len(target) == 2 and target[0] == -1:
        holds = equal(product(shape[1:]), target[1])
        have, want = [shape[0]], []
    else:
        holds = divisible(product(have), product(want))

    def message() -> str:
        return f"cannot reshape {write_shape(shape)} to {write_shape(tuple(target))}"

    if holds is not True:
        is_per_sample = keeps_batch and -1 not in target[1:]
        actual, expected = (
            product(each[1:]) if is_per_sample else None for each in (shape, target)
        )
        if not op.require(holds, Fault.RESHAPE, message, *places, actual=actual, expected=expected):
            return tuple(op.doubt() for _ in target)
    return tuple([product(have) // product(want) if size == -1 else size for size in target])


def unchecked_target(op: Op, target: Sequence[Size | None]) -> Shape:
    """The new shape of an input that has no known one, where a -1 could be any size."""
    op.unchecked()
    return tuple(op.unknown() if size is None or size == -1 else size for size in target)


def flatten(op: Op, shape: Shape, start: int, end: int) -> Shape:
    """Merge the axes from `start` to `end`, both included."""
    start, end = op.axis(start, len(shape)), op.axis(end, len(shape))
    if start > end:
        op.fail(Fault.SHAPE, f"flattens from axis {start} back to axis {end}")
    op.note(Reshapes(None))
    return (*shape[:start], product(shape[start : end + 1]), *shape[end + 1 :])


def _relaid(op: Op, shape: Shape) -> Tensor:
    source = op.input(0)
    values = source.values
    if values is not None and (op.step.violations or product(shape) != len(values)):
        values = None
    return Tensor(shape, source.dtype, values, source.span, None, source.basis)


def without_unknown_axes(op: Op, shape: Shape) -> Shape:
    """What is left when input 1 says only at run time which axes go: the rank."""
    count = len(op.values_in(1))
    if not 0 < count <= len(shape):
        raise Undetermined
    return tuple(op.unknown_from(1) for _ in shape[count:])


def _axes(op: Op) -> tuple[int, ...] | None:
    """The `axes` that are an attribute before opset 13, and an input since."""
    if op.has(1):
        return op.integers_in(1)
    return op.integers("axes") if "axes" in op.attributes else None


@shape_rule("Reshape", traits=Trait.RESHAPES | Trait.ADDS_AXIS | Trait.REARRANGES)
def reshape_op(op: Op) -> Result:
    shape = op.input(0).shape
    values: list[Size | None] = op.values_in(1) if op.opset >= 5 else [*op.integers("shape")]
    if 0 in values and op.integer("allowzero", 0) != 1:
        if shape is not None and 0 in values[len(shape) :]:
            op.fail(Fault.RESHAPE, f"copies with a 0 an axis that {write_shape(shape)} lacks")
        values = [(shape[i] if shape else None) if v == 0 else v for i, v in enumerate(values)]
    if shape is None:
        return unchecked_target(op, values)
    target = [op.unknown_from(1) if size is None else size for size in values]
    if None in values and op.input(1).basis is not Basis.DATA:
        op.unchecked()
    if values.count(None) == 1 and -1 not in values and 0 not in values:
        # Whatever the one unknown size is, it has to be the rest.
        rest = target[values.index(None)]
        stated = [size for size in target if size is not rest]
        have, want = cancel(shape, stated)
        if op.decide(divisible(product(have), product(want))) is True:
            target[values.index(None)] = product(have) // product(want)
    return _relaid(op, reshape(op, shape, target))


@shape_rule("Flatten", traits=Trait.REARRANGES)
def flatten_op(op: Op) -> Result:
    shape, axis = op.shape(), op.integer("axis", 1)
    if axis != len(shape):
        axis = op.axis(axis, len(shape))
    op.note(Reshapes(None))
    return _relaid(op, (product(shape[:axis]), product(shape[axis:])))


@shape_rule("Squeeze", traits=Trait.REARRANGES)
def squeeze(op: Op) -> Result:
    if op.has(1) and None in op.values_in(1):
        return without_unknown_axes(op, op.shape())
    shape, axes = op.shape(), _axes(op)
    if not axes:
        is_one = [op.decide(equal(size, 1)) for size in shape]
        if not all(isinstance(answer, bool) for answer in is_one):
            raise Undetermined
        axes = tuple(axis for axis, answer in enumerate(is_one) if answer)
    axes = tuple({op.axis(axis, len(shape)) for axis in axes})
    for axis in axes:
        if (size := shape[axis]) != 1:
            message = (
                f"squeezes axis {axis} of {write_shape(shape)}, which is {write_size(size)}, not 1"
            )
            if not op.require(
                equal(size, 1), Fault.SHAPE, message, InputAxis(0, axis), actual=size, expected=1
            ):
                raise Undetermined
    return _relaid(op, tuple([size for axis, size in enumerate(shape) if axis not in axes]))


@shape_rule("Unsqueeze", traits=Trait.ADDS_AXIS | Trait.REARRANGES)
def unsqueeze(op: Op) -> Result:
    if op.has(1) and None in (stated := op.values_in(1)):
        return tuple(op.unknown_from(1) for _ in range(len(op.shape()) + len(stated)))
    shape, axes = list(op.shape()), _axes(op)
    if axes is None:
        op.fail(Fault.SHAPE, "lacks its axes")
    for axis in sorted(op.axes(axes, len(shape) + len(axes))):
        shape.insert(axis, 1)
    return _relaid(op, tuple(shape))


def sizes_for_shape(op: Op, index: int, advice: str = "") -> Shape:
    """The sizes that an input holds, none of which may be negative."""
    sizes = op.sizes_in(index)
    for size in sizes:
        if not op.require(
            at_least(size, 0), Fault.SHAPE, f"asks for a size of {size}", advice=advice
        ):
            raise Undetermined
    return sizes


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
        return unchecked_target(op, target)
    return reshape(op, shape, target)


@layer_rule("Unflatten", traits=Trait.RESHAPES | Trait.ADDS_AXIS | Trait.REARRANGES)
def unflatten(op: Op) -> Result:
    shape = op.shape(0, min_rank=1)
    axis = op.axis(op.integer("axis"), len(shape))
    return reshape(op, shape, (*shape[:axis], *op.integers("sizes"), *shape[axis + 1 :]))


@layer_rule("ConformRank", traits=Trait.REARRANGES)
def conform_rank(op: Op) -> Result:
    """A Keras model drops or adds a last axis of 1, where that gives the rank of its input."""
    shape, rank = op.input(0).shape or (), op.integer("rank")
    if len(shape) == rank + 1 and shape[-1] == 1:
        return shape[:-1]
    return (*shape, 1) if len(shape) == rank - 1 and op.flag("ends_in_one") else op.input(0)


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


@layer_rule("Ravel")
def ravel(op: Op) -> Result:
    return (product(op.shape()),)


@layer_rule("Rows", traits=Trait.REARRANGES)
def rows(op: Op) -> Result:
    """The first input cut into rows as long as the second's, as TFLite's dense layer reads it.

    Where that cannot be done each sample becomes a row, which the dense layer then refuses.
    """
    shape, width = op.shape(0, min_rank=1), op.shape(1, rank=2)[1]
    op.note(Reshapes(None))
    if shape[-1] == width:
        return product(shape[:-1]), width
    holds = width != 0 and op.decide(divisible(product(shape), width))
    if holds is False or product(shape[1:]) == width:
        return shape[0], product(shape[1:])
    op.require(holds, Fault.RESHAPE, f"cannot cut {write_shape(shape)} into rows of {width}")
    return product(shape) // width, width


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


@layer_rule("View", traits=Trait.RESHAPES | Trait.ADDS_AXIS | Trait.REARRANGES)
def view(op: Op) -> Result:
    source = op.input(0)
    formulas = op.attribute("sizes", tuple)
    target = [size_of(op, each) for each in formulas]
    if source.shape is None:
        return unchecked_target(op, target)
    if any(value_of(op, each) is None for each in formulas):
        op.unchecked()
    return _relaid(op, reshape(op, source.shape, target))


@layer_rule("Squeeze", "SqueezeOnes", traits=Trait.REARRANGES)
def squeeze_ones(op: Op) -> Result:
    """PyTorch's, which drops those of `axes`, or of all axes, that are 1.

    Where the rank hangs on an input's size, source (`SqueezeOnes`) goes on for the sizes above 1.
    """
    shape, kept = op.shape(), []
    axes = op.axes(op.integers("axes", tuple(range(len(shape)))), max(len(shape), 1))
    for axis, size in enumerate(shape):
        is_one = axis in axes and op.decide(equal(size, 1))
        if isinstance(is_one, Predicate):
            sources = {symbol.source for symbol in is_one.symbols}
            if op.node.op == "Squeeze" or sources != {Source.INPUT}:
                raise Undetermined
            op.require(at_least(size, 2), Fault.GUARD, "drops an axis at these sizes")
        if is_one is not True:
            kept.append(size)
    return _relaid(op, tuple(kept))

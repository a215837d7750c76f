"""Operators that lay the same values out in another shape."""

from __future__ import annotations

from collections.abc import Sequence

from shapelint.symbolic import Size, at_least, divisible, equal, product
from shapelint.symbolic.products import cancel, equal_products

from ..analysis import Fault, Place
from ..arrays import span_of, stretched, transposed
from ..facts import Permutes, Reshapes
from ..op import Op, Undetermined
from ..registry import Result, shape_rule
from ..tensor import Basis, Shape, Tensor, write_shape, write_size
from ..traits import Trait
from .joining import broadcast


def reshape(op: Op, shape: Shape, target: Sequence[Size]) -> Shape:
    """The first input's new shape. One entry of `target` may be -1, for "the rest"."""
    target = op.setting("shape", tuple(target))
    op.note(Reshapes(target))
    stated = [size for size in target if size != -1]
    if len(stated) < len(target) - 1 or any(isinstance(s, int) and s < 0 for s in stated):
        op.fail(Fault.RESHAPE, f"has the target {list(target)}, but only one size may be -1")
    keeps_batch = len(shape) > 1 and target[:1] in (shape[:1], (-1,))
    places = [Place(0, axis) for axis in range(keeps_batch, len(shape))]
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


def flatten(op: Op, shape: Shape, start: int, end: int) -> Shape:
    """Merge the axes from `start` to `end`, both included."""
    start, end = op.axis(start, len(shape)), op.axis(end, len(shape))
    if start > end:
        op.fail(Fault.SHAPE, f"flattens from axis {start} back to axis {end}")
    op.note(Reshapes(None))
    return (*shape[:start], product(shape[start : end + 1]), *shape[end + 1 :])


def permute(op: Op, shape: Shape, order: Sequence[int]) -> Shape:
    if len(order) != len(shape):
        op.fail(
            Fault.SHAPE, f"reorders {len(order)} axes, but gets {len(shape)} ({write_shape(shape)})"
        )
    order = op.axes(tuple(order), len(shape))
    op.note(Permutes(order))
    return tuple([shape[axis] for axis in order])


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
        op.unchecked()
        return tuple(op.unknown() if size is None or size == -1 else size for size in values)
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
                equal(size, 1), Fault.SHAPE, message, Place(0, axis), actual=size, expected=1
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


@shape_rule("Transpose", traits=Trait.REARRANGES)
def transpose(op: Op) -> Result:
    source, order = op.input(0), op.integers("perm", ())
    shape = op.shape(0, rank=len(order) if order and source.shape is None else None)
    order = order or tuple(reversed(range(len(shape))))
    return Tensor(permute(op, shape, order), source.dtype, transposed(source, order), source.span)


@shape_rule("Expand", traits=Trait.EXPANDS | Trait.REARRANGES)
def expand(op: Op) -> Result:
    source = op.input(0)
    advice = "write 1 to keep an axis: ONNX's Expand does not take PyTorch's -1"
    shape = broadcast(op, [op.shape(), sizes_for_shape(op, 1, advice * op.is_in_onnx_file)])
    op.step.fact = None
    # The second shape is what that input holds, so its axes are not the input's own.
    op.step.violations = tuple(
        each._replace(places=tuple(place for place in each.places if place.input == 0))
        for each in op.step.violations
    )
    values = None if op.step.violations else stretched(source, shape)
    return Tensor(shape, source.dtype, values, span_of(source))


@shape_rule("Tile", since=6, traits=Trait.REARRANGES)
def tile(op: Op) -> Result:
    source, repeats = op.input(0), sizes_for_shape(op, 1)
    shape = tuple(a * b for a, b in zip(op.shape(0, rank=len(repeats)), repeats, strict=True))
    return Tensor(shape, source.dtype, stretched(source, shape), span_of(source))


def sizes_for_shape(op: Op, index: int, advice: str = "") -> Shape:
    """The sizes that an input holds, none of which may be negative."""
    sizes = op.sizes_in(index)
    for size in sizes:
        if not op.require(
            at_least(size, 0), Fault.SHAPE, f"asks for a size of {size}", advice=advice
        ):
            raise Undetermined
    return sizes

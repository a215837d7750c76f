"""Tensors that meet, by broadcasting or side by side."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from shapelint.symbolic import (
    Size,
    Source,
    all_of,
    any_of,
    at_least,
    equal,
    select,
    symbols_of,
    total,
)
from shapelint.symbolic.size import Extreme, sole_factor
from shapelint.symbolic.step_functions import tidied

from ..analysis import Fault, InputAxis
from ..arrays import concatenated, span_of
from ..contracts import ranked_shape
from ..facts import Joins
from ..op import Op, Undetermined, plainest
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Shape, Tensor, write_shape, write_size


def broadcast(op: Op, shapes: Sequence[Shape], is_arithmetic: bool = True) -> Shape:
    """The shape in which the node's inputs, of these shapes, meet cell by cell."""
    op.note(Joins(None, is_arithmetic))
    return broadcast_shapes(op, shapes)


def broadcast_shapes(op: Op, shapes: Sequence[Shape]) -> Shape:
    """The shape that `shapes` broadcast to. Each is that of an input, in order, or a part of it."""
    result = shapes[0]
    for index in range(1, len(shapes)):
        other = shapes[index]
        if other == result or not other:
            continue
        sizes = list(other[: -len(result) or None] + result if len(other) > len(result) else result)
        for back in range(min(len(result), len(other)), 0, -1):
            mine, theirs = result[-back], other[-back]
            if mine == 1:
                sizes[-back] = theirs
            elif theirs not in (1, mine):
                sizes[-back] = _broadcast_axis(op, shapes, index, back, mine)
        result = tuple(sizes)
    return result


def _broadcast_axis(op: Op, shapes: Sequence[Shape], index: int, back: int, mine: Size) -> Size:
    """Where input `index` meets those before it, on the axis that is `back` from the end."""
    theirs = shapes[index][-back]
    first = next(i for i, shape in enumerate(shapes) if len(shape) >= back and shape[-back] != 1)
    places = [InputAxis(each, len(shapes[each]) - back) for each in (first, index)]
    message = _mismatch(shapes[first], shapes[index], mine, theirs, places[0].axis)
    return broadcast_sizes(op, mine, theirs, Fault.MERGE, message, *places)


def broadcast_sizes(
    op: Op, mine: Size, theirs: Size, fault: Fault, message: Callable[[], str], *places: InputAxis
) -> Size:
    """The size of an axis on which two meet, which must agree unless one of them is 1."""
    mine_is_one, theirs_is_one = op.decide(equal(mine, 1)), op.decide(equal(theirs, 1))
    is_same = op.decide(equal(mine, theirs))
    holds = any_of([is_same, mine_is_one, theirs_is_one])
    if not op.require(holds, fault, message, *places, actual=mine, expected=theirs):
        return op.doubt()
    sources = {symbol.source for symbol in symbols_of(mine) | symbols_of(theirs)}
    if Source.DOUBT in sources:
        return op.doubt()
    if is_same is True or (mine_is_one is False and theirs_is_one is False):
        return plainest(mine, theirs)
    if mine_is_one is False or theirs_is_one is True:
        return mine
    if theirs_is_one is False or mine_is_one is True:
        return theirs
    if sources != {Source.INPUT}:
        for whole, cut in ((mine, theirs), (theirs, mine)):
            if _is_capped(cut, whole):  # as a mask is, at `mask[:length]`
                return whole
        return op.unknown() if Source.UNKNOWN in sources else op.data_dependent()
    if op.decide(at_least(op.minimum(mine, theirs), 1)) is True:
        return op.maximum(mine, theirs)
    return select(mine_is_one, theirs, mine)


def _is_capped(cut: Size, whole: Size) -> bool:
    least = sole_factor(cut)
    is_least = isinstance(least, Extreme) and not least.is_max
    rest = {*least.operands} - {whole} if is_least and isinstance(least, Extreme) else {0}
    return all(isinstance(each, int) and each > 0 for each in rest)


def stretch_to(op: Op, index: int, shape: Shape, fault: Fault = Fault.MERGE) -> None:
    """Demand that an input, such as a bias, broadcasts to `shape` without changing it."""
    own = op.input(index).shape
    if own is None:
        op.unchecked()
        return

    def message() -> str:
        return f"cannot stretch its input {index} ({write_shape(own)}) to {write_shape(shape)}"

    op.require(len(own) <= len(shape), fault, message)
    for back, (size, wanted) in enumerate(zip(reversed(own), reversed(shape), strict=False), 1):
        holds = any_of([equal(size, wanted), equal(size, 1)])
        op.require(
            holds, fault, message, InputAxis(0, len(shape) - back), actual=wanted, expected=size
        )


def concatenate(op: Op, shapes: Sequence[Shape], axis: int, inputs: Sequence[int] = ()) -> Shape:
    """`shapes` joined along `axis`. They are those of these `inputs`, or else of all in order."""
    inputs = inputs or range(len(shapes))
    first = shapes[0]
    for other in shapes:
        if len(other) != len(first):
            op.fail(
                Fault.MERGE,
                f"gets {write_shape(first)} and {write_shape(other)}: "
                f"{len(first)} axes against {len(other)}",
            )
    axis = op.axis(op.setting("axis", axis), len(first))
    op.note(Joins(axis))
    return tuple(
        tidied(total([shape[axis] for shape in shapes]))
        if each == axis
        else _agreed(op, shapes, each, inputs)
        for each in range(len(first))
    )


def _agreed(op: Op, shapes: Sequence[Shape], axis: int, inputs: Sequence[int]) -> Size:
    size = shapes[0][axis]
    for index, shape in zip(inputs, shapes, strict=True):
        if (other := shape[axis]) != size:
            message = _mismatch(shapes[0], shape, size, other, axis)
            places = InputAxis(inputs[0], axis), InputAxis(index, axis)
            holds = equal(size, other)
            if not op.require(holds, Fault.MERGE, message, *places, actual=size, expected=other):
                return op.doubt()
            size = plainest(size, other)
    return size


def _mismatch(left: Shape, right: Shape, mine: Size, theirs: Size, axis: int) -> Callable[[], str]:
    return lambda: (
        f"gets {write_shape(left)} and {write_shape(right)}: "
        f"{write_size(mine)} against {write_size(theirs)} on axis {axis}"
    )


def _shapes_of_one_rank(op: Op) -> list[Shape]:
    """The shape of every input, where one that has none takes the rank of the first that has."""
    rank = next((len(each.shape) for each in op.inputs if each and each.shape is not None), None)
    return [ranked_shape(op, rank, index) for index in range(len(op.inputs) or 1)]


@shape_rule("Concat")
def concat(op: Op) -> Result:
    tensors = [op.input(index) for index in range(len(op.inputs) or 1)]
    shapes = _shapes_of_one_rank(op)
    axis = op.integer("axis", 1 if op.opset < 4 else None)
    shape = concatenate(op, shapes, axis)
    if op.step.violations:
        return shape
    values = concatenated(tensors, axis % len(shape), shape)
    return Tensor(shape, tensors[0].dtype, values, None if values else _joint_span(op, tensors))


def _joint_span(op: Op, tensors: list[Tensor]) -> tuple[Size, Size] | None:
    spans = [span for tensor in tensors if tensor.holds_indices and (span := span_of(tensor))]
    sizes = (size for tensor in tensors for size in tensor.shape or (0,))
    if len(spans) < len(tensors) or op.decide(all_of(at_least(n, 1) for n in sizes)) is not True:
        return None
    return op.minimum(*(low for low, _ in spans)), op.maximum(*(high for _, high in spans))


@layer_rule("Merge")
def merge(op: Op) -> Result:
    shapes = _operands(op)
    if op.flag("is_exact"):
        return _agreeing(op, shapes)
    rank = max(map(len, shapes))
    if not op.flag("aligns_batch") or all(len(shape) in (0, rank) for shape in shapes):
        return broadcast(op, shapes)
    gaps = [rank - len(shape) for shape in shapes]
    lined_up = [(*s[:1], *[1] * gap, *s[1:]) for s, gap in zip(shapes, gaps, strict=True)]
    result = broadcast_shapes(op, lined_up)  # the axes did not meet as they stand in the inputs
    op.step.violations = tuple(
        each._replace(
            places=tuple(
                InputAxis(index, axis and axis - gaps[index]) for index, axis in each.places
            )
        )
        for each in op.step.violations
    )
    return result


@layer_rule("Stack")
def stack(op: Op) -> Result:
    shape = _agreeing(op, _shapes_of_one_rank(op))
    op.step.fact = None
    axis = op.axis(op.integer("axis"), len(shape) + 1)
    part, whole = ((*shape[:axis], count, *shape[axis:]) for count in (1, len(op.inputs)))
    parts = [op.input(index)._replace(shape=part) for index in range(len(op.inputs))]
    return Tensor(whole, values=None if op.step.violations else concatenated(parts, axis, whole))


def _operands(op: Op) -> list[Shape]:
    return [op.shape(index) for index in range(len(op.inputs) or 1)]


def _agreeing(op: Op, shapes: list[Shape]) -> Shape:
    """The one shape that all of `shapes` must be."""
    op.note(Joins())
    sizes = list(shapes[0])
    for index, shape in enumerate(shapes[1:], 1):
        message = (
            f"cannot join {write_shape(shapes[0])} with {write_shape(shape)}: they must be alike"
        )
        if len(shape) != len(sizes):
            op.fail(Fault.MERGE, message)
        for axis, (mine, theirs) in enumerate(zip(sizes, shape, strict=True)):
            places = InputAxis(0, axis), InputAxis(index, axis)
            holds = equal(mine, theirs)
            agrees = op.require(holds, Fault.MERGE, message, *places, actual=mine, expected=theirs)
            sizes[axis] = plainest(mine, theirs) if agrees else op.doubt()
    return tuple(sizes)


@layer_rule("StackAlong")
def stack_along(op: Op) -> Result:
    shapes, axis = _operands(op), op.integer("axis")
    if min(map(len, shapes)) <= max(axis, 1):  # which NumPy first gives more axes
        raise Undetermined
    return concatenate(op, shapes, axis)

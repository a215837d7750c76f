"""Tensors that meet, by broadcasting or side by side, and one that is split."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from shapelint.symbolic import (
    Size,
    Source,
    all_of,
    any_of,
    at_least,
    ceil_divide,
    divisible,
    equal,
    select,
    symbols_of,
    total,
)
from shapelint.symbolic.step_functions import tidied

from ..analysis import Fault, Place
from ..arrays import concatenated, span_of, take
from ..facts import Joins
from ..op import Op, Undetermined, plainest
from ..registry import Output, Result, shape_rule
from ..tensor import Shape, Tensor, write_shape, write_size
from ..traits import Trait


def broadcast(op: Op, shapes: Sequence[Shape], is_arithmetic: bool = True) -> Shape:
    """The shape that `shapes`, those of the node's inputs in order, broadcast to."""
    op.note(Joins(None, is_arithmetic))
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
    places = [Place(each, len(shapes[each]) - back) for each in (first, index)]
    message = _mismatch(shapes[first], shapes[index], mine, theirs, places[0].axis)
    return broadcast_sizes(op, mine, theirs, Fault.MERGE, message, *places)


def broadcast_sizes(
    op: Op, mine: Size, theirs: Size, fault: Fault, message: Callable[[], str], *places: Place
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
        return op.unknown() if Source.UNKNOWN in sources else op.data_dependent()
    if op.decide(at_least(op.minimum(mine, theirs), 1)) is True:
        return op.maximum(mine, theirs)
    return select(mine_is_one, theirs, mine)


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
        op.require(holds, fault, message, Place(0, len(shape) - back), actual=wanted, expected=size)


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
            places = Place(inputs[0], axis), Place(index, axis)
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


@shape_rule("Concat")
def concat(op: Op) -> Result:
    tensors = [op.input(index) for index in range(len(op.inputs) or 1)]
    rank = next((len(tensor.shape) for tensor in tensors if tensor.shape is not None), None)
    shapes = [
        op.shape(index, rank=rank) if tensor.shape is None else tensor.shape
        for index, tensor in enumerate(tensors)
    ]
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


@shape_rule("Split", traits=Trait.SPLITS)
def split(op: Op) -> Result:
    source, shape = op.input(0), op.shape()
    axis = op.axis(op.integer("axis", 0), len(shape))
    outputs: list[Output] = []
    start: Size = 0
    for size in _split_sizes(op, shape[axis], Place(0, axis)):
        values = None
        if isinstance(start, int) and isinstance(size, int) and not op.step.violations:
            values = take(source, {axis: range(start, start + size)})
        outputs.append(Tensor((*shape[:axis], size, *shape[axis + 1 :]), source.dtype, values))
        start += size
    return outputs


def _split_sizes(op: Op, whole: Size, place: Place) -> Shape:
    count = len(op.node.outputs)
    sizes = op.sizes_in(1) if op.has(1) else op.integers("split", ())
    lead = f"splits an axis of {write_size(whole)} into"
    if sizes:
        if len(sizes) != count or any(isinstance(size, int) and size < 0 for size in sizes):
            op.fail(Fault.SHAPE, f"has {count} outputs, but the sizes {list(sizes)}")
        holds, message = (
            all_of([equal(total(sizes), whole), *(at_least(size, 0) for size in sizes)]),
            f"{lead} parts of {' + '.join(map(write_size, sizes))}",
        )
    elif count == 0:
        raise Undetermined
    elif "num_outputs" in op.attributes:
        part = ceil_divide(whole, count)
        sizes = (*[part] * (count - 1), whole - part * (count - 1))
        holds = at_least(sizes[-1], 0)
        message = f"{lead} {count} parts, and runs out before the last"
    else:
        sizes = (whole // count,) * count
        holds, message = divisible(whole, count), f"{lead} {count} equal parts"
    if op.require(holds, Fault.SHAPE, message, place, actual=whole, expected=total(sizes)):
        return sizes
    return tuple(op.doubt() for _ in sizes)

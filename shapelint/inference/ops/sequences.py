"""Sequences and optionals. An optional is treated as what it holds."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from shapelint.graph import Input
from shapelint.graph import dtype as types
from shapelint.limits import MAX_TRACKED_VALUES
from shapelint.symbolic import (
    Size,
    Source,
    all_of,
    at_least,
    at_most,
    ceil_divide,
    divisible,
    equal,
    symbols_of,
    total,
)

from ..analysis import Fault, InputAxis
from ..arrays import concatenated, take
from ..branch_merge import Blend
from ..contracts import with_size
from ..op import Op, Undetermined
from ..registry import Result, shape_rule
from ..subgraphs import differ_in_type
from ..tensor import Items, Shape, Tensor, write_size
from ..traits import Trait
from .joining import concatenate


def _sequence(items: Items, dtype: int = types.UNDEFINED) -> Tensor:
    return Tensor(None, items.typical.dtype if items.typical else dtype, items=items)


def _listing(op: Op, tensors: Sequence[Tensor]) -> Tensor:
    each = tuple(tensors) if len(tensors) <= MAX_TRACKED_VALUES else None
    return _sequence(Items(each, _typical(op, tensors), len(tensors)))


def _typical(op: Op, tensors: Sequence[Tensor]) -> Tensor | None:
    blend = Blend(
        lambda a, b: a if a == b else op.data_dependent(), lambda a, b: a if a == b else None
    )
    return reduce(blend.tensors, tensors) if tensors else None


def _may_vary(size: Size) -> bool:
    """Whether the items of a sequence may differ in what their typical one has as `size`."""
    return any(symbol.source in (Source.DATA, Source.UNKNOWN) for symbol in symbols_of(size))


def _items(op: Op) -> Items:
    items = op.input(0).items
    if items is None:
        if op.input(0).shape is not None and op.is_in_onnx_file:
            op.fail(Fault.TYPE, "gets a tensor, where it takes a sequence")
        raise Undetermined
    return items


def _position(op: Op, index: int, length: Size, last: Size) -> int | None:
    """The position in an input, counted from the front, where it and `length` are numbers."""
    (position, *_) = op.values_in(index) or [None]
    if position is None:
        return None
    holds = all_of([at_least(position, -length), at_most(position, last)])
    message = f"names item {write_size(position)} of a sequence of {write_size(length)}"
    if not op.require(holds, Fault.SHAPE, message):
        raise Undetermined
    if not isinstance(position, int) or not isinstance(length, int):
        return None
    return position + length if position < 0 else position


@shape_rule("SequenceEmpty")
def sequence_empty(op: Op) -> Result:
    return _sequence(Items((), None, 0), op.integer("dtype", types.FLOAT))


@shape_rule("SequenceConstruct")
def sequence_construct(op: Op) -> Result:
    return _listing(op, [op.input(index) for index in range(len(op.inputs))])


@shape_rule("SequenceLength", traits=Trait.READS_SHAPE)
def sequence_length(op: Op) -> Result:
    items = op.input(0).items
    return Tensor((), types.INT64, None if items is None else (items.length,))


@shape_rule("SequenceInsert")
def sequence_insert(op: Op) -> Result:
    (each, typical, length), new = _items(op), op.input(1)
    if clash := differ_in_type(op, op.input(0).dtype, new.dtype):
        op.fail(Fault.TYPE, f"inserts {clash[1]} into a sequence of {clash[0]}")
    position = _position(op, 2, length, length) if op.has(2) else length
    typical = _typical(op, [typical, new] if typical else [new])
    if each is None or not isinstance(position, int) or len(each) == MAX_TRACKED_VALUES:
        return _sequence(Items(None, typical, length + 1))
    return _sequence(Items((*each[:position], new, *each[position:]), typical, length + 1))


@shape_rule("SequenceErase")
def sequence_erase(op: Op) -> Result:
    each, typical, length = _items(op)
    if not op.require(at_least(length, 1), Fault.SHAPE, "erases from an empty sequence"):
        return None
    position = _position(op, 1, length, length - 1) if op.has(1) else length - 1
    if each is None or not isinstance(position, int):
        return _sequence(Items(None, typical, length - 1))
    return _listing(op, each[:position] + each[position + 1 :])


@shape_rule("SequenceAt")
def sequence_at(op: Op) -> Result:
    each, typical, length = _items(op)
    position = _position(op, 1, length, length - 1)
    if each is not None and position is not None:
        return each[position]
    if typical is None or typical.shape is None:
        return None
    shape = tuple(op.data_dependent() if _may_vary(size) else size for size in typical.shape)
    return Tensor(shape, typical.dtype)


@shape_rule("ConcatFromSequence")
def concat_from_sequence(op: Op) -> Result:
    (each, typical, length), stacks = _items(op), op.flag("new_axis")
    if not op.require(at_least(length, 1), Fault.SHAPE, "joins an empty sequence"):
        return None
    if typical is None or typical.shape is None:
        raise Undetermined
    axis = op.axis(op.integer("axis"), len(typical.shape) + stacks)

    def widened(shape: Shape) -> Shape:
        return (*shape[:axis], 1, *shape[axis:]) if stacks else shape

    if each is None:
        shape = widened(typical.shape)
        size = op.data_dependent() if _may_vary(shape[axis]) else shape[axis] * length
        return Tensor(with_size(shape, axis, size), typical.dtype)
    parts = [item._replace(shape=widened(item.shape or ())) for item in each]
    shape = concatenate(op, [part.shape or () for part in parts], axis, [0] * len(parts))
    op.step.fact = None
    values = None if op.step.violations else concatenated(parts, axis, shape)
    return Tensor(shape, typical.dtype, values)


@shape_rule("SplitToSequence")
def split_to_sequence(op: Op) -> Result:
    source, shape = op.input(0), op.shape()
    axis = op.axis(op.integer("axis", 0), len(shape))
    # The specification ignores `keepdims` once there is a split; onnxruntime, only for a list.
    drops_axis = not op.flag("keepdims", True) and (not op.has(1) or not op.shape(1))
    if drops_axis and op.has(1):
        op.match(op.size_in(1), 1, Fault.SHAPE, "cell in each part, to drop the axis")

    def part(size: Size, start: Size | None = None) -> Tensor:
        values = None
        if isinstance(start, int) and isinstance(size, int):
            values = take(source, {axis: range(start, start + size)})
        kept = () if drops_axis else (size,)
        return Tensor(shape[:axis] + kept + shape[axis + 1 :], source.dtype, values)

    sizes = _part_sizes(op, shape[axis], InputAxis(0, axis))
    if isinstance(sizes, _Parts):
        return _sequence(Items(None, part(sizes.size), sizes.number))
    return _listing(op, [part(size, total(sizes[:index])) for index, size in enumerate(sizes)])


class _Parts(NamedTuple):
    """Parts too many to list, or of a number that we do not know."""

    number: Size
    size: Size


def _part_sizes(op: Op, whole: Size, place: InputAxis) -> list[Size] | _Parts:
    if op.has(1) and (stated := op.shape(1)):
        if op.input(1).values is None:
            return _Parts(stated[0], op.unknown_from(1))
        sizes = list(op.sizes_in(1))
        holds = all_of([equal(total(sizes), whole), *(at_least(size, 0) for size in sizes)])
        written = " + ".join(map(write_size, sizes))
        message = f"splits an axis of {write_size(whole)} into {written}"
        if not op.require(holds, Fault.SHAPE, message, place, actual=whole, expected=total(sizes)):
            raise Undetermined
        return sizes
    size = op.size_in(1) if op.has(1) else 1
    if not op.require(at_least(size, 1), Fault.SHAPE, f"splits into parts of {size}"):
        raise Undetermined
    count = ceil_divide(whole, size)
    if isinstance(count, int) and count <= MAX_TRACKED_VALUES:
        return [op.minimum(size, whole - index * size) for index in range(count)]
    return _Parts(count, size if op.decide(divisible(whole, size)) is True else op.data_dependent())


@shape_rule("Optional", "OptionalGetElement")
def optional(op: Op) -> Result:
    return op.input(0) if op.has(0) else Tensor(None, op.attribute("type", Input).dtype)


@shape_rule("OptionalHasElement")
def optional_has_element(op: Op) -> Result:
    return Tensor((), types.BOOL, None if op.has(0) else (False,))

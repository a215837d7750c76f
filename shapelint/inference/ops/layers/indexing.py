"""Picking cells as NumPy and TensorFlow do."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any, cast

from shapelint.symbolic import Size, Source, all_of, at_least, at_most, select

from ...analysis import Fault, Place
from ...arrays import take
from ...elements import multiply
from ...facts import Pads
from ...op import Op, Undetermined
from ...registry import Result
from ...tensor import Basis, Element, Shape, Tensor, write_size
from ..gathering import check_indices
from ..joining import broadcast
from ..slicing import slice_axis
from .common import layer_rule, replaced

_MASKS = ("begin", "end", "ellipsis", "new_axis", "shrink_axis")


@layer_rule("Subscript")
def subscript(op: Op) -> Result:
    """`key` holds integers, slices, None and an ellipsis. A string in it names an input."""

    def resolved(item: Any) -> Any:
        if isinstance(item, slice):
            return slice(*map(resolved, (item.start, item.stop, item.step)))
        if not isinstance(item, str):
            return item
        if op.shape(index := op.node.inputs.index(item)):  # which the backends read differently
            raise Undetermined
        return _indices(op, index)[0]

    return _subscript(op, [*map(resolved, op.attribute("key", tuple))])


@layer_rule("StridedSlice")
def strided_slice(op: Op) -> Result:
    """The inputs after the first hold begins, ends and steps. Bit `i` of a mask is for item `i`."""
    bounds = [_indices(op, index) for index in (1, 2, 3)]
    if len(set(map(len, bounds))) > 1:
        op.fail(Fault.SHAPE, "has begins, ends and strides of different lengths")
    key: list[Any] = []
    for index, (begin, end, step) in enumerate(zip(*bounds, strict=True)):
        marks = {mask for mask in _MASKS if op.integer(f"{mask}_mask", 0) >> index & 1}
        if marks & {"ellipsis", "new_axis"}:
            key.append(... if "ellipsis" in marks else None)
        elif "shrink_axis" in marks:
            key.append(begin)
        else:
            end += begin if op.flag("offset") else 0
            key.append(
                slice(None if "begin" in marks else begin, None if "end" in marks else end, step)
            )
    return _subscript(op, key)


def _subscript(op: Op, key: list[Any]) -> Tensor:
    shape = op.shape()
    sizes: list[Size] = []
    picked: dict[int, Sequence[int]] = {}
    starts: list[Size] = []  # of the plain slices
    axis = 0
    for item in _spelt_out(op, key, len(shape)):
        if item is None:
            sizes.append(1)
            continue
        first, length, step = _pick(op, item, shape[axis], axis)
        sizes += [length] if isinstance(item, slice) else []
        starts += [first] if isinstance(item, slice) and step == 1 else []
        if isinstance(first, int) and isinstance(length, int):
            picked[axis] = range(first, first + length * step, step)
        axis += 1
    is_fixed = len(picked) == len(shape) and not op.step.violations
    if len(starts) == len(shape) == len(sizes):
        _note_crop(op, starts, sizes)
    return Tensor(tuple(sizes), values=take(op.input(0), picked) if is_fixed else None)


@layer_rule("SliceBySize")
def slice_by_size(op: Op) -> Result:
    """A size of -1 takes all that is left."""
    starts, counts = op.sizes_in(1), op.sizes_in(2)
    shape = op.shape(0, rank=len(counts))
    if len(starts) != len(counts):
        op.fail(Fault.SHAPE, f"has {len(starts)} starts for {len(counts)} sizes")
    sizes = []
    for axis, (size, start, count) in enumerate(zip(shape, starts, counts, strict=True)):
        length = size - start if count == -1 else count
        message = f"slices to {write_size(start + length)} on axis {axis} of {write_size(size)}"
        holds = all_of([at_least(length, 0), at_most(start + length, size)])
        sizes.append(
            length if op.require(holds, Fault.SHAPE, message, Place(0, axis)) else op.doubt()
        )
    _note_crop(op, starts, sizes)
    cells: dict[int, Sequence[int]] = {
        axis: range(start, start + size)
        for axis, (start, size) in enumerate(zip(starts, sizes, strict=True))
        if isinstance(start, int) and isinstance(size, int) and start >= 0
    }
    return Tensor(
        tuple(sizes), values=take(op.input(0), cells) if len(cells) == len(shape) else None
    )


@layer_rule("GatherBatched")
def gather_batched(op: Op) -> Result:
    shared = op.integer("batch_dims")
    shared = op.axis(shared, len(op.shape(1))) if shared < 0 else shared
    shape, indices = op.shape(0, min_rank=shared + 1), op.shape(1, min_rank=shared)
    axis = op.axis(op.integer("axis"), len(shape))
    for each in range(shared):
        op.match(indices[each], shape[each], Fault.SHAPE, f"rows of indices on axis {each}")
    return (*shape[:axis], *indices[shared:], *shape[axis + 1 :])


@layer_rule("Segments")
def segments(op: Op) -> Result:
    """The inputs are the data, a segment for each of its leading cells, and their number."""
    leading, count = len(op.shape(1)), op.size_in(2)
    shape = (count, *op.shape(0, min_rank=leading)[leading:])
    if not (op.flag("multiplies") and isinstance(count, int) and len(shape) == 1):
        return shape
    # TFLite's converter merges the axes of an einsum by multiplying their sizes so.
    sizes, owners = op.input(0).values, op.input(1).values
    if sizes is None or owners is None or None in owners or count > len(sizes):
        return shape
    groups = (
        [n for n, owner in zip(sizes, owners, strict=False) if owner == i] for i in range(count)
    )
    return Tensor(
        shape, values=tuple(reduce(multiply, group, cast(Element, 1)) for group in groups)
    )


@layer_rule("TakeAlongAxis")
def take_along_axis(op: Op) -> Result:
    shape = op.shape()
    indices, axis = op.shape(1, rank=len(shape)), op.axis(op.integer("axis"), len(shape))
    result = broadcast(op, [replaced(shape, {axis: 1}), indices])
    op.step.fact = None
    return result


def _note_crop(op: Op, starts: Sequence[Size], sizes: Sequence[Size]) -> None:
    """A slice that takes a fixed margin off a feature map is a crop, as a Cropping layer is."""
    triples = zip(starts, sizes, op.shape(), strict=True)
    pads = tuple((-start, start + size - whole) for start, size, whole in triples)
    if len(pads) > 2 and all(isinstance(amount, int) for pair in pads for amount in pair):
        op.note(Pads(pads))


def _spelt_out(op: Op, key: list[Any], rank: int) -> list[Any]:
    """The key with a whole slice for each axis that it leaves to an ellipsis or leaves off."""
    named = sum(item is not None and item is not ... for item in key)
    if named > rank or key.count(...) > 1:
        op.fail(Fault.SHAPE, f"indexes {named} axes, but the tensor has {rank}")
    at = key.index(...) if ... in key else len(key)
    return [*key[:at], *[slice(None)] * (rank - named), *key[at + 1 :]]


def _pick(op: Op, item: Any, size: Size, axis: int) -> tuple[Size, Size, int]:
    """The first index, the count and the step of one item of a key."""
    if not isinstance(item, slice):
        check_indices(op, (item, item), (), size, axis)
        return item + size if isinstance(item, int) and item < 0 else item, 1, 1
    step = 1 if item.step is None else item.step
    if not isinstance(step, int):
        raise Undetermined
    if step == 0:
        op.fail(Fault.SHAPE, "has a step of 0")
    ends: Shape = (0, size) if step > 0 else (-1, -size - 1)
    start = ends[0] if item.start is None else item.start
    stop = ends[1] if item.stop is None else item.stop
    if (start, stop, step) == (0, size, 1):
        return 0, size, 1
    first, length = slice_axis(op, size, start, stop, step)
    if step < 0:  # from before the first cell ONNX steps back over one, and NumPy over none
        length = select(op.decide(at_least(start + size, 0)), length, 0)
    return first, length, step


def _indices(op: Op, index: int) -> list[Size]:
    """The integers that an input holds. One from the data may be negative, as no fresh size is."""
    source = Source.DATA if op.input(index).basis is Basis.DATA else Source.UNKNOWN
    values = op.values_in(index)
    return [op.propagator.fresh(op.node, source, None) if v is None else v for v in values]

"""`x[key]` as NumPy, PyTorch and TensorFlow read it, index tensors and masks included."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapelint.symbolic import Size, Source, all_of, at_least, at_most, select

from ..analysis import Fault, InputAxis
from ..arrays import span_of, take
from ..facts import Pads
from ..op import Op, Undetermined
from ..registry import Result, layer_rule
from ..tensor import Basis, Shape, Tensor, write_size
from .formulas import size_of, value_of
from .gathering import check_indices
from .joining import broadcast_sizes
from .slicing import slice_axis

_MASKS = ("begin", "end", "ellipsis", "new_axis", "shrink_axis")
_WHOLE = ("slice", (), (), ())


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
            length if op.require(holds, Fault.SHAPE, message, InputAxis(0, axis)) else op.doubt()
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


@layer_rule("Index")
def index(op: Op) -> Result:
    """The items of `key` are `("new",)`, `("rest",)`, `("at", formula)`, `("pick", input)`,
    `("mask", input)`, and `("slice", start, stop, step)` with `()` or `(formula,)` for each.
    """
    source, shape = op.input(0), op.shape()
    sizes: list[Size] = []
    picks: list[tuple[int, Shape]] = []  # where in `sizes` each index tensor stands, and its shape
    taken: dict[int, Sequence[int]] = {}
    axis, last_pick, are_adjacent = 0, -1, True
    key = _spelt_out_items(op, op.attribute("key", tuple), len(shape))
    for position, (kind, *details) in enumerate(key):
        if kind == "new":
            sizes.append(1)
            continue
        if kind == "slice":
            first, length, step = _slice(op, shape[axis], *details)
            sizes.append(length)
            if isinstance(first, int) and isinstance(length, int):
                taken[axis] = range(first, first + length * step, step)
        elif kind == "at":
            at: Any = value_of(op, details[0])
            fits = at is not None and check_indices(op, (at, at), (), shape[axis], axis)
            if fits and isinstance(at, int) and isinstance(size := shape[axis], int):
                taken[axis] = [at % size]
        if kind in ("pick", "mask") or (kind == "at" and op.flag("counts_integers")):
            between = key[last_pick + 1 : position] if picks else ()
            are_adjacent = are_adjacent and all(each[0] == "at" for each in between)
            picks.append((len(sizes), () if kind == "at" else _picked(op, kind, details[0], axis)))
            last_pick = position
        axis += _axes_used(op, (kind, *details))
    if picks:
        at = picks[0][0] if are_adjacent else 0
        sizes[at:at] = _together(op, [each for _, each in picks])
    is_fixed = len(taken) == len(shape) and not op.step.violations
    is_whole = all(each[0] in ("new", "rest") or each == _WHOLE for each in key)
    span = source.span if is_whole else None
    return Tensor(tuple(sizes), source.dtype, take(source, taken) if is_fixed else None, span)


def _axes_used(op: Op, item: Any) -> int:
    return len(op.shape(item[1])) if item[0] == "mask" else int(item[0] not in ("new", "rest"))


def _spelt_out_items(op: Op, key: tuple[Any, ...], rank: int) -> list[Any]:
    used = sum(_axes_used(op, item) for item in key)
    if used > rank:
        op.fail(Fault.SHAPE, f"indexes {used} axes, but the tensor has {rank}")
    if key.count(("rest",)) > 1:
        raise Undetermined
    at = key.index(("rest",)) if ("rest",) in key else len(key)
    return [*key[:at], *[_WHOLE] * (rank - used), *key[at + 1 :]]


def _slice(op: Op, size: Size, start: Any, stop: Any, stride: Any) -> tuple[Size, Size, int]:
    step = size_of(op, stride[0]) if stride else 1
    if step == 1 and not start and not stop:
        return 0, size, 1
    if not isinstance(step, int) or any(value_of(op, each) is None for each in (*start, *stop)):
        return op.unknown(), op.unknown(), 1
    if step == 0 or (step < 0 and not op.flag("is_numpy")):
        op.fail(Fault.SHAPE, f"has a step of {step}")
    ends: Shape = (0, size) if step > 0 else (-1, -size - 1)
    first, end = (
        size_of(op, each[0]) if each else own for each, own in zip((start, stop), ends, strict=True)
    )
    if step < 0 and isinstance(first, int) and isinstance(size, int) and first < -size:
        return 0, 0, 1
    return (*slice_axis(op, size, first, end, step), step)


def _picked(op: Op, kind: str, position: int, axis: int) -> Shape:
    shape, own = op.shape(), op.shape(position)
    if kind == "pick":
        check_indices(op, span_of(op.input(position)), own, shape[axis], axis)
        return own
    for at, size in enumerate(own):
        places = InputAxis(position, at), InputAxis(0, axis + at)
        op.match(size, shape[axis + at], Fault.SHAPE, f"cells on axis {at} of its mask", *places)
    return (op.data_dependent(),)


def _together(op: Op, shapes: list[Shape]) -> list[Size]:
    rank = max(map(len, shapes))
    sizes: list[Size] = [1] * rank
    for shape in shapes:
        for axis, size in enumerate(shape, rank - len(shape)):
            if size not in (1, sizes[axis]):
                sizes[axis] = (
                    size
                    if sizes[axis] == 1
                    else broadcast_sizes(
                        op,
                        sizes[axis],
                        size,
                        Fault.SHAPE,
                        lambda: "has index tensors that do not broadcast",
                    )
                )
    return sizes

"""`x[key]` as NumPy, PyTorch and TensorFlow read it, index tensors and masks included."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from shapelint.symbolic import Size, Source, all_of, at_least, at_most, is_known, select

from ..analysis import Fault, InputAxis
from ..arrays import span_of, take
from ..facts import Pads
from ..op import Op, Undetermined
from ..registry import Result, layer_rule
from ..tensor import Basis, Shape, Tensor, counted, write_size
from .formulas import size_of, value_of
from .gathering import check_indices
from .joining import broadcast_sizes
from .slicing import slice_axis

_MASKS = ("begin", "end", "ellipsis", "new_axis", "shrink_axis")
_WHOLE = slice(None)
_UNKNOWN = "unknown"  # in a key: a position, or a slice's step, that we have lost track of


class _Picker(NamedTuple):
    """In a key: an input that holds indices, or a mask."""

    input: int
    is_mask: bool


def subscript(op: Op, key: list[Any], notes_crop: bool = True) -> Tensor:
    """The first input at `key`, which holds sizes, slices, None, an ellipsis and `_Picker`s.

    With the attribute `counts_integers` a size counts as a tensor of indices, as it does to NumPy.
    """
    source, shape, key = op.input(0), op.shape(), _spelt_out(op, key)
    sizes: list[Size] = []
    starts: list[Size] = []  # of the plain slices
    picks: list[tuple[int, Shape]] = []  # where in `sizes` each index tensor stands, and its shape
    taken: dict[int, Sequence[int]] = {}
    axis = 0
    for item in key:
        if item is None:
            sizes.append(1)
        elif isinstance(item, slice):
            first, length, step = _sliced(op, item, shape[axis])
            sizes.append(length)
            starts += [first] * (step == 1)
            if isinstance(first, int) and isinstance(length, int):
                taken[axis] = range(first, first + length * step, step)
        elif isinstance(item, _Picker):
            picks.append((len(sizes), _picked(op, item, axis)))
        else:
            fits = item is not _UNKNOWN and check_indices(op, (item, item), (), shape[axis], axis)
            if fits and isinstance(item, int) and isinstance(size := shape[axis], int):
                taken[axis] = [item % size]
            picks += [(len(sizes), ())] * op.flag("counts_integers")
        axis += _axes_used(op, item)
    if picks:  # their common shape stands where they do, or first if other axes come between
        at = picks[0][0] if picks[0][0] == picks[-1][0] else 0
        sizes[at:at] = _together(op, [each for _, each in picks])
    elif notes_crop and len(starts) == len(shape) == len(sizes):
        _note_crop(op, starts, sizes)
    is_fixed = len(taken) == len(shape) and not op.step.violations
    span = source.span if all(item is None or item == _WHOLE for item in key) else None
    return Tensor(tuple(sizes), source.dtype, take(source, taken) if is_fixed else None, span)


def _axes_used(op: Op, item: Any) -> int:
    if isinstance(item, _Picker) and item.is_mask:
        return len(op.shape(item.input))
    return int(item is not None and item is not ...)


def _spelt_out(op: Op, key: list[Any]) -> list[Any]:
    """The key with a whole slice for each axis that it leaves to an ellipsis or leaves off."""
    used, rank = sum(_axes_used(op, item) for item in key), len(op.shape())
    if used and not rank:
        message = f"takes from {counted(used, 'axes')}, but gets a scalar"
        op.require(False, Fault.SHAPE, message, advice="leave the index out, or use .item()")
        raise Undetermined
    if used > rank or key.count(...) > 1:
        op.fail(Fault.SHAPE, f"takes from {counted(used, 'axes')}, but the tensor has {rank}")
    at = key.index(...) if ... in key else len(key)
    return [*key[:at], *[_WHOLE] * (rank - used), *key[at + 1 :]]


def _sliced(op: Op, item: slice, size: Size) -> tuple[Size, Size, int]:
    """The first index, the count and the step."""
    step = 1 if item.step is None else item.step
    if not isinstance(step, int):  # or an end is not known, as of a batch or a window in a text
        return op.unknown(), op.data_dependent() if is_known(size) else op.unknown(), 1
    if step == 0 or (step < 0 and op.flag("only_steps_forward")):
        op.fail(Fault.SHAPE, f"has a step of {step}")
    ends: Shape = (0, size) if step > 0 else (-1, -size - 1)
    start = ends[0] if item.start is None else item.start
    stop = ends[1] if item.stop is None else item.stop
    if (start, stop, step) == (0, size, 1):
        return 0, size, 1
    first, length = slice_axis(op, size, start, stop, step)
    if step < 0:  # from before the first cell ONNX steps back over one, and NumPy over none
        length = select(op.decide(at_least(start + size, 0)), length, 0)
    return first, length, step


def _picked(op: Op, picker: _Picker, axis: int) -> Shape:
    shape, own = op.shape(), op.shape(picker.input)
    if not picker.is_mask:
        check_indices(op, span_of(op.input(picker.input)), own, shape[axis], axis)
        return own
    for at, size in enumerate(own):
        places = InputAxis(picker.input, at), InputAxis(0, axis + at)
        op.match(size, shape[axis + at], Fault.SHAPE, f"cells on axis {at} of its mask", *places)
    return (op.data_dependent(),)


def _together(op: Op, shapes: list[Shape]) -> list[Size]:
    rank = max(map(len, shapes))
    sizes: list[Size] = [1] * rank

    def message() -> str:
        return "has index tensors that do not broadcast"

    for shape in shapes:
        for axis, size in enumerate(shape, rank - len(shape)):
            if sizes[axis] == 1:
                sizes[axis] = size
            elif size not in (1, sizes[axis]):
                sizes[axis] = broadcast_sizes(op, sizes[axis], size, Fault.SHAPE, message)
    return sizes


@layer_rule("Index")
def index(op: Op) -> Result:
    """The items of `key` are None, an ellipsis, `("at", formula)`, `("pick", input)`,
    `("mask", input)`, and `("slice", start, stop, step)` with `()` or `(formula,)` for each.
    """

    def resolved(item: Any) -> Any:
        match item:
            case ("at", formula):
                return _UNKNOWN if (at := value_of(op, formula)) is None else at
            case ("slice", *ends):
                if any(value_of(op, formula) is None for end in ends for formula in end):
                    return slice(None, None, _UNKNOWN)
                return slice(*(size_of(op, end[0]) if end else None for end in ends))
            case (kind, position):
                return _Picker(position, kind == "mask")
        return item

    key = op.attribute("key", tuple)
    if key.count(...) > 1:  # which PyTorch takes, and NumPy does not
        raise Undetermined
    return subscript(op, [*map(resolved, key)], notes_crop=False)


@layer_rule("Subscript")
def subscript_op(op: Op) -> Result:
    """`key` holds integers, slices, None and an ellipsis. A string in it names an input."""

    def resolved(item: Any) -> Any:
        if isinstance(item, slice):
            return slice(*map(resolved, (item.start, item.stop, item.step)))
        if not isinstance(item, str):
            return item
        if op.shape(index := op.node.inputs.index(item)):  # which the backends read differently
            raise Undetermined
        return _indices(op, index)[0]

    return subscript(op, [*map(resolved, op.attribute("key", tuple))])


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
    return subscript(op, key)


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


def _indices(op: Op, index: int) -> list[Size]:
    """The integers that an input holds. One from the data may be negative, as no fresh size is."""
    source = Source.DATA if op.input(index).basis is Basis.DATA else Source.UNKNOWN
    values = op.values_in(index)
    return [op.propagator.fresh(op.node, source, None) if v is None else v for v in values]

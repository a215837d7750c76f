"""`x[key]` as PyTorch and NumPy read it, index tensors and masks included."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapelint.symbolic import Size

from ...analysis import Fault, Place
from ...arrays import span_of, take
from ...op import Op, Undetermined
from ...registry import Result
from ...tensor import Shape, Tensor
from ..gathering import check_indices
from ..joining import broadcast_sizes
from ..slicing import slice_axis
from .formulas import size_of, traced_rule, value_of

_WHOLE = ("slice", (), (), ())


@traced_rule("Index")
def index(op: Op) -> Result:
    """The items of `key` are `("new",)`, `("rest",)`, `("at", formula)`, `("pick", input)`,
    `("mask", input)`, and `("slice", start, stop, step)` with `()` or `(formula,)` for each.
    """
    source, shape = op.input(0), op.shape()
    sizes: list[Size] = []
    picks: list[tuple[int, Shape]] = []  # where in `sizes` each index tensor stands, and its shape
    taken: dict[int, Sequence[int]] = {}
    axis, last_pick, are_adjacent = 0, -1, True
    key = _spelt_out(op, op.attribute("key", tuple), len(shape))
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


def _spelt_out(op: Op, key: tuple[Any, ...], rank: int) -> list[Any]:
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
        places = Place(position, at), Place(0, axis + at)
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

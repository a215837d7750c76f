"""Reading the kinds of argument that many functions share."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import Any

from shapelint.inference.tensor import counted
from shapelint.limits import MAX_LISTED_ARGUMENTS
from shapelint.tracing.recorder import Argument, Array, Dim, Recorder
from shapelint.tracing.unknown import Kind, Undecided, Unknown


def integer(value: Argument) -> int:
    """Raises `Undecided` for one that is symbolic or unknown."""
    try:
        return operator.index(value.recorder.item(value) if isinstance(value, Array) else value)
    except TypeError:
        raise Undecided("an argument is no integer", kind=Kind.RAISES) from None


def fixed(value: Argument) -> int | None:
    """A plain integer, or None for one that is symbolic or unknown."""
    is_fixed = isinstance(value.value if isinstance(value, Dim) else value, int)
    return integer(value) if is_fixed else None


def sequence(value: Argument) -> tuple[Argument, ...]:
    """A list of sizes or axes, where a lone one may stand for the list."""
    if isinstance(value, Unknown) and not value.is_number:
        raise Undecided(value.cause)
    if isinstance(value, Array) and value.rank:
        values = value.recorder.elements(value)
        if values is None:
            raise Undecided("the values of a tensor are not known")
        return tuple(values)
    return tuple(bounded(value)) if isinstance(value, Sequence) else (value,)


def bounded(items: Sequence[Argument]) -> Sequence[Argument]:
    """Raises `Undecided` for more sizes, tensors or layers than one call is followed for."""
    if items[MAX_LISTED_ARGUMENTS:]:
        raise Undecided(
            f"a list of more than {MAX_LISTED_ARGUMENTS:,} is past the budget", kind=Kind.BUDGET
        )
    return items


def spread(values: tuple[Argument, ...]) -> tuple[Argument, ...]:
    """The sizes of `view(2, 3)` or of `view((2, 3))`."""
    return sequence(values[0]) if len(values) == 1 else values


def per_axis(rec: Recorder, value: Argument, count: int, name: str) -> tuple[Argument, ...]:
    values = sequence(value)
    if len(values) not in (1, count):
        rec.refuse(f"has {len(values)} entries in {name}, but works on {count} axes")
    return values * (count // len(values))


def axis_of(rec: Recorder, dim: Argument, rank: int) -> int:
    """Counted from the front. A scalar has an axis 0 to name."""
    axis, most = integer(dim), max(rank, 1)
    if not -most <= axis < most:
        rec.refuse(
            f"names axis {axis}, but the tensor has {rank} {'axis' if rank == 1 else 'axes'}"
        )
    return axis % most


def size_at(rec: Recorder, array: Array, axis: int) -> Argument:
    """For a function that needs the axis, which a scalar only lets it name."""
    if not array.rank:
        rec.refuse("needs at least 1 axis, but gets a scalar")
    return array.shape[axis]


def need_rank(rec: Recorder, array: Array, *ranks: int, what: str = "") -> None:
    if array.rank not in ranks:
        which = f" in {what}" if what else ""
        *others, last = ranks
        needed = " or ".join(filter(None, [", ".join(map(str, others)), counted(last, "axes")]))
        rec.refuse(f"needs {needed}{which}, but gets {array.rank} ({{}})", array.shape)


def need_shape(
    rec: Recorder, array: Array, shape: tuple[Argument, ...], what: str, fault: str = "shape"
) -> None:
    message = f"needs {what} of {{}}, but gets {{}}"
    rec.require(array.rank == len(shape), message, shape, array.shape, fault=fault)
    for size, wanted in zip(array.shape, shape, strict=True):
        rec.require(size == wanted, message, shape, array.shape, fault=fault)


def need_length(rec: Recorder, vector: Argument, length: int | None, what: str) -> None:
    """Of one that has a value for each channel, where both counts are fixed."""
    sizes = vector.sizes if isinstance(vector, Array) else None
    if (
        length is not None
        and sizes
        and len(sizes) == 1
        and type(sizes[0]) is int
        and sizes[0] != length
    ):
        rec.refuse(
            f"needs {what} of {{}}, but gets {{}}", length, vector.shape[0], fault="channels"
        )


def need_stretch(rec: Recorder, array: Array, shape: tuple[Argument, ...], what: str) -> None:
    """Demand that `array` broadcasts to `shape` without changing it."""
    message = f"cannot stretch {what} of {{}} to {{}}"
    rec.require(array.rank <= len(shape), message, array.shape, shape, fault="merge")
    for size, wanted in zip(reversed(array.shape), reversed(shape), strict=False):
        rec.require((size == wanted) | (size == 1), message, array.shape, shape, fault="merge")


def replaced(shape: tuple[Argument, ...], axis: int, *sizes: Argument) -> tuple[Argument, ...]:
    return (*shape[:axis], *sizes, *shape[axis + 1 :])


def multiplied(sizes: Iterable[Argument]) -> Any:
    result: Any = 1
    for at, size in enumerate(sizes):
        result = result * size if at else size
    return result

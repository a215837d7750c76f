"""`data[i : i + n]` has n items where `i` is not known, but is known to leave room for them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from .recorder import Argument, Array, Dim, Recorder
from .unknown import Below, Counter, LengthOf, Term, Undecided, Unknown


class _Line(NamedTuple):
    """`scale * place + offset`."""

    place: Unknown | None
    scale: int
    offset: int


def window_length(rec: Recorder, key: slice, data: object, size: Argument = None) -> int | None:
    """`size` is that of the sliced axis, where `data` is a tensor."""
    start, stop = _line(key.start), _line(key.stop)
    if start is None or stop is None or start.place is None or key.step is not None:
        return None
    is_parallel = start.place is stop.place and start.scale == stop.scale > 0
    if not is_parallel or not 0 <= start.offset < stop.offset:
        return None
    match start.place.detail:
        case Below(None):  # in a sample, whose windows could not be stacked if any were short
            return stop.offset - start.offset
        case Below(limit):
            pass
        case Counter(values) if values and min(values[0], values[-1]) >= 0:
            limit = max(values[0], values[-1]) + 1
        case _:
            return None
    sizes = _lengths_of(data, limit) if size is None else [size]
    with suppress(Undecided):
        end = (rec.as_size(limit) - 1) * stop.scale + stop.offset
        fits = (end <= rec.as_size(each) for each in sizes)
        if any((each.value if type(each) is Dim else each) is True for each in fits):
            return stop.offset - start.offset
    return None


def _line(value: Argument) -> _Line | None:
    if type(value) is Array:
        value = None if value.sizes or value.storage.is_written else value.number
    value = value.value if type(value) is Dim else value
    if type(value) is not Unknown:
        return _Line(None, 0, value) if type(value) is int else None
    if type(term := value.detail) is not Term:
        return _Line(value, 1, 0)
    left, right = map(_line, term.operands)
    if left is None or right is None or not (left.place is None or right.place is None):
        return None
    place, sign = left.place if right.place is None else right.place, 1 - 2 * (term.operator == "-")
    if term.operator in "+-":
        return _Line(place, left.scale + sign * right.scale, left.offset + sign * right.offset)
    scale = left.scale * right.offset + right.scale * left.offset
    return _Line(place, scale, left.offset * right.offset) if term.operator == "*" else None


def _lengths_of(data: object, limit: Argument) -> Iterator[Unknown]:
    match limit:
        case Unknown(detail=LengthOf(container)) if container is data:
            yield limit
        case Unknown(detail=Term(_, operands)):
            for each in operands:
                yield from _lengths_of(data, each)

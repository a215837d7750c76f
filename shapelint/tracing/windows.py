"""`data[i : i + n]` has n items where `i` is not known, but is known to leave room for them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from .recorder import Argument, Array, Dim, Recorder
from .unknown import Below, Counter, LengthOf, Term, Undecided, Unknown
from .unknowns import Unknowns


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
    if (last := _last(start.place)) is None:
        return None
    with suppress(Undecided):
        end = rec.as_size(last) * stop.scale + stop.offset
        sizes = _lengths_of(data, last) if size is None else [size]
        if any(_holds(end <= rec.as_size(each)) for each in sizes):
            return stop.offset - start.offset
    return None


def shared_length(unknowns: Unknowns, key: slice, size: Argument) -> Argument:
    """Of a window that is not empty, but may be short: a symbol that others as long have too."""
    start = _line(key.start)
    if start is None or start.place is None or start.scale <= 0 or start.offset < 0:
        return None
    place, last = start.place, _last(start.place)
    if key.step is not None or last is None:
        return None
    with suppress(Undecided):
        # Any place, told by how far it is from the last.
        at = unknowns.size(last) - unknowns.symbol("rest")
        room = size - (at * start.scale + start.offset)
        if (stop := _line(key.stop)) is not None:
            width = stop.offset - start.offset
            if stop.place is not place or stop.scale != start.scale or width < 1:
                return None
            same = start.scale, start.offset, width, size.value if type(size) is Dim else size
            return unknowns.length(place, same) if _holds(room >= 1) else None
        if (length := _added(key.stop, start)) is not None:
            bounds = [_at(unknowns, each, place, at) for each in _upper_bounds(length)]
            if all(_holds(e >= 1) for e in bounds) and any(_holds(e <= room) for e in bounds):
                return unknowns.length(length, ())
    return None


def _holds(test: Argument) -> bool:
    return (test.value if type(test) is Dim else test) is True


def _last(place: Unknown) -> Argument:
    match place.detail:
        case Below(int(limit)):
            return limit - 1
        case Below(limit) if limit is not None:
            return Unknown(place.cause, int, detail=Term("-", (limit, 1), 1))
        case Counter(values) if values and min(values[0], values[-1]) >= 0:
            return max(values[0], values[-1])
    return None


def _added(stop: Argument, start: _Line) -> Unknown | None:
    """The `n` of `start + n`."""
    match stop:
        case Unknown(detail=Term("+", (left, Unknown() as length))) if line := _line(left):
            return length if line.place is start.place and line[1:] == start[1:] else None
    return None


def _upper_bounds(value: Unknown) -> tuple[Argument, ...]:
    term = value.detail
    return term.operands if type(term) is Term and term.operator == "min" else (value,)


def _at(unknowns: Unknowns, value: Argument, place: Unknown, at: Argument) -> Argument:
    """The value as a size, with `at` for the place."""
    match value:
        case _ if value is place:
            return at
        case Unknown(detail=Term("+" | "-" as sign, operands)):
            left, right = (_at(unknowns, each, place, at) for each in operands)
            return left + right if sign == "+" else left - right
    return unknowns.size(value)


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

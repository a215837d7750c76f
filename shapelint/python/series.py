"""Items that are all alike but for a count, so that one round of a loop can speak for the rest.

A series is a range of numbers, a number of rows of a tensor, or a tuple of series side by side.
"""

from __future__ import annotations

from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Unknown

from .iteration import counter
from .machine import Machine
from .values import Series, Stream, Value

_LONGEST = 2**31


def series_of(source: Value) -> Series | None:
    if type(source) is Stream:
        return None if source.taken else source.series
    return source if type(source) is range else None


def side_by_side(*parts: Series | None) -> Series | None:
    known = tuple(each for each in parts if each is not None)
    return part_of(known, 0, length_of(known)) if known and len(known) == len(parts) else None


def length_of(series: Series) -> int:
    if isinstance(series, tuple):
        return min(map(length_of, series))
    return series if isinstance(series, int) else len(series[:_LONGEST])


def part_of(series: Series, start: int, stop: int | None = None) -> Series:
    if isinstance(series, tuple):
        return tuple(part_of(each, start, stop) for each in series)
    return len(range(series)[start:stop]) if isinstance(series, int) else series[start:stop]


def any_of(vm: Machine, series: Series, example: Value) -> Value:
    """What stands for each item, of which `example` is one."""
    if isinstance(series, tuple) and type(example) is tuple:
        return tuple(any_of(vm, *pair) for pair in zip(series, example, strict=True))
    return counter(vm, series) if isinstance(series, range) else another(example)


def another(value: Value) -> Value:
    """Of which the same is known, and which is another object."""
    if type(value) is tuple:
        return tuple(map(another, value))
    if type(value) is Array:
        made = value.alias(value.dtype)
        made.number = None if value.number is None else value.number.another()
        return made
    return value.another() if type(value) is Unknown else value

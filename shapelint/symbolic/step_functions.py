"""Recognising a size that climbs in even steps, however the graph arrived at it.

Padding `H` to a multiple of 7 is exported as `H + (7 - H % 7) % 7`. Left like that, each later
stage doubles the expression and hides its bounds; as `7 * ((H + 6) // 7)` it stays short.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from math import lcm
from typing import cast

from .rewrite import substitute
from .size import (
    CACHE_SIZE,
    Expression,
    Extreme,
    Quotient,
    Size,
    Symbol,
    of_factor,
    terms_of,
    total,
)

_LONGEST_PERIOD = 1024


def tidied(size: Size) -> Size:
    """`size` as `rise * ((symbol + offset) // run) + base` if it equals that, else as it is."""
    if isinstance(size, int) or len(size.symbols) > 1 or len(size.terms) - (() in size.terms) < 2:
        return size
    return _as_staircase(size)


@lru_cache(CACHE_SIZE)
def _as_staircase(size: Expression) -> Size:
    period = _period(size)
    if not _is_linear(size) or period > _LONGEST_PERIOD:
        return size
    (symbol,) = size.symbols
    # The changes repeat with `period`, so one period of them decides every value.
    heights = _heights(size, period)
    rises = _rises(heights)
    if not rises:
        return heights[0]
    run, (first, rise) = period // len(rises), next(iter(rises.items()))
    if period % run or rises != dict.fromkeys(range(first, period + 1, run), rise) or first > run:
        return size
    return rise * ((of_factor(symbol) + run - first) // run) + heights[0]


@lru_cache(CACHE_SIZE)
def mapped(size: Expression, change: Callable[[int], int | None]) -> Size | None:
    """`change` applied to a size that cycles through a few values, if it takes each of them."""
    period = _period(size)
    if len(size.symbols) > 1 or not 0 < period <= _LONGEST_PERIOD:
        return None
    (symbol,) = size.symbols
    variable = of_factor(symbol)
    if substitute(size, {symbol: variable + period}) != size:
        return None
    heights = [height for each in _heights(size, period) if (height := change(each)) is not None]
    if len(heights) <= period:
        return None
    steps = (rise * ((variable + period - at) // period) for at, rise in _rises(heights).items())
    return heights[0] + total(steps)


def _heights(size: Expression, period: int) -> list[int]:
    """The values of `size` as its symbol goes from 0 to `period`."""
    (symbol,) = size.symbols
    return [cast(int, substitute(size, {symbol: value})) for value in range(period + 1)]


def _rises(heights: list[int]) -> dict[int, int]:
    return {at: new - old for at, (old, new) in enumerate(pairwise(heights), 1) if new != old}


def _period(size: Size) -> int:
    """A shift of its symbol that every division in `size` takes whole, or 0 if there is none."""
    periods = []
    for factor in {factor for monomial in terms_of(size) for factor in monomial}:
        if isinstance(factor, Quotient):
            periods.append(
                factor.divisor * _period(factor.numerator) if isinstance(factor.divisor, int) else 0
            )
        elif isinstance(factor, Extreme):
            periods += map(_period, factor.operands)
    return lcm(*periods)


def _is_linear(size: Size) -> bool:
    """Whether `size` is a sum of symbols, and of such sums divided by numbers."""
    for monomial in terms_of(size):
        match monomial:
            case () | (Symbol(),):
                continue
            case (Quotient(divisor=int(), numerator=numerator),) if _is_linear(numerator):
                continue
        return False
    return True

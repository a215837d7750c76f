"""Recognising a size that climbs in even steps, however the graph arrived at it.

Padding `H` to a multiple of 7 is exported as `H + (7 - H % 7) % 7`. Left like that, each later
stage doubles the expression and hides its bounds; as `7 * ((H + 6) // 7)` it stays short.
"""

from __future__ import annotations

from functools import lru_cache
from math import lcm

from shapelint.symbolic import Expression, Size, Symbol, substitute
from shapelint.symbolic.size import CACHE_SIZE, Quotient, of_factor, terms_of

_LONGEST_PERIOD = 2048


def tidied(size: Size) -> Size:
    """`size` as `rise * ((symbol + offset) // run) + base` if it equals that, else as it is."""
    if isinstance(size, int) or len(size.symbols) > 1 or len(size.terms) - (() in size.terms) < 2:
        return size
    return _as_staircase(size)


@lru_cache(CACHE_SIZE)
def _as_staircase(size: Expression) -> Size:
    period = _period(size)
    if not 0 < period <= _LONGEST_PERIOD:
        return size
    (symbol,) = size.symbols
    base = previous = substitute(size, {symbol: 0})
    rise: Size = 0
    steps = []
    # The changes repeat with `period`, so one period of them decides every value.
    for value in range(1, period + 1):
        height = substitute(size, {symbol: value})
        if height != previous:
            if rise not in (0, height - previous):
                return size
            rise, previous = height - previous, height
            steps.append(value)
    if not steps:
        return base
    run = period // len(steps)
    if period % run or steps != list(range(steps[0], period + 1, run)) or steps[0] > run:
        return size
    return rise * ((of_factor(symbol) + run - steps[0]) // run) + base


def _period(size: Size) -> int:
    """A shift of its symbol that always changes `size` by the same amount, or 0 if none does."""
    periods = []
    for monomial in terms_of(size):
        match monomial:
            case () | (Symbol(),):
                periods.append(1)
            case (Quotient(divisor=int(divisor), numerator=numerator),):
                periods.append(divisor * _period(numerator))
            case _:
                return 0
    return lcm(*periods)

"""Solving a condition on one symbol exactly.

From some point on, a size built of sums, floor divisions, minima and maxima of one symbol is
a straight line plus a wobble that repeats. A comparison of it is then settled by the slope, or
repeats too. So evaluating it up to that point, and over one period, decides it everywhere.
"""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from math import ceil, inf, lcm
from typing import NamedTuple

from .bounds import UNCONSTRAINED
from .condition import Comparison, Divisibility, Junction, Predicate
from .evaluate import Table
from .rewrite import substitute_in
from .sets import ALL_SIZES, NO_SIZES, SizeSet
from .size import CACHE_SIZE, Extreme, Factor, Quotient, Size, Symbol, sole_factor

MAX_SAMPLES = 1 << 15
MAX_PERIOD = 1 << 13
MAX_LIMIT = 1 << 24  # of a plain minimum or maximum, which costs a bit per size


class _Unsolved(Exception):
    """The condition is not of a kind, or of a size, that we solve."""


class _Trend(NamedTuple):
    """From `start` on, a size lies within `wobble` of `slope * n + offset`, periodically."""

    slope: Fraction
    offset: Fraction = Fraction(0)
    wobble: Fraction = Fraction(0)
    start: int = 0
    period: int = 1

    @property
    def settles(self) -> int:
        """The point from which its sign stays, or repeats."""
        if not self.slope:
            return self.start
        return max(self.start, ceil((self.wobble / abs(self.slope)) - self.offset / self.slope) + 1)


@lru_cache(CACHE_SIZE)
def solve(condition: Predicate) -> SizeSet | None:
    """The values of its one symbol at which `condition` holds, or None if we cannot tell."""
    try:
        return _solve(condition)
    except _Unsolved:
        return None


def meet(first: SizeSet, second: SizeSet) -> SizeSet | None:
    """The intersection, unless its period is beyond us."""
    return first.intersection(second) if lcm(first.period, second.period) <= MAX_PERIOD else None


def _solve(condition: Predicate) -> SizeSet:
    if isinstance(condition, Junction):
        # By De Morgan, a union is the complement of an intersection of complements.
        result = ALL_SIZES
        for part in condition.parts:
            sizes = solve(part)
            met = sizes and meet(result, sizes if condition.is_all else sizes.complement())
            if met is None:
                raise _Unsolved
            result = met
        return result if condition.is_all else result.complement()
    if isinstance(condition, Comparison) and (plain := _solve_plain(condition)):
        return plain
    (symbol,) = condition.symbols
    start, period = _horizon(condition, symbol)
    if start + period > MAX_SAMPLES or period > MAX_PERIOD:
        return _solve_by_halving(condition, symbol)
    return SizeSet.from_samples(Table({symbol: range(start + period)}).truths(condition), period)


def _solve_plain(comparison: Comparison) -> SizeSet | None:
    size, operator, limit = comparison.sides()
    if not isinstance(sole_factor(size), Symbol) or not isinstance(limit, int):
        return None
    if limit > MAX_LIMIT:
        raise _Unsolved
    sizes = SizeSet.between(0 if operator == "<=" else limit, None if operator == ">=" else limit)
    return sizes.complement() if operator == "!=" else sizes


def _horizon(condition: Predicate, symbol: Symbol) -> tuple[int, int]:
    """A point from which `condition` repeats, and its period."""
    try:
        if isinstance(condition, Divisibility):
            trend = _trend(condition.size % condition.divisor)
        else:
            assert isinstance(condition, Comparison)
            trend = _trend(condition.difference)
        return trend.settles, 1 if trend.slope else trend.period
    except _Unsolved:
        pass
    # Products and symbolic divisors have no trend, but bounds may settle the large sizes.
    for start in (1 << power for power in range(4, MAX_SAMPLES.bit_length() - 1)):
        if isinstance(
            substitute_in(condition, {}, UNCONSTRAINED.narrowed(symbol, start, inf)), bool
        ):
            return start, 1
    raise _Unsolved


def _solve_by_halving(condition: Predicate, symbol: Symbol) -> SizeSet:
    """For a condition that changes only a few times, but far out: `min(n, 131072) == n`."""
    result = NO_SIZES
    pending: list[tuple[int, int | None]] = [(0, MAX_LIMIT), (MAX_LIMIT + 1, None)]
    for _ in range(8 * MAX_LIMIT.bit_length()):
        if not pending:
            return result
        low, high = pending.pop()
        ranges = UNCONSTRAINED.narrowed(symbol, low, inf if high is None else high)
        verdict = substitute_in(condition, {symbol: low} if low == high else {}, ranges)
        if verdict is True:
            result = result.union(SizeSet.between(low, high))
        elif verdict is not False:
            if high is None:
                break
            pending += [(low, (low + high) // 2), ((low + high) // 2 + 1, high)]
    raise _Unsolved


@lru_cache(CACHE_SIZE)
def _trend(size: Size) -> _Trend:
    if isinstance(size, int):
        return _Trend(Fraction(0), Fraction(size))
    slope = wobble = Fraction(0)
    offset, start, period = Fraction(size.terms.get((), 0)), 0, 1
    for monomial, weight in size.terms.items():
        if len(monomial) > 1:
            raise _Unsolved
        if monomial:
            part = _factor_trend(monomial[0])
            slope, offset = slope + weight * part.slope, offset + weight * part.offset
            wobble += abs(weight) * part.wobble
            start, period = max(start, part.start), lcm(period, part.period)
    return _Trend(slope, offset, wobble, start, period)


def _factor_trend(factor: Factor) -> _Trend:
    if isinstance(factor, Symbol):
        return _Trend(Fraction(1))
    if isinstance(factor, Extreme):
        return _extreme_trend(factor)
    assert isinstance(factor, Quotient)
    if not isinstance(factor.divisor, int):
        raise _Unsolved
    inner, divisor = _trend(factor.numerator), factor.divisor
    half_loss = Fraction(divisor - 1, 2 * divisor)
    # The remainder repeats once the numerator has grown by a multiple of the divisor.
    period = inner.period * (inner.slope * inner.period / divisor).denominator
    offset, wobble = inner.offset / divisor - half_loss, inner.wobble / divisor + half_loss
    return _Trend(inner.slope / divisor, offset, wobble, inner.start, period)


def _extreme_trend(factor: Extreme) -> _Trend:
    """The steepest operands win in the end, once each of the others has fallen behind."""
    pick = max if factor.is_max else min
    leader = pick(factor.operands, key=lambda operand: _trend(operand).slope)
    slope = _trend(leader).slope
    level = [trend for trend in map(_trend, factor.operands) if trend.slope == slope]
    low = pick(trend.offset - trend.wobble for trend in level)
    high = pick(trend.offset + trend.wobble for trend in level)
    start = max(_trend(leader - operand).settles for operand in factor.operands)
    start = max(start, *(_trend(operand).start for operand in factor.operands))
    period = lcm(*(trend.period for trend in level))
    return _Trend(slope, (low + high) / 2, (high - low) / 2, start, period)

"""Proving bounds on sizes, and the minima and maxima that bounds can settle."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf
from typing import TypeAlias

from .size import (
    CACHE_SIZE,
    Expression,
    Extreme,
    Factor,
    Quotient,
    Size,
    Symbol,
    TooComplex,
    common_factors,
    divide_terms,
    extreme,
    of_factor,
    of_terms,
    product,
    sole_factor,
    terms_of,
    total,
)

# Integers, or an infinity where there is no bound.
Interval: TypeAlias = tuple[float, float]

_MAX_CASE_SPLITS = 4
_ANY: Interval = (-inf, inf)


class Ranges:
    """The interval in which each symbol lies, and what follows for expressions. Immutable."""

    def __init__(self, intervals: Mapping[Symbol, Interval] | None = None) -> None:
        # A line of narrowings shares one history, and each sees it up to its own version. Copying
        # the intervals every time would take the square of the number of symbols.
        self._history = {symbol: [(0, each)] for symbol, each in (intervals or {}).items()}
        self._version, self._may_append = 0, False
        self._proved: dict[Expression, Interval] = {}

    def narrowed(self, symbol: Symbol, low: float, high: float) -> Ranges:
        old = self._of_factor(symbol)
        new = _intersect(old, (low, high))
        if new == old:
            return self
        if self._may_append:
            narrower, self._may_append = Ranges(), False
            narrower._history, narrower._version = self._history, self._version
        else:
            narrower = Ranges({each: self._of_factor(each) for each in self._history})
        narrower._version += 1
        narrower._history.setdefault(symbol, []).append((narrower._version, new))
        narrower._may_append = True
        return narrower

    def bounds(self, size: Size) -> Interval:
        """An interval that certainly holds `size`, though perhaps not the tightest."""
        if isinstance(size, int):
            return size, size
        interval = self._proved.get(size)
        if interval is None:
            if len(self._proved) > CACHE_SIZE:
                self._proved.clear()
            interval = self._proved[size] = self._prove(size)
        return interval

    def maximum(self, *sizes: Size) -> Size:
        return self._extreme(True, sizes)

    def minimum(self, *sizes: Size) -> Size:
        return self._extreme(False, sizes)

    def _extreme(self, is_max: bool, sizes: tuple[Size, ...]) -> Size:
        def beats(first: Size, second: Size) -> bool:
            return self.bounds(first - second if is_max else second - first)[0] >= 0

        operands: list[Size] = []
        for size in sizes:
            inner = sole_factor(size)
            is_nested = isinstance(inner, Extreme) and inner.is_max == is_max
            operands += inner.operands if isinstance(inner, Extreme) and is_nested else [size]
        kept: list[Size] = []
        if all(map(self._is_unbounded_symbol, operands)):  # then no pair needs comparing
            kept, operands = list(dict.fromkeys(operands)), []
        for operand in operands:
            if not any(beats(other, operand) for other in kept):
                kept = [other for other in kept if not beats(operand, other)] + [operand]
        return kept[0] if len(kept) == 1 else extreme(is_max, kept)

    def _is_unbounded_symbol(self, size: Size) -> bool:
        factor = sole_factor(size)
        return isinstance(factor, Symbol) and self._of_factor(factor)[1] == inf

    def _prove(self, size: Expression) -> Interval:
        interval = self._term_by_term(size)
        if sum(1 for monomial in size.terms if monomial) < 2 or _has_independent_terms(size):
            return interval
        try:
            return _intersect(interval, self._with_cancellation(size))
        except TooComplex:
            return interval

    def _term_by_term(self, size: Expression) -> Interval:
        low: float = 0
        high: float = 0
        for monomial, coefficient in size.terms.items():
            term: Interval = (coefficient, coefficient)
            for factor in monomial:
                term = _times(term, self._of_factor(factor))
            low, high = low + term[0], high + term[1]
        return low, high

    def _with_cancellation(self, size: Expression) -> Interval:
        """Bounds that see how terms offset each other, as in `H - 2 * (H // 2)`."""
        constant = size.terms.get((), 0)
        if constant:
            low, high = self.bounds(size - constant)
            return _intersect((low + constant, high + constant), self._from_the_corner(size))
        if shared := common_factors(size.terms):
            return _times(
                self.bounds(of_terms({shared: 1})), self.bounds(divide_terms(size, shared))
            )
        if any(len(monomial) > 1 for monomial in size.terms):
            return self._from_the_corner(size)
        # The longest factor is the outermost, so opening it brings its parts to the surface.
        factors = sorted((m[0] for m in size.terms), key=lambda factor: -len(factor.key))
        for factor in factors:
            weight = size.terms[factor,]
            rest = size - weight * of_factor(factor)
            if isinstance(factor, Extreme) and size.key.count("~") <= _MAX_CASE_SPLITS:
                cases = [self.bounds(rest + weight * each) for each in factor.operands]
                return _pick(factor.is_max == (weight > 0), cases)
            if isinstance(factor, Quotient) and isinstance(divisor := factor.divisor, int):
                # d * (n // d) = n - r, with r in [0, d - 1].
                low, high = self.bounds(weight * factor.numerator + divisor * rest)
                slack = _times((-weight, -weight), (0, divisor - 1))
                return -_floor(-low - slack[0], divisor), _floor(high + slack[1], divisor)
        return _ANY

    def _from_the_corner(self, size: Expression) -> Interval:
        """Bounds for products such as `(h - 2) * (w - 2)`, which we hold multiplied out.

        Write each factor as its least value plus an excess. If all the excesses then pull
        one way, the value at the least corner is a bound.
        """
        if all(len(monomial) < 2 for monomial in size.terms):
            return _ANY
        least = {f: self._of_factor(f)[0] for monomial in size.terms for f in monomial}
        if -inf in least.values():
            return _ANY
        shifted = total(
            coefficient * product(of_factor(f) + int(least[f]) for f in monomial)
            for monomial, coefficient in size.terms.items()
        )
        corner = terms_of(shifted).get((), 0)
        pulls = [coefficient for monomial, coefficient in terms_of(shifted).items() if monomial]
        return corner if min(pulls) > 0 else -inf, corner if max(pulls) < 0 else inf

    def _of_factor(self, factor: Factor) -> Interval:
        if isinstance(factor, Symbol):
            for version, interval in reversed(self._history.get(factor, ())):
                if version <= self._version:
                    return interval
            return -inf if factor.least is None else factor.least, inf
        if isinstance(factor, Extreme):
            return _pick(factor.is_max, [self.bounds(each) for each in factor.operands])
        assert isinstance(factor, Quotient)
        low, high = self.bounds(factor.numerator)
        if isinstance(factor.divisor, int):
            return _floor(low, factor.divisor), _floor(high, factor.divisor)
        smallest, _ = self.bounds(factor.divisor)
        if low < 0 or smallest < 0:
            return _ANY
        is_proper = self.bounds(factor.numerator - factor.divisor)[0] >= 0
        return int(is_proper), _floor(high, max(int(smallest), 1))


def _has_independent_terms(size: Expression) -> bool:
    """Whether it sums symbols, and extremes of symbols, that each occur once: nothing cancels."""
    count = 0
    for monomial in filter(None, size.terms):
        factor = monomial[0]
        operands = factor.operands if isinstance(factor, Extreme) else [of_factor(factor)]
        if len(monomial) > 1 or not all(isinstance(sole_factor(n), Symbol) for n in operands):
            return False
        count += len(operands)
    return count == len(size.symbols)


def _floor(value: float, divisor: int) -> float:
    return value if value in _ANY else value // divisor


def _times(left: Interval, right: Interval) -> Interval:
    corners = [a * b if a and b else 0 for a in left for b in right]
    return min(corners), max(corners)


def _intersect(left: Interval, right: Interval) -> Interval:
    return max(left[0], right[0]), min(left[1], right[1])


def _pick(is_max: bool, cases: list[Interval]) -> Interval:
    choose = max if is_max else min
    return choose(low for low, _ in cases), choose(high for _, high in cases)


UNCONSTRAINED = Ranges()
bounds = UNCONSTRAINED.bounds
maximum = UNCONSTRAINED.maximum
minimum = UNCONSTRAINED.minimum

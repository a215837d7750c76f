"""Conditions such as `(H // 16) * (W // 16) == 196`, which divisors settle."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from math import gcd, isqrt
from typing import NamedTuple

from shapelint.symbolic import Predicate, Size, Symbol, at_least, equal, product
from shapelint.symbolic.condition import Comparison
from shapelint.symbolic.sets import ALL_SIZES, NO_SIZES, SizeSet
from shapelint.symbolic.size import Monomial, of_terms, terms_of
from shapelint.symbolic.solve import meet, solve

_MAX_VALUE = 1 << 24


class FixedProduct(NamedTuple):
    """The product of one factor per symbol has to be `value`."""

    factors: Mapping[Symbol, Size]
    value: int

    def reachable(self, symbol: Symbol, accepted: Mapping[Symbol, SizeSet]) -> SizeSet:
        """The sizes of `symbol` at which the product can be reached; all, if we cannot tell."""
        small = [d for d in range(1, isqrt(self.value) + 1) if self.value % d == 0]
        divisors = sorted({*small, *(self.value // divisor for divisor in small)})
        giving: dict[Symbol, dict[int, SizeSet]] = {}
        for each, factor in self.factors.items():
            negative = _where(at_least(-1, factor), accepted[each])
            found = {d: _where(equal(factor, d), accepted[each]) for d in divisors}
            if negative != NO_SIZES or None in found.values():
                return ALL_SIZES
            giving[each] = {d: sizes for d, sizes in found.items() if sizes and not sizes.is_empty}
        others = {1}
        for each in self.factors.keys() - {symbol}:
            others = {a * b for a in others for b in giving[each] if self.value % (a * b) == 0}
        usable = (sizes for d, sizes in giving[symbol].items() if self.value // d in others)
        return reduce(SizeSet.union, usable, NO_SIZES)


def fixed_product(condition: Predicate) -> FixedProduct | None:
    """`condition` as a fixed product, if it is one multiplied out."""
    if not isinstance(condition, Comparison) or condition.operator != "==":
        return None
    terms = condition.difference.terms
    if len(condition.symbols) < 2 or any(len(f.symbols) > 1 for m in terms for f in m):
        return None
    lead = next(iter(terms))
    factors = {}
    for symbol in sorted(condition.symbols, key=lambda each: each.name):
        # The terms that differ from the first in this symbol alone spell out its factor.
        rest = _split(lead, symbol)[1]
        own = {_split(m, symbol)[0]: c for m, c in terms.items() if _split(m, symbol)[1] == rest}
        content = gcd(*own.values())
        factors[symbol] = of_terms({monomial: c // content for monomial, c in own.items()})
    whole = product(factors.values())
    scale = terms[lead] // next(iter(terms_of(whole).values()))
    value = scale * whole - condition.difference
    if (
        not isinstance(value, int)
        or not scale
        or value % scale
        or not 0 < value // scale < _MAX_VALUE
    ):
        return None
    return FixedProduct(factors, value // scale)


def _split(monomial: Monomial, symbol: Symbol) -> tuple[Monomial, Monomial]:
    own = tuple(factor for factor in monomial if symbol in factor.symbols)
    return own, tuple(factor for factor in monomial if factor not in own)


def _where(condition: bool | Predicate, among: SizeSet) -> SizeSet | None:
    if isinstance(condition, bool):
        return among if condition else NO_SIZES
    sizes = solve(condition)
    return sizes and meet(sizes, among)

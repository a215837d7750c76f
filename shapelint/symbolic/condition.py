"""Conditions on sizes. A comparison has three answers: True, False, or an open `Predicate`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from math import gcd
from typing import NoReturn, TypeAlias

from .bounds import UNCONSTRAINED, Ranges
from .size import (
    CACHE_SIZE,
    Expression,
    Quotient,
    Size,
    Symbol,
    bracketed,
    common_factors,
    divide_terms,
    of_factor,
    of_terms,
    symbols_of,
    terms_of,
)


class Predicate:
    """A condition that sizes not yet known will decide. It prints as Python."""

    __slots__ = ("_identity", "symbols")

    def __init__(self, identity: tuple[object, ...], symbols: frozenset[Symbol]) -> None:
        self._identity, self.symbols = identity, symbols

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Predicate) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __bool__(self) -> NoReturn:
        raise TypeError(f"{self} is not decided; compare it with `is True` or `is False`")


class Comparison(Predicate):
    """`difference == 0`, `difference != 0` or `difference >= 0`."""

    __slots__ = ("difference", "operator")

    def __init__(self, difference: Expression, operator: str) -> None:
        super().__init__((difference, operator), difference.symbols)
        self.difference, self.operator = difference, operator

    def sides(self) -> tuple[Size, str, Size]:
        """The comparison with no negative term, and any plain number on the right."""
        left = of_terms({m: c for m, c in self.difference.terms.items() if c > 0})
        right = left - self.difference
        if isinstance(left, int):
            return right, self.operator.replace(">", "<"), left
        return left, self.operator, right

    def __repr__(self) -> str:
        return " ".join(map(str, self.sides()))


class Divisibility(Predicate):
    """`size % divisor == 0`, kept in that form because it reads better than its normal form."""

    __slots__ = ("divisor", "size")

    def __init__(self, size: Size, divisor: Size) -> None:
        super().__init__((size, "%", divisor), symbols_of(size) | symbols_of(divisor))
        self.size, self.divisor = size, divisor

    def __repr__(self) -> str:
        return f"{bracketed(self.size)} % {bracketed(self.divisor)} == 0"


class Junction(Predicate):
    """All of several conditions, or any of them."""

    __slots__ = ("is_all", "parts")

    def __init__(self, is_all: bool, parts: tuple[Predicate, ...]) -> None:
        symbols = frozenset().union(*(part.symbols for part in parts))
        super().__init__((is_all, frozenset(parts)), symbols)
        self.is_all, self.parts = is_all, parts

    def __repr__(self) -> str:
        texts = (f"({part})" if isinstance(part, Junction) else str(part) for part in self.parts)
        return (" and " if self.is_all else " or ").join(texts)


Condition: TypeAlias = bool | Predicate


def equal(left: Size, right: Size) -> Condition:
    return left is right or compare_with_zero(left - right, "==")


def at_least(left: Size, right: Size) -> Condition:
    return compare_with_zero(left - right, ">=")


def at_most(left: Size, right: Size) -> Condition:
    return compare_with_zero(right - left, ">=")


def divisible(size: Size, divisor: Size) -> Condition:
    if divisor == 0:
        return False
    verdict = equal(size % divisor, 0)
    if isinstance(verdict, bool):
        return verdict
    terms = [*terms_of(size).items(), *terms_of(divisor).items()]
    factors, number = common_factors(m for m, _ in terms), gcd(*(c for _, c in terms))
    return Divisibility(divide_terms(size, factors, number), divide_terms(divisor, factors, number))


def all_of(conditions: Iterable[Condition]) -> Condition:
    return _join(True, conditions)


def any_of(conditions: Iterable[Condition]) -> Condition:
    return _join(False, conditions)


def negate(condition: Condition) -> Condition:
    if isinstance(condition, bool):
        return not condition
    if isinstance(condition, Junction):
        return _join(not condition.is_all, map(negate, condition.parts))
    if isinstance(condition, Divisibility):
        return compare_with_zero(condition.size % condition.divisor, "!=")
    assert isinstance(condition, Comparison)
    if condition.operator == ">=":
        return at_most(condition.difference, -1)
    return Comparison(condition.difference, "!=" if condition.operator == "==" else "==")


def conjuncts(condition: Predicate) -> tuple[Predicate, ...]:
    """The conditions that must each hold for `condition` to."""
    return condition.parts if isinstance(condition, Junction) and condition.is_all else (condition,)


def indicator(condition: Condition) -> Size:
    """A size that is 1 where `condition` holds, and 0 elsewhere."""
    maximum, minimum = UNCONSTRAINED.maximum, UNCONSTRAINED.minimum
    if isinstance(condition, bool):
        return int(condition)
    if isinstance(condition, Junction):
        return (minimum if condition.is_all else maximum)(*map(indicator, condition.parts))
    if isinstance(condition, Divisibility):
        return indicator(equal(condition.size % condition.divisor, 0))
    assert isinstance(condition, Comparison)
    difference = condition.difference
    if condition.operator == ">=":
        return minimum(maximum(difference + 1, 0), 1)
    differs = minimum(maximum(difference, -difference), 1)
    return differs if condition.operator == "!=" else 1 - differs


def select(condition: Condition, if_true: Size, if_false: Size) -> Size:
    return if_false + indicator(condition) * (if_true - if_false)


def compare_with_zero(difference: Size, operator: str, ranges: Ranges = UNCONSTRAINED) -> Condition:
    """`difference OPERATOR 0` in lowest terms, or its answer where `ranges` prove one."""
    if isinstance(difference, int):
        return difference >= 0 if operator == ">=" else (difference == 0) == (operator == "==")
    return _compare(difference, operator, ranges)


@lru_cache(CACHE_SIZE)
def _compare(difference: Expression, operator: str, ranges: Ranges) -> Condition:
    if operator == "!=":
        return negate(_compare(difference, "==", ranges))
    low, high = ranges.bounds(difference)
    if high < 0:
        return False
    if operator == ">=" and low >= 0:
        return True
    if operator == "==" and (low > 0 or low == high):
        return low == 0
    constant = difference.terms.get((), 0)
    varying = {monomial: c for monomial, c in difference.terms.items() if monomial}
    number = gcd(*varying.values())
    if operator == "==" and constant % number:
        return False
    shared = common_factors(difference.terms)
    positive = tuple(factor for factor in shared if ranges.bounds(of_factor(factor))[0] > 0)
    if positive or number > 1:
        return compare_with_zero(divide_terms(difference, positive, number), operator, ranges)
    (first, *more), sign = next(iter(varying.items()))
    if operator == "==":
        return Comparison(difference, "==") if sign > 0 else _flipped(difference)
    is_lone = len(varying) == 1 and not more
    if is_lone and isinstance(first, Quotient) and isinstance(divisor := first.divisor, int):
        # n // d >= k means n >= k*d, and n // d <= k means n <= k*d + d - 1.
        slack = 0 if sign > 0 else divisor - 1
        return compare_with_zero(sign * first.numerator + constant * divisor + slack, ">=", ranges)
    return Comparison(difference, ">=")


def _flipped(difference: Expression) -> Comparison:
    opposite = -difference
    assert isinstance(opposite, Expression)
    return Comparison(opposite, "==")


def _join(is_all: bool, conditions: Iterable[Condition]) -> Condition:
    parts: dict[Predicate, None] = {}
    for condition in conditions:
        if isinstance(condition, bool):
            if condition != is_all:
                return condition
        elif isinstance(condition, Junction) and condition.is_all == is_all:
            parts.update(dict.fromkeys(condition.parts))
        else:
            parts[condition] = None
    if len(parts) > 1:
        return Junction(is_all, tuple(parts))
    return next(iter(parts), is_all)

"""Putting values or other sizes in the place of symbols."""

from __future__ import annotations

from collections.abc import Mapping

from .bounds import UNCONSTRAINED, Ranges
from .condition import (
    Comparison,
    Condition,
    Divisibility,
    Junction,
    all_of,
    any_of,
    compare_with_zero,
    divisible,
)
from .size import Extreme, Factor, Quotient, Size, Symbol, of_factor, product, sole_factor, total


def substitute(size: Size, values: Mapping[Symbol, Size], ranges: Ranges = UNCONSTRAINED) -> Size:
    """`size` with `values` put in, simplified as far as `ranges` allow."""
    if isinstance(size, int):
        return size
    if isinstance(lone := sole_factor(size), Symbol):
        return values.get(lone, size)
    return total(
        coefficient * product(_substitute_factor(factor, values, ranges) for factor in monomial)
        for monomial, coefficient in size.terms.items()
    )


def substitute_in(
    condition: Condition, values: Mapping[Symbol, Size], ranges: Ranges = UNCONSTRAINED
) -> Condition:
    """`condition` with `values` put in. One that divides by zero does not hold."""
    if isinstance(condition, bool):
        return condition
    if isinstance(condition, Junction):
        parts = (substitute_in(part, values, ranges) for part in condition.parts)
        return all_of(parts) if condition.is_all else any_of(parts)
    try:
        if isinstance(condition, Divisibility):
            sizes = condition.size, condition.divisor
            return divisible(*(substitute(size, values, ranges) for size in sizes))
        assert isinstance(condition, Comparison)
        difference = substitute(condition.difference, values, ranges)
    except ZeroDivisionError:
        return False
    return compare_with_zero(difference, condition.operator, ranges)


def _substitute_factor(factor: Factor, values: Mapping[Symbol, Size], ranges: Ranges) -> Size:
    if isinstance(factor, Symbol):
        return values[factor] if factor in values else of_factor(factor)
    if isinstance(factor, Quotient):
        numerator = substitute(factor.numerator, values, ranges)
        return numerator // substitute(factor.divisor, values, ranges)
    assert isinstance(factor, Extreme)
    operands = [substitute(operand, values, ranges) for operand in factor.operands]
    return ranges.maximum(*operands) if factor.is_max else ranges.minimum(*operands)

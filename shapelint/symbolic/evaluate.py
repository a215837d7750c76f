"""Evaluating sizes and conditions at many points at once."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence

from .condition import Comparison, Condition, Divisibility, Junction
from .size import Extreme, Factor, Quotient, Size, Symbol

_COMPARE = {"==": operator.eq, "!=": operator.ne, ">=": operator.ge}


class Table:
    """A column of values for each symbol, and so for whatever is computed from them."""

    def __init__(self, columns: Mapping[Symbol, Sequence[int]]) -> None:
        self._length = len(next(iter(columns.values())))
        self._columns: dict[Factor, Sequence[int]] = dict(columns.items())
        self._undefined: dict[Factor, set[int]] = {}  # rows that divide by zero

    def values(self, size: Size) -> list[int]:
        if isinstance(size, int):
            return [size] * self._length
        sums = [size.terms.get((), 0)] * self._length
        for monomial, weight in size.terms.items():
            if monomial:
                column = self._column(monomial[0])
                for factor in monomial[1:]:
                    column = list(map(operator.mul, column, self._column(factor)))
                sums = [so_far + weight * value for so_far, value in zip(sums, column, strict=True)]
        return sums

    def truths(self, condition: Condition) -> list[bool]:
        """Whether `condition` holds in each row. It does not where it divides by zero."""
        if isinstance(condition, bool):
            return [condition] * self._length
        if isinstance(condition, Junction):
            rows = zip(*map(self.truths, condition.parts), strict=True)
            return list(map(all if condition.is_all else any, rows))
        if isinstance(condition, Divisibility):
            sizes = [condition.size, condition.divisor]
            pairs = zip(*map(self.values, sizes), strict=True)
            truths = [divisor != 0 and size % divisor == 0 for size, divisor in pairs]
        else:
            assert isinstance(condition, Comparison)
            sizes, holds = [condition.difference], _COMPARE[condition.operator]
            truths = [holds(value, 0) for value in self.values(condition.difference)]
        for row in self._undefined_rows(sizes):
            truths[row] = False
        return truths

    def _column(self, factor: Factor) -> Sequence[int]:
        if factor not in self._columns:
            if isinstance(factor, Extreme):
                parts = list(factor.operands)
                column = list(map(max if factor.is_max else min, *map(self.values, parts)))
                undefined = set()
            else:
                assert isinstance(factor, Quotient)
                parts = [factor.numerator, factor.divisor]
                numerators, divisors = map(self.values, parts)
                column = [n // d if d else 0 for n, d in zip(numerators, divisors, strict=True)]
                undefined = {row for row, divisor in enumerate(divisors) if not divisor}
            self._columns[factor] = column
            self._undefined[factor] = undefined | self._undefined_rows(parts)
        return self._columns[factor]

    def _undefined_rows(self, sizes: list[Size]) -> set[int]:
        factors = (f for size in sizes if not isinstance(size, int) for m in size.terms for f in m)
        return set().union(*(self._undefined.get(factor, ()) for factor in factors))

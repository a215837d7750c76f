"""What may be taken for granted, because the model has already demanded it."""

from __future__ import annotations

from math import inf

from .bounds import UNCONSTRAINED, Ranges
from .condition import (
    Comparison,
    Condition,
    Junction,
    Predicate,
    all_of,
    any_of,
    conjuncts,
    negate,
)
from .rewrite import substitute_in
from .size import Symbol, sole_factor


class Assumptions:
    """A growing set of conditions that hold, used to settle later ones."""

    def __init__(self, ranges: Ranges = UNCONSTRAINED) -> None:
        self.ranges = ranges
        self._settled: dict[Predicate, bool] = {}
        self._simplified: dict[Predicate, Condition] = {}

    @property
    def count(self) -> int:
        return len(self._settled)

    def copy(self) -> Assumptions:
        twin = Assumptions(self.ranges)
        twin._settled = dict(self._settled)
        return twin

    def assume(self, condition: Predicate) -> None:
        for part in conjuncts(condition):
            self._settled[part] = True
            if isinstance(part, Comparison):
                if isinstance(opposite := negate(part), Predicate):
                    self._settled[opposite] = False
                self._narrow(part)

    def decide(self, condition: Condition) -> Condition:
        """True or False if the assumptions say so, or else what is left of `condition`."""
        if isinstance(condition, bool):
            return condition
        if condition in self._settled:
            return self._settled[condition]
        if isinstance(condition, Junction):
            parts = map(self.decide, condition.parts)
            left = all_of(parts) if condition.is_all else any_of(parts)
        elif condition in self._simplified:
            left = self._simplified[condition]
        else:
            left = self._simplified[condition] = substitute_in(condition, {}, self.ranges)
        return left if isinstance(left, bool) else self._settled.get(left, left)

    def _narrow(self, comparison: Comparison) -> None:
        size, operator, limit = comparison.sides()
        symbol = sole_factor(size)
        if isinstance(symbol, Symbol) and isinstance(limit, int) and operator != "!=":
            low = -inf if operator == "<=" else limit
            high = inf if operator == ">=" else limit
            self.ranges = self.ranges.narrowed(symbol, low, high)
            self._simplified = {}

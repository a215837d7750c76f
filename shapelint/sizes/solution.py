"""From the requirements that propagation recorded to the sizes that a model accepts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from functools import reduce
from itertools import chain, islice, product, zip_longest
from math import inf, prod
from typing import NamedTuple

from shapelint.inference import Analysis, Step
from shapelint.inference.facts import Joins
from shapelint.symbolic import (
    Condition,
    Predicate,
    Ranges,
    Size,
    Symbol,
    TooComplex,
    all_of,
    any_of,
    bounds,
    conjuncts,
    substitute_in,
    symbols_of,
)
from shapelint.symbolic.condition import Comparison, Junction
from shapelint.symbolic.sets import SizeSet
from shapelint.symbolic.size import of_factor
from shapelint.symbolic.solve import MAX_SAMPLES, meet, solve

from .products import FixedProduct, fixed_product

Point = dict[Symbol, int]

_USUAL_SIZES = (256, 224, 128, 64, 32)
_SMALLEST_REAL_SIZE = 16
_MAX_PASSES = 4
_MAX_CASES = 256


class Limit(NamedTuple):
    """What one layer allows of one symbol."""

    step: Step
    allows: SizeSet
    leaves: SizeSet  # together with the limits before it
    is_by_accident: bool  # a join's two sides agree only while they are tiny


class Tie(NamedTuple):
    """A requirement that we report as it is: it ties symbols together, or was not solved."""

    step: Step
    condition: Predicate
    product: FixedProduct | None = None


class DeadEnd(NamedTuple):
    """A requirement that no size can meet, given the others."""

    step: Step
    symbols: frozenset[Symbol]


class Solution:
    """The model runs where each symbol is among its `accepted` sizes and all `ties` hold."""

    def __init__(self, analysis: Analysis) -> None:
        sizes = (size for shape in analysis.inputs.values() for size in shape or ())
        self.symbols = list(dict.fromkeys(s for size in sizes for s in symbols_of(size)))
        self.batch = frozenset(
            s for shape in analysis.inputs.values() if shape for s in symbols_of(shape[0])
        )
        self.accepted = {each: SizeSet.between(each.least or 0) for each in self.symbols}
        self.limits: dict[Symbol, list[Limit]] = {each: [] for each in self.symbols}
        self.ties: list[Tie] = []
        self.dead_end: DeadEnd | None = None
        self.unchecked = [step for step in analysis.steps if not step.is_checked]
        self.is_complete = not self.unchecked and not analysis.failures
        demands: dict[Predicate, Step] = {}
        for step in analysis.steps:
            for requirement in step.requirements:
                for part in conjuncts(requirement.condition):
                    demands.setdefault(part, step)
        self._settle([Tie(step, condition) for condition, step in demands.items()])

    def decide(self, condition: Condition) -> Condition:
        """True if `condition` holds at every accepted size, False if at none, else what is left."""
        if isinstance(condition, bool) or not condition.symbols <= self.accepted.keys():
            return condition
        if len(condition.symbols) == 1 and (sizes := solve(condition)):
            (symbol,) = condition.symbols
            shared = meet(sizes, self.accepted[symbol])
            if shared is None or not (shared.is_empty or shared == self.accepted[symbol]):
                return condition
            return not shared.is_empty
        if isinstance(condition, Junction):
            parts = map(self.decide, condition.parts)
            return all_of(parts) if condition.is_all else any_of(parts)
        try:
            return self._simplified(condition)
        except TooComplex:
            return condition

    def example(self, condition: Condition) -> dict[str, int] | None:
        """An accepted size at which a condition on one symbol holds."""
        if isinstance(condition, bool) or len(condition.symbols) > 1:
            return None
        (symbol,) = condition.symbols
        sizes = solve(condition) if symbol in self.accepted else None
        sizes = sizes and meet(sizes, self.accepted[symbol])
        if sizes is None or sizes.is_empty:
            return None
        return {symbol.name: _typical(sizes)}

    @property
    def hopeless(self) -> dict[Symbol, int]:
        """Symbols that work at no size, or only at tiny ones: each with its greatest, or 0."""
        if self.dead_end is not None:
            return dict.fromkeys(self.dead_end.symbols, 0)
        return {
            symbol: greatest
            for symbol, limits in self.limits.items()
            if (greatest := self.accepted[symbol].greatest or _SMALLEST_REAL_SIZE)
            < _SMALLEST_REAL_SIZE
            and any(limit.is_by_accident for limit in limits)
        }

    def typical(self, symbol: Symbol) -> int:
        """A usual size, such as 256, that all layers allow but those that take only tiny ones."""
        meant = (limit.allows for limit in self.limits[symbol] if not limit.is_by_accident)
        return _typical(reduce(SizeSet.intersection, meant, SizeSet.between(1)))

    def within(self, promises: Mapping[Symbol, Sequence[int]]) -> Solution:
        """The same solution, narrowed to the promised sizes that it accepts."""
        narrowed = copy(self)
        narrowed.accepted = dict(self.accepted)
        for symbol, values in promises.items():
            if values[-1] < MAX_SAMPLES:
                wanted = set(values)
                sizes = SizeSet.from_samples([n in wanted for n in range(values[-1] + 2)], 1)
                shared = sizes.intersection(self.accepted[symbol])
                narrowed.accepted[symbol] = self.accepted[symbol] if shared.is_empty else shared
        return narrowed

    def possible(self, symbol: Symbol) -> SizeSet:
        """The accepted sizes of `symbol` at which the fixed products can still be met."""
        sizes = self.accepted[symbol]
        for tie in self.ties:
            if tie.product and symbol in tie.condition.symbols:
                sizes = meet(sizes, tie.product.reachable(symbol, self.accepted)) or sizes
        return sizes

    def _settle(self, pending: list[Tie]) -> None:
        """Narrowing one symbol can untie others, so go round until nothing changes."""
        original = {tie.step: tie.condition.symbols for tie in pending}
        for is_first in [True] + [False] * _MAX_PASSES:
            before = dict(self.accepted)
            left: dict[Predicate, Tie] = {}
            for step, condition, _ in pending:
                simpler = condition if is_first else self.decide(condition)
                for part in conjuncts(simpler) if isinstance(simpler, Predicate) else ():
                    if not self._narrow(step, part):
                        left.setdefault(part, Tie(step, part))
                if simpler is False:
                    self.dead_end = self.dead_end or DeadEnd(
                        step, original[step] | condition.symbols
                    )
            pending = list(left.values())
            if not pending or (before == self.accepted and not is_first):
                break
        self.ties = [tie._replace(product=fixed_product(tie.condition)) for tie in pending]
        for index, tie in enumerate(self.ties):
            is_unreachable = tie.product and any(
                self.possible(s).is_empty for s in tie.condition.symbols
            )
            earlier = self.ties[max(0, index - _MAX_CASES) : index]
            if is_unreachable or any(_excludes(each.condition, tie.condition) for each in earlier):
                self.dead_end = self.dead_end or DeadEnd(tie.step, tie.condition.symbols)

    def _narrow(self, step: Step, condition: Predicate) -> bool:
        """Take in a condition on one symbol; False if it is none, or is beyond us."""
        symbol, *others = condition.symbols
        allows = None if others or symbol not in self.accepted else solve(condition)
        leaves = allows and meet(self.accepted[symbol], allows)
        if allows is None or leaves is None:
            return False
        if leaves.is_empty:
            self.dead_end = self.dead_end or DeadEnd(step, condition.symbols)
        elif leaves != self.accepted[symbol]:
            self.accepted[symbol] = leaves
            is_by_accident = not allows.cycle and _joins_two_scales(step, symbol)
            self.limits[symbol].append(Limit(step, allows, leaves, is_by_accident))
        return True

    def _simplified(self, condition: Predicate) -> Condition:
        ranges = Ranges()
        frozen: dict[Symbol, Size] = {}
        for symbol in condition.symbols:
            least, greatest = self.accepted[symbol].least or 0, self.accepted[symbol].greatest
            ranges = ranges.narrowed(symbol, least, inf if greatest is None else greatest)
            if least == greatest:
                frozen[symbol] = least
        simpler = substitute_in(condition, frozen, ranges)
        return simpler if isinstance(simpler, bool) else self._by_remainders(simpler)

    def _by_remainders(self, condition: Predicate) -> Condition:
        """Try to decide `condition` for each accepted remainder: H = 16*t + 3 has no floors."""
        choices: dict[Symbol, list[Size]] = {}
        for symbol in condition.symbols:
            sizes = self.accepted[symbol]
            if sizes.period > 1 and not sizes.head and symbol.least == 1:
                firsts = islice(sizes.upward(0), sizes.cycle.bit_count())
                choices[symbol] = [(of_factor(symbol) - 1) * sizes.period + n for n in firsts]
        if not choices or prod(map(len, choices.values())) > _MAX_CASES:
            return condition
        cases = (dict(zip(choices, each, strict=True)) for each in product(*choices.values()))
        verdicts = (substitute_in(condition, case) for case in cases)
        first = next(verdicts)
        return first if isinstance(first, bool) and all(v is first for v in verdicts) else condition


def _typical(sizes: SizeSet) -> int:
    choices = chain(filter(sizes.holds, _USUAL_SIZES), sizes.upward(min(_USUAL_SIZES)))
    return next(choices, sizes.greatest or 0)


def _joins_two_scales(step: Step, symbol: Symbol) -> bool:
    """Whether a join meets two sizes that differ, and that both grow with `symbol`."""
    if not isinstance(step.fact, Joins):
        return False
    shapes = (reversed(step.input_shape(index) or ()) for index in range(len(step.inputs)))
    return any(
        len({size for size in column if symbol in symbols_of(size) and bounds(size)[1] == inf}) > 1
        for column in zip_longest(*shapes, fillvalue=1)
    )


def _excludes(first: Predicate, second: Predicate) -> bool:
    """Whether two ties cannot both hold, as `A == B` and `A == B + 1` cannot."""
    if (
        not isinstance(first, Comparison)
        or first.operator != "=="
        or first.symbols != second.symbols
    ):
        return False
    return any(
        substitute_in(second, {symbol: of_factor(symbol) - weight * first.difference}) is False
        for symbol in first.symbols
        if (weight := first.difference.terms.get((symbol,), 0)) in (1, -1)
    )

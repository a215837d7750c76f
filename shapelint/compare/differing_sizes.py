"""At which input sizes two models differ, in words and by an example."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from shapelint.inference import Analysis
from shapelint.lint.strip import typical_point
from shapelint.sizes.patterns import describe
from shapelint.sizes.promises import promises_of
from shapelint.sizes.solution import Point, Solution
from shapelint.symbolic import Condition, Predicate, Size, Symbol, substitute
from shapelint.symbolic.evaluate import Table
from shapelint.symbolic.sets import SizeSet
from shapelint.symbolic.solve import meet, solve

_SAMPLES_PER_SYMBOL, _MOST_SAMPLES = 33, 4096
_PARITIES = {"even": SizeSet(0, 0, 0b01, 2), "odd": SizeSet(0, 0, 0b10, 2)}


class DifferingSize(NamedTuple):
    when: str  # "H is even"; empty where they differ at every size
    point: Point  # one such size

    def at(self, size: Size) -> Size:
        return substitute(size, self.point)


class SizeFinder:
    """Judges conditions over the sizes that the original accepts, and that the user promises."""

    def __init__(self, original: Analysis, dims: Mapping[str, Sequence[int]]) -> None:
        solution = Solution(original)
        self._solution = solution.within(promises_of(solution, dims))
        self._sizes = {each: self._solution.possible(each) for each in solution.symbols}
        self._typical = typical_point(self._solution)
        self._known: dict[Predicate, DifferingSize | None] = {}

    def of(self, conditions: Iterable[Condition]) -> DifferingSize | None:
        """When any of `conditions` holds. None if never, or if they rest on unknown sizes."""
        found = list(filter(None, map(self._differing, conditions)))
        if not found:
            return None
        whens = dict.fromkeys(each.when for each in found)
        point = self._typical | {s: n for each in reversed(found) for s, n in each.point.items()}
        return DifferingSize("" if "" in whens else " or ".join(whens), point)

    def _differing(self, condition: Condition) -> DifferingSize | None:
        if isinstance(condition, bool):
            return DifferingSize("", {}) if condition else None
        if not condition.symbols <= self._sizes.keys():
            return None
        if condition not in self._known:
            self._known[condition] = self._solved(condition)
        return self._known[condition]

    def _solved(self, condition: Predicate) -> DifferingSize | None:
        symbol, *others = condition.symbols
        sizes = None if others else solve(condition)
        sizes = sizes and meet(sizes, self._sizes[symbol])
        if sizes is None:
            return self._sampled(condition)
        if sizes.is_empty:
            return None
        example = next(sizes.upward(self._typical[symbol]), sizes.greatest or 0)
        return DifferingSize(self._words(symbol, sizes), {symbol: example})

    def _words(self, symbol: Symbol, sizes: SizeSet) -> str:
        accepted = self._sizes[symbol]
        if sizes == accepted:
            return ""
        for word, parity in _PARITIES.items():
            if sizes == meet(accepted, parity):
                return f"{symbol} is {word}"
        period = sizes.period
        if period > 2 and sizes == meet(accepted, SizeSet(0, 0, (1 << period) - 2, period)):
            return f"{symbol} is no multiple of {period}"
        return f"{symbol} is {describe(sizes).replace('multiples', 'a multiple')}"

    def _sampled(self, condition: Predicate) -> DifferingSize | None:
        """Several symbols are beyond the solver, so try a grid of accepted sizes."""
        symbols = sorted(condition.symbols, key=str)
        axes = [
            list(islice(self._sizes[each].upward(self._typical[each]), _SAMPLES_PER_SYMBOL))
            for each in symbols
        ]
        points = list(islice(product(*axes), _MOST_SAMPLES))
        if not points:
            return None
        truths = Table(dict(zip(symbols, zip(*points, strict=True), strict=True))).truths(condition)
        if not any(truths):
            return None
        point = dict(zip(symbols, points[truths.index(True)], strict=True))
        names = " and ".join(map(str, symbols))
        return DifferingSize("" if all(truths) else f"{names} take certain sizes", point)

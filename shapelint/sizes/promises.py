"""Deciding, from solved conditions, whether a model runs at every size that it is promised."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from math import prod
from typing import NamedTuple

from shapelint.inference import Step
from shapelint.inference.inputs import identifier
from shapelint.symbolic import Predicate, Ranges, Size, Symbol, substitute_in
from shapelint.symbolic.evaluate import Table
from shapelint.symbolic.sets import SizeSet
from shapelint.symbolic.size import of_factor

from .solution import Point, Solution, Tie

Promises = Mapping[Symbol, Sequence[int]]  # each in ascending order

MAX_COMBINATIONS = 200_000


class Verdict(NamedTuple):
    failing: list[Point]  # the smallest for each cause
    hopeless: Mapping[Symbol, int] = {}  # see `Solution.hopeless`
    undecided: tuple[tuple[Step, str], ...] = ()  # where, and why
    probes: tuple[Point, ...] = ()  # worth a try where conditions are missing

    @property
    def trials(self) -> list[Point]:
        return [*self.failing, *self.probes]


def promises_of(solution: Solution, dims: Mapping[str, Sequence[int]]) -> Promises:
    wanted = {identifier(name): values for name, values in dims.items()}
    return {
        symbol: values if isinstance(values := wanted[symbol.name], range) else sorted(values)
        for symbol in solution.symbols
        if symbol.name in wanted
    }


def judge(solution: Solution, promises: Promises) -> Verdict:
    """Where the model fails and should not: at a promised size, or at any if none works."""
    hopeless = solution.hopeless
    if solution.dead_end is not None or not hopeless.keys() <= promises.keys():
        return Verdict([showcase(solution, frozenset(hopeless), promises)], hopeless)
    working = {symbol: _example(solution, symbol, promises) for symbol in promises}
    failing = [
        working | {symbol: size}
        for symbol, values in promises.items()
        for size in islice(_outside(values, solution.accepted[symbol]), 1)
    ]
    undecided = []
    for tie in solution.ties if not failing else ():
        points = _breaking(tie, solution, promises)
        if points is None:
            undecided.append((tie.step, f"it needs {tie.condition}, at too many sizes to try"))
        failing += [working | point for point in points or ()]
    if failing or not promises or not solution.unchecked:
        return Verdict(failing, undecided=tuple(undecided))
    undecided.append((solution.unchecked[0], "what it needs of them is not known"))
    corners = tuple({symbol: values[end] for symbol, values in promises.items()} for end in (0, -1))
    return Verdict([], undecided=tuple(undecided), probes=corners)


def showcase(solution: Solution, symbols: frozenset[Symbol], promises: Promises) -> Point:
    """Sizes at which to show an error on `symbols`. Other free ones are fixed too, to read well."""
    tied = {symbol for tie in solution.ties for symbol in tie.condition.symbols}
    return {
        symbol: _example(solution, symbol, promises)
        for symbol in solution.symbols
        if symbol in symbols or symbol not in tied | solution.batch
    }


def _example(solution: Solution, symbol: Symbol, promises: Promises) -> int:
    """A size that gets as far as any: a promised one if there are some."""
    sizes = solution.accepted[symbol]
    if symbol in promises:
        return next(_outside(promises[symbol], sizes.complement()), promises[symbol][0])
    return solution.typical(symbol)


def _outside(values: Sequence[int], sizes: SizeSet) -> Iterator[int]:
    # Evenly spaced values meet every remainder that they ever will within one period.
    enough = sizes.start + sizes.period + 1 if isinstance(values, range) else None
    return (value for value in islice(values, enough) if not sizes.holds(value))


def _breaking(tie: Tie, solution: Solution, promises: Promises) -> list[Point] | None:
    """The first promised point at which `tie` cannot hold, if any; None if we cannot tell."""
    symbols = [symbol for symbol in promises if symbol in tie.condition.symbols]
    if not symbols or _holds_throughout(tie.condition, {each: promises[each] for each in symbols}):
        return []
    if len(symbols) < len(tie.condition.symbols):
        # The other symbols are free to follow, so a size fails only if none of theirs would do.
        lost = ((s, size) for s in symbols for size in _outside(promises[s], solution.possible(s)))
        rest = {
            s: _example(solution, s, promises)
            for s in solution.symbols
            if s in tie.condition.symbols
        }
        return [rest | {symbol: size} for symbol, size in islice(lost, 1)]
    columns = [promises[symbol][:MAX_COMBINATIONS] for symbol in symbols]
    points = list(islice(product(*columns), MAX_COMBINATIONS))
    truths = Table(dict(zip(symbols, zip(*points, strict=True), strict=True))).truths(tie.condition)
    if False in truths:
        return [dict(zip(symbols, points[truths.index(False)], strict=True))]
    return [] if prod(len(promises[symbol]) for symbol in symbols) == len(points) else None


def _holds_throughout(condition: Predicate, promises: Promises) -> bool:
    """Count each range from 1, so that the algebra sees its step."""
    ranges = Ranges()
    counted: dict[Symbol, Size] = {}
    for symbol, values in promises.items():
        if isinstance(values, range):
            counted[symbol] = (of_factor(symbol) - 1) * values.step + values.start
            ranges = ranges.narrowed(symbol, 1, len(values))
        else:
            ranges = ranges.narrowed(symbol, values[0], values[-1])
    return substitute_in(condition, counted, ranges) is True

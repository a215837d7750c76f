"""Deciding, from solved conditions, whether a model runs at every size that it is promised."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from shapelint.inference import Analysis, Step
from shapelint.inference.inputs import identifier
from shapelint.symbolic import Symbol

from .combinations import Promises, Undecided, breaking_points
from .solution import Point, Solution

_MOST_ALTERNATIVES = 32


class Verdict(NamedTuple):
    # For each cause, the smallest points at which the conditions fail. Should a run at the
    # first show no error, as it can where a size comes to 0, the next is tried.
    failing: list[list[Point]]
    hopeless: Mapping[Symbol, int] = {}  # see `Solution.hopeless`
    undecided: tuple[tuple[Step, str], ...] = ()  # where, and why
    probes: tuple[Point, ...] = ()  # worth a try where conditions are missing

    @property
    def trials(self) -> list[list[Point]]:
        return [*self.failing, *([probe] for probe in self.probes)]


def promises_of(solution: Solution, dims: Mapping[str, Sequence[int]]) -> Promises:
    wanted = {identifier(name): values for name, values in dims.items()}
    return {
        symbol: values if isinstance(values := wanted[symbol.name], range) else sorted(values)
        for symbol in solution.symbols
        if symbol.name in wanted
    }


def undecided_symbols(analysis: Analysis, dims: Mapping[str, Sequence[int]]) -> list[str]:
    """The promised symbols, if the promise can be shown neither to hold nor to fail."""
    if all(len(values) == 1 for values in dims.values()):
        return []
    solution = Solution(analysis)
    promises = promises_of(solution, dims)
    return [symbol.name for symbol in promises] if judge(solution, promises).undecided else []


def judge(solution: Solution, promises: Promises) -> Verdict:
    """Where the model fails and should not: at a promised size, or at any if none works."""
    hopeless = solution.hopeless
    if solution.dead_end is not None or not hopeless.keys() <= promises.keys():
        return Verdict([[showcase(solution, frozenset(hopeless), promises)]], hopeless)
    working = {symbol: _example(solution, symbol, promises) for symbol in promises}
    failing = []
    for symbol, values in promises.items():
        refused = islice(solution.accepted[symbol].complement().among(values), _MOST_ALTERNATIVES)
        if points := [working | {symbol: size} for size in refused]:
            failing.append(points)
    undecided = []
    for tie in solution.ties if not failing else ():
        try:
            broken = islice(breaking_points(tie, solution, promises), _MOST_ALTERNATIVES)
            if points := [working | point for point in broken]:
                failing.append(points)
        except Undecided:
            undecided.append(
                (tie.step, f"it needs {tie.condition}, which could not be tried at every size")
            )
    if failing or not promises or not solution.unchecked:
        return Verdict(failing, undecided=tuple(undecided))
    undecided.append((solution.unchecked[0], "what it needs of them is not known"))
    corners = tuple({symbol: values[end] for symbol, values in promises.items()} for end in (0, -1))
    return Verdict([], undecided=tuple(undecided), probes=corners)


def showcase(solution: Solution, symbols: frozenset[Symbol], promises: Promises) -> Point:
    """Sizes at which to show an error on `symbols`, and on others so that it shows numbers."""
    tied = {symbol for tie in solution.ties for symbol in tie.condition.symbols}
    return {
        symbol: _example(solution, symbol, promises)
        for symbol in solution.symbols
        if symbol in symbols or symbol not in tied | solution.batch
    }


def _example(solution: Solution, symbol: Symbol, promises: Promises) -> int:
    """A size for `symbol` that the model accepts if it accepts any; a promised one if possible."""
    sizes = solution.accepted[symbol]
    if symbol in promises:
        return next(sizes.among(promises[symbol]), promises[symbol][0])
    return solution.typical(symbol)

"""Holding a promise against a condition that ties several symbols together."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from math import prod

from shapelint.symbolic import Condition, Predicate, Ranges, Size, Symbol, substitute_in, symbols_of
from shapelint.symbolic.condition import Comparison
from shapelint.symbolic.evaluate import Table
from shapelint.symbolic.size import of_factor
from shapelint.symbolic.solve import meet

from .solution import Point, Solution, Tie

Promises = Mapping[Symbol, Sequence[int]]  # each in ascending order

MAX_COMBINATIONS = 200_000
MAX_SOLVED_COMBINATIONS = 4096  # where each has to be solved for the symbols without a promise


class Undecided(Exception):
    """There are too many combinations to try, or one is beyond the solver."""


def breaking_points(tie: Tie, solution: Solution, promises: Promises) -> Iterator[Point]:
    """The promised points at which `tie` cannot hold, whatever the other symbols are."""
    condition = tie.condition
    promised = {symbol: promises[symbol] for symbol in promises if symbol in condition.symbols}
    free = [symbol for symbol in solution.symbols if symbol in condition.symbols - promised.keys()]
    if not promised or _can_follow(condition, free, solution):
        return
    if any(
        _holds_throughout(condition, promised, choice)
        for choice in _choices(free, promised, solution)
    ):
        return
    most = MAX_SOLVED_COMBINATIONS if free else MAX_COMBINATIONS
    rows = list(islice(product(*(values[:most] for values in promised.values())), most))
    points = (dict(zip(promised, row, strict=True)) for row in rows)
    if free:
        verdicts = [(at, _can_hold(substitute_in(condition, at), solution)) for at in points]
        if all(holds is not False for _, holds in verdicts) and not all(h for _, h in verdicts):
            raise Undecided
        broken = (at for at, holds in verdicts if holds is False)
    else:
        table = Table(dict(zip(promised, zip(*rows, strict=True), strict=True)))
        truths = table.truths(condition)
        broken = (at for at, holds in zip(points, truths, strict=True) if not holds)
    is_broken = False
    for point in broken:
        is_broken = True
        yield point | {symbol: solution.typical(symbol) for symbol in free}
    if not is_broken and prod(map(len, promised.values())) > len(rows):
        raise Undecided


def _can_hold(condition: Condition, solution: Solution) -> bool | None:
    """Whether some accepted sizes meet `condition`; None if we find no proof either way."""
    left = solution.decide(condition)
    if isinstance(left, bool):
        return left
    fixed = sorted(left.symbols & solution.accepted.keys(), key=str)[:-1]
    for size in (solution.typical, lambda symbol: solution.accepted[symbol].least or 0):
        rest = substitute_in(left, {symbol: size(symbol) for symbol in fixed})
        if rest is True or solution.example(rest):
            return True
    return None


def _can_follow(condition: Predicate, free: list[Symbol], solution: Solution) -> bool:
    """Whether some free symbol only has to be large enough, as in `total >= past + length`."""
    if not isinstance(condition, Comparison) or condition.operator != ">=":
        return False
    difference = condition.difference
    return any(
        (weight := difference.terms.get((symbol,), 0)) > 0
        and symbol not in symbols_of(difference - weight * of_factor(symbol))
        and solution.accepted[symbol].cycle
        for symbol in free
    )


def _choices(
    free: list[Symbol], promised: Promises, solution: Solution
) -> Iterator[dict[Symbol, Size]]:
    """Values to try for the symbols without a promise: their least, or a promised symbol's."""
    yield {symbol: solution.accepted[symbol].least or 0 for symbol in free}
    for leader in promised if free else ():
        sizes = solution.accepted[leader]
        if all(meet(sizes, solution.accepted[symbol]) == sizes for symbol in free):
            yield dict.fromkeys(free, of_factor(leader))


def _holds_throughout(
    condition: Predicate, promised: Promises, choice: Mapping[Symbol, Size]
) -> bool:
    """Whether `condition` is proved for every promised size, with `choice` for the others.

    A range such as 320..1280:32 is written `32 * (t - 1) + 320`, so that the algebra sees its step.
    """
    ranges = Ranges()
    counted: dict[Symbol, Size] = {}
    for symbol, values in promised.items():
        if isinstance(values, range):
            counted[symbol] = (of_factor(symbol) - 1) * values.step + values.start
            ranges = ranges.narrowed(symbol, 1, len(values))
        else:
            ranges = ranges.narrowed(symbol, values[0], values[-1])
    return substitute_in(substitute_in(condition, choice), counted, ranges) is True

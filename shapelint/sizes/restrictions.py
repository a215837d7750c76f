"""Dynamic sizes that are less free than they are declared."""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple

from shapelint.inference import Step
from shapelint.symbolic import Symbol
from shapelint.symbolic.condition import Divisibility
from shapelint.symbolic.sets import SizeSet

from .answer import describe_tie
from .combinations import Promises
from .patterns import describe, pattern_of
from .promises import Verdict
from .solution import Solution

# A band is narrow if its largest size is less than this many times its smallest.
_NARROW = 4


class Restriction(NamedTuple):
    step: Step  # the node responsible
    symbols: tuple[str, ...]
    text: str  # the sizes that work, or why a promise about them is undecided
    only: int | None = None  # the size, if just one works
    is_undecided: bool = False
    is_batch: bool = False  # of a loader, whose last may be short


def restrictions(
    solution: Solution, promises: Promises, verdict: Verdict, batches: Container[str] = ()
) -> list[Restriction]:
    """Plain minima and maxima are left out, and so are the symbols that have a promise.

    Of a loader's `batches` only the first is promised, and the last may be short.
    """
    if verdict.hopeless:
        return []
    found: dict[tuple[Step, str], Restriction] = {}
    for symbol in solution.symbols:
        is_frozen_batch = (
            symbol.name in batches
            and not verdict.failing
            and _only(solution.accepted[symbol]) is not None
        )
        is_open = symbol not in promises or is_frozen_batch
        if is_open and (restriction := _restriction(solution, symbol)):
            key = restriction.step, restriction.text
            earlier = found[key].symbols if key in found else ()
            found[key] = restriction._replace(
                symbols=(*earlier, symbol.name), is_batch=is_frozen_batch
            )
    undecided = [
        Restriction(step, tuple(symbol.name for symbol in promises), why, is_undecided=True)
        for step, why in verdict.undecided[:1]
        if any(symbol.name not in batches for symbol in promises)
    ]
    return [*found.values(), *undecided]


def _restriction(solution: Solution, symbol: Symbol) -> Restriction | None:
    limits, sizes = solution.limits[symbol], solution.accepted[symbol]
    if (only := _only(sizes)) is not None:
        step = next(limit.step for limit in limits if _only(limit.leaves) is not None)
        return Restriction(step, (), describe(sizes), only)
    if _is_restricted(sizes):
        step = next(
            limit.step
            for limit in limits
            if _is_restricted(limit.leaves) and limit.leaves.period == sizes.period
        )
        return Restriction(step, (), describe(sizes, symbol.least or 0))
    for limit in limits:
        if limit.is_by_accident:
            return Restriction(limit.step, (), describe(sizes, symbol.least or 0))
    for tie in solution.ties:
        # Ties such as `S == T` only say that two sizes go together.
        is_narrow = tie.product or isinstance(tie.condition, Divisibility)
        if is_narrow and symbol in tie.condition.symbols:
            return Restriction(tie.step, (), describe_tie(tie, solution))
    return None


def _only(sizes: SizeSet) -> int | None:
    """The one size that works, not counting a 1 that gets by through broadcasting."""
    greatest = sizes.greatest
    if greatest is None:
        return None
    smaller = next(sizes.downward(greatest - 1), None)
    return greatest if smaller is None or (smaller == 1 and greatest > 2) else None


def _is_restricted(sizes: SizeSet) -> bool:
    pattern = pattern_of(sizes)
    if pattern.is_periodic or pattern.high is None:
        return pattern.is_periodic
    return pattern.low > 1 and pattern.high < _NARROW * pattern.low

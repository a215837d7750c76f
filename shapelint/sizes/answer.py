"""What `shapelint sizes` says of a solution."""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

from shapelint.inference import Step
from shapelint.symbolic import Predicate, Symbol, substitute_in
from shapelint.symbolic.sets import SizeSet
from shapelint.symbolic.size import bracketed, of_factor
from shapelint.symbolic.solve import meet, solve

from .patterns import conditions, describe
from .solution import Limit, Solution, Tie


class Statement(NamedTuple):
    text: str
    steps: list[Step]  # the layers that demand it


def requirements(solution: Solution) -> list[str]:
    """Python conditions over the input symbols that must all hold."""
    solved = [
        condition
        for symbol, sizes in solution.accepted.items()
        for condition in conditions(symbol.name, sizes, symbol.least or 0)
    ]
    return solved + [str(tie.condition) for tie in solution.ties]


def statements(solution: Solution) -> list[Statement]:
    """One statement for each group of symbols with the same sizes, then one for each tie."""
    tied = {symbol for tie in solution.ties for symbol in tie.condition.symbols}
    groups: dict[str, list[Symbol]] = {}
    for symbol, sizes in solution.accepted.items():
        if solution.limits[symbol] or symbol not in tied:
            groups.setdefault(describe(sizes, symbol.least or 0), []).append(symbol)
    found = [
        Statement(
            f"{', '.join(symbol.name for symbol in symbols)}: {text}",
            list(dict.fromkeys(s for symbol in symbols for s in _demanding(solution, symbol))),
        )
        for text, symbols in groups.items()
    ]
    return found + [Statement(describe_tie(tie, solution), [tie.step]) for tie in solution.ties]


def describe_tie(tie: Tie, solution: Solution) -> str:
    if tie.product is None:
        return f"{tie.condition}{' (not solved)' * (len(tie.condition.symbols) == 1)}"
    factors = " * ".join(map(bracketed, tie.product.factors.values()))
    square = _if_all_equal(tie, solution)
    if square is None or square.is_empty:
        return f"{factors} must be {tie.product.value}"
    alike = "square" if len(tie.product.factors) == 2 else "all equal"
    sizes = describe(square, 0).removeprefix("only ")
    return f"{factors} must be {tie.product.value}: {sizes} if {alike}"


def _if_all_equal(tie: Tie, solution: Solution) -> SizeSet | None:
    first, *others = sorted(tie.condition.symbols, key=lambda symbol: symbol.name)
    condition = substitute_in(tie.condition, dict.fromkeys(others, of_factor(first)))
    sizes = solve(condition) if isinstance(condition, Predicate) else None
    for symbol in tie.condition.symbols:
        sizes = sizes and meet(sizes, solution.accepted[symbol])
    return sizes


def _demanding(solution: Solution, symbol: Symbol) -> list[Step]:
    """The layers whose limits on `symbol` the later ones do not imply."""
    needed: list[Limit] = []
    sizes = SizeSet.between(symbol.least or 0)
    limits = solution.limits[symbol]
    for index in reversed(range(len(limits))):
        earlier = limits[index - 1].leaves if index else sizes
        without = reduce(SizeSet.intersection, (limit.allows for limit in needed), earlier)
        if without != solution.accepted[symbol]:
            needed.append(limits[index])
    return [limit.step for limit in reversed(needed)]

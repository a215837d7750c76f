"""The input sizes that work, next below and above one that does not."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from shapelint.inference import Analysis, Shape
from shapelint.inference.analyze import propagate
from shapelint.symbolic import Symbol, all_of, substitute_in
from shapelint.symbolic.evaluate import Table

from .freeing import freed_inputs
from .solution import Point, Solution

_SEARCH_DISTANCE = 2048


def nearest_to(analysis: Analysis) -> list[Mapping[str, Shape | None]]:
    """Up to two sets of input shapes that should work. Fixed sizes change only if they must."""
    tried: list[Point] = [{}]
    for spatial in (False, True):
        inputs, point = freed_inputs(analysis, spatial)
        if point in tried:
            continue
        tried.append(point)
        freed = propagate(analysis.graph, analysis.scenario.fed(inputs))
        if not freed.failures and (points := nearest(Solution(freed), point)):
            return [freed.scenario.at(each).inputs for each in points]
    return []


def nearest(solution: Solution, point: Point) -> list[Point]:
    """Up to two points that meet the solution, the nearer first."""
    if solution.dead_end is not None:
        return []
    found: list[Point] = []
    for direction in (-1, 1):
        moved = _onto_accepted(solution, point, direction)
        moved = moved and _onto_ties(solution, moved, direction)
        if moved and moved != point and moved not in found:
            found.append(moved)
    return sorted(found, key=lambda each: sum(abs(each[s] - point[s]) for s in point))


def _onto_accepted(solution: Solution, point: Point, direction: int) -> Point | None:
    """Move each symbol this way to an accepted size, or the other way if only that has any."""
    moved, went_this_way = {}, False
    for symbol, size in point.items():
        sizes = solution.accepted[symbol]
        ways = [sizes.downward(size), sizes.upward(size)][::-direction]
        ahead = next(ways[0], None)
        moved[symbol] = next(ways[1]) if ahead is None else ahead
        went_this_way |= ahead not in (None, size)
    return moved if went_this_way or moved == point else None


def _onto_ties(solution: Solution, point: Point, direction: int) -> Point | None:
    ties = [tie.condition for tie in solution.ties]
    broken = {s for tie in ties if substitute_in(tie, point) is False for s in tie.symbols}
    if not broken:
        return point
    for movers in _moves(point, [s for s in point if s in broken], solution.batch):
        condition = substitute_in(all_of(ties), {s: point[s] for s in point if s not in movers})
        if not isinstance(condition, bool) and not condition.symbols <= set(movers):
            continue
        columns = {
            s: range(point[s], point[s] + direction * _SEARCH_DISTANCE, direction) for s in movers
        }
        for row, holds in enumerate(Table(columns).truths(condition)):
            if holds and all(solution.accepted[s].holds(columns[s][row]) for s in movers):
                return point | {s: columns[s][row] for s in movers}
    return None


def _moves(point: Point, tied: list[Symbol], batch: frozenset[Symbol]) -> Iterator[list[Symbol]]:
    """Which symbols to move in step: all the spatial ones, or one at a time."""
    spatial = [symbol for symbol in tied if symbol not in batch]
    if len(spatial) > 1:
        yield spatial
    is_square = len(spatial) > 1 and len({point[symbol] for symbol in spatial}) == 1
    if not is_square:
        yield from ([symbol] for symbol in spatial or tied)

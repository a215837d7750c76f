"""The input sizes that work, next below and above one that does not."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from shapelint.inference import Analysis, Shape
from shapelint.inference.analyze import propagate
from shapelint.symbolic import Symbol, all_of, substitute_in
from shapelint.symbolic.evaluate import Table

from .solution import Point, Solution
from .symbolize import freed_inputs

_SEARCH_DISTANCE = 2048
_WIDEST_BAND = 65


def nearest_to(
    analysis: Analysis, roundest_first: bool = False
) -> list[Mapping[str, Shape | None]]:
    """The nearest input shapes that should work. Fixed sizes change only if they must."""
    tried: list[Point] = [{}]
    for spatial in (False, True):
        inputs, point = freed_inputs(analysis, spatial)
        if point in tried:
            continue
        tried.append(point)
        freed = propagate(analysis.graph, analysis.scenario.fed(inputs))
        solution = Solution(freed)
        if points := nearest(solution, point):
            if roundest_first and (rounder := _roundest(solution, point, points[0])) not in points:
                points.insert(0, rounder)
            return [freed.scenario.at(each).inputs for each in points]
    return []


def nearest(solution: Solution, point: Point) -> list[Point]:
    """Up to two points that meet the solution, the nearer first."""
    if solution.hopeless:
        return []
    found: list[Point] = []
    for direction in (-1, 1):
        moved = _onto_accepted(solution, point, direction)
        moved = moved and _onto_ties(solution, moved, direction)
        if moved and moved != point and moved not in found:
            found.append(moved)
    return sorted(found, key=lambda each: sum(abs(each[s] - point[s]) for s in point))


def _roundest(solution: Solution, point: Point, nearest: Point) -> Point:
    """The start of the narrow band that `nearest` ends, if that is rounder: 224 for 239."""
    movers = [symbol for symbol in point if nearest[symbol] < point[symbol]]
    ties = all_of(tie.condition for tie in solution.ties)
    for drop in range(1, _WIDEST_BAND if movers else 0):
        lower = nearest | {symbol: nearest[symbol] - drop for symbol in movers}
        is_accepted = all(solution.accepted[symbol].holds(lower[symbol]) for symbol in movers)
        if not is_accepted or substitute_in(ties, lower) is False:
            start = nearest | {symbol: lower[symbol] + 1 for symbol in movers}
            low, high = start[movers[0]], nearest[movers[0]]
            return start if low & -low > high & -high and 2 * low > high else nearest
    return nearest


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

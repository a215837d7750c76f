"""Placing the boxes of a graph in rows, and routing its edges between them.

An edge that crosses rows takes a narrow slot in each, so it never runs through a box. All the
long edges of one box share their slots, which keeps a mask that every layer reads to one line.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from statistics import fmean, median
from typing import NamedTuple

_GAP = 26.0
_SWEEPS = 4
_MOST_SLACK = 24
_MOST_SLOTS = 300_000  # beyond these, long edges go straight


class Layout(NamedTuple):
    rows: list[int]  # of each box
    centres: list[float]
    lanes: list[list[float]]  # for each box, where its long edges cross each row below it


def lay_out(widths: Sequence[float], sources: Sequence[Sequence[int]]) -> Layout:
    """Each box is an index, and comes after its `sources`."""
    rows = _rows(sources)
    grid = _Grid(rows, widths)
    lanes: list[list[int]] = [[] for _ in rows]
    for box, above in enumerate(sources):
        for source in above:
            lane, crossed = lanes[source], rows[box] - rows[source] - 1
            while len(lane) < crossed and len(grid.widths) < _MOST_SLOTS:
                lane.append(grid.add_slot(lane[-1] if lane else source))
            if len(lane) >= crossed:
                grid.link(lane[crossed - 1] if crossed else source, box)
    centres = grid.arrange()
    return Layout(rows, centres[: len(rows)], [[centres[slot] for slot in lane] for lane in lanes])


def _rows(sources: Sequence[Sequence[int]]) -> list[int]:
    rows: list[int] = []
    for above in sources:
        rows.append(max((rows[each] + 1 for each in above), default=0))
    # An input, or a short side branch, that is first read far down is drawn there.
    lowest: dict[int, int] = {}
    for box in reversed(range(len(rows))):
        if box in lowest and (not sources[box] or lowest[box] - rows[box] > _MOST_SLACK):
            rows[box] = lowest[box]
        for each in sources[box]:
            lowest[each] = min(lowest.get(each, rows[box]), rows[box] - 1)
    return rows


class _Grid:
    """Boxes and slots, each linked only to the rows next to its own."""

    def __init__(self, rows: list[int], widths: Sequence[float]) -> None:
        self.widths = list(widths)
        self._rows = list(rows)
        self._above: list[list[int]] = [[] for _ in rows]
        self._below: list[list[int]] = [[] for _ in rows]

    def add_slot(self, under: int) -> int:
        self._rows.append(self._rows[under] + 1)
        self.widths.append(0)
        self._above.append([])
        self._below.append([])
        self.link(under, len(self._rows) - 1)
        return len(self._rows) - 1

    def link(self, upper: int, lower: int) -> None:
        self._below[upper].append(lower)
        self._above[lower].append(upper)

    def arrange(self) -> list[float]:
        """Sweep down and up, pulling each item toward its neighbours in the row before."""
        lines: list[list[int]] = [[] for _ in range(max(self._rows, default=-1) + 1)]
        for item, row in enumerate(self._rows):
            lines[row].append(item)
        centres = [0.0] * len(self._rows)
        for sweep in range(2 * _SWEEPS - 1):
            is_upward = sweep % 2 == 1
            neighbours = self._below if is_upward else self._above
            for line in reversed(lines) if is_upward else lines:
                wanted = {item: _wish(centres, item, neighbours[item]) for item in line}
                line.sort(key=wanted.__getitem__)
                places = _spread([wanted[i] for i in line], [self.widths[i] for i in line])
                for item, place in zip(line, places, strict=True):
                    centres[item] = place
        return centres


def _wish(centres: list[float], item: int, neighbours: list[int]) -> float:
    if len(neighbours) <= 1:
        return centres[neighbours[0] if neighbours else item]
    return median(centres[each] for each in neighbours)


def _spread(wanted: list[float], widths: list[float]) -> list[float]:
    """The centres nearest to `wanted` at which nothing overlaps (pooling adjacent violators)."""
    if len(wanted) <= 1:
        return wanted
    steps = ((left + right) / 2 + _GAP for left, right in pairwise(widths))
    offsets = list(accumulate(steps, initial=0.0))
    pools: list[tuple[float, int]] = []
    for wish, offset in zip(wanted, offsets, strict=True):
        mean, count = wish - offset, 1
        while pools and pools[-1][0] > mean:
            other, more = pools.pop()
            mean, count = fmean((mean, other), (count, more)), count + more
        pools.append((mean, count))
    means = (mean for mean, count in pools for _ in range(count))
    return [mean + offset for mean, offset in zip(means, offsets, strict=True)]

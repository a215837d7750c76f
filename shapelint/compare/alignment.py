"""Finding each landmark's counterpart by structure.

The alignment grows from the inputs, the outputs and the layers that are one of a kind in both
models. Each new pair proposes its neighbours, and the most convincing proposal is taken next.
Of equal proposals the newest wins, so that a choice among identical branches is followed
through before another is made.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count, product
from operator import attrgetter
from typing import TypeAlias

from .landmarks import Family, Landmark
from .outline import Outline

_Neighbours: TypeAlias = Callable[[Landmark], list[Landmark]]
_SOURCES: _Neighbours = attrgetter("sources")
_READERS: _Neighbours = attrgetter("readers")

# What it counts for a pair that these agree, in the order of `_traits`.
_WEIGHTS = (40, 40, 20, 20, 10, 10, 30, 20, 10, 10, 5, 1)
_SKELETON = {_SOURCES: 2, _READERS: 3}  # the traits that hash the families on that side
_EXACT = slice(0, 2)
_OWN = slice(6, 9)
_PER_NEIGHBOUR = 25
_PER_SKIP, _FIRST_SKIP = 1, 20
_MOST_SKIPPED = 16
_MOST_PROPOSALS = 64


def align(a: Outline, b: Outline) -> dict[Landmark, Landmark]:
    """Each landmark's counterpart, both ways."""
    return _Aligner(a, b).run()


def _traits(outline: Outline) -> dict[Landmark, tuple[Hashable, ...]]:
    """What two counterparts tend to share: all that is above and below them, then their own."""
    landmarks = outline.landmarks
    own = {each: _own_traits(outline, each) for each in landmarks}
    exact = {each: hash((each.family, *own[each][:-1])) for each in landmarks}
    coarse = {each: hash(each.family) for each in landmarks}
    ways = ((_SOURCES, landmarks), (_READERS, landmarks[::-1]))
    hashes = [_reach(order, way, label) for label in (exact, coarse) for way, order in ways]
    near = {each: hash((each.family, *own[each][:3])) for each in landmarks}
    return {
        each: (
            *(table[each] for table in hashes),
            *(tuple(sorted(near[other] for other in way(each))) for way, _ in ways),
            *own[each],
        )
        for each in landmarks
    }


def _own_traits(outline: Outline, landmark: Landmark) -> tuple[Hashable, ...]:
    spans = landmark.sweep.spans() if landmark.sweep and not landmark.is_global else []
    sizes = outline.extent(landmark.result or landmark.feeds[0]) or ()
    return (
        landmark.channels,
        tuple(span.kernel for span in spans if span.kernel > 1),
        tuple((span.stride, span.dilation) for span in spans if span.stride * span.dilation > 1),
        tuple(size for size in sizes if size != 1),
        (landmark.groups, *(span.before for span in spans if span.before != 0)),
        landmark.name,
    )


def _reach(
    order: list[Landmark], way: _Neighbours, label: dict[Landmark, int]
) -> dict[Landmark, int]:
    """A hash of each landmark with everything that lies one way from it."""
    hashes: dict[Landmark, int] = {}
    for each in order:
        hashes[each] = hash((label[each], *sorted(hashes[other] for other in way(each))))
    return hashes


class _Aligner:
    def __init__(self, a: Outline, b: Outline) -> None:
        self._sides = a.landmarks, b.landmarks
        self._traits = _traits(a) | _traits(b)
        self._partner: dict[Landmark, Landmark] = {}
        self._proposals: list[tuple[int, int, Landmark, Landmark]] = []
        self._clock = count()

    def run(self) -> dict[Landmark, Landmark]:
        for family in (Family.OUTPUT, Family.INPUT):
            ours, others = ([e for e in side if e.family is family] for side in self._sides)
            self._propose_all(ours, others)
        for ours, others in self._alike(*self._sides, _OWN):
            if len(ours) == len(others) == 1 and ours[0].channels is not None:
                self._propose(ours[0], others[0], _FIRST_SKIP)
        while self._settle():
            # A wide fan proposes few of its pairs at a time, so the leftovers get another turn.
            for mine in self._sides[0]:
                if mine in self._partner:
                    self._propose_neighbours(mine, self._partner[mine])
        return self._partner

    def _settle(self) -> bool:
        known = len(self._partner)
        while self._proposals:
            *_, mine, theirs = heappop(self._proposals)
            if mine not in self._partner and theirs not in self._partner:
                self._partner[mine], self._partner[theirs] = theirs, mine
                self._propose_neighbours(mine, theirs)
        return len(self._partner) > known

    def _propose_neighbours(self, mine: Landmark, theirs: Landmark) -> None:
        for way, trait in _SKELETON.items():
            ours, others = self._free(way(mine)), self._free(way(theirs))
            self._propose_all(ours, others)
            is_wide = len(ours) * len(others) > _MOST_PROPOSALS
            if is_wide or self._traits[mine][trait] == self._traits[theirs][trait]:
                continue
            # One of them may have layers that the other lacks.
            for (far, skipped), near in product(self._beyond(ours, way), others):
                self._propose(far, near, _FIRST_SKIP + _PER_SKIP * skipped)
            for near, (far, skipped) in product(ours, self._beyond(others, way)):
                self._propose(near, far, _FIRST_SKIP + _PER_SKIP * skipped)
            for x, y in product(ours, others):
                if x.family is not y.family:
                    self._propose_all(self._free(way(x)), self._free(way(y)), _FIRST_SKIP)

    def _beyond(self, near: list[Landmark], way: _Neighbours) -> Iterator[tuple[Landmark, int]]:
        """Free landmarks further on, each with the number of those before it."""
        pending, seen = deque((each, 0) for each in near), set(near)
        while pending and len(seen) < len(near) + _MOST_SKIPPED:
            landmark, depth = pending.popleft()
            for each in self._free(way(landmark))[:_MOST_SKIPPED]:
                if each not in seen:
                    seen.add(each)
                    pending.append((each, depth + 1))
                    yield each, depth + 1

    def _propose_all(self, ours: list[Landmark], others: list[Landmark], cost: int = 0) -> None:
        pairs: list[tuple[Landmark, Landmark]] = []
        if len(ours) * len(others) <= _MOST_PROPOSALS:
            pairs = list(product(ours, others))
        for traits in (_EXACT, _OWN, slice(0)):
            for group in self._alike(ours, others, traits) if not pairs else ():
                pairs += zip(*group, strict=False)
        for mine, theirs in reversed(pairs):  # so that a tie goes to those in the same order
            self._propose(mine, theirs, cost)

    def _alike(
        self, ours: list[Landmark], others: list[Landmark], traits: slice
    ) -> Iterable[tuple[list[Landmark], list[Landmark]]]:
        groups: dict[Hashable, tuple[list[Landmark], list[Landmark]]] = {}
        for side, landmarks in enumerate((ours, others)):
            for each in landmarks:
                key = each.family, self._traits[each][traits]
                groups.setdefault(key, ([], []))[side].append(each)
        return groups.values()

    def _propose(self, mine: Landmark, theirs: Landmark, cost: int) -> None:
        if mine.family is theirs.family:
            traits = zip(_WEIGHTS, self._traits[mine], self._traits[theirs], strict=True)
            score = sum(weight for weight, x, y in traits if x == y) + self._support(mine, theirs)
            heappush(self._proposals, (cost - score, -next(self._clock), mine, theirs))

    def _support(self, mine: Landmark, theirs: Landmark) -> int:
        """What the neighbours that are already paired say for this pair, or against it."""
        score = 0
        for way in _SKELETON:
            expected = {self._partner[each] for each in way(mine) if each in self._partner}
            actual = {each for each in way(theirs) if each in self._partner}
            score += min(len(expected & actual), 2) - bool(expected ^ actual)
        return score * _PER_NEIGHBOUR

    def _free(self, landmarks: list[Landmark]) -> list[Landmark]:
        return [each for each in landmarks if each not in self._partner]

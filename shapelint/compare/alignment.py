"""Finding each key layer's counterpart by structure.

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

from .key_layers import Family, KeyLayer, Partners
from .outline import Outline
from .signatures import WAYS, Signature, Way, signatures_of

# A proposal ranks by its cost less its score, in the points of `Signature.likeness`.
_PER_NEIGHBOUR = 25
_PER_SKIP, _FIRST_SKIP = 1, 20
_UNATTACHED, _SAME_INPUT = 45, -200
_TWIN = 40  # a choice among siblings that look alike waits for others to settle it
_GUESS = 500  # or until all that follows from the last such choice is settled
_MOST_SKIPPED = 16
_FLAWS_OF_ONE_CHANGE = 3
_MOST_PROPOSALS = 256

_Key = Callable[[Signature], Hashable]
# Too many neighbours to try every pair are paired off by the first of these that any share.
_WIDE_FAN_KEYS: tuple[_Key, ...] = (
    lambda signature: signature.whole,
    lambda signature: signature.nearby,
    lambda signature: signature.design,
    lambda _: None,
)


def align(a: Outline, b: Outline) -> Partners:
    first = _Aligner(a, b, {}, _TWIN)
    if first.flaws() <= _FLAWS_OF_ONE_CHANGE:
        return first.partner
    # One change alters the hashes of a whole model. The forks are seldom mistaken, and with
    # those settled it alters the hashes of its own block only.
    forks = {e: first.partner[e] for e in a.key_layers if e in first.partner and len(e.readers) > 1}
    retries = [_Aligner(a, b, forks, twin_cost) for twin_cost in (_GUESS, _TWIN)]
    return min(first, *retries, key=_Aligner.flaws).partner


class _Aligner:
    def __init__(self, a: Outline, b: Outline, settled: Partners, twin_cost: int) -> None:
        anchors = {each: number for number, pair in enumerate(settled.items()) for each in pair}
        self._sides = a.key_layers, b.key_layers
        self._signatures = signatures_of(a, anchors) | signatures_of(b, anchors)
        self._position = {each: i for side in self._sides for i, each in enumerate(side)}
        self.partner = settled | {theirs: mine for mine, theirs in settled.items()}
        self._proposals: list[tuple[int, int, int, KeyLayer, KeyLayer]] = []
        self._clock = count()
        self._twin_cost = twin_cost
        self._grow()

    def flaws(self) -> int:
        """The layers that have no counterpart, or one that is built or wired otherwise."""
        partner, signatures = self.partner, self._signatures
        return sum(
            each not in partner
            or signatures[each].design != signatures[partner[each]].design
            or set(map(partner.get, each.sources)) != set(partner[each].sources)
            for side in self._sides
            for each in side
        )

    def _grow(self) -> None:
        for family in (Family.OUTPUT, Family.INPUT):
            ours, others = ([e for e in side if e.family is family] for side in self._sides)
            self._propose_all(ours, others)
        for ours, others in self._alike(*self._sides, lambda signature: signature.design):
            if len(ours) == len(others) == 1 and ours[0].channels is not None:
                self._propose(ours[0], others[0], _UNATTACHED)
        for ours, others in self._alike(*self._sides, lambda signature: signature.name):
            if ours and others and ours[0].family is Family.INPUT:
                self._propose(ours[0], others[0], _SAME_INPUT)
        known = None
        while known != len(self.partner):
            known = len(self.partner)
            # A wide fan proposes few of its pairs at a time, so the leftovers get another turn.
            for mine in self._sides[0]:
                if mine in self.partner:
                    self._propose_neighbours(mine, self.partner[mine])
            self._settle()

    def _settle(self) -> None:
        while self._proposals:
            rank, _, cost, mine, theirs = heappop(self._proposals)
            if mine in self.partner or theirs in self.partner or self._crosses(mine, theirs):
                continue
            if cost - self._score(mine, theirs) > rank:  # newer pairs speak against it
                self._propose(mine, theirs, cost)
            else:
                self.partner[mine], self.partner[theirs] = theirs, mine
                self._propose_neighbours(mine, theirs)

    def _propose_neighbours(self, mine: KeyLayer, theirs: KeyLayer) -> None:
        for index, way in enumerate(WAYS):
            ours, others = self._free(way(mine)), self._free(way(theirs))
            self._propose_all(ours, others)
            is_wide = len(ours) * len(others) > _MOST_PROPOSALS
            if (
                is_wide
                or self._signatures[mine].skeleton[index]
                == self._signatures[theirs].skeleton[index]
            ):
                continue
            # One of them may have layers that the other lacks.
            for (far, skipped), near in product(self._beyond(ours, way), others):
                self._propose(far, near, _FIRST_SKIP + _PER_SKIP * skipped)
            for near, (far, skipped) in product(ours, self._beyond(others, way)):
                self._propose(near, far, _FIRST_SKIP + _PER_SKIP * skipped)
            for x, y in product(ours, others):
                if x.family is not y.family:
                    self._propose_all(self._free(way(x)), self._free(way(y)), _FIRST_SKIP)

    def _beyond(self, near: list[KeyLayer], way: Way) -> Iterator[tuple[KeyLayer, int]]:
        """Free key layers further on, each with the number of those before it."""
        pending, seen = deque((each, 0) for each in near), set(near)
        while pending and len(seen) < len(near) + _MOST_SKIPPED:
            key_layer, depth = pending.popleft()
            for each in self._free(way(key_layer))[:_MOST_SKIPPED]:
                if each not in seen:
                    seen.add(each)
                    pending.append((each, depth + 1))
                    yield each, depth + 1

    def _propose_all(self, ours: list[KeyLayer], others: list[KeyLayer], cost: int = 0) -> None:
        pairs: list[tuple[KeyLayer, KeyLayer]] = []
        if len(ours) * len(others) <= _MOST_PROPOSALS:
            pairs = list(product(ours, others))
        else:
            cost += _GUESS
        for key in _WIDE_FAN_KEYS:
            for group in self._alike(ours, others, key) if not pairs else ():
                pairs += zip(*group, strict=False)
        twins = self._twins(ours) | self._twins(others)
        for mine, theirs in reversed(pairs):  # so that a tie goes to those in the same order
            self._propose(mine, theirs, cost + self._twin_cost * (mine in twins or theirs in twins))

    def _twins(self, siblings: list[KeyLayer]) -> set[KeyLayer]:
        groups = self._alike(siblings, [], lambda traits: (traits.design, traits.nearby))
        return {each for group, _ in groups if len(group) > 1 for each in group}

    def _alike(
        self, ours: list[KeyLayer], others: list[KeyLayer], key: _Key
    ) -> Iterable[tuple[list[KeyLayer], list[KeyLayer]]]:
        groups: dict[Hashable, tuple[list[KeyLayer], list[KeyLayer]]] = {}
        for side, key_layers in enumerate((ours, others)):
            for each in key_layers:
                kind = each.family, key(self._signatures[each])
                groups.setdefault(kind, ([], []))[side].append(each)
        return groups.values()

    def _propose(self, mine: KeyLayer, theirs: KeyLayer, cost: int) -> None:
        if mine.family is theirs.family:
            rank = cost - self._score(mine, theirs)
            heappush(self._proposals, (rank, -next(self._clock), cost, mine, theirs))

    def _score(self, mine: KeyLayer, theirs: KeyLayer) -> int:
        return self._signatures[mine].likeness(self._signatures[theirs]) + self._support(
            mine, theirs
        )

    def _support(self, mine: KeyLayer, theirs: KeyLayer) -> int:
        """What the neighbours that are already paired say for this pair, or against it."""
        score = 0
        for way in WAYS:
            expected = {self.partner[each] for each in way(mine) if each in self.partner}
            actual = {each for each in way(theirs) if each in self.partner}
            score += min(len(expected & actual), 2) - bool(expected ^ actual)
        return score * _PER_NEIGHBOUR

    def _crosses(self, mine: KeyLayer, theirs: KeyLayer) -> bool:
        """Whether this pair would put two layers in one order in A, and in the other in B."""
        position, partner = self._position, self.partner
        return any(
            (position[partner[each]] < position[other]) != (position[each] < position[own])
            for own, other in ((mine, theirs), (theirs, mine))
            for each in own.sources + own.readers
            if each in partner and each.is_layer and own.is_layer
        )

    def _free(self, key_layers: list[KeyLayer]) -> list[KeyLayer]:
        return [each for each in key_layers if each not in self.partner]

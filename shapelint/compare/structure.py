"""Key layers that have no counterpart, or whose counterpart is wired otherwise."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from shapelint.lint.phrases import listed

from .difference import Difference, Kind
from .key_layers import KeyLayer, Partners
from .outline import Outline
from .wording import described, subject


class Gap(NamedTuple):
    """Connected layers of one model that the other lacks, and the paired ones around them."""

    layers: list[KeyLayer]
    before: list[KeyLayer]
    after: list[KeyLayer]

    def __str__(self) -> str:
        first, *more = self.layers
        rest = f" with {listed([each.name for each in more])}" if more else ""
        return f"{first.name} ({described(first)}){rest}"


def missing(a: Outline, b: Outline, partner: Partners) -> Iterator[tuple[Difference, Gap]]:
    """One difference for each stretch without a counterpart, with where it lies."""
    extra = [gap for gap in _gaps(b, partner) if not _is_hidden(gap, partner)]
    by_start: dict[frozenset[KeyLayer], list[Gap]] = {}
    for gap in extra:
        by_start.setdefault(frozenset(partner[each] for each in gap.before), []).append(gap)
    for gap in _gaps(a, partner):
        if not _is_hidden(gap, partner):
            rivals = by_start.get(frozenset(gap.before))
            yield _replaced(gap, rivals.pop(0)) if rivals else _lacking(gap, partner), gap
    for gap in (gap for gaps in by_start.values() for gap in gaps):
        names = listed([each.name for each in gap.layers])
        message = f"B has {gap}, and A has no counterpart"
        yield Difference(Kind.STRUCTURE, None, gap.layers[0].spot, message, f"remove {names}"), gap


def rewired(a: KeyLayer, partner: Partners) -> Difference | None:
    """A pair that reads from other layers. A source without a counterpart is told as a gap."""
    b = partner[a]
    if not all(each in partner for each in a.sources + b.sources):
        return None
    expected = [partner[each] for each in a.sources]
    if set(expected) == set(b.sources) or _hides_layers(a) or _hides_layers(b):
        return None
    mine, theirs = subject(a.name, b.name)
    message = f"{mine} reads {_names(a.sources)}, but {theirs} reads {_names(b.sources)}"
    edit = f"feed {b.name} from {_names(expected)}"
    return Difference(Kind.STRUCTURE, a.spot, b.spot, message, edit)


def _names(key_layers: list[KeyLayer]) -> str:
    return listed([each.name for each in key_layers], 4)


def _replaced(ours: Gap, others: Gap) -> Difference:
    mine, theirs = ours.layers[0], others.layers[0]
    edit = f"make {theirs.name} {described(mine)}"
    if len(ours.layers) + len(others.layers) > 2:
        edit = f"replace {_names(others.layers)} with counterparts of {_names(ours.layers)}"
    message = f"A has {ours} where B has {others}"
    return Difference(Kind.STRUCTURE, mine.spot, theirs.spot, message, edit)


def _lacking(gap: Gap, partner: Partners) -> Difference:
    first = gap.layers[0]
    what = described(first) if len(gap.layers) == 1 else f"counterparts of {_names(gap.layers)}"
    where = f" after {_names([partner[each] for each in gap.before])}" if gap.before else ""
    message = f"A has {gap}, and B has no counterpart"
    return Difference(Kind.STRUCTURE, first.spot, None, message, f"add {what}{where}")


def _gaps(outline: Outline, partner: Partners) -> Iterator[Gap]:
    position = {each: index for index, each in enumerate(outline.key_layers)}
    left = {each for each in outline.key_layers if each.is_layer and each not in partner}
    for start in outline.key_layers:
        if start not in left:
            continue
        left.remove(start)
        layers = [start]
        for layer in layers:
            found = left.intersection(layer.sources + layer.readers)
            left -= found
            layers += found
        layers.sort(key=position.__getitem__)
        before = {s: None for each in layers for s in each.sources if s in partner}
        after = {r: None for each in layers for r in each.readers if r in partner}
        yield Gap(layers, list(before), list(after))


def _is_hidden(gap: Gap, partner: Partners) -> bool:
    """Whether its counterparts may be inside a layer of the other model that we cannot see into."""
    around = [partner[each] for each in gap.after]
    return all(each.is_opaque for each in gap.layers) or any(map(_hides_layers, around))


def _hides_layers(key_layer: KeyLayer) -> bool:
    return key_layer.is_opaque or any(feed.opaque for feed in key_layer.feeds)

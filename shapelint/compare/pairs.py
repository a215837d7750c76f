"""Comparing two landmarks that are counterparts."""

from __future__ import annotations

from collections.abc import Iterator

from shapelint.inference import Shape, Step, write_shape
from shapelint.lint.phrases import write_pads
from shapelint.lint.strip import Strip
from shapelint.symbolic import Condition, Size, is_known, product

from .difference import Caveat, Difference, Kind, Spot
from .edits import window_edit, word_for
from .landmarks import Family, Flow, Landmark
from .occasions import Occasion, Occasions
from .orders import flatten_order, operand_order
from .outline import Outline
from .roles import BATCH, CHANNELS, SPACE
from .sweep import Span
from .windows import Mismatch, differs, mismatch
from .wording import described, subject, when, window_message


class Judge:
    """Takes the pairs in running order, so that a change of size is told once, where it starts."""

    def __init__(
        self, a: Outline, b: Outline, partner: dict[Landmark, Landmark], occasions: Occasions
    ) -> None:
        self._a, self._b, self._partner, self._occasions = a, b, partner, occasions
        self._resized: set[Landmark] = set()  # of A: its output's size is not its counterpart's

    def compare(self, a: Landmark) -> Iterator[Difference | Caveat]:
        b = self._partner[a]
        by_source = {feed.source: feed for feed in b.feeds}
        feeds = [
            (f, by_source[s]) for f in a.feeds if (s := self._partner.get(f.source)) in by_source
        ]
        sound = [pair for pair in feeds if pair[0].source not in self._resized]
        arrivals = [found for pair in sound if (found := self._arrival(a, b, *pair))]
        is_fed_alike = not arrivals and len(sound) == len(a.feeds) == len(b.feeds)
        is_fed_alike &= not (a.is_opaque or b.is_opaque)
        yield from arrivals
        for pair in feeds:
            yield from flatten_order(a, b, *pair, (self._a.analysis, self._b.analysis))
        yield from operand_order(a, b, self._partner)
        own = list(self._own(a, b, is_fed_alike))
        yield from own
        if occasion := self._size_gap(a.result, b.result):
            self._resized.add(a)
            if is_fed_alike and not any(isinstance(each, Difference) for each in own):
                yield self._size_difference(a.spot, b.spot, a.result, b.result, occasion)

    def _own(self, a: Landmark, b: Landmark, is_fed_alike: bool) -> Iterator[Difference | Caveat]:
        if found := self._geometry(a, b):
            yield found
        if not isinstance(found, Difference) and (weights := _weights(a, b, is_fed_alike)):
            yield weights

    def _geometry(self, a: Landmark, b: Landmark) -> Difference | Caveat | None:
        if a.is_opaque or b.is_opaque:
            return None
        if {a.is_product, b.is_product} == {True, False}:
            return _redesign(Kind.STRUCTURE, a, b)
        is_whole = [each.is_global or each.is_dense for each in (a, b)]
        if all(is_whole) or (a.is_pointwise and b.is_pointwise):
            return None
        spans = [span for each in (a, b) if each.sweep for span in each.sweep.spans()]
        if (a.is_global or b.is_global) and not all(is_known(span.size) for span in spans):
            return None  # the other's window may cover its whole map too
        if a.sweep and b.sweep:
            return self._windows(a, b)
        if not (a.sweep or b.sweep or any(is_whole)):
            return None
        return _redesign(Kind.STRUCTURE if a.family is Family.LINEAR else Kind.WINDOW, a, b)

    def _windows(self, a: Landmark, b: Landmark) -> Difference | Caveat | None:
        assert a.sweep and b.sweep
        # Activations are taken to agree, so what either model shows of the sign holds for both.
        signs = {a.feeds[0].is_negative, b.feeds[0].is_negative}
        is_max = a.family is Family.MAX_POOL
        zeros_matter = not is_max or (False not in signs and True in signs)
        if found := mismatch(a.sweep, b.sweep, self._occasions, zeros_matter):
            edit = window_edit(a, b, found, self._occasions)
            message = window_message(a, b, found)
            return Difference(found.kind, a.spot, b.spot, message, edit, _strips(a, found))
        if is_max and signs == {None} and mismatch(a.sweep, b.sweep, self._occasions, True):
            return Caveat(
                f"{a.name} is padded with zeros in only one model, "
                "which is the same as long as its input is never negative"
            )
        return None

    def _arrival(self, a: Landmark, b: Landmark, ours: Flow, others: Flow) -> Difference | None:
        """A size or an offset that changed between two landmarks: a resize, a crop, a pad."""
        if a.is_opaque or b.is_opaque:
            return None
        borders = [None if each.sweep else flow.border for each, flow in ((a, ours), (b, others))]
        steps = [x.step if x else f.resizer for x, f in zip(borders, (ours, others), strict=True)]
        spots = [Spot.of(s) if s else each.spot for s, each in zip(steps, (a, b), strict=True)]
        if occasion := self._size_gap(ours, others):
            found = self._size_difference(spots[0], spots[1], ours, others, occasion)
            return found if all(steps) else _one_sided(found, steps[0], steps[1], b)
        pads = [_spatial_pads(flow) for flow in (ours, others)]
        if not (all(borders) and all(pads)) or len(pads[0]) != len(pads[1]):
            return None
        if not self._occasions.of(differs(x[0], y[0]) for x, y in zip(*pads, strict=True)):
            return None
        mine, theirs = subject(spots[0].name, spots[1].name)
        wanted, actual = map(write_pads, pads)
        message = f"{mine} pads or crops by {wanted}, but {theirs} by {actual}"
        edit = f"make {spots[1].name} use {wanted}"
        return Difference(Kind.PADDING, spots[0], spots[1], message, edit)

    def _size_gap(self, ours: Flow | None, others: Flow | None) -> Occasion | None:
        mine, theirs = self._a.extent(ours), self._b.extent(others)
        if mine is None or theirs is None or mine == theirs:
            return None
        is_ordered = all(flow and _is_plain_map(flow) for flow in (ours, others))
        return self._occasions.of(_gaps(mine, theirs, is_ordered))

    def _size_difference(
        self, a: Spot, b: Spot, ours: Flow | None, others: Flow | None, occasion: Occasion
    ) -> Difference:
        extents = self._a.extent(ours) or (), self._b.extent(others) or ()
        wanted, actual = (write_shape(list(map(occasion.at, each))) for each in extents)
        mine, theirs = subject(a.name, b.name)
        is_input = ours is not None and ours.source.spot is a and not ours.source.is_layer
        verb = "is" if is_input else "gives"
        message = (
            f"{when(occasion, extents[0])}{mine} {verb} {wanted}, but {theirs} {verb} {actual}"
        )
        edit = f"make {b.name} {'take' if is_input else 'give'} {wanted} per sample"
        advice = f"{edit}, or compare both at one size with --input" if is_input else edit
        return Difference(Kind.SHAPE, a, b, message, advice)


def _redesign(kind: Kind, a: Landmark, b: Landmark) -> Difference:
    mine, theirs = subject(a.name, b.name)
    message = f"{mine} is {described(a)}, but {theirs} is {described(b)}"
    return Difference(kind, a.spot, b.spot, message, f"make {b.name} {described(a)}")


def _is_plain_map(flow: Flow) -> bool:
    return flow.roles is not None and all(role in (BATCH, CHANNELS, SPACE) for role in flow.roles)


def _gaps(mine: Shape, theirs: Shape, is_ordered: bool) -> list[Condition]:
    """Axis by axis where we know which is which, and else by the number of cells."""
    if is_ordered and len(mine) == len(theirs):
        return list(map(differs, mine, theirs))
    return [differs(product(mine), product(theirs))]


def _one_sided(
    found: Difference, ours: Step | None, others: Step | None, b: Landmark
) -> Difference:
    if others:
        message = f"{found.message}: nothing in A resizes it there"
        return found._replace(message=message.replace(" in A gives", " in A gets", 1))
    if not ours:
        return found
    head, _, tail = found.message.rpartition(" gives ")
    edit = f"add a counterpart of {ours.name} ({ours.node.type}) before {b.name}"
    return found._replace(message=f"{head} gets {tail}", help=edit)


def _spatial_pads(flow: Flow) -> list[tuple[Size, Size]]:
    pads = flow.border.fact.pads if flow.border else ()
    return [pair for pair, role in zip(pads, flow.roles or (), strict=False) if role == SPACE]


def _weights(a: Landmark, b: Landmark, is_fed_alike: bool) -> Difference | None:
    """Sizes of the weights that differ, other than those that follow from the input's."""
    if a.channels is None or b.step is None:
        return None
    is_depthwise = a.groups > 1 and b.groups > 1
    if is_depthwise and not is_fed_alike:
        return None
    unit = "features" if b.is_dense else "channels"
    checks = [(f"out_{unit}", f"makes {{}} {unit}", a.channels, b.channels)]
    checks.append(("groups", "has {} groups", a.groups, b.groups))
    if is_fed_alike and a.is_dense and b.is_dense and a.fan_in and b.fan_in:
        checks.append(("in_features", "takes {} features", a.fan_in, b.fan_in))
    for setting, phrase, wanted, actual in checks:
        if isinstance(wanted, int) and isinstance(actual, int) and wanted != actual:
            mine, theirs = subject(a.name, b.name)
            message = f"{mine} {phrase.format(wanted)}, but {theirs} {phrase.format(actual)}"
            edit = f"give {b.name} {word_for(b.step, setting)} {wanted}"
            return Difference(Kind.SHAPE, a.spot, b.spot, message, edit)
    return None


def _strips(a: Landmark, found: Mismatch) -> tuple[Strip, ...]:
    """The first axis on which the windows read other cells."""
    if a.family is Family.TRANSPOSED or found.kind is Kind.WINDOW or found.is_fill:
        return ()
    for pair in found.axes:
        mine, theirs = (_strip(span, found.occasion) for span in pair)
        if mine and theirs and (mine.before, mine.output) != (theirs.before, theirs.output):
            return mine, theirs
    return ()


def _strip(span: Span, occasion: Occasion) -> Strip | None:
    return Strip.at(span[:-1], occasion.point)

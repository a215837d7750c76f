"""Comparing two key layers that are counterparts."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from shapelint.inference import Shape, write_shape
from shapelint.inference.facts import Resizes
from shapelint.lint.fixes.windows import word_for
from shapelint.lint.phrases import write_pads
from shapelint.lint.strip import Strip
from shapelint.symbolic import Condition, Size, is_known, product

from .cellwise_differences import cellwise_differences
from .difference import Caveat, Difference, Kind, Location
from .differing_sizes import DifferingSize, SizeFinder
from .edits import window_edit
from .effective_window import AxisWindow
from .key_layers import Family, Flow, KeyLayer, Partners
from .orders import flatten_order, operand_order
from .outline import Outline
from .roles import BATCH, CHANNELS, SPACE
from .windows import Mismatch, differs, mismatch
from .wording import described, subject, when, window_message


class PairComparer:
    """Takes the pairs in running order, so that a change of size is told once, where it starts."""

    def __init__(
        self,
        a: Outline,
        b: Outline,
        partner: Partners,
        finder: SizeFinder,
        is_accepted: Callable[[Difference], bool],
    ) -> None:
        self._is_accepted = is_accepted
        self._a, self._b, self._partner, self._finder = a, b, partner, finder
        self._resized: set[KeyLayer] = set()  # of A: its output's size is not its counterpart's

    def compare(self, a: KeyLayer) -> Iterator[Difference | Caveat]:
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
            if a.family is not Family.MAX_POOL:  # which hands them on
                yield from cellwise_differences(*pair, (self._a.folded, self._b.folded))
        yield from operand_order(a, b, self._partner)
        own = list(self._own(a, b, is_fed_alike))
        yield from own
        if differing := self._size_gap(a.result, b.result):
            self._resized.add(a)
            if is_fed_alike and not any(isinstance(each, Difference) for each in own):
                yield self._other_result(a, b, differing)

    def _own(self, a: KeyLayer, b: KeyLayer, is_fed_alike: bool) -> Iterator[Difference | Caveat]:
        if found := self._geometry(a, b):
            yield found
        # One difference is enough to tell of, but an accepted one must not hide another.
        is_told = isinstance(found, Difference) and not self._is_accepted(found)
        if not is_told and (weights := _weights(a, b, is_fed_alike)):
            yield weights

    def _geometry(self, a: KeyLayer, b: KeyLayer) -> Difference | Caveat | None:
        if a.is_opaque or b.is_opaque:
            return None
        if a.operation and b.operation and a.operation != b.operation:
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

    def _windows(self, a: KeyLayer, b: KeyLayer) -> Difference | Caveat | None:
        assert a.sweep and b.sweep
        zeros_matter = _zeros_matter(a, b)
        if found := mismatch(a.sweep, b.sweep, self._finder, bool(zeros_matter)):
            edit = window_edit(a, b, found, self._finder)
            message = window_message(a, b, found)
            return Difference(found.kind, a.spot, b.spot, message, edit, _strips(a, found))
        if zeros_matter is None and mismatch(a.sweep, b.sweep, self._finder, True):
            return Caveat(
                f"{a.name} is padded with zeros in only one model, "
                "which is the same as long as its input is never negative"
            )
        return None

    def _arrival(self, a: KeyLayer, b: KeyLayer, ours: Flow, others: Flow) -> Difference | None:
        """A size or an offset that changed between two key layers: a resize, a crop, a pad."""
        if a.is_opaque or b.is_opaque:
            return None
        borders = [None if each.sweep else flow.border for each, flow in ((a, ours), (b, others))]
        steps = [x.step if x else f.resizer for x, f in zip(borders, (ours, others), strict=True)]
        spots = [Location.of(s) if s else each.spot for s, each in zip(steps, (a, b), strict=True)]
        if differing := self._size_gap(ours, others):
            # Where only one model resizes, the other's spot is the layer that gets the tensor.
            verbs = ["gives" if step else "gets" for step in steps]
            message, wanted = self._size_message(spots, verbs, (ours, others), differing)
            edit = f"make {spots[1].name} {'give' if steps[1] else 'get'} {wanted} per sample"
            if steps[0] and not steps[1]:
                missing = f"{steps[0].name} ({steps[0].node.type})"
                edit = f"add a counterpart of {missing} before {b.name}"
            elif steps[1] and not steps[0]:
                message += ": nothing in A resizes it there"
            return Difference(Kind.SHAPE, spots[0], spots[1], message, edit)
        if all(borders):
            return self._other_border(spots, ours, others)
        return self._resized_for_border(spots, ours, others) if any(borders) else None

    def _other_border(self, spots: list[Location], ours: Flow, others: Flow) -> Difference | None:
        pads = _spatial_pads(ours), _spatial_pads(others)
        if len(pads[0]) != len(pads[1]):
            return None
        if not self._finder.of(differs(x[0], y[0]) for x, y in zip(*pads, strict=True)):
            return None
        mine, theirs = subject(spots[0].name, spots[1].name)
        wanted, actual = map(write_pads, pads)
        message = f"{mine} pads or crops by {wanted}, but {theirs} by {actual}"
        edit = f"make {spots[1].name} use {wanted}"
        return Difference(Kind.PADDING, spots[0], spots[1], message, edit)

    def _resized_for_border(
        self, spots: list[Location], ours: Flow, others: Flow
    ) -> Difference | None:
        """One model pads or crops a map to a size, and the other interpolates it to that size."""
        bordered, resized = (ours, others) if ours.border else (others, ours)
        if resized.border or not (resized.resizer and isinstance(resized.resizer.fact, Resizes)):
            return None
        pads = _spatial_pads(bordered)
        if not self._finder.of(differs(first + last, 0) for first, last in pads):
            return None
        wanted, actual = (
            f"a pad or crop by {write_pads(pads)}" if flow.border else "a resize"
            for flow in (ours, others)
        )
        mine, theirs = subject(spots[0].name, spots[1].name)
        message = f"{mine} is {wanted}, but {theirs} is {actual}"
        return Difference(
            Kind.STRUCTURE, spots[0], spots[1], message, f"make {spots[1].name} {wanted}"
        )

    def _size_gap(self, ours: Flow | None, others: Flow | None) -> DifferingSize | None:
        mine, theirs = self._a.extent(ours), self._b.extent(others)
        if mine is None or theirs is None or mine == theirs:
            return None
        is_ordered = all(flow and _is_plain_map(flow) for flow in (ours, others))
        return self._finder.of(_gaps(mine, theirs, is_ordered))

    def _other_result(self, a: KeyLayer, b: KeyLayer, differing: DifferingSize) -> Difference:
        verbs = ["gives" if a.is_layer else "is"] * 2
        message, wanted = self._size_message(
            [a.spot, b.spot], verbs, (a.result, b.result), differing
        )
        edit = f"make {b.name} {'give' if a.is_layer else 'take'} {wanted} per sample"
        if not a.is_layer:
            edit += ", or compare both at one size with --input"
        return Difference(Kind.SHAPE, a.spot, b.spot, message, edit)

    def _size_message(
        self,
        spots: list[Location],
        verbs: list[str],
        flows: tuple[Flow | None, Flow | None],
        differing: DifferingSize,
    ) -> tuple[str, str]:
        """The sentence, and A's size as it is written there."""
        extents = self._a.extent(flows[0]) or (), self._b.extent(flows[1]) or ()
        wanted, actual = (write_shape(list(map(differing.at, each))) for each in extents)
        mine, theirs = subject(spots[0].name, spots[1].name)
        lead = when(differing, extents[0])
        return f"{lead}{mine} {verbs[0]} {wanted}, but {theirs} {verbs[1]} {actual}", wanted


def _zeros_matter(a: KeyLayer, b: KeyLayer) -> bool | None:
    """Whether zeros in the padding can change what these windows give; None if unknown."""
    if a.family is not Family.MAX_POOL:
        return True
    # Activations are taken to agree, so what either model shows of the sign holds for both.
    if a.is_rectified or b.is_rectified:
        return False
    signs = {a.feeds[0].is_negative, b.feeds[0].is_negative} - {None}
    return signs.pop() if len(signs) == 1 else None


def _redesign(kind: Kind, a: KeyLayer, b: KeyLayer) -> Difference:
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


def _spatial_pads(flow: Flow) -> list[tuple[Size, Size]]:
    pads = flow.border.fact.pads if flow.border else ()
    return [pair for pair, role in zip(pads, flow.roles or (), strict=False) if role == SPACE]


def _weights(a: KeyLayer, b: KeyLayer, is_fed_alike: bool) -> Difference | None:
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


def _strips(a: KeyLayer, found: Mismatch) -> tuple[Strip, ...]:
    """The first axis on which the windows read other cells."""
    if a.family is Family.TRANSPOSED or found.kind is Kind.WINDOW or found.is_fill:
        return ()
    for pair in found.axes:
        mine, theirs = (_strip(span, found.differing) for span in pair)
        if mine and theirs and (mine.before, mine.output) != (theirs.before, theirs.output):
            return mine, theirs
    return ()


def _strip(span: AxisWindow, differing: DifferingSize) -> Strip | None:
    return Strip.at(span[:-1], differing.point)

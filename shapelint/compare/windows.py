"""How two convolutions or pools that are counterparts differ."""

from __future__ import annotations

from typing import NamedTuple

from shapelint.graph import WindowKind
from shapelint.symbolic import Condition, Size, all_of, any_of, at_least, equal, negate

from .difference import Kind
from .differing_sizes import Occasion, Occasions
from .effective_window import NOTHING, UNKNOWN_FILL, ZEROS, Span, Sweep


class Mismatch(NamedTuple):
    kind: Kind
    occasion: Occasion
    axes: list[tuple[Span, Span]]  # A's and B's, over A's input
    is_fill: bool = False  # the same cells of padding hold other values


def differs(left: Size, right: Size) -> Condition:
    return negate(equal(left, right))


def _paired_spans(a: Sweep, b: Sweep) -> list[tuple[Span, Span]] | None:
    """Both windows along each of A's axes; None if they work on different numbers of axes."""
    ours, others = list(enumerate(a.spans())), list(enumerate(b.spans()))
    if len(ours) != len(others):  # a converter may write a 1-D window as a flat 2-D one
        ours, others = ([e for e in side if not e[1].is_trivial] for side in (ours, others))
    if len(ours) != len(others):
        return None
    return [
        (mine, b.span(axis, mine.size)) for (_, mine), (axis, _) in zip(ours, others, strict=True)
    ]


def mismatch(a: Sweep, b: Sweep, occasions: Occasions, zeros_matter: bool) -> Mismatch | None:
    """The first way in which B's window departs from A's. Zeros may not matter to a max pool."""
    axes = _paired_spans(a, b)
    if axes is None or any(_is_other_window(*pair) for pair in axes):
        return Mismatch(Kind.WINDOW, Occasion("", {}), axes or [])
    # Pads that were computed from the input's size say nothing about another size.
    has_own_size = {span.size for span in b.spans()} >= {mine.size for mine, _ in axes}
    if not has_own_size and not all(isinstance(n, int) for pair in b.border for n in pair):
        return None
    is_transposed = a.window.kind is WindowKind.TRANSPOSED
    moves = _starts_elsewhere if is_transposed else _pads_otherwise
    if occasion := occasions.of(moves(*pair) for pair in axes):
        return Mismatch(Kind.PADDING, occasion, axes)
    fills = (_fills_otherwise(*pair, zeros_matter) for pair in axes if not is_transposed)
    if occasion := occasions.of(fills):
        return Mismatch(Kind.PADDING, occasion, axes, is_fill=True)
    if occasion := occasions.of(differs(mine.output, theirs.output) for mine, theirs in axes):
        return Mismatch(Kind.SHAPE, occasion, axes)
    return None


def _is_other_window(a: Span, b: Span) -> bool:
    """A dilation means nothing to a kernel of 1, nor a stride to a single window."""
    is_single = a.output == b.output == 1
    return (
        a.kernel != b.kernel
        or (a.dilation != b.dilation and a.kernel > 1)
        or (a.stride != b.stride and not is_single)
    )


def _starts_elsewhere(a: Span, b: Span) -> Condition:
    return differs(a.before, b.before)


def _pads_otherwise(a: Span, b: Span) -> Condition:
    """Padding at the end counts only where it makes room for a window that the other lacks."""
    more = [
        all_of([at_least(x.output, y.output + 1), at_least(x.after, y.after + 1), _reads_after(x)])
        for x, y in ((a, b), (b, a))
    ]
    return any_of([_starts_elsewhere(a, b), *more])


def _reads_after(span: Span) -> Condition:
    return all_of([at_least(span.overhang, 1), at_least(span.after, 1)])


def _fills_otherwise(a: Span, b: Span, zeros_matter: bool) -> Condition:
    reads = at_least(a.before, 1), all_of([at_least(a.overhang, 1), at_least(b.overhang, 1)])
    return any_of(
        is_read
        for is_read, fills in zip(reads, map(set, zip(a.fills, b.fills, strict=True)), strict=True)
        if len(fills) > 1
        and UNKNOWN_FILL not in fills
        and (zeros_matter or fills != {ZEROS, NOTHING})
    )

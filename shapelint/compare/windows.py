"""How two convolutions or pools that are counterparts differ."""

from __future__ import annotations

from typing import NamedTuple

from shapelint.graph import WindowKind
from shapelint.symbolic import Condition, Size, all_of, any_of, at_least, equal, negate

from .difference import Kind
from .differing_sizes import DifferingSize, SizeFinder
from .effective_window import NOTHING, UNKNOWN_FILL, ZEROS, AxisWindow, EffectiveWindow


class Mismatch(NamedTuple):
    kind: Kind
    differing: DifferingSize
    axes: list[tuple[AxisWindow, AxisWindow]]  # A's and B's, over A's input
    is_fill: bool = False  # the same cells of padding hold other values


def differs(left: Size, right: Size) -> Condition:
    return negate(equal(left, right))


def _paired_spans(
    a: EffectiveWindow, b: EffectiveWindow
) -> list[tuple[AxisWindow, AxisWindow]] | None:
    """Both windows along each of A's axes; None if they work on different numbers of axes."""
    ours, others = list(enumerate(a.spans())), list(enumerate(b.spans()))
    if len(ours) != len(others):  # a converter may write a 1-D window as a flat 2-D one
        ours, others = ([e for e in side if not e[1].is_trivial] for side in (ours, others))
    if len(ours) != len(others):
        return None
    return [
        (mine, b.span(axis, mine.size)) for (_, mine), (axis, _) in zip(ours, others, strict=True)
    ]


def mismatch(
    a: EffectiveWindow, b: EffectiveWindow, finder: SizeFinder, zeros_matter: bool
) -> Mismatch | None:
    """The first way in which B's window departs from A's. Zeros may not matter to a max pool."""
    axes = _paired_spans(a, b)
    if axes is None or any(_is_other_window(*pair) for pair in axes):
        return Mismatch(Kind.WINDOW, DifferingSize("", {}), axes or [])
    # Pads that were computed from the input's size say nothing about another size.
    has_own_size = {span.size for span in b.spans()} >= {mine.size for mine, _ in axes}
    if not has_own_size and not all(isinstance(n, int) for pair in b.border for n in pair):
        return None
    is_transposed = a.window.kind is WindowKind.TRANSPOSED
    moves = _starts_elsewhere if is_transposed else _pads_otherwise
    if differing := finder.of(moves(*pair) for pair in axes):
        return Mismatch(Kind.PADDING, differing, axes)
    fills = (_fills_otherwise(*pair, zeros_matter) for pair in axes if not is_transposed)
    if differing := finder.of(fills):
        return Mismatch(Kind.PADDING, differing, axes, is_fill=True)
    if differing := finder.of(differs(mine.output, theirs.output) for mine, theirs in axes):
        return Mismatch(Kind.SHAPE, differing, axes)
    return None


def _is_other_window(a: AxisWindow, b: AxisWindow) -> bool:
    """Whether kernel, dilation or stride differ, where they have an effect."""
    is_single = a.output == b.output == 1
    return (
        a.kernel != b.kernel
        or (a.dilation != b.dilation and a.kernel > 1)
        or (a.stride != b.stride and not is_single)
    )


def _starts_elsewhere(a: AxisWindow, b: AxisWindow) -> Condition:
    return differs(a.before, b.before)


def _pads_otherwise(a: AxisWindow, b: AxisWindow) -> Condition:
    """When the padding differs: at the start, or at the end if it allows one more window."""
    more = [
        all_of([at_least(x.output, y.output + 1), at_least(x.after, y.after + 1), _reads_after(x)])
        for x, y in ((a, b), (b, a))
    ]
    return any_of([_starts_elsewhere(a, b), *more])


def _reads_after(span: AxisWindow) -> Condition:
    return all_of([at_least(span.overhang, 1), at_least(span.after, 1)])


def _fills_otherwise(a: AxisWindow, b: AxisWindow, zeros_matter: bool) -> Condition:
    reads = at_least(a.before, 1), all_of([at_least(a.overhang, 1), at_least(b.overhang, 1)])
    return any_of(
        is_read
        for is_read, fills in zip(reads, map(set, zip(a.fills, b.fills, strict=True)), strict=True)
        if len(fills) > 1
        and UNKNOWN_FILL not in fills
        and (zeros_matter or fills != {ZEROS, NOTHING})
    )

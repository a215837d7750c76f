"""What the padding rules share: pads as plain numbers, and their PyTorch equivalent."""

from __future__ import annotations

from collections.abc import Sequence

from shapelint.plugin import Size, Slides, Window, WindowKind

Pairs = Sequence[tuple[Size, Size]]


def own_pads(slides: Slides) -> Pairs:
    return [(placement.before, placement.after) for placement in slides.placements]


def is_fixed(pads: Pairs) -> bool:
    return all(isinstance(amount, int) for pair in pads for amount in pair)


def pytorch_equivalent(window: Window, pads: Pairs) -> str:
    return f"in PyTorch this is {_pad_call(window, pads)}{_shift_warning(window, pads)}"


def _pad_call(window: Window, pads: Pairs) -> str:
    """The PyTorch that pads exactly so. It lists the last axis first."""
    amounts = f"({', '.join(str(amount) for pair in reversed(pads) for amount in pair)})"
    if window.kind is WindowKind.MAX_POOL:
        return f"F.pad(x, {amounts}, value=-inf) and then padding=0"
    layer = f"nn.ZeroPad{window.rank}d({amounts}) and then padding=0"
    if window.kind is WindowKind.AVERAGE_POOL and not window.counts_padding:
        return f"{layer}, divided by the same pool of a padded tensor of ones"
    return layer


def _shift_warning(window: Window, pads: Pairs) -> str:
    """Why the obvious port is wrong, where it gives the same shape and so goes unnoticed."""
    halves = [window.reach(axis) // 2 for axis in range(window.rank)]
    is_odd = all(window.reach(axis) % 2 for axis in range(window.rank))
    if not is_odd or all(before == half for (before, _), half in zip(pads, halves, strict=True)):
        return ""
    return (
        f"; padding={max(halves)} keeps the shape but shifts every window" if window.is_same else ""
    )

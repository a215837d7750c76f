"""Which cells a window really reads, with the pad layers and crops around it folded in."""

from __future__ import annotations

from typing import NamedTuple

from shapelint.graph import Window, WindowKind
from shapelint.inference.facts import Pads, Slides
from shapelint.symbolic import Size

# What a window finds in the padding. A max pool's -inf is as good as no cell at all.
ZEROS, NOTHING, UNKNOWN_FILL = "zeros", "nothing", "an unknown value"
REFLECTED, EDGE, WRAPPED = "reflected cells", "copies of the edge", "wrapped cells"
_MIRRORED = "mirrored cells"
_FILLS = {
    "zeros": ZEROS,
    "reflect": REFLECTED,
    "symmetric": _MIRRORED,
    "edge": EDGE,
    "replicate": EDGE,
    "wrap": WRAPPED,
    "circular": WRAPPED,
}
_LEAST_HALF_FLOAT = -65504.0

Pair = tuple[Size, Size]
_NONE: Pair = (0, 0)


class AxisWindow(NamedTuple):
    """A window along one axis. For a transposed one the pads are cropped off the output."""

    size: Size
    kernel: int
    stride: int
    dilation: int
    before: Size
    after: Size
    output: Size
    fills: tuple[str, str]

    @property
    def overhang(self) -> Size:
        """How far the last window reaches past the input; negative where it stops short."""
        reach = self.dilation * (self.kernel - 1) + 1
        return (self.output - 1) * self.stride + reach - self.before - self.size

    @property
    def is_trivial(self) -> bool:
        return self.kernel == 1 and self.size == 1 and self.output == 1


class EffectiveWindow(NamedTuple):
    slides: Slides
    border: tuple[Pair, ...]  # added by a pad layer before it
    border_fill: str
    trim: tuple[Pair, ...]  # cropped off its output afterwards
    is_rescaled: bool = False  # an average that is then divided by its share of real cells

    @classmethod
    def of(cls, slides: Slides, pads: Pads | None = None) -> EffectiveWindow:
        nothing = (_NONE,) * slides.window.rank
        if pads is None:
            return cls(slides, nothing, ZEROS, nothing)
        border = tuple(pads.pads[axis] for axis in slides.axes)
        return cls(slides, border, _fill_of(pads, border, slides.window), nothing)

    @property
    def window(self) -> Window:
        return self.slides.window

    @property
    def is_pointwise(self) -> bool:
        return all(span.kernel == 1 and span.output == span.size for span in self.spans())

    @property
    def covers_all(self) -> bool:
        return self.window.kind is not WindowKind.TRANSPOSED and all(
            span.kernel == span.size and span.before == 0 and span.output == 1
            for span in self.spans()
        )

    def spans(self) -> list[AxisWindow]:
        return [self.span(axis) for axis in range(self.window.rank)]

    def span(self, axis: int, size: Size | None = None) -> AxisWindow:
        """The window along `axis`, over its own input or over one of another size."""
        window, (first, last), (head, tail) = self.window, self.border[axis], self.trim[axis]
        placement = self.slides.placements[axis]
        if size is not None and size + first + last != placement.size:
            placement = window.place(axis, size + first + last)
        stride = window.stride[axis]
        step = 1 if window.kind is WindowKind.TRANSPOSED else -stride
        return AxisWindow(
            placement.size - first - last,
            window.kernel[axis],
            stride,
            window.dilation[axis],
            placement.before + first + head * step,
            placement.after + last + tail * step,
            placement.output - head - tail,
            (self._fill(first, placement.before), self._fill(last, placement.after)),
        )

    def _fill(self, added: Size, own: Size) -> str:
        window = self.window
        if self.is_rescaled:
            return NOTHING
        if not isinstance(added, int) or added > 0:
            return self.border_fill
        if not window.is_pool:
            return _FILLS[window.pad_mode]
        counts = window.kind is WindowKind.AVERAGE_POOL and window.counts_padding
        return ZEROS if counts and own != 0 else NOTHING


def _fill_of(pads: Pads, border: tuple[Pair, ...], window: Window) -> str:
    if pads.mode != "constant":
        fill = _FILLS.get(pads.mode, UNKNOWN_FILL)
        return NOTHING if _changes_nothing(fill, border, window) else fill
    if pads.value is None:
        return UNKNOWN_FILL
    if window.kind is WindowKind.MAX_POOL and pads.value <= _LEAST_HALF_FLOAT:
        return NOTHING
    return f"the value {pads.value:g}" if pads.value else ZEROS


def _changes_nothing(fill: str, border: tuple[Pair, ...], window: Window) -> bool:
    """Whether a pool gives the same with these copies of cells that it reads anyway."""
    if not window.is_pool or max(window.dilation) > 1:
        return False
    if fill == EDGE:  # the average of a cell and its copy is that cell
        return window.kind is WindowKind.MAX_POOL or max(window.kernel) <= 2
    is_shallow = all(
        isinstance(amount, int) and 2 * amount < kernel
        for pair, kernel in zip(border, window.kernel, strict=True)
        for amount in pair
    )
    return window.kind is WindowKind.MAX_POOL and fill in (REFLECTED, _MIRRORED) and is_shallow

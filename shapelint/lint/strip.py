"""One axis of a convolution or pool in plain numbers, for drawing."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from shapelint.graph import Window, WindowKind
from shapelint.inference.facts import Slides
from shapelint.inference.provenance import pad_layer_before
from shapelint.symbolic import Size, substitute, symbols_of

if TYPE_CHECKING:
    from shapelint.inference import Analysis, Step
    from shapelint.sizes.solution import Point, Solution

TYPICAL_IMAGE = 224


class Strip(NamedTuple):
    """The input's cells count from 0, so the padding before them has negative numbers."""

    size: int
    kernel: int
    stride: int
    dilation: int
    before: int
    after: int
    output: int

    @classmethod
    def at(cls, fields: Iterable[Size], point: Point) -> Strip | None:
        """None unless `point` settles every field."""
        values = [substitute(each, point) for each in fields]
        numbers = [each for each in values if isinstance(each, int)]
        return cls(*numbers) if numbers == values and numbers[0] > 0 else None

    @classmethod
    def of(
        cls, window: Window, axis: int, size: Size, point: Point, border: tuple[Size, Size] = (0, 0)
    ) -> Strip | None:
        """`border` is the part of `size` that a pad layer added."""
        _, output, before, after, _ = window.place(axis, size)
        first, last = border
        geometry = window.kernel[axis], window.stride[axis], window.dilation[axis]
        return cls.at((size - first - last, *geometry, before + first, after + last, output), point)

    @property
    def reach(self) -> int:
        return self.dilation * (self.kernel - 1) + 1

    def taps(self, window: int) -> range:
        """The cells that one window reads."""
        first = window * self.stride - self.before
        return range(first, first + self.reach, self.dilation)

    @property
    def cells(self) -> range:
        """The input, its padding, and whatever the last window overhangs."""
        end = self.taps(max(self.output, 1) - 1)[-1] + 1
        return range(min(-self.before, 0), max(self.size + max(self.after, 0), end))

    @property
    def dropped(self) -> range:
        """The cells of the input that come after the last window."""
        return range(
            max(self.taps(self.output - 1)[-1] + 1, 0) if self.output > 0 else 0, self.size
        )


class Sketch(NamedTuple):
    """A layer's window along each spatial axis."""

    strips: tuple[Strip, ...]
    example: str  # "H=224", where the sizes are dynamic


def typical_point(solution: Solution) -> Point:
    """An everyday input size that the model accepts, to stand for dynamic ones."""
    return {
        symbol: next(sizes.upward(TYPICAL_IMAGE), sizes.greatest or TYPICAL_IMAGE)
        for symbol, sizes in ((each, solution.possible(each)) for each in solution.symbols)
    }


def sketch_of(analysis: Analysis, step: Step, point: Point) -> Sketch | None:
    """None unless `step` is a window that reads padding, over sizes that `point` settles."""
    slides = step.fact
    if not isinstance(slides, Slides) or slides.window.kind is WindowKind.TRANSPOSED:
        return None
    _, border = pad_layer_before(analysis, step) or (None, [(0, 0)] * slides.window.rank)
    strips = [
        Strip.of(slides.window, axis, placement.size, point, border[axis])
        for axis, placement in enumerate(slides.placements)
    ]
    symbols = {symbol for each in slides.placements for symbol in symbols_of(each.size)}
    example = ", ".join(f"{symbol}={size}" for symbol, size in point.items() if symbol in symbols)
    return Sketch(tuple(filter(None, strips)), example) if all(strips) else None

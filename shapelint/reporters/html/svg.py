"""The graph as SVG."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape

from ..style import printable
from .boxes import Box
from .layout import lay_out

_HEIGHT, _PITCH = 40, 84
_NAME_WIDTH, _SMALL_WIDTH = 7.3, 6.1  # of a character, in the two sizes of the page's font
_LONGEST_NAME, _LONGEST_CAPTION = 32, 42
_BADGES = {"error": "×", "warning": "!", "note": "i"}


def render(boxes: list[Box]) -> str:
    drawing = _Drawing(boxes)
    indices = range(len(boxes))
    edges = (drawing.edge(source, index) for index in indices for source in boxes[index].sources)
    return "\n".join([*edges, *map(drawing.box, indices)])


def _cut(text: str, longest: int) -> str:
    """Shorten a long name from the front, since its end tells layers apart."""
    text = printable(text)
    return text if len(text) <= longest else f"{text[:8]}…{text[9 - longest :]}"


def _texts(box: Box) -> tuple[str, ...]:
    caption = f"{box.type} {box.window}".strip()
    shapes = box.shapes.replace(" ", "").replace(",", ", ")
    return _cut(box.name, _LONGEST_NAME), *(_cut(t, _LONGEST_CAPTION) for t in (caption, shapes))


def _width(name: str, *small: str) -> int:
    def cells(text: str) -> int:
        return len(text) + sum(c >= "\u2e80" for c in text)  # East Asian characters take two

    widest = max(cells(name) * _NAME_WIDTH, *(cells(each) * _SMALL_WIDTH for each in small))
    return 2 * round(max(widest, 64) / 2 + 12)


class _Drawing:
    def __init__(self, boxes: list[Box]) -> None:
        self._boxes = boxes
        self._texts = list(map(_texts, boxes))
        self._widths = [_width(*texts) for texts in self._texts]
        self._rows, self._centres, self._lanes = lay_out(self._widths, [b.sources for b in boxes])

    def box(self, index: int) -> str:
        box, half = self._boxes[index], self._widths[index] // 2
        name, caption, shapes = map(escape, self._texts[index])
        badge = ""
        if box.severity:
            badge = (
                f'<circle cx="{half}" r="9"/>'
                f'<text class="badge" x="{half}" y="4">{_BADGES[box.severity]}</text>'
            )
        return (
            f'<g class="box {box.family} {box.severity or ""}" data-box="{index}" '
            f'transform="translate({self._centres[index]:.0f} {self._rows[index] * _PITCH})">'
            f'<rect x="{-half}" width="{2 * half}" height="{_HEIGHT}" rx="7"/>'
            f'<text class="name" y="17">{name}</text><text class="caption" y="32">{caption}</text>'
            f'<text class="shape" y="{_HEIGHT + 17}">{shapes}</text>{badge}</g>'
        )

    def edge(self, source: int, target: int) -> str:
        path = "".join(self._route(source, target))
        return f'<path class="edge" data-from="{source}" data-to="{target}" d="{path}"/>'

    def _route(self, source: int, target: int) -> Iterator[str]:
        """Straight down past the shape and through each row, and curved between rows."""
        first, last = self._rows[source], self._rows[target]
        x, y = round(self._centres[source]), first * _PITCH + _HEIGHT
        yield f"M{x} {y}"
        y += 18
        stops = [*enumerate(self._lanes[source][: last - first - 1], first + 1)]
        for row, centre in [*stops, (last, self._centres[target])]:
            top, next_x = row * _PITCH - 4 * (row == last), round(centre)
            if next_x != x:
                middle = (y + top) // 2
                yield f"V{y}C{x} {middle} {next_x} {middle} {next_x} {top}"
            x, y = next_x, top + _HEIGHT
        yield f"V{last * _PITCH}"

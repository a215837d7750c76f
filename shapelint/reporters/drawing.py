"""One axis of a window in the terminal: the cells, the padding, and a row for each window."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from shapelint.lint.phrases import listed
from shapelint.lint.strip import Sketch, Strip

from .style import Styler, plural

PADDING, READ, DROPPED, OVERHANG, GAP = "░", "■", "×", "·", "…"
LEGEND = f"{PADDING} padding   {READ} read   {DROPPED} never read   {OVERHANG} past the padding"
_AXIS_NAMES = {1: ["length"], 2: ["height", "width"], 3: ["depth", "height", "width"]}


def _axis_name(axis: int, rank: int) -> str:
    return _AXIS_NAMES[rank][axis] if rank in _AXIS_NAMES else f"axis {axis + 1}"


def shortened(items: range, most: int) -> list[int | None]:
    """`items`, with a None in place of the middle ones if there are too many."""
    if items.stop - items.start <= most:
        return list(items)
    return [*items[: most // 2], None, *items[-(most // 2) :]]


def shared_cells(strips: Sequence[Strip]) -> range:
    """The columns that line several drawings up."""
    return range(min(s.cells.start for s in strips), max(s.cells.stop for s in strips))


def draw(
    strip: Strip, style: Styler, cells: range | None = None, is_brief: bool = True
) -> list[str]:
    """Cells are numbered from 1. `cells` widens the drawing, to line it up with others."""
    most_cells, most_windows = (16, 4) if is_brief else (32, 16)
    columns = shortened(cells or strip.cells, most_cells)
    labels = [GAP if cell is None else _label(strip, cell) for cell in columns]
    # Every drawing over the same cells gets the same widths, whatever it pads.
    widths = [len(str(cell + 1)) if cell and 0 < cell < strip.size else 1 for cell in columns]

    def row(marks: Sequence[str], *styles: str) -> str:
        return style(" ".join(m.rjust(w) for m, w in zip(marks, widths, strict=True)), *styles)

    def marked(mark: str, has: Callable[[int], bool]) -> list[str]:
        return [mark if cell is not None and has(cell) else " " for cell in columns]

    lines = [row(labels).rstrip()]
    for window in shortened(range(strip.output) or range(1), most_windows):
        if window is None:
            hidden = plural(strip.output - most_windows, "more window")
            lines.append(f"{row([' '] * len(columns))}  {style(f'{GAP} {hidden}', 'dim')}")
        else:
            taps = strip.taps(window)
            remark = _reading(strip, window) if strip.output > 0 else "does not fit"
            lines.append(f"{row(marked(READ, taps.__contains__), 'blue')}  {remark}")
    if strip.dropped and strip.output > 0:
        marks = row(marked(DROPPED, strip.dropped.__contains__), "red")
        lines.append(f"{marks}  {style(f'drops {write_cells(strip.dropped)}', 'red')}")
    return lines


def draw_sketch(sketch: Sketch, style: Styler) -> Iterator[str]:
    """A layer's axes under their names. Those that look alike are drawn once."""
    names: dict[Strip, list[str]] = {}
    for axis, strip in enumerate(sketch.strips):
        names.setdefault(strip, []).append(_axis_name(axis, len(sketch.strips)))
    example = f", at {sketch.example}" if sketch.example else ""
    for strip, axes in names.items():
        if strip.kernel > 1 or strip.stride > 1 or len(names) == 1:
            yield style(f"{listed(axes)}{example}", "dim")
            yield from draw(strip, style)


def _label(strip: Strip, cell: int) -> str:
    if 0 <= cell < strip.size:
        return str(cell + 1)
    if -strip.before <= cell < strip.size + strip.after:
        return PADDING
    return OVERHANG if cell in strip.cells else " "


def real_taps(strip: Strip, window: int) -> range:
    """The cells of the input that one window reads."""
    taps = strip.taps(window)
    first = taps.start if taps.start >= 0 else taps.start % taps.step
    return range(first, min(taps.stop, strip.size), taps.step)


def _reading(strip: Strip, window: int) -> str:
    cells = real_taps(strip, window)
    return f"reads {write_cells(cells)}" if cells else "reads only padding"


def write_cells(cells: range) -> str:
    """`4-7`, or `1, 3, 5`, numbered from 1."""
    first, last = cells[0] + 1, cells[-1] + 1
    if cells.step == 1 or first == last:
        return str(first) if first == last else f"{first}-{last}"
    shown = shortened(range(len(cells)), 5)
    return ", ".join(GAP if index is None else str(cells[index] + 1) for index in shown)

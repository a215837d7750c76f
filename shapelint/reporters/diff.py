"""The differences between two models, for a person or as data."""

from __future__ import annotations

from collections.abc import Iterator

from shapelint.compare.difference import Comparison, Difference, Spot
from shapelint.errors import place

from .data import dump_versioned
from .drawing import draw, shared_cells
from .style import Styler, columns, plural

_MOST_TOLD, _MOST_LISTED = 3, 12


def render_json(comparison: Comparison) -> str:
    differences = [
        {
            "kind": each.kind,
            "a": each.a and each.a.name,
            "b": each.b and each.b.name,
            "message": each.message,
            "help": each.help,
        }
        for each in comparison.differences
    ]
    notes = [each.message for each in comparison.caveats]
    return dump_versioned(differences=differences, notes=notes, aligned=comparison.aligned)


def render_text(
    comparison: Comparison, paths: tuple[str, str], style: Styler, is_verbose: bool
) -> str:
    differences, lines = comparison.differences, []
    told = differences if is_verbose else differences[:_MOST_TOLD]
    for index, difference in enumerate(told):
        lines += [*_tell(difference, paths, style, is_drawn=is_verbose or not index), ""]
    if rest := differences[len(told) :]:
        lines.append(f"{style('also:', 'bold')} {len(rest):,} more (--verbose tells them all)")
        rows = [(each.kind, _name(each.a), _name(each.b)) for each in rest[:_MOST_LISTED]]
        lines += [*style.barred(columns(rows)), ""]
    lines += [
        f"{style('note', 'cyan', 'bold')}: {style(each.message)}" for each in comparison.caveats
    ]
    return "\n".join([*lines, _verdict(comparison, paths, style)])


def _tell(
    found: Difference, paths: tuple[str, str], style: Styler, is_drawn: bool
) -> Iterator[str]:
    yield f"{style(f'difference[{found.kind}]', 'red', 'bold')}: {style(found.message, 'bold')}"
    for side, path, spot in zip("AB", paths, (found.a, found.b), strict=True):
        if spot:
            yield style.arrow(f"{side}: {place(path, spot.line)}, {spot.name}")
    for side, strip in zip("AB", found.strips if is_drawn else (), strict=False):
        cells, *windows = draw(strip, style, shared_cells(found.strips))
        yield from style.barred([f"{side}  {cells}", *(f"   {line}" for line in windows)])
    yield f"  {style('help:', 'bold')} {style(found.help)}"


def _name(spot: Spot | None) -> str:
    return spot.name if spot else "-"


def _verdict(comparison: Comparison, paths: tuple[str, str], style: Styler) -> str:
    count = len(comparison.differences)
    label = style("different", "red", "bold") if count else style("same", "green", "bold")
    found = plural(count, "difference") if count else "no differences"
    aligned = plural(comparison.aligned, "layer")
    return f"{label}: {style(f'{found} between {paths[0]} and {paths[1]}; {aligned} aligned')}"

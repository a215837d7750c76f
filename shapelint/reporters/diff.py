"""The differences between two models, for a person or as data."""

from __future__ import annotations

from collections.abc import Iterator

from shapelint.compare.difference import Comparison, Difference, Location
from shapelint.errors import place

from .data import dump_versioned
from .drawing import draw, shared_cells
from .style import Styler, columns, plural

_MOST_TOLD, _MOST_LISTED = 3, 12


def render_json(comparison: Comparison) -> str:
    return dump_versioned(
        differences=list(map(_plain, comparison.differences)),
        notes=[each.message for each in comparison.notes]
        + [each.message for each in comparison.caveats],
        aligned=comparison.aligned,
        accepted=list(map(_plain, comparison.accepted)),
        not_compared=comparison.not_compared,
    )


def _plain(difference: Difference) -> dict[str, object]:
    return {
        "kind": difference.kind,
        "a": difference.a and difference.a.name,
        "b": difference.b and difference.b.name,
        "message": difference.message,
        "help": difference.help,
    }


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
    noted = comparison.notes if is_verbose else comparison.notes[:_MOST_TOLD]
    remarks = [(f"note[{each.kind}]", each.message) for each in noted]
    if more := len(comparison.notes) - len(noted):
        remarks.append(("note", f"{more:,} more like these (--verbose lists them)"))
    remarks += [("note", each.message) for each in comparison.caveats]
    remarks += [(f"accepted[{e.kind}]", e.message) for e in comparison.accepted if is_verbose]
    remarks.append(("not compared", ", ".join(comparison.not_compared)))
    lines += [f"{style(label, 'cyan', 'bold')}: {style(text)}" for label, text in remarks]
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


def _name(spot: Location | None) -> str:
    return spot.name if spot else "-"


def _verdict(comparison: Comparison, paths: tuple[str, str], style: Styler) -> str:
    count = len(comparison.differences)
    label = style("different", "red", "bold") if count else style("same", "green", "bold")
    found = plural(count, "difference") if count else "no differences"
    parts = [f"{found} between {paths[0]} and {paths[1]}"]
    parts.append(f"{plural(comparison.aligned, 'layer')} aligned")
    if comparison.accepted:
        parts.append(f"{len(comparison.accepted):,} accepted")
    if comparison.notes:
        parts.append(f"{len(comparison.notes):,} in activations or norms, which --strict counts")
    return f"{label}: {style('; '.join(parts))}"

"""The summary table: every layer's shape, pads, parameters and receptive field."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shapelint.inference import Analysis, write_shape
from shapelint.lint.finding import Finding, Severity
from shapelint.lint.titles import wording

from .layers import Layer, count_in, findings_by_node, layers_of, write_parameters
from .outline import Row, flat_rows, rows_of
from .style import SEVERITY_COLOURS, Styler, columns, gravest_first, plural, write_tally

_HEADER = ("layer", "type", "output", "pads", "params", "field", "stride", "line")
_NUMBERS = range(4, 7)  # the columns that are aligned to the right
_MARKS = {Severity.ERROR: "E", Severity.WARNING: "W", Severity.NOTE: "n"}
_WIDEST_CELL = 64


def render(
    analysis: Analysis,
    findings: Sequence[Finding],
    style: Styler,
    shows_all: bool = False,
    depth: int | None = None,
) -> str:
    layers = layers_of(analysis, findings)
    shown = [each for each in layers if shows_all or not each.is_plumbing]
    outline = flat_rows(shown) if shows_all and not depth else rows_of(shown, findings, depth)
    at, worded = findings_by_node(findings), wording(analysis)
    inputs = [(n, "input", write_shape(s), *[""] * 5) for n, s in analysis.inputs.items()]
    rows: list[Sequence[str]] = [_HEADER]
    rows += ([*map(worded, cells)] for cells in (*inputs, *map(_cells, outline)))
    marks = [*(at.get(name, []) for name in analysis.inputs), *(each.findings for each in outline)]
    header, *body = columns(_tidied(rows), _WIDEST_CELL)
    margin = "  " if findings else ""
    width = max(map(len, [header, *body]))
    lines = [margin + style(header, "bold")]
    for line, found in zip(body, marks, strict=True):
        lines.append(_marked(line.ljust(width), found, style) if found else margin + line)
    errors = [each for each in findings if each.severity is Severity.ERROR]
    lines += ["", *(f"{style.label(f.severity, f.rule)}: {style(f.message)}" for f in errors)]
    totals = [*_totals(analysis, layers, len(shown), findings)]
    if depth is None and sum(each.is_layer for each in outline) < len(shown):
        totals.insert(1, "modules are folded (--depth N opens them)")
    return "\n".join([*lines, "; ".join(totals)])


def _cells(row: Row) -> Sequence[str]:
    name, last = "  " * row.level + row.label, row.layers[-1]
    if row.is_heading:
        return name, *[""] * 7
    pads, field = last.pads * row.is_layer, (last.field_size, last.total_stride)
    return name, row.contents, last.shapes, pads, count_in(row.layers), *field, row.layers[0].place


def _tidied(rows: list[Sequence[str]]) -> list[Sequence[str]]:
    """Without the columns that are empty, and with numbers aligned to the right."""
    kept = []
    for index, column in enumerate(zip(*rows, strict=True)):
        width = max(map(len, column)) if index in _NUMBERS else 0
        if any(column[1:]):
            kept.append([cell.rjust(min(width, _WIDEST_CELL)) for cell in column])
    return list(zip(*kept, strict=True)) or [_HEADER]


def _marked(line: str, findings: list[Finding], style: Styler) -> str:
    worst = min(findings, key=gravest_first).severity
    named = dict.fromkeys(style(each.rule, SEVERITY_COLOURS[each.severity]) for each in findings)
    rules = ", ".join(named)
    return f"{style(_MARKS[worst], SEVERITY_COLOURS[worst], 'bold')} {line}  {rules}"


def _totals(
    analysis: Analysis, layers: list[Layer], shown: int, findings: Sequence[Finding]
) -> Iterator[str]:
    yield f"{plural(shown, 'layer')}, {write_parameters(layers)}"
    if folded := len(layers) - shown:
        yield f"{plural(folded, 'node')} of shape arithmetic folded (--all shows them)"
    known, total = analysis.coverage
    if known < total:
        yield f"{plural(total - known, 'shape')} not known"
    if findings:
        yield f"{write_tally(findings)} (`shapelint check` explains them)"

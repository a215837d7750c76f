"""The summary table: every layer's shape, pads, parameters and receptive field."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shapelint.inference import Analysis, write_shape
from shapelint.lint.finding import Finding, Severity

from .layers import Layer, findings_by_node, layers_of, write_count, write_parameters
from .style import SEVERITY_COLOURS, Styler, columns, gravest_first, plural, write_tally

_HEADER = ("layer", "type", "output", "pads", "params", "field", "stride")
_NUMBERS = range(4, 7)  # the columns that are aligned to the right
_MARKS = {Severity.ERROR: "E", Severity.WARNING: "W", Severity.NOTE: "n"}
_WIDEST_CELL = 64


def render(analysis: Analysis, findings: Sequence[Finding], style: Styler, shows_all: bool) -> str:
    layers = layers_of(analysis, findings)
    shown = [each for each in layers if shows_all or not each.is_plumbing]
    at = findings_by_node(findings)
    rows: list[Sequence[str]] = [_HEADER]
    rows += [(n, "input", write_shape(s), "", "", "", "") for n, s in analysis.inputs.items()]
    rows += map(_cells, shown)
    marks = [*(at.get(name, []) for name in analysis.inputs), *(each.findings for each in shown)]
    header, *body = columns(_tidied(rows), _WIDEST_CELL)
    margin = "  " if findings else ""
    width = len(header)
    lines = [margin + style(header, "bold")]
    for line, found in zip(body, marks, strict=True):
        lines.append(_marked(line.ljust(width), found, style) if found else margin + line)
    errors = [each for each in findings if each.severity is Severity.ERROR]
    lines += ["", *(f"{style.label(f.severity, f.rule)}: {style(f.message)}" for f in errors)]
    return "\n".join([*lines, "; ".join(_totals(analysis, layers, len(shown), findings))])


def _cells(layer: Layer) -> Sequence[str]:
    step, count = layer.step, write_count(layer.parameters) if layer.parameters != 0 else ""
    field = layer.field_size, layer.total_stride
    return step.name, step.node.type, layer.shapes, layer.pads, count, *field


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
    rules = ", ".join(style(each.rule, SEVERITY_COLOURS[each.severity]) for each in findings)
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

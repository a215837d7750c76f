"""Which of an error's clues are shown: a few, and first those that the last commit lacks."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from shapelint.lint.finding import Finding, Related
from shapelint.source import Span

from .git import changed_lines

_MOST_PLACES = 11  # with the finding's own; neighbouring lines are one place
_MOST_RELATED = 20


def with_likeliest_clues(finding: Finding) -> Finding:
    if not finding.clues or finding.span is None:
        return finding
    changed = cache(lambda file: changed_lines(Path(file)))

    def is_changed(span: Span) -> bool:
        return not span.cell and not changed(span.file).isdisjoint(_lines(span))

    spans = [each.span for each in finding.related]
    related = [each for at, each in enumerate(finding.related) if each.span not in spans[:at]]
    changes = [each.span for suggestion in finding.suggestions for each in suggestion.changes]
    shown = [finding.span, *(each.span for each in related)]
    for span, label in sorted(finding.clues, key=lambda each: not is_changed(each.span)):
        is_new = not any(_holds(each, span) for each in shown)
        if is_new and _count_places([*shown, *filter(None, changes), span]) <= _MOST_PLACES:
            shown.append(span)
            related.append(Related(span, label))
    related = [
        each._replace(label=f"{each.label}; changed since the last commit")
        if is_changed(each.span) and each.span != finding.definition
        else each
        for each in sorted(related, key=lambda each: not is_changed(each.span))
    ]
    return finding._replace(related=tuple(related[:_MOST_RELATED]), clues=())


def _lines(span: Span) -> range:
    return range(span.line, span.end_line + 1)


def _holds(outer: Span, inner: Span) -> bool:
    is_within = outer.line <= inner.line and inner.end_line <= outer.end_line
    return (outer.file, outer.cell) == (inner.file, inner.cell) and is_within


def _count_places(spans: list[Span]) -> int:
    lines = {(each.file, each.cell, line) for each in spans for line in _lines(each)}
    return sum((file, cell, line - 1) not in lines for file, cell, line in lines)

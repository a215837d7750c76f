"""The account's gaps as notes, for the views that show findings alone."""

from __future__ import annotations

from collections.abc import Iterator

from shapelint.account import Account, Line
from shapelint.lint.finding import Finding, Related, Severity
from shapelint.source import Span

from .style import write_lines

NOT_CHECKED = "not-checked"


def notes_by_line(account: Account) -> Iterator[tuple[Line, Finding]]:
    for gap in account.gaps:
        related = (Related(gap.span, "sight is lost here"),) if gap.span else ()
        note = Finding(NOT_CHECKED, Severity.NOTE, "", f"not checked, since {gap.reason}")
        for line in sorted(gap.lines, key=_order):
            yield line, note._replace(advice=gap.advice, related=related)


def notes_by_gap(account: Account) -> Iterator[Finding]:
    for gap in account.gaps:
        spans = [
            Span(e.file, e.number, 1, e.number, 1, e.cell) for e in sorted(gap.lines, key=_order)
        ]
        message = f"{write_lines(spans)}: not checked, since {gap.reason}"
        yield Finding(NOT_CHECKED, Severity.NOTE, "", message, advice=gap.advice)


def _order(line: Line) -> tuple[str, int, int]:
    return line.file, line.cell or 0, line.number

"""Text for a terminal or a log, in which a name from a model can do nothing but be read."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from shapelint.lint.finding import Finding, Severity
from shapelint.source import Span

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "cyan": 36}
SEVERITY_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}

# A CI runner obeys `::name::` at the start of a line, and `##[name]` or `##vso[name]` anywhere.
_LOG_COMMAND = re.compile(r"(?<!\S):(?=:)|#(?=#(vso)?\[)")


class Styler(NamedTuple):
    """Makes text printable, and colours it if colour is on: `style("error", "red", "bold")`."""

    is_coloured: bool = False

    def __call__(self, text: str, *styles: str) -> str:
        text = printable(text)
        if not (self.is_coloured and styles and text):
            return text
        return f"\x1b[{';'.join(str(_CODES[style]) for style in styles)}m{text}\x1b[0m"

    def arrow(self, where: str) -> str:
        return f"  {self('-->', 'blue')} {self(where)}"

    def barred(self, lines: Iterable[str]) -> Iterator[str]:
        """Lines that are printable already, set off under a headline."""
        return (f"   {self('|', 'blue')}  {line}" for line in lines)

    def label(self, severity: Severity, rules: str) -> str:
        return self(f"{severity}[{rules}]", SEVERITY_COLOURS[severity], "bold")


def printable(text: str) -> str:
    """`text` on one line, with control characters and log commands spelled out as escapes."""
    if not text.isprintable():
        text = "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
    return _LOG_COMMAND.sub(lambda match: f"\\x{ord(match[0]):x}", text)


def write_span(span: Span) -> str:
    """`net.py:12:9`, or `train.ipynb:cell 3:12:9`."""
    cell = f"cell {span.cell}:" if span.cell else ""
    return f"{span.file}:{cell}{span.line}:{span.column}"


def write_lines(spans: Iterable[Span]) -> str:
    """`net.py:12, 14; train.py:9`."""
    lines: dict[str, set[int]] = {}
    for span in spans:
        lines.setdefault(write_span(span).rsplit(":", 2)[0], set()).add(span.line)
    return "; ".join(f"{file}:{', '.join(map(str, sorted(own)))}" for file, own in lines.items())


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def gravest_first(finding: Finding) -> int:
    """A key to sort by."""
    return list(Severity).index(finding.severity)


def tally(findings: Iterable[Finding]) -> dict[Severity, str]:
    """`2 errors` and so on, for each severity that occurs."""
    counts = Counter(finding.severity for finding in findings)
    return {each: plural(counts[each], each) for each in Severity if counts[each]}


def write_tally(findings: Iterable[Finding]) -> str:
    return ", ".join(tally(findings).values())


def columns(rows: Sequence[Sequence[str]], widest: int = 48) -> list[str]:
    """Rows as aligned, printable lines. A cell beyond `widest` pushes only its own row along."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [
        max((size for cell in column if (size := width(cell)) <= widest), default=0)
        for column in zip(*cells, strict=True)
    ]
    return [
        "  ".join(c + " " * (w - width(c)) for c, w in zip(row, widths, strict=True)).rstrip()
        for row in cells
    ]


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(2 if east_asian_width(c) in "WF" else not combining(c) for c in text)

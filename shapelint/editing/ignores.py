"""The edits that could silence a finding where it stands. `--fix` never makes one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from shapelint.checking.results import TextEdit
from shapelint.checking.targets import is_source
from shapelint.source import Span

from .document import Document
from .sites import added_key


def ignoring(rule: str, span: Span, document: Document) -> Iterator[TextEdit]:
    """The likeliest first. A line may end inside a string, so each has to be tried."""
    lines = document.lines(span.cell)
    lead = r"#\s*shapelint:\s*ignore\[" if is_source(span.file) else r"\bignore: *\["

    def at(line: int, start: int, end: int, text: str) -> TextEdit:
        return TextEdit(Span(span.file, line, start + 1, line, end + 1, span.cell), text)

    for number in range(span.line, span.end_line + 1):
        if listing := re.search(lead, line := lines[number - 1]):
            is_empty = line[listing.end() :].lstrip().startswith("]")
            yield at(number, listing.end(), listing.end(), rule if is_empty else f"{rule}, ")
        elif one := re.search(r"\bignore: *([\w-]+)", line):
            yield at(number, *one.span(1), f"[{one[1]}, {rule}]")
    if is_source(span.file):
        for number in (span.end_line, span.line):
            end = len(lines[number - 1].rstrip())
            yield at(number, end, end, f"  # shapelint: ignore[{rule}]")
    elif edit := added_key(document, span, f"ignore: [{rule}]"):
        yield edit

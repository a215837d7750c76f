"""Lines of Python source, with the place of a finding marked under them."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from shapelint.lint.finding import Related
from shapelint.source import SourceFile, Span

from .style import Styler, printable, width, write_span

_LONGEST_LINE = 160


def line_at(span: Span, checked: SourceFile) -> str | None:
    """The text of the span's first line. `checked` may be a buffer that is not on disk."""
    from importlib.util import decode_source

    from shapelint.python.boundary import is_private, project_root

    if is_private(span.file, project_root(checked.path)):
        return None
    try:
        data = (checked if span.file == checked.path else SourceFile(span.file)).read()
        if span.cell:
            text = "".join(json.loads(data)["cells"][span.cell - 1]["source"])
        else:
            text = decode_source(data)
        return text.split("\n")[span.line - 1].rstrip()
    except (OSError, ValueError, SyntaxError, LookupError):  # it has changed since it was read
        return None


def excerpt(
    span: Span, related: Sequence[Related], checked: SourceFile, style: Styler
) -> Iterator[str]:
    """The finding's line under carets, then each related line under dashes and its label."""
    places = [Related(span, ""), *related]
    margin = max(2, *(len(str(each.span.line)) for each in places))
    bar, last = style("|", "blue"), span
    for index, (at, label) in enumerate(places):
        line = line_at(at, checked)
        if index and (line is None or (at.file, at.cell) != (last.file, last.cell)):
            where = write_span(at) + (f": {label}" if line is None else "")
            yield style.arrow(where)
        last = at
        if line is not None:
            text, start, length = _marked(line, at)
            marks = (
                style(f"{'-' * length} {label}", "blue") if index else style("^" * length, "red")
            )
            yield f"{style(str(at.line).rjust(margin), 'blue')} {bar}  {text}"
            yield f"{' ' * margin} {bar}  {' ' * start}{marks}"


def _marked(line: str, span: Span) -> tuple[str, int, int]:
    """The printable line without its indentation, and the cell and width of the span in it."""
    start = span.column - 1
    end = span.end_column - 1 if span.end_line == span.line else len(line)
    first = max(len(line) - len(line.lstrip()), start - _LONGEST_LINE // 2)

    def shown(stop: int) -> str:
        part = line[first : min(stop, first + _LONGEST_LINE)].replace("\t", " ")
        # After the margin, the `::` of a slice such as `x[:, ::2]` is no log command.
        return "::".join(map(printable, part.split("::")))

    offset = width(shown(start))
    return shown(len(line)), offset, max(width(shown(end)) - offset, 1)

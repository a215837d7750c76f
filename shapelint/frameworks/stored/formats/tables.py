"""Tables that are stored as text."""

from __future__ import annotations

import csv
import io
import re
from typing import BinaryIO

from shapelint.limits import MAX_READ_COLUMNS

from .header import Labels, NotRead, labels_among
from .text import text

# Its type or "text", how many of its values differ, and its labels. Each may be unknown.
Column = tuple[str | None, int | None, Labels | None]

_MISSING = {"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null"}
_NUMBER = re.compile(r"[+-]?(?:\d{1,15}(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d\d?)?", re.ASCII)
_WORD = re.compile(r"[^\W\d]|\d+[-/:]\d|[<>]=?\d")  # or a date, or a range
_MAY_BE_VALUE = re.compile(r"(?:true|false|none|null|na|nan|n/a|inf|infinity)\s*", re.IGNORECASE)


def frame(
    file: BinaryIO, encoding: str | None, separator: str | None, skipped: int, has_header: bool
) -> tuple[list[str], int, int | None, tuple[Column, ...] | None]:
    """As pandas splits it: the first row, the second's width, the count of rows, the columns."""
    content, is_whole = text(file, encoding, None, None)
    lines = io.StringIO(content.removeprefix("\ufeff"))
    if separator is None and '"' in content:
        raise NotRead("has quotes between blanks")
    records = map(str.split, lines) if separator is None else csv.reader(lines, delimiter=separator)
    rows = (
        row
        for at, row in enumerate(records)
        if at >= skipped and (len(row) > 1 or "".join(row).strip(" \t"))
    )
    first = next(rows, None)
    if first is None:
        raise NotRead("is empty")
    body = list(rows)
    widths = [len(row) for row in body]
    second = widths[0] if widths else len(first)
    if max(widths, default=0) > max(len(first), second):
        raise NotRead("has rows of different lengths")
    # A line of blanks in quotes is a row, which `csv` does not tell from an empty line.
    is_counted = is_whole and (len(first) > 1 or '"' not in content)
    if not is_counted:
        return first, second, None, None
    # pandas ends a text at a NUL.
    is_regular = (
        "\0" not in content and set(widths) == {len(first)} and len(first) <= MAX_READ_COLUMNS
    )
    cells = zip(*(body if has_header else [first, *body]), strict=True) if is_regular else ()
    return first, second, len(body) + 1, tuple(_column(set(each)) for each in cells) or None


def _column(cells: set[str]) -> Column:
    present = cells - _MISSING
    is_full = len(present) == len(cells)
    if all(map(_NUMBER.fullmatch, present)):
        numbers = set(map(float, present))
        are_integers = is_full and all(each.lstrip("+-").isdigit() for each in present)
        labels = labels_among(numbers) if is_full else None
        return "int64" if are_integers else "float64", labels and labels[2], labels
    words = [each for each in present if _WORD.match(each) and not _MAY_BE_VALUE.fullmatch(each)]
    # Numbers among words are read as one or the other, by their place in the file.
    count = len(words) if len(words) == len(cells) else None
    return "text" if words else None, count, None


def grid(
    file: BinaryIO, encoding: str | None, separator: str | None, skipped: int, comment: str | None
) -> tuple[int | None, int]:
    """As NumPy splits it: the count of rows, and of columns."""
    content, is_whole = text(file, encoding, None, None)
    lines = content.split("\n")[skipped:]
    kept = (line.partition(comment)[0] if comment else line for line in lines)
    widths = [len(line.split(separator)) for line in kept if line.strip()]
    if len(set(widths)) != 1:
        raise NotRead("has rows of different lengths" if widths else "is empty")
    return len(widths) if is_whole else None, widths[0]

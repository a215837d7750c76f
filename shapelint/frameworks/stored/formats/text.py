"""Text, and tables that are stored as text."""

from __future__ import annotations

import codecs
import csv
import io
from typing import BinaryIO

from shapelint.limits import MAX_TEXT_BYTES

from .header import NotRead

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "ascii", "iso8859-1", "cp1252")
_START_BYTES = 1 << 18
_COMPRESSED = (b"\x1f\x8b", b"PK\x03\x04", b"BZh", b"\xfd7zXZ")


def text(
    file: BinaryIO, encoding: str | None, errors: str | None, newline: str | None
) -> tuple[str, bool]:
    """With whether that is all. Of a long file it gives the first lines."""
    if codecs.lookup(encoding := encoding or "utf-8").name not in _ENCODINGS:
        raise NotRead("has an encoding that is not read")
    is_whole = file.seek(0, io.SEEK_END) <= MAX_TEXT_BYTES
    file.seek(0)
    data = file.read() if is_whole else file.read(_START_BYTES).rpartition(b"\n")[0]
    if data.startswith(_COMPRESSED):
        raise NotRead("is compressed")
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding, errors, newline).read(), is_whole
    except UnicodeError:
        raise NotRead(f"is not in {encoding}") from None


def frame(
    file: BinaryIO, encoding: str | None, separator: str | None, skipped: int
) -> tuple[list[str], int, int | None]:
    """As pandas splits it: the first row, the width of the second, and the count of rows."""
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
    widths = [len(row) for row in rows]
    second = widths[0] if widths else len(first)
    if max(widths, default=0) > max(len(first), second):
        raise NotRead("has rows of different lengths")
    # A line of blanks in quotes is a row, which `csv` does not tell from an empty line.
    is_counted = is_whole and (len(first) > 1 or '"' not in content)
    return first, second, len(widths) + 1 if is_counted else None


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

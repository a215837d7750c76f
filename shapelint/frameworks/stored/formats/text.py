"""Text files."""

from __future__ import annotations

import codecs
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

"""A file's bytes with its path, and places in them."""

from __future__ import annotations

import io
from pathlib import Path
from typing import BinaryIO, NamedTuple


class Span(NamedTuple):
    """A stretch of text. All count from 1, columns in characters, and the end is exclusive."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    cell: int | None = None  # of a notebook; lines then count within the cell


class SourceFile(NamedTuple):
    """A file on disk, or `data` that stands in for it, as an editor's buffer does."""

    path: str
    data: bytes | None = None

    def open(self) -> BinaryIO:
        """For a reader that seeks past what it does not need."""
        return Path(self.path).open("rb") if self.data is None else io.BytesIO(self.data)

    def read(self) -> bytes:
        return Path(self.path).read_bytes() if self.data is None else self.data


def decode(data: bytes) -> str:
    """The text of a model file in UTF-8, -16 or -32, with plain newlines."""
    from json import detect_encoding

    return io.TextIOWrapper(io.BytesIO(data), detect_encoding(data), "replace").read()

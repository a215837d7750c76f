"""A file as text in which spans can be replaced, while every other byte stays."""

from __future__ import annotations

import codecs
import io
import json
import re
import tokenize
from collections.abc import Iterable
from functools import cached_property

from shapelint.checking.results import TextEdit
from shapelint.loaders.python.cell_offsets import cell_offsets
from shapelint.source import Span

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Document:
    """Its methods raise `ValueError` or `LookupError` where a span does not fit the file."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path, self.data = path, data
        self.encoding = _encoding(path, data)
        self.text = data.decode(self.encoding, "surrogateescape")  # with its byte order mark
        self._cells: dict[int, tuple[str, list[int]]] = {}

    def lines(self, cell: int | None = None) -> list[str]:
        """With their ends. Only what Python and editors take for the end of a line is one."""
        return self._lines if cell is None else lines_of(self._cell(cell)[0])

    @cached_property
    def _lines(self) -> list[str]:
        return lines_of(self.text.removeprefix("\ufeff"))

    def _cell(self, number: int) -> tuple[str, list[int]]:
        if number not in self._cells:
            self._cells[number] = cell_offsets(self.text, number)
        return self._cells[number]

    def text_at(self, span: Span) -> str:
        lines = self.lines(span.cell)
        start, end = _offsets(lines, span)
        return "".join(lines)[start:end]

    def offsets(self, span: Span) -> tuple[int, int]:
        """In `text`, which for a notebook is its JSON."""
        start, end = _offsets(self.lines(span.cell), span)
        if span.cell is None:
            mark = self.text.startswith("\ufeff")
            return start + mark, end + mark
        source, places = self._cell(span.cell)
        if start == end and start and source[start - 1] != "\n":
            return (places[2 * start - 1],) * 2
        return places[2 * start], places[2 * max(end, start + 1) - 1 - (start == end)]

    def in_file(self, edit: TextEdit) -> TextEdit:
        """An edit of a notebook's cell as one of its JSON. Any other stays as it is."""
        if edit.span.cell is None:
            return edit
        start, end = map(self._position, self.offsets(edit.span))
        escaped = json.dumps(edit.text, ensure_ascii=self.text.isascii())[1:-1]
        return TextEdit(Span(edit.span.file, *start, *end), escaped)

    def _position(self, offset: int) -> tuple[int, int]:
        lines = lines_of(self.text[:offset].removeprefix("\ufeff") + ".")
        return len(lines), len(lines[-1])

    def edited(self, edits: Iterable[TextEdit]) -> bytes:
        """Raises `ValueError` also for edits that overlap, and text that the encoding lacks."""
        if self.text.encode(self.encoding, "surrogateescape") != self.data:
            raise ValueError(f"{self.path} does not come back from {self.encoding} as it was")
        changes = sorted((*self.offsets(e.span), e.text) for e in map(self.in_file, set(edits)))
        parts, done = [], 0
        for start, end, text in changes:
            if start < done:
                raise ValueError("two edits overlap")
            parts += [self.text[done:start], text]
            done = end
        return "".join([*parts, self.text[done:]]).encode(self.encoding, "surrogateescape")


def lines_of(text: str) -> list[str]:
    return _LINE.findall(text)


def _offsets(lines: list[str], span: Span) -> tuple[int, int]:
    if span.end_line > len(lines) + 1:
        raise IndexError(f"there is no line {span.end_line}")
    start = sum(map(len, lines[: span.line - 1])) + span.column - 1
    return start, sum(map(len, lines[: span.end_line - 1])) + span.end_column - 1


def _encoding(path: str, data: bytes) -> str:
    """A codec that neither drops nor adds a byte order mark."""
    if path.lower().endswith(".py") or data.startswith(b"#!"):
        try:
            name = tokenize.detect_encoding(io.BytesIO(data).readline)[0]
        except SyntaxError as error:
            raise ValueError(error.msg) from None
    elif (name := json.detect_encoding(data)) in ("utf-16", "utf-32"):
        name += "-le" if data.startswith(codecs.BOM_LE) else "-be"
    return name.removesuffix("-sig")

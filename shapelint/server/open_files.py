"""The editor's buffers as the files that a check reads, and spans as places in them."""

from __future__ import annotations

import io
import json
import tokenize
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from lsprotocol import types
from pygls.uris import to_fs_path, uri_scheme
from pygls.workspace import Workspace

from shapelint.account import Line
from shapelint.checking.results import TextEdit
from shapelint.checking.targets import is_source
from shapelint.editing.document import Document, lines_of
from shapelint.loaders.python.notebook import read_notebook
from shapelint.python.code import parse
from shapelint.python.workspace import real_path
from shapelint.source import Span

_SUFFIXES = {"python": ".py", "yaml": ".yaml"}
_CHECKED = (".py", ".ipynb", ".yaml", ".yml", ".json")


class OpenFile(NamedTuple):
    uri: str
    path: Path
    data: bytes
    cells: tuple[str, ...] = ()  # the address of each, where the editor shows a notebook

    @property
    def is_checked(self) -> bool:
        """Any other may still hold settings that a checked file reads."""
        return self.path.suffix.lower() in _CHECKED or is_source(str(self.path))

    @property
    def is_half_typed(self) -> bool:
        try:
            if self.path.suffix.lower() == ".ipynb":
                read_notebook(self.path.name, self.data)
            elif is_source(str(self.path)):
                parse(Document(self.path.name, self.data).text.removeprefix("\ufeff"), "")
        except Exception:
            return True
        return False


def open_file(workspace: Workspace, uri: str) -> OpenFile:
    if notebook := workspace.get_notebook_document(notebook_uri=uri):
        cells = []
        for cell in notebook.cells:
            document = workspace.get_text_document(cell.document)
            is_code = cell.kind == types.NotebookCellKind.Code and document.language_id == "python"
            source = document.source if is_code else ""
            cells.append({"cell_type": "code" if is_code else "raw", "source": source})
        data, path = json.dumps({"cells": cells}).encode(), _path_of(uri, ".ipynb")
        return OpenFile(uri, path, data, tuple(each.document for each in notebook.cells))
    document = workspace.get_text_document(uri)
    path = _path_of(uri, _SUFFIXES.get(document.language_id or "", ""))
    return OpenFile(uri, path, _encoded(document.source, path))


def _path_of(uri: str, suffix: str) -> Path:
    """A buffer that was never saved lies in the working folder."""
    if uri_scheme(uri) == "file" and (path := to_fs_path(uri)):
        return real_path(path)
    return real_path(quote(uri, safe="") + suffix)


def is_document_of(uri: str, path: Path) -> bool:
    """A cell, or a buffer that was never saved, is only ever checked from itself."""
    return uri_scheme(uri) != "file" or _path_of(uri, "") == path


def _encoded(text: str, path: Path) -> bytes:
    data = text.encode(errors="replace")
    if path.suffix.lower() == ".py":
        try:
            encoding = tokenize.detect_encoding(io.BytesIO(data).readline)[0]
            return data if encoding.startswith("utf-8") else text.encode(encoding, "replace")
        except (SyntaxError, LookupError):
            pass  # which makes it half-typed
    return data


class TextRange(NamedTuple):
    """In a text document of the editor's. Lines and columns count characters from 0."""

    uri: str
    start: tuple[int, int]
    end: tuple[int, int]


class TextRanges:
    """Translates the spans of one check, and keeps the text that they refer to."""

    def __init__(self, files: Mapping[Path, OpenFile]) -> None:
        self._files = files
        self._documents: dict[str, tuple[OpenFile, Document]] = {}
        self.lines: dict[str, list[str]] = {}  # by address

    def of(self, span: Span) -> TextRange:
        return self.of_edit(TextEdit(span, ""))[0]

    def of_edit(self, edit: TextEdit) -> tuple[TextRange, str]:
        file, document = self._open(edit.span.file)
        span, text = edit if file.cells else document.in_file(edit)
        uri = file.cells[span.cell - 1] if span.cell else file.uri
        # Spans do not count a byte order mark, but an editor that keeps it in the buffer does.
        is_marked = not file.cells and document.text[:1] == "\ufeff" and file.path in self._files
        if uri not in self.lines:
            self.lines[uri] = lines_of(document.text) if is_marked else document.lines(span.cell)
        start, end = (
            (line - 1, column - 1 + (is_marked and line == 1))
            for line, column in (span[1:3], span[3:5])
        )
        return TextRange(uri, start, end), text

    def of_line(self, file: OpenFile, number: int | None) -> TextRange:
        """For what has a line at most. In a notebook, that is its first cell."""
        cell, line = (1, 1) if file.cells else (None, number or 1)
        return self.of_whole(Line(str(file.path), cell, line))

    def of_whole(self, where: Line) -> TextRange:
        file, cell, line = where
        place = self.of(Span(file, line, 1, line, 1, cell))
        row = place.start[0]  # which in a closed notebook is a line of the file
        text = "".join(self.lines[place.uri][row : row + 1]).rstrip()
        indent = len(text) - len(text.lstrip())
        return TextRange(place.uri, (row, indent), (row, len(text)))

    def _open(self, name: str) -> tuple[OpenFile, Document]:
        if name not in self._documents:
            path = real_path(name)
            file = self._files.get(path) or OpenFile(path.as_uri(), path, path.read_bytes())
            self._documents[name] = file, Document(name, file.data)
        return self._documents[name]


def current_lines(workspace: Workspace, uri: str) -> list[str] | None:
    """None unless the editor has the document open."""
    document = workspace.get_text_document(uri)
    return None if document.version is None else lines_of(document.source)

"""A file of Python source, parsed."""

from __future__ import annotations

import ast
import re
import warnings
from bisect import bisect_right
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property
from typing import Any, TypeAlias

from shapelint.source import Span

from .length import check_length

Located: TypeAlias = ast.expr | ast.stmt | ast.arg

_MAY_BE_NEWER = re.compile(r"""(?i:\br?[ft]r?["'])|\b(?:except|type)\b|\b(?:def|class) +\w+ *\[""")
_TYPE_PARAMETERS = re.compile(r"\b(?:def|class) +\w+ *\[(.{1,1000}?)\] *[(:]", re.DOTALL)


class Owner(Enum):
    USER = auto()  # findings point here
    LIBRARY = auto()
    POLYFILL = auto()  # our own account of a module that is not read


class Code:
    """For a notebook, `text` is its cells in a row, and `cells` gives each one's first line."""

    is_settings = False  # a file that describes layers, which a library then makes and calls

    def __init__(
        self, path: str, text: str, owner: Owner, cells: Sequence[tuple[int, int]] = ()
    ) -> None:
        self.path, self.text, self.owner = path, text, owner
        self._spans: dict[Located, Span] = {}
        self._mentions: dict[str, bool] = {}
        self.cells = cells  # (first line, number in the notebook)

    def note_failure(self, vm: Any, frame: Any, name: str, message: str) -> None:
        """Python would raise `name` in what this frame has called. That may be our fault."""

    @cached_property
    def body(self) -> list[ast.stmt]:
        """Raises `SyntaxError`."""
        return parse(self.text, self.path).body

    @property
    def docstring(self) -> str | None:
        return ast.get_docstring(ast.Module(self.body, []), False)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def has_stars(self) -> bool:
        return "import *" in self.text or "import*" in self.text

    @cached_property
    def type_parameters(self) -> frozenset[str]:
        """The `T` of every `class Net[T]`, among other words in those brackets."""
        return frozenset(re.findall(r"\w+", " ".join(_TYPE_PARAMETERS.findall(self.text))))

    def span(self, node: Located) -> Span:
        if node not in self._spans:
            self._spans[node] = self._span(node)
        return self._spans[node]

    def _span(self, node: Located) -> Span:
        line, column = node.lineno, self._column(node.lineno, node.col_offset)
        end_line = node.end_lineno or line
        end_column = self._column(end_line, node.end_col_offset or 0)
        callee = node.func if isinstance(node, ast.Call) else None
        if isinstance(callee, ast.Attribute) and callee.end_lineno not in (None, line):
            # In a chain of calls over several lines, Python blames the method's own line too.
            line = callee.end_lineno or line
            column = self._column(line, callee.end_col_offset or 0) - len(callee.attr)
        if not self.cells:
            return Span(self.path, line, column, end_line, end_column)
        first, cell = self.cells[bisect_right(self.cells, line, key=lambda each: each[0]) - 1]
        return Span(self.path, line - first + 1, column, end_line - first + 1, end_column, cell)

    def _column(self, line: int, offset: int) -> int:
        """The parser counts bytes of UTF-8."""
        text = self.lines[line - 1]
        return 1 + (offset if text.isascii() else len(text.encode()[:offset].decode()))

    def mentions(self, word: str) -> bool:
        """Only a file of the user's does."""
        if word not in self._mentions:
            self._mentions[word] = self.owner is Owner.USER and word in self.text
        return self._mentions[word]


def parse(text: str, path: str) -> ast.Module:
    """Raises `SyntaxError`, also for text that is nested too deeply for the parser."""
    check_length(text)
    try:
        with warnings.catch_warnings(action="ignore"):  # such as of invalid escape sequences
            try:
                return ast.parse(text, path)
            except SyntaxError as error:
                if isinstance(error, IndentationError) or not _MAY_BE_NEWER.search(text):
                    raise
                from .newer_syntax import parse_newer

                if (tree := parse_newer(text, path)) is None:
                    raise
                return tree
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error) or "too deeply nested") from error

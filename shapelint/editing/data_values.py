"""Values in specs, and in the YAML, JSON and TOML files that source reads its settings from."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from shapelint.source import Span

from .document import Document
from .written import Written, like

_SCALAR = (
    r"""[\[(][^\])\r\n]*[\])]|"[^"\r\n]*"|'[^'\r\n]*'|[^\s,#\]}\[](?:[^,#\]}\r\n]*[^\s,#\]}])?"""
)
_ITEM = re.compile(r"\s*(?:[-\[]\s*)?(\d+)\s*[,\]]?\s*(?:#.*)?\s*")
_FLAGS = {"true": True, "false": False, "yes": True, "no": False}


@dataclass(eq=False)
class DataValue(Written):
    """Its node's lines and columns are those of the file, in characters."""

    node: ast.expr
    document: Document

    @property
    def span(self) -> Span:
        node = self.node
        end = node.end_lineno or node.lineno, (node.end_col_offset or 0) + 1
        return Span(self.document.path, node.lineno, node.col_offset + 1, *end)

    @property
    def text(self) -> str:
        return self.document.text_at(self.span).partition("\n")[0]

    def part(self, node: ast.expr) -> DataValue:
        return DataValue(node, self.document)

    def sources(self) -> Iterator[DataValue]:
        if isinstance(self.node, ast.Name):
            name = self.node.id
            yield from _after(self.document, f"&{name[1:]} +") if name[0] == "*" else ()
            yield from values_of(self.document, name)

    def spell(self, value: object) -> str:
        if isinstance(value, tuple):
            return f"[{', '.join(map(str, value))}]"
        is_json = self.document.path.lower().endswith((".json", ".toml"))
        if isinstance(value, bool):
            return str(value) if self.text.istitle() else str(value).lower()
        if isinstance(value, str):
            word = value.upper() if self.text.isupper() else value
            return like(self.text, word, '"' if is_json else "")
        return str(value)

    def _named_value(self) -> object:
        sources = [each for each in self.sources() if isinstance(each.node, ast.Constant)]
        return sources[0].value if len(sources) == 1 else None


def value_at(document: Document, span: Span) -> DataValue:
    if span.line == span.end_line:
        return _read(document, document.text_at(span), span.line, span.column - 1)
    return _listed(document, span.line, span.column - 1)


def values_of(document: Document, key: str) -> Iterator[DataValue]:
    """Under this key, in whichever table."""
    return _after(document, rf"""(?<![\w-])["']?{re.escape(key)}["']?\s*[:=] *(?:&\S+ +)?""")


def _after(document: Document, lead: str) -> Iterator[DataValue]:
    pattern = re.compile(f"{lead}({_SCALAR})?")
    for number, line in enumerate(document.lines(), 1):
        for match in pattern.finditer(line.partition("#")[0]):
            if match[1]:
                yield _read(document, match[1], number, match.start(1))
            else:
                yield _listed(document, number + 1, 0)


def _listed(document: Document, first: int, column: int) -> DataValue:
    """A list of numbers with one on each line."""
    items = []
    for number, line in enumerate(document.lines()[first - 1 :], first):
        if not (item := _ITEM.fullmatch(line, column if number == first else 0)):
            break
        items.append(_read(document, item[1], number, item.start(1)).node)
    whole = ast.List(items, ast.Load(), lineno=first, col_offset=column, end_lineno=first + 1)
    return DataValue(whole, document)


def _read(document: Document, text: str, line: int, column: int) -> DataValue:
    word = text.strip("\"'")
    node: ast.expr = ast.Constant(_FLAGS.get(word.lower(), word))
    if re.fullmatch(r"\*[\w-]+", text) or (
        text.isidentifier() and re.search(rf"\b{text}\s*:", document.text)
    ):
        node = ast.Name(text, ast.Load())
    elif re.search(r"[\d*,]", word) and (plain := word.replace("×", "*")).isascii():
        try:
            node = ast.parse(plain, mode="eval").body
        except (SyntaxError, ValueError, RecursionError):
            pass
        else:
            for each in (each for each in ast.walk(node) if isinstance(each, ast.expr)):
                each.lineno = each.end_lineno = line
                each.col_offset += column + (word != text)
                each.end_col_offset = (each.end_col_offset or 0) + column + (word != text)
            return DataValue(node, document)
    node.lineno = node.end_lineno = line
    node.col_offset, node.end_col_offset = column, column + len(text)
    return DataValue(node, document)

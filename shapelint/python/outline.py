"""Cutting a library's file into its statements, so that only those in use are parsed.

A model touches a small part of the files that it imports. For transformers' BERT, cutting and
parsing take 0.10 s of processor time in a check of 0.84 s, where `ast.parse` of the same 70 files
takes 0.32 s. Smaller files gain less: 0.05 s against 0.08 s for timm's ResNet-50.

The cuts go by indentation. A piece that does not parse is taken from a parse of the whole file.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from .code import Code, parse

_HEAD = re.compile(r"^ *(def|class) +(\w+)", re.MULTILINE)
_TARGET = re.compile(r"\w+ *(?::[^=\n]+)?=(?= *[\w.]*[(\[{])")
_LONG = 400  # characters, from which a table is worth leaving unparsed
_INDENT = "    "


@cache
def _statement(indent: str) -> re.Pattern[str]:
    """Matches up to the line that starts the next statement at this depth, or ends the block."""
    start = rf"(?:{indent}(?!(?:else|elif|except|finally)\b){'|' if indent else ''})[^\s#)\]}}]"
    code = rf"[^\n\"'#\\]++(?:(?<=[,(\[{{])\n(?!{indent}(?:def |class |@)))?"
    strings = (
        rf"{q}{q}{q}(?:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+{q}{q}{q}|{q}(?:[^{q}\\\n]++|\\.)*+{q}?"
        for q in "\"'"
    )
    return re.compile(
        rf"(?:{code}|\n(?!{start})|{'|'.join(strings)}|#[^\n]*+|\\.?)*+\n?", re.DOTALL
    )


class Piece:
    """The text of one statement, with the comments after it."""

    def __init__(self, code: Code, text: str, line: int, indent: str) -> None:
        self.code, self.text, self.line, self.indent = code, text, line, indent
        is_definition = text.startswith(("def ", "class ", "@"), len(indent))
        head = _HEAD.search(text) if is_definition and "async def" not in text[:300] else None
        self.keyword, self.name = head.groups() if head else ("", "")
        self.decorators = text[: head.start()] if head else ""

    @cached_property
    def binding_text(self) -> str:
        """The part that holds every name that it may bind or change."""
        table = _TARGET.match(self.text) if len(self.text) > _LONG else None
        return table[0] if table else self.text

    @cached_property
    def statements(self) -> list[ast.stmt]:
        """Raises `SyntaxError`, now or when a function's syntax is first looked at."""
        if self.keyword == "def":
            return [UnparsedFunction.of(self)]
        if self.keyword == "class":
            return self._with_unparsed_methods()
        return self.parsed()

    def parsed(self) -> list[ast.stmt]:
        try:
            return self._parse(self.text)
        except SyntaxError:
            lines = range(self.line, self.line + self.text.rstrip().count("\n") + 1)
            nodes = (node for top in self.code.body for node in ast.walk(top))
            return [
                node
                for node in nodes
                if isinstance(node, ast.stmt)
                and node.lineno in lines
                and node.col_offset == len(self.indent)
            ]

    def _parse(self, text: str) -> list[ast.stmt]:
        if not self.indent:
            return parse("\n" * (self.line - 1) + text, self.code.path).body
        block: Any = parse("\n" * (self.line - 2) + "if 1:\n" + text, self.code.path).body[0]
        return list(block.body)

    def decorator_list(self) -> list[ast.expr]:
        if not self.decorators:
            return []
        try:
            stub: Any = self._parse(f"{self.decorators}{self.indent}def stub(): pass\n")[0]
        except SyntaxError:
            return [
                ast.Await(ast.Constant(None), lineno=self.line, col_offset=0)
            ]  # which is not followed
        return list(stub.decorator_list)

    def inner(self) -> list[Piece]:
        """Its header, the statements of its first block, and then any other clauses."""
        return list(_pieces(self.code, self.text, self.line, _INDENT))

    def _with_unparsed_methods(self) -> list[ast.stmt]:
        parts = self.inner()
        methods = {each.line: each for each in parts if each.keyword == "def" and each.indent}
        stubs = (
            f"{_INDENT}pass" + "\n" * each.text.count("\n") if each.line in methods else each.text
            for each in parts
        )
        try:
            made: Any = self._parse("".join(stubs))
        except SyntaxError:
            return self.parsed()
        body = made[0].body
        if not methods.keys() <= {each.lineno for each in body}:  # it is indented in another way
            return self.parsed()
        body[:] = [methods[n.lineno].statements[0] if n.lineno in methods else n for n in body]
        made[0].end_lineno = self.line + self.text.rstrip().count("\n")
        return list(made)


class UnparsedFunction(ast.FunctionDef):
    """It has its name, and gets the rest of its fields when one is asked for."""

    piece: Piece

    @classmethod
    def of(cls, piece: Piece) -> UnparsedFunction:
        node = cls.__new__(cls)
        node.name, node.piece = piece.name, piece
        node.lineno = node.end_lineno = piece.line + piece.decorators.count("\n")
        node.col_offset = node.end_col_offset = len(piece.indent)
        return node

    def __getattr__(self, field: str) -> Any:
        if field not in self._fields:
            raise AttributeError(field)
        if field == "decorator_list":
            self.decorator_list = self.piece.decorator_list()
            return self.decorator_list
        try:
            found = self.piece.parsed()[0]
        except (SyntaxError, IndexError):
            # What `await` gives is not followed, so every call of it is unknown.
            text = "\n" * (self.lineno - 1) + "def unparsed(*args, **kwargs): return await args"
            found = parse(text, self.piece.code.path).body[0]
        vars(self).update(vars(found), name=self.name)
        return vars(self)[field]


def outline(code: Code) -> list[Piece]:
    return list(_pieces(code, code.text, 1, ""))


def _pieces(code: Code, text: str, line: int, indent: str) -> Iterator[Piece]:
    decorators = ""
    for part in _statement(indent).findall(text):
        if part.startswith(f"{indent}@"):
            decorators += part
        elif part:
            whole, decorators = decorators + part, ""
            yield Piece(code, whole, line, indent if whole.startswith(indent) else "")
            line += whole.count("\n")

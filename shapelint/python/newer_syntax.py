"""Syntax of Python 3.12 to 3.14, for a file that the running Python's parser refuses.

tree-sitter only finds the new constructs. Each is blanked, or swapped for a placeholder of the
same extent, so that every position stays true. The standard parser then judges the text, and the
placeholders give way to nodes that the evaluator knows.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from time import thread_time
from typing import Any, NamedTuple

import tree_sitter_python
from tree_sitter import Language, Node, Parser

_LANGUAGE = Language(tree_sitter_python.language())
_PATIENCE = 2  # seconds; recovering from many errors is slow
_MOST_BYTES = 512 << 10
_MOST_INDENTS = 300  # from 384 levels on, tree-sitter's scanner can overrun its buffer
_INDENT = re.compile(rb"^(?:[ \t\f\r]|\\\r?\n)*+", re.MULTILINE)
_CHUNK = 1024
_JOIN = b"\xff"  # no byte of UTF-8; marks a line end that needs a backslash
_FORMATTED = re.compile(rb"(?i)r?[ft]r?['\"]")
_TEMPLATE = re.compile(rb"(?i)r?tr?['\"]")
_FIELDS = ("interpolation", "format_expression")


class _File(NamedTuple):
    path: str
    data: bytes
    deadline: float

    def read(self, offset: int, _: object) -> bytes:
        return self.data[offset : offset + _CHUNK] if thread_time() < self.deadline else b""


def parse_newer(text: str, path: str) -> ast.Module | None:
    """None where the text is past a limit. Raises as `ast.parse` does."""
    file = _File(path, text.encode(), thread_time() + _PATIENCE)
    if len(file.data) > _MOST_BYTES or len(set(_INDENT.findall(file.data))) > _MOST_INDENTS:
        return None
    root = Parser(_LANGUAGE).parse(file.read).root_node
    try:
        return _Stretch(file, root, 0, len(file.data)).parsed()
    except TimeoutError:
        return None


class _Stretch(ast.NodeTransformer):
    """The whole file, or an expression within one of its new constructs."""

    def __init__(self, file: _File, root: Node, start: int, end: int) -> None:
        self._file, self._data, self._root, self._start = file, file.data, root, start
        self._text = bytearray(file.data[start:end])
        self._meanings: dict[tuple[int, int], ast.AST] = {}  # by the place of the placeholder

    def parsed(self) -> ast.Module:
        pending = [self._root]
        while pending:
            if thread_time() >= self._file.deadline:
                raise TimeoutError
            pending += self._rewrite(pending.pop())
        text = self._text.replace(_JOIN, b"\\\n").decode()
        if self._root.type == "module":
            tree = ast.parse(text, self._file.path)
        else:
            tree = ast.parse(f"({text})", self._file.path)
            _move(tree, *self._root.start_point)
        if self._meanings:
            self.visit(tree)
        return tree

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        self.generic_visit(node)
        return node.value if isinstance(node.value, ast.stmt) else node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self._meanings.get((node.lineno, node.col_offset), node)

    def _rewrite(self, node: Node) -> list[Node]:
        """Deals with the node if it is new, and gives what is left to look through."""
        children = node.named_children
        if node.type in ("string", "concatenated_string"):
            if any(_FORMATTED.match(self._data, each.start_byte) for each in _strings(node)):
                self._swap(node, node, self._string(node))
            return []
        if node.type == "type_alias_statement":  # which it takes `type(x).y = 1` for too
            name = re.match(r"type\s+(\w+)", self._source(node).decode())
            if name and not node.has_error:
                self._swap(node, node, ast.Assign([ast.Name(name[1], ast.Store())], _unknown()))
                return []
        elif parameters := node.child_by_field_name("type_parameters"):
            # It takes a default for an error, but sees where the brackets end.
            if not parameters.has_error or b"=" in self._source(parameters):
                self._blank(parameters)
                children.remove(parameters)
        elif node.type == "except_clause":
            kinds = node.children_by_field_name("value")
            if len(kinds) > 1 and all(each.type != "as_pattern" for each in kinds):
                either = ast.Tuple(list(map(self._expression, kinds)), ast.Load())
                self._swap(kinds[0], kinds[-1], either)
                return children[-1:]
        return children

    def _source(self, node: Node) -> bytes:
        return self._data[node.start_byte : node.end_byte]

    def _erase(self, first: Node, last: Node) -> tuple[int, int]:
        start, end = first.start_byte - self._start, last.end_byte - self._start
        self._text[start:end] = re.sub(rb"[^\n]", b" ", self._text[start:end])
        return start, end

    def _blank(self, node: Node) -> None:
        start, end = self._erase(node, node)
        self._text[start:end] = self._text[start:end].replace(b"\n", _JOIN)

    def _swap(self, first: Node, last: Node, meaning: Any) -> None:
        start, end = self._erase(first, last)
        self._text[start : start + 2], self._text[end - 1] = b"(_", ord(")")
        (row, column), (end_row, end_column) = first.start_point, last.end_point
        meaning.lineno, meaning.col_offset = row + 1, column
        meaning.end_lineno, meaning.end_col_offset = end_row + 1, end_column
        self._meanings[row + 1, column + 1] = ast.fix_missing_locations(meaning)

    def _expression(self, node: Node) -> ast.expr:
        try:
            found: Any = _Stretch(self._file, node, node.start_byte, node.end_byte).parsed().body[0]
        except SyntaxError as error:
            error.lineno = node.start_point[0] + 1
            raise
        value: ast.expr = found.value
        return value

    def _string(self, node: Node) -> ast.expr:
        """The standard parser reads it with a number in each field, which then gets its own."""
        fields: list[Node] = []

        def numbered(part: Node) -> bytes:
            if part.type == "string_start":
                return self._source(part).lower().replace(b"t", b"f")
            if part.type in _FIELDS and (value := part.child_by_field_name("expression")):
                fields.append(value)
                head = b"{%d" % (len(fields) - 1)
                kinds = {each.type: each for each in part.children}
                tail = [
                    numbered(kinds[k])
                    for k in ("type_conversion", "format_specifier")
                    if k in kinds
                ]
                if "=" in kinds:  # it repeats its own text, which is not worth knowing
                    head = b"{..."
                return head + b"".join(tail) + b"}"
            pieces: list[bytes] = []
            at = part.start_byte
            for child in part.children:
                pieces += self._data[at : child.start_byte], numbered(child)
                at = child.end_byte
            return b"".join([*pieces, self._data[at : part.end_byte]])

        try:
            if node.has_error:
                raise SyntaxError("invalid f-string")
            joined = ast.parse(b"(%s)" % numbered(node), mode="eval").body
        except SyntaxError as error:
            raise SyntaxError(
                error.msg, (self._file.path, node.start_point[0] + 1, 0, "")
            ) from None
        parts: list[Any] = list(ast.walk(joined))
        for part in parts:
            for name in part._attributes:
                delattr(part, name)
            if isinstance(part, ast.FormattedValue):
                number = getattr(part.value, "value", None)
                part.value = self._expression(fields[number]) if type(number) is int else _unknown()
        is_template = any(_TEMPLATE.match(self._data, each.start_byte) for each in _strings(node))
        return _unknown() if is_template else joined


def _move(tree: ast.AST, row: int, column: int) -> None:
    """From behind an opening bracket to this place in the file."""
    for node in ast.walk(tree):
        fields = vars(node)
        for line, offset in (("lineno", "col_offset"), ("end_lineno", "end_col_offset")):
            if line in fields:
                fields[offset] += column - 1 if fields[line] == 1 else 0
                fields[line] += row


def _strings(node: Node) -> Iterator[Node]:
    return (each for each in (node, *node.children) if each.type == "string")


def _unknown() -> ast.expr:
    """What `await` gives is not followed."""
    return ast.Await(ast.Constant(None))

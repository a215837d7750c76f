"""Asking a parsed file what lies around a node, and where a name is read."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeAlias

from shapelint.frameworks.settings.keys import key_of
from shapelint.python.code import Code, Located
from shapelint.python.workspace import real_path
from shapelint.source import Span

# Tells a node from all others, however often its file is parsed.
Position: TypeAlias = tuple[Path, int, int, int | None, int | None]
Scope: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.ClassDef


def position(code: Code, node: Located) -> Position:
    return _path(code), node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


@lru_cache(256)
def _path(code: Code) -> Path:
    return real_path(code.path)


class Tree:
    def __init__(self, code: Code) -> None:
        self.code, self.path = code, _path(code)
        self.root = ast.Module(code.body, [])

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        nodes = ast.walk(self.root)
        return {child: node for node in nodes for child in ast.iter_child_nodes(node)}

    @cached_property
    def _mentions(self) -> dict[str, list[ast.expr]]:
        found = defaultdict(list)
        for node in self.parents:
            if isinstance(node, ast.expr) and (key := key_of(node)):
                found[key].append(node)
        return found

    def reads(self, key: str) -> list[ast.expr]:
        """As a name, an attribute or an entry of a table."""
        nodes = self._mentions.get(key, []) if key in self.code.text else []
        return [each for each in nodes if not self._is_bound(each)]

    def writes(self, key: str) -> list[ast.expr]:
        return [each for each in self._mentions.get(key, []) if self._is_bound(each)]

    def defines(self, name: str) -> bool:
        return any(getattr(each, "name", None) == name for each in self.root.body)

    def _is_bound(self, node: ast.expr) -> bool:
        is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
        return is_stored and not isinstance(self.parents[node], ast.AugAssign)

    def scopes(self, node: ast.AST) -> Iterator[Scope]:
        """The functions and classes that it is in, from the inside out."""
        while node in self.parents:
            if isinstance(node := self.parents[node], Scope):
                yield node

    def class_around(self, node: ast.expr) -> ast.ClassDef | None:
        """Only for an attribute of `self`."""
        is_own = isinstance(node, ast.Attribute) and key_of(node.value) == "self"
        return next((s for s in self.scopes(node) if is_own and isinstance(s, ast.ClassDef)), None)

    def owner(self, name: str, node: ast.AST) -> Scope | None:
        """The function whose variable `name` is, as seen from `node`. None for a global."""
        for scope in (each for each in self.scopes(node) if not isinstance(each, ast.ClassDef)):
            inner = list(ast.walk(scope))
            if any(isinstance(each, ast.Global) and name in each.names for each in inner):
                return None
            stores = (each for each in self.writes(name) if isinstance(each, ast.Name))
            is_parameter = name in (getattr(each, "arg", "") for each in ast.walk(scope.args))
            if is_parameter or any(next(self.scopes(each), None) is scope for each in stores):
                return scope
        return None

    def at(self, span: Span) -> ast.expr | None:
        """The innermost expression that holds all of `span`."""

        def holds(node: ast.expr) -> bool:
            own = self.code.span(node)
            return own.cell == span.cell and own[1:3] <= span[1:3] and span[3:5] <= own[3:5]

        found = [each for each in self.parents if isinstance(each, ast.expr) and holds(each)]
        return found[-1] if found else None

    def place(self, node: Located) -> str:
        span = self.code.span(node)
        return f"{span.file}:{f'cell {span.cell}:' if span.cell else ''}{span.line}"

"""Binding a library's names on first use, by running only the statements that bear on each."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from functools import partial

from shapelint.tracing.unknown import Kind, Unknown

from .code import Code
from .imports import absolute_name, from_stars
from .machine import Machine
from .outline import Piece, outline
from .values import MISSING, Found, Frame, Module, Value, Variables

_STAR_IMPORT = re.compile(r" *from (\.*)([\w.]*) import *\*")
_CHARACTERS_PER_STEP = 40
_FOR_CHECKERS = re.compile(r"if (?:\w+\.)?TYPE_CHECKING\b[^\n]*:[^\n]*\n")
_REGISTRATION = re.compile(r"_?register\w*\([^\n{]*\) *[\n#]")
_WRITE = re.compile(
    r"(?:\[[^\n]*\]|\.\w+)*?(?:\[[^\n]*\] *[+|]?=[^=]|\.(?:append|add|update|extend|setdefault)\()"
)


class Index:
    """For each name of a module, the statements that bind it or change what it holds."""

    def __init__(self, code: Code) -> None:
        self.pieces: list[Piece] = []
        self.has_lazy_table = False
        for piece in outline(code):
            # A package with a table of lazy imports lists the same names for type checkers.
            is_table = code.path.endswith("__init__.py") and _FOR_CHECKERS.match(piece.text)
            self.has_lazy_table |= bool(is_table)
            self.pieces += [each for each in piece.inner() if each.indent] if is_table else [piece]
        # These fill another module's table, which no name of this one leads to.
        self.registrations = [at for at, p in enumerate(self.pieces) if _REGISTRATION.match(p.text)]
        self._positions: dict[str, list[int]] = {}
        self._bound_by: dict[int, set[str]] = {}

    def positions(self, name: str) -> list[int]:
        """Raises `SyntaxError`."""
        if name not in self._positions:
            near = [(at, each) for at, each in enumerate(self.pieces) if name in each.text]
            found = {at for at, each in near if self._binds(at, name)}
            for _, each in near:
                if each.keyword == "def" and _writes(each.text, name):
                    found.update(self.calls_of(each.name))
            self._positions[name] = sorted(found)
        return self._positions[name]

    def calls_of(self, function: str) -> Iterator[int]:
        """The statements that only call it, and the definitions that it decorates."""
        for at, piece in enumerate(self.pieces):
            if piece.text.startswith(f"{function}(") or any(
                f"@{function}{after}" in piece.decorators for after in "(\n "
            ):
                yield at

    def _binds(self, position: int, name: str) -> bool:
        piece = self.pieces[position]
        if piece.name:
            return piece.name == name or f"@{name}." in piece.decorators
        if name not in piece.binding_text:
            return False
        if position not in self._bound_by:
            self._bound_by[position] = {n for each in piece.statements for n in _names(each)}
        return name in self._bound_by[position]


def _writes(text: str, name: str) -> bool:
    """Whether a function fills the registry `name`."""
    at = text.find(f" {name}")
    while at >= 0 and not _WRITE.match(text, at + 1 + len(name), at + 300):
        at = text.find(f" {name}", at + 1)
    return at >= 0


def _names(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.Import | ast.ImportFrom):
        yield from (each.asname or each.name.partition(".")[0] for each in node.names)
    elif isinstance(node, ast.Expr):
        if isinstance(call := node.value, ast.Call):
            if isinstance(call.func, ast.Attribute):
                yield _root(call)
            elif _root(call) == "setattr" and call.args:
                yield _root(call.args[0])
    elif isinstance(node, ast.Assign):
        yield from (name for target in node.targets for name in _targets(target))
    elif isinstance(node, ast.AnnAssign | ast.AugAssign):
        yield from _targets(node.target)
    elif isinstance(node, ast.withitem):
        yield from _targets(node.optional_vars) if node.optional_vars else ()
    elif not isinstance(node, ast.expr):
        yield from _targets(node.target) if isinstance(node, ast.For) else ()
        for child in ast.iter_child_nodes(node):
            yield from _names(child)


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call | ast.Starred):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _targets(node: ast.expr) -> Iterator[str]:
    if isinstance(node, ast.Tuple | ast.List):
        yield from (name for each in node.elts for name in _targets(each))
    else:
        yield _root(node)


def index_of(code: Code) -> Index:
    found: Index | None = code.__dict__.get("index")
    if found is None:
        found = code.__dict__["index"] = Index(code)
    return found


class Binder:
    def __init__(self, vm: Machine, module: Module, code: Code) -> None:
        self._vm, self._module, self._code = vm, module, code
        self._bound: dict[int, Variables] = {}  # by each statement that has been run
        self._failures: dict[int, Value] = {}
        self._running: set[int] = set()
        self._sought: set[str] = set()
        self._absent: set[str] = set()
        self._is_used = self._has_stars_listed = False
        self.given: dict[str, Callable[[], Value]] = {}  # in the place of what the module binds

    def __call__(self, name: str, asker: int | None) -> Found:
        """The value of `name` at the end of the module, or before the statement `asker`."""
        variables = self._module.variables
        if name in self.given:
            return variables.setdefault(name, self.given[name]())
        if name in self._absent:
            return variables.get(name, MISSING)
        if name not in self._code.text and not self._code.has_stars:
            self._absent.add(name)
            return variables.get(name, MISSING)
        try:
            return self._find(index_of(self._code), name, asker)
        except SyntaxError:
            return self._vm.give_up(Kind.UNREAD_CODE, f"{self._module.name} does not parse")

    def run_calls_of(self, function: str, text: str = "") -> None:
        index = index_of(self._code)
        for at in index.calls_of(function):
            if text in index.pieces[at].text:
                self._run(index, at)

    def _find(self, index: Index, name: str, asker: int | None) -> Found:
        variables, everywhere = self._module.variables, index.positions(name)
        positions = [at for at in everywhere if asker is None or at < asker]
        value: Found = MISSING
        if positions and not self._is_used:
            self._is_used = True
            for at in index.registrations:
                self._run(index, at)
        for at in positions:
            value = self._run(index, at).get(name, value)
            if at in self._failures and index.pieces[at].name in ("", name):
                value = self._failures[at]
        if value is MISSING and self._code.has_stars and name not in self._sought:
            value = self._through_stars(index, name)
        elif not everywhere and not self._code.has_stars:
            self._absent.add(name)
        is_final = len(positions) == len(everywhere) and self._running.isdisjoint(positions)
        if value is not MISSING and is_final:
            return variables.setdefault(name, value)
        return variables.get(name, MISSING) if value is MISSING else value

    def _through_stars(self, index: Index, name: str) -> Found:
        vm, module = self._vm, self._module
        if name == "__all__" or (
            index.has_lazy_table
            and (
                name.startswith("_")
                or vm.builtin(name) is not MISSING
                or vm.import_module(f"{module.name}.{name}") is not MISSING
            )
        ):
            return MISSING  # such a table lists thousands of names, and none of these
        self._sought.add(name)
        try:
            if not self._has_stars_listed:
                self._has_stars_listed = True
                self._list_stars(index)
            return from_stars(vm, module, name) if module.stars else MISSING
        finally:
            self._sought.discard(name)

    def _list_stars(self, index: Index) -> None:
        for at, piece in enumerate(index.pieces):
            if plain := _STAR_IMPORT.match(
                piece.text
            ):  # there may be hundreds, so it is not parsed
                self._module.stars.append(absolute_name(self._module, plain[2], len(plain[1])))
            elif not piece.name and "import *" in piece.text:
                self._run(index, at)

    def _run(self, index: Index, position: int) -> Variables:
        if position not in self._bound:
            vm, variables, piece = self._vm, Variables(), index.pieces[position]
            vm.spend(len(piece.text) // _CHARACTERS_PER_STEP)
            statements = piece.statements
            self._bound[position] = variables
            frame = Frame(self._module, self._code, variables, None, vm.frame)
            frame.position = position
            outer, vm.frame = vm.frame, frame
            self._running.add(position)
            try:
                failure = vm.apart(partial(vm.execute, statements, frame))
            except BaseException:
                del self._bound[position]  # the budget ran out, and a later model has its own
                raise
            finally:
                self._running.discard(position)
                vm.frame = outer
            if type(failure) is Unknown:
                self._failures[position] = failure
        return self._bound[position]

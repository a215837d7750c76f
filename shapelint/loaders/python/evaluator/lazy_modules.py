"""Binding a library's names on first use, by running only the statements that bear on each."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import partial

from .code import Code
from .imports import from_stars
from .machine import Machine
from .values import MISSING, Frame, Module, Value, Variables

_STARS = "*"


class Index:
    """For each name of a module, the statements that bind it or change what it holds."""

    def __init__(self, code: Code) -> None:
        is_package = code.path.endswith("__init__.py")
        self.statements = list(_top_level(code.body, is_package))
        self.positions: dict[str, list[int]] = {}
        self._functions = {s.name: s for s in self.statements if isinstance(s, ast.FunctionDef)}
        self._changed_by: dict[str, set[str]] = {}
        for position, statement in enumerate(self.statements):
            for name in set(self._names(statement)):
                self.positions.setdefault(name, []).append(position)

    def _names(self, node: ast.AST) -> Iterator[str]:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
            for decorator in node.decorator_list:
                yield from self._effects(decorator)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            yield from (each.asname or each.name.partition(".")[0] for each in node.names)
        elif isinstance(node, ast.Expr):
            if isinstance(node.value, ast.Call):
                yield from self._effects(node.value)
                if _root(node.value) == "setattr" and node.value.args:
                    yield _root(node.value.args[0])
        elif isinstance(node, ast.Assign):
            yield from (name for target in node.targets for name in _targets(target))
        elif isinstance(node, ast.AnnAssign | ast.AugAssign):
            yield from _targets(node.target)
        elif not isinstance(node, ast.expr):
            yield from _targets(node.target) if isinstance(node, ast.For) else ()
            for child in ast.iter_child_nodes(node):
                yield from self._names(child)

    def _effects(self, call: ast.expr) -> set[str]:
        """What a call may change: the object whose method it is, or a function's registries."""
        name = _root(call)
        callee = call.func if isinstance(call, ast.Call) else call
        if name not in self._functions:
            return {name} if isinstance(callee, ast.Attribute) else set()
        if name not in self._changed_by:
            self._changed_by[name] = set(_written_in(self._functions[name]))
        return self._changed_by[name] | ({name} if isinstance(callee, ast.Attribute) else set())


def _top_level(body: list[ast.stmt], is_package: bool) -> Iterator[ast.stmt]:
    """A package with a table of lazy imports lists the same names for type checkers."""
    for node in body:
        is_for_checkers = isinstance(node, ast.If) and any(
            "TYPE_CHECKING" in (getattr(each, "id", ""), getattr(each, "attr", ""))
            for each in ast.walk(node.test)
        )
        if is_package and is_for_checkers and isinstance(node, ast.If):
            yield from _top_level(node.body, is_package)
        else:
            yield node


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call | ast.Starred):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _targets(node: ast.expr) -> Iterator[str]:
    if isinstance(node, ast.Tuple | ast.List):
        yield from (name for each in node.elts for name in _targets(each))
    else:
        yield _root(node)


def _written_in(function: ast.FunctionDef) -> Iterator[str]:
    for node in ast.walk(function):
        if (isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)) or (
            isinstance(node, ast.Attribute) and node.attr in ("append", "add", "update", "extend")
        ):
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
        self._running: set[int] = set()
        self._sought: set[str] = set()

    def __call__(self, name: str, asker: int | None) -> Value:
        """The value of `name` at the end of the module, or before the statement `asker`."""
        if name not in self._code.text and "*" not in self._code.text:
            return self._module.variables.get(name, MISSING)
        try:
            index = index_of(self._code)
        except SyntaxError:
            return self._vm.unknown(f"{self._module.name} does not parse")
        everywhere = index.positions.get(name, [])
        positions = [at for at in everywhere if asker is None or at < asker]
        value = MISSING
        for at in positions:
            value = self._run(index, at).get(name, value)
        if value is MISSING and name not in self._sought:
            value = self._through_stars(index, name)
        is_final = len(positions) == len(everywhere) and self._running.isdisjoint(positions)
        if value is not MISSING and is_final:
            return self._module.variables.setdefault(name, value)
        return self._module.variables.get(name, MISSING) if value is MISSING else value

    def _through_stars(self, index: Index, name: str) -> Value:
        self._sought.add(name)
        try:
            for at in index.positions.get(_STARS, ()):
                self._run(index, at)
            return from_stars(self._vm, self._module, name) if self._module.stars else MISSING
        finally:
            self._sought.discard(name)

    def _run(self, index: Index, position: int) -> Variables:
        if position not in self._bound:
            vm, variables = self._vm, Variables()
            self._bound[position] = variables
            frame = Frame(self._module, self._code, variables, None, vm.frame)
            frame.position = position
            outer, vm.frame = vm.frame, frame
            self._running.add(position)
            try:
                failure = vm.apart(partial(vm.execute, [index.statements[position]], frame))
            finally:
                self._running.discard(position)
                vm.frame = outer
            if failure is not None:
                names = (name for name, places in index.positions.items() if position in places)
                statement = index.statements[position]
                own = getattr(statement, "name", None)
                variables.update({n: failure for n in names if own in (None, n)})
        return self._bound[position]

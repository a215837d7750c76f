"""A function that goes to code which we do not follow may be called: what it writes is unknown."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from shapelint.tracing.unknown import Kind, Unknown

from .code import Owner
from .joins import blank
from .machine import Machine
from .values import (
    MISSING,
    Class,
    Found,
    Frame,
    Function,
    Instance,
    Keywords,
    Method,
    Module,
    Value,
    plain,
)

# The methods by which a list, a dict or a set is changed.
_CHANGES = frozenset(
    [
        "add",
        "append",
        "appendleft",
        "clear",
        "discard",
        "extend",
        "insert",
        "pop",
        "popitem",
        "popleft",
        "remove",
        "reverse",
        "setdefault",
        "sort",
        "update",
    ]
)
_MOST_GIVEN = 64


class _Effects(NamedTuple):
    """Each is a name with the attributes after it, as `("self", "history")`."""

    bound: list[tuple[str, ...]]
    changed: list[tuple[str, ...]]
    called: list[tuple[str, ...]]
    own: frozenset[str]  # its parameters and local names


def may_call(vm: Machine, values: Iterable[Value]) -> None:
    pending, seen = [part for each in values for part in _callees(each)], set()
    while pending:
        callee = pending.pop()
        function = callee.function if type(callee) is Method else callee
        if type(function) is Function and function.code.owner is Owner.USER:
            receiver = callee.receiver if type(callee) is Method else MISSING
            if (key := (id(function), id(receiver))) not in seen:
                seen.add(key)
                pending += _forget_writes(vm, function, receiver)


def _callees(value: Value) -> Iterator[Value]:
    """Itself, or what a list of callbacks or a `partial` holds."""
    match value:
        case Function() | Method():
            yield value
        case list() | tuple() if len(value) <= _MOST_GIVEN:
            yield from (each for each in value if type(each) in (Function, Method))
        case Instance(attributes={"func": inner}):
            yield from _callees(inner)


def _forget_writes(vm: Machine, function: Function, receiver: Found) -> Iterator[Value]:
    """Gives the functions that it calls in turn."""
    effects, parameters = _effects_of(function), function.node.args.args
    vm.spend(len(effects.called))
    first = parameters[0].arg if parameters else ""

    def table_of(path: tuple[str, ...]) -> Keywords | None:
        """What holds the last name of the path."""
        if len(path) == 1:
            return None if path[0] in effects.own else scope_of(function, path[0])
        owner = value_at(path[:-1])
        if isinstance(owner, Instance | Class):
            return None if type(owner) is Class and owner.is_builtin else owner.attributes
        return owner.variables if type(owner) is Module else None

    def value_at(path: tuple[str, ...]) -> Found:
        if path == (first,):
            return receiver
        found = (table_of(path) or {}).get(path[-1], MISSING)
        if found is MISSING and len(path) > 1 and type(owner := value_at(path[:-1])) is Instance:
            inherited = (c.attributes[path[-1]] for c in owner.cls.mro if path[-1] in c.attributes)
            found = next(inherited, MISSING)
            return Method(found, owner) if type(found) is Function else found
        return found

    def why() -> Unknown:
        return vm.give_up(Kind.UNREAD_CODE, f"code that is not followed may call {function.name}")

    for path in effects.bound:
        if (table := table_of(path)) is not None:
            vm.touch(table)
            table[path[-1]] = why()
    for value in map(value_at, effects.changed):
        if value is not MISSING and isinstance(container := plain(value), list | dict | set):
            blank(vm, container, why())
    yield from (each for each in map(value_at, effects.called) if each is not MISSING)


def writes_outside(function: Function) -> bool:
    effects = _effects_of(function)
    paths = (*effects.bound, *effects.changed)
    return any(len(path) > 1 or path[0] not in effects.own for path in paths)


def scope_of(function: Function, name: str) -> Keywords:
    frame: Frame | None = function.parent
    while frame is not None and name not in frame.variables:
        frame = frame.parent
    return function.module.variables if frame is None else frame.variables


def _effects_of(function: Function) -> _Effects:
    found: _Effects | None = function.node.__dict__.get("effects")
    if found is not None:
        return found
    nodes = list(ast.walk(function.node))
    outer = {name for n in nodes if isinstance(n, ast.Global | ast.Nonlocal) for name in n.names}
    stores = [n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store | ast.Del)]
    callees = [n.func for n in nodes if isinstance(n, ast.Call)]
    changed = [n.value for n in stores if isinstance(n, ast.Subscript)]
    changed += [n.value for n in callees if isinstance(n, ast.Attribute) and n.attr in _CHANGES]
    own = {n.id for n in stores if isinstance(n, ast.Name)}
    own |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    found = function.node.__dict__["effects"] = _Effects(
        [*filter(None, map(_path, (n for n in stores if not isinstance(n, ast.Subscript))))],
        [*filter(None, map(_path, changed))],
        [*filter(None, map(_path, callees))],
        frozenset(own - outer),
    )
    return found


def _path(node: ast.AST) -> tuple[str, ...]:
    match node:
        case ast.Name(name):
            return (name,)
        case ast.Attribute(owner, name) if above := _path(owner):
            return (*above, name)
        case ast.Subscript(owner):  # an entry of a table is forgotten with the table
            return _path(owner)
    return ()

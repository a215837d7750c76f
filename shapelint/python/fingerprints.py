"""Telling whether anything that some functions can read has changed."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sized
from typing import cast

from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.tracer import Tracer
from shapelint.tracing.unknown import OneOf, Unknown

from .code import Owner
from .machine import Machine
from .values import (
    Class,
    Frame,
    Function,
    Gap,
    Instance,
    Journal,
    Method,
    Module,
    Stream,
    Value,
    Variables,
)

_MOST_VALUES = 200_000
_DEEPEST, _MOST_OUTLINED = 6, 16
_PLAIN = frozenset([int, float, bool, str, type(None)])


class Fingerprint:
    """Of all that `roots` reach, and of the outer names that `functions` use."""

    def __init__(self, roots: Iterable[Value], functions: Iterable[Function]) -> None:
        self._marks: list[object] = []
        self.sizes: list[object] = []  # of the tensors, and those that stand for unknown numbers
        self._seen: dict[int, object] = {}  # which also keeps each id from being used again
        pending: list[object] = [*roots, *(each for f in functions for each in _outer_values(f))]
        while pending and len(self._marks) < _MOST_VALUES:
            value = pending.pop()
            if type(value) in _PLAIN:
                self._marks.append((type(value), value))  # as 1, 1.0 and True are equal
            elif type(value) is Array:
                self._marks.append(self._mark_of_array(value))
                self.sizes += value.sizes or ()
            elif type(value) is Unknown and type(value.stand_in) is Dim:
                self._marks.append(value.stand_in.value)
                self.sizes.append(value.stand_in.value)
            else:
                self._marks.append(self._mark_of(value))
                if id(value) not in self._seen:
                    self._seen[id(value)] = value
                    pending += _parts(value)
        self._is_whole = not pending

    def _mark_of_array(self, array: Array) -> object:
        return array.name, array.dtype, array.storage.is_written

    def _mark_of(self, value: object) -> object:
        return (id(value),)

    def __len__(self) -> int:
        return len(self._marks)

    def matches(self, other: Fingerprint) -> bool:
        return self._is_whole and self._marks == other._marks

    def holds(self, identity: int) -> bool:
        return identity in self._seen

    def is_changed_in(self, journal: Journal) -> bool:
        return any(
            before is not None
            and (key in self._seen or type(now) is Variables)
            and [*map(id, _parts(now))] != [*map(id, _parts(before))]
            for key, (now, before) in journal.items()
        )


class Likeness(Fingerprint):
    """It also matches that of other objects, which hold the same in the same way."""

    def __init__(self, roots: Iterable[Value], functions: Iterable[Function]) -> None:
        self._numbers: dict[int, int] = {}
        super().__init__(roots, functions)

    def _mark_of_array(self, array: Array) -> object:
        if array.sizes is None or array.attributes or array.number is not None:
            return super()._mark_of_array(array)
        known = cast(Tracer, array.recorder).propagator.tensors[array.name]
        values = None if array.storage.is_written else (known.values, known.span, array.recipe)
        return array.sizes, array.dtype, array.kind, values

    def _mark_of(self, value: object) -> object:
        if type(value) is Instance:
            return Instance, self._numbers.setdefault(id(value), len(self._numbers))
        if type(value) in (dict, list, tuple, Variables):
            number = self._numbers.setdefault(id(value), len(self._numbers))
            return type(value), number, len(cast(Sized, value))
        return (id(value),)


def outline(vm: Machine, value: Value, depth: int = 0) -> object:
    """What is known of a value. It is equal for two that differ only in which objects they are."""
    vm.spend()
    if type(value) in _PLAIN:
        return type(value), value
    if type(value) is Array:
        sizes = value.sizes and [each if type(each) is int else None for each in value.sizes]
        return sizes, value.dtype, value.kind
    if type(value) is Dim:
        return Dim, value.value if type(value.value) in _PLAIN else None
    if depth < _DEEPEST:
        match value:
            case Unknown(detail=OneOf(options)):
                return OneOf, outline(vm, options, depth + 1)
            case Unknown():
                return value.kind, value.cause.kind, type(value.detail)
            case Gap():
                return Gap, outline(vm, value.item, depth + 1)
            case list() | tuple() if len(value) <= _MOST_OUTLINED:
                return [outline(vm, each, depth + 1) for each in value]
            case dict() if len(value) <= _MOST_OUTLINED or not depth:
                return {key: outline(vm, each, depth + 1) for key, each in value.items()}
    return id(value)


def _parts(value: object) -> Iterable[object]:
    match value:
        case dict():
            return [*value, *value.values()]
        case Instance():
            return value.cls, value.attributes, value.payload
        case Class(code=code) if code and code.owner is Owner.USER:
            return value.attributes, *value.bases
        case Module(code=code) if code and code.owner is Owner.USER:
            return (value.variables,)
        case Function():
            return value.attributes.values()
        case Stream():
            return (value.state,)
        case Method() | list() | tuple() | set():
            return value
    return ()


def _outer_values(function: Function) -> Iterator[Value]:
    for name, *attributes in _outer_paths(function):
        scope: Frame | None = function.parent
        while scope is not None and name not in scope.variables:
            scope = scope.parent
        value = (scope or function.module).variables.get(name)
        for each in attributes:  # a library's module is not searched whole
            value = value.variables.get(each) if type(value) is Module else None
        yield function.module.variables if name == "globals" else value


def _outer_paths(function: Function) -> list[list[str]]:
    """Its outer names, and in the user's code what it reads of them, such as `os.environ`."""
    paths: list[list[str]] | None = function.node.__dict__.get("outer")
    if paths is None:
        nodes = [*ast.walk(function.node)]
        used = [each for each in nodes if isinstance(each, ast.Name)]
        own = {each.id for each in used if not isinstance(each.ctx, ast.Load)}
        own |= {each.arg for each in nodes if isinstance(each, ast.arg)}
        own -= {n for e in nodes if isinstance(e, ast.Global | ast.Nonlocal) for n in e.names}
        found = {*map(_dotted, nodes if function.code.owner is Owner.USER else used)}
        paths = [[*each] for each in found if each and each[0] not in own]
        function.node.__dict__["outer"] = paths
    return paths


def _dotted(node: ast.AST) -> tuple[str, ...]:
    if isinstance(node, ast.Attribute) and (start := _dotted(node.value)):
        return *start, node.attr
    return (node.id,) if isinstance(node, ast.Name) else ()

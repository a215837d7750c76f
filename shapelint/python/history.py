"""What the user's code did, for the lines behind a finding and for the account."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Cause, Unknown

from .code import Code, Located, Owner
from .values import Class, Frame, Function, Instance, Method, Value

_MOST_FRAMES = 64  # of one statement
_LONGEST_ROW = 8


class Visits:
    """Where one launch has been, and where it could not see."""

    def __init__(self, codes: Iterable[Code] = (), made: Iterable[str] = ()) -> None:
        self.codes = dict.fromkeys(codes)
        self.statements: set[ast.stmt] = set()
        self.blind: dict[tuple[Located, Code], Cause] = {}  # it calls or gives what is not known
        self.layer_calls: dict[tuple[Located, Code], Cause | None] = {}  # why an input is unknown
        self.stops: dict[Any, Cause] = {}  # functions that were left unfinished; None is a module
        self.given_up: dict[Any, Cause] = {}  # classes that were tried by themselves, in vain
        # The names of the classes that got an instance, and of what went to unread code.
        self.made = set(made)
        self.handed: dict[str, Cause] = {}

    def stop(self, frame: Frame | None, cause: Cause) -> None:
        while frame is not None:
            self.stops.setdefault(frame.function.node if frame.function else None, cause)
            frame = frame.caller

    def hand_over_functions(self, values: Iterable[Value], cause: Cause) -> None:
        self.hand_over((each for each in values if type(each) in (Function, Method)), cause)

    def hand_over(self, values: Iterable[Value], cause: Cause) -> None:
        for each in _parts(values):
            function = each.function if type(each) is Method else each
            owner = each.cls if type(each) is Instance else each
            if type(function) is Function:
                self.handed.setdefault(function.name, cause)
            for cls in owner.mro if type(owner) is Class else ():
                is_users = _is_users(cls)
                for name in (cls.name, *cls.attributes) if is_users else ():
                    self.handed.setdefault(name, cause)
                if is_users and is_layer(cls):
                    self.handed |= dict.fromkeys(self.made - self.handed.keys(), cause)


def is_layer(cls: Class) -> bool:
    return any("__is_layer__" in each.attributes for each in cls.mro)


def _is_users(cls: Class) -> bool:
    return cls.code is not None and cls.code.owner is Owner.USER


class History:
    """Tensors go by their names in the trace."""

    def __init__(self) -> None:
        self.visits = Visits()
        self.bindings: dict[int, tuple[Unknown, ast.expr, Frame]] = {}
        self.names: dict[str, tuple[ast.expr, Frame]] = {}  # the first that a tensor was given
        self.statements: dict[ast.stmt, list[Frame]] = {}
        self.makers: dict[str, dict[Located, Frame]] = defaultdict(dict)  # the calls that gave it
        self.holders: dict[str, dict[Located, Frame]] = defaultdict(dict)  # where it was passed on
        self.operands: dict[tuple[Located, Frame], dict[str, None]] = defaultdict(dict)
        self.takers: dict[int, dict[Located, Frame]] = defaultdict(dict)  # objects made of a number

    def ran(self, statement: ast.stmt, frame: Frame) -> None:
        self.visits.statements.add(statement)
        self.visits.codes[frame.code] = None
        frames = self.statements.setdefault(statement, [frame])
        if frames[-1] is not frame and len(frames) < _MOST_FRAMES:
            frames.append(frame)

    def bound(self, target: ast.expr, frame: Frame, value: Unknown) -> None:
        if value.cause.first_use is not value:
            self.bindings[id(value)] = value, target, frame
        if not value.is_number and value.kind is not str and frame.node is not None:
            self.visits.blind.setdefault((target, frame.code), value.cause)

    def binding_of(self, value: Unknown | None) -> tuple[ast.expr, Frame] | None:
        """The last name that it got before it was used as a tensor."""
        return self.bindings[id(value)][1:] if id(value) in self.bindings else None

    def passed(self, node: Located, frame: Frame, values: Iterable[Value]) -> None:
        for each in _parts(values):
            if type(each) is Array:
                self.holders[each.name][node] = frame
                self.operands[node, frame][each.name] = None

    def called(
        self, node: ast.Call, frame: Frame, callee: Value, given: list[Value], result: Value
    ) -> None:
        visits, place = self.visits, (node, frame.code)
        if type(callee) is Unknown:
            visits.blind.setdefault(place, callee.cause)
            if not callee.name and isinstance(node.func, ast.Attribute):  # it may be any method
                visits.handed.setdefault(node.func.attr, callee.cause)
            hand_over = visits.hand_over_functions if callee.is_harmless else visits.hand_over
            hand_over(given, callee.cause)
        elif type(callee) is Instance and is_layer(callee.cls) and _is_users(callee.cls):
            first = given[0] if given else None
            doubt = first.cause if type(first) is Unknown and first.stand_in is None else None
            visits.layer_calls[place] = doubt and visits.layer_calls.get(place, doubt)
        elif type(result) is Unknown and not result.is_number:
            visits.blind.setdefault(place, result.cause)
        if type(result) is Array:
            self.makers[result.name][node] = frame
        elif type(result) is Instance:
            visits.made.update(each.name for each in result.cls.mro if each.code)
            for each in _parts(given):
                if type(each) is int:
                    self.takers[each][node] = frame


def _parts(values: Iterable[Value]) -> list[Value]:
    found: list[Value] = []
    for each in values:
        found += each[:_LONGEST_ROW] if isinstance(each, tuple | list) else (each,)
    return found

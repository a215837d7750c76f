"""Following a number back through arguments, defaults and settings, to where it is written.

The result only points at lines and never decides a verdict, so a likely line is good enough.
"""

from __future__ import annotations

import ast
import re
import reprlib
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from shapelint.frameworks.origins import argument_for
from shapelint.frameworks.settings.keys import entries_of, key_of
from shapelint.graph import Clue
from shapelint.python.calls import signature_of
from shapelint.python.code import Owner
from shapelint.python.history import History
from shapelint.python.values import MISSING, Class, Found, Frame, Instance, Module, plain
from shapelint.source import Span

_MOST_STEPS = 60
_LONGEST_LABEL = 40
_BRIEF = reprlib.Repr()  # a list that holds itself twice over would take for ever to write out
_BRIEF.maxlevel, _BRIEF.maxlist, _BRIEF.maxtuple = 3, 16, 16


class _Written(NamedTuple):
    node: ast.expr
    frame: Frame
    key: str = ""  # the name that it gives its value
    value: Found = MISSING


class Numbers:
    def __init__(self, history: History, settings: Mapping[str, str]) -> None:
        self._history, self._settings = history, settings

    def behind(self, nodes: Iterable[ast.expr], frame: Frame) -> Iterator[Clue]:
        """The nearest first. A line that only passes a value on is left out."""
        pending = deque(_Written(each, frame) for each in nodes)
        seen: set[object] = set()
        while pending and len(seen) < _MOST_STEPS:
            node, frame, key, value = pending.popleft()
            if (node, frame) in seen:
                continue
            seen.add((node, frame))
            if key and _computes(node):
                yield Clue(frame.code.span(node), _label(key, value))
            for use in _uses(node):
                own = value_of(use, frame)
                own = value if own is MISSING and use is node else own
                if _is_numeric(own):
                    sources = [*self._sources(use, frame, own)]
                    pending += sources
                    if not isinstance(use, ast.Name) or not sources:
                        yield from self._in_settings(key_of(use), own)

    def _sources(self, use: ast.expr, frame: Frame, value: Found) -> Iterator[_Written]:
        key, found = key_of(use), []
        if isinstance(use, ast.Name):
            scope = _scope(frame, key)
            found = [*_passed(scope, key, value), *self._assigned(key, scope, value)]
        elif (
            isinstance(use, ast.Attribute) and type(owner := value_of(use.value, frame)) is Instance
        ):
            found = [
                _Written(node, each, key, value)
                for target, node, frames in self._assignments[key]
                for each in frames
                if isinstance(target, ast.Attribute) and value_of(target.value, each) is owner
            ] or [
                _Written(node, frames[-1], key, value)
                for _, node, frames in self._assignments[key]
                if key not in owner.attributes and {*(frames[-1].owner or ())} & {*owner.cls.mro}
            ]
        yield from found or self._named(key, value)

    def _assigned(self, name: str, scope: Frame, value: Found) -> Iterator[_Written]:
        for target, node, frames in self._assignments[name]:
            # Under `exec`, another file writes to the same variables.
            own = next((each for each in frames if each.variables is scope.variables), None)
            if isinstance(target, ast.Name) and own is not None:
                is_changed = isinstance(node, ast.Constant) and node.value != value
                yield _Written(node, own, name, MISSING if is_changed else value)

    def _named(self, key: str, value: Found) -> Iterator[_Written]:
        """Options, fields, entries and keywords of this name, unless they have another value."""
        named = [
            (node, frames[-1])
            for target, node, frames in self._assignments[key]
            if frames[-1].function is None or not isinstance(target, ast.Name)
        ]
        for node, frame in (*named, *self._entries[key]):
            own = value_of(node, frame)
            if own is MISSING or value is MISSING or (_is_numeric(own) and _same(own, value)):
                yield _Written(node, frame, key, value)

    def _in_settings(self, key: str, value: Found) -> Iterator[Clue]:
        numbers = re.findall(r"\d+", _BRIEF.repr(value)) if value is not MISSING else []
        pattern = re.compile(rf"""(?<![\w-])["']?{re.escape(key)}["']?\s*[:=] *([^#\r\n]*)""")
        for path, text in self._settings.items() if numbers else ():
            for match in pattern.finditer(text):
                written = re.findall(r"\d+", match[1])
                if written[: len(numbers)] == numbers or (len(numbers) > 1 and not written):
                    line = text.count("\n", 0, match.start()) + 1
                    start = match.start() - text.rfind("\n", 0, match.start())
                    span = Span(path, line, start, line, start + len(match[0].rstrip(" ,")))
                    yield Clue(span, _label(key, value))

    @cached_property
    def _assignments(self) -> dict[str, list[tuple[ast.expr, ast.expr, list[Frame]]]]:
        found = defaultdict(list)
        for statement, frames in self._history.statements.items():
            for target, node in _bindings(statement):
                found[key_of(target)].append((target, node, frames))
        return found

    @cached_property
    def _entries(self) -> dict[str, list[tuple[ast.expr, Frame]]]:
        found = defaultdict(list)
        for statement, frames in self._history.statements.items():
            is_simple = not hasattr(statement, "body") and not isinstance(statement, ast.Match)
            for part in [statement] if is_simple else getattr(statement, "decorator_list", ()):
                for key, node in (each for n in ast.walk(part) for each in entries_of(n)):
                    found[key].append((node, frames[-1]))
        return found


def _bindings(statement: ast.stmt) -> Iterator[tuple[ast.expr, ast.expr]]:
    def pairs(target: ast.expr, node: ast.expr) -> Iterator[tuple[ast.expr, ast.expr]]:
        if not isinstance(target, ast.Tuple | ast.List):
            yield target, node
            return
        is_row = isinstance(node, ast.Tuple) and len(node.elts) == len(target.elts)
        for at, each in enumerate(target.elts):
            yield from pairs(
                each, node.elts[at] if is_row and isinstance(node, ast.Tuple) else node
            )

    match statement:
        case ast.Assign(targets, node):
            yield from (pair for each in targets for pair in pairs(each, node))
        case (
            ast.AnnAssign(target, _, ast.expr() as node)
            | ast.AugAssign(target, _, node)
            | ast.For(target, node)
        ):
            yield from pairs(target, node)


def _passed(scope: Frame, name: str, value: Found) -> Iterator[_Written]:
    """What the caller gave for a parameter, or else its default."""
    function, caller, call = scope.function, scope.caller, scope.call
    if function is None or name not in (signature := signature_of(function)).names:
        return
    while caller is not None and caller.code.owner is not Owner.USER:
        call, caller = caller.call, caller.caller
    is_bound = bool(function.owner) and signature.positional[:1] in (("self",), ("cls",))
    if caller is not None and isinstance(call, ast.Call):
        argument = argument_for(call, signature.positional[is_bound:], name)
        # A library in between, such as one that builds from settings, takes other arguments.
        if argument and (caller is scope.caller or _same(value_of(argument, caller), value)):
            yield _Written(argument, caller, name, value)
            return
        yield from (_Written(e.value, caller) for e in call.args if isinstance(e, ast.Starred))
    given = function.node.args
    defaults = [
        *zip(reversed(signature.positional), reversed(given.defaults), strict=False),
        *zip((each.arg for each in given.kwonlyargs), given.kw_defaults, strict=True),
    ]
    for key, node in defaults:
        if key == name and node and _same(function.defaults.get(name, MISSING), value):
            yield _Written(node, scope, name, value)


def _uses(node: ast.AST) -> Iterator[ast.expr]:
    """The names and settings that an expression reads. A tensor's sizes are the graph's affair."""
    if isinstance(node, ast.expr) and key_of(node):
        if not (isinstance(node, ast.Attribute) and node.attr == "shape"):
            yield node
        return
    parts = (
        [*node.args, *node.keywords] if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
    )
    for each in parts:
        yield from _uses(each)


def _computes(node: ast.expr) -> bool:
    match node:
        case ast.Subscript(owner):
            return _computes(owner)
        case ast.Call(_, args):
            return any(map(_computes, args)) and key_of(node.func) != "size"
        case ast.Constant(value):
            return isinstance(value, int)
    parts = (each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr))
    return isinstance(node, ast.BinOp) or (not key_of(node) and any(map(_computes, parts)))


def _scope(frame: Frame, name: str) -> Frame:
    scope: Frame | None = frame
    while scope is not None and name not in scope.variables:
        scope = scope.parent
    return scope or Frame(frame.module, frame.code, frame.module.variables, None, None)


def value_of(node: ast.expr, frame: Frame) -> Found:
    """As the trace left it. MISSING where that cannot be told without running anything."""
    if isinstance(node, ast.Name):
        return _scope(frame, node.id).variables.get(node.id, MISSING)
    if isinstance(node, ast.Attribute | ast.Subscript) and (key := key_of(node)):
        owner = value_of(node.value, frame)
        return next((each[key] for each in _tables(owner) if key in each), MISSING)
    try:
        literal: Found = ast.literal_eval(node)
    except (ValueError, TypeError, RecursionError):
        return MISSING
    return literal


def _tables(owner: Found) -> Iterator[Mapping[str, Found]]:
    """A class of settings may keep them in a table of its own."""
    if type(owner) is Module:
        yield owner.variables
    if isinstance(owner, Instance | Class):
        yield owner.attributes
        yield from (e.attributes for e in (owner.cls if type(owner) is Instance else owner).mro)
        yield from (each for each in owner.attributes.values() if type(each) is dict)
    if owner is not MISSING and isinstance(table := plain(owner), dict):
        yield table


def _is_numeric(value: Found, depth: int = 0) -> bool:
    if isinstance(value, list | tuple) and depth < 3:
        return any(_is_numeric(each, depth + 1) for each in value[:8])
    return value is MISSING or type(value) is int or (type(value) is bool and not depth)


def _same(first: Found, second: Found) -> bool:
    return _BRIEF.repr(first).strip("[]()") == _BRIEF.repr(second).strip("[]()")


def _label(key: str, value: Found) -> str:
    numbers = value if isinstance(value, list | tuple) else [value]
    is_plain = all(isinstance(each, int) for each in numbers) and len(str(value)) < _LONGEST_LABEL
    return f"{key} is {value!r}" if is_plain else f"{key} is set here"

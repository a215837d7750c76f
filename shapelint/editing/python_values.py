"""Following a value in traced source back to where it is written."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from shapelint.frameworks.origins import argument_for
from shapelint.frameworks.settings.keys import entries_of, key_of
from shapelint.loaders.python.watching import Observation
from shapelint.python.calls import signature_of
from shapelint.python.code import Code, Owner
from shapelint.python.values import Class, Frame, Instance, Module, Value, plain
from shapelint.source import Span
from shapelint.tracing.recorder import Dim

from .data_values import values_of
from .document import Document
from .written import Written, like


@dataclass(eq=False)
class PythonValue(Written):
    """A name has the value that it was left with, which a loop may have changed since its use."""

    node: ast.expr
    frame: Frame
    bindings: Bindings

    @property
    def span(self) -> Span:
        return self.frame.code.span(self.node)

    @property
    def text(self) -> str:
        node = self.node
        end = node.end_col_offset if node.end_lineno == node.lineno else None
        return self.frame.code.lines[node.lineno - 1].encode()[node.col_offset : end].decode()

    def part(self, node: ast.expr) -> PythonValue:
        return PythonValue(node, self.frame, self.bindings)

    def spell(self, value: object) -> str:
        return like(self.text, value, '"') if isinstance(value, str) else repr(value)

    def parameters(self) -> Iterator[Written]:
        function = self.frame.function
        if function is not None and isinstance(function.node, ast.FunctionDef):
            for each in (*function.node.args.args, *function.node.args.kwonlyargs):
                name = ast.copy_location(ast.Name(each.arg, ast.Load()), each)
                name.end_col_offset = name.col_offset + len(each.arg.encode())
                yield self.part(name)

    def neighbours(self) -> Iterator[Written]:
        call = self.bindings.parents.get(self.node)
        if isinstance(call, ast.Call) and self.node in call.args:
            yield from (self.part(each) for each in call.args if each is not self.node)

    def can_say(self, other: Written) -> bool:
        if not isinstance(other, PythonValue) or other.frame.code.path != self.frame.code.path:
            return False
        names = [each.id for each in ast.walk(other.node) if isinstance(each, ast.Name)]
        is_same = all(self._scope(name) is other._scope(name) for name in names)
        return bool(names) and is_same and other.node.lineno == other.node.end_lineno

    @property
    def shared_name(self) -> str:
        if isinstance(self.node, ast.Name):
            return self.node.id if self._scope(self.node.id) is None else ""
        return "" if self.text.startswith("self.") else key_of(self.node)

    def _scope(self, name: str) -> Frame | None:
        """The call of a function whose variable it is; None for a global."""
        frame: Frame | None = self.frame
        while frame is not None and name not in frame.variables:
            frame = frame.parent
        return frame if frame and frame.variables is not frame.module.variables else None

    def _named_value(self) -> object:
        found: object = None
        match self.node:
            case ast.Name(name):
                found = (self._scope(name) or self.frame.module).variables.get(name)
            case ast.Attribute(owner, name):
                found = _member(self.part(owner)._named_value(), name)
            case ast.Subscript(owner, index):
                found = _member(self.part(owner)._named_value(), self.part(index).value)
        return found.value if type(found) is Dim else found

    def sources(self) -> Iterator[Written]:
        node = self.node
        if isinstance(node, ast.Name) and (scope := self._scope(node.id)):
            yield from self._arguments(scope, node.id)
            yield from self.bindings.assigned(node.id, scope)
        elif key := key_of(node):
            yield from self.bindings.named(key)
        elif isinstance(node, ast.Subscript):
            yield self.part(node.value)

    def _arguments(self, scope: Frame, name: str) -> Iterator[Written]:
        """What the caller passed for a parameter, or else its default."""
        function, caller, call = scope.function, scope.caller, scope.call
        if function is None or name not in (signature := signature_of(function)).names:
            return
        while caller is not None and caller.code.owner is not Owner.USER:
            call, caller = caller.call, caller.caller
        is_bound = bool(function.owner) and signature.positional[:1] in (("self",), ("cls",))
        if caller is not None and isinstance(call, ast.Call):
            if argument := argument_for(call, signature.positional[is_bound:], name):
                yield PythonValue(argument, caller, self.bindings)
                return
            yield from PythonValue(call, caller, self.bindings).unpacked(name)
        given = function.node.args
        defaults = [
            *zip(reversed(signature.positional), reversed(given.defaults), strict=False),
            *zip((each.arg for each in given.kwonlyargs), given.kw_defaults, strict=True),
        ]
        yield from (self.part(value) for key, value in defaults if key == name and value)

    def unpacked(self, parameter: str) -> Iterator[Written]:
        """Where a call's `*sizes` or `**options` may hold the value of a parameter."""
        if isinstance(call := self.node, ast.Call):
            yield from (self.part(each) for each in call.args if isinstance(each, ast.Starred))
            if any(each.arg is None for each in call.keywords):
                yield from self.bindings.named(parameter)


def _member(owner: object, key: object) -> object:
    if type(owner) is Module and isinstance(key, str):
        return owner.variables.get(key)
    if isinstance(owner, Instance | Class) and isinstance(key, str):
        classes = (owner.cls if isinstance(owner, Instance) else owner).mro
        for attributes in (owner.attributes, *(each.attributes for each in classes)):
            if key in attributes:
                return attributes[key]
    items = plain(cast(Value, owner))
    if isinstance(items, dict) and isinstance(key, str | int):
        return items.get(key)
    if isinstance(items, list | tuple) and type(key) is int:
        return items[key] if -len(items) <= key < len(items) else None
    return None


class Bindings:
    """Where the user's code and settings give a value to each name, in one trace."""

    def __init__(self, observations: Sequence[Observation], settings: Sequence[Document]) -> None:
        self._settings = settings
        self._assignments: dict[str, dict[tuple[ast.AST, Frame], None]] = defaultdict(dict)
        self._frames: dict[Code, Frame] = {}  # for each file, one in which its globals are seen
        for node, frame, *_ in observations:
            module = frame.module
            if frame.code not in self._frames:
                self._frames[frame.code] = Frame(module, frame.code, module.variables, None, None)
            if not isinstance(node, ast.Call):
                self._assignments[key_of(node)][node, frame] = None

    def at(self, span: Span) -> Written | None:
        for node, frame in self._nodes():
            if isinstance(node, ast.expr) and frame.code.span(node) == span:
                return PythonValue(node, frame, self)
        return None

    def assigned(self, name: str, scope: Frame) -> Iterator[Written]:
        for target, frame in self._assignments[name]:
            if frame is scope and isinstance(target, ast.Name):
                yield from self._right_side(target, frame)

    def named(self, key: str) -> Iterator[Written]:
        """Settings, options, constants, attributes, fields and keywords of this name."""
        for document in self._settings:
            yield from values_of(document, key)
        for target, frame in self._assignments[key]:
            if frame.function is None or not isinstance(target, ast.Name):
                yield from self._right_side(target, frame)
        yield from self._entries.get(key, ())

    def _right_side(self, target: ast.AST, frame: Frame) -> Iterator[Written]:
        match parent := self.parents.get(target):
            case ast.Assign(value=value) | ast.AnnAssign(value=value) if value:
                yield PythonValue(value, frame, self)
            case ast.For(iter=items) | ast.comprehension(iter=items):
                yield PythonValue(items, frame, self)
            case ast.Tuple(targets) | ast.List(targets):
                for whole in self._right_side(parent, frame):
                    is_row = isinstance(self.parents.get(parent), ast.Assign)
                    row = whole.node.elts if is_row and isinstance(whole.node, ast.Tuple) else ()
                    pairs = zip(targets, row, strict=False)
                    yield next((whole.part(each) for own, each in pairs if own is target), whole)

    def _nodes(self) -> Iterator[tuple[ast.AST, Frame]]:
        for code, frame in self._frames.items():
            yield from ((node, frame) for statement in code.body for node in ast.walk(statement))

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node, _ in self._nodes() for child in ast.iter_child_nodes(node)}

    @cached_property
    def _entries(self) -> dict[str, list[Written]]:
        found = defaultdict[str, list[Written]](list)
        for node, frame in self._nodes():
            for key, value in entries_of(node):
                found[key].append(PythonValue(value, frame, self))
        return found

"""Putting a summary in the place of a library's plumbing. See docs/libraries.md.

A file under `polyfills/` marks each of its definitions with what it stands for:
`@replaces(MODULE, NAME...)`, or `@adapts(MODULE, NAME...)` for a function that is given the
original and returns what takes its place. `@gives(MODULE, NAME...)` is for a variable or an import:
its function is given the name. Names and modules may hold `*`, and the last mark that matches
counts.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache, partial
from typing import NamedTuple

from shapelint.python.attributes import get_attribute
from shapelint.python.calls import signature_of
from shapelint.python.code import Code
from shapelint.python.lazy_modules import Binder, index_of
from shapelint.python.machine import Machine
from shapelint.python.values import MISSING, Function, Module, Property, Value, Wrapped
from shapelint.tracing.unknown import Kind

_MARK = re.compile(r"@(replaces|adapts|gives)\(([^)]*)\)")

_WORD = r"\w*"


class Mark(NamedTuple):
    module: str
    name: str
    summary: str
    kind: str


@cache
def _marks(code: Code) -> list[Mark]:
    marks = []
    for piece in index_of(code).pieces:
        for kind, arguments in _MARK.findall(piece.decorators):
            module, *names = arguments.split('"')[1::2]
            marks += [Mark(module, name, piece.name, kind) for name in names]
    return marks[::-1]


def _matches(name: str, pattern: str) -> bool:
    return fnmatchcase(name, pattern) if "*" in pattern else name == pattern


def summarise(vm: Machine, module: Module, summaries: Module) -> None:
    assert summaries.code is not None
    marks = [each for each in _marks(summaries.code) if _matches(module.name, each.module)]

    def define(node: ast.stmt, owner: str, original: Callable[[], Value]) -> Value:
        name = f"{owner}.{getattr(node, 'name', '')}".lstrip(".")
        mark = next((each for each in marks if _matches(name, each.name)), None)
        if mark is None:
            return original()
        summary = get_attribute(vm, summaries, mark.summary)
        if mark.kind == "adapts":
            return vm.call(summary, [original()], {})
        if type(summary) is not Function or not isinstance(node, ast.FunctionDef):
            return summary
        if not _fits(summary, node):
            return vm.give_up(
                Kind.NOT_MODELLED,
                f"this version of {module.name}.{name} is not modelled",
                "try a later shapelint",
            )
        return _decorated_like(node, summary) if owner else summary

    def given(mark: Mark, name: str) -> Value:
        return vm.apart(lambda: vm.call(get_attribute(vm, summaries, mark.summary), [name], {}))

    assert isinstance(module.binder, Binder)
    assert module.code is not None
    for mark in [each for each in reversed(marks) if each.kind == "gives"]:
        marks.remove(mark)
        for name in set(re.findall(rf"\b{mark.name.replace('*', _WORD)}\b", module.code.text)):
            module.binder.given[name] = partial(given, mark, name)
    module.summary = define if marks else None
    if "import os\n" in module.code.text:
        common = vm.import_module(f"{summaries.name.rpartition('.')[0]}.common")
        assert common is not MISSING
        module.binder.given["os"] = partial(get_attribute, vm, common, "os_without_environment")


def _fits(summary: Function, original: ast.FunctionDef) -> bool:
    """The parameters that a summary names, and has no default for, must lead the original's."""
    signature = signature_of(summary)
    named = [
        (at, name)
        for at, name in enumerate(signature.positional)
        if name in signature.by_keyword and name not in summary.defaults
    ]
    theirs = (
        [each.arg for each in (*original.args.posonlyargs, *original.args.args)] if named else []
    )
    return all(theirs[at : at + 1] == [name] for at, name in named)


def _decorated_like(original: ast.FunctionDef, summary: Function) -> Value:
    kinds = {each.id for each in original.decorator_list if isinstance(each, ast.Name)}
    if kinds & {"classmethod", "staticmethod"}:
        return Wrapped(summary, "classmethod" in kinds)
    return Property(summary) if "property" in kinds else summary

"""`eval` and `exec`. Text that is known is source like any other."""

from __future__ import annotations

import ast

from shapelint.tracing.unknown import Kind, Undecided

from .code import Code
from .joins import blank, forget
from .machine import Machine
from .native import native, text_of
from .values import MISSING, Frame, Instance, Module, Value, Variables, gap_in


@native("builtins.eval")
def _eval(vm: Machine, source: Value, outer: Value = None, inner: Value = None, /) -> Value:
    try:
        code = vm.code_of(text_of(vm, source).strip())
        body = code.body
    except SyntaxError as error:
        return vm.fail("SyntaxError", error.msg)
    if len(body) != 1 or not isinstance(body[0], ast.Expr):
        return vm.fail("SyntaxError", "the text is no expression")
    return _run(vm, code, outer, inner, body[0].value)


@native("builtins.exec")
def _exec(vm: Machine, source: Value, outer: Value = None, inner: Value = None, /) -> None:
    try:
        _run(vm, vm.code_of(text_of(vm, source)), outer, inner, None)
    except (Undecided, SyntaxError) as error:
        why = vm.give_up(Kind.UNREAD_CODE, "code in a string is not read")
        why = vm.undecided(error) if isinstance(error, Undecided) else why
        vm.unknown_calls += 1
        forget(vm, [outer, inner], why)
        if vm.frame is not None and (module := _module_of(outer, vm.frame)) is not None:
            names = vm.frame.variables if outer is None else module.variables
            forget(vm, list(names.values()), why)
            blank(vm, names, why)


@native("builtins.compile")
def _compile(vm: Machine, source: Value, *_: Value, **__: Value) -> Value:
    """The text stands for its code."""
    return source


def _module_of(names: Value, frame: Frame) -> Module | None:
    if type(names) is Instance and type(module := names.attributes.get("_module")) is Module:
        return module  # as `globals()` gives it
    return frame.module if names is None else None


def _run(vm: Machine, code: Code, outer: Value, inner: Value, node: ast.expr | None) -> Value:
    caller = vm.frame
    assert caller is not None
    tables = [each for each in (outer, inner) if type(each) is dict]
    if any(gap_in(each) is not None for each in tables):
        raise Undecided("the names that code in a string sees are not known")
    module = _module_of(outer, caller) or Module("builtins")
    if type(outer) is dict:
        module.variables.update(outer)
    # In a function, the text sees the local names and cannot bind them.
    is_local = outer is None and caller.variables is not module.variables
    own = Variables(inner) if type(inner) is dict else Variables() if is_local else module.variables
    before = dict(own)
    frame = vm.frame = Frame(module, code, own, caller if is_local else None, caller)
    vm.depth += 1
    try:
        vm.spend(len(code.text) // 8 + vm.depth)
        result = None if node is None else vm.evaluate(node, frame)
        if node is None:
            vm.execute(code.body, frame)
    finally:
        vm.frame, vm.depth = caller, vm.depth - 1
    for table in tables[-1:]:
        vm.touch(table)
        table.update({k: v for k, v in own.items() if before.get(k, MISSING) is not v})
    return result

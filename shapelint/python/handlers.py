"""`try` and `with`. A failure that the source may catch is no error."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from functools import partial

from shapelint.tracing.unknown import Kind, OneOf, Unknown

from . import forks
from .alternatives import on_each
from .attributes import class_of, own_attribute, special
from .code import Owner
from .expressions import evaluate
from .joins import Join
from .machine import Machine, catches
from .operators import truth
from .scopes import store_name
from .values import (
    EXCEPTIONS,
    MISSING,
    Class,
    Frame,
    Function,
    Instance,
    Method,
    Signal,
    Thrown,
    Value,
)

_ANYTHING = EXCEPTIONS["BaseException"]
_NEVER_SEEN = (EXCEPTIONS["KeyboardInterrupt"], EXCEPTIONS["SystemExit"])


def run_try(vm: Machine, node: ast.Try, frame: Frame) -> Signal | None:
    try:
        signal = _guarded(vm, node, frame)
    except Thrown:
        if (last := vm.execute(node.finalbody, frame)) is None:
            raise
        return last
    return vm.execute(node.finalbody, frame) or signal


def caught_by(vm: Machine, handler: ast.ExceptHandler, frame: Frame) -> Sequence[Value]:
    kinds = _ANYTHING if handler.type is None else evaluate(vm, handler.type, frame)
    return kinds if type(kinds) is tuple else (kinds,)


def _guarded(vm: Machine, node: ast.Try, frame: Frame) -> Signal | None:
    clauses = [(each, caught_by(vm, each, frame)) for each in node.handlers]
    live = [
        (handler, kinds)
        for handler, kinds in clauses
        if not _raises_again(handler)
        and any(type(k) is not Class or k not in _NEVER_SEEN for k in kinds)
    ]
    start = forks.open_journal(vm) if live else {}
    guesses, uses = vm.unknown_calls, vm.unknown_uses
    vm.handlers.append([kind for _, kinds in live for kind in kinds])
    try:
        signal = vm.execute(node.body, frame)
    except Thrown as thrown:
        failure: Thrown | None = thrown
    else:
        failure = None
    finally:
        vm.handlers.pop()
        forks.close(vm, start)
    if failure is not None:
        handler = next((each for each, kinds in clauses if _matches(failure.value, kinds)), None)
        if handler is None:
            raise failure
        return _handle(vm, handler, failure, frame)
    is_exact = uses == vm.unknown_uses or frame.code.owner is not Owner.USER
    if not live or (guesses == vm.unknown_calls and is_exact):
        return signal or vm.execute(node.orelse, frame)

    # Something unknown was called, and may have raised.
    why = vm.give_up(Kind.CONDITION, "it is not known whether the try block raises")
    done = forks.open_journal(vm)
    Join(vm, None, why).state(start)  # a handler sees any part of the block's work

    def completed() -> Signal | None:
        forks.restore(vm, done)
        return signal or vm.execute(node.orelse, frame)

    def handled(index: int = 0) -> Signal | None:
        run = partial(_handle, vm, live[index][0], Thrown(why.derived(object)), frame)
        is_last = index + 1 == len(live)
        return run() if is_last else forks.fork(vm, frame, why, run, partial(handled, index + 1))

    return forks.fork(vm, frame, why, handled, completed)


def _raises_again(handler: ast.ExceptHandler) -> bool:
    """Always, or for all but a lack of memory, which it tells by the message."""
    raises = [each for each in ast.walk(handler) if isinstance(each, ast.Raise)]
    again = [each for each in raises if each.exc is None or ast.unparse(each.exc) == handler.name]
    tests = [ast.unparse(each.test) for each in ast.walk(handler) if isinstance(each, ast.If)]
    if not tests:
        return handler.body[-1] in again
    return bool(again) and "out of memory" in tests[0].lower()


def _matches(error: Value, kinds: Sequence[Value]) -> bool:
    if type(error) is not Instance:
        return True
    return any(catches(kind, error.cls) for kind in kinds)


def _handle(vm: Machine, handler: ast.ExceptHandler, thrown: Thrown, frame: Frame) -> Signal | None:
    if handler.name:
        store_name(vm, handler.name, thrown.value, frame)
    vm.handling.append(thrown)
    try:
        return vm.execute(handler.body, frame)
    finally:
        vm.handling.pop()


def run_with(vm: Machine, node: ast.With, frame: Frame, index: int = 0) -> Signal | None:
    if index == len(node.items):
        return vm.execute(node.body, frame)
    manager = enter(vm, node.items[index], frame)
    swallowed = _swallowed_by(vm, manager)
    start, guesses = (
        forks.open_journal(vm) if swallowed else {},
        (vm.unknown_calls, vm.unknown_uses),
    )
    # That unread code swallows a failure is only a doubt, as a condition that we cannot read is.
    doubts = int(bool(swallowed) and type(manager) is Unknown)
    vm.handlers.append(swallowed)
    vm.open_conditions += doubts
    try:
        signal = run_with(vm, node, frame, index + 1)
    except Thrown as thrown:
        failure: Thrown | None = thrown
    else:
        failure = None
    finally:
        vm.handlers.pop()
        vm.open_conditions -= doubts
        forks.close(vm, start)
    if swallowed and guesses != (
        vm.unknown_calls,
        vm.unknown_uses,
    ):  # the block may have ended early
        Join(
            vm, None, vm.give_up(Kind.CONDITION, "it is not known whether the with block raises")
        ).state(start)
    if not leave(vm, manager, failure) and failure is not None:
        raise failure
    return None if failure else signal


def enter(vm: Machine, item: ast.withitem, frame: Frame) -> Value:
    manager = evaluate(vm, item.context_expr, frame)
    value = _entered(vm, manager)
    if item.optional_vars is not None:
        vm.assign(item.optional_vars, value, frame)
    return manager


def _entered(vm: Machine, manager: Value) -> Value:
    if type(manager) is Unknown:
        value = on_each(vm, manager, partial(_entered, vm))
        return vm.call(manager, [], {}) if value is MISSING else value
    if (method := special(vm, manager, "__enter__")) is MISSING:
        return vm.give_up(Kind.RAISES, "this is no context manager")
    return vm.call(method, [], {})


def leave(vm: Machine, manager: Value, failure: Thrown | None) -> bool:
    """Whether the manager may have swallowed the failure."""
    if type(manager) is Unknown:
        on_each(vm, manager, lambda each: leave(vm, each, failure))  # as each was entered
        return bool(_swallowed_by(vm, manager))
    method = special(vm, manager, "__exit__")
    if method is MISSING:
        return True
    told = [class_of(vm, failure.value), failure.value] if failure else [None, None]
    return truth(vm, vm.call(method, [*told, None], {})) is not False


def _swallowed_by(vm: Machine, manager: Value) -> Sequence[Value]:
    """A polyfill states what it swallows. Any other may swallow all, if it returns a value."""
    if type(manager) is Unknown and type(manager.detail) is OneOf:
        return [kind for each in manager.detail.options for kind in _swallowed_by(vm, each)]
    if type(manager) is Unknown:
        return () if manager.is_harmless else (_ANYTHING,)
    stated = own_attribute(vm, manager, "__swallows__") if type(manager) is Instance else MISSING
    if stated is not MISSING:
        return stated if type(stated) is tuple else (stated,)
    method = special(vm, manager, "__exit__")
    if type(method) is not Method or type(method.function) is not Function:
        return (_ANYTHING,)
    results = (
        each.value for each in ast.walk(method.function.node) if isinstance(each, ast.Return)
    )
    may_swallow = any(r and not (isinstance(r, ast.Constant) and not r.value) for r in results)
    return (_ANYTHING,) if may_swallow else ()

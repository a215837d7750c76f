"""Executing a block, and the simple statements in it."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from shapelint.tracing.recorder import Array, Dim, tensors_read_by
from shapelint.tracing.unknown import Kind, SizesOf, Undecided, Unknown

from . import handlers, imports, loops, operators, patterns
from .attributes import delete_attribute, get_attribute, set_attribute, special
from .code import Owner
from .definitions import define_class, define_coroutine, define_function
from .expressions import condition, evaluate
from .forks import fork, goes_either_way, state_contract
from .iteration import listed
from .machine import Machine, exception
from .outline import UnparsedFunction
from .scopes import load_name, store_name
from .subscripts import get_item, set_item
from .values import (
    EXCEPTIONS,
    MISSING,
    Class,
    Frame,
    Gap,
    Jump,
    Signal,
    TensorShape,
    Thrown,
    Value,
)

_QUERIES = ("size", "dim", "len", "numel", "tuple", "list")
_BREAK, _CONTINUE = Signal(Jump.BREAK), Signal(Jump.CONTINUE)


def execute(vm: Machine, body: Sequence[ast.stmt], frame: Frame) -> Signal | None:
    is_users = frame.code.owner is Owner.USER
    for node in body:
        if is_users:
            vm.history.ran(node, frame)
        vm.steps += 1
        if vm.steps > vm.step_limit:
            vm.spend()
        frame.node = node
        signal = _HANDLERS.get(type(node), _skip)(vm, node, frame)
        if signal is not None:
            return signal
    return None


def assign(vm: Machine, target: ast.expr, value: Value, frame: Frame) -> None:
    if vm.watch:
        vm.watch(target, frame, value)
    if frame.code.mentions(vm.comment_marker):
        value = vm.declared(target, frame, value)
    if type(value) is Unknown:
        value.label = value.label or getattr(target, "id", "") or getattr(target, "attr", "")
        if frame.code.owner is Owner.USER:
            vm.history.bound(target, frame, value)
    elif type(value) is Array and frame.code.owner is Owner.USER:
        vm.history.names.setdefault(value.name, (target, frame))
    if type(target) is ast.Name:
        store_name(vm, target.id, value, frame)
    elif type(target) is ast.Attribute:
        set_attribute(vm, evaluate(vm, target.value, frame), target.attr, value)
    elif type(target) is ast.Subscript:
        container, key = evaluate(vm, target.value, frame), evaluate(vm, target.slice, frame)
        frame.node = target
        set_item(vm, container, key, value)
    elif isinstance(target, ast.Tuple | ast.List):
        for part, item in zip(target.elts, _unpacked(vm, target.elts, value), strict=True):
            assign(vm, part.value if type(part) is ast.Starred else part, item, frame)


def _unpacked(vm: Machine, targets: list[ast.expr], value: Value) -> list[Value]:
    count = len(targets)
    star = next((at for at, each in enumerate(targets) if type(each) is ast.Starred), None)
    if type(value) is Unknown and type(value.detail) is SizesOf and star is None:
        array = vm.tracer.with_rank(value.detail.tensor, (count,))
        value = value if array.sizes is None else TensorShape(array.shape)
    if type(value) is Unknown and value.detail and value.part().detail and star is None:
        return [value.part() for _ in targets]
    unpack = special(vm, value, "__unpack__") if type(value) is Array else MISSING
    if unpack is not MISSING and star is None:
        value = vm.call(unpack, [count], {})
    try:
        items = listed(vm, value)
    except Undecided as error:
        items = [Gap(vm.undecided(error))]
    if items and type(gap := items[-1]) is Gap:
        why, known = gap.why, items[:-1][: count if star is None else star]
        is_uniform = len(items) - 1 == len(known)
        rest = [gap.take() if is_uniform else why.derived() for _ in targets[len(known) :]]
        return [[Gap(why)] if at == star else item for at, item in enumerate(known + rest)]
    if len(items) == count if star is None else len(items) >= count - 1:
        if type(value) is TensorShape and vm.frame and isinstance(vm.frame.node, ast.stmt):
            _note_kept(vm, vm.frame.node, vm.frame)
        if star is None:
            return items
        end = len(items) - (count - star - 1)
        return [*items[:star], vm.fresh(items[star:end]), *items[end:]]
    message = f"{len(items)} values are unpacked into {count} names"
    if type(value) is TensorShape:
        error_value = exception(
            EXCEPTIONS["ValueError"], f"the shape {tuple(value)} has {len(items)} axes, not {count}"
        )
        thrown = Thrown(error_value, vm.place())
        vm.tracer.last_read.extend(name for each in value for name in tensors_read_by(each))
        state_contract(vm, False, thrown)
        raise thrown
    failure = vm.fail("ValueError", message)
    return [failure.derived() for _ in targets]


def _assign(vm: Machine, node: ast.Assign, frame: Frame) -> None:
    value = evaluate(vm, node.value, frame)
    frame.node = node
    if frame.code.owner is Owner.USER:
        vm.passed(node, frame, (value,))
    for target in node.targets:
        assign(vm, target, value, frame)


def _annotated(vm: Machine, node: ast.AnnAssign, frame: Frame) -> None:
    if frame.is_class and type(node.target) is ast.Name:
        written = node.annotation
        line = frame.code.lines[written.lineno - 1]
        end = written.end_col_offset if written.end_lineno == written.lineno else None
        annotations = frame.variables.setdefault("__annotations__", {})
        if type(annotations) is dict:
            annotations[node.target.id] = line[written.col_offset : end]
    if node.value is not None:
        assign(vm, node.target, evaluate(vm, node.value, frame), frame)


def _augmented(vm: Machine, node: ast.AugAssign, frame: Frame) -> None:
    target = node.target
    store: Callable[[Value], None]
    if type(target) is ast.Name:
        old = load_name(vm, target.id, frame)
        store = partial(store_name, vm, target.id, frame=frame)
    elif type(target) is ast.Attribute:
        owner = evaluate(vm, target.value, frame)
        old, store = (
            get_attribute(vm, owner, target.attr),
            partial(set_attribute, vm, owner, target.attr),
        )
    else:
        assert type(target) is ast.Subscript
        owner, key = evaluate(vm, target.value, frame), evaluate(vm, target.slice, frame)
        old, store = get_item(vm, owner, key), partial(set_item, vm, owner, key)
    value = evaluate(vm, node.value, frame)
    frame.node = node
    store(operators.in_place(vm, operators.BINARY[type(node.op)], old, value))


def _delete(vm: Machine, node: ast.Delete | ast.Tuple | ast.List, frame: Frame) -> None:
    for target in node.targets if isinstance(node, ast.Delete) else node.elts:
        if type(target) is ast.Name:
            store_name(vm, target.id, MISSING, frame)
        elif type(target) is ast.Attribute:
            delete_attribute(vm, evaluate(vm, target.value, frame), target.attr)
        elif type(target) is ast.Subscript:
            set_item(vm, evaluate(vm, target.value, frame), evaluate(vm, target.slice, frame))
        elif isinstance(target, ast.Tuple | ast.List):
            _delete(vm, target, frame)


def _expression(vm: Machine, node: ast.Expr, frame: Frame) -> None:
    evaluate(vm, node.value, frame)


def _return(vm: Machine, node: ast.Return, frame: Frame) -> Signal:
    value = evaluate(vm, node.value, frame) if node.value else None
    if frame.code.owner is Owner.USER:
        vm.passed(node, frame, (value,))
        if type(value) is Unknown:
            vm.history.visits.blind.setdefault((node, frame.code), value.cause)
    return Signal(Jump.RETURN, value)


def _if(vm: Machine, node: ast.If, frame: Frame) -> Signal | None:
    reads = vm.tracer.size_reads
    test = condition(vm, node.test, frame)
    if not isinstance(test, bool):
        first, second = (partial(execute, vm, arm, frame) for arm in (node.body, node.orelse))
        whole = partial(fork, vm, frame, test, first, second)
        lead = None if goes_either_way(test) else _sufficient(vm, node.test, frame)
        return whole() if lead is None else fork(vm, frame, lead, first, whole)
    arm, other = (node.body, node.orelse) if test else (node.orelse, node.body)
    if reads != vm.tracer.size_reads:
        if arm and type(arm[-1]) is ast.Raise:
            return _contract(vm, partial(execute, vm, arm, frame), _sides(vm, node.test, frame))
        if other and type(other[-1]) is ast.Raise:
            _note_kept(vm, other[-1], frame)
    return execute(vm, arm, frame)


def _note_kept(vm: Machine, refusal: ast.stmt, frame: Frame) -> None:
    """The sizes keep a contract of the author's, so its line was checked."""
    if frame.code.owner is Owner.USER:
        frame.node = refusal
        vm.tracer.call("check", vm.tracer.note_test)


def _sufficient(vm: Machine, test: ast.expr, frame: Frame) -> Unknown | None:
    """The `step % 10 == 0` of `step % 10 == 0 or unread`, which some round meets by itself."""
    match test:
        case ast.BoolOp(ast.Or(), [part, *_]) if _only_reads(part):
            node, lead = frame.node, condition(vm, part, frame)
            frame.node = node
            return lead if type(lead) is Unknown and goes_either_way(lead) else None
    return None


def _sides(vm: Machine, test: ast.expr, frame: Frame) -> str:
    """The sizes that a comparison met."""
    test = test.operand if isinstance(test, ast.UnaryOp) else test
    if not isinstance(test, ast.Compare) or len(test.ops) > 1 or not _only_reads(test):
        return ""
    node, sides = frame.node, [evaluate(vm, e, frame) for e in (test.left, *test.comparators)]
    frame.node = node
    rows = ([*each] if isinstance(each, tuple | list) else [each] for each in sides)
    if not all(type(each) in (int, Dim) for row in rows for each in row):
        return ""
    left, right = (tuple(each) if isinstance(each, tuple | list) else each for each in sides)
    return f", with {left!r} on the left and {right!r} on the right"


def _only_reads(test: ast.expr) -> bool:
    callees = (each.func for each in ast.walk(test) if isinstance(each, ast.Call))
    names = (getattr(each, "attr", "") or getattr(each, "id", "") for each in callees)
    return all(each in _QUERIES for each in names)


def _contract(vm: Machine, refuse: Callable[[], Signal | None], sides: str) -> Signal | None:
    """A test on sizes has led to a `raise`."""
    try:
        return refuse()
    except Thrown as thrown:
        if thrown.place is not None:
            state_contract(vm, False, thrown, sides)
        raise


def _assert(vm: Machine, node: ast.Assert, frame: Frame) -> Signal | None:
    def refuse() -> Signal | None:
        words = evaluate(vm, node.msg, frame) if node.msg else None
        frame.node = node
        message = words if type(words) is str else ast.unparse(node.test)
        raise Thrown(exception(EXCEPTIONS["AssertionError"], message), vm.place())

    reads = vm.tracer.size_reads
    test = condition(vm, node.test, frame)
    if test is False:
        is_on_sizes = reads != vm.tracer.size_reads
        return _contract(vm, refuse, _sides(vm, node.test, frame)) if is_on_sizes else refuse()
    if type(test) is Unknown:
        vm.unknown_calls += 1
    elif not isinstance(test, bool):
        fork(vm, frame, test, lambda: None, refuse)
    elif reads != vm.tracer.size_reads:
        _note_kept(vm, node, frame)
    return None


def _raise(vm: Machine, node: ast.Raise, frame: Frame) -> None:
    if node.exc is None:
        raise (
            vm.handling[-1]
            if vm.handling
            else Thrown(vm.give_up(Kind.RAISES, "nothing is being handled"))
        )
    error = evaluate(vm, node.exc, frame)
    frame.node = node
    raise Thrown(vm.call(error, [], {}) if type(error) is Class else error, vm.place())


def _declare(vm: Machine, node: ast.Global | ast.Nonlocal, frame: Frame) -> None:
    frame.declared = frame.declared or {}
    for name in node.names:
        scope = frame.parent if type(node) is ast.Nonlocal else None
        while scope is not None and name not in scope.variables and scope.parent is not None:
            scope = scope.parent
        frame.declared[name] = frame.module.variables if scope is None else scope.variables


def _skip(vm: Machine, node: ast.stmt, frame: Frame) -> None:
    """`pass`, and what is not followed: whatever name that binds is unknown."""
    name = getattr(node, "name", None)
    name = name.id if isinstance(name, ast.Name) else name
    if isinstance(name, str):
        store_name(vm, name, vm.give_up(Kind.NOT_MODELLED, f"{name} is not followed"), frame)


_HANDLERS: dict[type, Callable[[Machine, Any, Frame], Signal | None]] = {
    ast.Expr: _expression,
    ast.Assign: _assign,
    ast.AnnAssign: _annotated,
    ast.AugAssign: _augmented,
    ast.Delete: _delete,
    ast.Return: _return,
    ast.If: _if,
    ast.Assert: _assert,
    ast.Raise: _raise,
    ast.Global: _declare,
    ast.Nonlocal: _declare,
    ast.Break: lambda vm, node, frame: _BREAK,
    ast.Continue: lambda vm, node, frame: _CONTINUE,
    ast.FunctionDef: define_function,
    UnparsedFunction: define_function,
    ast.AsyncFunctionDef: define_coroutine,
    ast.ClassDef: define_class,
    ast.For: loops.run_for,
    ast.While: loops.run_while,
    ast.Try: handlers.run_try,
    ast.TryStar: handlers.run_try,
    ast.With: handlers.run_with,
    ast.Match: patterns.run_match,
    ast.Import: imports.run_import,
    ast.ImportFrom: imports.run_import_from,
}

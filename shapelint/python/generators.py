"""The bodies of generator functions. Statements without a `yield` are executed as anywhere."""

from __future__ import annotations

import ast
from collections.abc import Generator, Iterator, Sequence
from typing import TypeAlias

from shapelint.tracing.unknown import Kind, Undecided, Unknown

from . import forks
from .calls import yields
from .expressions import condition, evaluate
from .handlers import enter, leave
from .iteration import is_spent, iterate
from .joins import Join
from .machine import Machine
from .operators import decided
from .values import MISSING, Found, Frame, Gap, Jump, Signal, Thrown, Value, sample_of

_Run: TypeAlias = Generator[Value, None, Signal | None]


def generate(vm: Machine, body: Sequence[ast.stmt], frame: Frame) -> Iterator[Value]:
    """Raises `Undecided` from the point where it is not known what comes next."""
    yield from _block(vm, body, frame)


def _block(vm: Machine, body: Sequence[ast.stmt], frame: Frame) -> _Run:
    for node in body:
        vm.spend()
        frame.node = node
        signal = (
            (yield from _statement(vm, node, frame)) if yields(node) else vm.execute([node], frame)
        )
        if frame.exits:
            forks.abandon(vm, frame)
            raise Undecided("a generator may end early", kind=Kind.CONDITION)
        if signal is not None:
            return signal
    return None


def _statement(vm: Machine, node: ast.stmt, frame: Frame) -> _Run:
    if isinstance(node, ast.Expr | ast.Assign) and isinstance(
        node.value, ast.Yield | ast.YieldFrom
    ):
        value = evaluate(vm, node.value.value, frame) if node.value.value else None
        yield from iterate(vm, value) if isinstance(node.value, ast.YieldFrom) else [value]
        for target in node.targets if isinstance(node, ast.Assign) else ():
            vm.assign(
                target,
                vm.give_up(Kind.NOT_MODELLED, "what a generator is sent is not followed"),
                frame,
            )
        return None
    if isinstance(node, ast.If):
        is_true = decided(vm, condition(vm, node.test, frame))
        return (yield from _block(vm, node.body if is_true else node.orelse, frame))
    if isinstance(node, ast.For | ast.While):
        return (yield from _loop(vm, node, frame))
    if isinstance(node, ast.With):
        managers = [enter(vm, item, frame) for item in node.items]
        signal = yield from _block(vm, node.body, frame)
        for manager in reversed(managers):
            leave(vm, manager, None)
        return signal
    if isinstance(node, ast.Try):
        try:
            signal = yield from _block(vm, node.body, frame)
        except Thrown:
            if node.handlers:
                raise Undecided("a generator handles an exception") from None
            raise
        signal = signal or (yield from _block(vm, node.orelse, frame))
        return (yield from _block(vm, node.finalbody, frame)) or signal
    raise Undecided("a yield inside an expression is not followed")


def _loop(vm: Machine, node: ast.For | ast.While, frame: Frame) -> _Run:
    for item in _rounds(vm, node, frame):
        if type(item) is Gap:
            yield _any_rounds(vm, node, frame, item)
            return Signal(Jump.RETURN)
        if isinstance(node, ast.For):
            vm.assign(node.target, item, frame)
        signal = yield from _block(vm, node.body, frame)
        if signal is not None and signal.jump is not Jump.CONTINUE:
            return None if signal.jump is Jump.BREAK else signal
    return (yield from _block(vm, node.orelse, frame))


def _rounds(vm: Machine, node: ast.For | ast.While, frame: Frame) -> Iterator[Value]:
    if isinstance(node, ast.For):
        yield from iterate(vm, evaluate(vm, node.iter, frame))
        return
    start, rounds = vm.steps, 0
    while (test := condition(vm, node.test, frame)) is not False:
        rounds += 1
        is_followed = test is True and not is_spent(vm, start, rounds)
        yield (
            None if is_followed else Gap(vm.give_up(Kind.CONDITION, "a loop's length is not known"))
        )


def _any_rounds(vm: Machine, node: ast.For | ast.While, frame: Frame, gap: Gap) -> Gap:
    """What a loop of unknown length yields, if it is the last thing that its function does."""
    why = Unknown(gap.why.cause)
    sample: Found = MISSING
    join = Join(vm, None, why)

    def one_round() -> None:
        nonlocal sample
        if isinstance(node, ast.For):
            vm.assign(node.target, gap.take(), frame)
        for item in _block(vm, node.body, frame):
            item = sample_of(item)
            sample = item if sample is MISSING else join.values(sample, item)

    forks.repeat(vm, frame, why, one_round)
    assert frame.function is not None
    later = [
        each
        for each in ast.walk(frame.function.node)
        if isinstance(each, ast.Yield | ast.YieldFrom)
    ]
    is_last = all(each.lineno <= (node.end_lineno or 0) for each in later)
    return Gap(why, sample if is_last else MISSING)

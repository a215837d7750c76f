"""`for` and `while`: round by round while that is cheap, and then for any number of rounds."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Sized

from shapelint.tracing.unknown import Kind, Unknown

from . import forks
from .expressions import condition, evaluate
from .iteration import counter, is_spent, iterate, opened
from .liveness import captured, temporaries
from .machine import Machine
from .pace import Pace
from .series import another, any_of, length_of, part_of, series_of
from .subscripts import any_item
from .values import Frame, Gap, Jump, Series, Signal, Thrown, Value, View, gap_in

_FEW_ITEMS, _MOST_COUNTED = 4, 4096
_BREAK = Signal(Jump.BREAK)


def run_for(vm: Machine, node: ast.For, frame: Frame) -> Signal | None:
    source, mark = opened(vm, evaluate(vm, node.iter, frame)), len(frame.exits)
    pace, series = Pace(vm, frame), series_of(source)
    signal, example = None, None
    at_start = [(e, len(e)) for e in _growing(node, frame)] if series is not None else []
    # Such as the phases of training, each of which does something else.
    is_short = isinstance(source, list | tuple | dict | View) and _count(source) <= _FEW_ITEMS
    try:
        for done, item in enumerate(iterate(vm, source)):
            if series is not None:
                left, example = length_of(series) - done, example if type(item) is Gap else item
                is_enough = pace.is_enough(done, left) or pace.is_steady(left)
                if type(item) is Gap or (is_enough and left > 1):
                    # One that has grown by more gets items under another name too.
                    lists = [each for each, length in at_start if len(each) == length + done]
                    rest, last = part_of(series, done), None
                    if isinstance(rest, range) and left > 1 and _may_overrun(vm, node):
                        rest, last = rest[:-1], rest[-1]
                    signal = _rest_of_series(vm, node, frame, rest, example, lists)
                    if signal is None and last is not None:
                        vm.assign(node.target, last, frame)
                        signal = _round(vm, node, frame)
                    break
            elif type(item) is not Gap and not is_short and pace.is_enough():
                why = _long_loop(vm)
                if type(source) is list or type(source) is tuple:
                    item = Gap(why, any_item(vm, source, why))
                else:
                    item = Gap(why, _any_like(vm, item, why))
            if type(item) is Gap:
                signal = _any_rounds(vm, node, frame, item)
                break
            vm.assign(node.target, item, frame)
            if (signal := _round(vm, node, frame)) is not None:
                break
    except Thrown as thrown:
        signal = forks.survivor(vm, frame, Jump.BREAK, mark, thrown)
    return _finish(vm, node, frame, mark, signal)


def run_while(vm: Machine, node: ast.While, frame: Frame) -> Signal | None:
    mark, start, pace = len(frame.exits), vm.steps, Pace(vm, frame)
    signal, rounds = None, 0

    def tested_round() -> Signal | None:
        return _BREAK if condition(vm, node.test, frame) is False else _round(vm, node, frame)

    try:
        while signal is None and (test := condition(vm, node.test, frame)) is not False:
            rounds += 1
            if test is not True or pace.is_enough() or (rounds > 2 and is_spent(vm, start, rounds)):
                why = (
                    test
                    if type(test) is Unknown
                    else vm.give_up(Kind.CONDITION, "a loop's length is not known")
                )
                signal = forks.repeat(
                    vm, frame, Unknown(why.cause), tested_round, temporaries(node, frame)
                )
                break
            signal = _round(vm, node, frame)
    except Thrown as thrown:
        signal = forks.survivor(vm, frame, Jump.BREAK, mark, thrown)
    return _finish(vm, node, frame, mark, signal)


def _may_overrun(vm: Machine, loop: ast.For) -> bool:
    """Whether a model's innermost loop indexes by its counter, and is sure of its last round."""
    if not vm.tracer.scopes or any(vm.handlers) or not isinstance(loop.target, ast.Name):
        return False
    nodes = [node for each in loop.body for node in ast.walk(each)]
    if any(isinstance(e, ast.Break | ast.Return | ast.Raise | ast.For | ast.While) for e in nodes):
        return False
    keys = (node for e in nodes if isinstance(e, ast.Subscript) for node in ast.walk(e.slice))
    return any(isinstance(each, ast.Name) and each.id == loop.target.id for each in keys)


def _long_loop(vm: Machine) -> Unknown:
    return vm.give_up(Kind.VARIES, "this loop is too long to follow each round")


def _rest_of_series(
    vm: Machine, node: ast.For, frame: Frame, left: Series, example: Value, lists: list[list[Value]]
) -> Signal | None:
    """All at once, with a counter. A list that gets one item in each round keeps its length."""
    if lists:
        shared = [frame.variables.get(name) for name in captured(frame)]
        lists = [each for each in lists if not any(each is other for other in shared)]
    count = length_of(left)
    counted = [(e, len(e)) for e in lists if count <= _MOST_COUNTED and gap_in(e) is None]
    signal = _any_rounds(vm, node, frame, Gap(_long_loop(vm), any_of(vm, left, example)))
    for items, length in counted:
        if len(items) == length + 1 and type(gap := items[-1]) is Gap:
            vm.allocate(count)
            vm.touch(items)
            items[-1:] = [another(gap.item) for _ in range(count)]
    return signal


def _growing(loop: ast.For, frame: Frame) -> list[list[Value]]:
    if (names := loop.__dict__.get("appended")) is None:
        names = loop.__dict__["appended"] = _appended(loop)
    return [each for each in map(frame.variables.get, names) if type(each) is list]


def _appended(loop: ast.For) -> list[str]:
    """The names that the body uses for one `append` in every round, and for nothing else."""
    found = []
    for statement in loop.body:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"))):
                found.append(name)
    nodes = [node for each in loop.body for node in ast.walk(each)] if found else []
    if any(isinstance(each, ast.Break | ast.Continue | ast.Return | ast.Try) for each in nodes):
        return []
    uses = Counter(each.id for each in nodes if isinstance(each, ast.Name))
    return [name for name in found if uses[name] == 1]


def _any_like(vm: Machine, item: Value, why: Unknown) -> Value:
    """Of an iterator's later items we take only that a count stays a count."""
    if type(item) is tuple:
        return tuple(_any_like(vm, each, why) for each in item)
    return counter(vm) if type(item) is int else why.derived()


def _count(source: Sized | View) -> int:
    return len(source.source if isinstance(source, View) else source)


def _any_rounds(vm: Machine, node: ast.For, frame: Frame, gap: Gap) -> Signal | None:
    def one_round() -> Signal | None:
        vm.assign(node.target, gap.take(), frame)
        return _round(vm, node, frame)

    return forks.repeat(vm, frame, Unknown(gap.why.cause), one_round, temporaries(node, frame))


def _round(vm: Machine, node: ast.For | ast.While, frame: Frame) -> Signal | None:
    mark = len(frame.exits)
    try:
        signal = vm.execute(node.body, frame)
    except Thrown as thrown:
        signal = forks.survivor(vm, frame, Jump.CONTINUE, mark, thrown)
    if signal is None and len(frame.exits) == mark:
        return None
    return forks.rejoin(vm, frame, Jump.CONTINUE, mark, signal)


def _finish(
    vm: Machine, node: ast.For | ast.While, frame: Frame, mark: int, signal: Signal | None
) -> Signal | None:
    if signal is None and node.orelse:
        signal = vm.execute(node.orelse, frame)
        if signal is not None and signal.jump is not Jump.RETURN:
            # That jump is the enclosing loop's, so it must not land here.
            held = signal
            forks.rejoin(vm, frame, Jump.BREAK, mark, None)
            return held
    return forks.rejoin(vm, frame, Jump.BREAK, mark, signal)

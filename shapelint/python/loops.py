"""`for` and `while`: round by round while that is cheap, and then for any number of rounds."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator, Sized

from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Kind, Unknown

from . import forks
from .expressions import condition, evaluate
from .iteration import counter, is_spent, iterate
from .liveness import temporaries
from .machine import Machine
from .subscripts import any_item
from .values import Frame, Gap, Jump, Signal, Thrown, Value, View, gap_in

_MOST_REPEATED_CALLS, _FEW_STEPS = 16, 10_000
_FEW_ITEMS, _FEW_ROWS, _MOST_COUNTED = 4, 32, 4096
_BREAK = Signal(Jump.BREAK)


def run_for(vm: Machine, node: ast.For, frame: Frame) -> Signal | None:
    source, mark = evaluate(vm, node.iter, frame), len(frame.exits)
    pace = _Pace(vm, frame)
    signal = None
    # Such as the phases of training, each of which does something else.
    is_short = isinstance(source, list | tuple | dict | View) and _count(source) <= _FEW_ITEMS
    is_filling = type(source) is range and bool(source[_FEW_ROWS:]) and _fills(node, frame)
    try:
        for done, item in enumerate(iterate(vm, source)):
            if type(source) is range:
                left, is_past_budget = source[done:], type(item) is Gap
                is_enough = is_filling or pace.is_enough(done, left) or pace.is_steady(left)
                if is_past_budget or (is_enough and left[1:]):
                    signal = _rest_of_range(vm, node, frame, left)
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
    mark, start, pace = len(frame.exits), vm.steps, _Pace(vm, frame)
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


def _long_loop(vm: Machine) -> Unknown:
    return vm.give_up(Kind.VARIES, "a long loop is followed for any number of rounds")


def _rest_of_range(vm: Machine, node: ast.For, frame: Frame, left: range) -> Signal | None:
    """All at once, with a counter. A list that gets one item in each round keeps its length."""
    lists = [each for each in map(frame.variables.get, _appended(node)) if type(each) is list]
    counted = [
        (each, len(each)) for each in lists if not left[_MOST_COUNTED:] and gap_in(each) is None
    ]
    signal = _any_rounds(vm, node, frame, Gap(_long_loop(vm), counter(vm, left)))
    for items, length in counted:
        if len(items) == length + 1 and type(gap := items[-1]) is Gap:
            vm.allocate(len(left))
            vm.touch(items)
            items[-1:] = [_one_of(gap) for _ in left]
    return signal


def _one_of(gap: Gap) -> Value:
    item = gap.take()
    return item.alias(item.dtype) if type(item) is Array else item


def _appended(loop: ast.For) -> list[str]:
    """The names that the body uses for one `append` in every round, and for nothing else."""
    nodes = [node for each in loop.body for node in ast.walk(each)]
    if any(isinstance(each, ast.Break | ast.Continue | ast.Return | ast.Try) for each in nodes):
        return []
    uses = Counter(each.id for each in nodes if isinstance(each, ast.Name))
    found = []
    for statement in loop.body:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"))) if uses[name] == 1:
                found.append(name)
    return found


def _fills(loop: ast.For, frame: Frame) -> bool:
    """Whether it only writes into tensors, which leaves every shape as it is.

    It may keep a count of its place, and name the parts that it writes.
    """
    writes = False
    read: set[str] = set()  # a name that is read before it is set links one round to the next
    for statement in _simple_statements(loop.body):
        read |= _reads(statement)
        match statement:
            case ast.Assign([ast.Subscript(ast.Name(name))]) if (
                type(frame.variables.get(name)) is Array
            ):
                writes = True
            case ast.AugAssign(ast.Name(), ast.Add(), ast.Constant()):
                pass
            case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(old), _, ast.Constant())) if (
                name == old
            ):
                pass
            case ast.Assign([ast.Name(name)], ast.Subscript()) if name not in read:
                pass
            case _:
                return False
    return writes


def _simple_statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for each in body:
        if isinstance(each, ast.If | ast.For):
            yield from _simple_statements(each.body + each.orelse)
        else:
            yield each


def _reads(statement: ast.stmt) -> set[str]:
    names = (each for each in ast.walk(statement) if isinstance(each, ast.Name))
    return {each.id for each in names if isinstance(each.ctx, ast.Load)}


def _any_like(vm: Machine, item: Value, why: Unknown) -> Value:
    """Of an iterator's later items we take only that a count stays a count."""
    if type(item) is tuple:
        return tuple(_any_like(vm, each, why) for each in item)
    return counter(vm) if type(item) is int else why.derived()


def _count(source: Sized | View) -> int:
    return len(source.source if isinstance(source, View) else source)


class _Pace:
    """Tells when more rounds would only repeat the same work, as those of training do."""

    def __init__(self, vm: Machine, frame: Frame) -> None:
        self._vm, self._frame, self._start = vm, frame, vm.steps
        self._passes, self._calls = vm.backward_passes, vm.repeated_calls
        self._marks: list[tuple[int, int, int]] = []  # at the start of the last rounds

    def is_steady(self, left: range) -> bool:
        """Whether two rounds did the same to the same shapes, and the rest would cost much."""
        vm = self._vm
        self._marks = [*self._marks[-2:], (vm.tracer.work, vm.layers_made, vm.steps)]
        if len(self._marks) < 2:
            return False
        (work, layers, steps), (work_now, layers_now, _) = self._marks[-2:]
        done = work_now - work
        # What was steady once is so again, as an inner loop is.
        is_same = done in vm.steady_work or (
            len(self._marks) > 2 and done == work - self._marks[0][0]
        )
        is_costly = (vm.steps - steps) * len(left[:_FEW_STEPS]) > _FEW_STEPS // 4
        if is_steady := bool(done) and is_same and layers == layers_now and is_costly:
            vm.steady_work.add(done)
        return is_steady

    def is_enough(self, done: int = 0, left: range = range(0)) -> bool:
        """A loop that is bound to be cut short before the rounds that are `left` is cut now."""
        vm, scale = self._vm, 1 + len(left[1:_FEW_STEPS]) / done if done else 1
        calls, steps = vm.repeated_calls - self._calls, vm.steps - self._start
        is_repetitive = calls * scale > (1 if steps * scale > _FEW_STEPS else _MOST_REPEATED_CALLS)
        return vm.backward_passes > self._passes or is_repetitive or forks.is_crowded(self._frame)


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

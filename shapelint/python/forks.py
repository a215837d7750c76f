"""Following both ways from a condition that is not decided, and joining them again.

There is one state, changed in place. A path is set aside by opening a journal, which then holds
what undoes every later write; it is joined by merging that journal into the state.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import TypeAlias

from shapelint.tracing.operation import Conditional
from shapelint.tracing.recorder import Dim
from shapelint.tracing.unknown import Cause, Kind, OnSizes, Undecided, Unknown

from .fingerprints import outline
from .joins import Join, blank, overwrite
from .machine import Machine, words_of
from .short_batches import assume_false, at_first_batch, skips_batch
from .values import Exit, Frame, Instance, Journal, Jump, Signal, Thrown, Value

Arm: TypeAlias = Callable[[], Signal | None]
Test: TypeAlias = Dim | Unknown

HIDDEN = -1  # as the depth of a conditional node
_FEW_ROUNDS, _MOST_ROUNDS = 2, 6
_MOST_EXITS = 40


def open_journal(vm: Machine) -> Journal:
    journal: Journal = {}
    vm.journals.append(journal)
    return journal


def close(vm: Machine, journal: Journal) -> None:
    vm.journals[:] = [each for each in vm.journals if each is not journal]


def restore(vm: Machine, journal: Journal) -> None:
    """Go back to the state that `journal` holds, and close it."""
    close(vm, journal)
    for container, before in journal.values():
        if before is not None:
            overwrite(vm, container, before)


def fork(
    vm: Machine, frame: Frame, test: Test, first: Arm, second: Arm, is_linked: bool = False
) -> Signal | None:
    """Evaluate `first` as if `test` held and `second` as if not.

    `is_linked` says that the choice was made earlier, with others that we no longer tell apart.
    """
    is_ordinary = not is_linked and goes_either_way(test)
    outer, depth = vm.condition, vm.open_conditions
    vm.condition = outer if is_ordinary else (test, frame, frame.node)
    try:
        return _both_ways(vm, frame, test, first, second, is_ordinary)
    finally:
        if vm.open_conditions <= depth:  # else one way has left, and what follows hangs on it
            vm.condition = outer


def goes_either_way(test: Test | bool) -> bool:
    """In ordinary runs, as a test on the number of a round does."""
    return type(test) is Unknown and test.cause.kind is Kind.VARIES


def _both_ways(
    vm: Machine, frame: Frame, test: Test, first: Arm, second: Arm, is_ordinary: bool
) -> Signal | None:
    condition = test if type(test) is Dim else None
    opposite = None if condition is None else vm.tracer.compute("not", condition)
    start, mark = open_journal(vm), len(vm.tracer.conditional)
    taken = None if condition is None else at_first_batch(vm, condition)
    try:
        one = _attempt(vm, frame, condition, first)
    except Thrown as thrown:
        restore(vm, start)
        _settle(vm, mark, is_ordinary, is_taken=taken is True)
        _rule_out(vm, opposite, thrown)
        return second()
    except BaseException:
        close(vm, start)
        raise
    earlier = _settle(vm, mark, is_ordinary, is_taken=taken is True)
    aside, mark = open_journal(vm), len(vm.tracer.conditional)
    restore(vm, start)
    try:
        other = _attempt(vm, frame, opposite, second)
    except Thrown as thrown:
        restore(vm, aside)
        _rule_out(vm, condition, thrown)
        return one
    except BaseException:
        close(vm, aside)
        raise
    finally:
        _settle(vm, mark, is_ordinary, earlier, taken is False)
    return join(vm, frame, aside, test, one, other, is_ordinary)


def _settle(
    vm: Machine,
    mark: int,
    is_ordinary: bool,
    earlier: Sequence[Conditional] = (),
    is_taken: bool = False,
) -> list[Conditional]:
    """Judge an arm's nodes by its condition, and give those that hang on no other.

    A condition that goes either way in ordinary runs hides nothing. Nor does any hide what both
    ways share: a failure, or the very same operations. An arm that `is_taken` at least once fails
    for certain, though what it demands of sizes need not hold where it is not.
    """
    depth = vm.open_conditions
    own = [each for each in vm.tracer.conditional[mark:] if each.depth == depth + 1]
    failures = [[each for each in arm if each.fails] for arm in (earlier, own)]
    if is_ordinary:
        shown = own
    elif _are_alike(earlier, own):
        shown = [*earlier, *own]
    else:
        shown = [*failures[0], *failures[1]] if all(failures) else failures[1] if is_taken else []
    for each in own:  # no condition further out can uncover what this one hides
        each.depth = HIDDEN
    for each in shown:
        each.depth = depth
    return own


def _are_alike(first: Sequence[Conditional], second: Sequence[Conditional]) -> bool:
    """An arm that is itself a choice does the same once for each of its ways."""
    if not first or not second or len(second) % len(first):
        return False
    pairs = ((one.node, other.node) for one, other in zip(cycle(first), second))
    return all((a.op, a.inputs, a.attributes) == (b.op, b.inputs, b.attributes) for a, b in pairs)


def choose(
    vm: Machine,
    frame: Frame,
    test: Test,
    first: Callable[[], Value],
    second: Callable[[], Value],
    is_linked: bool = False,
) -> Value:
    """`first() if test else second()`."""
    arms = (lambda: Signal(Jump.RETURN, first()), lambda: Signal(Jump.RETURN, second()))
    signal = fork(vm, frame, test, *arms, is_linked)
    assert signal is not None
    return signal.value


def _attempt(vm: Machine, frame: Frame, condition: Dim | None, arm: Arm) -> Signal | None:
    outer = frame.conditions
    frame.conditions = (*outer, condition)
    vm.open_conditions += 1
    try:
        return arm()
    finally:
        frame.conditions = outer
        vm.open_conditions -= 1


def _rule_out(vm: Machine, needed: Dim | None, thrown: Thrown) -> None:
    """One way raises, so the other is taken. On sizes, that is a contract of the author's."""
    vm.unknown_calls += 1
    if needed is not None and thrown.place is not None:
        state_contract(vm, needed, thrown)


def state_contract(vm: Machine, holds: Value, thrown: Thrown, sides: str = "") -> None:
    error = thrown.value
    if type(error) is not Instance or vm.is_caught(error.cls):
        return
    vm.tracer.contract(holds, error.cls.name, words_of(error), thrown.place, sides)


def join(
    vm: Machine,
    frame: Frame,
    aside: Journal,
    test: Test,
    one: Signal | None,
    other: Signal | None,
    is_ordinary: bool = False,
) -> Signal | None:
    """Join the path set `aside`, which ended in `one` where `test` held, with the present one."""
    condition = test if type(test) is Dim else None
    if _reach(one) == _reach(other):
        close(vm, aside)
        on_data = test.detail if type(test) is Unknown else None
        joiner = Join(vm, on_data.test if type(on_data) is OnSizes else condition, _why(vm, test))
        joiner.state(aside)
        return one and other and Signal(one.jump, joiner.values(one.value, other.value))
    if _reach(one) < _reach(other):
        present = open_journal(vm)
        restore(vm, aside)
        aside, one, other = present, other, one
        condition = None if condition is None else vm.tracer.compute("not", condition)
    assert one is not None
    if condition is not None and skips_batch(vm, frame, one, condition):
        # What follows runs only for the other batches, which are the ordinary ones.
        assume_false(vm, condition)
        test, condition, is_ordinary = vm.give_up(Kind.VARIES, "a batch may be short"), None, True
    _leave_early(vm, frame, one, aside, condition, _why(vm, test) if is_ordinary else None)
    return other


def _leave_early(
    vm: Machine,
    frame: Frame,
    signal: Signal,
    aside: Journal,
    test: Dim | None,
    varies: Unknown | None,
) -> None:
    tests = [*frame.conditions, test]
    is_on_sizes = all(each is not None for each in tests)
    condition = vm.tracer.compute("and", *tests) if is_on_sizes else None
    # After a guard clause, what follows is the function's one real way. After a second result
    # it is one of two, and may be wrong for the input that takes the other.
    weight = int(varies is None and (test is not None or signal.value is not None))
    vm.open_conditions, mark = vm.open_conditions + weight, len(vm.tracer.conditional)
    frame.exits.append(
        Exit(signal, aside, varies if condition is None else condition, weight, mark)
    )


def rejoin(vm: Machine, frame: Frame, jump: Jump, mark: int, now: Signal | None) -> Signal | None:
    """Take back the paths that have left by `jump` since `frame.exits` had `mark` entries."""
    landed = None if jump is not Jump.RETURN else Signal(jump)
    if now is None or (now.jump is jump and landed is None):
        now = landed
    for waiting in reversed(_take(vm, frame, jump, mark)):
        test = _why(vm, None) if waiting.condition is None else waiting.condition
        now = join(vm, frame, waiting.journal, test, landed and waiting.signal, now)
    return now


def survivor(vm: Machine, frame: Frame, jump: Jump, mark: int, thrown: Thrown) -> Signal:
    """The present path raised; go on with one that had left by `jump`, or else raise too."""
    waiting = next(
        (each for each in reversed(frame.exits[mark:]) if each.signal.jump is jump), None
    )
    if waiting is None:
        raise thrown
    frame.exits[:] = [each for each in frame.exits if each is not waiting]
    _close_conditions(vm, [waiting])
    vm.unknown_calls += 1
    restore(vm, waiting.journal)
    return waiting.signal


def abandon(vm: Machine, frame: Frame) -> None:
    _close_conditions(vm, frame.exits)
    for waiting in frame.exits:
        close(vm, waiting.journal)
    frame.exits.clear()


def is_crowded(frame: Frame) -> bool:
    return len(frame.exits) > _MOST_EXITS


def repeat(
    vm: Machine,
    frame: Frame,
    why: Unknown,
    one_round: Arm,
    temporaries: frozenset[str] = frozenset(),
) -> Signal | None:
    """Run a loop's body any number of times: until the next round would start as this one did."""
    joiner = Join(vm, None, why, is_widening=True)
    vm.tracer.loop_depth += 1
    earlier: list[object] = []
    first: object = None
    try:
        for number in range(_MOST_ROUNDS):
            before, mark, work = open_journal(vm), len(vm.tracer.conditional), vm.tracer.work
            try:
                signal = one_round()
            except Thrown:
                if vm.tracer.has_error:  # the state without a round is not what follows it
                    close(vm, before)
                    raise
                restore(vm, before)  # so the loop does not go round, or nothing follows it
                vm.unknown_calls += 1
                return None
            except BaseException:
                close(vm, before)
                raise
            if signal is not None:
                return join(vm, frame, before, why, None, signal)
            close(vm, before)
            changed = joiner.state(before)
            old = before.get(id(frame.variables), (None, None))[1] or {}
            if all(frame.variables.get(k) is v for k, v in old.items() if k not in temporaries):
                changed = [each for each in changed if each is not frame.variables]
            # A list that each round makes anew is another object, though no less is known of it.
            outlines = [outline(vm, each) for each in changed] if number >= _FEW_ROUNDS else []
            if not changed or (outlines and outlines == earlier):
                vm.settled_rounds.update([first] if number == 1 and first else [])
                break
            # An inner loop need not show again that a first round like this one is enough.
            is_sound = not any(each.fails for each in vm.tracer.conditional[mark:])
            if not number and is_sound and work != vm.tracer.work:
                first = temporaries, vm.tracer.work - work, len(changed)
                if first in vm.settled_rounds:
                    break
            earlier = outlines
            # A condition on a counter may belong with a state that later rounds have yet to bring.
            del vm.tracer.conditional[mark:]
            for container in changed if number == _MOST_ROUNDS - 1 else ():
                blank(vm, container, why)
    finally:
        vm.tracer.loop_depth -= 1
    return None


def _take(vm: Machine, frame: Frame, jump: Jump, mark: int) -> list[Exit]:
    taken = [each for each in frame.exits[mark:] if each.signal.jump is jump]
    frame.exits[mark:] = [each for each in frame.exits[mark:] if each.signal.jump is not jump]
    _close_conditions(vm, taken)
    return taken


def _close_conditions(vm: Machine, exits: Sequence[Exit]) -> None:
    """What came after an early exit stays hidden by its condition."""
    vm.open_conditions -= sum(each.weight for each in exits)
    marks = [each.mark for each in exits if each.weight]
    for each in vm.tracer.conditional[min(marks) :] if marks else ():
        each.depth = HIDDEN if each.depth > vm.open_conditions else each.depth


def _reach(signal: Signal | None) -> int:
    return 0 if signal is None else int(signal.jump.value)


def _why(vm: Machine, test: Test | None) -> Unknown:
    if type(test) is Unknown:
        return Unknown(test.cause)
    if test is None:
        return vm.give_up(Kind.CONDITION, "a condition is not decided, and the two ways disagree")
    reason = f"{test} is not decided, and the two ways disagree"
    return vm.undecided(Undecided(Cause(reason, "give the sizes with --input or --dim")))

"""Telling when more rounds of a loop would only repeat its work, as those of training do."""

from __future__ import annotations

from . import forks
from .machine import Machine
from .values import Frame

_MOST_REPEATED_CALLS, _FEW_STEPS = 16, 10_000
_WORTH_SAVING = 2000  # steps
_STEPS_PER_RECORD = 30  # what a node costs later, in the analysis and the account


class Pace:
    def __init__(self, vm: Machine, frame: Frame) -> None:
        self._vm, self._frame, self._start = vm, frame, vm.steps
        self._passes, self._calls = vm.backward_passes, vm.repeated_calls
        self._marks: list[tuple[int, int, int]] = []  # at the start of the last rounds

    def is_steady(self, left: int) -> bool:
        """Whether two rounds did the same to the same shapes, and the rest would cost much."""
        vm = self._vm
        cost = vm.steps + _STEPS_PER_RECORD * len(vm.tracer.records)
        self._marks = [*self._marks[-2:], (vm.tracer.work, vm.layers_made, cost)]
        if len(self._marks) < 2:
            return False
        (work, layers, before), (work_now, layers_now, _) = self._marks[-2:]
        done = work_now - work
        # What was steady once is so again, as an inner loop is.
        is_same = done in vm.steady_work or (
            len(self._marks) > 2 and done == work - self._marks[0][0]
        )
        is_costly = (cost - before) * (left - 1) > _WORTH_SAVING
        if is_steady := bool(done) and is_same and layers == layers_now and is_costly:
            vm.steady_work.add(done)
        return is_steady

    def is_enough(self, done: int = 0, left: int = 0) -> bool:
        """A loop that is bound to be cut short before the rounds that are `left` is cut now."""
        vm, scale = self._vm, 1 + (left - 1) / done if done else 1
        calls, steps = vm.repeated_calls - self._calls, vm.steps - self._start
        is_repetitive = calls * scale > (1 if steps * scale > _FEW_STEPS else _MOST_REPEATED_CALLS)
        return vm.backward_passes > self._passes or is_repetitive or forks.is_crowded(self._frame)

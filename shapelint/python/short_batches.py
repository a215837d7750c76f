"""Conditions on the size of a loader's batch, which is full but for the last."""

from __future__ import annotations

from shapelint.symbolic import Predicate, substitute_in
from shapelint.tracing.recorder import Dim, tensors_read_by

from .machine import Machine
from .values import Frame, Jump, Signal


def at_first_batch(vm: Machine, test: Dim) -> bool | None:
    """None unless the size of that batch decides it."""
    if not isinstance(test.value, Predicate):
        return None
    sizes = vm.tracer.first_batches
    given = {each: sizes[each.name] for each in test.value.symbols if each.name in sizes}
    holds = substitute_in(test.value, given)
    return holds if type(holds) is bool else None


def skips_batch(vm: Machine, frame: Frame, signal: Signal, test: Dim) -> bool:
    """Whether a loop leaves a round for the size of a loader's batch, as for a short one."""
    symbols = test.value.symbols if isinstance(test.value, Predicate) else ()
    is_on_batch = bool(symbols) and all(vm.tracer.titles.get(e.name) == "N" for e in symbols)
    return is_on_batch and signal.jump is not Jump.RETURN and not frame.conditions


def assume_false(vm: Machine, test: Dim) -> None:
    """And that no batch is larger than the first, so that one which is not short is full."""
    tracer = vm.tracer
    tracer.guard(Dim(tracer, False, test.formula))
    for size in (each for name in tensors_read_by(test) for each in tracer.tensor(name).shape):
        if (first := tracer.first_batches.get(str(size))) is not None:
            tracer.guard(Dim(tracer, True, (size <= first).formula))

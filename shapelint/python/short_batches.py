"""A loop that passes over a loader's short batch is followed at the others."""

from __future__ import annotations

from shapelint.graph.formula import tensors_in
from shapelint.symbolic import Predicate
from shapelint.tracing.recorder import Dim

from .machine import Machine
from .values import Frame, Jump, Signal


def skips_batch(vm: Machine, frame: Frame, signal: Signal, test: Dim) -> bool:
    """Whether a loop leaves a round for the size of a loader's batch, as for a short one."""
    symbols = test.value.symbols if isinstance(test.value, Predicate) else ()
    is_on_batch = bool(symbols) and all(vm.tracer.titles.get(e.name) == "N" for e in symbols)
    return is_on_batch and signal.jump is not Jump.RETURN and not frame.conditions


def assume_false(vm: Machine, test: Dim) -> None:
    """And that no batch is larger than the first, so that one which is not short is full."""
    tracer = vm.tracer
    tracer.guard(Dim(tracer, False, test.formula))
    for size in (each for name in tensors_in(test.formula) for each in tracer.tensor(name).shape):
        if (first := tracer.first_batches.get(str(size))) is not None:
            tracer.guard(Dim(tracer, True, (size <= first).formula))

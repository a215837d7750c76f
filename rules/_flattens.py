"""Telling the errors that a flatten is involved in from other reshapes and products."""

from __future__ import annotations

from shapelint.plugin import Failure, Fault, Projects, Reshapes, Step


def flatten_at_fault(failure: Failure) -> Step | None:
    """The flatten that fails, or whose output a dense layer refuses."""
    if failure.violation.fault is Fault.RESHAPE:
        return failure.step if _flattened_rank(failure.step) == 2 else None
    if not isinstance(failure.step.fact, Projects):
        return None
    flattens = (step for step in failure.upstream if _flattened_rank(step) in (1, 2))
    return next((step for step in flattens if not _regroups(step)), None)


def _regroups(step: Step) -> bool:
    """Of three axes it makes a row of each item, or it is a library's joining of heads."""
    before, after = step.input_shape() or (), step.shape or ()
    keeps_rows = len(after) == 2 and before[1] != 1 and before[-1] == after[-1]
    return len(before) == 3 and (keeps_rows or step.node.origin.inside is not None)


def _flattened_rank(step: Step) -> int | None:
    """The rank to which `step` reshapes a feature map, if it does."""
    if not isinstance(step.fact, Reshapes) or len(step.input_shape() or ()) < 3:
        return None
    return len(step.fact.target or step.shape or ())

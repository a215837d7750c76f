"""Telling the errors that a flatten is involved in from other reshapes and products."""

from __future__ import annotations

from shapelint.plugin import Failure, Fault, Projects, Reshapes, Step


def flatten_at_fault(failure: Failure) -> Step | None:
    """The flatten that fails, or whose output a dense layer refuses."""
    if failure.violation.fault is Fault.RESHAPE:
        return failure.step if _flattens(failure.step) else None
    if not isinstance(failure.step.fact, Projects):
        return None
    return next(filter(_flattens, failure.upstream), None)


def _flattens(step: Step) -> bool:
    if not isinstance(step.fact, Reshapes):
        return False
    return len(step.input_shape() or ()) > 2 and len(step.fact.target or step.shape or ()) == 2

"""Shapes that somebody states: the user's `expect`, and those recorded in a file."""

from __future__ import annotations

from shapelint.graph import DeclaredShape
from shapelint.symbolic import Size, equal

from .analysis import Fault
from .inputs import identifier
from .op import Op
from .tensor import UNKNOWN, Shape, Tensor, write_shape


def check_expectation(op: Op, expect: DeclaredShape) -> None:
    shape = op.step.shape
    if shape is None:
        return

    def message() -> str:
        pairs = zip(expect, shape if len(shape) == len(expect) else expect, strict=True)
        wanted = [size if dim is None else dim for dim, size in pairs]
        return f"gives {write_shape(shape)}, but {write_shape(wanted)} is expected"

    if not op.require(len(shape) == len(expect), Fault.EXPECTATION, message):
        op.step.doubted = UNKNOWN
        return
    sizes = list(shape)
    for axis, expected in enumerate(_sizes(op, expect)):
        actual = shape[axis]
        if expected is not None and not op.require(
            equal(actual, expected), Fault.EXPECTATION, message, actual=actual, expected=expected
        ):
            sizes[axis] = op.doubt()
    if op.step.violations:
        # Whatever was sized for the expected shape would fail next, from the same cause.
        op.step.doubted = op.step.outputs[0]._replace(shape=tuple(sizes), values=None)


def stand_in(op: Op, output: str) -> Tensor:
    """What the file records for an output of an operator that has no rule."""
    recorded = op.propagator.recorded(output)
    shape: Shape | None = None
    if recorded is not None:
        shape = tuple(op.unknown() if size is None else size for size in _sizes(op, recorded))
    return UNKNOWN._replace(shape=shape)


def _sizes(op: Op, shape: DeclaredShape) -> list[Size | None]:
    """A name counts where an input has it too; any other says no more than None does."""
    names = op.propagator.scenario.names
    return [
        (dim if dim >= 0 else None) if isinstance(dim, int) else names.get(identifier(dim or "?"))
        for dim in shape
    ]

"""Operators that fold some axes of a tensor away."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from shapelint.graph import WindowKind
from shapelint.symbolic import Assumptions, product

from .. import elements
from ..arrays import Values, transposed
from ..facts import PoolsAll
from ..op import Op, Undetermined
from ..registry import Result, shape_rule
from ..tensor import Element, Tensor
from .reshaping import without_unknown_axes

_FOLDS: dict[str, Callable[[Element, Element, Assumptions], Element]] = {
    "ReduceMax": lambda a, b, known: elements.extreme(a, b, True, known),
    "ReduceMin": lambda a, b, known: elements.extreme(a, b, False, known),
    "ReduceProd": lambda a, b, _: elements.multiply(a, b),
    "ReduceSum": lambda a, b, _: elements.add(a, b),
}
_UNTRACKED = (
    "ReduceL1",
    "ReduceL2",
    "ReduceLogSum",
    "ReduceLogSumExp",
    "ReduceMean",
    "ReduceSumSquare",
)
# Exporters write a global pool as one of these over the spatial axes.
_POOLS = {"ReduceMean": WindowKind.AVERAGE_POOL, "ReduceMax": WindowKind.MAX_POOL}


@shape_rule(*_FOLDS, *_UNTRACKED)
def reduction(op: Op) -> Result:
    source, shape, keeps = op.input(0), op.shape(), op.integer("keepdims", 1) == 1
    try:
        stated = op.integers_in(1) if op.has(1) else op.integers("axes", ())
    except Undetermined:
        if keeps:
            return tuple(1 if size == 1 else op.unknown_from(1) for size in shape)
        return without_unknown_axes(op, shape)
    if not stated and op.integer("noop_with_empty_axes", 0) == 1:
        return shape
    axes = sorted({op.axis(axis, len(shape)) for axis in stated} or range(len(shape)))
    spatial = [*range(2, len(shape))], [*range(1, len(shape) - 1)]
    if op.node.op in _POOLS and len(shape) > 3 and axes in spatial:
        op.note(PoolsAll(_POOLS[op.node.op], tuple(axes)))
    result = tuple(
        1 if axis in axes else size for axis, size in enumerate(shape) if keeps or axis not in axes
    )
    if not source.values or op.node.op not in _FOLDS:
        return result
    return Tensor(result, source.dtype, _folded(op, axes))


def _folded(op: Op, axes: list[int]) -> Values | None:
    source, shape = op.input(0), op.shape()
    kept = [axis for axis in range(len(shape)) if axis not in axes]
    values, length = transposed(source, kept + axes), product(shape[axis] for axis in axes)
    if values is None or not isinstance(length, int):
        return None

    def fold(left: Element, right: Element) -> Element:
        value = _FOLDS[op.node.op](left, right, op.propagator.assumptions)
        return elements.rounded(value, source.dtype)

    return tuple(reduce(fold, values[at : at + length]) for at in range(0, len(values), length))

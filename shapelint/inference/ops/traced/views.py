"""Rearranging a tensor as PyTorch and NumPy do, with sizes that the source computed."""

from __future__ import annotations

from shapelint.graph import DType
from shapelint.graph.formula import compute
from shapelint.symbolic import Expression, Predicate, Size, Source, any_of, at_least, equal, product

from ...analysis import Fault, Place
from ...arrays import span_of, stretched
from ...facts import Resizes
from ...op import Op, Undetermined
from ...registry import Result
from ...tensor import Tensor, write_shape, write_size
from ...traits import Trait
from ..reshaping import reshape
from .formulas import size_of, traced_rule, value_of


@traced_rule("View", traits=Trait.RESHAPES | Trait.ADDS_AXIS | Trait.REARRANGES)
def view(op: Op) -> Result:
    source = op.input(0)
    formulas = op.attribute("sizes", tuple)
    target = [size_of(op, each) for each in formulas]
    if source.shape is None:
        op.unchecked()
        return tuple(op.unknown() if size == -1 else size for size in target)
    if any(value_of(op, each) is None for each in formulas):
        op.unchecked()
    shape = reshape(op, source.shape, target)
    is_whole = source.values is not None and product(shape) == len(source.values)
    return Tensor(shape, source.dtype, source.values if is_whole else None, source.span)


@traced_rule("Stretch", traits=Trait.EXPANDS | Trait.REARRANGES)
def stretch(op: Op) -> Result:
    """`expand`: only an axis of 1 grows, and -1 keeps an axis as it is."""
    source, target = op.input(0), [size_of(op, each) for each in op.attribute("sizes", tuple)]
    if source.shape is None:
        op.unchecked()
        return tuple(op.unknown() if size == -1 else size for size in target)
    shape, new = source.shape, len(target) - len(source.shape)
    message = f"cannot expand {write_shape(shape)} to {write_shape(target)}"
    if new < 0 or -1 in target[:new] or any(isinstance(n, int) and n < -1 for n in target):
        op.fail(Fault.SHAPE, message)
    for axis, size in enumerate(shape):
        wanted = target[new + axis] = size if target[new + axis] == -1 else target[new + axis]
        holds = any_of([equal(size, wanted), equal(size, 1)])
        if not op.require(
            holds, Fault.SHAPE, message, Place(0, axis), actual=size, expected=wanted
        ):
            target[new + axis] = op.doubt()
    values = None if op.step.violations else stretched(source, tuple(target))
    return Tensor(tuple(target), source.dtype, values, span_of(source))


@traced_rule("SqueezeOnes", traits=Trait.REARRANGES)
def squeeze_ones(op: Op) -> Result:
    """Drops those of `axes`, or of all axes, that are 1."""
    source, shape = op.input(0), op.shape()
    axes = op.axes(op.integers("axes", tuple(range(len(shape)))), max(len(shape), 1))
    kept = []
    for axis, size in enumerate(shape):
        is_one = axis in axes and op.decide(equal(size, 1))
        if isinstance(is_one, Predicate):
            # The rank would hang on the size, so what follows is for the sizes above 1.
            if not all(symbol.source is Source.INPUT for symbol in is_one.symbols):
                raise Undetermined
            op.require(at_least(size, 2), Fault.GUARD, "drops an axis at these sizes")
        if is_one is not True:
            kept.append(size)
    return Tensor(tuple(kept), source.dtype, source.values, source.span)


@traced_rule("Interpolate")
def interpolate(op: Op) -> Result:
    """The last axes get `sizes`, or are multiplied by `scales` and rounded down."""
    stated = op.attribute("sizes", tuple, ()) or op.attribute("scales", tuple)
    shape = op.shape(0, rank=len(stated) + 2)
    op.note(Resizes(tuple(range(2, len(shape)))))
    sizes = []
    for axis, formula in enumerate(stated, 2):
        size = (
            size_of(op, formula) if "sizes" in op.attributes else _scaled(op, shape[axis], formula)
        )
        message = f"shrinks axis {axis} from {write_size(shape[axis])} to nothing"
        fits = op.require(at_least(size, 1), Fault.WINDOW, message, Place(0, axis))
        sizes.append(size if fits else op.doubt())
    return (*shape[:2], *sizes)


def _scaled(op: Op, size: Size, formula: float) -> Size:
    scale, known = value_of(op, formula), op.propagator.assumptions
    try:
        result = (
            None if scale is None else compute("floor", [compute("*", [size, scale], known)], known)
        )
    except ArithmeticError:
        result = None
    return result if isinstance(result, int | Expression) else op.unknown()


@traced_rule("Count", traits=Trait.READS_SHAPE)
def count(op: Op) -> Result:
    """`arange` over integers, from the formulas `start`, `stop` and `step`."""
    start, stop, step = (size_of(op, each) for each in op.attribute("range", tuple))
    if not isinstance(step, int):
        return (op.unknown(),)
    distance = (stop - start) * (1 if step > 0 else -1)
    message = f"cannot count from {write_size(start)} to {write_size(stop)} by {step}"
    if step == 0 or not (
        op.flag("may_be_reversed") or op.require(at_least(distance, 0), Fault.SHAPE, message)
    ):
        op.fail(Fault.SHAPE, message)
    length = (op.maximum(distance, 0) + abs(step) - 1) // abs(step)
    last = start + (length - 1) * step
    is_small = isinstance(length, int) and length <= 256
    values = tuple(start + at * step for at in range(length)) if is_small else None  # type: ignore[arg-type]
    return Tensor((length,), DType.INT64, values, (start, last) if step > 0 else (last, start))


@traced_rule("DataDependent")
def data_dependent(op: Op) -> Result:
    """As `Shaped`, where a size of None is one that the values decide."""
    formulas = op.attribute("sizes", tuple)
    free = op.data_dependent()
    return Tensor(
        tuple(free if each is None else size_of(op, each) for each in formulas), DType.UNKNOWN
    )

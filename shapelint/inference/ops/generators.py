"""Operators that make a tensor out of shapes and attributes."""

from __future__ import annotations

import math

from shapelint.graph import Constant, DType
from shapelint.graph import dtype as types
from shapelint.symbolic import Expression, Size, at_least, ceil_divide, product

from .. import elements
from ..analysis import Fault
from ..arrays import trackable
from ..op import Op
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Basis, Element, Tensor, write_size
from ..traits import Trait
from .formulas import size_of
from .reshaping import sizes_for_shape

_LITERAL_TYPES = {"int": types.INT64, "float": types.FLOAT, "string": types.STRING}


@shape_rule("Constant")
def constant(op: Op) -> Result:
    for name, value in op.attributes.items():
        if isinstance(value, Constant):
            return Tensor(*value)
        if dtype := _LITERAL_TYPES.get(name.removeprefix("value_").removesuffix("s")):
            values = value if isinstance(value, tuple) else (value,)
            shape = (len(values),) if isinstance(value, tuple) else ()
            is_tracked = trackable(shape) is not None and all(
                isinstance(x, int | float) for x in values
            )
            return Tensor(shape, dtype, values if is_tracked else None)
    return op.fail(Fault.SHAPE, "holds no value")


@shape_rule("ConstantOfShape")
def constant_of_shape(op: Op) -> Result:
    shape = sizes_for_shape(op, 0)
    _, dtype, values, _ = op.attribute("value", Constant, Constant((1,), types.FLOAT, (0.0,)))
    fill, sizes = (values or (None,))[0], trackable(shape)
    span = (fill, fill) if isinstance(fill, int) and dtype in types.INTEGERS else None
    return Tensor(shape, dtype, None if sizes is None else (fill,) * math.prod(sizes), span)


@shape_rule("Shape", traits=Trait.READS_SHAPE)
def shape_op(op: Op) -> Result:
    shape = op.input(0).shape
    if shape is None:
        return Tensor((op.unknown(),), types.INT64, basis=Basis.SHAPES)
    if op.attributes:
        shape = shape[op.integer("start", 0) : op.optional_integer("end")]
    return Tensor((len(shape),), types.INT64, shape, basis=Basis.SHAPES)


@shape_rule("Size", traits=Trait.READS_SHAPE)
def size_op(op: Op) -> Result:
    shape = op.input(0).shape
    return Tensor((), types.INT64, None if shape is None else (product(shape),), basis=Basis.SHAPES)


@shape_rule("Range")
def range_op(op: Op) -> Result:
    start, limit, step = ((op.input(index).values or (None,))[0] for index in range(3))
    if step == 0:
        op.fail(Fault.SHAPE, "has a step of 0")
    length = _range_length(op, start, limit, step)
    if length is None:
        return (op.unknown_from(0, 1, 2),)
    if not isinstance(start, int | Expression) or not isinstance(step, int):
        return (length,)
    last = start + (length - 1) * step
    sizes = trackable((length,))
    values = None if sizes is None else tuple(start + i * step for i in range(sizes[0]))
    return Tensor(
        (length,), op.input(0).dtype, values, (start, last) if step > 0 else (last, start)
    )


def _range_length(op: Op, start: Element, limit: Element, step: Element) -> Size | None:
    known = op.propagator.assumptions
    distance = elements.add(limit, elements.negative(start))
    length: Element
    if isinstance(distance, int | Expression) and isinstance(step, int):
        length = ceil_divide(distance if step > 0 else -distance, abs(step))
    elif isinstance(distance, int | Expression) and isinstance(step, Expression):
        length = ceil_divide(distance, step) if op.decide(at_least(step, 1)) is True else None
    else:
        steps = elements.to_whole(elements.divide(distance, step, known), upward=True)
        length = elements.cast(steps, types.INT64, known)
    if not isinstance(length, int | Expression):
        return None
    return length if op.decide(at_least(length, 0)) is True else op.maximum(length, 0)


@layer_rule("Count", traits=Trait.READS_SHAPE)
def count_op(op: Op) -> Result:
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

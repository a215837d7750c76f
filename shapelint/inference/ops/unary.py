"""Operators that keep their input's shape."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import accumulate

from shapelint.graph import dtype as types
from shapelint.symbolic import Assumptions, Expression, Predicate, negate

from .. import elements
from ..analysis import Fault
from ..op import Op
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Element, Tensor
from ..traits import Trait
from .joining import broadcast_shapes, stretch_to

_UNTRACKED = """
    Acos Acosh Asin Asinh Atan Atanh BitwiseNot Celu Cos Cosh Elu Erf Gelu
    HardSwish LeakyRelu Log Mish Selu Shrink Sin Sinh Softplus Softsign Swish Tan
    Tanh ThresholdedRelu Expm1 Log1p MemcpyFromHost MemcpyToHost Affine ImageScaler
    ParametricSoftplus Scale ScaledTanh
"""


def _zero_like(value: Element) -> Element:
    return 0 if isinstance(value, int | Expression) else 0.0


def _sign(value: Element, known: Assumptions) -> Element:
    if not isinstance(value, int | Expression):
        return None
    return known.ranges.minimum(known.ranges.maximum(value, -1), 1)


_TRACKED: dict[str, Callable[[Element, Assumptions], Element]] = {
    "Abs": lambda x, known: elements.extreme(x, elements.negative(x), True, known),
    "Ceil": lambda x, _: elements.to_whole(x, upward=True),
    "Floor": lambda x, _: elements.to_whole(x, upward=False),
    "Neg": lambda x, _: elements.negative(x),
    "Not": lambda x, _: negate(x) if isinstance(x, bool | Predicate) else None,
    "Reciprocal": lambda x, known: elements.divide(1.0, x, known),
    "Relu": lambda x, known: elements.extreme(x, _zero_like(x), True, known),
    "Round": lambda x, _: float(round(x)) if isinstance(x, float) and math.isfinite(x) else None,
    "Sign": _sign,
    "Sqrt": lambda x, _: math.sqrt(x) if isinstance(x, float) and x >= 0 else None,
}


@shape_rule(*_UNTRACKED.split())
@shape_rule("Exp", "HardSigmoid", "Sigmoid", traits=Trait.NEVER_NEGATIVE)
def same_shape(op: Op) -> Result:
    return op.input(0).shape


@shape_rule(*_TRACKED)
@shape_rule("Abs", "Relu", traits=Trait.NEVER_NEGATIVE)
@shape_rule("Abs", "Neg", traits=Trait.ARITHMETIC)
def tracked(op: Op) -> Result:
    source, compute = op.input(0), _TRACKED[op.node.op]
    if source.values is None:
        return source.shape
    known = op.propagator.assumptions
    values = [elements.rounded(compute(value, known), source.dtype) for value in source.values]
    return Tensor(source.shape, source.dtype, tuple(values))


@shape_rule("Identity", traits=Trait.CONVERTS | Trait.KEEPS_SIGN)
def identity(op: Op) -> Result:
    return op.input(0)


@shape_rule("IsInf", "IsNaN", "RegexFullMatch")
def test_each(op: Op) -> Result:
    return Tensor(op.input(0).shape, types.BOOL)


@shape_rule("Dropout", traits=Trait.KEEPS_SIGN)
def dropout(op: Op) -> Result:
    shape = op.input(0).shape
    return [shape, Tensor(shape, types.BOOL if op.opset >= 10 else 0)]


@shape_rule("Softmax", "Hardmax", traits=Trait.NEVER_NEGATIVE)
@shape_rule("LogSoftmax")
def softmax(op: Op) -> Result:
    shape = op.shape()
    op.axis(op.integer("axis", -1 if op.opset >= 13 else 1), len(shape))
    return shape


@shape_rule("CumProd", "CumSum")
def cumulative(op: Op) -> Result:
    shape, axis = op.shape(), op.size_in(1)
    if isinstance(axis, int):
        op.axis(axis, len(shape))
    values, is_plain = op.input(0).values, not (op.flag("exclusive") or op.flag("reverse"))
    if values is None or len(shape) != 1 or op.node.op != "CumSum" or not is_plain:
        return shape
    dtype = op.input(0).dtype
    sums = accumulate(values, lambda a, b: elements.rounded(elements.add(a, b), dtype))
    return Tensor(shape, dtype, tuple(sums))


@shape_rule("PRelu")
def prelu(op: Op) -> Result:
    shape = op.shape()
    slope = op.input(1).shape or ()
    pairs = zip(reversed(shape), reversed(slope), strict=False)
    grows = len(slope) > len(shape) or any(size == 1 != other for size, other in pairs)
    if op.opset >= 7 and op.is_in_onnx_file and grows:
        # onnxruntime stretches the input too, which the specification does not allow.
        shape = broadcast_shapes(op, [shape, slope])
    elif op.opset >= 7:
        stretch_to(op, 1, shape, Fault.CHANNELS)
    return shape


@shape_rule("Clip")
def clip(op: Op) -> Result:
    source = op.input(0)
    if source.values is None:
        return source.shape
    values, known = source.values, op.propagator.assumptions
    for index, name in ((1, "min"), (2, "max")):
        if op.has(index) or name in op.attributes:
            limit = (
                (op.input(index).values or (None,))[0]
                if op.has(index)
                else op.attribute(name, float)
            )
            values = tuple(elements.extreme(x, limit, name == "min", known) for x in values)
    return Tensor(source.shape, source.dtype, values)


@shape_rule("Cast", "CastLike", since=6, traits=Trait.CONVERTS | Trait.KEEPS_SIGN)
def cast(op: Op) -> Result:
    source = op.input(0)
    dtype = op.integer("to") if op.node.op == "Cast" else op.input(1).dtype
    known = op.propagator.assumptions
    values = source.values and tuple([elements.cast(x, dtype, known) for x in source.values])
    span = source.span if dtype in (types.INT32, types.INT64) else None
    return Tensor(source.shape, dtype, values, span, None, source.basis)


@shape_rule("BitCast")
def bit_cast(op: Op) -> Result:
    return Tensor(op.input(0).shape, op.integer("to"))


@layer_rule("Elementwise")
def elementwise(op: Op) -> Result:
    shape = op.shape(0, rank=op.optional_integer("rank"))
    op.axes(op.integers("axes", ()), len(shape))
    return shape

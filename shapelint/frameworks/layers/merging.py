"""Layers that join branches."""

from __future__ import annotations

from shapelint.graph import Framework

from .catalog import layer_type
from .kinds import INTEGER, INTEGERS, TEXT
from .layer import TWO, TWO_OR_MORE, Call, Tensors
from .parameters import AXIS, Parameter

OPERATION = Parameter(TEXT, "operation")
CONCAT_AXIS = Parameter(INTEGER, "dim axis concat_dim", keras="axis", caffe="axis", role="axis")
DOT_AXES = Parameter(INTEGERS, "axes")


@layer_type(
    OPERATION,
    keras="Add Subtract Multiply Average Maximum Minimum",
    other="Eltwise Sum Sub Mul Div",
    ignores="coeff alpha",
    inputs=TWO_OR_MORE,
)
def merge(call: Call) -> Tensors:
    """Keras lines operands up at the batch, Caffe never broadcasts, and the rest follow NumPy."""
    return call.emit(
        "Merge",
        operation=call.get(OPERATION),
        aligns_batch=call.is_keras,
        is_exact=call.framework is Framework.CAFFE,
    )


@layer_type(keras="CustomScaleLayer", ignores="scale", inputs=TWO_OR_MORE)
def scaled_sum(call: Call) -> Tensors:
    return call.emit("Merge")


@layer_type(CONCAT_AXIS, keras="Concatenate", other="Concat Cat", inputs=TWO_OR_MORE)
def concatenate(call: Call) -> Tensors:
    return call.emit("Concat", domain="", axis=call.get(CONCAT_AXIS, -1 if call.is_keras else 1))


@layer_type(AXIS, other="Stack", inputs=TWO_OR_MORE)
def stack(call: Call) -> Tensors:
    return call.emit("Stack", axis=call.get(AXIS, 0))


@layer_type(DOT_AXES, keras="Dot", ignores="normalize", inputs=TWO)
def dot(call: Call) -> Tensors:
    return call.emit("BatchDot", axes=call.per_axis(DOT_AXES, call.need(DOT_AXES), 2))


@layer_type(other="MatMul Bmm", inputs=TWO)
def matmul(call: Call) -> Tensors:
    return call.emit("MatMul", domain="")

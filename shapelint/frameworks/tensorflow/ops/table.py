"""The table of functions, and turning their arguments into tensors."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapelint.frameworks.layers.kinds import ANYTHING, FLAG, INTEGER, INTEGERS
from shapelint.frameworks.layers.layer import Call, LayerType, Lowering, Tensors
from shapelint.frameworks.layers.parameters import Parameter
from shapelint.graph import Constant
from shapelint.graph import dtype as types
from shapelint.graph.nested import leaves
from shapelint.limits import MAX_INTEGER, MAX_TRACKED_VALUES
from shapelint.tracing.builder import Operand

KERAS_OPS: dict[str, LayerType] = {}
TF_FUNCTIONS: dict[str, LayerType] = {}

X = Parameter(
    ANYTHING, "x x1 a input inputs input_tensor images params tensor value features logits data"
)
Y = Parameter(ANYTHING, "y x2 b bias")
AXIS = Parameter(INTEGER, "axis dim dimension")
AXES = Parameter(INTEGERS, "axis axes dim reduction_indices squeeze_dims")
PLANE = (Parameter(INTEGER, "axis1"), Parameter(INTEGER, "axis2"))
KEEPDIMS = Parameter(FLAG, "keepdims keep_dims")


def function(
    *parameters: Parameter[object], ops: str = "", tf: str = ""
) -> Callable[[Lowering], Lowering]:
    """Register a lowering under its classes in keras.ops and its TensorFlow functions.

    Positional arguments go to `parameters` in order.
    """

    def register(lower: Lowering) -> Lowering:
        KERAS_OPS.update(dict.fromkeys(ops.split(), LayerType(lower, parameters)))
        TF_FUNCTIONS.update(dict.fromkeys(tf.split(), LayerType(lower, parameters)))
        return lower

    return register


def operands(call: Call, *parameters: Parameter[object]) -> Tensors:
    return tuple(tensor_of(call, call.need(each)) for each in parameters)


def each_operand(call: Call, parameter: Parameter[object]) -> Tensors:
    """The tensors of an argument that lists several."""
    value = call.need(parameter)
    return tuple(
        tensor_of(call, each) for each in (value if isinstance(value, list | tuple) else [value])
    )


def tensor_of(call: Call, value: object) -> str:
    """A tensor as it is, a literal as a constant, and a list that holds tensors stacked."""
    if isinstance(value, Operand):
        return value.name
    if isinstance(value, list | tuple) and [*leaves(value, Operand)]:
        return call.piece([tensor_of(call, each) for each in value]).emit("Stack", axis=0)[0]
    return call.constant(_constant(call, value))


def _constant(call: Call, value: Any) -> Constant:
    shape: tuple[int, ...] = ()
    cells = [value]
    while cells and all(
        isinstance(each, list | tuple) and len(each) == len(cells[0]) for each in cells
    ):
        shape += (len(cells[0]),)
        cells = [cell for each in cells for cell in each]
    if not all(isinstance(cell, int | float) for cell in cells):
        call.fail("an argument is no array of numbers")
    is_whole = all(isinstance(cell, int) for cell in cells)
    is_small = len(cells) <= MAX_TRACKED_VALUES and all(abs(cell) < MAX_INTEGER for cell in cells)
    values = tuple(map(int if is_whole else float, cells)) if is_small else None
    return Constant(shape, types.INT64 if is_whole else types.FLOAT, values)

"""Functions that multiply tensors along axes."""

from __future__ import annotations

from shapelint.frameworks.layers.kinds import ANYTHING, FLAG, INTEGERS, TEXT, Unfit, list_of
from shapelint.frameworks.layers.layer import POSITIONAL, Call, Tensors
from shapelint.frameworks.layers.parameters import Parameter
from shapelint.graph.nested import leaves
from shapelint.limits import MAX_RANK

from .table import X, Y, function, operands

CONTRACTED = Parameter(ANYTHING, "axes")
EQUATION = Parameter(TEXT, "subscripts equation")
TRANSPOSES = [Parameter(FLAG, f"transpose_{side} adjoint_{side}") for side in "ab"]
QUERY = Parameter(ANYTHING, "query")


@function(X, Y, ops="Matmul", tf="matmul")
def matmul(call: Call) -> Tensors:
    factors = [
        call.piece([each]).emit("SwapAxes", axes=(-2, -1))[0] if _is_set(call, flag) else each
        for each, flag in zip(operands(call, X, Y), TRANSPOSES, strict=True)
    ]
    return call.emit("MatMul", factors, domain="")


@function(X, Y, CONTRACTED, ops="Tensordot", tf="tensordot")
def tensordot(call: Call) -> Tensors:
    axes = call.get(CONTRACTED, 2)
    if isinstance(axes, int) and 0 <= axes <= MAX_RANK:
        axes = [[*range(-axes, 0)], [*range(axes)]]
    try:
        left, right = list_of(INTEGERS, "").parse(axes)
    except (Unfit, ValueError):
        call.refuse(CONTRACTED, "must be a count, or a list of axes for each side")
    return call.emit("Contract", operands(call, X, Y), left=left, right=right)


@function(X, Y, ops="Dot")
def dot(call: Call) -> Tensors:
    return call.emit("Dot", operands(call, X, Y))


@function(X, Y, ops="Inner")
def inner(call: Call) -> Tensors:
    return call.emit("Contract", operands(call, X, Y), left=(-1,), right=(-1,))


@function(X, Y, ops="Outer")
def outer(call: Call) -> Tensors:
    vectors = [call.piece([each]).emit("Ravel")[0] for each in operands(call, X, Y)]
    return call.emit("Contract", vectors, left=(), right=())


@function(ops="Einsum", tf="einsum")
def einsum(call: Call) -> Tensors:
    """Its operands come in any number, before or after the equation."""
    positional = call.layer.arguments[POSITIONAL]
    equation = call.get(EQUATION) or next(leaves(positional, str), "")
    tensors = call.inputs
    if equation.count(",") + 1 != len(tensors):
        call.fail("an operand is no tensor")
    return call.emit("Einsum", tensors, domain="", equation=equation)


@function(QUERY, ops="DotProductAttention")
def dot_product_attention(call: Call) -> Tensors:
    return call.emit("Elementwise", operands(call, QUERY), rank=4)


def _is_set(call: Call, flag: Parameter[bool]) -> bool:
    return any(call.layer.arguments.get(name) for name in flag.names)

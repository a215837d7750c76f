"""The table of raw operators, and reading their attributes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from shapelint.frameworks.layers.kinds import COUNT, FLAG, INTEGER, INTEGERS, TEXT, Kind
from shapelint.frameworks.layers.layer import Call, Lowering, Tensors
from shapelint.frameworks.layers.parameters import Parameter
from shapelint.graph import Constant, DType

_Value = TypeVar("_Value")


class RawOp(NamedTuple):
    lower: Lowering
    inputs: int  # the fewest that it takes
    outputs: tuple[str, ...] = ()  # their names, if it has several; functions refer to them so


RAW_OPS: dict[str, RawOp] = {}


def raw_op(names: str, inputs: int = 1, outputs: str = "") -> Callable[[Lowering], Lowering]:
    def register(lower: Lowering) -> Lowering:
        RAW_OPS.update(dict.fromkeys(names.split(), RawOp(lower, inputs, tuple(outputs.split()))))
        return lower

    return register


def attribute(call: Call, name: str, kind: Kind[_Value], default: _Value | None = None) -> _Value:
    """One without a default is required."""
    parameter = Parameter(kind, name)
    return call.need(parameter) if default is None else call.get(parameter, default)


def integer(call: Call, name: str, default: int | None = None) -> int:
    return attribute(call, name, INTEGER, default)


def count(call: Call, name: str, default: int | None = None) -> int:
    return attribute(call, name, COUNT, default)


def integers(call: Call, name: str, default: tuple[int, ...] | None = None) -> tuple[int, ...]:
    return attribute(call, name, INTEGERS, default)


def flag(call: Call, name: str, default: bool = False) -> bool:
    return attribute(call, name, FLAG, default)


def text(call: Call, name: str, default: str | None = None) -> str:
    return attribute(call, name, TEXT, default)


def emit_along(
    call: Call, op: str, inputs: Tensors, axis: str, domain: str = "", **attributes: Any
) -> Tensors:
    """Add an operator that wants as an attribute the `axis` which TensorFlow gives as a tensor."""
    match call.builder.constants.get(axis):
        case Constant(values=(int(value),)):
            return call.emit(op, inputs, domain=domain, axis=value, **attributes)
    return call.emit("AlongAxis", [*inputs, axis], operator=(domain, op), **attributes)


def literal(call: Call, value: int | tuple[int, ...]) -> str:
    """A constant that holds one integer, or a vector of them."""
    if isinstance(value, int):
        return call.constant(Constant((), DType.INT64, (value,)))
    return call.constant(Constant((len(value),), DType.INT64, value))


def step(call: Call, op: str, *inputs: str, **attributes: object) -> str:
    """The output of a hidden ONNX operator."""
    return call.piece().emit(op, inputs, outputs=1, domain="", **attributes)[0]

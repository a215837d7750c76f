"""What choosing and feeding a model needs to know of Keras. It imports nothing of the library."""

from __future__ import annotations

import ast
import re
from typing import TypeGuard

from shapelint.graph import Input
from shapelint.python.attributes import get_attribute
from shapelint.python.code import Code, Owner
from shapelint.python.machine import Machine
from shapelint.python.values import Function, Instance, Value
from shapelint.tracing.recorder import Array

TENSOR = "tensorflow.Tensor"


def mentions_keras(code: Code) -> bool:
    return re.search(r"(?m)^\s*(?:from|import) +\w*(?:keras|tensorflow)", code.text) is not None


def is_layer(value: Value) -> TypeGuard[Instance]:
    return _has_mark(value, "__is_keras__")


def is_model(value: Value) -> TypeGuard[Instance]:
    return _has_mark(value, "__is_model__")


def _has_mark(value: Value, mark: str) -> bool:
    return type(value) is Instance and any(mark in each.attributes for each in value.cls.mro)


def graph_of(model: Value) -> tuple[list[Array], list[Value]] | None:
    """The inputs and the outputs of a functional model, or of a sequential one with an input."""
    match model.attributes if is_model(model) else None:
        case {"inputs": list(inputs), "outputs": list(outputs), "_keras_graph": _}:
            arrays = [each for each in inputs if type(each) is Array]
            return (arrays, outputs) if len(arrays) == len(inputs) else None
    return None


def declared_inputs(vm: Machine, tensors: list[Array]) -> list[Input]:
    """By the names that `--input` takes. They share the batch."""
    found: dict[str, Input] = {}
    for number, tensor in enumerate(tensors, 1):
        label = vm.tracer.inputs[tensor.name].name if tensor.name in vm.tracer.inputs else "input"
        name = f"{label}_{number}" if label in found else label
        shape = tuple(
            size if type(size) is int else None if axis else "N"
            for axis, size in enumerate(tensor.sizes or ())
        )
        found[name] = Input(name, None if tensor.sizes is None else shape)
    return list(found.values())


def inner_layers(vm: Machine, model: Instance) -> list[Value]:
    """Those that a functional or a sequential model calls."""
    found = vm.call(get_attribute(vm, model, "_all_layers"), [], {})
    return found if type(found) is list else []


def builders(code: Code) -> list[str]:
    """The functions that make a model, and that no other one of them calls."""
    calls = {
        each.name: {
            ast.unparse(node.func).rpartition(".")[2]
            for node in ast.walk(each)
            if isinstance(node, ast.Call)
        }
        for each in code.body
        if isinstance(each, ast.FunctionDef) and any(type(n) is ast.Return for n in ast.walk(each))
    }
    makers = [name for name, called in calls.items() if called & {"Model", "Sequential"}]
    return [name for name in makers if not any(name in calls[other] for other in makers)]


def is_inherited(call: Function) -> bool:
    """Whether it is the `call` of a base class, which says nothing of what a subclass takes."""
    return call.code.owner is Owner.POLYFILL and call.owner[0].name in ("Layer", "Model")

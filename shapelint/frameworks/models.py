"""Which models a script has called, in whichever framework."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from shapelint.inference import write_shape
from shapelint.python.code import Owner
from shapelint.python.machine import Machine
from shapelint.python.values import Class, Instance, Value
from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Unknown

from .arrays.modules import is_module, tensors_in

_MOST_SHAPES = 3
_MOST_CALLS = 1000


class Call(NamedTuple):
    name: str
    inputs: str
    result: str
    records: slice
    cls: str


class Models:
    def __init__(self) -> None:
        self.called: list[Instance] = []  # from outside any other
        self.calls: list[Call] = []
        # Gives the arguments of such a call, with what the user has stated of those not known.
        self.feed: Callable[[Instance, Sequence[Value]], Sequence[Value]] = lambda _, args: args
        self.was_fed = False
        self.reached: set[Class] = set()  # those that got a tensor of known rank
        # Those that failed under an open condition. Their layers may disagree whatever they get.
        self.unproven: set[Class] = set()

    def note(self, vm: Machine, model: Instance, given: Value, result: Value, start: int) -> None:
        """A call from outside any other model, whose first record is `start`."""
        if len(self.calls) < _MOST_CALLS:
            records = slice(start, len(vm.tracer.records))
            shapes = (re.sub(r"\bN_\d+", "N", _shapes(each)) for each in (given, result))
            inputs, output = shapes  # each loader has a symbol of its own for the batch
            self.calls.append(Call(name_of(vm, model), inputs, output, records, model.cls.name))


def name_of(vm: Machine, model: Instance) -> str:
    """Its class, or for one of a framework's own the variable that holds it."""
    if model.cls.code is not None and model.cls.code.owner is not Owner.POLYFILL:
        return model.cls.name
    if is_module(wrapped := model.attributes.get("module")):
        return name_of(vm, wrapped)
    frame, node = vm.place()[:2]
    callee = node.func if isinstance(node, ast.Call) else None
    if isinstance(callee, ast.Attribute) and frame is not None:  # `self.head(x)`, outside a forward
        owner = frame.variables.get(getattr(callee.value, "id", ""))
        if type(owner) is Instance and owner.attributes.get(callee.attr) is model:
            return callee.attr
    owners = (callee, getattr(callee, "value", None))  # `net(x)`, or `net.fit(x)`
    names = (each.id for each in owners if isinstance(each, ast.Name))
    held = (
        n for n in names if frame and frame.variables.get(n, frame.module.variables.get(n)) is model
    )
    return next(held, model.cls.name)


def _shapes(value: Value) -> str:
    def written(each: Array | Unknown) -> str:
        array = each.stand_in if type(each) is Unknown else each
        sizes = array.sizes if type(array) is Array else None
        is_stated = (
            isinstance(n, int) or all(s.source.value == "input" for s in n.symbols)
            for n in sizes or ()
        )
        return write_shape(
            sizes and [n if ok else None for n, ok in zip(sizes, is_stated, strict=True)]
        )

    tensors = (each for each in tensors_in(value) if type(each) is Array or not each.is_number)
    return ", ".join(map(written, islice(tensors, _MOST_SHAPES)))

"""Reading and binding names."""

from __future__ import annotations

from shapelint.tracing.unknown import Kind

from .machine import Machine
from .values import MISSING, Deferred, Found, Frame, Value


def load_name(vm: Machine, name: str, frame: Frame) -> Value:
    scope: Frame | None = frame
    position = None
    while scope is not None:
        value = scope.variables.get(name, MISSING)
        if value is not MISSING:
            return vm.force(value) if type(value) is Deferred else value
        if scope.declared and scope.declared.get(name) is frame.module.variables:
            break
        position, scope = scope.position, scope.parent
    value = vm.global_name(frame.module, name, position)
    if value is MISSING:
        value = vm.builtin(name)
    if value is MISSING and name in frame.code.type_parameters:
        return vm.give_up(Kind.NOT_MODELLED, f"{name} is a type parameter")
    return vm.fail("NameError", f"{name} is not defined") if value is MISSING else value


def store_name(vm: Machine, name: str, value: Found, frame: Frame) -> None:
    """MISSING unbinds it."""
    variables = frame.declared.get(name, frame.variables) if frame.declared else frame.variables
    if vm.journals:
        vm.touch(variables)
    if value is MISSING:
        variables.pop(name, None)
    else:
        variables[name] = value


def enclosing(frame: Frame) -> Frame | None:
    """The function whose variables a function or class defined in `frame` sees."""
    if frame.is_class:
        return frame.parent if frame.parent and frame.parent.position is None else None
    is_module = frame.variables is frame.module.variables or frame.position is not None
    return None if is_module else frame

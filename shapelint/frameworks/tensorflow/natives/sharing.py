"""What is made once and then used again: variables by name, and the traces of a function."""

from __future__ import annotations

from shapelint.python.callbacks import writes_outside
from shapelint.python.machine import Machine
from shapelint.python.native import native
from shapelint.python.values import Function, Instance, Method, Value, plain
from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import Unknown


@native("native.drop_prefixed")
def _drop_prefixed(vm: Machine, table: Value, prefix: str) -> None:
    if type(table) is dict:
        vm.spend(len(table) // 16)
        vm.touch(table)
        for key in [key for key in table if type(key) is str and key.startswith(prefix)]:
            del table[key]


@native("native.tensors_at_hand")
def _tensors_at_hand(vm: Machine) -> Value:
    """Those that the user's function was given, whose sizes its weights are likely made for."""
    frame = vm.place().frame
    return [each for each in (frame.arguments if frame else ()) if type(each) is Array]


@native("native.writes_outside")
def _writes_outside(vm: Machine, callee: Value) -> bool:
    function = callee.function if type(callee) is Method else callee
    return type(function) is Function and writes_outside(function)


@native("native.signature")
def _signature(vm: Machine, value: Value) -> str:
    """A text that is the same for the arguments that can share a trace."""
    vm.spend()
    if type(value) is Array:
        return f"{value.sizes or value.name * (value.sizes is None)} {vm.tracer.values(value)}"
    if type(inner := plain(value)) is dict:
        return _signature(vm, [[*pair] for pair in inner.items()])
    if isinstance(inner, list | tuple):
        return f"[{', '.join(_signature(vm, each) for each in inner)}]"
    if type(value) is Unknown or type(value) is Dim or type(value) is Instance:
        vm.state(_Kept).append(value)
        return str(id(value))
    return repr(value)


class _Kept(list[Value]):
    """So that no other object gets the `id` of one that is in a signature."""

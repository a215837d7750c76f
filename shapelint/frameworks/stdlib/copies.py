"""`copy`, with the methods by which a class says how it is copied."""

from __future__ import annotations

from collections.abc import Callable

from shapelint.python.attributes import call_method, lookup
from shapelint.python.calls import new_instance
from shapelint.python.code import Owner
from shapelint.python.expressions import mapping
from shapelint.python.machine import MAX_ITEMS, Machine
from shapelint.python.native import native
from shapelint.python.values import MISSING, Function, Instance, Method, Value, plain
from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Kind, Undecided


@native("copy.copy")
def _copy(vm: Machine, value: Value) -> Value:
    if type(value) is Instance and type(lookup(vm, value.cls.mro, "__copy__")) is Function:
        return call_method(vm, value, "__copy__")
    if isinstance(items := plain(value), list | tuple | set | dict):
        vm.spend(len(items) // 4)
    return _copied(vm, value, lambda part: part, {})


@native("copy.deepcopy")
def _deep_copy(vm: Machine, value: Value, memo: Value = None) -> Value:
    copies: dict[int, Value] = {}
    last = vm.steps + MAX_ITEMS

    def deeply(part: Value) -> Value:
        if vm.steps > last:
            raise Undecided(
                f"a copy of more than {MAX_ITEMS:,} items is past the budget", kind=Kind.BUDGET
            )
        if id(part) not in copies and _defines(vm, part, "__deepcopy__"):
            copies[id(part)] = call_method(vm, part, "__deepcopy__", vm.fresh({}))
        return copies[id(part)] if id(part) in copies else _copied(vm, part, deeply, copies)

    return deeply(value)


def _copied(
    vm: Machine, value: Value, inner: Callable[[Value], Value], copies: dict[int, Value]
) -> Value:
    """A copy is noted before its parts are made, since they may hold it."""
    vm.spend()
    made: Value = value
    match value:
        case Array():
            made = copies[id(value)] = value.alias(value.dtype)
        case Method(function, receiver):
            made = Method(function, inner(receiver))
        case tuple() if type(value) is tuple:
            made = tuple(map(inner, value))
        case list():
            made = copies[id(value)] = items = vm.fresh(list[Value]())
            items.extend(map(inner, value))
        case set():
            made = vm.fresh(set(map(inner, value)))
        case dict() if type(value) is dict:
            made = copies[id(value)] = entries = vm.fresh(dict[Value, Value]())
            entries.update({key: inner(each) for key, each in value.items()})
        case Instance() if _defines(vm, value, "__reduce__", "__reduce_ex__"):
            made = vm.give_up(Kind.NOT_MODELLED, "a copy through `__reduce__` is not modelled")
        case Instance(cls=cls, payload=payload) if not _is_its_own_copy(vm, value):
            made = copies[id(value)] = twin = new_instance(vm, cls)
            twin.made_in = value.made_in
            if "wrappers" in value.notes:  # that a module stands for
                twin.notes["wrappers"] = value.notes["wrappers"]
            twin.payload = payload if payload is MISSING else _copied(vm, payload, inner, {})
            _pass_state(vm, value, twin, inner, copies)
    return made


def _pass_state(
    vm: Machine,
    source: Instance,
    twin: Instance,
    inner: Callable[[Value], Value],
    copies: dict[int, Value],
) -> None:
    state: Value
    if _defines(vm, source, "__getstate__"):
        given = call_method(vm, source, "__getstate__")
        state = inner(given)
        copies[-id(given)] = given  # kept, so that no other value gets its id
    else:
        state = vm.fresh({name: inner(each) for name, each in source.attributes.items()})
    if state is None:
        return
    if _defines(vm, twin, "__setstate__"):
        call_method(vm, twin, "__setstate__", state)
    else:
        twin.attributes.update(mapping(vm, state))


def _defines(vm: Machine, value: Value, *names: str) -> bool:
    """In the project: a library's own methods only look after its plumbing."""
    found = (lookup(vm, value.cls.mro, name) for name in names if type(value) is Instance)
    return any(type(each) is Function and each.code.owner is Owner.USER for each in found)


def _is_its_own_copy(vm: Machine, instance: Instance) -> bool:
    """As a member of an enumeration is."""
    cls = instance.cls
    if cls.meta is not None and lookup(vm, cls.mro, "_missing_") is not MISSING:
        return True
    return lookup(vm, cls.mro, "__immutable__") is True and not instance.attributes

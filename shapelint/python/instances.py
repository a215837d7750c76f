"""`isinstance` and `issubclass`."""

from __future__ import annotations

from shapelint.tracing.unknown import Kind, Unknown

from .alternatives import on_each
from .attributes import call_method, class_of, special
from .costs import weigh
from .machine import Machine
from .operators import combined
from .values import CLASSES, MISSING, OBJECT, Class, Value

_ALIASES = {f"typing.{host.__name__.title()}": CLASSES[host] for host in (list, tuple, dict, set)}
_ABSTRACT = ("typing", "abc", "collections", "types")
_MOST_TYPES = 2000


def _listed(vm: Machine, kinds: tuple[Value, ...]) -> tuple[Value, ...]:
    if len(kinds) > 8 or tuple in map(type, kinds):
        vm.spend(weigh(vm, kinds, _MOST_TYPES))
    return kinds


def is_instance(vm: Machine, value: Value, kinds: Value) -> Value:
    if type(kinds) is tuple:
        return combined(vm, False, (is_instance(vm, value, each) for each in _listed(vm, kinds)))
    has_meta = type(kinds) is Class and kinds.meta is not None
    if has_meta and (hook := special(vm, kinds, "__instancecheck__")) is not MISSING:
        return vm.call(hook, [value], {})
    return descends_from(vm, value, kinds)


def descends_from(vm: Machine, value: Value, kinds: Value) -> Value:
    """`isinstance`, without asking a metaclass."""
    if type(value) is not Unknown:
        return is_subclass(vm, class_of(vm, value), kinds)
    found = on_each(vm, value, lambda option: is_instance(vm, option, kinds), takes_none=True)
    if found is not MISSING:
        return found
    if value.kind in (None, object) or type(kinds) is not Class:
        return kinds is OBJECT or value.derived(bool)
    if value.kind is float and kinds in (CLASSES[int], CLASSES[float]):
        return value.derived(bool)  # arithmetic on unknowns says only that it gives a number
    return is_subclass(vm, CLASSES[value.kind], kinds)


def is_subclass(vm: Machine, cls: Value, kinds: Value) -> Value:
    if type(kinds) is tuple:
        return combined(vm, False, (is_subclass(vm, cls, each) for each in _listed(vm, kinds)))
    if type(cls) is not Class:
        return cls.derived(bool) if type(cls) is Unknown else vm.fail("TypeError", "no class")
    hidden = next((each.stands_for for each in cls.mro if each.stands_for is not None), None)
    if type(kinds) is Unknown:
        if kinds.name in _ALIASES:
            return _ALIASES[kinds.name] in cls.mro
        # Only an abstract class of an unread library can be a base of a class that was read.
        is_apart = kinds.name and not kinds.name.startswith(_ABSTRACT) and cls.fallback is None
        return False if is_apart and hidden is None else kinds.derived(bool)
    if type(kinds) is not Class:
        return vm.give_up(
            Kind.NOT_MODELLED, "a type is tested that is modelled as a function", of=bool
        )
    if kinds in cls.mro:
        return True
    if "__subclasshook__" in kinds.attributes:
        answer = call_method(vm, kinds, "__subclasshook__", cls)
        if answer is not NotImplemented:
            return answer
    return (
        False if hidden is None or hidden.is_harmless or kinds.is_builtin else hidden.derived(bool)
    )

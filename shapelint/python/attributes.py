"""Looking attributes up and setting them, by Python's rules for classes and descriptors."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import cast

from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import Cause, Kind, Unknown

from .alternatives import on_each, perhaps
from .code import Owner
from .joins import Join, blank, number_type
from .machine import Machine
from .values import (
    CLASSES,
    EXCEPTIONS,
    MISSING,
    OBJECT,
    OTHERS,
    TYPE,
    Builtin,
    Class,
    Deferred,
    Found,
    Function,
    Instance,
    Keywords,
    Method,
    Module,
    Property,
    Super,
    Thrown,
    Value,
    Wrapped,
    gap_in,
    plain,
)

_METHODS = (Function, Builtin, Property, Wrapped)
_NO_ATTRIBUTE = (EXCEPTIONS["AttributeError"],)


def class_of(vm: Machine, value: Value) -> Class:
    if type(value) is Instance:
        return value.cls
    if type(value) is Class:
        return value.meta or TYPE
    if type(value) is Array:
        return vm.array_class(value.kind)
    return CLASSES.get(number_type(value) if type(value) is Dim else type(value), OBJECT)


def lookup(vm: Machine, mro: Iterable[Class], name: str) -> Found:
    """What the first of these classes to define `name` holds under it."""
    hidden = None
    for cls in mro:
        value = cls.attributes.get(name, MISSING)
        if value is MISSING and cls.fallback is not None:
            value = cls.fallback(name)
        if value is not MISSING:
            if hidden is not None and _may_be_overridden(hidden, cls, name):
                return attribute_of_unknown(hidden, name)
            return vm.force(value) if type(value) is Deferred else value
        if hidden is None:
            hidden = cls.stands_for
    is_special = name.startswith("__") and name not in ("__call__", "__len__", "__getitem__")
    return MISSING if hidden is None or is_special else attribute_of_unknown(hidden, name)


def _may_be_overridden(base: Unknown, owner: Class, name: str) -> bool:
    """A mixin that we cannot read is taken to leave the roots of the hierarchy alone."""
    if owner is OBJECT:
        return name == "__init__"
    return not base.is_harmless and not owner.is_builtin and owner.bases != (OBJECT,)


def special(vm: Machine, value: Value, name: str) -> Found:
    """A method such as `__len__`, bound, which Python looks for on the class alone."""
    cls = class_of(vm, value)
    found = lookup(vm, cls.mro, name)
    return found if found is MISSING else bind(vm, found, value, cls)


def bind(vm: Machine, found: Value, instance: Found, cls: Class) -> Value:
    """A class's attribute as it is seen through `instance`, or through the class if MISSING."""
    if type(found) is Function or (type(found) is Builtin and found.is_method):
        return found if instance is MISSING else Method(found, instance)
    if type(found) is Wrapped:
        return Method(found.function, cls) if found.binds_class else found.function
    if type(found) is Property:
        return found if instance is MISSING else vm.call(found.getter, [instance], {})
    if type(found) is Instance and (getter := lookup(vm, found.cls.mro, "__get__")) is not MISSING:
        return vm.call(getter, [found, None if instance is MISSING else instance, cls], {})
    return found


def get_attribute(vm: Machine, value: Value, name: str) -> Value:
    found = find_attribute(vm, value, name)
    if found is not MISSING:
        return found
    what = value.name if isinstance(value, Module | Class) else class_of(vm, value).name
    return vm.fail("AttributeError", f"{what} has no attribute {name}")


def call_method(vm: Machine, value: Value, name: str, *args: Value) -> Value:
    return vm.call(get_attribute(vm, value, name), args, {})


def probe_attribute(vm: Machine, value: Value, name: str) -> Found:
    """As `hasattr` looks: an AttributeError on the way means MISSING."""
    vm.handlers.append(_NO_ATTRIBUTE)
    try:
        return find_attribute(vm, value, name)
    except Thrown as thrown:
        if type(thrown.value) is Instance and _NO_ATTRIBUTE[0] in thrown.value.cls.mro:
            return MISSING
        raise
    finally:
        vm.handlers.pop()


def find_attribute(vm: Machine, value: Value, name: str) -> Found:
    if type(value) is Instance:
        return _of_instance(vm, value, name)
    if type(value) is Module:
        return _of_module(vm, value, name)
    match value:
        case Unknown():
            vm.unknown_uses += 1
            found = on_each(vm, value, lambda option: _of_option(vm, option, name))
            return vm.attribute_of_data(value, name) if found is MISSING else found
        case Array(attributes=dict(own)) if name in own:
            return cast(Value, own[name])
        case Class():
            return _of_class(vm, value, name)
        case Super():
            return _of_super(vm, value, name)
        case Function():
            return _of_function(vm, value, name)
        case Builtin() if name in ("__self__", "__defaults__", "__kwdefaults__"):
            return vm.harmless(f"a function's {name}", object)
        case Method(function, receiver) if name not in ("__call__", "__class__"):
            parts = {"__self__": receiver, "__func__": function}
            return parts[name] if name in parts else find_attribute(vm, function, name)
    return class_of(vm, value) if name == "__class__" else special(vm, value, name)


def _of_option(vm: Machine, value: Value, name: str) -> Value:
    found = find_attribute(vm, value, name)
    return vm.give_up(Kind.CONDITION, f"it may have no {name}") if found is MISSING else found


def _of_super(vm: Machine, proxy: Super, name: str) -> Found:
    after, receiver = proxy
    is_class = type(receiver) is Class and after in receiver.mro
    cls = receiver if is_class and type(receiver) is Class else class_of(vm, receiver)
    if after not in cls.mro:
        return vm.give_up(Kind.NOT_MODELLED, "super() is used on an object that is not known")
    found = lookup(vm, cls.mro[cls.mro.index(after) + 1 :], name)
    if found is MISSING and type(receiver) is Instance and is_lacked(cls, name):
        return _lacked(vm, receiver, name)
    return found if found is MISSING else bind(vm, found, MISSING if is_class else receiver, cls)


def attribute_of_unknown(value: Unknown, name: str) -> Unknown:
    if not value.name:
        found = Unknown(value.cause, None, value.is_harmless or value.kind in (str, int, float))
        found.label = name
        return found
    dotted, cause = f"{value.name}.{name}", value.cause
    if cause.reason == f"{value.name} is not modelled":
        cause = Cause(f"{dotted} is not modelled")
    return Unknown(cause, None, value.is_harmless, dotted)


def _of_instance(vm: Machine, instance: Instance, name: str) -> Found:
    mro = instance.cls.mro
    hook = instance.cls.reads_by_hook and lookup(vm, mro[:-1], "__getattribute__")
    if type(hook) is not Function:
        found = own_attribute(vm, instance, name)
    else:
        found = vm.call(hook, [instance, name], {})
    if found is MISSING and is_lacked(instance.cls, name):
        return _lacked(vm, instance, name)
    if found is MISSING and (hook := lookup(vm, mro, "__getattr__")) is not MISSING:
        return vm.call(hook, [instance, name], {})
    return found


def _lacked(vm: Machine, instance: Instance, name: str) -> Unknown:
    lacked = vm.give_up(Kind.NOT_MODELLED, f"{instance.cls.name}.{name} is not modelled")
    lacked.cause.holder = instance
    return lacked


def is_lacked(cls: Class, name: str) -> bool:
    """A polyfill's `__lacks__` names the real class's other members, or is `*` for any."""
    listed = (each.attributes.get("__lacks__") for each in cls.mro)
    return any(
        name in each.split() or (each == "*" and name[0] != "_")
        for each in listed
        if type(each) is str
    )


def own_attribute(vm: Machine, instance: Instance, name: str) -> Found:
    """`object.__getattribute__`."""
    cls, own = instance.cls, instance.attributes
    found = lookup(vm, cls.mro, name)
    if name in own and (found is MISSING or not _is_data_descriptor(vm, found)):
        return own[name]
    why = None if type(found) in _METHODS or OTHERS not in own else gap_in(own)
    if why is not None and (value := perhaps(why, name)) is not MISSING:
        return value if found is MISSING else Join(vm, None, why).values(value, found)
    if name in ("__class__", "__dict__"):
        return cls if name == "__class__" else own
    if type(found) is Unknown and name == "__init__":
        return Unknown(found.cause, None, True)
    return found if found is MISSING else bind(vm, found, instance, cls)


def _is_data_descriptor(vm: Machine, found: Found) -> bool:
    if type(found) is Instance:
        return lookup(vm, found.cls.mro, "__set__") is not MISSING
    return type(found) is Property


def _of_module(vm: Machine, module: Module, name: str) -> Found:
    found = vm.global_name(module, name)
    if found is MISSING and module.folders:
        found = vm.import_module(f"{module.name}.{name}")
    if found is not MISSING:
        return found
    if name == "__dict__":
        return vm.call_builtin("vars", module)
    if module.is_modelled:
        return vm.harmless(f"{module.name}.{name}")
    hook = MISSING if name.startswith("__") else vm.global_name(module, "__getattr__")
    return MISSING if hook is MISSING else vm.call(hook, [name], {})


def _of_class(vm: Machine, cls: Class, name: str) -> Found:
    if name.startswith("__"):
        own: Keywords = {
            "__name__": cls.name,
            "__qualname__": cls.name,
            "__mro__": cls.mro,
            "__bases__": cls.bases,
            "__class__": cls.meta or TYPE,
        }
        if name in own:
            return own[name]
        if name == "__dict__":
            return {key: vm.forced(each) for key, each in list(cls.attributes.items())}
        if name in ("__doc__", "__annotations__"):
            return cls.attributes.get(name, None if name == "__doc__" else {})
    found = lookup(vm, cls.mro, name)
    if found is not MISSING:
        return bind(vm, found, MISSING, cls)
    found = special(vm, cls, name)
    if found is MISSING and (hook := special(vm, cls, "__getattr__")) is not MISSING:
        return vm.call(hook, [name], {})
    return found


def _of_function(vm: Machine, function: Function, name: str) -> Found:
    if name in function.attributes:
        return function.attributes[name]
    if name in ("__name__", "__qualname__"):
        is_member = name == "__qualname__" and function.owner
        return f"{function.owner[0].name}.{function.name}" if is_member else function.name
    if name == "__module__":
        return function.module.name
    if name == "__doc__":
        is_lambda = isinstance(function.node, ast.Lambda)
        return None if is_lambda else ast.get_docstring(function.node, False)  # type: ignore[arg-type]
    if name == "__dict__":
        return function.attributes
    if name == "__code__":
        return vm.call_builtin("_Code", function)
    if name in ("__annotations__", "__globals__", "__defaults__", "__kwdefaults__"):
        return vm.harmless(f"a function's {name}", object)
    return CLASSES[Function] if name == "__class__" else special(vm, function, name)


def set_attribute(vm: Machine, target: Value, name: str, value: Value) -> None:
    match target:
        case Instance(cls=cls):
            if (hook := lookup(vm, cls.mro[:-1], "__setattr__")) is MISSING:
                set_own_attribute(vm, target, name, value)
            else:
                vm.call(hook, [target, name, value], {})
        case Unknown():
            vm.history.visits.hand_over_functions([value], target.cause)
            on_each(vm, target, lambda option: set_attribute(vm, option, name, value))
        case Array():
            setter = lookup(vm, class_of(vm, target).mro, name)
            if type(setter) is Property and setter.setter is not None:
                vm.call(setter.setter, [target, value], {})
            else:
                target.attributes = {**(target.attributes or {}), name: value}
        case Module(variables=own) | Function(attributes=own) | Class(attributes=own):
            if not (type(target) is Class and target.is_builtin):
                vm.touch(own)
                own[name] = value


def set_own_attribute(vm: Machine, instance: Instance, name: str, value: Value) -> None:
    """`object.__setattr__`."""
    found = lookup(vm, instance.cls.mro, name)
    if type(found) is Property:
        if found.setter is not None:
            vm.call(found.setter, [instance, value], {})
            return
        # A polyfill's property may stand for what is a plain attribute in the real class.
        is_ours = type(found.getter) is not Function or found.getter.code.owner is Owner.POLYFILL
        if not is_ours:
            vm.fail("AttributeError", f"the property {name} has no setter")
    elif found is not MISSING and _is_data_descriptor(vm, found):
        call_method(vm, found, "__set__", instance, value)
    elif name == "__class__" and type(value) is Class and not vm.journals:
        instance.cls = value
    elif name == "__dict__" and type(own := plain(value)) is dict and not vm.journals:
        instance.attributes = own
    elif name in ("__class__", "__dict__"):
        blank(
            vm,
            instance.attributes,
            vm.give_up(Kind.NOT_MODELLED, f"an object's {name} is replaced"),
        )
    else:
        if vm.journals:
            vm.touch(instance.attributes)
        instance.attributes[name] = value


def delete_attribute(vm: Machine, target: Value, name: str) -> None:
    if isinstance(target, Instance | Function) or (type(target) is Class and not target.is_builtin):
        vm.touch(target.attributes)
        if target.attributes.pop(name, MISSING) is MISSING and OTHERS not in target.attributes:
            vm.fail("AttributeError", f"there is no attribute {name} to delete")

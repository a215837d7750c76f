"""The methods of `object`, `type`, `property`, `super`, exceptions and iterators."""

from __future__ import annotations

from shapelint.tracing.unknown import Kind, Undecided, Unknown

from .attributes import class_of, delete_attribute, own_attribute, set_own_attribute
from .calls import instantiate, new_instance
from .definitions import make_class
from .expressions import mapping
from .instances import is_subclass
from .iteration import advance, all_items
from .machine import Machine, exception
from .native import method
from .text import written
from .values import (
    CLASSES,
    EXCEPTIONS,
    MISSING,
    OBJECT,
    TYPE,
    Builtin,
    Class,
    Found,
    Function,
    Gap,
    Instance,
    Method,
    Property,
    Stream,
    Super,
    Thrown,
    Value,
    Wrapped,
)

PROPERTY, _ERROR = CLASSES[Property], EXCEPTIONS["BaseException"]


@method(OBJECT, "__new__")
def _new(vm: Machine, cls: Value, /, *args: Value, **kwargs: Value) -> Value:
    return (
        new_instance(vm, cls)
        if type(cls) is Class
        else vm.give_up(Kind.NOT_MODELLED, "a class is not known")
    )


method(OBJECT, "__init__")(lambda vm, /, *args, **kwargs: None)
OBJECT.attributes["__init_subclass__"] = Builtin("__init_subclass__", lambda vm, /, **kwargs: None)
method(OBJECT, "__delattr__")(delete_attribute)


@method(OBJECT, "__setattr__")
def _set(vm: Machine, self: Value, name: Value, value: Value) -> None:
    if type(self) is Instance and type(name) is str:
        set_own_attribute(vm, self, name, value)
    elif type(self) is Class and not self.is_builtin and type(name) is str:
        vm.touch(self.attributes)
        self.attributes[name] = value


@method(OBJECT, "__getattribute__")
def _get(vm: Machine, self: Value, name: Value) -> Value:
    if type(self) is not Instance or type(name) is not str:
        raise Undecided("the name of an attribute is not known")
    found = own_attribute(vm, self, name)
    return (
        vm.fail("AttributeError", f"{self.cls.name} has no attribute {name}")
        if found is MISSING
        else found
    )


@method(TYPE, "__new__")
def _type(vm: Machine, meta: Class, name: Value, /, *parts: Value, **keywords: Value) -> Value:
    if not parts:
        return name.derived() if type(name) is Unknown else class_of(vm, name)
    bases, namespace = all_items(vm, parts[0]), mapping(vm, parts[1])
    inherited = next((b.meta for b in bases if type(b) is Class and b.meta), None)
    own = inherited if meta is TYPE else meta
    return make_class(vm, own, written(vm, name), bases, namespace, keywords)


method(TYPE, "__call__")(lambda vm, cls, /, *args, **kwargs: instantiate(vm, cls, args, kwargs))
method(TYPE, "mro")(lambda vm, cls: list(cls.mro))
method(TYPE, "__subclasscheck__")(lambda vm, cls, other: is_subclass(vm, other, cls))
method(TYPE, "register")(
    lambda vm, cls, other: other
)  # of abstract classes, which `type` stands for
for _host in (Function, Builtin, Method):
    method(CLASSES[_host], "__call__")(
        lambda vm, self, /, *args, **kwargs: vm.call(self, args, kwargs)
    )
    method(CLASSES[_host], "__get__")(
        lambda vm, self, instance, owner=None: self if instance is None else Method(self, instance)
    )
method(CLASSES[Method], "__new__")(lambda vm, cls, function, receiver: Method(function, receiver))
CLASSES[Builtin].attributes["__name__"] = Property(
    Builtin("__name__", lambda vm, self: self.name.rpartition(".")[2])
)
CLASSES[Wrapped].attributes["__func__"] = Property(
    Builtin("__func__", lambda vm, self: self.function)
)


@method(PROPERTY, "__new__")
def _property(
    vm: Machine, cls: Class, fget: Value = None, fset: Value = None, *_: Value, **__: Value
) -> Value:
    if not cls.is_builtin and any(
        "__get__" in each.attributes for each in cls.mro if not each.is_builtin
    ):
        made = new_instance(vm, cls)
        made.notes["fget"] = fget
        return made
    return Property(fget, fset)


method(PROPERTY, "setter")(lambda vm, self, setter: Property(self.getter, setter))
method(PROPERTY, "getter")(lambda vm, self, getter: Property(getter, self.setter))
method(PROPERTY, "deleter")(lambda vm, self, deleter: self)
PROPERTY.attributes["fget"] = Property(
    Builtin("fget", lambda vm, self: self.getter if type(self) is Property else self.notes["fget"])
)


@method(CLASSES[Super], "__new__")
def _super(vm: Machine, cls: Class, after: Found = MISSING, receiver: Found = MISSING) -> Value:
    frame = vm.frame
    if after is MISSING and frame and frame.function and frame.function.owner and frame.arguments:
        after, receiver = frame.function.owner[0], frame.arguments[0]
    if type(after) is not Class or not isinstance(receiver, Instance | Class):
        return vm.give_up(Kind.NOT_MODELLED, "super() is used on an object that is not known")
    return Super(after, receiver)


@method(_ERROR, "__new__")
def _exception(vm: Machine, cls: Class, /, *args: Value, **kwargs: Value) -> Value:
    return exception(cls, *args)


method(_ERROR, "__init__")(lambda vm, self, /, *args, **kwargs: self.attributes.update(args=args))
method(_ERROR, "with_traceback")(lambda vm, self, traceback: self)


@method(_ERROR, "__str__")
def _message(vm: Machine, self: Instance) -> str:
    args = all_items(vm, self.attributes["args"])
    return written(vm, args[0] if len(args) == 1 else tuple(args)) if args else ""


method(CLASSES[Stream], "__iter__")(lambda vm, self: self)
method(CLASSES[Stream], "close")(lambda vm, self: None)


@method(CLASSES[Stream], "__next__", "next")  # a loader's iterator had both until PyTorch 1.13
def next_item(vm: Machine, self: Stream, default: Found = MISSING) -> Value:
    item = advance(vm, self)
    if type(item) is Gap:
        vm.unknown_calls += 1
        return item.take() if default is MISSING else item.why.derived()
    if item is not MISSING:
        return item
    if default is MISSING:
        if vm.is_caught(EXCEPTIONS["StopIteration"]):
            raise Thrown(exception(EXCEPTIONS["StopIteration"]))
        return vm.give_up(Kind.RAISES, "an iterator has no more items")
    return default

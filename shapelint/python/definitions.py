"""Making functions and classes."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import partial

from shapelint.tracing.unknown import Kind, Unknown

from .attributes import bind, lookup, special
from .callbacks import may_call
from .code import Owner
from .machine import Machine
from .private_names import mangle
from .scopes import enclosing, store_name
from .values import (
    MISSING,
    OBJECT,
    TYPE,
    Builtin,
    Class,
    Constant,
    Deferred,
    Found,
    Frame,
    Function,
    Instance,
    Keywords,
    Method,
    Value,
    Variables,
    Wrapped,
)

_MOST_ANCESTORS = 200
_CELL = "__classcell__"
_IMPLICIT = {"__new__": False, "__init_subclass__": True, "__class_getitem__": True}


class Cell(Constant):
    """Passes through a metaclass, so that the methods learn their class, for `super()`."""

    def __init__(self, owner: list[Class]) -> None:
        self.owner = owner


def make_function(vm: Machine, node: ast.FunctionDef | ast.Lambda, frame: Frame) -> Function:
    function = Function(node, frame)
    function.parent = enclosing(frame)
    if frame.owner is not None:
        function.owner = frame.owner
    elif frame.function is not None:
        function.owner = frame.function.owner
    # A library's default may name half of the library, and is seldom used.
    waits = frame.code.owner is not Owner.USER and function.parent is None
    defaults = partial(_defaults, vm, node, frame, waits)
    function.set_defaults(defaults if waits else defaults())
    return function


def _defaults(
    vm: Machine, node: ast.FunctionDef | ast.Lambda, frame: Frame, waits: bool
) -> Keywords:
    a, defaults = node.args, {}
    if not a.defaults and not a.kwonlyargs:
        return {}
    positional = [*a.posonlyargs, *a.args]
    last = zip(positional[len(positional) - len(a.defaults) :], a.defaults, strict=True)
    for parameter, default in [*last, *zip(a.kwonlyargs, a.kw_defaults, strict=True)]:
        if default is not None:
            compute = partial(vm.evaluate, default, frame)
            is_deferred = waits and type(default) is not ast.Constant
            defaults[parameter.arg] = Deferred(compute) if is_deferred else compute()
    return defaults


def define_function(vm: Machine, node: ast.FunctionDef, frame: Frame) -> None:
    def make() -> Value:
        return _defined(vm, node, frame, partial(make_function, vm, node, frame))

    is_lazy = frame.is_class and frame.code.owner is not Owner.USER
    waits = is_lazy and node.name not in frame.variables and node.name not in _IMPLICIT
    store_name(vm, node.name, Deferred(make) if waits else make(), frame)


def define_class(vm: Machine, node: ast.ClassDef, frame: Frame) -> None:
    made = _defined(vm, node, frame, partial(_build_class, vm, node, frame))
    store_name(vm, node.name, made, frame)


def define_coroutine(vm: Machine, node: ast.FunctionDef, frame: Frame) -> None:
    """`async def` is not followed, but whoever calls one may go on to run it."""
    function = make_function(vm, node, frame)

    def start(vm: Machine, /, *args: Value, **kwargs: Value) -> Value:
        why = vm.give_up(Kind.NOT_MODELLED, f"{node.name} is not followed")
        may_call(vm, [Method(function, args[0]) if frame.is_class and args else function])
        return vm.call(why, args, kwargs)

    store_name(vm, node.name, Builtin(node.name, start, is_method=True), frame)


def _defined(
    vm: Machine, node: ast.FunctionDef | ast.ClassDef, frame: Frame, make: Callable[[], Value]
) -> Value:
    summary = frame.module.summary
    if summary is None or frame.function is not None:
        return _decorated(vm, node, frame, make)
    owner = str(frame.variables.get("__qualname__", "")) if frame.is_class else ""
    return summary(node, owner, partial(_decorated, vm, node, frame, make))


def _decorated(
    vm: Machine, node: ast.FunctionDef | ast.ClassDef, frame: Frame, make: Callable[[], Value]
) -> Value:
    decorators = [(each, vm.evaluate(each, frame)) for each in node.decorator_list]
    value = make()
    for written, decorator in reversed(decorators):
        frame.node = written
        if type(decorator) is not Unknown or not decorator.is_harmless:
            value = vm.call(decorator, [value], {})
    return value


def _build_class(vm: Machine, node: ast.ClassDef, frame: Frame) -> Value:
    bases = []
    for base in node.bases:
        if isinstance(base, ast.Starred):
            return vm.give_up(Kind.NOT_MODELLED, f"the bases of {node.name} are not known")
        bases.append(vm.evaluate(base, frame))
    keywords = {each.arg: vm.evaluate(each.value, frame) for each in node.keywords if each.arg}
    namespace = vm.fresh(Variables(__module__=frame.module.name, __qualname__=node.name))
    if node.body and type(node.body[0]) is ast.Expr:
        namespace["__doc__"] = ast.get_docstring(node, False)
    mangle(node, frame.code)
    is_lazy_body = frame.position is not None
    body = Frame(
        frame.module, frame.code, namespace, frame if is_lazy_body else enclosing(frame), frame
    )
    body.owner = []
    namespace[_CELL] = Cell(body.owner)
    outer, vm.frame = vm.frame, body
    try:
        vm.execute(node.body, body)
    finally:
        vm.frame = outer
    frame.node = node
    meta = keywords.pop("metaclass", None)
    for own in (each.meta for each in bases if type(each) is Class and each.meta):
        if type(meta) is not Class or meta in own.mro:
            meta = own
    if type(meta) is Class and meta is not TYPE:
        entries = {k: vm.forced(v) for k, v in list(namespace.items())}
        made = vm.call(meta, [node.name, tuple(bases), entries], keywords)
    else:
        made = make_class(vm, None, node.name, bases, namespace, keywords)
    if type(made) is Class and made.node is None:
        made.node, made.code = node, frame.code
    return made


def make_class(
    vm: Machine,
    meta: Class | None,
    name: str,
    bases: Sequence[Value],
    namespace: Keywords,
    keywords: Keywords,
) -> Value:
    """`type.__new__`."""
    attributes = vm.fresh(dict(namespace))
    cell = attributes.pop(_CELL, None)
    attributes.pop("__qualname__", None)
    attributes.setdefault("__doc__", None)
    for method, binds_class in _IMPLICIT.items():
        if type(attributes.get(method)) is Function:
            attributes[method] = Wrapped(attributes[method], binds_class)
    # The plumbing of `typing` and `abc` adds nothing that a shape depends on.
    kept = [b for b in bases if type(b) is not Unknown or not b.name.startswith(("typing", "abc."))]
    ancestors = sum(len(each.mro) if type(each) is Class else 1 for each in kept)
    if ancestors > _MOST_ANCESTORS:
        return vm.give_up(
            Kind.BUDGET, f"a class with more than {_MOST_ANCESTORS} ancestors is past the budget"
        )
    vm.steps += ancestors * len(kept) // 4
    try:
        cls = Class(name, tuple(_base(vm, each) for each in kept) or (OBJECT,), attributes)
    except TypeError as error:
        return vm.fail("TypeError", str(error))
    cls.meta, cls.protocol = meta, partial(_protocol, vm)
    if isinstance(cell, Cell):
        cell.owner.append(cls)
    for key, value in list(attributes.items()):
        if type(value) is Instance and (hook := special(vm, value, "__set_name__")) is not MISSING:
            vm.call(hook, [cls, key], {})
    hook = lookup(vm, cls.mro[1:-1], "__init_subclass__")
    if hook is not MISSING:
        vm.call(bind(vm, hook, MISSING, cls), [], keywords)
    return cls


def _base(vm: Machine, value: Value) -> Class:
    if type(value) is Class:
        return value
    stand_in = Class("unknown", (OBJECT,), {})
    stand_in.stands_for = (
        value if type(value) is Unknown else vm.give_up(Kind.NOT_MODELLED, "a base is no class")
    )
    return stand_in


def _protocol(vm: Machine, instance: Instance, name: str, others: tuple[Value, ...]) -> Found:
    """How the host hashes or compares an instance whose class says how."""
    own = [each for each in instance.cls.mro if not each.is_builtin]
    method = lookup(vm, own, name)
    return (
        MISSING if method is MISSING or method is None else vm.call(method, [instance, *others], {})
    )

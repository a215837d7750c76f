"""The parts of `nn.Module` that need the tracer, or that are too slow as a polyfill."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from shapelint.frameworks.arrays.dtypes import is_float
from shapelint.frameworks.arrays.modules import is_module, tensors_in
from shapelint.frameworks.models import Models, name_of
from shapelint.frameworks.origins import called_at, layer_origin
from shapelint.frameworks.reuse import Reuse
from shapelint.graph import Framework, Origin
from shapelint.python.attributes import get_attribute, lookup
from shapelint.python.code import Owner
from shapelint.python.iteration import listed
from shapelint.python.machine import Machine, exception
from shapelint.python.native import NATIVES, frozen, native
from shapelint.python.values import (
    MISSING,
    OTHERS,
    SHAPE_ERROR,
    Builtin,
    Class,
    Function,
    Gap,
    Instance,
    Keywords,
    Method,
    Property,
    Thrown,
    Value,
    gap_in,
)
from shapelint.tracing.operation import Scope
from shapelint.tracing.recorder import Array, Dim, Refused
from shapelint.tracing.unknown import Unknown

from .functions.tensor import class_type, target_type


def children(module: Instance) -> Iterator[tuple[str, Instance]]:
    return ((name, each) for name, each in list(module.attributes.items()) if is_module(each))


def descendants(module: Instance, prefix: str = "") -> list[tuple[str, Instance]]:
    """As `named_modules` gives them: a shared one only at its first place."""
    found, seen, pending = [], set(), [(prefix, module)]
    while pending:
        path, each = pending.pop()
        if id(each) not in seen:
            seen.add(id(each))
            found.append((path, each))
            pending += [
                (f"{path}.{name}" if path else name, child) for name, child in children(each)
            ][::-1]
    return found


def _gap(vm: Machine, module: Instance) -> list[Value]:
    why = gap_in(module.attributes)
    return [] if why is None else [Gap(why, (why.derived(str), why.derived()))]


@native("native.named_children")
def _named_children(vm: Machine, module: Instance) -> list[Value]:
    first = {id(each): name for name, each in reversed(list(children(module)))}
    once = [(name, each) for name, each in children(module) if first[id(each)] == name]
    return [*once, *_gap(vm, module)]


@native("native.members")
def _members(vm: Machine, container: Instance) -> list[Value]:
    """What a container holds, in order. A member that is not known is one all the same."""
    added = container.attributes.get("_added", ())
    found: list[Value] = [
        (name, each)
        for name, each in container.attributes.items()
        if name is not OTHERS and (is_module(each) or (type(added) is tuple and name in added))
    ]
    return found + _gap(vm, container)


@native("native.named_modules")
def _named_modules(vm: Machine, module: Instance, prefix: str = "") -> list[Value]:
    found = descendants(module, prefix)
    vm.spend(len(found))
    return [*found, *next((gap for _, each in found if (gap := _gap(vm, each))), [])]


@native("native.named_tensors")
def _named_tensors(
    vm: Machine,
    module: Instance,
    prefix: str,
    recurse: bool,
    are_parameters: bool,
    once: Value = True,
) -> list[Value]:
    found = [
        (f"{path}.{name}" if path else name, value)
        for path, each in (descendants(module, prefix) if recurse else [(prefix, module)])
        for name, value in each.attributes.items()
        if type(value) is Array
        and (
            value.kind == "torch.nn.Parameter"
            if are_parameters
            else name in listed(vm, each.attributes.get("_buffer_names", ()))
        )
    ]
    first = {id(value): name for name, value in reversed(found)}
    return [(name, value) for name, value in found if not once or first[id(value)] == name]


@native("native.overwrite_buffers")
def _overwrite_buffers(vm: Machine, module: Instance) -> None:
    for _, each in descendants(module):
        unsaved = listed(vm, each.attributes.get("_unsaved_names", ()))
        for name in listed(vm, each.attributes.get("_buffer_names", ())):
            value = each.attributes.get(name) if type(name) is str else None
            if type(value) is Array and not any(other is name for other in unsaved):
                value.storage.is_written = True


@native("native.loaders")
def _loaders(vm: Machine, module: Instance) -> list[Value]:
    """The modules that run code of their own when weights are loaded."""

    def is_own(each: Instance, name: str) -> bool:
        found = lookup(vm, each.cls.mro, name)
        return type(found) is Function and found.code.owner is not Owner.POLYFILL

    return [
        (path, each)
        for path, each in descendants(module)
        if not each.attributes.keys().isdisjoint(("_hooks", "_waiting"))
        or is_own(each, "_load_from_state_dict")
        or is_own(each, "set_extra_state")
    ]


@native("native.set_training")
def _set_training(vm: Machine, module: Instance, mode: Value) -> None:
    for _, child in children(module):
        train = lookup(vm, child.cls.mro, "train")
        if type(train) is Function and train.code.owner is Owner.POLYFILL:
            vm.spend()
            _set_training(vm, child, mode)
        else:
            vm.call(get_attribute(vm, child, "train"), [mode], {})
    vm.touch(module.attributes)
    module.attributes["training"] = mode


@native("native.convert")
def _convert(vm: Machine, module: Instance, *targets: Value, is_total: bool = False) -> None:
    """With `is_total`, as for `type`, integers are converted too."""
    dtype = class_type(targets[0]) if is_total else target_type("", targets)
    for _, each in descendants(module) if dtype != "" else ():
        for value in each.attributes.values():
            if type(value) is Array and (is_total or is_float(value.dtype)):
                value.dtype = (
                    None if vm.open_conditions or value.kind != "torch.nn.Parameter" else dtype
                )


def call_module(vm: Machine, module: Instance, /, *args: Value, **kwargs: Value) -> Value:
    tracer, forward = vm.tracer, get_attribute(vm, module, "forward")
    if is_outermost := all(each.is_step for each in tracer.scopes):
        args = (*vm.state(Models).feed(module, args),)
    if any(type(each) is Array and each.sizes is not None for each in tensors_in([args, kwargs])):
        vm.state(Models).reached.update(module.cls.mro)
    if not tracer.scopes:
        # A real run has ended at the error since its last call, which another would only repeat.
        if tracer.has_error and module.notes.get("was_sound"):
            vm.repeated_calls += 1  # so that the loop around it ends early too
            return Unknown(tracer.after_error, None, True)
        module.notes["was_sound"] = not tracer.has_error
    result: Value = None
    start = len(tracer.records)
    with inside(vm, module, forward) as scope:
        try:
            result = _run(vm, scope, forward, args, kwargs)
        finally:  # a model that raises has its row in the account too
            if is_outermost and scope.layer is None:
                vm.state(Models).note(vm, module, (args, kwargs), result, start)
    if vm.watch and vm.frame:
        vm.watch(vm.frame.node, vm.frame, result)
    first = next(tensors_in(result), None)
    if scope.path and scope.path not in tracer.first_results and first is not None:
        tracer.first_results[scope.path] = "" if type(first) is Unknown else first.name
    return result


def _run(
    vm: Machine, scope: Scope, forward: Value, args: Sequence[Value], kwargs: Keywords
) -> Value:
    tracer, module = vm.tracer, scope.owner
    if tracer.keeps_shape(scope.path, module.cls.name):
        return tracer.call(module.cls.name, lambda: tracer.emit("Elementwise", args[0]))
    if "_hooks" in module.attributes or type(lookup(vm, module.cls.mro, "_shared_hooks")) is dict:
        return vm.call(get_attribute(vm, module, "_call_with_hooks"), args, kwargs)
    work = partial(vm.call, forward, args, kwargs)
    return work() if scope.layer else vm.state(Reuse).call(vm, module, ((*args,), kwargs), work)


@contextmanager
def inside(vm: Machine, module: Instance, method: Value, is_step: bool = False) -> Iterator[Scope]:
    """While one of a module's methods runs, nodes are named after the module."""
    vm.tracer.scopes.append(scope := _scope(vm, module, method)._replace(is_step=is_step))
    try:
        yield scope
    except Thrown:
        if vm.open_conditions:
            vm.state(Models).unproven.add(module.cls)
        raise
    finally:
        vm.tracer.scopes.pop()


def _scope(vm: Machine, module: Instance, forward: Value) -> Scope:
    scopes = vm.tracer.scopes
    if not scopes:
        vm.repeated_calls += "paths" in module.notes
        module.notes["paths"] = _Paths(module)
        vm.state(Models).called.append(module)
    root = scopes[0].owner if scopes else module
    path = root.notes["paths"].of(module) if "paths" in root.notes else None
    if path is None:  # it was made on the spot, or is kept in a plain list
        path = f"{scopes[-1].path}.{module.cls.name}".lstrip(".")
    holder = "" if scopes else name_of(vm, module)
    return Scope(module, root.cls.name, path, _origin(vm, module, forward), holder=holder)


def _origin(vm: Machine, module: Instance, forward: Value) -> Origin | None:
    """Only for a layer of torch's own, whose `forward` is one operation."""
    function = forward.function if type(forward) is Method else None
    if type(function) is not Function or function.code.owner is not Owner.POLYFILL:
        return None
    spelling = lookup(vm, module.cls.mro, "_spelling")
    if type(spelling) is not dict:
        return None
    if "origin" not in module.notes:
        module.notes["origin"] = layer_origin(vm, module, Framework.PYTORCH, frozen(vm, spelling))
    origin: Origin = module.notes["origin"]
    return origin


class _Paths:
    def __init__(self, root: Instance) -> None:
        self._root, self._paths = root, {id(root): ""}

    def of(self, module: Instance) -> str | None:
        if id(module) not in self._paths:
            self._paths = {id(each): path for path, each in descendants(self._root)}
        return self._paths.get(id(module))


def _call(vm: Machine, module: Instance, /, *args: Value, **kwargs: Value) -> Value:
    if type(own := lookup(vm, module.cls.mro, "_call_impl")) is Function:
        return vm.call(own, [module, *args], kwargs)
    (maker, row), caller = module.made_in or (None, None), vm.frame
    if maker is None or caller is None or not maker.code.is_settings:
        return call_module(vm, module, *args, **kwargs)
    vm.frame = caller.placed(maker.code, row)
    try:
        return call_module(vm, module, *args, **kwargs)
    finally:
        vm.frame = caller


NATIVES["native.call_module"] = Builtin("native.call_module", _call, True)
NATIVES["native.call_impl"] = Builtin("native.call_module", call_module, True)


@native("native.refuse")
def _refuse(
    vm: Machine,
    layer: Instance | str,
    holds: Value,
    message: str,
    *sizes: Value,
    fault: str = "shape",
    advice: str = "",
) -> None:
    """A constructor's own test of its arguments, or that of the function of this name."""
    if holds is True or type(holds) is Unknown:
        return
    name, site = layer if isinstance(layer, str) else layer.cls.name, None
    if not isinstance(layer, str):
        own = vm.tracer.evaluator.site(name, None)
        site = own._replace(
            origin=called_at(vm.place(), layer_origin(vm, layer, Framework.PYTORCH, {}))
        )
        site = own if own.origin.definition else site
    try:
        vm.tracer.call(
            name,
            lambda: vm.tracer.require(holds, message, *sizes, fault=fault, advice=advice),
            site,
        )
    except Refused:  # there is then no layer to go on with
        raise Thrown(exception(SHAPE_ERROR, message)) from None


@native("native.weight")
def _weight(
    vm: Machine, *sizes: Value, dtype: Value = None, kind: str = "torch.nn.Parameter"
) -> Value:
    """Quicker than `Parameter(torch.empty(...))`, of which a model makes hundreds."""
    whole = [
        each.pinned() if type(each) is Dim and type(each.value) is int else each for each in sizes
    ]
    own = target_type(vm.tracer.default_float, (dtype,))
    return vm.tracer.weight(whole, own).alias(own, kind)


native("native.is_module")(lambda vm, value: is_module(value))


@native("native.stands_for_wrapper")
def _stands_for_wrapper(vm: Machine, module: Value) -> bool:
    """After `if cuda: net = DataParallel(net)` both ways must hold one model, or neither is seen.

    So a model that is only perhaps wrapped stays itself, and is its own `module`.
    """
    if not vm.open_conditions or not is_module(module) or "module" in module.attributes:
        return False
    module.notes["wrappers"] = {"module.", *module.notes.get("wrappers", ())}
    if lookup(vm, module.cls.mro, "module") is MISSING:
        itself = Property(Builtin("module", lambda vm, self: self))
        module.cls = Class(module.cls.name, (module.cls,), {"module": itself})
    return True

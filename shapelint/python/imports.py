"""The import statements. A library's modules are found and read when a name of theirs is used."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial

from shapelint.tracing.unknown import Cause, Kind, Unknown

from .attributes import find_attribute, get_attribute
from .code import Owner
from .machine import Machine
from .scopes import store_name
from .values import EXCEPTIONS, MISSING, Deferred, Found, Frame, Module, Value, gap_in

_NOT_FOUND = EXCEPTIONS["ModuleNotFoundError"]
_MANY_STARS = 40


def run_import(vm: Machine, node: ast.Import, frame: Frame) -> None:
    for alias in node.names:
        name = alias.name if alias.asname else alias.name.partition(".")[0]
        if name != alias.name and frame.code.owner is Owner.USER:
            vm.import_module(alias.name)  # for what its body does
        _bind(vm, alias.asname or name, partial(required_module, vm, name), frame)


def run_import_from(vm: Machine, node: ast.ImportFrom, frame: Frame) -> None:
    source = absolute_name(frame.module, node.module, node.level)
    if frame.code.owner is Owner.USER:
        vm.import_module(source)
    for alias in node.names:
        if alias.name != "*":
            _bind(
                vm,
                alias.asname or alias.name,
                partial(_imported, vm, source, alias.name, frame.module),
                frame,
            )
        elif frame.code.owner is Owner.USER:
            _import_all(vm, required_module(vm, source), frame)
        else:
            frame.module.stars.append(source)


def absolute_name(module: Module, name: str | None, level: int) -> str:
    if not level:
        return name or ""
    package = str(module.variables["__package__"]).split(".")
    return ".".join(filter(None, [*package[: len(package) - level + 1], name]))


def _bind(vm: Machine, name: str, find: Callable[[], Value], frame: Frame) -> None:
    if vm.handlers and vm.is_caught(_NOT_FOUND):
        store_name(vm, name, find(), frame)
    elif frame.code.owner is Owner.USER and frame.position is None:
        place = vm.place()

        def find_and_place() -> Value:
            found = find()
            if type(found) is Unknown and not found.is_harmless:
                found.cause.place = place
            return found

        # A library's name waits, but one of the user's is bound now: a patch may change it later.
        is_own = isinstance(frame.node, ast.Import) or _is_loaded(vm, frame)
        store_name(vm, name, find_and_place() if is_own else Deferred(find_and_place), frame)
    else:
        store_name(vm, name, Deferred(find), frame)


def _is_loaded(vm: Machine, frame: Frame) -> bool:
    assert isinstance(frame.node, ast.ImportFrom)
    module = vm.import_module(absolute_name(frame.module, frame.node.module, frame.node.level))
    return type(module) is not Module or module.code is None or module.code.owner is Owner.USER


def required_module(vm: Machine, name: str) -> Value:
    module = vm.import_module(name)
    if module is not MISSING:
        return module
    root = name.partition(".")[0]
    if vm.frame is not None and vm.frame.code.owner is not Owner.USER:
        vm.fail("ModuleNotFoundError", f"there is no module {name}")
    vm.unknown_calls += 1  # it may be missing only where shapelint runs
    top = vm.import_module(root)
    missing = name if type(top) is Module and top.code is not None else root
    remedy = "name the folder that holds it with --python-path"
    return Unknown(Cause(f"{missing} is not installed", remedy, vm.place()), object, False, name)


def member(vm: Machine, module: str, name: str) -> Value:
    return get_attribute(vm, required_module(vm, module), name)


def _imported(vm: Machine, source: str, name: str, importer: Module) -> Value:
    module = required_module(vm, source)
    # A package that imports from itself means its submodule.
    found = vm.import_module(f"{source}.{name}") if module is importer else MISSING
    if found is MISSING:
        found = find_attribute(vm, module, name)
    if found is MISSING and vm.frame is not None and vm.frame.code.owner is Owner.USER:
        vm.unknown_calls += 1
        return vm.give_up(
            Kind.UNREAD_CODE, f"{source} has no {name}", "check the name, and the installed version"
        )
    return vm.fail("ImportError", f"{source} has no {name}") if found is MISSING else found


def _import_all(vm: Machine, module: Value, frame: Frame) -> None:
    """Into a module of the user's, whose own earlier names it may replace."""
    frame.module.stars.append(module)
    for name in [each for each in frame.variables if not each.startswith("_")]:
        if type(module) is Module and (found := _exported(vm, module, name)) is not MISSING:
            store_name(vm, name, found, frame)


def bind_stars(vm: Machine, module: Module) -> None:
    """For a module that is run: what it lacks, one that it imported whole may have."""
    sought: set[str] = set()

    def bind(name: str, _: int | None) -> Found:
        if not module.stars or name in sought:
            return MISSING
        sought.add(name)
        try:
            return from_stars(vm, module, name)
        finally:
            sought.discard(name)

    module.binder = bind


def from_stars(vm: Machine, module: Module, name: str) -> Found:
    """What `from ... import *` binds to `name` in `module`."""
    stars = module.stars[::-1]
    if len(stars) > _MANY_STARS:
        # Such a package names each module after what it holds; reading them all is slow.
        stars.sort(key=lambda star: unlikeness(star if type(star) is str else "", name))
    unread: Found = MISSING
    for star in stars:
        vm.spend()
        source = vm.import_module(star) if type(star) is str else star
        if type(source) is Module and (found := _exported(vm, source, name)) is not MISSING:
            return found
        if isinstance(source, Unknown) or (isinstance(source, Module) and source.is_modelled):
            unread = source
    if unread is MISSING or name.startswith("_") or vm.builtin(name) is not MISSING:
        return MISSING
    return find_attribute(vm, unread, name)


def unlikeness(module: str, name: str) -> tuple[int, int]:
    """Sorts first the modules that are likeliest to define `name`."""
    stem, key = (each.lower().replace("_", "") for each in (module.rpartition(".")[2], name))
    shared = next((at for at, each in enumerate(stem) if key[at : at + 1] != each), len(stem))
    return -max(shared, len(stem) - 1 if stem in key else 0), len(stem)


def _exported(vm: Machine, module: Module, name: str) -> Found:
    code = module.code
    if code is not None and name not in code.text and not code.has_stars:
        return MISSING
    if code is not None and "__all__" in code.text:
        if f"\ndef {name}(" in code.text:
            vm.global_name(module, name)  # its decorator may add it to the list
        listed = vm.global_name(module, "__all__")
        if isinstance(listed, list | tuple) and gap_in(listed) is None:
            is_listed = any(type(each) is str and each == name for each in listed)
            return find_attribute(vm, module, name) if is_listed else MISSING
    return MISSING if name.startswith("_") else vm.global_name(module, name)

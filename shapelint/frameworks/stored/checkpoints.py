"""A checkpoint as the script's own data."""

from __future__ import annotations

from pathlib import Path
from typing import Any, cast

from shapelint.python.calls import new_instance
from shapelint.python.imports import member
from shapelint.python.machine import Machine
from shapelint.python.native import frozen, native
from shapelint.python.project_machine import ProjectMachine
from shapelint.python.values import Class, Function, Gap, Instance, Value, plain
from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Kind, Undecided

from .access import Opened, array_of, give_up, keep_private, name_of, note_written, read, reads
from .formats import checkpoints
from .formats.header import Header

_LONGEST_LIST, _MOST_LEVELS = 5000, 8


def ordered(vm: Machine, table: dict[Value, Value]) -> Instance:
    cls = member(vm, "collections", "OrderedDict")
    assert type(cls) is Class
    return new_instance(vm, cls, table)


def as_value(vm: Machine, name: str, saved: Any, key: object = None) -> Value:
    """The names of weights may be shown. All other text is the file's own."""
    assert isinstance(vm, ProjectMachine)
    vm.spend()
    if isinstance(saved, Header):
        if type(key) is str and ("." in key or key.startswith(("weight", "bias"))):
            array = vm.tracer.constant(saved.shape, saved.dtype).alias(saved.dtype, saved.kind)
        else:
            array = array_of(vm, name, saved)
        vm.state(Opened).files[array.storage] = Path(name).name
        return array
    if type(saved) is checkpoints.Module:
        vm.project.discretion.allow(" ".join(saved))
        parts = {k: as_value(vm, name, each, "weight") for k, each in saved.items()}
        return vm.call(member(vm, "native.stored.modules", "SavedModule"), [vm.fresh(parts)], {})
    if isinstance(saved, dict):
        vm.allocate(len(saved))
        weights = [k for k, each in saved.items() if type(k) is str and isinstance(each, Header)]
        vm.project.discretion.allow(" ".join(weights))
        keep_private(vm, " ".join(map(str, saved.keys() - weights)))
        table = vm.fresh({k: as_value(vm, name, each, k) for k, each in saved.items()})
        if type(saved) is checkpoints.Ordered:
            return ordered(vm, table)
        is_plain = type(saved) is dict
        return table if is_plain else vm.call(member(vm, "argparse", "Namespace"), [], table)
    if isinstance(saved, list | tuple):
        if len(saved) > _LONGEST_LIST:
            why = vm.give_up(Kind.BUDGET, f"a list in {name} has over {_LONGEST_LIST:,} items")
            return cast(Value, vm.fresh([Gap(why)])) if type(saved) is list else why
        items = [as_value(vm, name, each) for each in saved]
        return vm.fresh(items) if type(saved) is list else tuple(items)
    if saved is checkpoints.OPAQUE:
        why = vm.give_up(Kind.FILE, f"{name} holds an object, which is not read", of=object)
        why.is_harmless = True
        return why
    if type(saved) is str:
        keep_private(vm, saved)
    atom: Value = saved
    return atom


def _loaded(vm: Machine, name: str, saved: Any) -> Value:
    if _left(saved) < 0:
        raise Undecided(f"{name} expands too far", kind=Kind.BUDGET)
    return as_value(vm, name, saved)


def _left(saved: Any, left: int = 100_000) -> int:
    """What is left of a budget of values, where a part counts each time that it is held."""
    parts = saved.values() if isinstance(saved, dict) else saved
    if isinstance(saved, dict) or (isinstance(saved, list | tuple) and len(saved) <= _LONGEST_LIST):
        for each in parts:
            if (left := _left(each, left)) < 0:
                break
    return left - 1


@reads("native.stored.checkpoint")
def _checkpoint(vm: Machine, source: Value) -> Value:
    saved, name = vm.state(Opened).saved, name_of(vm, source)
    if name in saved:
        return _copy(vm, saved[name])
    found = read(vm, name, "pickles", checkpoints.read_torch)
    if type(found) is checkpoints.Module and "*scripts" in vm.tracer.files_written:
        give_up(name, "may be written by the script")
    return _loaded(vm, name, found)


@native("native.stored.note_scripted")
def _note_scripted(vm: Machine, model: Value) -> None:
    """What TorchScript makes of a model can save itself, which is not followed."""
    if type(model) is not Function:
        vm.tracer.files_written.add("*scripts")


@native("native.stored.unread_class")
def _unread_class(vm: Machine) -> Value:
    """As a base, it leaves `isinstance` undecided."""
    return vm.give_up(Kind.FILE, "the class of a saved model is not read")


@native("native.stored.save")
def _save(vm: Machine, value: Value, target: Value) -> None:
    """What the script saves on every path, it gets back."""
    note_written(vm, target, "pickles")
    if type(target) is str and not vm.open_conditions:
        vm.state(Opened).saved[target] = _copy(vm, value)


def _copy(vm: Machine, value: Value, depth: int = 0) -> Value:
    vm.spend()
    if type(value) is Array:
        return value.alias(value.dtype)
    is_ordered = type(value) is Instance and value.cls.name == "OrderedDict"
    if type(table := plain(value) if is_ordered else value) is dict and depth < _MOST_LEVELS:
        made = vm.fresh({key: _copy(vm, each, depth + 1) for key, each in table.items()})
        return ordered(vm, made) if is_ordered else made
    if value is None or type(value) in (bool, int, float, str):
        return value
    why = vm.give_up(Kind.FILE, "an object that the script has saved is not followed")
    why.is_harmless = True
    return why


@reads("native.stored.pickle")
def _pickle(vm: Machine, source: Value, encoding: str) -> Value:
    name = name_of(vm, source)
    return _loaded(
        vm, name, read(vm, name, "pickles", checkpoints.read_pickle, frozen(vm, encoding))
    )


@reads("native.stored.safetensors")
def _safetensors(vm: Machine, source: Value, kind: str) -> Value:
    name = name_of(vm, source)
    return _loaded(vm, name, read(vm, name, "pickles", checkpoints.read_safetensors, kind))

"""Tuples and dicts, of which `--input` names each part: `state.0`, `batch.image`."""

from __future__ import annotations

from collections.abc import Callable, Collection

from shapelint.errors import UsageError
from shapelint.python.machine import Machine
from shapelint.python.values import Value

_DEEPEST = 16


def parameter_of(path: str | None) -> str:
    return (path or "input").partition(".")[0]


def assembled(
    vm: Machine, path: str, paths: Collection[str], make: Callable[[str], Value]
) -> Value:
    """The argument at `path`. `make` gives one that has no parts. Raises `UsageError`."""
    below = (each.removeprefix(f"{path}.") for each in paths if each.startswith(f"{path}."))
    keys = list(dict.fromkeys(each.partition(".")[0] for each in below))
    if not keys:
        return make(path)
    if path in paths:
        raise UsageError(f"--input gives both {path} and its part {path}.{keys[0]}")
    if path.count(".") >= _DEEPEST:
        raise UsageError(f"--input nests {parameter_of(path)} more than {_DEEPEST} deep")
    if not all(key.isdecimal() for key in keys):
        return vm.fresh({key: assembled(vm, f"{path}.{key}", paths, make) for key in keys})
    places = [str(at) for at in range(len(keys))]
    if missing := [at for at in places if at not in keys]:
        raise UsageError(f"--input lacks {path}.{missing[0]}; a tuple's parts count from 0")
    return tuple(assembled(vm, f"{path}.{at}", paths, make) for at in places)

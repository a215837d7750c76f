"""Reading settings files, the only files besides source that a script gets to see."""

from __future__ import annotations

import os.path
import posixpath
import re
from pathlib import Path
from typing import cast

from shapelint.frameworks.stand_in import polyfill_name
from shapelint.limits import SETTINGS_SUFFIXES
from shapelint.python.attributes import get_attribute
from shapelint.python.costs import weigh
from shapelint.python.machine import Machine
from shapelint.python.native import NATIVES, frozen, native, pure, text_of
from shapelint.python.project_machine import ProjectMachine
from shapelint.python.text import written
from shapelint.python.values import Deferred, Value
from shapelint.tracing.unknown import Kind, Undecided

from .documents import parse

_MOST_BYTES = 200_000
_MOST_PARTS = 1000
_BEARS_ON_NO_SHAPE = re.compile(
    r"epoch|seed|\blr\b|log|worker|interval|port\b|gpu|cuda|device|patience|verbose|save|print|"
    r"iter|rank|warmup|dir|path|resume"
)


def _located(vm: Machine, name: Value) -> Path | None:
    """A script is run from its own folder or from the project's, so just one may hold the file."""
    assert isinstance(vm, ProjectMachine)
    project, text = vm.project, text_of(vm, name)
    if (
        not text.lower().endswith(SETTINGS_SUFFIXES)
        or "\0" in text
        or Path(text).name in vm.tracer.files_written
    ):
        return None
    vm.look_at(text)
    places = {
        Path(os.path.normpath(folder / text)) for folder in (project.file.parent, project.root)
    }
    found = [each for each in places if project.holds(each) and os.path.isfile(each)]  # noqa: PTH113 (never raises)
    return found[0] if len(found) == 1 else None


@native("native.files.read")
def _read(vm: Machine, name: Value) -> Value:
    assert isinstance(vm, ProjectMachine)
    file = _located(vm, name)
    try:
        if file is not None and file.stat().st_size <= _MOST_BYTES:
            vm.copies(file.stat().st_size)
            return vm.project.read(file)
    except (OSError, UnicodeError):
        pass
    raise Undecided(
        f"{written(vm, name)} is no settings file of the project's that can be read", kind=Kind.FILE
    )


@native("native.files.exists", "os.path.exists", "os.path.isfile")
def _exists(vm: Machine, name: Value) -> Value:
    return _located(vm, written(vm, name)) is not None or vm.give_up(
        Kind.FILE, "the file system is not looked at", of=bool
    )


@native("native.files.note_written")
def _note_written(vm: Machine, name: Value) -> None:
    vm.tracer.files_written.add(Path(frozen(vm, name)).name)


@native("native.files.parse")
def _parse(vm: Machine, language: str, source: Value) -> Value:
    data: Value = frozen(vm, parse(vm, language, text_of(vm, source)))  # which refuses dates
    return data


@native("native.files.option")
def _option(vm: Machine, flag: str, default: Value) -> Value:
    assert isinstance(vm, ProjectMachine)
    given = vm.project.workspace.given if vm.project.workspace else {}
    return cast(Value, given.get(flag, default))


@native("native.files.rests_on")
def _rests_on(vm: Machine, flag: str, value: Value) -> None:
    assert isinstance(vm, ProjectMachine)
    if vm.project.workspace:
        vm.project.workspace.options[flag] = value
    sizes = value if isinstance(value, list | tuple) else [value]
    is_plain = bool(sizes) and all(
        type(each) in (int, bool, str) and len(str(each)) < 24 for each in sizes
    )
    if is_plain and not _BEARS_ON_NO_SHAPE.search(flag.lower()):
        vm.tracer.defaults[flag] = " ".join(map(str, sizes))


@native("native.files.note_patch")
def _note_patch(vm: Machine) -> None:
    vm.tracer.is_patched = True


def _on_paths(name: str) -> None:
    compute = pure(
        getattr(posixpath, name), str if name in ("join", "dirname", "basename") else None
    )

    @native(f"os.path.{name}", f"native.files.{name}")
    def run(vm: Machine, *parts: Value) -> Value:
        weigh(vm, parts, _MOST_PARTS)
        return compute(vm, *(written(vm, each) for each in parts))


for _name in ("join", "dirname", "basename", "split", "splitext", "normpath"):
    _on_paths(_name)
native("os.path.abspath", "os.path.realpath", "os.path.expanduser", "os.fspath")(
    lambda vm, path: written(vm, path)
)
native("os.getcwd")(lambda vm: ".")


def borrowed(polyfill: str, name: str) -> Deferred:
    """A polyfill's function, for a library that has it under a name which another has too."""
    module = polyfill_name(polyfill)
    return Deferred(lambda vm: get_attribute(vm, vm.import_module(module), name))  # type: ignore[arg-type,misc]


for _library, _functions in {
    "json": "load loads",
    "yaml": "load safe_load full_load",
    "toml": "load loads",
}.items():
    NATIVES.update(
        {
            f"{_library}.{each}": borrowed("settings.documents", f"{_library}_load")
            for each in _functions.split()
        }
    )
for _library in ("torchinfo", "torchsummary"):
    NATIVES[f"{_library}.summary"] = borrowed("libraries.trainers", f"{_library}_summary")

"""Reading files of settings."""

from __future__ import annotations

import ast
import os.path
from pathlib import Path

from shapelint.frameworks.stand_in import polyfill_name
from shapelint.frameworks.stdlib.system import is_folder
from shapelint.frameworks.stored.access import Opened, find, note_written
from shapelint.limits import SETTINGS_SUFFIXES
from shapelint.python.attributes import get_attribute
from shapelint.python.code import parse as parse_source
from shapelint.python.imports import bind_stars
from shapelint.python.machine import Machine
from shapelint.python.native import NATIVES, frozen, native, text_of
from shapelint.python.project_machine import ProjectMachine, process_of
from shapelint.python.text import written
from shapelint.python.values import Deferred, Module, Value
from shapelint.tracing.unknown import Kind, Undecided

from .documents import parse

_MOST_BYTES = 200_000


def located(vm: Machine, name: Value) -> Path | None:
    """The file of settings or source that a name means, if it can mean only one."""
    assert isinstance(vm, ProjectMachine)
    text = text_of(vm, name)
    if not _is_settings(vm, text) or Path(text).name in vm.tracer.files_written:
        return None
    places = vm.process.places(text)
    found = [each for each in places if os.path.isfile(each) and vm.project.holds(each)]  # noqa: PTH113 (never raises)
    return found[0] if len(found) == 1 else None


@native("native.files.is_settings")
def _is_settings(vm: Machine, name: Value) -> bool:
    return type(name) is str and name.lower().endswith((*SETTINGS_SUFFIXES, ".py"))


@native("native.files.read")
def read(vm: Machine, name: Value) -> str:
    """Raises `Undecided`."""
    assert isinstance(vm, ProjectMachine)
    file = located(vm, name)
    try:
        if file is not None and file.stat().st_size <= _MOST_BYTES:
            vm.copies(file.stat().st_size)
            text = vm.project.read(file)
            if file.suffix == ".py":
                vm.process.sources[text] = file
            return text
    except (OSError, UnicodeError):
        pass
    text = written(vm, name)
    is_there = any(map(os.path.lexists, filter(vm.project.holds, vm.process.places(text))))
    why = "cannot be read as a settings file" if is_there else "is not here"
    raise Undecided(f"{text} {why}", kind=Kind.FILE)


@native("native.files.new_module")
def _new_module(vm: Machine, name: Value, path: Value) -> Value:
    """For a file that is about to be run."""
    module = Module(text_of(vm, name), vm.code_of(read(vm, path)))
    module.variables["__file__"] = str(located(vm, path))
    bind_stars(vm, module)
    return module


@native("native.files.is_file", "os.path.isfile")
def _is_file(vm: Machine, name: Value) -> Value:
    """Data may lie elsewhere or be fetched. But the project's settings are here, or are not."""
    assert isinstance(vm, ProjectMachine)
    if located(vm, text := written(vm, name)) is not None:
        return True
    if text.endswith(SETTINGS_SUFFIXES) and Path(text).name not in vm.tracer.files_written:
        places = vm.process.places(text)
        is_absent = all(not os.path.lexists(each) and vm.project.holds(each) for each in places)
        if is_absent and not text.startswith("~") and not process_of(vm).is_needed(text):
            return False
    if vm.process.folders(text):
        return False
    try:
        return bool(find(vm, text))
    except Undecided as error:
        return vm.undecided(error, bool)


@native("native.files.exists", "os.path.exists")
def _exists(vm: Machine, name: Value) -> Value:
    return is_folder(vm, name) is True or _is_file(vm, name)


@native("os.remove", "os.unlink", "shutil.rmtree")
def _remove(vm: Machine, path: Value, *_: Value, **__: Value) -> None:
    note_written(vm, path, "")


@native("os.rename", "os.replace", "os.symlink", "os.link", "shutil.move")
@native("shutil.copy", "shutil.copy2", "shutil.copyfile")
def _copy_file(vm: Machine, src: Value, dst: Value, **options: Value) -> Value:
    """Into a folder, it keeps its name."""
    target = Path(written(vm, dst))
    vm.state(Opened).saved.clear()
    vm.tracer.files_written.add(target.name if target.suffix else Path(written(vm, src)).name)
    vm.tracer.files_written.add(f"{(target.parent if target.suffix else target).name}/")
    return vm.give_up(Kind.FILE, "files are not written")


@native("native.files.parse")
def _parse(vm: Machine, language: str, source: Value) -> Value:
    data: Value = frozen(vm, parse(vm, language, text_of(vm, source)))  # which refuses dates
    return data


@native("ast.literal_eval", "native.files.literal")
def _literal(vm: Machine, source: Value) -> Value:
    vm.spend(len(text := text_of(vm, source)) // 4)
    try:
        match parse_source(text.lstrip(" \t"), "<string>").body:
            case [ast.Expr(value=node)]:
                data: Value = frozen(vm, ast.literal_eval(node))
                return data
    except SyntaxError:
        pass
    except (ValueError, TypeError, OverflowError):
        return vm.fail("ValueError", "the text is no literal")
    return vm.fail("SyntaxError", "the text is no expression")


@native("native.files.note_patch")
def _note_patch(vm: Machine) -> None:
    vm.tracer.is_patched = True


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

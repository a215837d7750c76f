"""The natives of `os`, `sys` and `pathlib`: the launch, as the script sees and changes it."""

from __future__ import annotations

import posixpath
from pathlib import PurePosixPath

from shapelint.frameworks.stored.access import find
from shapelint.python.costs import weigh
from shapelint.python.machine import Machine
from shapelint.python.native import NATIVES, native, pure, text_of
from shapelint.python.process import ARGUMENTS
from shapelint.python.project_machine import ProjectMachine, process_of
from shapelint.python.text import written
from shapelint.python.values import EXCEPTIONS, MISSING, Found, Gap, Module, Value
from shapelint.tracing.unknown import Kind, Undecided, Unknown

_MOST_PARTS = 1000
NO_ARGUMENTS = "the script needs arguments"

native("native.system.environment")(lambda vm: dict(process_of(vm).launch.environment))
native("native.system.path")(lambda vm: process_of(vm).path)
native("native.system.is_needed")(lambda vm, name: process_of(vm).is_needed(text_of(vm, name)))
native("native.system.has_unread_imports")(lambda vm: process_of(vm).has_unread_imports)
native("native.system.expects_key_error")(
    lambda vm: any(kind is EXCEPTIONS["KeyError"] for kinds in vm.handlers[-1:] for kind in kinds)
)
NATIVES.update({"os.sep": "/", "os.path.sep": "/", "os.curdir": ".", "os.pardir": ".."})
NATIVES.update({"os.path.curdir": ".", "os.path.pardir": ".."})


@native("native.system.arguments")
def _arguments(vm: Machine) -> Value:
    assert isinstance(vm, ProjectMachine)
    words: list[Value] = [str(vm.project.file), *vm.process.launch.arguments]
    if ARGUMENTS in vm.process.needed:
        words.append(Gap(vm.give_up(Kind.LAUNCH, NO_ARGUMENTS, "give them after `--`", str)))
    return words


@native("native.system.set_module")
def _set_module(vm: Machine, name: Value, module: Found = MISSING) -> None:
    """Only the user's code can: a library puts a lazy stand-in for itself, as we do already."""
    modules, key = process_of(vm).modules, text_of(vm, name)
    is_modelled = type(old := modules.get(key)) is Module and old.is_modelled
    if (
        vm.place().library is None
        and not is_modelled
        and not key.startswith(("shapelint.", "native"))
    ):
        if module is MISSING:
            modules.pop(key, None)
        else:
            modules[key] = module


@native("native.system.calling_file")
def _calling_file(vm: Machine) -> Value:
    frame = vm.place().frame
    assert frame is not None
    return frame.module.variables.get("__file__")


# The working folder


@native("native.system.enter_folder")
def _enter_folder(vm: Machine, path: Value) -> Value:
    """Gives what `_return_to` takes."""
    process = process_of(vm)
    try:
        places = process.places(text := written(vm, path))
        places = places if len(places) == 1 else process.folders(text)
    except Undecided:
        places = []
    before, unknown = (
        process.state["folder"],
        vm.give_up(Kind.FILE, "the working folder is not known", of=str),
    )
    _return_to(vm, str(places[0]) if len(places) == 1 else unknown)
    return before


@native("native.system.return_to")
def _return_to(vm: Machine, folder: Value) -> None:
    vm.touch(state := process_of(vm).state)
    state["folder"] = folder


@native("os.chdir", "os.fchdir")
def _change_folder(vm: Machine, path: Value) -> None:
    _enter_folder(vm, path)


@native("os.path.abspath", "os.path.realpath", "native.system.absolute")
def _absolute(vm: Machine, path: Value, strict: Value = False) -> Value:
    """It stays relative while the script may be in either of two folders."""
    if type(path) is Unknown:
        return path.derived(str)
    places = process_of(vm).places(text := written(vm, path))
    return str(places[0]) if len(places) == 1 else text


@native("os.getcwd")
def _working_folder(vm: Machine) -> Value:
    folder = process_of(vm).state["folder"]
    return _absolute(vm, ".") if folder is None else folder


@native("os.path.isdir", "native.system.is_folder")
def is_folder(vm: Machine, path: Value) -> Value:
    if process_of(vm).folders(name := written(vm, path)):
        return True
    try:
        return not find(vm, name)
    except Undecided:
        return vm.give_up(Kind.FILE, "a folder is not here", of=bool)


# Names of files


def _on_paths(name: str) -> None:
    compute = pure(
        getattr(posixpath, name), {"isabs": bool}.get(name, None if "split" in name else str)
    )

    @native(f"os.path.{name}")
    def run(vm: Machine, *parts: Value) -> Value:
        weigh(vm, parts, _MOST_PARTS)
        return compute(
            vm, *(each if type(each) is Unknown else written(vm, each) for each in parts)
        )


for _name in ("join", "dirname", "basename", "split", "splitext", "normpath", "isabs"):
    _on_paths(_name)
native("os.path.expanduser", "os.fspath")(lambda vm, path: written(vm, path))


@native("os.path.expandvars")
def _expand_variables(vm: Machine, path: Value) -> Value:
    if "$" in (text := written(vm, path)):
        raise Undecided("a path holds a variable", kind=Kind.LAUNCH)
    return text


@native("native.system.path_part")
def _path_part(vm: Machine, path: Value, name: str) -> Value:
    """`parts`, `name`, `stem`, `suffix` or `_text` of a `Path`."""
    vm.spend(len(text := text_of(vm, path)) // 16)
    return str(PurePosixPath(text)) if name == "_text" else getattr(PurePosixPath(text), name)

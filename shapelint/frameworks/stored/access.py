"""Which files a script gets to see, and why one is unknown."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from shapelint.graph import StoredSpan
from shapelint.python.attributes import call_method, lookup
from shapelint.python.machine import Machine
from shapelint.python.native import native
from shapelint.python.project_machine import ProjectMachine
from shapelint.python.text import written
from shapelint.python.values import MISSING, Instance, Value
from shapelint.python.workspace import real_path
from shapelint.tracing.recorder import Array, Storage
from shapelint.tracing.unknown import Kind, Undecided, Unknown

from .formats.header import Header, NotRead

_Result = TypeVar("_Result")
_Run = Callable[..., Value]

_LFS = b"version https://git-lfs"
_MOST_FILES = 200
_BYTES_PER_STEP = 256


class Opened:
    """The files of one evaluation."""

    def __init__(self) -> None:
        self.results: dict[Hashable, Any] = {}
        self.names: list[str] = []  # one for each time that a file was read
        self.saved: dict[str, Value] = {}  # what the script itself has put in a checkpoint
        self.files: dict[Storage, str] = {}  # where each of a checkpoint's tensors is from
        self.inputs: dict[Hashable, Array] = {}


def reads(*names: str, of: type = object) -> Callable[[_Run], _Run]:
    """Declare a native whose result, where it is unknown, changes nothing when it is used."""

    def register(run: _Run) -> _Run:
        @wraps(run)
        def guarded(vm: Machine, /, *args: Value, **kwargs: Value) -> Value:
            try:
                return run(vm, *args, **kwargs)
            except Undecided as error:
                return Unknown(vm.undecided(error).cause, of, True)

        return native(*names)(guarded)

    return register


def name_of(vm: Machine, source: Value) -> str:
    """Of a path, or of an open file that nothing has read from. Raises `Undecided`."""
    if type(source) is Instance and lookup(vm, source.cls.mro, "_unread_path") is not MISSING:
        source = call_method(vm, source, "_unread_path")
    return written(vm, source)


def give_up(name: str, why: str, advice: str = "") -> NoReturn:
    raise Undecided(f"{name} {why}", advice, Kind.FILE)


def is_open_to(vm: ProjectMachine, path: Path) -> bool:
    """Whether it is in the project, or at a path that the launch gives."""
    if vm.project.holds(path):
        return True
    launch, real = vm.process.launch, real_path(path)
    if launch.weights and real == real_path(launch.weights):
        return True
    words = (each.rpartition("=")[2] for each in (*launch.arguments, *launch.environment.values()))
    given = (Path(launch.folder or "", each) for each in words if "/" in each and each.strip("/"))
    return any(real.is_relative_to(real_path(each)) for each in given)


def find(vm: Machine, name: str, is_there: Callable[[Path], bool] = os.path.isfile) -> Path:
    """Raises `Undecided`."""
    assert isinstance(vm, ProjectMachine)
    if not vm.tracer.files_written.isdisjoint(Path(name).parts):
        give_up(name, "is written by the script")
    places = [each for each in vm.process.places(name) if is_open_to(vm, each)]
    if not places or name.startswith("~") or "://" in name:
        give_up(name, "is outside the project")
    if workspace := vm.project.workspace:
        workspace.data.update(map(real_path, places))
    found = [each for each in places if is_there(each)]
    if len(found) != 1:
        give_up(name, "may be either of two files" if found else "is not here")
    return found[0]


def read(
    vm: Machine, name: str, family: str, reader: Callable[..., _Result], *options: Hashable
) -> _Result:
    """What `reader` makes of a file. Raises `Undecided`.

    `family` is the kind of file, for a script that writes one whose name is not known.
    """
    return read_at(vm, find(vm, name), name, family, reader, *options)


def read_at(
    vm: Machine,
    file: Path,
    name: str,
    family: str,
    reader: Callable[..., _Result],
    *options: Hashable,
) -> _Result:
    """As `read`, for a file that a library finds."""
    assert isinstance(vm, ProjectMachine)
    opened = vm.state(Opened)
    vm.project.discretion.allow(name)
    if vm.tracer.files_written & {"*", f"*{family}"}:
        give_up(name, "may be written by the script")
    if file.name.startswith(".") or ".git" in file.parts:
        give_up(name, "is a hidden file, which is not read")
    key = file, reader, options
    if key not in opened.results:
        if len(opened.results) >= _MOST_FILES:
            raise Undecided(f"more than {_MOST_FILES} files are past the budget", kind=Kind.BUDGET)
        status = file.stat()
        if family == "text":
            vm.spend(min(status.st_size, 4 << 20) // _BYTES_PER_STEP)
        opened.results[key] = _attempt(*key, status.st_mtime_ns, status.st_size, status.st_ino)
    result: _Result | NotRead = opened.results[key]
    if isinstance(result, NotRead):
        give_up(name, *result.args)
    opened.names.append(name)
    return result


@lru_cache(32)
def _attempt(
    file: Path, reader: Callable[..., object], options: tuple[Hashable, ...], *_version: int
) -> object:
    try:
        with file.open("rb") as stream:
            if stream.read(len(_LFS)) == _LFS:
                return NotRead("is a Git LFS pointer", "fetch it with `git lfs pull`")
            stream.seek(0)
            return reader(stream, *options)
    except NotRead as refusal:
        return NotRead(*refusal.args)
    except PermissionError:
        return NotRead("may not be read")
    except ImportError as error:
        return NotRead(f"cannot be read without {error.name}")
    except Exception:  # a library's own words may quote the file
        return NotRead("is damaged, or of another format")


def keep_private(vm: Machine, text: str) -> None:
    """This text of a file reaches the script, and must reach no message."""
    assert isinstance(vm, ProjectMachine)
    vm.project.discretion.note_data(text)


def array_of(vm: Machine, name: str, header: Header) -> Array:
    """Data that enters under the name of its file."""
    tracer, inputs = vm.tracer, vm.state(Opened).inputs
    if tracer.evaluator.is_in_model():
        return tracer.constant(header.shape, header.dtype).alias(header.dtype, header.kind)
    if (name, header) not in inputs:
        line = tracer.evaluator.site("load", None).origin.line
        label, labels = Path(name).name, header.labels
        span = labels and StoredSpan(labels[:2], label, labels[2])
        inputs[name, header] = tracer.input(label, header.shape, header.dtype, line, span)
    return Array(tracer, inputs[name, header].name, header.shape, header.dtype, header.kind)


@native("native.stored.note_written")
def note_written(vm: Machine, target: Value, family: str, suffix: str = "") -> None:
    """`suffix` is one that the writer adds where it is lacking."""
    saved = vm.state(Opened).saved
    try:
        path = Path(name_of(vm, target))
    except Undecided:
        saved.clear()
        # An open file was noted as it was opened.
        if type(target) is not Unknown or target.name != "open":
            vm.tracer.files_written.update(f"*{each}" for each in family.split())
    else:
        for each in [name for name in saved if Path(name).name == path.name]:
            del saved[each]
        vm.tracer.files_written.update((path.name, path.name + suffix, f"{path.parent.name}/"))


native("native.stored.count")(lambda vm: len(vm.state(Opened).names))
native("native.stored.last")(lambda vm: vm.state(Opened).names[-1])
native("native.stored.output")(
    lambda vm: Unknown(vm.give_up(Kind.FILE, "files are not written").cause, object, True, "open")
)

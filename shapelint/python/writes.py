"""A call that is not followed may write the files that it is given the names of."""

from __future__ import annotations

import re
from collections.abc import Sequence
from posixpath import basename

from shapelint.limits import SETTINGS_SUFFIXES
from shapelint.tracing.unknown import Unknown

from .machine import Machine
from .values import Instance, Value

_WRITES = re.compile(
    r"save|dump|write|export|download|retrieve|extract|unpack|convert|quantize|^to_|Checkpoint$"
)
_STARTS = re.compile(r"os\.(system|popen)|subprocess\.\w+")
_ONLY_LOOKS = re.compile(
    r"(clear|cls|echo|git|hostname|ls|mkdir|nvidia-smi|pip|pwd|stty|uname|which)( |$)"
    r"|\S+ (--)?version$"
)


def _may_write(command: Value) -> bool:
    """Whether another program may."""
    words = command if isinstance(command, list | tuple) else [command]
    return not _ONLY_LOOKS.match(" ".join(each if type(each) is str else "?" for each in words))


def note_writes(vm: Machine, callee: Unknown, given: Sequence[Value]) -> None:
    """Its name has to tell. What is on disk under those names is then not what will be read."""
    if _STARTS.fullmatch(callee.name) and given and _may_write(given[0]):
        vm.tracer.files_written.add("*")
    if not _WRITES.search(name := callee.name.rpartition(".")[2] or callee.label):
        return
    for each in given:
        path = each.attributes.get("_text") if type(each) is Instance else each
        if type(path) is str and not path.endswith(SETTINGS_SUFFIXES):
            vm.tracer.files_written.add(basename(path.rstrip("/")))
        is_open = type(path) is Unknown or (type(path) is str and "{" in path)
        if is_open and name.endswith("Checkpoint"):
            vm.tracer.files_written.update(("*models", "*pickles"))

"""The weights that `from_pretrained` finds, in a folder or in the Hugging Face cache."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, BinaryIO

from shapelint.frameworks.arrays.dtypes import is_float
from shapelint.frameworks.arrays.modules import is_module
from shapelint.python.machine import Machine
from shapelint.python.native import frozen
from shapelint.python.project_machine import ProjectMachine
from shapelint.python.text import written
from shapelint.python.values import Keywords, Value

from .access import find, give_up, read_at, reads
from .checkpoints import as_value
from .formats import checkpoints
from .formats.header import Header
from .hub import snapshots
from .state_dicts import Layout, load_state

_MOST_INDEX_BYTES = 16 << 20
_READERS: dict[str, tuple[Any, ...]] = {  # in the order that transformers prefers
    "model.safetensors": (checkpoints.read_safetensors, "torch.Tensor"),
    "pytorch_model.bin": (checkpoints.read_torch,),
}


def _shards(file: BinaryIO) -> list[str]:
    names = sorted(set(json.loads(file.read(_MOST_INDEX_BYTES))["weight_map"].values()))
    if any(Path(each).name != each for each in names):
        raise ValueError("a shard lies beside its index")
    return names


def _in_cache(vm: ProjectMachine, name: str, options: Keywords) -> Path | None:
    keys = (key for key in ("revision", "cache_dir") if options.get(key) is not None)
    where = {key: written(vm, options[key]) for key in keys}
    vm.process.look_at("/".join([name, *where.values()]))
    folders = [vm.project.file.parent, vm.project.root, Path.cwd()]
    try:
        return next(filter(os.path.isdir, snapshots(name, folders, os.environ, **where)), None)
    except (OSError, ValueError):
        return None


def _saved(vm: ProjectMachine, name: str, options: Keywords) -> dict[Any, Any]:
    cached = _in_cache(vm, name, options)
    folder = cached or find(vm, name, os.path.isdir)

    def read(file: str, reader: Callable[..., Any], *more: Hashable) -> Any:
        shown = f"{name}/{file}"
        if cached and not os.path.isfile(cached / file):  # noqa: PTH113 (never raises)
            give_up(shown, "is not in the Hugging Face cache")
        path = cached / file if cached else find(vm, shown)
        return read_at(vm, path, shown, "pickles", reader, *more)

    for file, reader in _READERS.items():
        if (folder / file).exists():
            tables = [read(file, *reader)]
        elif (folder / (index := f"{file}.index.json")).exists():
            tables = [read(each, *reader) for each in read(index, _shards)]
        else:
            continue
        return {k: v for each in tables if isinstance(each, dict) for k, v in each.items()}
    return give_up(name, "has no weights here")


@reads("native.stored.load_pretrained")
def _load_pretrained(
    vm: Machine, model: Value, source: Value, base: Value, options: Keywords
) -> None:
    """Keys may be renamed or left out, and integers may be packed. But shapes have to agree.

    `base` names the model inside one that has a head. The file may be of either.
    """
    assert isinstance(vm, ProjectMachine)
    if not is_module(model):
        return
    saved = _saved(vm, name := written(vm, source), options)
    own, prefix = Layout(vm, model).tensors, f"{frozen(vm, base)}."
    floats = {
        next((k for k in (key, prefix + key, key.removeprefix(prefix)) if k in own), key): each
        for key, each in saved.items()
        if type(key) is str and isinstance(each, Header) and is_float(each.dtype)
    }
    load_state(vm, model, as_value(vm, name, floats), None)

"""The weights in a local folder that `from_pretrained` is given."""

from __future__ import annotations

import json
import os
from typing import BinaryIO

from shapelint.frameworks.arrays.dtypes import is_float
from shapelint.frameworks.arrays.modules import is_module
from shapelint.python.machine import Machine
from shapelint.python.text import written
from shapelint.python.values import Value
from shapelint.tracing.unknown import Undecided

from .access import find, read, reads
from .checkpoints import as_value
from .formats import checkpoints
from .formats.header import Header
from .state_dicts import load_state

_MOST_INDEX_BYTES = 16 << 20


def _shards(file: BinaryIO) -> tuple[str, ...]:
    return tuple(sorted(set(json.loads(file.read(_MOST_INDEX_BYTES))["weight_map"].values())))


def _saved(vm: Machine, folder: str) -> dict[str, Header]:
    def tensors(name: str) -> dict[str, Header]:
        return read(vm, f"{folder}/{name}", "pickles", checkpoints.read_safetensors, "torch.Tensor")

    here = find(vm, folder, os.path.isdir)
    if (here / "model.safetensors").exists():
        return tensors("model.safetensors")
    if (here / (index := "model.safetensors.index.json")).exists():
        shards = read(vm, f"{folder}/{index}", "pickles", _shards)
        return {key: each for name in shards for key, each in tensors(name).items()}
    saved = read(vm, f"{folder}/pytorch_model.bin", "pickles", checkpoints.read_torch)
    if not isinstance(saved, dict):
        raise Undecided("a checkpoint holds no table of weights")
    return saved


@reads("native.stored.load_pretrained")
def _load_pretrained(vm: Machine, model: Value, folder: Value) -> None:
    """Keys may be renamed or left out, and integers may be packed. But shapes have to agree."""
    if is_module(model):
        saved = _saved(vm, name := written(vm, folder))
        floats = {k: v for k, v in saved.items() if isinstance(v, Header) and is_float(v.dtype)}
        load_state(vm, model, as_value(vm, name, floats), None)

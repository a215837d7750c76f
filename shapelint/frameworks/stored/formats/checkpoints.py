"""What `torch.save`, `pickle.dump` and safetensors write: plain data, with headers for tensors."""

from __future__ import annotations

import json
import os
import zipfile
from typing import Any, BinaryIO

from shapelint.limits import MAX_NESTING, MAX_PICKLE_BYTES

from . import pickles
from .header import Header, NotRead
from .pickles import Record

OPAQUE = object()  # stands for an object of any other class

_TENSOR = "torch.Tensor"
_TORCH_MAGIC = 0x1950A86A20F9469CFC6C
_STORAGES = {
    "Float": "float32",
    "Double": "float64",
    "Half": "float16",
    "BFloat16": "bfloat16",
    "Long": "int64",
    "Int": "int32",
    "Short": "int16",
    "Char": "int8",
    "Byte": "uint8",
    "Bool": "bool",
}
_CODES = {  # of safetensors, and of NumPy
    **{f"{k[0].upper()}{n}": f"{k}{n}" for k in ("float", "int", "uint") for n in (8, 16, 32, 64)},
    **{f"{k[0]}{n // 8}": f"{k}{n}" for k in ("float", "int", "uint") for n in (8, 16, 32, 64)},
    "BF16": "bfloat16",
    "BOOL": "bool",
    "b1": "bool",
}
_TABLES = ("OrderedDict", "AttributeDict")


class Namespace(dict[str, Any]):
    """`argparse`'s, in which scripts save their settings."""


class Ordered(dict[Any, Any]):
    """An `OrderedDict`, which scripts test for."""


def read_torch(file: BinaryIO) -> Any:
    is_zip = file.read(4) == b"PK\x03\x04"
    file.seek(0)
    if not is_zip:
        if pickles.load(file) != _TORCH_MAGIC:
            raise ValueError("another pickle")
        _version, _machine, saved = (pickles.load(file) for _ in range(3))
        return _plain(saved, {})
    with zipfile.ZipFile(file) as archive:
        names = {each.partition("/")[2]: each for each in archive.namelist()}
        if "constants.pkl" in names:
            raise NotRead("holds TorchScript, which is not read")
        return _plain(pickles.load(archive.open(names["data.pkl"])), {})


def read_pickle(file: BinaryIO) -> Any:
    return _plain(pickles.load(file), {})


def read_safetensors(file: BinaryIO, kind: str) -> dict[str, Header]:
    size = int.from_bytes(file.read(8), "little")
    if size > MAX_PICKLE_BYTES:
        raise ValueError("no header is so long")
    entries = json.loads(file.read(size))
    entries.pop("__metadata__", None)
    end = max((each["data_offsets"][1] for each in entries.values()), default=0)
    if 8 + size + end != file.seek(0, os.SEEK_END):
        raise EOFError
    return {
        name: Header(tuple(each["shape"]), _CODES.get(each["dtype"]), kind)
        for name, each in sorted(entries.items())
    }


def _plain(value: Any, done: dict[int, Any], depth: int = 0) -> Any:
    if value is None or type(value) in (bool, int, float, str):
        return value
    if id(value) not in done:
        done[id(value)] = OPAQUE  # where it holds itself
        if depth < MAX_NESTING:
            done[id(value)] = _converted(value, lambda part: _plain(part, done, depth + 1))
    return done[id(value)]


def _converted(value: Any, plain: Any) -> Any:
    def table(pairs: Any, kind: type = dict) -> Any:
        are_simple = all(type(key) in (str, int, bytes) for key, _ in pairs)
        return kind({key: plain(each) for key, each in pairs}) if are_simple else OPAQUE

    if type(value) in (list, tuple):
        return type(value)(map(plain, value))
    if type(value) is dict:
        return table(value.items())
    if not isinstance(value, Record):
        return OPAQUE
    package, name = value.name.partition(".")[0], value.name.rpartition(".")[2]
    match package, name, value.args, value.state:
        case _, _, (), _ if name in _TABLES:
            return table(value.entries, Ordered if name == "OrderedDict" else dict)
        case "collections", "OrderedDict", (list(pairs),), _:  # as Python 2 wrote it
            return table(pairs, Ordered)
        case "argparse", "Namespace", _, dict(state):
            return table(state.items(), Namespace)
        case "torch", "_rebuild_parameter" | "_rebuild_parameter_with_state", (tensor, *_), _:
            return plain(tensor)
        case "torch", "_rebuild_tensor" | "_rebuild_tensor_v2" | "_rebuild_tensor_v3", args, _:
            return Header(tuple(args[2]), _type_of_storage(args[0]), _TENSOR)
        case ("numpy", "_reconstruct", _, (_, shape, dtype, *_)) | (
            "numpy",
            "_frombuffer",
            (_, dtype, shape, _),
            _,
        ) if dtype.args[0] in _CODES:
            return Header(tuple(shape), _CODES[dtype.args[0]])
    return OPAQUE


def _type_of_storage(storage: Any) -> str | None:
    match storage:
        case Record(args=(("storage", type() as cls, *_),)) if issubclass(cls, Record):
            return _STORAGES.get(cls.name.rpartition(".")[2].removesuffix("Storage"))
    return None

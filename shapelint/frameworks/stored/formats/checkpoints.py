"""What `torch.save`, `pickle.dump` and safetensors write: plain data, with headers for tensors."""

from __future__ import annotations

import json
import os
import re
import struct
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, BinaryIO

from shapelint.limits import MAX_NESTING, MAX_PICKLE_BYTES

from . import pickles
from .header import Header
from .pickles import Record

OPAQUE = object()  # stands for an object of any other class

_Declared = dict[str, list[list[str]]]  # by class: the names of its parameters, and of its buffers

_TENSOR, _PARAMETER = "torch.Tensor", "torch.nn.Parameter"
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
_SCALARS = {"i4": "<i", "i8": "<q", "f4": "<f", "f8": "<d"}
_DECLARATION = re.compile(
    r"^class (\w+)\(Module\):\n  __parameters__ = (.*)\n  __buffers__ = (.*)", re.MULTILINE
)


class Namespace(dict[str, Any]):
    """`argparse`'s, in which scripts save their settings."""


class Ordered(dict[Any, Any]):
    """An `OrderedDict`, which scripts test for."""


class Module(dict[str, Any]):
    """A model that was saved whole: its tensors and its submodules, by name."""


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
        saved = pickles.load(archive.open(names["data.pkl"]))
        if "constants.pkl" in names:
            return _scripted(saved, _declared_weights(archive, names), {})
        return _plain(saved, {})


def _declared_weights(archive: zipfile.ZipFile, names: Mapping[str, str]) -> _Declared:
    """Only TorchScript's code tells a parameter or a buffer from another tensor."""
    declared, left = {}, MAX_PICKLE_BYTES
    for path, member in names.items():
        if path.startswith("code/") and path.endswith(".py"):
            left -= len(code := archive.open(member).read(left))
            module = path.removeprefix("code/").removesuffix(".py").replace("/", ".")
            for name, *lists in _DECLARATION.findall(code.decode()):
                declared[f"{module}.{name}"] = [each.split('"')[1::2] for each in lists]
    return declared


def _scripted(module: Record, declared: _Declared, done: dict[int, Any]) -> Any:
    if id(module) not in done:
        done[id(module)] = OPAQUE
        if type(state := module.state) is dict:
            own = [{k: _plain(state.get(k), {}) for k in names} for names in declared[module.name]]
            children = {
                name: _scripted(each, declared, done)
                for name, each in state.items()
                if isinstance(each, Record) and each.name in declared
            }
            done[id(module)] = _module(own[0], own[1] | children)
    return done[id(module)]


def _module(parameters: Mapping[Any, Any], others: Mapping[Any, Any]) -> Module:
    parts = {k: replace(v, kind=_PARAMETER) for k, v in parameters.items() if type(v) is Header}
    parts |= {k: v for k, v in others.items() if type(v) in (Header, Module)}
    return Module({k: v for k, v in parts.items() if type(k) is str})


def read_pickle(file: BinaryIO, encoding: str = "latin1") -> Any:
    return _plain(pickles.load(file, encoding), {})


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


def _converted(value: Any, plain: Callable[[Any], Any]) -> Any:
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
        ) if (code := os.fsdecode(dtype.args[0])) in _CODES:
            return Header(tuple(shape), _CODES[code])
        case "numpy", "scalar", (Record(args=(code, *_), state=(_, "<", *_)), data), _:
            # Before its third protocol, pickle writes bytes as a call that encodes a text.
            data = data.args[0].encode("latin1") if isinstance(data, Record) else data
            if code in _SCALARS and type(data) is bytes:
                return struct.unpack(_SCALARS[code], data)[0]
        case _, _, _, {"_parameters": parameters, "_buffers": buffers, "_modules": children}:
            own, buffers, children = tables = [*map(plain, (parameters, buffers, children))]
            if OPAQUE not in tables and not plain(value.state.get("_state_dict_hooks")):
                unsaved = _members(value.state.get("_non_persistent_buffers_set", ()))
                return _module(
                    own, {k: v for k, v in buffers.items() if k not in unsaved} | children
                )
    return OPAQUE


def _members(saved: Any) -> set[Any]:
    """Of a set, which older protocols write as a call."""
    return set(saved.args[0] if isinstance(saved, Record) else saved)


def _type_of_storage(storage: Any) -> str | None:
    match storage:
        case Record(args=(("storage", type() as cls, *_),)) if issubclass(cls, Record):
            return _STORAGES.get(cls.name.rpartition(".")[2].removesuffix("Storage"))
    return None

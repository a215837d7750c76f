"""Weights and literals: always their shape, and their values only where those are few."""

from __future__ import annotations

import struct
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from shapelint.errors import LoadError
from shapelint.graph import Constant, dtype
from shapelint.limits import MAX_RANK, MAX_TRACKED_VALUES

from .wire import SKIPPED

if TYPE_CHECKING:
    from onnx import SparseTensorProto, TensorProto

# Floats that decide shapes, such as scales and regions, come one or two to an axis.
_MAX_TRACKED_FLOATS = 16
# Of a table of indices that is too large to track, the extremes still show one out of range.
_MAX_SPANNED_INDICES = 8192
_INDEX_TYPES = (dtype.INT32, dtype.INT64)
_EXTERNAL = 1


class _Encoding(NamedTuple):
    code: str  # of one value in `raw_data`, for `struct`
    width: int
    field: str  # where the values are otherwise
    most_tracked: int = MAX_TRACKED_VALUES


_ENCODINGS: dict[int, _Encoding] = {
    dtype.BOOL: _Encoding("?", 1, "int32_data"),
    dtype.INT8: _Encoding("b", 1, "int32_data"),
    dtype.UINT8: _Encoding("B", 1, "int32_data"),
    dtype.INT16: _Encoding("h", 2, "int32_data"),
    dtype.UINT16: _Encoding("H", 2, "int32_data"),
    dtype.INT32: _Encoding("i", 4, "int32_data"),
    dtype.UINT32: _Encoding("I", 4, "uint64_data"),
    dtype.INT64: _Encoding("q", 8, "int64_data"),
    dtype.UINT64: _Encoding("Q", 8, "uint64_data"),
    dtype.FLOAT16: _Encoding("e", 2, "int32_data", _MAX_TRACKED_FLOATS),
    dtype.BFLOAT16: _Encoding("H", 2, "int32_data", 0),
    dtype.FLOAT: _Encoding("f", 4, "float_data", _MAX_TRACKED_FLOATS),
    dtype.DOUBLE: _Encoding("d", 8, "double_data", _MAX_TRACKED_FLOATS),
}


class TensorReader:
    """Reads the tensors of a file in `folder`, or of a model in memory where that is None."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._data_files: dict[str, Path | None] = {}

    @property
    def holds_weights(self) -> bool:
        """A file's were skipped, but a model in memory has all of its own."""
        return self._folder is None

    def dense(self, tensor: TensorProto) -> Constant:
        shape, kind = _checked_shape(tensor.dims[:], tensor), tensor.data_type
        encoding = _ENCODINGS.get(kind)
        if encoding is None:
            return Constant(shape, kind)
        count = prod(shape)
        if kind in _INDEX_TYPES and MAX_TRACKED_VALUES < count <= _MAX_SPANNED_INDICES:
            table = self._values(tensor, count, encoding._replace(most_tracked=count))
            return Constant(
                shape, kind, None, (int(min(table)), int(max(table))) if table else None
            )
        return Constant(shape, kind, self._values(tensor, count, encoding))

    def sparse(self, tensor: SparseTensorProto) -> Constant:
        return Constant(_checked_shape(tensor.dims[:], tensor.values), tensor.values.data_type)

    def _values(
        self, tensor: TensorProto, count: int, encoding: _Encoding
    ) -> tuple[int | float, ...] | None:
        is_tracked, length = count <= encoding.most_tracked, count * encoding.width
        # Merely asking for `raw_data` copies it, and a model in memory still has all of it.
        data: bytes | None = tensor.raw_data if is_tracked or self._folder else b""
        if data:
            _check_amount(tensor, len(data), length, "bytes")
        elif entries := {entry.key: entry.value for entry in tensor.external_data}:
            if entries.get(SKIPPED, "").isdecimal():
                _check_amount(tensor, int(entries[SKIPPED][:20]), length, "bytes")
            if is_tracked and tensor.data_location == _EXTERNAL:
                data = self._external_bytes(entries, length)
        elif listed := getattr(tensor, encoding.field):
            _check_amount(tensor, len(listed), count, "values")
            return _listed_values(listed[:], tensor.data_type) if is_tracked else None
        if is_tracked and data is not None and len(data) == length:
            return struct.unpack(f"<{count}{encoding.code}", data)
        return None

    def _external_bytes(self, entries: dict[str, str], length: int) -> bytes | None:
        """Data files are optional, so whatever is wrong with one leaves the values unknown."""
        try:
            path = self._data_file(entries.get("location", ""))
            if path is None:
                return None
            with path.open("rb", buffering=0) as file:
                file.seek(int(entries.get("offset") or 0))
                return file.read(length)
        except (OSError, OverflowError, RuntimeError, TypeError, ValueError):
            return None

    def _data_file(self, location: str) -> Path | None:
        if self._folder is None:
            return None
        if location not in self._data_files:
            folder = self._folder.resolve()
            path = (folder / location).resolve()
            is_usable = path.is_relative_to(folder) and path.is_file()
            self._data_files[location] = path if is_usable else None
        return self._data_files[location]


def _listed_values(values: list[int], kind: int) -> tuple[int | float, ...]:
    if kind == dtype.FLOAT16:  # listed as bit patterns
        bits = struct.pack(f"<{len(values)}H", *(value & 0xFFFF for value in values))
        return struct.unpack(f"<{len(values)}e", bits)
    return tuple(map(bool, values) if kind == dtype.BOOL else values)


def _checked_shape(dims: list[int], tensor: TensorProto) -> tuple[int, ...]:
    if len(dims) > MAX_RANK:
        raise LoadError(f"{_describe(tensor)} has {len(dims)} axes, and the limit is {MAX_RANK}")
    if dims and min(dims) < 0:
        raise LoadError(f"{_describe(tensor)} has a negative size: {dims}")
    return tuple(dims)


def _check_amount(tensor: TensorProto, found: int, needed: int, unit: str) -> None:
    if found != needed:
        raise LoadError(
            f"{_describe(tensor)} holds {found:,} {unit}, "
            f"but its shape {tensor.dims[:]} needs {needed:,}"
        )


def _describe(tensor: TensorProto) -> str:
    return f"the tensor {tensor.name}" if tensor.name else "a constant"

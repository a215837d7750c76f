"""The tables of a .tflite file, by the slot numbers of TensorFlow Lite's schema.fbs."""

from __future__ import annotations

import mmap
import struct
from typing import NamedTuple

import flatbuffers  # type: ignore[import-untyped]

from shapelint.errors import LoadError
from shapelint.graph import Constant, DType
from shapelint.limits import MAX_NODES, MAX_RANK
from shapelint.loaders.constants import tracked_count, unpacked

# In the order of their numbers.
_TYPE_NAMES = """
    FLOAT FLOAT16 INT32 UINT8 INT64 STRING BOOL INT16 COMPLEX64 INT8 DOUBLE COMPLEX128 UINT64
    UNKNOWN UNKNOWN UINT32 UINT16 INT4 BFLOAT16
"""
_TYPES = {number: DType[name] for number, name in enumerate(_TYPE_NAMES.split())}
_RESOURCE, _VARIANT = 13, 14
_LONGEST_TEXT = 1 << 16  # converters join the names of all that they fuse


class Table:
    """A flatbuffers table, read by slot. Raises `struct.error` where that leads out of the file."""

    def __init__(self, data: bytes | mmap.mmap, position: int) -> None:
        self._data, self._table = data, flatbuffers.Table(data, position)

    def number(self, slot: int, code: str = "i", default: int = 0) -> int:
        """`code` is the number's type, as `struct` writes it."""
        at = self._field(slot)
        return struct.unpack_from(f"<{code}", self._data, at)[0] if at else default

    def table(self, slot: int) -> Table | None:
        at = self._field(slot)
        return Table(self._data, self._follow(at)) if at else None

    def tables(self, slot: int) -> list[Table]:
        start, count = self._vector(slot, 4 * MAX_NODES)
        return [Table(self._data, self._follow(start + 4 * index)) for index in range(count)]

    def integers(self, slot: int, most: int = MAX_NODES) -> tuple[int, ...]:
        start, count = self._vector(slot, most)
        return struct.unpack_from(f"<{count}i", self._data, start)

    def data(self, slot: int, most: int = _LONGEST_TEXT) -> bytes:
        start, count = self._vector(slot, len(self._data))
        return self._data[start : start + min(count, most)]

    def text(self, slot: int) -> str:
        return self.data(slot).decode(errors="replace")

    def _field(self, slot: int) -> int:
        try:
            offset: int = self._table.Offset(4 + 2 * slot)
        except TypeError as error:  # how flatbuffers refuses a negative position
            raise struct.error from error
        return offset and offset + self._table.Pos

    def _follow(self, at: int) -> int:
        position: int = self._table.Indirect(at)
        if position >= len(self._data):
            raise struct.error
        return position

    def _vector(self, slot: int, most: int) -> tuple[int, int]:
        """Where its items start, and how many there are."""
        if not (at := self._field(slot)):
            return 0, 0
        start = self._follow(at) + 4
        (count,) = struct.unpack_from("<I", self._data, start - 4)
        if start + count > len(self._data):
            raise struct.error
        if count > most:
            raise LoadError(
                f"is damaged, or past a limit: a list of at most {most:,} has {count:,}"
            )
        return start, count


class TensorEntry(NamedTuple):
    name: str
    shape: tuple[int | None, ...] | None  # as recorded, with None for what is dynamic
    constant: Constant  # what it is if no operator gives it


class Operator(NamedTuple):
    code: int
    custom_code: str
    inputs: tuple[int, ...]  # -1 for an optional one left out
    outputs: tuple[int, ...]
    options: Table | None
    custom_options: bytes


class Subgraph(NamedTuple):
    tensors: list[TensorEntry]
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]
    operators: list[Operator]


class ModelFile:
    def __init__(self, data: bytes | mmap.mmap) -> None:
        self._data = data
        root = Table(data, struct.unpack_from("<I", data)[0])
        # The code outgrew its first field, which then holds a placeholder below any later one.
        self._codes = [
            (max(each.number(0, "b"), each.number(3)), each.text(1)) for each in root.tables(1)
        ]
        self._subgraphs, self._buffers = root.tables(2), root.tables(4)
        self._read: dict[int, Subgraph] = {}
        self.signatures = {each.text(2): each.number(4, "I") for each in root.tables(7)}

    def subgraph(self, index: int) -> Subgraph:
        if index not in self._read:
            table = self._subgraphs[index]
            self._read[index] = Subgraph(
                [*map(self._tensor, table.tables(0))],
                table.integers(1),
                table.integers(2),
                [*map(self._operator, table.tables(3))],
            )
        return self._read[index]

    def _tensor(self, table: Table) -> TensorEntry:
        shape, kind = table.integers(0, MAX_RANK), table.number(1, "b")
        sizes, dtype = tuple(max(size, 0) for size in shape), _TYPES.get(kind, DType.UNKNOWN)
        count = tracked_count(sizes, dtype)
        is_dense = table.table(6) is None
        data = self._buffer(table.number(2, "I"), 8 * (count or 0) + 1)
        values = unpacked(data, dtype, count) if count is not None and is_dense else None
        stated = tuple(None if size < 0 else size for size in table.integers(7, MAX_RANK) or shape)
        # An empty shape is a scalar's, or else one that the converter did not know.
        is_ranked = kind not in (_RESOURCE, _VARIANT) and (shape or table.number(8, "?"))
        return TensorEntry(
            table.text(3), stated if is_ranked else None, Constant(sizes, dtype, values)
        )

    def _buffer(self, index: int, most: int) -> bytes:
        """The start of a buffer. A model above 2 GiB keeps its buffers behind the tables."""
        if not index:
            return b""
        buffer = self._buffers[index]
        offset, size = buffer.number(1, "Q"), buffer.number(2, "Q")
        if offset <= 1:
            return buffer.data(0, most)
        if offset + size > len(self._data):
            raise struct.error
        return self._data[offset : offset + min(size, most)]

    def _operator(self, table: Table) -> Operator:
        code, custom_code = self._codes[table.number(0, "I")]
        options = table.table(4) or table.table(12)
        return Operator(
            code, custom_code, table.integers(1), table.integers(2), options, table.data(5)
        )

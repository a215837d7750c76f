"""Copying a model's protobuf encoding while seeking past its weights.

A message is a run of fields, each a tag and a value. We look inside a field only if it is too
long to be shape data, and leave all other judgement to protobuf's own parser.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import BinaryIO

from shapelint.errors import LoadError
from shapelint.limits import MAX_NESTING, MAX_NODES

from .refusals import damaged, too_deep, too_many_nodes

# Any tensor whose values are tracked fits in this many bytes, in every encoding.
LONGEST_KEPT = 4096
# In place of its data, a tensor gets an `external_data` entry with this key. The value is the
# length of the `raw_data`, or empty if the data was in a typed field.
SKIPPED = "shapelint.skipped"

_VARINT, _FIXED64, _DELIMITED, _GROUP_START, _GROUP_END, _FIXED32 = range(6)
_FIXED_WIDTHS = {_FIXED64: 8, _FIXED32: 4, _GROUP_START: 0, _GROUP_END: 0}
_LONGEST_HEADER = 20  # a tag and a length, or a tag and a number
_SHORTEST_READ, _LONGEST_READ = 512, 1 << 16
_IR_VERSION_TAG = b"\x08"  # every writer opens a model with it

# What each long field holds, by the field numbers of onnx.proto. Any other is kept.
_CONTENTS: Mapping[str, Mapping[int, str]] = {
    "model": {6: "unused", 7: "graph", 14: "unused", 20: "unused", 25: "function"},
    "function": {7: "node", 11: "attribute"},
    "graph": {1: "node", 5: "tensor", 15: "sparse"},
    "node": {5: "attribute"},
    "attribute": {4: "unused", 5: "tensor", 6: "graph", 10: "tensor", 11: "graph"}
    | {22: "sparse", 23: "sparse"},
    "sparse": {1: "tensor", 2: "tensor"},
    "tensor": {9: "raw data"} | dict.fromkeys((4, 5, 6, 7, 10, 11), "typed data"),
}
_NODE_FIELDS = {"graph": 1, "function": 7}
# An attribute's floats, ints and strings come a field each, in millions for a tree ensemble.
_LIST_FIELDS = {"attribute": (7, 8, 9)}
_MAX_DEPTH = 3 * (MAX_NESTING + 2)  # a graph, a node and an attribute for each level


def without_weights(file: BinaryIO) -> bytes:
    """The model in `file`, less its long tensor data."""
    walk = _Walk(file)
    if not walk.size:
        raise LoadError("is empty")
    return walk.message("model", 0, walk.size, 0)


class _Walk:
    def __init__(self, file: BinaryIO) -> None:
        self.size = file.seek(0, os.SEEK_END)
        self._file = file
        self._buffer, self._offset = b"", 0
        self._node_count = 0

    def message(self, kind: str, start: int, end: int, depth: int) -> bytes:
        if depth > _MAX_DEPTH:
            raise too_deep()
        contents, node_field = _CONTENTS[kind], _NODE_FIELDS.get(kind)
        list_fields = _LIST_FIELDS.get(kind, ())
        parts = []
        position, open_groups = start, 0
        while position < end:
            number, wire_type, body, after = self._field(position)
            if after > end:
                raise self._overrun(after) if kind == "model" else damaged()
            if number in list_fields:
                break
            if number == node_field:
                self._count_node()
            if after - body > LONGEST_KEPT and number in contents and not open_groups:
                parts.append(self._read(start, position))
                parts.append(self._shortened(contents[number], number, body, after, depth))
                start = after
            elif wire_type > _DELIMITED:
                open_groups += (wire_type == _GROUP_START) - (wire_type == _GROUP_END)
            position = after
        parts.append(self._read(start, end))
        return b"".join(parts)

    def _shortened(self, content: str, number: int, start: int, end: int, depth: int) -> bytes:
        if content in _CONTENTS:
            return _delimited(number, self.message(content, start, end, depth + 1))
        if content == "unused":
            return b""
        length = str(end - start) if content == "raw data" else ""
        return _delimited(13, _delimited(1, SKIPPED.encode()) + _delimited(2, length.encode()))

    def _field(self, position: int) -> tuple[int, int, int, int]:
        """A field's number and wire type, and where its value starts and ends."""
        index = position - self._offset
        if not 0 <= index <= len(self._buffer) - _LONGEST_HEADER:
            self._fill(position)
            index = 0
        tag, index = _read_varint(self._buffer, index)
        wire_type = tag & 7
        if wire_type == _DELIMITED:
            length, index = _read_varint(self._buffer, index)
        elif wire_type == _VARINT:
            length = _read_varint(self._buffer, index)[1] - index
        elif wire_type in _FIXED_WIDTHS:
            length = _FIXED_WIDTHS[wire_type]
        else:
            raise damaged()
        if tag < 8:
            raise damaged()
        return tag >> 3, wire_type, self._offset + index, self._offset + index + length

    def _fill(self, position: int) -> None:
        """Read ahead, twice as far each time while nothing is skipped."""
        is_next = 0 <= position - self._offset <= len(self._buffer) + LONGEST_KEPT
        length = min(2 * len(self._buffer), _LONGEST_READ) if is_next else 0
        self._file.seek(position)
        # The padding lets a header that is cut off end, past the file's end.
        self._buffer = self._file.read(max(length, _SHORTEST_READ)).ljust(_LONGEST_HEADER, b"\0")
        self._offset = position

    def _read(self, start: int, end: int) -> bytes:
        if self._offset <= start and end <= self._offset + len(self._buffer):
            return self._buffer[start - self._offset : end - self._offset]
        self._file.seek(start)
        return self._file.read(end - start)

    def _count_node(self) -> None:
        self._node_count += 1
        if self._node_count > MAX_NODES:
            raise too_many_nodes()

    def _overrun(self, end: int) -> LoadError:
        if self._read(0, 1) != _IR_VERSION_TAG:
            return damaged()
        return LoadError(f"is cut off: it has {self.size:,} bytes, and needs at least {end:,}")


def _read_varint(data: bytes, index: int) -> tuple[int, int]:
    """The number at `index`, and the index after it."""
    value = data[index]
    if value < 0x80:
        return value, index + 1
    value = 0
    for count, byte in enumerate(data[index : index + 10]):
        value |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return value, index + count + 1
    raise damaged()


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)


def _delimited(number: int, payload: bytes) -> bytes:
    return _varint(number << 3 | _DELIMITED) + _varint(len(payload)) + payload

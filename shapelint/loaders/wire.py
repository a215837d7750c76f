"""Copying a model's protobuf encoding while seeking past its weights.

A message is a run of fields, each a tag and a value. We look inside a field only if it is too
long to be shape data, and leave all other judgement to protobuf's own parser.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import BinaryIO, NamedTuple

from shapelint.errors import LoadError
from shapelint.limits import MAX_NESTING, MAX_NODES

# Any tensor whose values are tracked fits in this many bytes, in every encoding.
LONGEST_KEPT = 4096

_VARINT, _FIXED64, _DELIMITED, _GROUP_START, _GROUP_END, _FIXED32 = range(6)
_FIXED_WIDTHS = {_FIXED64: 8, _FIXED32: 4, _GROUP_START: 0, _GROUP_END: 0}
_LONGEST_INDICES = 1 << 16  # a table of positions, whose least and greatest are checked
_LONGEST_HEADER = 20  # a tag and a length, or a tag and a number
_SHORTEST_READ, _LONGEST_READ = 512, 1 << 16
_MAX_DEPTH = 3 * (MAX_NESTING + 2)  # a graph, a node and an attribute for each level


class Layout(NamedTuple):
    """Where a format keeps its weights. Messages go by a word, and fields by their numbers."""

    description: str  # "an ONNX model"
    first_tags: bytes  # those that a file opens with
    contents: Mapping[str, Mapping[int, str]]  # what each long field holds; any other is kept
    node_fields: Mapping[str, int]
    list_fields: Mapping[str, tuple[int, ...]]  # that come a field for each item, in millions
    stand_in: Callable[[str, int], bytes]  # for a long field that is no message, by its length
    # By message, the field whose whole encoding says that it holds indices, which are kept longer.
    index_marks: Mapping[str, tuple[bytes, ...]] = {}

    def damaged(self) -> LoadError:
        return LoadError(
            f"is damaged, or is not {self.description}: its bytes are no protobuf message"
        )


def too_deep() -> LoadError:
    return LoadError(f"nests subgraphs or functions too deeply; the limit is {MAX_NESTING} levels")


def too_many_nodes() -> LoadError:
    return LoadError(f"has more than {MAX_NODES:,} nodes, the limit")


def skeleton(file: BinaryIO, layout: Layout, root: str) -> bytes:
    """The `root` message in `file`, less its long tensor data."""
    walk = _Walk(file, layout)
    if not walk.size:
        raise LoadError("is empty")
    return walk.message(root, 0, walk.size, 0)


class _Walk:
    def __init__(self, file: BinaryIO, layout: Layout) -> None:
        self.size = file.seek(0, os.SEEK_END)
        self._file, self._layout = file, layout
        self._buffer, self._offset = b"", 0
        self._node_count = 0

    def message(self, kind: str, start: int, end: int, depth: int) -> bytes:
        if depth > _MAX_DEPTH:
            raise too_deep()
        contents, node_field = self._layout.contents[kind], self._layout.node_fields.get(kind)
        list_fields = self._layout.list_fields.get(kind, ())
        parts = []
        marks = self._layout.index_marks.get(kind)
        position, open_groups, longest = start, 0, LONGEST_KEPT
        while position < end:
            number, wire_type, body, after = self._field(position)
            if after > end:
                raise self._overrun(after) if not depth else self._layout.damaged()
            if number in list_fields:
                break
            if number == node_field:
                self._count_node()
                if after - body <= longest and wire_type == _DELIMITED:
                    position = self._past_short_nodes(number, after, end)
                    continue
            if marks and wire_type == _VARINT and self._read(position, after) in marks:
                longest = _LONGEST_INDICES
            if after - body > longest and number in contents and not open_groups:
                parts.append(self._read(start, position))
                parts.append(self._shortened(contents[number], number, body, after, depth))
                start = after
            elif wire_type > _DELIMITED:
                open_groups += (wire_type == _GROUP_START) - (wire_type == _GROUP_END)
            position = after
        parts.append(self._read(start, end))
        return b"".join(parts)

    def _past_short_nodes(self, number: int, position: int, end: int) -> int:
        """Where a run of them ends in the buffer. Nearly all of a graph's fields are such."""
        buffer, tag, index = self._buffer, number << 3 | _DELIMITED, position - self._offset
        last = min(end - self._offset, len(buffer)) - 3
        while index < last and buffer[index] == tag and self._node_count < MAX_NODES:
            low, high = buffer[index + 1], buffer[index + 2]
            length = low + 2 if low < 0x80 else (low & 0x7F | high << 7) + 3
            if length > LONGEST_KEPT or index + length > last:
                break
            index += length
            self._node_count += 1
        return self._offset + index

    def _shortened(self, content: str, number: int, start: int, end: int, depth: int) -> bytes:
        if content in self._layout.contents:
            return delimited(number, self.message(content, start, end, depth + 1))
        return self._layout.stand_in(content, end - start)

    def _field(self, position: int) -> tuple[int, int, int, int]:
        """A field's number and wire type, and where its value starts and ends."""
        index = position - self._offset
        if not 0 <= index <= len(self._buffer) - _LONGEST_HEADER:
            self._fill(position)
            index = 0
        tag, index = self._number(index)
        wire_type = tag & 7
        if wire_type == _DELIMITED:
            length, index = self._number(index)
        elif wire_type == _VARINT:
            length = self._number(index)[1] - index
        elif wire_type in _FIXED_WIDTHS:
            length = _FIXED_WIDTHS[wire_type]
        else:
            raise self._layout.damaged()
        if tag < 8:
            raise self._layout.damaged()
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
        if self._read(0, 1) not in self._layout.first_tags:
            return self._layout.damaged()
        return LoadError(f"is cut off: it has {self.size:,} bytes, and needs at least {end:,}")

    def _number(self, index: int) -> tuple[int, int]:
        """The varint at `index` of the buffer, and the index after it."""
        value = self._buffer[index]
        if value < 0x80:
            return value, index + 1
        value = 0
        for count, byte in enumerate(self._buffer[index : index + 10]):
            value |= (byte & 0x7F) << 7 * count
            if byte < 0x80:
                return value, index + count + 1
        raise self._layout.damaged()


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)


def delimited(number: int, payload: bytes) -> bytes:
    return _varint(number << 3 | _DELIMITED) + _varint(len(payload)) + payload

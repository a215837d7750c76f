"""Places as the client counts them, in text that may have been edited since it was checked."""

from __future__ import annotations

from difflib import SequenceMatcher

from lsprotocol import types
from pygls.workspace import PositionCodec

from .open_files import TextRange


class Positions:
    """For one document: `old` is its lines as they were checked, and `new` as they are."""

    def __init__(self, old: list[str], new: list[str] | None, codec: PositionCodec) -> None:
        self._old, self._new, self._codec = old, old if new is None else new, codec
        self._moved: dict[int, int] | None = None
        if self._new != old:
            self._moved = {}
            for _, first, end, to, to_end in SequenceMatcher(None, old, self._new).get_opcodes():
                self._moved.update(zip(range(first, end), range(to, to_end), strict=False))

    def range(self, place: TextRange) -> types.Range | None:
        """None where the text up to its end has changed."""
        start, end = self._position(*place.start), self._position(*place.end)
        return types.Range(start, end) if start and end else None

    def _position(self, line: int, column: int) -> types.Position | None:
        text = "".join(self._old[line : line + 1])
        if self._moved is not None:
            if line not in self._moved:
                return None
            line = self._moved[line]
            if not self._new[line].startswith(text[:column]):
                return None
        return types.Position(line, self._codec.client_num_units(text[:column]))


def overlap(first: types.Range, second: types.Range) -> bool:
    return first.start <= second.end and second.start <= first.end

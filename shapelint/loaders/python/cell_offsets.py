"""Finding a cell's characters in a notebook's JSON, to point at them or edit them there."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

_DECODER = json.JSONDecoder()
_PUNCTUATION = re.compile(r"[\s,:]*")
_CHARACTER = re.compile(r"(?i:\\ud[89ab]..\\ud[c-f]..)|\\u....|\\.|.", re.DOTALL)


def cell_offsets(text: str, number: int) -> tuple[str, list[int]]:
    """The source of a cell, and for each of its characters the start and the end in `text`."""
    cells = _member(text, text.index("{"), "cells")
    start = _member(text, list(_values(text, cells))[number - 1][1], "source")
    source, offsets = "", list[int]()
    strings = _values(text, start) if text[start] == "[" else [_value(text, start)]
    for string, first, end in strings:
        source += str(string)
        for character in _CHARACTER.finditer(text, first + 1, end - 1):
            offsets += character.span()
    return source, offsets


def _value(text: str, start: int) -> tuple[object, int, int]:
    value, end = _DECODER.raw_decode(text, start)
    return value, start, end


def _values(text: str, start: int) -> Iterator[tuple[object, int, int]]:
    """The items of the list at `start`, or the keys and values of the object there, in turns."""
    end = start + 1
    while (gap := _PUNCTUATION.match(text, end)) and text[gap.end()] not in "]}":
        value, first, end = _value(text, gap.end())
        yield value, first, end


def _member(text: str, start: int, key: str) -> int:
    values = _values(text, start)
    return {name: value[1] for (name, _, _), value in zip(values, values, strict=True)}[key]

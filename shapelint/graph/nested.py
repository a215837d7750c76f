"""Searching the lists and tables that an attribute or an argument may be."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeVar

_Value = TypeVar("_Value")


def leaves(value: object, kind: type[_Value]) -> Iterator[_Value]:
    """Those of a kind in a nested value, in Keras's order: a mapping's go by sorted key."""
    if isinstance(value, kind):
        yield value
    elif isinstance(value, slice):
        yield from leaves([value.start, value.stop, value.step], kind)
    elif isinstance(value, list | tuple | dict):
        items = [value[key] for key in sorted(value, key=str)] if isinstance(value, dict) else value
        for item in items:
            yield from leaves(item, kind)

"""What a torch module and a Keras layer share, as objects of the evaluator."""

from __future__ import annotations

from collections.abc import Iterator, ValuesView
from itertools import islice
from typing import TypeGuard

from shapelint.limits import MAX_LISTED_ARGUMENTS
from shapelint.python.values import (
    Gap,
    Instance,
    Value,
    plain,
)
from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Unknown


def is_module(value: Value) -> TypeGuard[Instance]:
    return type(value) is Instance and any(
        "__is_layer__" in each.attributes for each in value.cls.mro
    )


def tensors_in(value: Value, seen: set[int] | None = None) -> Iterator[Array | Unknown]:
    """Through tuples, lists, dicts and dataclasses, each of them once."""
    inner, seen = plain(value), set() if seen is None else seen
    if type(inner) is Array or type(inner) is Unknown:
        yield inner
    elif type(inner) is Gap:
        yield inner.why
    elif id(inner) not in seen and len(seen) < MAX_LISTED_ARGUMENTS:
        is_record = type(inner) is Instance and any(
            "__dataclass_fields__" in c.attributes for c in inner.cls.mro
        )
        parts: object = inner.attributes if is_record and type(inner) is Instance else inner
        parts = parts.values() if isinstance(parts, dict) else parts
        if isinstance(parts, list | tuple | ValuesView):
            seen.add(id(inner))
            for each in islice(parts, MAX_LISTED_ARGUMENTS):
                yield from tensors_in(each, seen)

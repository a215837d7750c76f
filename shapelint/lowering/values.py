"""What an argument can be besides a plain value: a tensor, an element type, or unknown."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import TypeVar

from shapelint.graph import DType

_Value = TypeVar("_Value")
_DTYPES = {each.label: each for each in DType} | {
    "double": DType.DOUBLE,
    "half": DType.FLOAT16,
    "long": DType.INT64,
}


class Unknown(Enum):
    """The type of `UNKNOWN`, which stands for an argument that source does not decide."""

    UNKNOWN = "unknown"


UNKNOWN = Unknown.UNKNOWN


@dataclass(frozen=True, slots=True)
class Operand:
    """A tensor of the graph, with the shape that a file records for it."""

    name: str
    shape: tuple[int | None, ...] | None = None


def dtype_named(value: object) -> DType:
    """Of `float16`, `torch.half`, or a Keras policy such as `mixed_float16`."""
    if isinstance(value, Mapping) and isinstance(config := value.get("config"), Mapping):
        value = config.get("name")
    name = value.rpartition(".")[2].removeprefix("mixed_") if isinstance(value, str) else ""
    return _DTYPES.get(name, DType.UNKNOWN)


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

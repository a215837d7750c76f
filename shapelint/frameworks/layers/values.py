"""What an argument can be besides a plain value: a tensor, an element type, or unknown."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

from shapelint.graph import DType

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

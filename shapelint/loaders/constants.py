"""The values of small constants, out of the little-endian bytes that files hold them in."""

from __future__ import annotations

import struct
from math import prod

from shapelint.graph import DType
from shapelint.limits import MAX_TRACKED_VALUES

_CODES = {DType.INT32: "i", DType.INT64: "q", DType.BOOL: "?", DType.FLOAT: "f", DType.DOUBLE: "d"}
_MOST_FLOATS = 16  # scales and bounds; more are weights


def tracked_count(shape: tuple[int, ...], dtype: DType) -> int | None:
    """How many values a constant has, if a shape could be computed from them."""
    most = _MOST_FLOATS if dtype in (DType.FLOAT, DType.DOUBLE) else MAX_TRACKED_VALUES
    return prod(shape) if dtype in _CODES and prod(shape) <= most else None


def unpacked(data: bytes, dtype: DType, count: int) -> tuple[int | float | bool, ...] | None:
    layout = f"<{count}{_CODES[dtype]}"
    return struct.unpack(layout, data) if len(data) == struct.calcsize(layout) else None

"""What a tensor tells of itself."""

from __future__ import annotations

from typing import Any

from shapelint.tracing.recorder import Argument, Array, Recorder
from shapelint.tracing.unknown import Cause, Unknown

from .arguments import axis_of, multiplied


def not_known(reason: str, kind: type) -> Unknown:
    return Unknown(Cause(reason), kind, True)


def size(rec: Recorder, input: Array, dim: Argument = None) -> Any:
    if dim is not None and not input.rank:
        rec.refuse("asks for an axis of a scalar")
    return input.shape if dim is None else input.shape[axis_of(rec, dim, input.rank)]


def length(rec: Recorder, input: Array) -> Any:
    return size(rec, input, 0)


def item(rec: Recorder, input: Array) -> Any:
    if input.sizes is not None:
        rec.require(multiplied(input.shape) == 1, "needs one element, but gets {}", input.shape)
    return rec.item(input)


def truth(rec: Recorder, input: Array) -> Any:
    return rec.item(input)

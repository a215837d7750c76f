"""Layers for text and categories."""

from __future__ import annotations

from shapelint.graph import DType
from shapelint.symbolic import Size, equal

from ..analysis import Fault, InputAxis
from ..op import Op, Undetermined
from ..registry import Result, layer_rule
from ..tensor import Tensor


@layer_rule("Encode")
def encode(op: Op) -> Result:
    """One-hot adds an axis, unless the last is 1 and can give way; the others replace the last."""
    shape = op.shape()
    depth = op.optional_integer("depth") or op.data_dependent(1)
    if not op.flag("is_one_hot"):
        if len(shape) > 2:  # where Keras's versions and backends differ
            raise Undetermined
        return Tensor((*shape[:-1], depth), DType.UNKNOWN)
    is_single = len(shape) > 1 and op.decide(equal(shape[-1], 1))
    if not isinstance(is_single, bool):
        raise Undetermined
    return Tensor((*(shape[:-1] if is_single else shape), depth), DType.UNKNOWN)


@layer_rule("Tokenize")
def tokenize(op: Op) -> Result:
    shape = op.shape()
    leading = shape
    if len(shape) > 1 or not op.flag("splits"):
        leading = shape[:-1]
    if len(shape) > 1 and op.flag("splits"):
        op.match(shape[-1], 1, Fault.SHAPE, "text per sample", InputAxis(0, len(shape) - 1))
    length: Size | None = op.optional_integer("length")
    if length is None and not op.flag("splits") and not op.flag("joins_tokens"):
        return Tensor(shape, DType.INT64)
    return Tensor((*leading, length or op.data_dependent()), DType.INT64)

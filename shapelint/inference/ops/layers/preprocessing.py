"""Layers for text, categories and audio."""

from __future__ import annotations

from shapelint.graph import DType
from shapelint.symbolic import Size, at_least, equal

from ...analysis import Fault, Place
from ...op import Op, Undetermined
from ...registry import Result
from ...tensor import Tensor, write_size
from .common import layer_rule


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
        op.match(shape[-1], 1, Fault.SHAPE, "text per sample", Place(0, len(shape) - 1))
    length: Size | None = op.optional_integer("length")
    if length is None and not op.flag("splits") and not op.flag("joins_tokens"):
        return Tensor(shape, DType.INT64)
    return Tensor((*leading, length or op.data_dependent()), DType.INT64)


@layer_rule("MelSpectrogram")
def mel_spectrogram(op: Op) -> Result:
    """The signal is mirrored by half a transform at each end, so that frames are centred."""
    *leading, samples = op.shape(0, min_rank=1)
    length = op.integer("fft_length")
    least, place = length // 2 + 1, Place(0, len(leading))
    message = f"needs at least {least} samples, but gets {write_size(samples)}"
    frames = (samples - length % 2) // op.integer("hop") + 1
    fits = op.require(
        at_least(samples, least), Fault.WINDOW, message, place, actual=samples, expected=least
    )
    return (*leading, op.integer("bins"), frames if fits else op.doubt())

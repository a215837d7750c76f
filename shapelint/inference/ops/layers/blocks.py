"""Operators that cut a signal or an image into blocks: for dilation, and for spectra."""

from __future__ import annotations

from shapelint.graph import DType
from shapelint.symbolic import Size, at_least, product
from shapelint.symbolic.step_functions import tidied

from ...analysis import Fault, Place
from ...contracts import split_evenly
from ...op import Op
from ...registry import Result
from ...tensor import Shape, Tensor, write_size
from .common import layer_rule


@layer_rule("SpaceToBatch")
def space_to_batch(op: Op) -> Result:
    shape, blocks, margins = _blocks_and_margins(op)
    sizes = [
        tidied(split_evenly(op, tidied(shape[axis] + margin), block, "blocks", Place(0, axis)))
        for axis, (block, margin) in enumerate(zip(blocks, margins, strict=True), 1)
    ]
    return (shape[0] * product(blocks), *sizes, *shape[len(blocks) + 1 :])


@layer_rule("BatchToSpace")
def batch_to_space(op: Op) -> Result:
    shape, blocks, margins = _blocks_and_margins(op)
    sizes = [split_evenly(op, shape[0], product(blocks), "blocks", Place(0, 0))]
    for axis, (block, margin) in enumerate(zip(blocks, margins, strict=True), 1):
        size = tidied(shape[axis] * block - margin)
        message = f"crops {write_size(margin)} cells from axis {axis}, which has fewer"
        fits = op.require(at_least(size, 0), Fault.WINDOW, message, Place(0, axis))
        sizes.append(size if fits else op.doubt())
    return (*sizes, *shape[len(sizes) :])


@layer_rule("RealSpectrum")
def real_spectrum(op: Op) -> Result:
    """The second input holds the transform's lengths. The forward one keeps half of the last."""
    lengths = op.sizes_in(1)
    if not lengths:
        op.fail(Fault.SHAPE, "has no lengths")
    shape = op.shape(0, min_rank=len(lengths))
    last = lengths[-1] if op.flag("is_inverse") else lengths[-1] // 2 + 1
    return Tensor((*shape[: -len(lengths)], *lengths[:-1], last), DType.UNKNOWN)


@layer_rule("AudioSpectrogram")
def audio_spectrogram(op: Op) -> Result:
    (samples, channels), length = op.shape(0, rank=2), op.integer("length")
    frames = op.maximum((samples - length) // op.integer("stride") + 1, 0)
    return channels, frames, (1 << (length - 1).bit_length()) // 2 + 1


def _blocks_and_margins(op: Op) -> tuple[Shape, tuple[int, ...], list[Size]]:
    """The input's shape, each axis's block, and the cells that it gains or loses in all."""
    blocks, sides = op.integers_in(1), op.sizes_in(2)
    if len(sides) != 2 * len(blocks):
        op.fail(Fault.SHAPE, f"has {len(sides)} margins for {len(blocks)} blocked axes")
    margins = [before + after for before, after in zip(sides[::2], sides[1::2], strict=True)]
    return op.shape(0, min_rank=len(blocks) + 1), blocks, margins

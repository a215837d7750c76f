"""Fourier transforms and their windows. The last axis holds real and imaginary parts."""

from __future__ import annotations

from shapelint.graph import dtype as types
from shapelint.symbolic import Size, any_of, at_least, equal

from ..analysis import Fault, Place
from ..contracts import expect_input, with_size
from ..op import Op
from ..registry import Result, shape_rule
from ..tensor import Shape, Tensor, write_size


@shape_rule("DFT")
def dft(op: Op) -> Result:
    shape = op.shape(0, min_rank=2)
    _check_parts(op, shape)
    stated = op.size_in(2) if op.has(2) else op.integer("axis", -2 if op.opset >= 20 else 1)
    is_onesided, is_inverse = op.flag("onesided"), op.flag("inverse")
    parts = 1 if is_onesided and is_inverse else 2
    if not isinstance(stated, int):
        changes = is_onesided or op.has(1)
        return *(op.unknown_from(2) if changes else size for size in shape[:-1]), parts
    axis = op.axis(stated, len(shape))
    if axis == len(shape) - 1:
        op.fail(Fault.SHAPE, "transforms the last axis, which holds real and imaginary parts")
    length = shape[axis]
    if op.has(1):
        length = op.size_in(1)
    elif is_onesided and is_inverse:
        length = 2 * (length - 1)
    if is_onesided and not is_inverse:
        length = length // 2 + 1
    return *with_size(shape, axis, length)[:-1], parts


@shape_rule("STFT")
def stft(op: Op) -> Result:
    shape, step = op.shape(0, min_rank=2), op.size_in(1)
    if len(shape) > 2:  # onnxruntime takes a real signal without its last axis too
        _check_parts(op, op.shape(0, rank=3))
    if not op.has(2) and not op.has(3):
        op.fail(Fault.SHAPE, "has neither a window nor a frame length")
    length = shape[1]
    frame: Size = op.size_in(3) if op.has(3) else op.shape(2, rank=1)[0]
    expect_input(op, 2, "a window", (frame,))
    for what, size in (("step", step), ("length", frame)):
        if not op.require(at_least(size, 1), Fault.SHAPE, f"has a frame {what} of {size}"):
            return None
    message = f"has a frame of {write_size(frame)} but its signal is only {write_size(length)}"
    fits = op.require(
        at_least(length, frame), Fault.WINDOW, message, Place(0, 1), actual=length, expected=frame
    )
    frames = (length - frame) // step + 1 if fits else op.doubt()
    return shape[0], frames, frame // 2 + 1 if op.flag("onesided", True) else frame, 2


def _check_parts(op: Op, shape: Shape) -> None:
    parts = shape[-1]
    message = f"needs a last axis of 1 (real) or 2 (complex), but gets {write_size(parts)}"
    holds = any_of([equal(parts, 1), equal(parts, 2)])
    op.require(holds, Fault.SHAPE, message, Place(0, len(shape) - 1))


@shape_rule("BlackmanWindow", "HammingWindow", "HannWindow")
def window_function(op: Op) -> Result:
    return Tensor((op.size_in(0),), op.integer("output_datatype", types.FLOAT))


@shape_rule("MelWeightMatrix")
def mel_weight_matrix(op: Op) -> Result:
    shape = op.size_in(1) // 2 + 1, op.size_in(0)
    return Tensor(shape, op.integer("output_datatype", types.FLOAT))

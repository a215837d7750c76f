"""Fourier transforms and their windows. In ONNX's, the last axis is real and imaginary parts."""

from __future__ import annotations

from shapelint.graph import DType
from shapelint.graph import dtype as types
from shapelint.symbolic import Size, any_of, at_least, equal

from ..analysis import Fault, InputAxis
from ..contracts import expect_input, with_size
from ..op import Op
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Shape, Tensor, write_size
from .weights import count_parameters
from .windows import shape_and_window, slide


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
        at_least(length, frame),
        Fault.WINDOW,
        message,
        InputAxis(0, 1),
        actual=length,
        expected=frame,
    )
    frames = (length - frame) // step + 1 if fits else op.doubt()
    return shape[0], frames, frame // 2 + 1 if op.flag("onesided", True) else frame, 2


def _check_parts(op: Op, shape: Shape) -> None:
    parts = shape[-1]
    message = f"needs a last axis of 1 (real) or 2 (complex), but gets {write_size(parts)}"
    holds = any_of([equal(parts, 1), equal(parts, 2)])
    op.require(holds, Fault.SHAPE, message, InputAxis(0, len(shape) - 1))


@shape_rule("BlackmanWindow", "HammingWindow", "HannWindow")
def window_function(op: Op) -> Result:
    return Tensor((op.size_in(0),), op.integer("output_datatype", types.FLOAT))


@shape_rule("MelWeightMatrix")
def mel_weight_matrix(op: Op) -> Result:
    shape = op.size_in(1) // 2 + 1, op.size_in(0)
    return Tensor(shape, op.integer("output_datatype", types.FLOAT))


@layer_rule("Spectrogram")
def spectrogram(op: Op) -> Result:
    shape, window = shape_and_window(op)
    is_last, bins = op.flag("channels_last"), op.integer("bins")
    batch, *rest = slide(op, shape, window, is_last)
    count_parameters(op, op.integer("kernels") * window.kernel[0] * bins)
    frames, channels = rest if is_last else reversed(rest)
    op.step.fact = None  # its frames are meant as they are: no convolution's advice applies
    if op.flag("expands"):
        return (batch, frames, bins, channels) if is_last else (batch, channels, frames, bins)
    return (batch, frames, channels * bins) if is_last else (batch, channels * bins, frames)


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


@layer_rule("MelSpectrogram")
def mel_spectrogram(op: Op) -> Result:
    """The signal is mirrored by half a transform at each end, so that frames are centred."""
    *leading, samples = op.shape(0, min_rank=1)
    length = op.integer("fft_length")
    least, place = length // 2 + 1, InputAxis(0, len(leading))
    message = f"needs at least {least} samples, but gets {write_size(samples)}"
    frames = (samples - length % 2) // op.integer("hop") + 1
    fits = op.require(
        at_least(samples, least), Fault.WINDOW, message, place, actual=samples, expected=least
    )
    return (*leading, op.integer("bins"), frames if fits else op.doubt())

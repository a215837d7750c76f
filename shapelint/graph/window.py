"""Sliding windows: each framework's padding formulas, written once. See docs/padding.md."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from shapelint.symbolic import Condition, Size, at_least, ceil_divide, maximum, minimum

from .model import Framework


class Padding(StrEnum):
    EXPLICIT = "explicit"
    VALID = "valid"
    SAME = "same"  # the odd cell goes after: TensorFlow's SAME and ONNX's SAME_UPPER
    SAME_LOWER = "same_lower"
    FULL = "full"
    CAUSAL = "causal"


class WindowKind(StrEnum):
    CONV = "convolution"
    TRANSPOSED = "transposed convolution"
    MAX_POOL = "max pool"
    AVERAGE_POOL = "average pool"


class Placement(NamedTuple):
    """A window laid along one axis. For a transposed one the pads are cropped off the output."""

    size: Size
    output: Size
    before: Size
    after: Size
    fits: Condition


class Window(NamedTuple):
    """The geometry of a convolution or pool, with one entry per spatial axis in each tuple."""

    kind: WindowKind
    kernel: tuple[int, ...]
    stride: tuple[int, ...]
    dilation: tuple[int, ...]
    padding: Padding = Padding.VALID
    pads: tuple[tuple[int, int], ...] = ()  # (before, after); read only when EXPLICIT
    ceil_mode: bool = False
    output_padding: tuple[int, ...] | None = None  # to Keras, None differs from 0
    framework: Framework = Framework.ONNX
    pad_mode: str = "zeros"  # or PyTorch's "reflect", "replicate" and "circular"
    counts_padding: bool = False  # whether an average divides by the padded cells too
    # TensorFlow's operators take a stride with a dilation; most Keras layers do not.
    may_stride_dilated: bool = False

    @property
    def rank(self) -> int:
        return len(self.kernel)

    @property
    def is_pool(self) -> bool:
        return self.kind in (WindowKind.MAX_POOL, WindowKind.AVERAGE_POOL)

    @property
    def is_same(self) -> bool:
        return self.padding in (Padding.SAME, Padding.SAME_LOWER)

    def reach(self, axis: int) -> int:
        """The cells that the dilated kernel spans."""
        return self.dilation[axis] * (self.kernel[axis] - 1) + 1

    def place(self, axis: int, size: Size) -> Placement:
        if self.kind is WindowKind.TRANSPOSED:
            return self._place_transposed(axis, size)
        before, after = self._pads(axis, size)
        stride, slack = self.stride[axis], size + before + after - self.reach(axis)
        if self.is_same and self._padded_reach(axis) == self.reach(axis):
            output = ceil_divide(size, stride)
        elif self.ceil_mode:
            output = ceil_divide(slack, stride) + 1
            if self._drops_window_in_padding():
                output = minimum(output, ceil_divide(size + before, stride))
        elif self.is_same or (self.framework is Framework.CAFFE and not self.is_pool):
            # C++ division truncates toward zero, so a kernel may overhang by less than a stride.
            return Placement(
                size, maximum(slack, 0) // stride + 1, before, after, at_least(slack, 1 - stride)
            )
        else:
            output = slack // stride + 1
        return Placement(size, output, before, after, at_least(output, 1))

    def _pads(self, axis: int, size: Size) -> tuple[Size, Size]:
        reach, stride = self._padded_reach(axis), self.stride[axis]
        if self.is_same:
            return self._split(maximum((ceil_divide(size, stride) - 1) * stride + reach - size, 0))
        if self.padding is Padding.EXPLICIT:
            return self.pads[axis]
        before = 0 if self.padding is Padding.VALID else reach - 1
        return before, before if self.padding is Padding.FULL else 0

    def _padded_reach(self, axis: int) -> int:
        # onnxruntime pads a SAME pool for its kernel, and leaves the dilation out.
        ignores_dilation = self.framework is Framework.ONNX and self.is_pool and self.is_same
        return self.kernel[axis] if ignores_dilation else self.reach(axis)

    def _split(self, padding: Size) -> tuple[Size, Size]:
        half = padding // 2
        return (
            (padding - half, half) if self.padding is Padding.SAME_LOWER else (half, padding - half)
        )

    def _drops_window_in_padding(self) -> bool:
        """Caffe keeps a last window that starts past the input, unless some axis is padded."""
        if self.framework is not Framework.CAFFE:
            return True
        return any(self._pads(axis, 1) != (0, 0) for axis in range(self.rank))

    def _place_transposed(self, axis: int, size: Size) -> Placement:
        stride, reach = self.stride[axis], self.reach(axis)
        extra = self.output_padding[axis] if self.output_padding else 0
        is_keras = self.framework is Framework.TENSORFLOW
        if is_keras and self.output_padding is None:
            # Keras fills the gap that a kernel shorter than its stride leaves at the end.
            extra = max(stride - reach, 0) if self.padding is not Padding.EXPLICIT else 0
        before: Size
        if not self.is_same:
            before, after = self._pads(axis, size)
        elif is_keras and self.output_padding is not None:
            # TensorFlow crops as the forward convolution of that output would pad.
            cropped = reach - reach % 2
            before = max(cropped - extra, 0) // 2
            after = cropped - before
        else:
            before, after = self._split(max(reach + extra - stride, 0))
        output = (size - 1) * stride + reach + extra - before - after
        return Placement(size, output, before, after, at_least(output, 1))

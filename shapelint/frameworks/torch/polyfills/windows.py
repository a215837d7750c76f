"""Convolutions, pools, padding and resizing."""

from typing import Any

from ...intrinsics import F, native
from .module import Module
from .ranks import _lazy, _ranked

_POOL_SPELLING = {"kernel": "kernel_size"} | {n: n for n in ("stride", "padding", "ceil_mode")}


def _each(value: Any, rank: int) -> Any:
    return tuple(value) if isinstance(value, tuple | list) else (value,) * rank


class _ConvNd(Module):
    _spelling: Any = {
        name: name
        for name in ("in_channels", "out_channels", "stride", "padding", "output_padding")
    } | {"kernel": "kernel_size"}
    _rank: int
    transposed = False

    def _set_up(
        self,
        in_channels: Any,
        out_channels: Any,
        kernel_size: Any,
        stride: Any,
        padding: Any,
        dilation: Any,
        groups: Any,
        bias: Any,
        dtype: Any,
    ) -> None:
        rank = self._rank
        self.in_channels, self.out_channels, self.groups = in_channels, out_channels, groups
        self.kernel_size, self.stride = _each(kernel_size, rank), _each(stride, rank)
        self.dilation = _each(dilation, rank)
        self.padding = padding if isinstance(padding, str) else _each(padding, rank)
        self._first_padding = self.padding  # which the other modes keep, whatever is set later
        if groups != 1:
            message = "has {} channels, which do not split into {} groups"
            for count in (in_channels, out_channels):
                native.refuse(self, count % groups == 0, message, count, groups, fault="channels")
        first, second = (
            (in_channels, out_channels) if self.transposed else (out_channels, in_channels)
        )
        self.weight = native.weight(first, second // groups, *self.kernel_size, dtype=dtype)
        self.bias = native.weight(out_channels, dtype=dtype) if bias else None
        self.reset_parameters()

    def _channel_axis(self) -> int:
        return -self._rank - 1

    def reset_parameters(self) -> None:
        pass


class _Conv(_ConvNd):
    def __init__(
        self,
        in_channels: Any,
        out_channels: Any,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: Any = 1,
        bias: Any = True,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        self.padding_mode, self.output_padding = padding_mode, (0,) * self._rank
        self._set_up(
            in_channels, out_channels, kernel_size, stride, padding, dilation, groups, bias, dtype
        )

    def _conv_forward(self, input: Any, weight: Any, bias: Any) -> Any:
        convolve = getattr(F, f"conv{self._rank}d")
        padding = self.padding if self.padding_mode == "zeros" else self._first_padding
        window = self.stride, padding, self.dilation
        return convolve(input, weight, bias, *window, self.groups, self.padding_mode)

    def forward(self, input: Any) -> Any:
        return self._conv_forward(input, self.weight, self.bias)


class _ConvTransposeNd(_ConvNd):
    transposed = True

    def __init__(
        self,
        in_channels: Any,
        out_channels: Any,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        output_padding: Any = 0,
        groups: Any = 1,
        bias: Any = True,
        dilation: Any = 1,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        self.padding_mode, self.output_padding = padding_mode, _each(output_padding, self._rank)
        self._set_up(
            in_channels, out_channels, kernel_size, stride, padding, dilation, groups, bias, dtype
        )

    def _output_padding(self, input: Any, output_size: Any, *args: Any, **kwargs: Any) -> Any:
        if output_size is None:
            return self.output_padding
        axes = zip(
            output_size[-self._rank :],
            input.shape[-self._rank :],
            self.stride,
            self.padding,
            self.dilation,
            self.kernel_size,
            strict=True,
        )
        return [
            wanted - ((size - 1) * s - 2 * p + d * (k - 1) + 1) for wanted, size, s, p, d, k in axes
        ]

    def forward(self, input: Any, output_size: Any = None) -> Any:
        convolve = getattr(F, f"conv_transpose{self._rank}d")
        window = self.stride, self.padding, self._output_padding(input, output_size)
        return convolve(input, self.weight, self.bias, *window, self.groups, self.dilation)


class _MaxPoolNd(Module):
    _spelling: Any = _POOL_SPELLING
    _rank: int

    def __init__(
        self,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        dilation: Any = 1,
        return_indices: bool = False,
        ceil_mode: bool = False,
    ) -> None:
        self.kernel_size, self.stride = kernel_size, kernel_size if stride is None else stride
        self.padding, self.dilation = padding, dilation
        self.return_indices, self.ceil_mode = return_indices, ceil_mode

    def forward(self, input: Any) -> Any:
        window = self.kernel_size, self.stride, self.padding, self.dilation, self.ceil_mode
        return getattr(F, f"max_pool{self._rank}d")(input, *window, self.return_indices)


class _AvgPoolNd(Module):
    _spelling: Any = _POOL_SPELLING
    _rank: int

    def __init__(
        self,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: Any = None,
    ) -> None:
        self.kernel_size, self.stride = kernel_size, kernel_size if stride is None else stride
        self.padding, self.ceil_mode, self.count_include_pad = padding, ceil_mode, count_include_pad
        self.divisor_override = divisor_override

    def forward(self, input: Any) -> Any:
        window = self.kernel_size, self.stride, self.padding, self.ceil_mode
        return getattr(F, f"avg_pool{self._rank}d")(input, *window, self.count_include_pad)


class _AdaptiveAvgPoolNd(Module):
    _spelling: Any = {}
    _rank: int

    def __init__(self, output_size: Any) -> None:
        self.output_size = output_size

    def forward(self, input: Any) -> Any:
        return getattr(F, f"adaptive_avg_pool{self._rank}d")(input, self.output_size)


class _AdaptiveMaxPoolNd(Module):
    _spelling: Any = {}
    _rank: int

    def __init__(self, output_size: Any, return_indices: bool = False) -> None:
        self.output_size, self.return_indices = output_size, return_indices

    def forward(self, input: Any) -> Any:
        return getattr(F, f"adaptive_max_pool{self._rank}d")(
            input, self.output_size, self.return_indices
        )


class _ConstantPadNd(Module):
    _spelling: Any = {"pads": "padding"}
    _rank: int
    _mode = "constant"

    def __init__(self, padding: Any, value: Any = 0.0) -> None:
        self.padding, self.value = _each(padding, 2 * self._rank), value

    def forward(self, input: Any) -> Any:
        return F.pad(input, self.padding, self._mode, self.value)


class _ReflectionPadNd(_ConstantPadNd):
    _mode = "reflect"


class _ReplicationPadNd(_ConstantPadNd):
    _mode = "replicate"


class _CircularPadNd(_ConstantPadNd):
    _mode = "circular"


Conv1d, Conv2d, Conv3d = _ranked("Conv", _Conv)
ConvTranspose1d, ConvTranspose2d, ConvTranspose3d = _ranked("ConvTranspose", _ConvTransposeNd)
LazyConv1d, LazyConv2d, LazyConv3d = _lazy(Conv1d, Conv2d, Conv3d)
LazyConvTranspose1d, LazyConvTranspose2d, LazyConvTranspose3d = _lazy(
    ConvTranspose1d, ConvTranspose2d, ConvTranspose3d
)
MaxPool1d, MaxPool2d, MaxPool3d = _ranked("MaxPool", _MaxPoolNd)
AvgPool1d, AvgPool2d, AvgPool3d = _ranked("AvgPool", _AvgPoolNd)
AdaptiveAvgPool1d, AdaptiveAvgPool2d, AdaptiveAvgPool3d = _ranked(
    "AdaptiveAvgPool", _AdaptiveAvgPoolNd
)
AdaptiveMaxPool1d, AdaptiveMaxPool2d, AdaptiveMaxPool3d = _ranked(
    "AdaptiveMaxPool", _AdaptiveMaxPoolNd
)
ConstantPad1d, ConstantPad2d, ConstantPad3d = _ranked("ConstantPad", _ConstantPadNd)
ZeroPad1d, ZeroPad2d, ZeroPad3d = _ranked("ZeroPad", (ConstantPad1d, ConstantPad2d, ConstantPad3d))
ReflectionPad1d, ReflectionPad2d, ReflectionPad3d = _ranked("ReflectionPad", _ReflectionPadNd)
ReplicationPad1d, ReplicationPad2d, ReplicationPad3d = _ranked("ReplicationPad", _ReplicationPadNd)
CircularPad1d, CircularPad2d, CircularPad3d = _ranked("CircularPad", _CircularPadNd)


class Upsample(Module):
    __lacks__ = "name"
    _spelling: Any = {}

    def __init__(
        self,
        size: Any = None,
        scale_factor: Any = None,
        mode: str = "nearest",
        align_corners: Any = None,
        recompute_scale_factor: Any = None,
    ) -> None:
        self.size, self.scale_factor = size, scale_factor
        self.mode, self.align_corners = mode, align_corners
        self.recompute_scale_factor = recompute_scale_factor

    def forward(self, input: Any) -> Any:
        return F.interpolate(input, self.size, self.scale_factor, self.mode, self.align_corners)


class UpsamplingNearest2d(Upsample):
    pass


class UpsamplingBilinear2d(Upsample):
    def __init__(self, size: Any = None, scale_factor: Any = None) -> None:
        super().__init__(size, scale_factor, "bilinear", True)


class PixelShuffle(Module):
    _spelling: Any = {}

    def __init__(self, upscale_factor: int) -> None:
        self.upscale_factor = upscale_factor

    def forward(self, input: Any) -> Any:
        return F.pixel_shuffle(input, self.upscale_factor)


class PixelUnshuffle(Module):
    _spelling: Any = {}

    def __init__(self, downscale_factor: int) -> None:
        self.downscale_factor = downscale_factor

    def forward(self, input: Any) -> Any:
        return F.pixel_unshuffle(input, self.downscale_factor)


class Unfold(Module):
    _spelling: Any = {}

    def __init__(
        self, kernel_size: Any, dilation: Any = 1, padding: Any = 0, stride: Any = 1
    ) -> None:
        self.kernel_size, self.dilation = kernel_size, dilation
        self.padding, self.stride = padding, stride

    def forward(self, input: Any) -> Any:
        return F.unfold(input, self.kernel_size, self.dilation, self.padding, self.stride)


class Fold(Unfold):
    def __init__(
        self,
        output_size: Any,
        kernel_size: Any,
        dilation: Any = 1,
        padding: Any = 0,
        stride: Any = 1,
    ) -> None:
        super().__init__(kernel_size, dilation, padding, stride)
        self.output_size = output_size

    def forward(self, input: Any) -> Any:
        return F.fold(
            input, self.output_size, self.kernel_size, self.dilation, self.padding, self.stride
        )

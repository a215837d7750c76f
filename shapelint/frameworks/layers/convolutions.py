"""Convolutions."""

from __future__ import annotations

from shapelint.graph import Window, WindowKind

from .catalog import layer_type
from .kinds import COUNT
from .layer import Call, Tensors
from .parameters import BIAS, IN_CHANNELS, KERNEL, OUT_CHANNELS, Parameter
from .windows import (
    DILATION,
    OUTPUT_PADDING,
    PAD_MODE,
    PADDING,
    SLIDING,
    STRIDE,
    emit_sliding,
    read_window,
)

GROUPS = Parameter(COUNT, "groups", caffe="group")
MULTIPLIER = Parameter(COUNT, "depth_multiplier")
_CONVOLUTION = (IN_CHANNELS, KERNEL, *SLIDING, BIAS)


@layer_type(
    OUT_CHANNELS,
    *_CONVOLUTION,
    GROUPS,
    PAD_MODE,
    keras="Conv#D Convolution#D",
    torch="Conv#d LazyConv#d",
    other="Convolution Conv",
)
def convolution(call: Call) -> Tensors:
    window, groups = read_window(call, WindowKind.CONV), call.get(GROUPS, 1)
    filters = call.need(OUT_CHANNELS)
    saved = _saved_kernel(call, window, -1, filters)
    takes, is_proven = saved and saved * groups, call.layer.built.was_called
    return _convolve(
        call, "Convolution", window, takes, filters, groups=groups, folds_batch=is_proven
    )


@layer_type(
    OUT_CHANNELS,
    *_CONVOLUTION,
    GROUPS,
    PAD_MODE,
    OUTPUT_PADDING,
    keras="Conv#DTranspose Convolution#DTranspose",
    torch="ConvTranspose#d LazyConvTranspose#d",
    other="Deconvolution ConvTranspose",
)
def transposed_convolution(call: Call) -> Tensors:
    window, filters = read_window(call, WindowKind.TRANSPOSED), call.need(OUT_CHANNELS)
    saved = _saved_kernel(call, window, -2, filters)
    return _convolve(call, "Convolution", window, saved, filters, groups=call.get(GROUPS, 1))


@layer_type(*_CONVOLUTION, MULTIPLIER, keras="DepthwiseConv#D")
def depthwise_convolution(call: Call) -> Tensors:
    return _depthwise(call, None)


@layer_type(OUT_CHANNELS, *_CONVOLUTION, MULTIPLIER, keras="SeparableConv#D SeparableConvolution#D")
def separable_convolution(call: Call) -> Tensors:
    return _depthwise(call, call.need(OUT_CHANNELS))


@layer_type(OUT_CHANNELS, *_CONVOLUTION, keras="LocallyConnected#D", ignores="implementation")
def locally_connected(call: Call) -> Tensors:
    window = read_window(call, WindowKind.CONV)
    return _convolve(call, "LocallyConnected", window, None, call.need(OUT_CHANNELS))


@layer_type(KERNEL, STRIDE, PADDING, DILATION, torch="Unfold")
def unfold(call: Call) -> Tensors:
    return call.emit("Unfold", window=read_window(call, WindowKind.CONV, rank=2))


def _saved_kernel(call: Call, window: Window, known_axis: int, known_size: int) -> int | None:
    """The other of a saved kernel's last two sizes, if the kernel is plainly this layer's."""
    kernel = call.layer.built.kernel
    if kernel[:-2] != window.kernel or kernel[known_axis] != known_size:
        return None
    return kernel[-1 if known_axis == -2 else -2]


def _depthwise(call: Call, filters: int | None) -> Tensors:
    window, multiplier = read_window(call, WindowKind.CONV), call.get(MULTIPLIER, 1)
    # Keras 2's, which alone have `groups`, refuse a stride with a dilation as its others do.
    window = window._replace(may_stride_dilated="groups" not in call.layer.arguments)
    saved = _saved_kernel(call, window, -1, multiplier)
    return _convolve(call, "DepthwiseConvolution", window, saved, filters, multiplier=multiplier)


def _convolve(
    call: Call,
    op: str,
    window: Window,
    saved_channels: int | None,
    filters: int | None,
    **more: int,
) -> Tensors:
    channel_axis = -1 if call.channels_last else -1 - window.rank
    return emit_sliding(
        call,
        op,
        window,
        in_channels=call.get(IN_CHANNELS) or saved_channels or call.built_size(channel_axis),
        out_channels=filters,
        bias=call.get(BIAS, True),
        **more,
    )

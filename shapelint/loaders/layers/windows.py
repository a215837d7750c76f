"""Convolutions and pools."""

from __future__ import annotations

from shapelint.graph import LAYER, Framework, Padding, Window, WindowKind

from .borders import both_sides
from .catalog import layer_type
from .kinds import (
    COUNT,
    COUNTS,
    FLAG,
    INTEGER,
    INTEGERS,
    SIDES,
    choice,
    either,
    one_or_more,
    optional,
)
from .layer import Call, Tensors
from .parameters import BIAS, DATA_FORMAT, IN_CHANNELS, KEEPDIMS, KERNEL, OUT_CHANNELS, Parameter

_MODES = choice("same", "valid", "same_upper", "same_lower", "full", "causal", "notset")

POOL_SIZE = Parameter(COUNTS, " ".join(KERNEL.names), keras="pool_size", role="kernel")
STRIDE = Parameter(COUNTS, "stride", keras="strides", role="stride")
DILATION = Parameter(COUNTS, "dilation dilations", keras="dilation_rate")
PADDING = Parameter(
    either(_MODES, SIDES, f"same, valid, same_lower, full, causal, {SIDES.description}"),
    "padding auto_pad",
    caffe="pad",
    role="padding",
)
PADS = Parameter(INTEGERS, "pads")
PAD_MODE = Parameter(choice("zeros", "reflect", "replicate", "circular"), "padding_mode")
OUTPUT_PADDING = Parameter(INTEGERS, "output_padding", role="output_padding")
GROUPS = Parameter(COUNT, "groups", caffe="group")
MULTIPLIER = Parameter(COUNT, "depth_multiplier")
CEIL_MODE = Parameter(FLAG, "ceil_mode", role="ceil_mode")
ROUND_MODE = Parameter(choice("ceil", "floor"), "round_mode")
COUNTS_PADDING = Parameter(FLAG, "count_include_pad")
METHOD = Parameter(choice("max", "ave", "avg", "stochastic"), "pool")
IS_GLOBAL = Parameter(FLAG, "global_pooling")
OUTPUT_SIZE = Parameter(one_or_more(optional(COUNT)), "output_size")

# Caffe states a window that is not square by height and width.
_BY_SIDE: dict[Parameter[object], tuple[Parameter[int], ...]] = {
    whole: (Parameter(kind, f"{stem}_h"), Parameter(kind, f"{stem}_w"))
    for whole, stem, kind in [
        (KERNEL, "kernel", COUNT),
        (STRIDE, "stride", COUNT),
        (PADDING, "pad", INTEGER),
    ]
}
_SLIDING = (
    STRIDE,
    PADDING,
    PADS,
    DILATION,
    DATA_FORMAT,
    *(p for ps in _BY_SIDE.values() for p in ps),
)
_CONVOLUTION = (IN_CHANNELS, KERNEL, *_SLIDING, BIAS)
_POOL = (POOL_SIZE, *_SLIDING, CEIL_MODE, ROUND_MODE, IS_GLOBAL)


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


@layer_type(
    *_POOL,
    keras="MaxPooling#D MaxPool#D",
    torch="MaxPool#d",
    other="MaxPool MaxPooling",
    ignores="return_indices",
)
def max_pool(call: Call) -> Tensors:
    return _pool(call, WindowKind.MAX_POOL)


@layer_type(
    *_POOL,
    COUNTS_PADDING,
    keras="AveragePooling#D AvgPool#D",
    torch="AvgPool#d LPPool#d",
    other="AveragePool AvgPool AveragePooling",
    ignores="divisor_override norm_type",
)
def average_pool(call: Call) -> Tensors:
    return _pool(call, WindowKind.AVERAGE_POOL)


@layer_type(METHOD, *_POOL, other="Pooling")
def caffe_pool(call: Call) -> Tensors:
    is_average = call.get(METHOD) in ("ave", "avg")
    return _pool(call, WindowKind.AVERAGE_POOL if is_average else WindowKind.MAX_POOL)


@layer_type(POOL_SIZE, STRIDE, PADDING, torch="MaxUnpool#d")
def max_unpool(call: Call) -> Tensors:
    window = read_window(call, WindowKind.MAX_POOL)._replace(kind=WindowKind.TRANSPOSED)
    return call.emit("Unpool", window=window, channels_last=call.channels_last)


@layer_type(KERNEL, STRIDE, PADDING, DILATION, torch="Unfold")
def unfold(call: Call) -> Tensors:
    return call.emit("Unfold", window=read_window(call, WindowKind.CONV, rank=2))


@layer_type(
    DATA_FORMAT, KEEPDIMS, keras="GlobalMaxPooling#D GlobalMaxPool#D", other="GlobalMaxPool"
)
def global_max_pool(call: Call) -> Tensors:
    return _pool_all(call, WindowKind.MAX_POOL)


@layer_type(
    DATA_FORMAT,
    KEEPDIMS,
    keras="GlobalAveragePooling#D GlobalAvgPool#D",
    other="GlobalAveragePool GlobalAvgPool",
)
def global_average_pool(call: Call) -> Tensors:
    return _pool_all(call, WindowKind.AVERAGE_POOL)


@layer_type(
    OUTPUT_SIZE,
    DATA_FORMAT,
    keras="AdaptiveMaxPooling#D",
    torch="AdaptiveMaxPool#d",
    ignores="return_indices",
)
def adaptive_max_pool(call: Call) -> Tensors:
    return _pool_all(call, WindowKind.MAX_POOL, call.need(OUTPUT_SIZE))


@layer_type(OUTPUT_SIZE, DATA_FORMAT, keras="AdaptiveAveragePooling#D", torch="AdaptiveAvgPool#d")
def adaptive_average_pool(call: Call) -> Tensors:
    return _pool_all(call, WindowKind.AVERAGE_POOL, call.need(OUTPUT_SIZE))


def read_window(call: Call, kind: WindowKind, rank: int | None = None) -> Window:
    """The window that `call` states, with its framework's defaults.

    Where neither the type nor a list tells the rank, the window is 1-D and the rule widens it.
    """
    is_pool = kind in (WindowKind.MAX_POOL, WindowKind.AVERAGE_POOL)
    size = POOL_SIZE if is_pool else KERNEL
    kernel = _by_side(call, KERNEL) or call.get(size)
    kernel = kernel or ((2,) if is_pool and call.is_keras else call.need(size))
    steps_by_kernel = is_pool and call.framework in (Framework.TENSORFLOW, Framework.PYTORCH)
    stride = _by_side(call, STRIDE) or call.get(STRIDE) or (kernel if steps_by_kernel else (1,))
    dilation, extra = call.get(DILATION, (1,)), call.get(OUTPUT_PADDING)
    padding, pads = _read_padding(call)
    rank = rank or call.layer.type.rank or max(1, *map(len, (kernel, stride, dilation, pads)))
    if rank == 1 and len(pads) == 2:
        call.refuse(
            PADDING, "has 2 entries, but the layer works on 1 axis; write [[before, after]]"
        )
    return Window(
        kind,
        call.per_axis(size, kernel, rank),
        call.per_axis(STRIDE, stride, rank),
        call.per_axis(DILATION, dilation, rank),
        padding,
        call.per_axis(PADDING, pads, rank) if padding is Padding.EXPLICIT else (),
        is_pool and _rounds_up(call),
        call.per_axis(OUTPUT_PADDING, extra, rank) if extra else None,
        call.framework,
        call.get(PAD_MODE, "zeros"),
        kind is WindowKind.AVERAGE_POOL
        and call.get(COUNTS_PADDING, call.framework in (Framework.PYTORCH, Framework.CAFFE)),
    )


def _read_padding(call: Call) -> tuple[Padding, tuple[tuple[int, int], ...]]:
    padding: str | tuple[int | tuple[int, ...], ...] | None = call.get(PADDING)
    padding = _by_side(call, PADDING) or padding
    if padding in (None, "notset") and (flat := call.get(PADS)):
        if len(flat) % 2:
            call.refuse(PADS, "must list every axis's padding before, then every axis's after")
        half = len(flat) // 2
        return Padding.EXPLICIT, tuple(zip(flat[:half], flat[half:], strict=True))
    if padding in (None, "notset"):
        return (Padding.VALID, ()) if call.is_keras else (Padding.EXPLICIT, ((0, 0),))
    if isinstance(padding, str):
        return Padding(padding.removesuffix("_upper")), ()
    return Padding.EXPLICIT, both_sides(call, PADDING, padding or ())


def _by_side(call: Call, whole: Parameter[object]) -> tuple[int, ...]:
    sides = _BY_SIDE[whole]
    if all(call.get(side) is None for side in sides):
        return ()
    return tuple(call.get(side, 0) if whole is PADDING else call.need(side) for side in sides)


def _rounds_up(call: Call) -> bool:
    mode = call.get(ROUND_MODE)
    return call.get(CEIL_MODE, mode == "ceil" if mode else call.framework is Framework.CAFFE)


def _saved_kernel(call: Call, window: Window, known_axis: int, known_size: int) -> int | None:
    """The other of a saved kernel's last two sizes, if the kernel is plainly this layer's."""
    kernel = call.layer.built.kernel
    if kernel[:-2] != window.kernel or kernel[known_axis] != known_size:
        return None
    return kernel[-1 if known_axis == -2 else -2]


def _depthwise(call: Call, filters: int | None) -> Tensors:
    window, multiplier = read_window(call, WindowKind.CONV), call.get(MULTIPLIER, 1)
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
    return _slide(
        call,
        op,
        window,
        in_channels=call.get(IN_CHANNELS) or saved_channels or call.built_size(channel_axis),
        out_channels=filters,
        bias=call.get(BIAS, True),
        **more,
    )


def _pool(call: Call, kind: WindowKind) -> Tensors:
    if call.get(IS_GLOBAL):
        return _pool_all(call, kind, (1,))
    return _slide(call, "Pool", read_window(call, kind))


def _slide(call: Call, op: str, window: Window, **attributes: int | None) -> Tensors:
    return call.emit(
        op,
        outputs=1,
        domain=LAYER,
        window=window,
        channels_last=call.channels_last,
        fits_any_rank=call.layer.type.rank is None and window.rank == 1,
        **attributes,
    )


def _pool_all(call: Call, kind: WindowKind, sizes: tuple[int | None, ...] | None = None) -> Tensors:
    """A pool to `sizes`, or else a global one: Keras's drop the spatial axes, and ONNX's do not."""
    rank = call.layer.type.rank
    if sizes is None and call.get(KEEPDIMS, rank is None and not call.is_keras):
        sizes = (1,)
    if sizes is not None:
        sizes = call.per_axis(OUTPUT_SIZE, sizes, rank or len(sizes) or 1)
    return call.emit("PoolAll", kind=kind, rank=rank, sizes=sizes, channels_last=call.channels_last)

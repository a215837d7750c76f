"""Functions on feature maps. Most are a layer by another name."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from shapelint.frameworks.layers import convolutions, pools, resizing, windows
from shapelint.frameworks.layers.kinds import AMOUNT, ANYTHING, COUNT, COUNTS, FLAG, Unfit
from shapelint.frameworks.layers.layer import Call, Lowering, Tensors
from shapelint.frameworks.layers.parameters import KERNEL as SIDE
from shapelint.frameworks.layers.parameters import Parameter
from shapelint.graph import WindowKind

from .table import X, function, operands

SIZE = Parameter(ANYTHING, "size")
KEEPS_ASPECT = Parameter(FLAG, "preserve_aspect_ratio")
TARGET = (Parameter(COUNT, "target_height"), Parameter(COUNT, "target_width"))
KERNEL = Parameter(ANYTHING, "kernel filters filter")
WINDOW = Parameter(COUNTS, "pool_size ksize size sizes", role="kernel")
OUTPUT_SHAPE = Parameter(ANYTHING, "output_shape")
SIDES = ("top", "bottom", "left", "right")


def _as_layer(lower: Lowering, call: Call) -> Tensors:
    return lower(call._replace(inputs=operands(call, X)))


for _lower, _ops, _tf in [
    (resizing.pixel_shuffle, "DepthToSpace", "depth_to_space"),
    (resizing.pixel_unshuffle, "SpaceToDepth", "space_to_depth"),
    (pools.adaptive_max_pool, "AdaptiveMaxPool", ""),
    (pools.adaptive_average_pool, "AdaptiveAveragePool", ""),
    (convolutions.unfold, "Unfold", ""),
]:
    function(X, ops=_ops, tf=_tf)(partial(_as_layer, _lower))


@function(
    X,
    SIZE,
    ops="Resize",
    tf="image.resize image.resize_images image.resize_bilinear image.resize_nearest_neighbor "
    "image.resize_bicubic image.resize_area",
)
def resize(call: Call) -> Tensors:
    if call.get(KEEPS_ASPECT):
        call.refuse(KEEPS_ASPECT, "is not followed")
    return call.emit("ResizeImage", operands(call, X, SIZE), channels_last=call.channels_last)


@function(
    X,
    tf="image.resize_with_pad image.resize_with_crop_or_pad image.crop_to_bounding_box "
    "image.pad_to_bounding_box",
)
def resize_to_target(call: Call) -> Tensors:
    sizes = tuple(map(call.need, TARGET))
    return call.emit("ResizeImage", operands(call, X), sizes=sizes, channels_last=True)


@function(X, ops="PadImages")
def pad_images(call: Call) -> Tensors:
    return _border(call, "padding", 1)


@function(X, ops="CropImages")
def crop_images(call: Call) -> Tensors:
    return _border(call, "cropping", -1)


@function(X, ops="RGBToGrayscale", tf="image.rgb_to_grayscale")
def to_grayscale(call: Call) -> Tensors:
    axes = (-1 if call.channels_last else -3,)
    return call.emit("ReduceL2", operands(call, X), domain="", axes=axes, keepdims=True)


@function(X, tf="image.grayscale_to_rgb")
def to_rgb(call: Call) -> Tensors:
    return call.emit("Concat", operands(call, X) * 3, domain="", axis=-1)


@function(X, ops="MaxPool", tf="max_pool max_pool_v2 max_pool1d max_pool2d max_pool3d")
def max_pool(call: Call) -> Tensors:
    return pools.max_pool(_with_window(call, {"pool_size": call.need(WINDOW)}))


@function(X, ops="AveragePool", tf="avg_pool avg_pool_v2 avg_pool1d avg_pool2d avg_pool3d")
def average_pool(call: Call) -> Tensors:
    return pools.average_pool(_with_window(call, {"pool_size": call.need(WINDOW)}))


@function(X, ops="ExtractPatches", tf="image.extract_patches")
def extract_patches(call: Call) -> Tensors:
    size, stated = call.need(WINDOW), call.layer.arguments
    strides, rates = stated.get("strides"), stated.get("rates", stated.get("dilation_rate"))
    arguments = {"kernel_size": size, "strides": size if strides is None else strides}
    call = _with_window(call, arguments | {"dilation": rates})
    window = windows.read_window(call, WindowKind.CONV, rank=max(2, len(call.need(SIDE))))
    window = window._replace(may_stride_dilated=True)
    return call.emit("Patches", window=window, channels_last=call.channels_last)


@function(X, KERNEL, ops="Conv", tf="conv1d conv2d conv3d convolution")
def convolution(call: Call) -> Tensors:
    return _convolve(call, is_depthwise=False)


@function(X, KERNEL, ops="DepthwiseConv", tf="depthwise_conv2d")
def depthwise_convolution(call: Call) -> Tensors:
    return _convolve(call, is_depthwise=True)


@function(X, KERNEL, OUTPUT_SHAPE, tf="conv1d_transpose conv2d_transpose conv3d_transpose")
def transposed_convolution(call: Call) -> Tensors:
    source, kernel, sizes = operands(call, X, KERNEL, OUTPUT_SHAPE)
    window = windows.read_window(_with_window(call, {"kernel_size": 1}), WindowKind.CONV)
    return call.emit(
        "ConvolveBack",
        [source, kernel, "", sizes],
        window=window,
        channels_last=call.channels_last,
        checks_output=True,
    )


def _convolve(call: Call, is_depthwise: bool) -> Tensors:
    """The kernel is an input, so the rule takes the window's size and rank from its shape."""
    inputs = operands(call, X, KERNEL)
    window = windows.read_window(_with_window(call, {"kernel_size": 1}), WindowKind.CONV)
    return call.emit(
        "ConvolveWith",
        inputs,
        window=window,
        channels_last=call.channels_last,
        is_depthwise=is_depthwise,
    )


def _with_window(call: Call, stated: Mapping[str, object]) -> Call:
    """The call with a layer's arguments: TensorFlow's lists may cover batch and channels too."""
    spatial = slice(1, -1) if call.channels_last else slice(2, None)
    is_tensorflow = call.layer.origin.type.startswith("tf.")
    is_3d = "3d" in call.layer.origin.type
    arguments = {**call.layer.arguments, **stated}
    arguments.pop("kernel", None)
    for name in (
        "pool_size",
        "kernel_size",
        "strides",
        "stride",
        "dilation",
        "dilations",
        "padding",
    ):
        value = arguments.get(name)
        if is_tensorflow and isinstance(value, list | tuple) and len(value) >= 3 + is_3d:
            arguments[name] = value[spatial]
    return call._replace(layer=call.layer._replace(arguments=arguments), inputs=operands(call, X))


def _border(call: Call, word: str, sign: int) -> Tensors:
    """Either all four sides are given, or the size to arrive at."""
    try:
        amounts = [
            sign * AMOUNT.parse(call.layer.arguments.get(f"{side}_{word}")) for side in SIDES
        ]
    except Unfit:
        sizes = tuple(map(call.need, TARGET))
        return call.emit(
            "ResizeImage", operands(call, X), sizes=sizes, channels_last=call.channels_last
        )
    pads = (tuple(amounts[:2]), tuple(amounts[2:]))
    return call.emit(
        "PadLast", operands(call, X), pads=pads, value=0.0, channels_last=call.channels_last
    )

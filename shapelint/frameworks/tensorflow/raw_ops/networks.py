"""The operators of neural networks: convolutions, pools, norms and resizes."""

from __future__ import annotations

from functools import partial

from shapelint.frameworks.layers.layer import Call, Tensors
from shapelint.graph import Framework, Padding, Window, WindowKind

from .table import count, flag, integers, literal, raw_op, text


def channels_last(call: Call) -> bool:
    return not text(call, "data_format", "NHWC").startswith("NC")


def read_window(call: Call, kind: WindowKind, kernel: str = "", rates: str = "dilations") -> Window:
    """Each list of a raw operator has an entry for the batch and the channels too."""
    spatial = slice(1, -1) if channels_last(call) else slice(2, None)
    stride = integers(call, "strides")
    ones = (1,) * len(stride)
    size = integers(call, kernel) if kernel else ones
    mode, flat = text(call, "padding").lower(), integers(call, "explicit_paddings", ())
    if mode not in ("same", "valid", "explicit"):
        call.fail(f"has the padding {mode}")
    if any(each.count(1) - each[spatial].count(1) != 2 for each in (size, stride)):
        call.fail("slides over the batch or the channels")
    return Window(
        kind,
        size[spatial],
        stride[spatial],
        (integers(call, rates, ()) or ones)[spatial],
        Padding(mode),
        tuple(zip(flat[::2], flat[1::2], strict=False))[spatial],
        framework=Framework.TENSORFLOW,
        may_stride_dilated=True,
    )


def convolve(is_depthwise: bool, call: Call) -> Tensors:
    """TFLite adds a bias as a third input, and lays its kernels out with `filters_first`."""
    return call.emit(
        "ConvolveWith",
        window=read_window(call, WindowKind.CONV),
        channels_last=channels_last(call),
        is_depthwise=is_depthwise,
        filters_first=flag(call, "filters_first"),
    )


raw_op("Conv2D Conv3D _FusedConv2D", 2)(partial(convolve, False))
raw_op("DepthwiseConv2dNative _FusedDepthwiseConv2dNative", 2)(partial(convolve, True))


@raw_op("FusedPadConv2D", 3)
def pad_and_convolve(call: Call) -> Tensors:
    mode = text(call, "mode").lower()
    padded = call.piece(call.inputs[:2]).emit("PadAll", mode=mode)
    return convolve(False, call._replace(inputs=(*padded, call.inputs[2])))


@raw_op("FusedResizeAndPadConv2D", 4)
def resize_and_convolve(call: Call) -> Tensors:
    return pad_and_convolve(call._replace(inputs=(*resize(call.piece()), *call.inputs[2:])))


@raw_op("Conv2DBackpropInput Conv3DBackpropInputV2", 3)
def transposed_convolution(call: Call) -> Tensors:
    sizes, kernel, source, bias, *_ = *call.inputs, ""
    return call.emit(
        "ConvolveBack",
        [source, kernel, bias, sizes],
        window=read_window(call, WindowKind.CONV),
        channels_last=channels_last(call),
        filters_first=flag(call, "filters_first"),
        checks_output=flag(call, "checks_output", True),
    )


@raw_op("Dilation2D", 2)
def grey_dilation(call: Call) -> Tensors:
    """Its filter lacks the axis of multipliers that a depthwise kernel has."""
    kernel = call.piece(call.inputs[1:2]).emit("Unsqueeze", domain="", axes=(3,))
    window = read_window(call, WindowKind.CONV, rates="rates")
    inputs = [call.inputs[0], *kernel]
    return call.emit("ConvolveWith", inputs, window=window, channels_last=True, is_depthwise=True)


def pool(kind: WindowKind, call: Call) -> Tensors:
    window = read_window(call, kind, "ksize")
    return call.emit("Pool", call.inputs[:1], window=window, channels_last=channels_last(call))


raw_op("MaxPool MaxPool3D")(partial(pool, WindowKind.MAX_POOL))
raw_op("AvgPool AvgPool3D")(partial(pool, WindowKind.AVERAGE_POOL))


@raw_op("MaxPoolV2", 3)
def max_pool_by_inputs(call: Call) -> Tensors:
    constants = map(call.builder.constants.get, call.inputs[1:3])
    size, stride = (each and each.values for each in constants)
    arguments = {**call.layer.arguments, "ksize": size, "strides": stride}
    return pool(WindowKind.MAX_POOL, call.wrapping(call.layer._replace(arguments=arguments)))


@raw_op("MaxPoolWithArgmax", outputs="output argmax")
def max_pool_with_positions(call: Call) -> Tensors:
    return call.expose(pool(WindowKind.MAX_POOL, call.piece()) * 2)


@raw_op("ExtractImagePatches ExtractVolumePatches")
def patches(call: Call) -> Tensors:
    window = read_window(call, WindowKind.CONV, "ksizes", "rates")
    return call.emit("Patches", window=window, channels_last=True)


@raw_op("BiasAdd BiasAddV1", 2)
def add_bias(call: Call) -> Tensors:
    return call.emit("PerChannel", vectors=1, channels_last=channels_last(call))


@raw_op("BatchNormWithGlobalNormalization", 5)
@raw_op(
    "FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3",
    3,
    "y batch_mean batch_variance reserve_space_1 reserve_space_2 reserve_space_3",
)
def batch_norm(call: Call) -> Tensors:
    """In training its last two inputs are empty, so only the scale and the offset are held."""
    is_last = channels_last(call)
    return call.emit("PerChannel", outputs=call.outputs_read, vectors=2, channels_last=is_last)


@raw_op("ResizeArea ResizeBicubic ResizeBilinear ResizeNearestNeighbor ScaleAndTranslate", 2)
def resize(call: Call) -> Tensors:
    return call.emit("ResizeImage", call.inputs[:2], channels_last=True)


def _shuffle(op: str, call: Call) -> Tensors:
    return call.emit(op, block=count(call, "block_size"), channels_last=channels_last(call))


raw_op("DepthToSpace")(partial(_shuffle, "PixelShuffle"))
raw_op("SpaceToDepth")(partial(_shuffle, "PixelUnshuffle"))


def _square_blocks(op: str, call: Call) -> Tensors:
    blocks = literal(call, (count(call, "block_size"),) * 2)
    return call.emit(op, [call.inputs[0], blocks, call.inputs[1]])


for _op in ("SpaceToBatch", "BatchToSpace"):
    raw_op(_op, 2)(partial(_square_blocks, _op))


@raw_op("RFFT RFFT2D RFFT3D", 2)
def real_spectrum(call: Call) -> Tensors:
    return call.emit("RealSpectrum")


@raw_op("IRFFT IRFFT2D IRFFT3D", 2)
def inverse_real_spectrum(call: Call) -> Tensors:
    return call.emit("RealSpectrum", is_inverse=True)


@raw_op("AudioSpectrogram")
def audio_spectrogram(call: Call) -> Tensors:
    length, stride = count(call, "window_size"), count(call, "stride")
    return call.emit("AudioSpectrogram", length=length, stride=stride)

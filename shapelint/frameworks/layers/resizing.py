"""Layers that resize a feature map."""

from __future__ import annotations

from shapelint.graph import Framework

from .catalog import layer_type
from .kinds import COUNT, COUNTS, FACTOR, TEXT, one_or_more
from .layer import Call, Tensors
from .parameters import DATA_FORMAT, Parameter

REPEATS = Parameter(COUNTS, "size scale_factor")
SIZE = Parameter(COUNTS, "size")
SCALE = Parameter(one_or_more(FACTOR), "scale_factor scale")
MODE = Parameter(TEXT, "mode")
HEIGHT = Parameter(COUNT, "height")
WIDTH = Parameter(COUNT, "width")
UPSCALE = Parameter(COUNT, "upscale_factor block_size blocksize")
DOWNSCALE = Parameter(COUNT, "downscale_factor block_size blocksize")

# In PyTorch a mode names the number of axes that it interpolates.
_MODE_RANKS = {"linear": 1, "bilinear": 2, "bicubic": 2, "trilinear": 3}


@layer_type(REPEATS, DATA_FORMAT, keras="UpSampling#D", ignores="interpolation")
def upsampling(call: Call) -> Tensors:
    rank = call.layer.type.rank or 1
    scales = call.per_axis(REPEATS, call.get(REPEATS, (2,)), rank)
    return call.emit("Resize", scales=scales, rank=rank, channels_last=call.channels_last)


@layer_type(
    SIZE,
    SCALE,
    MODE,
    torch="Upsample UpsamplingNearest2d UpsamplingBilinear2d",
    other="Interpolate",
    ignores="align_corners recompute_scale_factor antialias",
)
def interpolate(call: Call) -> Tensors:
    sizes, scales = call.get(SIZE), call.get(SCALE)
    if bool(sizes) == bool(scales):
        call.fail("give either size or scale_factor")
    count = len(sizes or scales or ())
    is_torch = call.layer.origin.framework is Framework.PYTORCH
    implied = _MODE_RANKS.get(call.get(MODE, "")) if is_torch else None
    return call.emit(
        "Resize",
        sizes=sizes,
        scales=scales,
        rank=count if count > 1 else implied,
        channels_last=call.channels_last,
    )


@layer_type(
    HEIGHT,
    WIDTH,
    DATA_FORMAT,
    keras="Resizing CenterCrop RandomCrop",
    ignores="interpolation crop_to_aspect_ratio pad_to_aspect_ratio fill_mode fill_value antialias",
)
def resizing(call: Call) -> Tensors:
    """The crops belong here because they resize an image that is too small to crop."""
    sizes = (call.need(HEIGHT), call.need(WIDTH))
    return call.emit("ResizeImage", sizes=sizes, channels_last=call.channels_last)


@layer_type(UPSCALE, DATA_FORMAT, torch="PixelShuffle", other="DepthToSpace", ignores="mode")
def pixel_shuffle(call: Call) -> Tensors:
    return call.emit("PixelShuffle", block=call.need(UPSCALE), channels_last=call.channels_last)


@layer_type(DOWNSCALE, DATA_FORMAT, torch="PixelUnshuffle", other="SpaceToDepth")
def pixel_unshuffle(call: Call) -> Tensors:
    return call.emit("PixelUnshuffle", block=call.need(DOWNSCALE), channels_last=call.channels_last)

"""torchvision's transforms as functions, and its grid of images."""

from typing import Any

from ...intrinsics import native
from .images import (
    CenterCrop,
    Normalize,
    Pad,
    PILToTensor,
    RandomHorizontalFlip,
    RandomRotation,
    Resize,
    ToPILImage,
    ToTensor,
)


def _function(transform: Any) -> Any:
    return lambda img, *args, **kwargs: transform(*args, **kwargs)(img)


to_tensor = _function(ToTensor)
pil_to_tensor = _function(PILToTensor)
to_pil_image = _function(ToPILImage)
normalize = _function(Normalize)
resize = _function(Resize)
pad = _function(Pad)
rotate = _function(RandomRotation)
hflip = vflip = adjust_brightness = adjust_contrast = _function(RandomHorizontalFlip)


def center_crop(img: Any, output_size: Any) -> Any:
    return CenterCrop(output_size)(img)


def crop(img: Any, top: Any, left: Any, height: Any, width: Any) -> Any:
    return center_crop(img, (height, width))


def make_grid(tensor: Any, nrow: Any = 8, padding: Any = 2, *args: Any, **kwargs: Any) -> Any:
    if isinstance(tensor, list) or tensor.ndim != 4:
        return native.unknown("a grid is modelled only for a batch of images")
    count, channels, height, width = tensor.shape
    columns, border = min(nrow, count), padding * min(count - 1, 1)
    return tensor.new_zeros(
        3 if channels == 1 else channels,
        (count + columns - 1) // columns * (height + border) + border,
        columns * (width + border) + border,
    )

"""torchvision's transforms as functions, and its grid of images."""

from typing import Any

from ...intrinsics import native
from . import transforms as v1


def to_tensor(pic: Any) -> Any:
    return v1.ToTensor()(pic)


def pil_to_tensor(pic: Any) -> Any:
    return v1.PILToTensor()(pic)


def to_pil_image(pic: Any, mode: Any = None) -> Any:
    return v1.ToPILImage(mode)(pic)


def normalize(tensor: Any, mean: Any, std: Any, inplace: bool = False) -> Any:
    return v1.Normalize(mean, std, inplace)(tensor)


def resize(
    img: Any, size: Any, interpolation: Any = None, max_size: Any = None, antialias: Any = True
) -> Any:
    return v1.Resize(size, max_size=max_size)(img)


def pad(img: Any, padding: Any, fill: Any = 0, padding_mode: str = "constant") -> Any:
    return v1.Pad(padding)(img)


def rotate(
    img: Any, angle: Any, interpolation: Any = None, expand: bool = False, *_: Any, **__: Any
) -> Any:
    return v1.RandomRotation(angle, expand=expand)(img)


def hflip(img: Any) -> Any:
    return img


def adjust_brightness(img: Any, brightness_factor: Any) -> Any:
    return img


def adjust_contrast(img: Any, contrast_factor: Any) -> Any:
    return img


def adjust_saturation(img: Any, saturation_factor: Any) -> Any:
    return img


def adjust_hue(img: Any, hue_factor: Any) -> Any:
    return img


def adjust_gamma(img: Any, gamma: Any, gain: Any = 1) -> Any:
    return img


def gaussian_blur(img: Any, kernel_size: Any, sigma: Any = None) -> Any:
    return img


def affine(img: Any, *_: Any, **__: Any) -> Any:
    return img


vflip = hflip


def center_crop(img: Any, output_size: Any) -> Any:
    return v1.CenterCrop(output_size)(img)


def crop(img: Any, top: Any, left: Any, height: Any, width: Any) -> Any:
    return center_crop(img, (height, width))


def resized_crop(
    img: Any, top: Any, left: Any, height: Any, width: Any, size: Any, *_: Any, **__: Any
) -> Any:
    return resize(crop(img, top, left, height, width), size)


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

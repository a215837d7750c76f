"""PIL's `ImageOps` and `ImageEnhance`."""

from typing import Any

from ...intrinsics import native
from .images import Image, _computed


def _picture(image: Any) -> Any:
    """These take nothing but a picture, so what is not known is one."""
    return image if native.is_known(image) else Image(_computed(), _computed(), _computed())


def _sides(border: Any) -> Any:
    """Left, top, right and bottom."""
    return (border * 2)[:4] if isinstance(border, tuple) else (border,) * 4


def expand(image: Any, border: Any = 0, fill: Any = 0) -> Any:
    image, (left, top, right, bottom) = _picture(image), _sides(border)
    return image.resize((left + image.width + right, top + image.height + bottom))


def crop(image: Any, border: Any = 0) -> Any:
    return expand(image, tuple(-each for each in _sides(border)))


def fit(image: Any, size: Any, method: Any = None, bleed: Any = 0, centering: Any = None) -> Any:
    return _picture(image).resize(size)


def pad(image: Any, size: Any, method: Any = None, color: Any = None, centering: Any = None) -> Any:
    return _picture(image).resize(size)


def grayscale(image: Any) -> Any:
    return _picture(image).convert("L")


def flip(image: Any) -> Any:
    return _picture(image).copy()


mirror = invert = flip


def autocontrast(
    image: Any, cutoff: Any = 0, ignore: Any = None, mask: Any = None, preserve_tone: Any = False
) -> Any:
    return flip(image)


def posterize(image: Any, bits: Any) -> Any:
    return flip(image)


def solarize(image: Any, threshold: Any = 128) -> Any:
    return flip(image)


def equalize(image: Any, mask: Any = None) -> Any:
    """A palette is turned into colours."""
    image = _picture(image)
    if native.is_known(image.mode):
        return image.convert("RGB") if image.mode == "P" else image.copy()
    is_coloured = native.is_fixed(image.channels == 3) and image.channels == 3
    return image.copy() if is_coloured else image.convert()


def exif_transpose(image: Any, *, in_place: Any = False) -> Any:
    turned = _picture(image if in_place else flip(image))
    turned.width, turned.height = _computed(), _computed()
    return None if in_place else turned


class Color:
    __lacks__ = "degenerate intermediate_mode"

    def __init__(self, image: Any) -> None:
        self.image = image

    def enhance(self, factor: Any) -> Any:
        return flip(self.image)


Brightness = Contrast = Sharpness = Color

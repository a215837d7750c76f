"""PIL's images."""

from typing import Any

from ...intrinsics import native, torch

_CHANNELS = {
    "L": 1,
    "1": 1,
    "P": 1,
    "I": 1,
    "F": 1,
    "LA": 2,
    "RGB": 3,
    "HSV": 3,
    "YCbCr": 3,
    "RGBA": 4,
    "CMYK": 4,
}


def _size() -> Any:
    return native.unknown(
        "the size of an image file is not known", int, "resize it to a stated size"
    )


class Image:
    __immutable__ = True

    def __init__(self, channels: Any, height: Any, width: Any) -> None:
        self.channels, self.height, self.width, self.size = channels, height, width, (width, height)

    def convert(self, mode: str) -> Any:
        return Image(_CHANNELS[mode], self.height, self.width)

    def resize(self, size: Any, *args: Any, **kwargs: Any) -> Any:
        return Image(self.channels, size[1], size[0])

    def __array__(self) -> Any:
        sizes = (self.height, self.width, self.channels)
        return torch.zeros(sizes[:2] if self.channels == 1 else sizes, dtype=torch.uint8).numpy()

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"Image.{name} is not modelled")


def open(*args: Any, **kwargs: Any) -> Any:
    return Image(_size(), _size(), _size())


def new(mode: str, size: Any, *args: Any, **kwargs: Any) -> Any:
    return Image(_CHANNELS[mode], size[1], size[0])


def fromarray(obj: Any, mode: Any = None) -> Any:
    return Image(1 if obj.ndim == 2 else obj.shape[2], *obj.shape[:2])

"""Reading and resizing images with OpenCV."""

from typing import Any

from ...intrinsics import native, np

IMREAD_GRAYSCALE, IMREAD_COLOR = 0, 1
COLOR_BGR2RGB = COLOR_RGB2BGR = 4
COLOR_BGR2GRAY, COLOR_RGB2GRAY = 6, 7


def _size() -> Any:
    return native.unknown(
        "the size of an image file is not known", int, "resize it to a stated size"
    )


def imread(filename: Any, flags: Any = IMREAD_COLOR) -> Any:
    if flags not in (IMREAD_GRAYSCALE, IMREAD_COLOR):
        return native.in_file("the channels of an image file are not known")
    return np.zeros((_size(), _size(), 3) if flags else (_size(), _size()), dtype=np.uint8)


def cvtColor(src: Any, code: Any) -> Any:  # noqa: N802
    if code not in (COLOR_BGR2RGB, COLOR_BGR2GRAY, COLOR_RGB2GRAY):
        return native.unknown("this conversion of colours is not modelled")
    height, width = src.shape[:2]
    return np.zeros((height, width, 3) if code == COLOR_BGR2RGB else (height, width), src.dtype)


def resize(src: Any, dsize: Any, *args: Any, **kwargs: Any) -> Any:
    width, height = (_size(), _size()) if dsize is None or dsize[0] == 0 else dsize
    has_channels = src.ndim == 3 and src.shape[2] != 1
    return np.zeros((height, width, src.shape[2]) if has_channels else (height, width), src.dtype)

"""Reading, resizing and filtering images with OpenCV."""

# ruff: noqa: N802, N803 (OpenCV's own names)

from typing import Any

from ...intrinsics import native, np
from .images import _size

IMREAD_GRAYSCALE, IMREAD_COLOR = 0, 1
IMREAD_COLOR_BGR, IMREAD_COLOR_RGB = 1, 256
ROTATE_90_CLOCKWISE, ROTATE_180, ROTATE_90_COUNTERCLOCKWISE = 0, 1, 2
COLOR_BGR2BGRA = COLOR_RGB2RGBA = 0
COLOR_BGRA2BGR = COLOR_RGBA2RGB = 1
COLOR_BGR2RGBA = COLOR_RGB2BGRA = 2
COLOR_RGBA2BGR = COLOR_BGRA2RGB = 3
COLOR_BGR2RGB = COLOR_RGB2BGR = 4
COLOR_BGRA2RGBA = COLOR_RGBA2BGRA = 5
COLOR_BGR2GRAY, COLOR_RGB2GRAY, COLOR_BGRA2GRAY, COLOR_RGBA2GRAY = 6, 7, 10, 11
COLOR_GRAY2BGR = COLOR_GRAY2RGB = 8
COLOR_BGR2YCrCb, COLOR_RGB2YCrCb, COLOR_YCrCb2BGR, COLOR_YCrCb2RGB = 36, 37, 38, 39
COLOR_BGR2HSV, COLOR_RGB2HSV, COLOR_HSV2BGR, COLOR_HSV2RGB = 40, 41, 54, 55
COLOR_BGR2LAB, COLOR_RGB2LAB, COLOR_LAB2BGR, COLOR_LAB2RGB = 44, 45, 56, 57
COLOR_BGR2YUV, COLOR_RGB2YUV, COLOR_YUV2BGR, COLOR_YUV2RGB = 82, 83, 84, 85
# What each conversion gives.
_CHANNELS = {
    **dict.fromkeys((6, 7, 10, 11), 1),
    **dict.fromkeys((0, 2, 5), 4),
    **dict.fromkeys(
        (1, 3, 4, 8, 36, 37, 38, 39, 40, 41, 44, 45, 54, 55, 56, 57, 82, 83, 84, 85), 3
    ),
}


def _like(src: Any, height: Any, width: Any) -> Any:
    """A single channel loses its axis."""
    if not native.is_known(src.ndim):
        return native.batches.with_first_sizes(src, (height, width))
    if src.ndim not in (2, 3):
        return native.unknown("only images of 2 or 3 axes are modelled")
    has_channels = src.ndim == 3 and src.shape[2] != 1
    # Integers of 64 bits are narrowed by some releases.
    dtype = native.varies("it depends on the release") if src.dtype == np.int64 else src.dtype
    return np.zeros((height, width, src.shape[2]) if has_channels else (height, width), dtype)


def _filtered(src: Any) -> Any:
    return _like(src, src.shape[0], src.shape[-1] if src.ndim < 2 else src.shape[1])


def _is_empty(dsize: Any) -> Any:
    """Then OpenCV works the size out itself."""
    return dsize is None or any(
        native.is_fixed(each == 0) and each == 0 for each in (dsize[0], dsize[1])
    )


def imread(filename: Any, flags: Any = IMREAD_COLOR) -> Any:
    if flags not in (IMREAD_GRAYSCALE, IMREAD_COLOR, IMREAD_COLOR_RGB):
        return native.in_file("the channels of an image file are not known")
    header = None if filename is None else native.stored.picture(filename)
    if native.is_known(header) and header is not None and header[3]:  # else OpenCV may turn it
        sizes = header[2], header[1]
    else:
        sizes = _size(header), _size(header)
    return np.zeros((*sizes, 3) if flags else sizes, dtype=np.uint8)


def imwrite(filename: Any, img: Any, params: Any = None) -> Any:
    native.stored.note_written(filename, "pictures")
    return native.in_file("files are not written", bool)


def imdecode(buf: Any, flags: Any) -> Any:
    return imread(None, flags)


def cvtColor(src: Any, code: Any, dst: Any = None) -> Any:
    is_ranked = native.is_known(src.ndim)
    if not native.is_known(code) or code not in _CHANNELS or (is_ranked and src.ndim not in (2, 3)):
        return native.unknown("this conversion of colours is not modelled")
    if not is_ranked:
        return np.zeros((_size(), _size(), _CHANNELS[code])[: 2 + (_CHANNELS[code] > 1)], src.dtype)
    height, width, channels = (*src.shape, 1)[:3]
    if code == COLOR_GRAY2BGR:
        native.refuse(
            "cvtColor", channels == 1, "needs 1 channel, but gets {}", src.shape, fault="channels"
        )
    elif code > COLOR_BGRA2RGBA:  # some releases let the reorderings take one channel
        message = "needs 3 or 4 channels on the last axis, but gets {}"
        native.refuse(
            "cvtColor", (channels > 2) & (channels < 5), message, src.shape, fault="channels"
        )
    return np.zeros(
        (height, width) if _CHANNELS[code] == 1 else (height, width, _CHANNELS[code]), src.dtype
    )


def resize(
    src: Any, dsize: Any, dst: Any = None, fx: Any = 0, fy: Any = 0, interpolation: Any = None
) -> Any:
    if not _is_empty(dsize):
        return _like(src, dsize[1], dsize[0])
    sides = zip(src.shape[:2], (fy, fx), strict=False)
    sizes = [round(size * by) if native.is_fixed(size * by > 1) else _size() for size, by in sides]
    return _like(src, sizes[0], sizes[-1])


def warpAffine(
    src: Any,
    M: Any,
    dsize: Any,
    dst: Any = None,
    flags: Any = None,
    borderMode: Any = None,
    borderValue: Any = None,
) -> Any:
    return _filtered(src) if _is_empty(dsize) else _like(src, dsize[1], dsize[0])


warpPerspective = warpAffine  # noqa: N816


def copyMakeBorder(
    src: Any,
    top: Any,
    bottom: Any,
    left: Any,
    right: Any,
    borderType: Any,
    dst: Any = None,
    value: Any = None,
) -> Any:
    return _like(src, src.shape[0] + top + bottom, src.shape[1] + left + right)


def rotate(src: Any, rotateCode: Any, dst: Any = None) -> Any:
    return _filtered(src) if rotateCode == ROTATE_180 else _like(src, src.shape[1], src.shape[0])


def flip(src: Any, flipCode: Any, dst: Any = None) -> Any:
    return _filtered(src)


def GaussianBlur(src: Any, *args: Any, **kwargs: Any) -> Any:
    return _filtered(src)


blur = medianBlur = equalizeHist = erode = dilate = GaussianBlur  # noqa: N816


def threshold(src: Any, thresh: Any, maxval: Any, type: Any, dst: Any = None) -> Any:
    return native.varies("it depends on the data", float), _filtered(src)

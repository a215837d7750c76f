"""Reading and resizing pictures, which SciPy did up to version 1.2."""

from typing import Any

from ...intrinsics import native, np
from .images import _size

_CHANNELS = {"L": (), "F": (), "RGB": (3,), "YCbCr": (3,), "RGBA": (4,)}


def imresize(arr: Any, size: Any, interp: Any = "bilinear", mode: Any = None) -> Any:
    if not isinstance(size, tuple | list) or mode is not None:
        return native.unknown("this form of imresize is not modelled", object)
    if not native.is_known(arr.ndim):
        return native.batches.with_first_sizes(arr, (size[0], size[1]))
    if arr.ndim > 2 and native.is_sure(arr.shape[0] < 5 or arr.shape[1] < 5):
        return native.unknown("imresize may take another axis for the channels", object)
    return np.zeros((size[0], size[1], *arr.shape[2:]), "uint8")


def imread(name: Any, flatten: Any = False, mode: Any = None) -> Any:
    if not flatten and mode not in _CHANNELS:
        return native.in_file("the channels of an image file are not known", object)
    channels = () if flatten else _CHANNELS[mode]
    return np.zeros((_size(), _size(), *channels), "float32" if flatten or mode == "F" else "uint8")

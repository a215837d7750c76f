"""Reading and resizing pictures, which SciPy did up to version 1.2."""

from typing import Any

from ...intrinsics import native, np
from .images import _size

_CHANNELS = {"L": (), "F": (), "RGB": (3,), "YCbCr": (3,), "RGBA": (4,)}


def imresize(arr: Any, size: Any, interp: Any = "bilinear", mode: Any = None) -> Any:
    sizes = native.sizes(native.ranked(arr, 3, 2))
    # It takes any axis of 3 or 4 for the channels, the first that it finds.
    is_plain = len(sizes) == 2 or not native.is_sure(sizes[0] < 5 or sizes[1] < 5)
    if not isinstance(size, tuple | list) or mode is not None or not is_plain:
        return native.unknown("this form of imresize is not modelled", object)
    return np.zeros((size[0], size[1], *sizes[2:]), "uint8")


def imread(name: Any, flatten: Any = False, mode: Any = None) -> Any:
    if not flatten and mode not in _CHANNELS:
        return native.in_file("the channels of an image file are not known", object)
    channels = () if flatten else _CHANNELS[mode]
    return np.zeros((_size(), _size(), *channels), "float32" if flatten or mode == "F" else "uint8")

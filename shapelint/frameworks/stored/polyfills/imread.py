"""`imread` of scikit-image and imageio."""

from typing import Any

from ...intrinsics import native

_CHANNELS = {"L": (), "RGB": (3,), "RGBA": (4,)}


def imread(fname: Any) -> Any:
    header = native.stored.picture(fname)
    if not native.is_known(header):
        return header
    mode, width, height, is_upright = header
    # Other formats may hold several frames.
    is_plain = str(fname).lower().endswith((".png", ".jpg", ".jpeg", ".bmp"))
    if mode not in _CHANNELS or not is_upright or not is_plain:
        return native.in_file("readers differ on this kind of picture", object)
    return native.stored.data(fname, (height, width, *_CHANNELS[mode]), "uint8")

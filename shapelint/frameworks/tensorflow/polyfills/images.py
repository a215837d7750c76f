"""Decoding pictures, whose sizes their files decide."""

from typing import Any

from ...intrinsics import native


def decode_jpeg(contents: Any, channels: Any = 0, *args: Any, **kwargs: Any) -> Any:
    return native.data("picture", ("H", "W", channels or "C"), "uint8")


decode_png = decode_bmp = decode_jpeg


def decode_image(contents: Any, channels: Any = None, *args: Any, **kwargs: Any) -> Any:
    if kwargs.get("expand_animations", True):
        return native.unknown("a picture may have several frames")
    return decode_jpeg(contents, channels)

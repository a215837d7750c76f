"""The headers of pictures and of WAV files."""

from __future__ import annotations

import os
import struct
import warnings
from typing import BinaryIO

from .header import NotRead

_PICTURES = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
_ORIENTATION = 0x0112
_MOST_CHUNKS = 100
_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
_SAMPLES = {
    (_PCM, 8): "uint8",
    (_PCM, 16): "int16",
    (_PCM, 24): "int32",
    (_PCM, 32): "int32",
    (_FLOAT, 32): "float32",
    (_FLOAT, 64): "float64",
}


def picture(file: BinaryIO) -> tuple[str, int, int, bool]:
    """Its mode, width and height, and whether it is stored upright."""
    from PIL import Image

    with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_PICTURES) as image:
        # A PNG's own method would decode the pixels.
        is_upright = Image.Image.getexif(image).get(_ORIENTATION, 1) == 1
        if image.format == "PNG" and getattr(image, "is_animated", False):
            raise NotRead("has several frames")
        return image.mode, image.width, image.height, is_upright


def sound(file: BinaryIO) -> tuple[int, int, int, str]:
    """Its frames, channels, rate and type. The `wave` module refuses floats."""
    end = file.seek(0, os.SEEK_END)
    file.seek(0)
    if struct.unpack("4s4x4s", file.read(12)) != (b"RIFF", b"WAVE"):
        raise NotRead("is no WAV file")
    layout = b""
    for _ in range(_MOST_CHUNKS):
        name, size = struct.unpack("<4sI", file.read(8))
        start = file.tell()
        if start + size > end:
            raise EOFError
        if name == b"fmt ":
            layout = file.read(min(size, 26))
        elif name == b"data":
            code, channels, rate, _, block, bits = struct.unpack_from("<HHIIHH", layout)
            code = struct.unpack_from("<H", layout, 24)[0] if code == _EXTENSIBLE else code
            if (code, bits) not in _SAMPLES:
                raise NotRead("is compressed")
            return size // block, channels, rate, _SAMPLES[code, bits]
        file.seek(start + size + size % 2)
    raise ValueError("no samples")

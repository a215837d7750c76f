"""`soundfile`."""

from typing import Any

from ...intrinsics import native
from .wavfile import _unread


def read(file: Any, *, dtype: Any = "float64", always_2d: Any = False) -> Any:
    header = native.stored.sound(file)
    if not native.is_known(header):
        return header if always_2d else _unread(header)[::-1]
    frames, channels, rate, _ = header
    shape = (frames, channels) if always_2d or channels > 1 else (frames,)
    return native.stored.data(file, shape, "float64").astype(dtype), rate


def write(file: Any, *args: Any, **kwargs: Any) -> None:
    native.stored.note_written(file, "sounds")

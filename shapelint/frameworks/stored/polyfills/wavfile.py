"""`scipy.io.wavfile`."""

from typing import Any

from ...intrinsics import native


def read(filename: Any, mmap: Any = False) -> Any:
    header = native.stored.sound(filename)
    if not native.is_known(header):
        return header
    frames, channels, rate, dtype = header
    shape = (frames, channels) if channels > 1 else (frames,)
    return rate, native.stored.data(filename, shape, dtype)


def write(filename: Any, rate: Any, data: Any) -> None:
    native.stored.note_written(filename, "sounds")

"""`scipy.io.wavfile`."""

from typing import Any

from ...intrinsics import native, plumbing


def read(filename: Any, mmap: Any = False) -> Any:
    header = native.stored.sound(filename)
    if not native.is_known(header):
        return _unread(header)
    frames, channels, rate, dtype = header
    shape = (frames, channels) if channels > 1 else (frames,)
    return rate, native.stored.data(filename, shape, dtype)


def write(filename: Any, rate: Any, data: Any) -> None:
    native.stored.note_written(filename, "sounds")


def _unread(why: Any) -> Any:
    """It has an axis of channels unless it has only one."""
    rate = native.in_file("a sound's rate is not known", int)
    return rate, plumbing.of_rank(why, (1, 2), "numpy.ndarray")

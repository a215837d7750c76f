"""`codecs.open`."""

from typing import Any

from .opening import open as _open


def open(
    filename: Any, mode: Any = "r", encoding: Any = None, errors: Any = None, buffering: Any = -1
) -> Any:
    """With an encoding it gives text, whatever the mode, and leaves the ends of lines alone."""
    if encoding is None:
        return _open(filename, mode)
    return _open(filename, mode.replace("b", ""), buffering, encoding, errors, "")

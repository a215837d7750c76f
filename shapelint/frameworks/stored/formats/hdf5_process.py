"""The program that reads HDF5 for hdf5.py. On some damaged files that library crashes or hangs.

It takes the file on standard input, and prints JSON. Its arguments are where the HDF5 data starts,
its size, whether a file without a config may be passed over, and the seconds that a step may take.
"""

from __future__ import annotations

import faulthandler
import io
import json
import sys
from typing import TYPE_CHECKING, Any, BinaryIO

import h5py

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class _Region(io.RawIOBase):
    """A stretch of a file, as a file. zipfile's own seeks by reading all that it skips."""

    def __init__(self, file: BinaryIO, start: int, size: int) -> None:
        self._file, self._start, self._size, self._position = file, start, size, 0

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        self._position = (0, self._position, self._size)[whence] + offset
        return self._position

    def readinto(self, buffer: WriteableBuffer, /) -> int:
        self._file.seek(self._start + self._position)
        view = memoryview(buffer)
        data = self._file.read(min(len(view), max(self._size - self._position, 0)))
        view[: len(data)] = data
        self._position += len(data)
        return len(data)


def _read(source: _Region, needs_config: bool, patience: float) -> list[object]:
    members: dict[str, object] = {}

    def note(path: object, member: Any) -> None:
        faulthandler.dump_traceback_later(patience, exit=True)
        is_array = isinstance(member, h5py.Dataset)
        members[str(path)] = (member.shape or (), member.dtype.name) if is_array else None

    faulthandler.dump_traceback_later(patience, exit=True)
    with h5py.File(source, "r") as file:
        config = file.attrs.get("model_config")
        if config is not None or not needs_config:
            file.visititems(note)  # by hard links alone, so never out of the file
        has_weights = "layer_names" in file.attrs or not {"vars", "model_weights"}.isdisjoint(file)
        layers = _layers(file, members)
    faulthandler.cancel_dump_traceback_later()
    text = config.decode(errors="replace") if isinstance(config, bytes) else config
    return [None if text is None else str(text), has_weights, members, layers]


def _layers(file: Any, members: dict[str, object]) -> list[list[str]] | None:
    def names(group: str, key: str) -> list[str]:
        found = file[group or "/"].attrs.get(key, ()) if not group or group in members else ()
        texts = (each.decode() if isinstance(each, bytes) else str(each) for each in found)
        return [f"{group}/{each}".lstrip("/") for each in texts]

    root = "model_weights" if "model_weights" in members else ""
    return [names(each, "weight_names") for each in names(root, "layer_names")] or None


if __name__ == "__main__":
    start, size, needs_config, patience = json.loads(sys.argv[1])
    stdin = sys.stdin.buffer
    whole = stdin if stdin.seekable() else io.BytesIO(stdin.read())
    json.dump(_read(_Region(whole, start, size), needs_config, patience), sys.stdout)

"""What an HDF5 file holds: the shapes of its data sets, and the config of a Keras model."""

from __future__ import annotations

import io
import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from shapelint.errors import LoadError

from .header import Header, NotRead

_READER = Path(__file__).with_name("hdf5_process.py")
_PATIENCE = 10  # seconds between two signs of progress


class Contents(NamedTuple):
    config: bytes | None  # the model's JSON
    has_weights: bool
    members: dict[str, Header | None]  # by path; None is a group
    layers: list[list[str]] | None  # the paths of each layer's weights, in Keras's older layout

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Quantised kernels may be packed, so their shapes say nothing sure of the input's."""
        return {
            path: each.shape
            for path, each in self.members.items()
            if each and "int" not in (each.dtype or "")
        }


class MissingLibrary(LoadError):
    pass


def read_contents(file: BinaryIO, start: int, size: int, needs_config: bool) -> Contents:
    """Read a stretch of `file`. One without the config that it needs is not looked through."""
    if find_spec("h5py") is None:
        raise MissingLibrary("reading its HDF5 data needs h5py; run `pip install h5py`")
    feed: Any = {"input": file.getvalue()} if isinstance(file, io.BytesIO) else {"stdin": file}
    # -P keeps the folder of the reader, and so our own modules, off its import path.
    command = [
        sys.executable,
        "-P",
        str(_READER),
        json.dumps([start, size, needs_config, _PATIENCE]),
    ]
    done = subprocess.run(command, capture_output=True, **feed)
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        if b"import h5py" in done.stderr:
            raise MissingLibrary(f"h5py does not import ({last_words}); run `pip install -U h5py`")
        flaw = "cut off" if "truncated" in last_words else "damaged"
        raise LoadError(f"the HDF5 data is {flaw}, so it cannot be read")
    config, has_weights, members, layers = json.loads(done.stdout)
    return Contents(
        None if config is None else config.encode(errors="replace"),
        has_weights,
        {path: each and Header(tuple(each[0]), each[1]) for path, each in members.items()},
        layers,
    )


def read_whole(file: BinaryIO) -> Contents:
    try:
        return read_contents(file, 0, file.seek(0, io.SEEK_END), needs_config=False)
    except MissingLibrary:
        raise NotRead("cannot be read without h5py", "run `pip install h5py`") from None

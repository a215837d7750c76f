"""`.npy` and `.npz`."""

from __future__ import annotations

import math
import os
import zipfile
from typing import IO, BinaryIO

from numpy.lib import format as npy

from shapelint.limits import MAX_ARCHIVE_MEMBERS

from .header import Header, NotRead


def read(file: BinaryIO) -> Header | dict[str, Header | None]:
    if file.read(2) != b"PK":
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        if (header := _header(file, size)) is None:
            raise NotRead("holds no plain numbers")
        return header
    with zipfile.ZipFile(file) as archive:
        if len(members := archive.infolist()) > MAX_ARCHIVE_MEMBERS:
            raise NotRead(f"has more than {MAX_ARCHIVE_MEMBERS:,} arrays")
        return {
            each.filename.removesuffix(".npy"): _header(archive.open(each), each.file_size)
            for each in members
        }


def _header(file: IO[bytes], size: int) -> Header | None:
    """None for text, records and objects."""
    if npy.read_magic(file) != (1, 0):  # only records need a later version
        return None
    shape, _, dtype = npy.read_array_header_1_0(file)
    if dtype.kind not in "biufc":
        return None
    if file.tell() + math.prod(shape) * dtype.itemsize > size:
        raise EOFError
    return Header(shape, dtype.name)

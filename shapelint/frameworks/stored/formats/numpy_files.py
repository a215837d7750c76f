"""`.npy` and `.npz`."""

from __future__ import annotations

import math
import os
import zipfile
from typing import IO, BinaryIO

import numpy as np
from numpy.lib import format as npy

from shapelint.limits import MAX_ARCHIVE_MEMBERS, MAX_LABEL_BYTES

from .header import Header, NotRead, labels_among

_MOST_WITH_VALUES = 16  # arrays of an archive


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
        are_few = len(members) <= _MOST_WITH_VALUES
        return {
            each.filename.removesuffix(".npy"): _header(archive.open(each), each.file_size, are_few)
            for each in members
        }


def _header(file: IO[bytes], size: int, reads_values: bool = True) -> Header | None:
    """None for text, records and objects."""
    if npy.read_magic(file) != (1, 0):  # only records need a later version
        return None
    shape, _, dtype = npy.read_array_header_1_0(file)
    if dtype.kind not in "biufc":
        return None
    if file.tell() + (length := math.prod(shape) * dtype.itemsize) > size:
        raise EOFError
    may_be_labels = dtype.kind in "iu" or (dtype.kind == "f" and shape[1:] in ((), (1,)))
    if not (reads_values and may_be_labels and shape and 0 < length <= MAX_LABEL_BYTES):
        return Header(shape, dtype.name)
    values = np.unique(np.frombuffer(file.read(length), dtype)).tolist()
    return Header(shape, dtype.name, labels=labels_among(values))

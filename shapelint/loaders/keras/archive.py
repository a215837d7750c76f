"""`.keras` files: a zip of the model's JSON and its weights. Nothing is unpacked to disk."""

from __future__ import annotations

import io
import struct
import zipfile
import zlib
from typing import BinaryIO

from shapelint.errors import LoadError
from shapelint.frameworks.stored.formats.hdf5 import read_contents
from shapelint.graph import Graph
from shapelint.limits import MAX_ARCHIVE_MEMBERS, MAX_JSON_FILE_BYTES
from shapelint.source import SourceFile

from .model import build_graph, unwrap
from .text import parse_json
from .values import Entry
from .weights import Kernels, kernels_by_class

_CONFIG, _WEIGHTS = "config.json", "model.weights.h5"
_OLD_GROUP = "_layer_checkpoint_dependencies"  # where early versions kept the layers
_CHUNK = 1 << 20
_MAX_DIRECTORY_BYTES = 4 << 20
_LOCAL_HEADER = struct.Struct("<26xHH")  # ends with the lengths of the name and the extra field
_TOO_MANY = f"the archive has more than {MAX_ARCHIVE_MEMBERS:,} members, the limit"


def read_archive(source: SourceFile) -> Graph:
    try:
        with source.open() as file, zipfile.ZipFile(_Guarded(file)) as archive:
            if len(archive.infolist()) > MAX_ARCHIVE_MEMBERS:
                raise LoadError(_TOO_MANY)
            if _CONFIG not in archive.namelist():
                raise LoadError(f"the archive has no {_CONFIG}, so it is no Keras model")
            config = _unpacked(archive, archive.getinfo(_CONFIG))
            if config is None:
                limit = MAX_JSON_FILE_BYTES >> 20
                raise LoadError(f"the archive's {_CONFIG} is larger than {limit} MiB, the limit")
            model = unwrap(parse_json(config))
            kernels = _read_kernels(model, archive, file)
    except (
        zipfile.BadZipFile,
        zlib.error,
        struct.error,
        EOFError,
        OverflowError,
        ValueError,
    ) as error:
        raise LoadError("the archive is damaged or cut off, or no .keras file at all") from error
    except RuntimeError as error:
        raise LoadError(
            "the archive is encrypted, or packed in a way that Keras never uses"
        ) from error
    return build_graph(model, kernels)


def _read_kernels(model: Entry, archive: zipfile.ZipFile, file: BinaryIO) -> Kernels:
    """Keras stores the weights uncompressed, so their shapes can be read in place."""
    if _WEIGHTS not in archive.namelist():
        return {}
    member = archive.getinfo(_WEIGHTS)
    start = 0
    if member.compress_type == zipfile.ZIP_STORED:
        file.seek(member.header_offset)
        skipped = sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size)))
        start = file.tell() + skipped
    elif (data := _unpacked(archive, member)) is not None:
        file = io.BytesIO(data)
    else:
        return {}  # the build shapes in the config stand in

    shapes = read_contents(file, start, member.file_size, needs_config=False).shapes
    return kernels_by_class(
        model, {path.replace(_OLD_GROUP, "layers"): shapes[path] for path in shapes}
    )


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes | None:
    """A member's bytes, or None if they are too many. No more than it declares are ever read."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError  # zipfile cannot bound what the others expand to
    if member.file_size > MAX_JSON_FILE_BYTES:
        return None
    with archive.open(member) as stream:
        return b"".join(iter(lambda: stream.read(_CHUNK), b""))


class _Guarded(io.RawIOBase):
    """Refuses a huge directory, which zipfile would read whole and parse before we could count."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._size = file, file.seek(0, io.SEEK_END)

    def seekable(self) -> bool:
        return True

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > _MAX_DIRECTORY_BYTES:
            raise LoadError(_TOO_MANY)
        return self._file.read(-1 if size is None else size)

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        if whence == io.SEEK_SET and not 0 <= offset <= self._size:
            raise zipfile.BadZipFile
        return self._file.seek(offset, whence)

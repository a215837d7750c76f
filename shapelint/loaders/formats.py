"""Telling a file's format from its first bytes and its suffix."""

from __future__ import annotations

import re
import stat
from enum import Enum, auto
from pathlib import Path

from shapelint.errors import LoadError, NotAModel
from shapelint.limits import MAX_JSON_FILE_BYTES, MAX_YAML_FILE_BYTES

from .foreign import foreign_content, foreign_name


class Format(Enum):
    ONNX = auto()
    KERAS_ARCHIVE = auto()
    HDF5 = auto()
    KERAS_JSON = auto()
    SPEC = auto()
    OTHER_JSON = auto()
    OTHER_YAML = auto()


_BINARY = {
    ".onnx": Format.ONNX,
    ".keras": Format.KERAS_ARCHIVE,
    ".h5": Format.HDF5,
    ".hdf5": Format.HDF5,
}
_TEXT = (".json", ".yaml", ".yml")
SUFFIXES = (*_BINARY, *_TEXT)

_HEAD_BYTES = 512
_GLANCE_BYTES = 1 << 20  # of a text file too large to load


def identify(path: Path) -> Format:
    """Raises `LoadError` for a file that no loader could take, and `OSError`."""
    size, suffix = _size_of(path), path.suffix.lower()
    if not size:
        raise (NotAModel if suffix in _TEXT else LoadError)("the file is empty")
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
        if head.startswith(b"version https://git-lfs"):
            raise LoadError("this is a Git LFS pointer, not the file itself; run `git lfs pull`")
        if cause := foreign_content(head):
            raise (NotAModel if suffix in _TEXT else LoadError)(cause)
        if kind := _binary_format(head, suffix):
            return kind
        if cause := foreign_name(path):
            raise LoadError(cause)
        is_json = suffix == ".json" or (suffix not in _TEXT and head.lstrip().startswith(b"{"))
        limit = MAX_JSON_FILE_BYTES if is_json else MAX_YAML_FILE_BYTES
        kind = _text_format(head + file.read(size if size <= limit else _GLANCE_BYTES), is_json)
    is_model = kind in (Format.KERAS_JSON, Format.SPEC)
    if not is_model and suffix not in _TEXT:
        raise NotAModel(f"not a format that shapelint reads ({', '.join(SUFFIXES)})")
    if size > limit:
        raise (LoadError if is_model else NotAModel)(
            f"the file holds {size >> 20} MiB of text, and the limit is {limit >> 20} MiB"
        )
    return kind


def _size_of(path: Path) -> int:
    """Looks before opening, since opening a pipe would wait for its writer."""
    status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise LoadError("this is a folder; name one model in it")
    if not stat.S_ISREG(status.st_mode):
        raise LoadError("this is a pipe or a device; save the model to a file first")
    return status.st_size


def _binary_format(head: bytes, suffix: str) -> Format | None:
    if head.startswith(b"\x89HDF\r\n\x1a\n"):
        return Format.HDF5
    if head.startswith(b"PK\x03\x04") and (suffix in _BINARY or b".json" in head):
        return Format.KERAS_ARCHIVE
    # ONNX has no signature, but opens with its IR version. A SavedModel has 1 in that place.
    if suffix not in _TEXT and re.match(rb"\x08[\x03-\x1f][\x12\x1a\x22\x28\x32\x3a]", head):
        return Format.ONNX
    return _BINARY.get(suffix)


def _text_format(data: bytes, is_json: bool) -> Format:
    from .keras.sniff import looks_like_keras
    from .spec.sniff import looks_like_spec

    if not is_json:
        return Format.SPEC if looks_like_spec(data) else Format.OTHER_YAML
    if looks_like_keras(data):
        return Format.KERAS_JSON
    # JSON is YAML too, but seldom a spec, so the closer look waits for its two keys.
    is_spec = b'"framework"' in data and b'"layers"' in data and looks_like_spec(data)
    return Format.SPEC if is_spec else Format.OTHER_JSON

"""TensorFlow Lite models, read without their weights. See docs/formats.md."""

from __future__ import annotations

import mmap
import struct

from shapelint.errors import LoadError
from shapelint.graph import Graph
from shapelint.loaders.registry import LoadOptions
from shapelint.source import SourceFile

from .model import build_graphs
from .schema import ModelFile


def load(source: SourceFile, _options: LoadOptions) -> list[Graph]:
    """One model for each signature."""
    if source.data is not None:
        return _read(source.data)
    with source.open() as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return _read(data)


def _read(data: bytes | mmap.mmap) -> list[Graph]:
    if data[4:8] != b"TFL3":
        raise LoadError("is damaged, or is not a TensorFlow Lite model: it lacks the mark TFL3")
    try:
        return build_graphs(ModelFile(data))
    except (struct.error, IndexError) as error:
        raise LoadError("is damaged or cut off: it refers to parts that it lacks") from error

"""The YAML layer spec. See docs/spec.md."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapelint.errors import NotAModel

from .sniff import decode, looks_like_spec

if TYPE_CHECKING:
    from shapelint.graph import Graph
    from shapelint.loaders.registry import LoadOptions
    from shapelint.source import SourceFile


def load(source: SourceFile, _options: LoadOptions) -> list[Graph]:
    return [load_spec(source.read())]


def load_spec(data: bytes) -> Graph:
    """Raises `NotAModel` for YAML that is something else, and `LoadError` for a faulty spec."""
    if not looks_like_spec(data):
        raise NotAModel("not a layer spec, which has the keys framework, input and layers")

    from .document import read_document
    from .model import build_graph

    return build_graph(read_document(decode(data)))

"""The YAML layer spec. See docs/spec.md."""

from __future__ import annotations

from shapelint.errors import LoadError, NotAModel
from shapelint.graph import Graph
from shapelint.loaders.registry import LoadOptions
from shapelint.source import SourceFile, decode

from .document import read_documents
from .model import build_graph
from .recognition import is_spec, opens_like_spec

_NO_SPEC = "not a layer spec, which has the keys framework, input and layers"


def load(source: SourceFile, _options: LoadOptions) -> list[Graph]:
    return [load_spec(source.read(), source.path)]


def load_spec(data: bytes, path: str = "") -> Graph:
    """Raises `NotAModel` for YAML that is something else, and `LoadError` for a faulty spec."""
    text = decode(data)
    try:
        documents = read_documents(text, path)
    except LoadError as error:
        raise (error if opens_like_spec(text) else NotAModel(_NO_SPEC)) from None
    if not any(map(is_spec, documents)):
        # A missing colon or space leaves valid YAML that has lost the spec's keys.
        if not documents and opens_like_spec(text):
            raise LoadError("a spec is a mapping; write `key: value`, with a colon and a space", 1)
        raise NotAModel(_NO_SPEC)
    if len(documents) > 1:
        raise LoadError(
            "a second YAML document starts here; keep one spec a file", documents[1].line
        )
    return build_graph(documents[0])

"""TensorFlow's GraphDef and SavedModel, read without their weights. See docs/formats.md."""

from __future__ import annotations

from shapelint.errors import NotAModel
from shapelint.graph import Graph
from shapelint.loaders.registry import LoadOptions
from shapelint.source import SourceFile

from .messages import parse_binary, parse_text
from .model import build_graphs

_NO_MODEL = "not a TensorFlow GraphDef or SavedModel"


def load(source: SourceFile, options: LoadOptions) -> list[Graph]:
    with source.open() as file:
        return _or_refusal(build_graphs(parse_binary(file), options))


def load_text(source: SourceFile, options: LoadOptions) -> list[Graph]:
    return _or_refusal(build_graphs(parse_text(source.read()), options))


def _or_refusal(graphs: list[Graph]) -> list[Graph]:
    if not graphs:
        raise NotAModel(_NO_MODEL)
    return graphs

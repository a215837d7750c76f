"""Keras models of every age: JSON, `.keras` archives and `.h5` files. See docs/formats.md.

Each entry point imports its reader when called, so that JSON costs no `zipfile`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Mapping

    from shapelint.graph import Graph
    from shapelint.loaders.registry import LoadOptions
    from shapelint.source import SourceFile


def load_keras_config(config: Mapping[str, object]) -> Graph:
    """Read what `json.loads(model.to_json())` or `model.get_config()` gives."""
    from .model import build_graph

    return build_graph(config)


def load_keras_json(data: bytes) -> Graph:
    from .text import read_json_model

    return load_keras_config(read_json_model(data))


def load_json(source: SourceFile, _options: LoadOptions) -> list[Graph]:
    return [load_keras_json(source.read())]


def load_archive(source: SourceFile, _options: LoadOptions) -> list[Graph]:
    from .archive import read_archive

    return [read_archive(source)]


def load_h5(source: SourceFile, _options: LoadOptions) -> list[Graph]:
    from .legacy_h5 import read_h5

    return [read_h5(source)]

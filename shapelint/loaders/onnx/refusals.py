"""The refusals that several stages of loading share."""

from __future__ import annotations

from shapelint.errors import LoadError
from shapelint.limits import MAX_NESTING, MAX_NODES


def damaged() -> LoadError:
    return LoadError("is damaged, or is not an ONNX model: its bytes are no protobuf message")


def too_deep() -> LoadError:
    return LoadError(f"nests subgraphs or functions too deeply; the limit is {MAX_NESTING} levels")


def too_many_nodes() -> LoadError:
    return LoadError(f"has more than {MAX_NODES:,} nodes, the limit")

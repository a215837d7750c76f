"""From an ONNX file or message to a graph."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from shapelint.errors import LoadError
from shapelint.graph import Graph
from shapelint.loaders.registry import LoadOptions
from shapelint.source import SourceFile

from .builder import GraphBuilder
from .messages import parse_model
from .tensors import TensorReader
from .wire import without_weights

if TYPE_CHECKING:
    from onnx import ModelProto

_FIRST_IR_WITH_OPSETS = 3


def load(source: SourceFile, _options: LoadOptions) -> list[Graph]:
    return [load_onnx(Path(source.path), source.data)]


def load_onnx(path: Path, data: bytes | None = None) -> Graph:
    try:
        with SourceFile(str(path), data).open() as file:
            skeleton = without_weights(file)
    except OSError as error:
        raise LoadError(f"cannot be read: {error.strerror or error}") from error
    return _build(parse_model(skeleton), TensorReader(path.parent))


def load_onnx_model(model: ModelProto) -> Graph:
    """Read a model in memory. It is left as it is, and its weights are not copied."""
    return _build(model, TensorReader(None))


def _build(model: ModelProto, tensors: TensorReader) -> Graph:
    if not model.HasField("graph"):
        raise LoadError("holds no graph, so it is cut off or is not an ONNX model")
    if model.ir_version >= _FIRST_IR_WITH_OPSETS and not model.opset_import:
        raise LoadError("names no opset, so it is cut off or was saved incomplete")
    return GraphBuilder(model, tensors).build()

"""What a file declares of its tensors: the types of inputs, and the shapes it records."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from shapelint.errors import LoadError
from shapelint.graph import DeclaredShape, Dimension, Input, dtype
from shapelint.limits import MAX_RANK

from .messages import checked_text

if TYPE_CHECKING:
    from onnx import GraphProto, TensorShapeProto, TypeProto


def declared_input(name: str, declared: TypeProto) -> Input:
    container = ""
    if declared.HasField("optional_type"):
        container, declared = "optional", declared.optional_type.elem_type
    if declared.HasField("sequence_type"):
        container, declared = "sequence", declared.sequence_type.elem_type
    if declared.HasField("map_type"):
        return Input(name, None, dtype.UNDEFINED, container or "map")
    is_sparse = declared.HasField("sparse_tensor_type")
    tensor = declared.sparse_tensor_type if is_sparse else declared.tensor_type
    shape = _shape(tensor.shape) if tensor.HasField("shape") else None
    if shape is not None and len(shape) > MAX_RANK:
        raise LoadError(f"the input {name} has {len(shape)} axes, and the limit is {MAX_RANK}")
    checked_text(*(dim.dim_param for dim in tensor.shape.dim))
    return Input(name, shape, tensor.elem_type, container)


class Records:
    """The shapes and element types in `value_info` and on outputs."""

    def __init__(self) -> None:
        self.shapes: dict[str, DeclaredShape] = {}
        self.dtypes: dict[str, int] = {}
        # Most tensors of a model share their type with many others, and decoding is slow.
        self._decoded: dict[bytes, tuple[DeclaredShape | None, int]] = {}

    def include(self, graph: GraphProto, renamed: Mapping[str, str] | None) -> None:
        """Add a graph's records; those of a subgraph count only for its `renamed` own tensors."""
        for value in graph.value_info[:] + graph.output[:]:
            name = value.name if renamed is None else renamed.get(value.name)
            if isinstance(name, str):
                shape, kind = self._decode(value.type)
                if shape is not None:
                    self.shapes[name] = shape
                if kind:
                    self.dtypes[name] = kind

    def _decode(self, declared: TypeProto) -> tuple[DeclaredShape | None, int]:
        key = declared.SerializeToString()
        if key not in self._decoded:
            tensor = declared.tensor_type
            shape = _shape(tensor.shape) if tensor.HasField("shape") else None
            self._decoded[key] = shape, tensor.elem_type
        return self._decoded[key]


def _shape(shape: TensorShapeProto) -> DeclaredShape:
    return tuple([_dimension(dim) for dim in shape.dim[:]])


def _dimension(dim: TensorShapeProto.Dimension) -> Dimension:
    if dim.HasField("dim_value"):
        return dim.dim_value if dim.dim_value >= 0 else None
    name = dim.dim_param
    return name if name and isinstance(name, str) else None

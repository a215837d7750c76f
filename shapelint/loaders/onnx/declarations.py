"""What a file declares of its tensors: the types of inputs, and the shapes it records."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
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


class RecordedShapes(Mapping[str, DeclaredShape]):
    """The shapes in `value_info` and on outputs, decoded when first asked for."""

    def __init__(self) -> None:
        self._graphs: list[tuple[GraphProto, Mapping[str, str] | None]] = []

    def include(self, graph: GraphProto, renamed: Mapping[str, str] | None) -> None:
        """Add a graph's records; those of a subgraph count only for its `renamed` own tensors."""
        self._graphs.append((graph, renamed))

    @cached_property
    def _shapes(self) -> dict[str, DeclaredShape]:
        shapes = {}
        for graph, renamed in self._graphs:
            for value in (*graph.value_info, *graph.output):
                name = value.name if renamed is None else renamed.get(value.name)
                tensor = value.type.tensor_type
                if isinstance(name, str) and tensor.HasField("shape"):
                    shapes[name] = _shape(tensor.shape)
        return shapes

    def __getitem__(self, name: str) -> DeclaredShape:
        return self._shapes[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._shapes)

    def __len__(self) -> int:
        return len(self._shapes)


def _shape(shape: TensorShapeProto) -> DeclaredShape:
    return tuple([_dimension(dim) for dim in shape.dim[:]])


def _dimension(dim: TensorShapeProto.Dimension) -> Dimension:
    if dim.HasField("dim_value"):
        return dim.dim_value if dim.dim_value >= 0 else None
    name = dim.dim_param
    return name if name and isinstance(name, str) else None

"""Node attributes as plain values."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from .declarations import declared_input
from .tensors import TensorReader

if TYPE_CHECKING:
    from onnx import AttributeProto

# By the numbers of AttributeProto.AttributeType.
GRAPH = 5
_FIELDS = ("f", "i", "s", "t", "g", "floats", "ints", "strings", "tensors")
_READERS: Mapping[int, Callable[[AttributeProto, TensorReader], object]] = {
    1: lambda attribute, _: attribute.f,
    2: lambda attribute, _: attribute.i,
    3: lambda attribute, _: _text(attribute.s),
    4: lambda attribute, tensors: tensors.dense(attribute.t),
    6: lambda attribute, _: tuple(attribute.floats[:]),
    7: lambda attribute, _: tuple(attribute.ints[:]),
    8: lambda attribute, _: tuple(map(_text, attribute.strings[:])),
    9: lambda attribute, tensors: tuple(map(tensors.dense, attribute.tensors)),
    11: lambda attribute, tensors: tensors.sparse(attribute.sparse_tensor),
    13: lambda attribute, _: declared_input("", attribute.tp),
}


def attribute_type(attribute: AttributeProto) -> int:
    """The oldest files leave the type out, and then the field that is set tells it."""
    if kind := attribute.type:
        return kind
    present = {field.name for field, _ in attribute.ListFields()}
    return next((kind for kind, field in enumerate(_FIELDS, 1) if field in present), 0)


def attribute_value(attribute: AttributeProto, kind: int, tensors: TensorReader) -> object:
    """None for a type that no operator with a shape rule takes."""
    return _READERS[kind](attribute, tensors) if kind in _READERS else None


def _text(data: bytes) -> str:
    # Custom operators keep binary data in string attributes.
    return data.decode(errors="replace")

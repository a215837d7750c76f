"""The nodes and functions of a GraphDef, as plain values."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from shapelint.errors import LoadError
from shapelint.frameworks.layers.layer import Tensors
from shapelint.frameworks.tensorflow.raw_ops import RAW_OPS
from shapelint.graph import Constant, DType
from shapelint.limits import MAX_RANK
from shapelint.loaders.constants import tracked_count, unpacked
from shapelint.tracing.builder import output_name

from .messages import DATA_TYPES

_OUR_TYPES = {**DType.__members__, "HALF": DType.FLOAT16}


class Operation(NamedTuple):
    name: str
    type: str
    inputs: Tensors  # each `node`, or `node:K` for an output after the first
    controls: tuple[str, ...]  # the nodes that have to run before it
    attributes: dict[str, Any]

    @property
    def sources(self) -> list[str]:
        return [*map(node_of, self.inputs), *self.controls]


class Function(NamedTuple):
    inputs: Tensors
    operations: list[Operation]
    outputs: Tensors


def node_of(tensor: str) -> str:
    return tensor.partition(":")[0]


def tensor_name(reference: str) -> str:
    return _text(reference).removesuffix(":0")


def read_operations(nodes: Iterable[Any]) -> list[Operation]:
    operations = []
    for node in nodes:
        references = [*map(tensor_name, node.input)]
        operations.append(
            Operation(
                _text(node.name),
                _text(node.op),
                tuple(each for each in references if not each.startswith("^")),
                tuple(each[1:] for each in references if each.startswith("^")),
                {_text(entry.key): _attribute(entry.value) for entry in node.attr},
            )
        )
    return operations


def read_function(message: Any) -> Function:
    """Inside a function a tensor is written `node:output:K`, where K counts within that output."""
    operations = read_operations(message.node_def)
    known = {each.name: RAW_OPS[each.type].outputs for each in operations if each.type in RAW_OPS}
    outputs = {name: [*names] for name, names in known.items()}
    outputs |= {
        each.name: ["output_false", "output_true"] for each in operations if each.type == "Switch"
    }

    def resolved(reference: str) -> str:
        node, _, rest = reference.partition(":")
        output, _, index = rest.partition(":")
        if not output:
            return node
        names = outputs.setdefault(node, [])
        if output not in names:
            names.append(output)
        return output_name(node, names.index(output) + output_index(f":{index}"))

    returned = {entry.key: tensor_name(entry.value) for entry in message.ret}
    return Function(
        tuple(_text(each.name) for each in message.signature.input_arg),
        [each._replace(inputs=tuple(map(resolved, each.inputs))) for each in operations],
        tuple(resolved(returned.get(each.name, "?")) for each in message.signature.output_arg),
    )


def output_index(tensor: str) -> int:
    digits = tensor.partition(":")[2]
    return int(digits) if digits.isdecimal() and len(digits) < 10 else 0


def _text(value: str | bytes) -> str:
    """protobuf hands over a string field as `bytes` where it is not UTF-8."""
    if isinstance(value, bytes):
        raise LoadError("is damaged: it holds a name that is not valid UTF-8")
    return value


def _attribute(message: Any) -> object:
    """An attribute or a list holds one field. An empty list holds none."""
    for field, value in message.ListFields():
        if field.name == "list":
            return _attribute(value) or ()
        read = _READERS.get(field.name, lambda each: each)
        return tuple(map(read, value)) if message.DESCRIPTOR.name == "List" else read(value)
    return None


def _dtype(number: int) -> DType:
    return _OUR_TYPES.get(DATA_TYPES[number % 100], DType.UNKNOWN)


def _shape(message: Any) -> tuple[int | None, ...] | None:
    if len(message.dim) > MAX_RANK:
        raise LoadError(f"holds a tensor of more than {MAX_RANK} axes, the limit")
    sizes = tuple(None if each.size < 0 else each.size for each in message.dim)
    return None if message.unknown_rank else sizes


def _constant(message: Any) -> Constant:
    shape = tuple(size or 0 for size in _shape(message.tensor_shape) or ())
    dtype = _dtype(message.dtype)
    if (count := tracked_count(shape, dtype)) is None:
        return Constant(shape, dtype)
    if message.tensor_content:
        return Constant(shape, dtype, unpacked(message.tensor_content, dtype, count))
    # A list that is too short repeats its last value, and an empty one holds zeros.
    field, zero = _TYPED_FIELDS[dtype]
    listed = getattr(message, field)[:count] or [zero]
    return Constant(shape, dtype, (*listed, *listed[-1:] * count)[:count])


_TYPED_FIELDS = {
    DType.BOOL: ("bool_val", False),
    DType.DOUBLE: ("double_val", 0.0),
    DType.FLOAT: ("float_val", 0.0),
    DType.INT32: ("int_val", 0),
    DType.INT64: ("int64_val", 0),
}
_READERS: dict[str, Any] = {
    "func": lambda each: each.name,
    "s": lambda each: each.decode(errors="replace"),
    "shape": _shape,
    "tensor": _constant,
    "type": lambda each: int(_dtype(each)),
}

"""The values in a Keras config, out of the wrappers that each version writes them in."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from shapelint.errors import LoadError
from shapelint.limits import MAX_INTEGER, MAX_NESTING, MAX_RANK
from shapelint.tracing.builder import Operand

_Value = TypeVar("_Value")

Entry: TypeAlias = Mapping[str, Any]  # a serialised layer or model: its class, config and calls
RecordedShape: TypeAlias = tuple[int | None, ...]

# The key under which the text reader leaves an entry's line.
LINE = "@line"
_KINDS = {dict: "a mapping", list: "a list", str: "text", int: "a whole number"}


@dataclass(frozen=True, slots=True)
class Reference:
    """An output of one call of a layer. No tuple, so that it is never taken for a list."""

    layer: str
    call: int = 0
    index: int = 0
    shape: RecordedShape | None = None


def line_of(entry: Entry) -> int | None:
    line = entry.get(LINE)
    return line if isinstance(line, int) else None


def expect(value: object, kind: type[_Value], what: str, entry: Entry) -> _Value:
    if not isinstance(value, kind):
        problem = "is missing" if value is None else f"is not {_KINDS[kind]}"
        raise LoadError(f"the model is damaged: {what} {problem}", line_of(entry))
    return value


def as_reference(value: object, shape: RecordedShape | None = None) -> Reference | None:
    """`value`, if it is written as Keras writes one: [layer, call, output]."""
    match value:
        case [str(layer), int(call), int(index), *rest] if len(rest) < 2 and min(call, index) >= 0:
            return Reference(layer, call, index, shape)
    return None


def as_shape(value: object) -> RecordedShape | None:
    if not isinstance(value, list) or len(value) > MAX_RANK:
        return None
    if all(size is None or (type(size) is int and abs(size) <= MAX_INTEGER) for size in value):
        return tuple(None if size is None or size < 0 else size for size in value)
    return None


def decode(value: Any, layer_names: Mapping[str, object] = {}, depth: int = 0) -> Any:
    """`value` as plain Python. A list that names one of `layer_names` is a tensor, to Keras 2."""
    if isinstance(value, slice):
        return slice(*decode([value.start, value.stop, value.step], layer_names, depth + 1))
    if not isinstance(value, list | tuple | dict):
        return value
    if depth > MAX_NESTING:
        raise LoadError(f"a layer's config is nested over {MAX_NESTING} deep, the limit")
    if not isinstance(value, dict):
        reference = as_reference(value) if layer_names else None
        if reference and reference.layer in layer_names:
            return reference
        return [decode(item, layer_names, depth + 1) for item in value]
    fields = {key: decode(v, layer_names, depth + 1) for key, v in value.items() if key != LINE}
    return _unwrapped(fields)


def _unwrapped(fields: dict[str, Any]) -> Any:
    match fields:
        case {"class_name": "__tuple__" | "TensorShape", "items": value}:
            return value
        case {"class_name": "__tuple__" | "__numpy__" | "__tensor__", "config": {"value": value}}:
            return value
        case {"type": "ndarray", "value": value}:
            return value
        case {"class_name": "__ellipsis__"}:
            return ...
        case {"class_name": "__slice__", "config": bounds}:
            return bounds
        case {"start": start, "stop": stop, "step": step}:
            return slice(start, stop, step)
        case {"class_name": "__keras_tensor__", "config": {"keras_history": history, **more}}:
            return as_reference(history, as_shape(more.get("shape"))) or fields
    return fields


def resolved(value: Any, resolve: Callable[[Reference], Operand]) -> Any:
    """`value` with an operand for each reference in it."""
    if isinstance(value, Reference):
        return resolve(value)
    if isinstance(value, slice):
        return slice(*resolved([value.start, value.stop, value.step], resolve))
    if isinstance(value, list):
        return [resolved(item, resolve) for item in value]
    if isinstance(value, dict):
        return {key: resolved(item, resolve) for key, item in value.items()}
    return value

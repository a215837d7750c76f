"""Making a tensor from plain data, or from another."""

from __future__ import annotations

import math
import struct
from typing import Any

from shapelint.graph import DType
from shapelint.limits import MAX_TRACKED_VALUES
from shapelint.tracing.recorder import Argument, Array, Dim, Recorder, formula_of
from shapelint.tracing.unknown import OpenShape, Undecided, Unknown

from .dtypes import category, is_float, of_number, stated

_GRAPH_TYPES = {each.label: int(each) for each in DType}


def cast(rec: Recorder, input: Array, dtype: str | None) -> Array:
    """A node is needed only where tracked values may change."""
    if dtype == input.dtype or (is_float(dtype) and (is_float(input.dtype) or not input.dtype)):
        return input.alias(dtype, rec.kind)
    if dtype in _GRAPH_TYPES:
        return rec.onnx("Cast", input, to=_GRAPH_TYPES[dtype]).alias(dtype)
    return (input if rec.values(input) is None else rec.emit("Elementwise", input)).alias(
        dtype, rec.kind
    )


def default_float(rec: Recorder) -> str | None:
    return "float64" if rec.kind == "numpy.ndarray" else rec.default_float


def stored(value: Argument, dtype: str | None) -> Any:
    """A number as a tensor of this type holds it."""
    if dtype == "float32" and abs(value) < 1e38:
        return struct.unpack("f", struct.pack("f", value))[0]
    return float(value) if is_float(dtype) else bool(value) if dtype == "bool" else int(value)


def literal(
    rec: Recorder, shape: tuple[int, ...], values: list[Argument], dtype: str | None
) -> Array:
    """A tensor whose values are tracked, where they are few and known."""
    is_small = len(values) <= MAX_TRACKED_VALUES and dtype in (
        "bool",
        "int32",
        "int64",
        "float32",
        "float64",
    )
    if is_small and all(isinstance(each, int | float) and math.isfinite(each) for each in values):
        return rec.constant(shape, dtype, [stored(each, dtype) for each in values])
    if is_small and dtype != "bool" and all(isinstance(each, int | float | Dim) for each in values):
        formulas = tuple(
            ("float" if is_float(dtype) else "int", formula_of(each)) for each in values
        )
        (made,) = rec.with_formulas(
            "Literal", (), formulas, values=formulas, shape=shape, is_float=is_float(dtype)
        )
        return made.alias(dtype)
    return rec.create(shape, dtype)


def tensor(rec: Recorder, data: Argument, dtype: Argument = None, **_: Argument) -> Array:
    if isinstance(data, Unknown) and type(data.detail) is OpenShape and data.detail.is_closed:
        data = rec.array(data.another() if data.stand_in is None else data)  # it may be a list
    if isinstance(data, Array):
        if data.storage.text and data.sizes and data.dtype is None and rec.kind == "torch.Tensor":
            advice = "drop that column, or encode it as numbers"
            rec.require(False, f"gets {data.storage.text}", fault="type", advice=advice)
        return cast(rec, data, stated(dtype, data.dtype))
    shape, leaves = _measured(rec, data)
    kinds = [each.dtype if isinstance(each, Array) else of_number(each) for each in leaves]
    own = (
        None
        if None in kinds
        else max((each or "" for each in kinds), key=category, default="float32")
    )
    if len(set(kinds)) > 1 and any(isinstance(each, Array) for each in leaves):
        own = "float64" if own and is_float(own) and "float64" in kinds else None
    if own == "float32" and not any(isinstance(each, Array) for each in leaves):
        own = default_float(rec)
    arrays = [each for each in leaves if isinstance(each, Array)]
    if any(each.rank or (rec.is_data(each) and rec.values(each) is None) for each in arrays):
        return rec.shaped(arrays[0], shape, *filter(rec.is_data, arrays[1:2])).alias(
            stated(dtype, own)
        )
    return literal(
        rec, shape, [rec.item(x) if isinstance(x, Array) else x for x in leaves], stated(dtype, own)
    )


def _measured(rec: Recorder, data: Argument) -> tuple[tuple[Any, ...], list[Argument]]:
    if isinstance(data, Unknown) and not data.is_number:
        raise Undecided(data.cause)
    if not isinstance(data, list | tuple | range):
        if not isinstance(data, Array | Dim | Unknown | int | float | complex):
            raise Undecided(f"a tensor is made of a value of type {type(data).__name__}")
        return data.shape if isinstance(data, Array) else (), [data]
    if isinstance(data, range) and len(data) > MAX_TRACKED_VALUES:
        return (len(data),), [0] * (MAX_TRACKED_VALUES + 1)
    rows = [_measured(rec, _as_number(rec, each)) for each in data]
    if any(str(shape) != str(rows[0][0]) for shape, _ in rows):
        raise Undecided("the rows of a tensor differ in length")
    return (len(rows), *(rows[0][0] if rows else ())), [
        leaf for _, leaves in rows for leaf in leaves
    ]


def _as_number(rec: Recorder, member: Argument) -> Argument:
    """In a list, torch takes one of its own tensors for a number, whatever its rank."""
    is_own = isinstance(member, Array) and "torch" in member.kind and "torch" in rec.kind
    return to_sizes("View", rec, member, ()) if is_own and member.sizes else member


def data_dependent(
    rec: Recorder, source: Array, sizes: tuple[Argument, ...], **more: object
) -> Array:
    """None stands for the size that the values decide."""
    formulas = tuple(None if each is None else formula_of(each) for each in sizes)
    return rec.with_formulas("DataDependent", (source,), formulas, sizes=formulas, **more)[0]


def grids(rec: Recorder, vectors: list[Array], indexing: Argument) -> tuple[Array, ...]:
    """What `meshgrid` makes."""
    sizes = [each.shape[0] if each.rank else 1 for each in vectors]
    if indexing == "xy":
        sizes[:2] = sizes[:2][::-1]
    return tuple(rec.shaped(each, sizes) for each in vectors)


def to_sizes(op: str, rec: Recorder, input: Argument, sizes: tuple[Argument, ...]) -> Array:
    formulas = tuple(map(formula_of, sizes))
    return rec.with_formulas(op, (input,), formulas, sizes=formulas)[0]

"""Reading and writing parts of a tensor."""

from __future__ import annotations

from typing import Any

from shapelint.frameworks.arrays.arguments import axis_of, need_shape, replaced, size_at
from shapelint.frameworks.arrays.creation import data_dependent
from shapelint.frameworks.arrays.dtypes import need_indices, need_mask
from shapelint.frameworks.arrays.indexing import assign, index, unpack
from shapelint.frameworks.arrays.spans import need_entries
from shapelint.tracing.recorder import Argument, Array, Recorder
from shapelint.tracing.unknown import Unknown

from .elementwise import along, broadcast
from .table import lowers

lowers(Tensor="__getitem__")(index)


lowers(Tensor="__setitem__")(assign)


lowers(Tensor="__unpack__")(unpack)


def _on_axis(rec: Recorder, input: Argument, dim: Argument, item: Argument) -> Array:
    array = rec.array(input)
    return index(rec, array, (*[slice(None)] * axis_of(rec, dim, array.rank), item))


lowers(both="select", torch="select_copy")(
    lambda rec, input, dim, index: _on_axis(rec, input, dim, index)
)


@lowers(both="narrow", torch="narrow_copy")
def narrow(
    rec: Recorder, input: Argument, dim: Argument, start: Argument, length: Argument
) -> Array:
    array = rec.array(input)
    axis = axis_of(rec, dim, array.rank)
    size = size_at(rec, array, axis)
    if not isinstance(start, Unknown):
        end = (start + size if type(start) is int and start < 0 else start) + rec.as_size(length)
        rec.require(end <= size, "reads up to {} on an axis of {}", end, size)
    return rec.shaped(array, replaced(array.shape, axis, length))


@lowers(both="index_select")
def index_select(rec: Recorder, input: Argument, dim: Argument, index: Argument) -> Array:
    picker = rec.array(index)
    need_indices(rec, picker)
    if picker.rank > 1:
        rec.refuse("needs a vector of indices, but gets {}", picker.shape)
    if rec.array(input).sizes == ():
        return along(rec, input, dim)
    picker = picker if picker.rank else rec.onnx("Unsqueeze", picker, axes=(0,))
    return _on_axis(rec, input, dim, picker.alias("int64"))


@lowers(both="gather")
def gather(
    rec: Recorder, input: Argument, dim: Argument, index: Argument, sparse_grad: bool = False
) -> Array:
    array, picker = rec.array(input), rec.array(index)
    need_indices(rec, picker)
    if array.sizes is not None and 0 not in (picker.sizes or ()):
        axis = axis_of(rec, dim, array.rank)
        _need_within(rec, picker, array, axis, "cannot gather from {} with indices of {}")
    return rec.shaped(array, picker.shape, picker)


@lowers(both="scatter scatter_add scatter_reduce")
def scatter(
    rec: Recorder,
    input: Argument,
    dim: Argument,
    index: Argument,
    src: Argument = None,
    *_: Argument,
    **__: Argument,
) -> Array:
    array, picker = rec.array(input), rec.array(index)
    if None not in (array.sizes, picker.sizes) and 0 not in (picker.sizes or ()):
        need_indices(rec, picker)
        axis = axis_of(rec, dim, array.rank)
        _need_within(rec, picker, array, axis, "cannot scatter into {} with indices of {}")
        if isinstance(src, Array) and src.sizes is not None:
            _need_within(rec, picker, src, None, "cannot scatter from {} with indices of {}")
    return rec.emit("Elementwise", array)


def _need_within(
    rec: Recorder, picker: Array, array: Array, axis: int | None, message: str
) -> None:
    rec.require(max(picker.rank, 1) == max(array.rank, 1), message, array.shape, picker.shape)
    for at, (size, count) in enumerate(zip(array.shape, picker.shape, strict=False)):
        rec.require(at == axis or count <= size, message, array.shape, picker.shape)
    if axis is not None and array.rank:
        need_entries(rec, picker, array.shape[axis], f"axis {axis} has only {{}} entries")


@lowers(both="index_add index_copy")
def at_indices(
    rec: Recorder,
    input: Argument,
    dim: Argument,
    index: Argument,
    source: Argument,
    *,
    alpha: Argument = 1,
) -> Array:
    array, picker, given = map(rec.array, (input, index, source))
    if array.sizes and given.sizes and picker.sizes and not isinstance(dim, Unknown):
        wanted = replaced(array.shape, axis_of(rec, dim, array.rank), picker.shape[0])
        need_shape(rec, given, wanted, "a source")
    return rec.emit("Elementwise", array)


@lowers(both="index_fill index_put masked_scatter put")
def scattered(rec: Recorder, input: Argument, *_: Argument, **__: Argument) -> Array:
    return rec.emit("Elementwise", input)


@lowers(both="nonzero argwhere")
def nonzero(rec: Recorder, input: Argument, as_tuple: bool = False) -> Any:
    array = rec.array(input)
    found = data_dependent(rec, array, (None,) if as_tuple else (None, array.rank)).alias("int64")
    return (found,) * max(array.rank, 1) if as_tuple else found


@lowers(both="masked_select")
def masked_select(rec: Recorder, input: Argument, mask: Argument) -> Array:
    need_mask(rec, mask)
    array = rec.array(input)
    return data_dependent(rec, broadcast(rec, array, mask, is_arithmetic=False), (None,)).alias(
        array.dtype
    )

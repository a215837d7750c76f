"""Joining tensors, and splitting one."""

from __future__ import annotations

from typing import Any

from shapelint.frameworks.arrays.arguments import (
    axis_of,
    bounded,
    fixed,
    integer,
    replaced,
    sequence,
    size_at,
)
from shapelint.frameworks.arrays.creation import grids
from shapelint.frameworks.arrays.dtypes import promoted
from shapelint.frameworks.arrays.indexing import index
from shapelint.tracing.recorder import Argument, Array, Recorder, is_integer
from shapelint.tracing.unknown import Undecided, Unknown

from .table import lowers

_MOST_PARTS = 512


def members(rec: Recorder, tensors: Argument) -> list[Array]:
    if isinstance(tensors, Unknown):
        raise Undecided(tensors.cause)
    if not isinstance(tensors, list | tuple) or not tensors:
        raise Undecided("there is no list of tensors to join")
    return [rec.array(each) for each in bounded(tensors)]


@lowers(torch="cat concat concatenate")
def cat(rec: Recorder, tensors: Argument, dim: Argument = 0) -> Array:
    arrays = members(rec, tensors)
    if any(each.sizes is None for each in arrays) and not any(
        each.sizes and len(each.sizes) > 1 for each in arrays
    ):
        raise Undecided(rec.cause_of(next(each for each in arrays if each.sizes is None)))
    kept = [
        each for each in arrays if each.sizes != (0,)
    ] or arrays  # torch passes over `tensor([])`
    return rec.onnx("Concat", *kept, axis=integer(dim)).alias(promoted(*arrays))


@lowers(torch="stack")
def stack(rec: Recorder, tensors: Argument, dim: Argument = 0) -> Array:
    arrays = members(rec, tensors)
    if all(each.sizes == arrays[0].sizes and rec.values(each) is not None for each in arrays):
        axis = axis_of(rec, dim, arrays[0].rank + 1)
        return cat(rec, [rec.onnx("Unsqueeze", each, axes=(axis,)) for each in arrays], axis)
    return rec.emit("Stack", *arrays, axis=integer(dim)).alias(promoted(*arrays))


def _part(rec: Recorder, array: Array, axis: int, start: Argument, size: Argument) -> Array:
    if rec.values(array) is not None:
        return index(rec, array, (*[slice(None)] * axis, slice(start, start + size)))
    return rec.shaped(array, replaced(array.shape, axis, size))


def _equal_parts(
    rec: Recorder, array: Array, axis: int, size: Argument, count: int
) -> tuple[Array, ...]:
    if count > _MOST_PARTS:
        raise Undecided("a tensor is split into too many parts to follow")
    last = array.shape[axis] - size * (count - 1)
    return tuple(
        _part(rec, array, axis, size * at, size if at + 1 < count else last) for at in range(count)
    )


@lowers(both="chunk")
def chunk(rec: Recorder, input: Argument, chunks: Argument, dim: Argument = 0) -> tuple[Array, ...]:
    array, asked = rec.array(input), integer(chunks)
    axis = axis_of(rec, dim, array.rank)
    whole = size_at(rec, array, axis)
    size = (whole + asked - 1) // asked
    # There may be fewer parts than were asked for, which only a size that is given can show.
    count = fixed((whole + size - 1) // size) if fixed(size > 0) else None
    return _equal_parts(rec, array, axis, size, count or asked)


@lowers(both="split split_with_sizes")
def split(
    rec: Recorder,
    tensor: Argument,
    split_size_or_sections: Argument = None,
    dim: Argument = 0,
    split_size: Argument = None,
) -> tuple[Array, ...]:
    array = rec.array(tensor)
    axis, sizes = (
        axis_of(rec, dim, array.rank),
        split_size if split_size_or_sections is None else split_size_or_sections,
    )
    whole = size_at(rec, array, axis)
    sizes = rec.item(sizes) if isinstance(sizes, Array) and sizes.sizes == () else sizes
    if is_integer(sizes):
        return _equal_parts(rec, array, axis, sizes, max(integer((whole + sizes - 1) // sizes), 1))
    sizes = [rec.item(each) if isinstance(each, Array) else each for each in sequence(sizes)]
    if not any(isinstance(each, Unknown) for each in sizes):
        rec.require(
            whole == sum(sizes),
            "splits an axis of {} into parts that add up to {}",
            whole,
            sum(sizes),
        )
        return tuple(
            _part(rec, array, axis, sum(sizes[:at]), size) for at, size in enumerate(sizes)
        )
    return tuple(rec.shaped(array, replaced(array.shape, axis, size)) for size in sizes)


@lowers(both="unbind")
def unbind(rec: Recorder, input: Argument, dim: Argument = 0) -> tuple[Array, ...]:
    array = rec.array(input)
    axis = axis_of(rec, dim, array.rank)
    count = integer(size_at(rec, array, axis))
    if count > _MOST_PARTS:
        raise Undecided("a tensor is split into too many parts to follow")
    return tuple(index(rec, array, (*[slice(None)] * axis, at)) for at in range(count))


@lowers(torch="meshgrid")
def meshgrid(rec: Recorder, *tensors: Argument, indexing: Argument = None) -> Any:
    given = tensors[0] if len(tensors) == 1 and isinstance(tensors[0], list | tuple) else tensors
    return grids(rec, members(rec, given), indexing)

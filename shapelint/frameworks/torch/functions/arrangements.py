"""The less common ways to stack, split, pick and rearrange."""

from __future__ import annotations

from collections import Counter
from functools import partial
from itertools import groupby, pairwise
from typing import Any

from shapelint.frameworks.arrays.arguments import (
    axis_of,
    fixed,
    integer,
    multiplied,
    need_rank,
    replaced,
    sequence,
    size_at,
    spread,
)
from shapelint.frameworks.arrays.creation import data_dependent, literal, tensor
from shapelint.frameworks.arrays.dtypes import promoted
from shapelint.frameworks.arrays.indexing import index
from shapelint.frameworks.arrays.natives import reshape_in_place
from shapelint.tracing.recorder import Argument, Array, Recorder, is_integer
from shapelint.tracing.tracer import Tracer
from shapelint.tracing.unknown import Cause, Unknown

from .elementwise import along, broadcast, mapped
from .joining import cat, members
from .table import FUNCTIONS, lowers
from .views import expand, reshape, transpose


def at_least(rank: int, rec: Recorder, input: Argument) -> Array:
    array = tensor(rec, input)
    shape = array.shape
    if len(shape) >= rank:
        return array
    padded = (1,) * (min(rank, 2) - len(shape)) + shape
    return reshape(rec, array, padded + (1,) * (rank - len(padded)))


for _rank in (1, 2, 3):
    lowers(torch=f"atleast_{_rank}d")(partial(at_least, _rank))


def _stacked(rank: int, axis: int, rec: Recorder, tensors: Argument) -> Array:
    arrays = [at_least(rank, rec, each) for each in members(rec, tensors)]
    return cat(rec, arrays, min(axis, arrays[0].rank - 1))


lowers(torch="hstack")(partial(_stacked, 1, 1))
lowers(torch="vstack row_stack")(partial(_stacked, 2, 0))
lowers(torch="dstack")(partial(_stacked, 3, 2))


@lowers(torch="column_stack")
def column_stack(rec: Recorder, tensors: Argument) -> Array:
    return cat(rec, [t if t.rank > 1 else reshape(rec, t, -1, 1) for t in members(rec, tensors)], 1)


@lowers(both="tensor_split")
def tensor_split(
    rec: Recorder,
    input: Argument,
    indices_or_sections: Argument = None,
    dim: Argument = 0,
    **named: Argument,
) -> tuple[Array, ...]:
    (indices_or_sections,) = named.values() or [indices_or_sections]  # `indices` or `sections`
    array = rec.array(input)
    axis = axis_of(rec, dim, array.rank)
    if isinstance(indices_or_sections, Array) and not indices_or_sections.rank:
        indices_or_sections = rec.item(indices_or_sections)
    if is_integer(indices_or_sections):
        count = integer(indices_or_sections)
        sizes = [(array.shape[axis] + count - 1 - at) // count for at in range(min(count, 513))]
        return tuple(rec.shaped(array, replaced(array.shape, axis, size)) for size in sizes[:count])
    edges = pairwise([None, *sequence(indices_or_sections), None])
    return tuple(index(rec, array, (*[slice(None)] * axis, slice(*each))) for each in edges)


def _split_evenly(
    axis: int, rec: Recorder, input: Argument, sections: Argument
) -> tuple[Array, ...]:
    array = rec.array(input)
    axis = 0 if axis == 1 == array.rank else axis
    if array.rank < (2 if axis == 0 and array.rank != 1 else axis + 1):
        rec.refuse("has too few axes to split ({})", array.shape)
    if is_integer(sections):
        size = array.shape[axis]
        rec.require(size % sections == 0, "cannot split {} into {} equal parts", size, sections)
    return tensor_split(rec, array, sections, axis)


for _axis, _name in enumerate(("vsplit", "hsplit", "dsplit")):
    lowers(both=_name)(partial(_split_evenly, _axis))


@lowers(torch="broadcast_tensors")
def broadcast_tensors(rec: Recorder, *tensors: Argument) -> tuple[Array, ...]:
    shape = broadcast(rec, *tensors, is_arithmetic=False).shape
    return tuple(expand(rec, each, shape) for each in tensors)


@lowers(both="diag")
def diag(rec: Recorder, input: Argument, diagonal: Argument = 0) -> Array:
    need_rank(rec, array := rec.array(input), 1, 2)
    if array.rank == 2:
        return rec.emit("Diagonal", array, offset=integer(diagonal), axes=(0, 1))
    return diag_embed(rec, array, diagonal)


@lowers(both="diag_embed")
def diag_embed(
    rec: Recorder, input: Argument, offset: Argument = 0, dim1: Argument = -2, dim2: Argument = -1
) -> Array:
    size = size_at(rec, array := rec.array(input), -1) + abs(integer(offset))
    sizes, axes = (
        list(array.shape[:-1]),
        {axis_of(rec, each, array.rank + 1) for each in (dim1, dim2)},
    )
    if len(axes) == 1:
        rec.refuse("names an axis twice")
    for axis in sorted(axes):
        sizes.insert(axis, size)
    return rec.shaped(array, sizes)


lowers(both="diagflat")(
    lambda rec, input, offset=0: diag_embed(rec, reshape(rec, input, -1), offset)
)
lowers(both="fliplr")(lambda rec, input: along(rec, input, 1))
lowers(both="flipud msort")(mapped)
lowers(both="select_scatter slice_scatter diagonal_scatter index_reduce renorm as_strided_scatter")(
    mapped
)
lowers(both="as_strided")(
    lambda rec, input, size, stride, storage_offset=None: rec.shaped(input, sequence(size))
)
lowers(both="take")(lambda rec, input, index: rec.shaped(input, rec.array(index).shape, index))
lowers(torch="bucketize")(
    lambda rec, input, boundaries, out_int32=False, right=False: mapped(rec, input).alias(
        "int32" if out_int32 else "int64"
    )
)
lowers(torch="searchsorted")(
    lambda rec, sorted_sequence, input, out_int32=False, **_: mapped(rec, tensor(rec, input)).alias(
        "int32" if out_int32 else "int64"
    )
)
lowers(torch="isin")(lambda rec, elements, test_elements, **_: mapped(rec, elements).alias("bool"))
lowers(both="bincount")(
    lambda rec, input, weights=None, minlength=0: data_dependent(
        rec, rec.array(input), (None,)
    ).alias(None)
)
lowers(both="histc")(lambda rec, input, bins=100, min=0, max=0: rec.shaped(input, (bins,)))


@lowers(both="rot90")
def rot90(rec: Recorder, input: Argument, k: Argument = 1, dims: Argument = (0, 1)) -> Array:
    if not isinstance(k, Unknown):
        return transpose(rec, input, *dims) if integer(k) % 2 else along(rec, input, dims)
    array = along(rec, input, dims)
    turned = [axis_of(rec, each, array.rank) for each in dims]
    if array.sizes and array.sizes[turned[0]] == array.sizes[turned[1]]:
        return array  # a square, either way round
    return rec.shaped(
        array, [k.derived(int) if at in turned else n for at, n in enumerate(array.shape)]
    )


@lowers(both="take_along_dim")
def take_along_dim(
    rec: Recorder, input: Argument, indices: Argument, dim: Argument = None
) -> Array:
    if dim is None:
        return rec.shaped(input, (multiplied(rec.array(indices).shape),), indices)
    return rec.emit("TakeAlongAxis", input, indices, axis=integer(dim))


@lowers(both="multinomial")
def multinomial(
    rec: Recorder, input: Argument, num_samples: Argument, replacement: Argument = False
) -> Array:
    need_rank(rec, array := rec.array(input), 1, 2)
    return rec.shaped(array, (*array.shape[:-1], num_samples)).alias("int64")


@lowers(torch="cartesian_prod")
def cartesian_prod(rec: Recorder, *tensors: Argument) -> Array:
    arrays = members(rec, tensors)
    for each in arrays:
        need_rank(rec, each, 1)
    count = multiplied(each.shape[0] for each in arrays)
    return rec.shaped(arrays[0], (count, len(arrays)) if arrays[1:] else (count,))


@lowers(torch="block_diag")
def block_diag(rec: Recorder, *tensors: Argument) -> Array:
    blocks = [at_least(2, rec, each) for each in tensors]
    for each in blocks:
        need_rank(rec, each, 2)
    sizes = [sum(each.shape[axis] for each in blocks) for axis in (0, 1)]
    return rec.shaped(blocks[0], sizes).alias(promoted(*tensors))


@lowers(both="kron")
def kron(rec: Recorder, input: Argument, other: Argument) -> Array:
    arrays = rec.array(input), rec.array(other)
    rank = max(each.rank for each in arrays)
    left, right = ((1,) * (rank - each.rank) + each.shape for each in arrays)
    return rec.shaped(input, [a * b for a, b in zip(left, right, strict=True)], other).alias(
        promoted(*arrays)
    )


def _distinct(
    is_consecutive: bool,
    rec: Recorder,
    input: Argument,
    *,
    sorted: Argument = True,
    return_counts: Argument = False,
) -> Any:
    array = tensor(rec, input)
    values = rec.values(array)
    if values is not None and all(fixed(each) is not None for each in values):
        values = [*map(integer, values)]
    if values is None or not all(isinstance(each, int | float) for each in values):
        found = data_dependent(rec, array, (None,))
        return (found, found.alias("int64")) if return_counts else found
    runs = (
        [(key, len(list(run))) for key, run in groupby(values)]
        if is_consecutive
        else list(Counter(values).items())
    )
    runs.sort(key=lambda run: 0 if is_consecutive else run[0])
    found, counts = (
        literal(rec, (len(runs),), [run[at] for run in runs], own)
        for at, own in enumerate((array.dtype, "int64"))
    )
    return (found, counts) if return_counts else found


lowers(both="unique")(partial(_distinct, False))
lowers(both="unique_consecutive")(partial(_distinct, True))


@lowers(Tensor="resize")
def resize(rec: Recorder, input: Array, *sizes: Argument, size: Argument = None) -> Array:
    return rec.shaped(input, spread(sizes or (size,)))


lowers(Tensor="resize_as")(lambda rec, input, tensor: resize(rec, input, rec.array(tensor).shape))


@lowers(Tensor="set_")
def take_storage(rec: Tracer, input: Array, *_: Argument, **__: Argument) -> Array:
    reshape_in_place(rec, input, rec.lost(Cause("a tensor gets another's storage"), input))
    return input


_VIEWS = "diagonal expand permute split squeeze t transpose unbind unfold view"
for _name in (*_VIEWS.split(), "unsqueeze"):
    lowers(torch=f"{_name}_copy")(FUNCTIONS[f"torch.Tensor.{_name}"])
for _name in ("int", "float", "max", "min"):
    lowers(torch=f"sym_{_name}")(
        partial(lambda name, rec, *numbers: rec.compute(name, *numbers), _name)
    )

"""Functions that lay the same values out in another shape."""

from __future__ import annotations

from typing import Any

from shapelint.frameworks.arrays.arguments import (
    axis_of,
    integer,
    need_rank,
    replaced,
    sequence,
    size_at,
    spread,
)
from shapelint.frameworks.arrays.creation import to_sizes
from shapelint.frameworks.arrays.dtypes import ElementType
from shapelint.symbolic import Predicate, Size, Source, equal
from shapelint.tracing.recorder import Argument, Array, Recorder
from shapelint.tracing.tracer import Tracer
from shapelint.tracing.unknown import Undecided

from .elementwise import along
from .table import lowers

_MOST_GUESSED_AXES = 3


@lowers(both="reshape", Tensor="view")
def reshape(
    rec: Recorder, input: Argument, *sizes: Argument, shape: Argument = None, size: Argument = None
) -> Array:
    if sizes and isinstance(sizes[0], ElementType):
        raise Undecided("a view as another element type is not modelled")
    return to_sizes("View", rec, input, spread(sizes or (size if shape is None else shape,)))


@lowers(Tensor="expand", both="broadcast_to")
def expand(rec: Recorder, input: Argument, *sizes: Argument, size: Argument = None) -> Array:
    return to_sizes("Stretch", rec, input, spread(sizes or (size,)))


lowers(Tensor="view_as reshape_as")(
    lambda rec, input, other: reshape(rec, input, rec.array(other).shape)
)
lowers(Tensor="expand_as")(lambda rec, input, other: expand(rec, input, rec.array(other).shape))
lowers(both="ravel")(lambda rec, input: reshape(rec, input, -1))


@lowers(both="flatten")
def flatten(
    rec: Recorder, input: Argument, start_dim: Argument = 0, end_dim: Argument = -1
) -> Array:
    array = rec.array(input)
    start, end = integer(start_dim), integer(end_dim)
    if array.sizes is None and end == -1 and start >= 0:
        return reshape(rec, array, [-1] * (start + 1))
    if array.sizes == ():
        along(rec, array, (start, end))
    if array.sizes == () or (
        start == 0 and end == -1 and (rec.values(array) is not None or rec.span(array))
    ):
        return reshape(rec, array, -1)
    return rec.emit("Flatten", array, start=start, end=end)


@lowers(both="unflatten")
def unflatten(rec: Recorder, input: Argument, dim: Argument, sizes: Argument) -> Array:
    array = rec.array(input)
    return reshape(
        rec, array, replaced(array.shape, axis_of(rec, dim, array.rank), *sequence(sizes))
    )


@lowers(both="squeeze")
def squeeze(rec: Recorder, input: Argument, *dims: Argument, dim: Argument = None) -> Array:
    named = dims if dim is None else (dim,)
    axes = tuple(map(integer, spread(named))) if named else None
    if isinstance(input, Array) and input.sizes:
        input, axes = _with_ones_guessed(rec, input, axes)
    return rec.emit("SqueezeOnes", input, axes=axes)


def _with_ones_guessed(
    rec: Recorder, input: Array, axes: tuple[int, ...] | None
) -> tuple[Array, tuple[int, ...] | None]:
    """Whether a size of the data is 1 decides the rank, so it is a guess like any other rank."""
    assert isinstance(rec, Tracer) and input.sizes is not None
    rank = len(input.sizes)
    if any(not -rank <= each < rank for each in axes or ()):
        return input, axes
    named = range(rank) if axes is None else [each % rank for each in axes]
    undecided = [at for at in named if _may_be_one(rec, input.sizes[at])]
    if not 0 < len(undecided) <= _MOST_GUESSED_AXES:
        return input, axes
    # Each bit says that one axis goes. One that is named is meant to.
    options = range(2 ** len(undecided))
    place = rec.evaluator.site("", None).origin.call
    guess, bits = rec.unknowns.guess(place, options if axes is None else options[::-1])
    kept = [at for bit, at in enumerate(undecided) if not bits >> bit & 1]
    sizes = [1 if at in undecided and at not in kept else n for at, n in enumerate(input.shape)]
    return rec.shaped(input, sizes, guess=guess), tuple(at for at in named if at not in kept)


def _may_be_one(rec: Recorder, size: Size) -> bool:
    is_one = rec.known.decide(equal(size, 1))
    sources = {each.source for each in is_one.symbols} if isinstance(is_one, Predicate) else set()
    return Source.DATA in sources and sources <= {Source.DATA, Source.INPUT}


@lowers(both="unsqueeze")
def unsqueeze(rec: Recorder, input: Argument, dim: Argument) -> Array:
    return rec.onnx("Unsqueeze", input, axes=tuple(map(integer, sequence(dim))))


@lowers(both="permute")
def permute(rec: Recorder, input: Argument, *axes: Argument, dims: Argument = None) -> Array:
    order = tuple(map(integer, spread(axes or (dims,))))
    if not order:
        return rec.emit("Permute", input, order=order)
    return rec.onnx("Transpose", input, perm=order)


@lowers(both="transpose swapaxes swapdims")
def transpose(rec: Recorder, input: Argument, dim0: Argument, dim1: Argument) -> Array:
    if isinstance(input, Array) and input.sizes == ():
        return along(rec, input, (dim0, dim1))
    return rec.emit("SwapAxes", input, axes=(integer(dim0), integer(dim1)))


@lowers(Tensor="@T @H")
def reversed_axes(rec: Recorder, input: Array) -> Array:
    return permute(rec, input, range(input.rank)[::-1])


@lowers(both="t")
def matrix_transpose(rec: Recorder, input: Argument) -> Array:
    need_rank(rec, rec.array(input), 0, 1, 2)
    return reversed_axes(rec, input)


lowers(Tensor="@mT @mH", both="adjoint")(
    lambda rec, input: transpose(rec, input, -2 if rec.array(input).sizes != () else 0, -1)
)


@lowers(both="movedim moveaxis")
def move_axes(rec: Recorder, input: Argument, source: Argument, destination: Argument) -> Array:
    if rec.array(input).sizes == ():
        return along(rec, input, (*sequence(source), *sequence(destination)))
    sources, targets = (tuple(map(integer, sequence(each))) for each in (source, destination))
    return rec.emit("MoveAxes", input, sources=sources, targets=targets)


@lowers(both="tile")
def tile(rec: Recorder, input: Argument, *dims: Argument) -> Array:
    return rec.emit("Tile", input, rec.sizes(spread(dims)))


@lowers(Tensor="repeat")
def repeat(rec: Recorder, input: Array, *sizes: Argument, repeats: Argument = None) -> Array:
    times = spread(sizes or (repeats,))
    if input.sizes is None:
        return rec.shaped(input, [rec.item(input)] * len(times))
    if len(times) < input.rank:
        rec.refuse(f"has {len(times)} repeats for {input.rank} axes ({{}})", input.shape)
    return tile(rec, input, times)


@lowers(both="repeat_interleave")
def repeat_interleave(
    rec: Recorder,
    input: Argument,
    repeats: Argument,
    dim: Argument = None,
    output_size: Argument = None,
) -> Array:
    array = reshape(rec, input, -1) if dim is None else input
    return rec.emit(
        "Repeat", array, rec.sizes(sequence(repeats)), axis=0 if dim is None else integer(dim)
    )


@lowers(Tensor="unfold")
def sliding_windows(
    rec: Recorder, input: Array, dimension: Argument, size: Argument, step: Argument
) -> Array:
    axis = axis_of(rec, dimension, input.rank)
    own = input.shape[axis]
    rec.require(own >= size, "takes windows of {} from an axis of {}", size, own, fault="window")
    return rec.shaped(input, (*replaced(input.shape, axis, (own - size) // step + 1), size))


@lowers(both="diagonal")
def diagonal(
    rec: Recorder, input: Argument, offset: Argument = 0, dim1: Argument = 0, dim2: Argument = 1
) -> Array:
    return rec.emit("Diagonal", input, offset=integer(offset), axes=(integer(dim1), integer(dim2)))


@lowers(torch="view_as_real")
def view_as_real(rec: Recorder, input: Argument) -> Array:
    array = rec.array(input)
    return rec.shaped(array, (*array.shape, 2)).alias(
        "float32" if array.dtype == "complex64" else None
    )


@lowers(torch="view_as_complex")
def view_as_complex(rec: Recorder, input: Argument) -> Any:
    array = rec.array(input)
    leading, last = array.shape[:-1], size_at(rec, array, -1)
    rec.require(last == 2, "needs a last axis of 2, but gets {}", array.shape)
    return rec.shaped(array, leading).alias("complex64" if array.dtype == "float32" else None)

"""Moving the tracked values of small tensors about, without numpy's import time."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from math import prod

from shapelint.limits import MAX_TRACKED_VALUES
from shapelint.symbolic import Expression, Size, maximum, minimum

from .tensor import Element, Shape, Tensor

Values = tuple[Element, ...]


def trackable(shape: Shape | None) -> tuple[int, ...] | None:
    """`shape` in plain integers, if a tensor of that shape is small enough to track."""
    if shape is None:
        return None
    count = 1
    for size in shape:
        if not isinstance(size, int) or not 0 <= size <= MAX_TRACKED_VALUES:
            return None
        count *= size
    return shape if count <= MAX_TRACKED_VALUES else None  # type: ignore[return-value]


def strides_of(shape: Sequence[int]) -> list[int]:
    strides = [1] * len(shape)
    for axis in range(len(shape) - 1, 0, -1):
        strides[axis - 1] = strides[axis] * shape[axis]
    return strides


def pick(values: Values, offsets: Iterable[Sequence[int]]) -> Values:
    """The values at every sum of one offset per axis."""
    return tuple(values[sum(choice)] for choice in itertools.product(*offsets))


def take(tensor: Tensor, indices: dict[int, Sequence[int]]) -> Values | None:
    """The values at these indices of some axes, and all of the others."""
    shape = trackable(tensor.shape)
    if tensor.values is None or shape is None:
        return None
    if len(shape) == 1 and indices:
        return tuple([tensor.values[index] for index in indices[0]])
    chosen = [indices.get(axis, range(size)) for axis, size in enumerate(shape)]
    if trackable(tuple(map(len, chosen))) is None:
        return None
    strides = strides_of(shape)
    return pick(
        tensor.values, ([i * s for i in each] for each, s in zip(chosen, strides, strict=True))
    )


def transposed(tensor: Tensor, order: Sequence[int]) -> Values | None:
    shape = trackable(tensor.shape)
    if tensor.values is None or shape is None:
        return None
    strides = strides_of(shape)
    return pick(tensor.values, ([i * strides[axis] for i in range(shape[axis])] for axis in order))


def stretched(tensor: Tensor, shape: Shape) -> Values | None:
    """The values broadcast, or tiled, to `shape`."""
    if tensor.values is None or tensor.shape == shape:
        return tensor.values
    own, wanted = trackable(tensor.shape), trackable(shape)
    if own is None or wanted is None or not tensor.values:
        return None
    own = (1,) * (len(wanted) - len(own)) + own
    axes = zip(own, wanted, strides_of(own), strict=True)
    return pick(tensor.values, ([i % size * stride for i in range(n)] for size, n, stride in axes))


def concatenated(tensors: Sequence[Tensor], axis: int, shape: Shape) -> Values | None:
    """The joined values, with None for those of a part that has none."""
    sizes = trackable(shape)
    if sizes is None or all(tensor.values is None for tensor in tensors):
        return None
    if 0 in sizes:
        return ()
    inner = strides_of(sizes)[axis]
    values: list[Element] = []
    for block in range(prod(sizes[:axis])):
        for tensor in tensors:
            own = trackable(tensor.shape)
            if own is None:
                return None
            length = own[axis] * inner
            part = tensor.values and tensor.values[block * length : (block + 1) * length]
            values += part or [None] * length
    return tuple(values)


def span_of(tensor: Tensor) -> tuple[Size, Size] | None:
    """The least and the greatest value that an integer tensor really holds."""
    if not tensor.values:
        return tensor.span
    sizes = [value for value in tensor.values if isinstance(value, int | Expression)]
    if len(sizes) < len(tensor.values):
        return None
    return (sizes[0], sizes[0]) if len(sizes) == 1 else (minimum(*sizes), maximum(*sizes))

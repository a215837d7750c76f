"""Dense layers, embeddings and norms."""

from __future__ import annotations

from shapelint.frameworks.arrays.arguments import (
    fixed,
    multiplied,
    need_length,
    need_rank,
    need_shape,
    sequence,
)
from shapelint.frameworks.arrays.dtypes import is_float, need_floats, need_indices, need_same_type
from shapelint.frameworks.arrays.spans import need_entries
from shapelint.tracing.recorder import Argument, Array, Recorder
from shapelint.tracing.unknown import Unknown

from .products import matmul
from .table import lowers
from .views import reversed_axes


@lowers(F="linear")
def linear(rec: Recorder, input: Argument, weight: Argument, bias: Argument = None) -> Array:
    array, matrix = rec.array(input), rec.array(weight)
    need_rank(rec, matrix, 1, 2, what="its weight")
    if matrix.rank == 1 or not all(isinstance(size, int) for size in matrix.sizes or ()):
        return matmul(rec, array, reversed_axes(rec, matrix))
    need_same_type(rec, array, matrix)
    gives, takes = map(fixed, matrix.shape)
    if isinstance(bias, Array) and bias.sizes != (1,):
        need_length(rec, bias, gives, "a bias")
    result = rec.emit("Dense", array, in_features=takes, out_features=gives, bias=bias is not None)
    return result.alias(matrix.dtype if array.dtype in (None, matrix.dtype) else None)


@lowers(F="embedding")
def embedding(
    rec: Recorder, input: Argument, weight: Argument, *_: Argument, **__: Argument
) -> Array:
    indices, table = rec.array(input), rec.array(weight)
    need_indices(rec, indices)
    need_rank(rec, table, 2, what="its weight")
    rows, width = map(fixed, table.shape)
    if rows is None or width is None or not rec.is_data(indices):
        # Positions are computed, so it can be told whether the table is long enough for them.
        return rec.onnx("Gather", table, indices)
    return rec.emit("Embedding", indices, rows=rows, out_features=width).alias(table.dtype)


@lowers(F="one_hot")
def one_hot(rec: Recorder, tensor: Argument, num_classes: Argument = -1) -> Array:
    array = rec.array(tensor)
    need_indices(rec, array)
    if type(num_classes) is int and num_classes == -1:
        labels = rec.values(array)
        is_plain = labels and all(type(each) is int for each in labels)
        num_classes = (
            max(labels) + 1 if labels and is_plain else rec.item(rec.emit("Elementwise", array))
        )
    else:
        need_entries(rec, array, num_classes, "has only {} classes")
    return rec.shaped(array, (*array.shape, num_classes)).alias("int64")


def _length(*vectors: Argument) -> int | None:
    known = (each for each in vectors if isinstance(each, Array) and each.sizes)
    return next((fixed(each.shape[0]) for each in known), None)


def _per_channel(
    rec: Recorder,
    array: Array,
    channels: int | None,
    learnt: tuple[Argument, ...],
    axis: int = 1,
    **more: Argument,
) -> Array:
    need_floats(rec, array)
    need_same_type(rec, array, learnt[0])
    if channels is None:
        if (rank := more.get("rank")) and array.sizes is not None:
            need_rank(rec, array, *((2, 3) if rank == 1 else (rank + 2,)))
        return rec.emit("Elementwise", array)
    for each, what in zip(learnt, ("a weight", "a bias"), strict=False):
        need_length(rec, each, channels, what)
    count = sum(each is not None for each in learnt)
    return rec.emit(
        "Normalization",
        array,
        axes=(axis,),
        sizes=(channels,),
        in_channels=channels,
        vectors=count,
        is_per_channel=True,
        **more,
    )


@lowers(F="batch_norm")
def batch_norm(
    rec: Recorder,
    input: Argument,
    running_mean: Argument,
    running_var: Argument,
    weight: Argument = None,
    bias: Argument = None,
    training: Argument = False,
    momentum: Argument = 0.1,
    eps: Argument = 1e-5,
    rank: int | None = None,
) -> Array:
    """`rank` is that in the name of the layer that calls it."""
    sizes = rec.array(input).sizes or ()
    if (
        (training is True or running_mean is None)
        and len(sizes) > 1
        and all(size == 1 for size in (sizes[0], *sizes[2:]))
    ):
        shape = rec.array(input).shape
        message = "needs more than one value for each channel when training, but gets {}"
        rec.require(multiplied((shape[0], *shape[2:])) > 1, message, shape)
    if (channels := _length(running_mean, weight)) is not None:
        need_length(rec, running_var, channels, "a running variance")
    return _per_channel(
        rec, rec.array(input), channels, (weight, bias), rank=rank, arguments=_arguments(eps)
    )


@lowers(F="instance_norm")
def instance_norm(
    rec: Recorder,
    input: Argument,
    running_mean: Argument = None,
    running_var: Argument = None,
    weight: Argument = None,
    bias: Argument = None,
    use_input_stats: Argument = True,
    momentum: Argument = 0.1,
    eps: Argument = 1e-5,
    rank: int | None = None,
) -> Array:
    array = rec.array(input)
    if rank is not None and array.sizes is not None:
        need_rank(rec, array, rank + 1, rank + 2)
    axis = 1 if rank is None else -rank - 1
    return _per_channel(
        rec, array, _length(running_mean, weight), (weight, bias), axis, arguments=_arguments(eps)
    )


@lowers(F="group_norm", torch="group_norm")
def group_norm(
    rec: Recorder,
    input: Argument,
    num_groups: Argument,
    weight: Argument = None,
    bias: Argument = None,
    eps: Argument = 1e-5,
) -> Array:
    array, channels = rec.array(input), _length(weight)
    if (
        channels is None
        and array.sizes
        and len(array.sizes) > 1
        and not isinstance(num_groups, Unknown)
    ):
        message = "has {} channels, which do not split into {} groups"
        rec.require(
            array.shape[1] % num_groups == 0, message, array.shape[1], num_groups, fault="channels"
        )
    return _per_channel(
        rec, array, channels, (weight, bias), groups=fixed(num_groups), arguments=_arguments(eps)
    )


@lowers(F="layer_norm", torch="layer_norm")
def layer_norm(
    rec: Recorder,
    input: Argument,
    normalized_shape: Argument,
    weight: Argument = None,
    bias: Argument = None,
    eps: Argument = 1e-5,
) -> Array:
    need_floats(rec, array := rec.array(input))
    stated = () if isinstance(normalized_shape, Unknown) else sequence(normalized_shape)
    sizes = tuple(each if type(each) is int else None for each in stated)
    if not sizes or None in sizes:
        if (
            stated
            and array.sizes is not None
            and not any(isinstance(each, Unknown) for each in stated)
        ):
            need_shape(rec, array, (*array.shape[: -len(stated)], *stated), "an input", "channels")
        return rec.emit("Elementwise", array)
    for each, what in ((weight, "a weight"), (bias, "a bias")):
        need_length(rec, each, sizes[0] if len(sizes) == 1 else None, what)
    return rec.emit(
        "Normalization",
        array,
        axes=tuple(range(-len(sizes), 0)),
        sizes=sizes,
        in_features=sizes[0] if len(sizes) == 1 else None,
        vectors=(weight is not None) + (bias is not None),
        arguments=_arguments(eps),
    )


lowers(F="rms_norm", torch="rms_norm")(
    lambda rec, input, normalized_shape, weight=None, eps=None: layer_norm(
        rec, input, normalized_shape, weight, None, eps
    )
)


@lowers(F="prelu", both="prelu")
def prelu(rec: Recorder, input: Argument, weight: Argument) -> Array:
    slopes = _length(weight)
    return _per_channel(rec, rec.array(input), None if slopes == 1 else slopes, (weight,))


def _arguments(eps: Argument) -> dict[str, float]:
    return {"eps": eps} if isinstance(eps, float) else {}


@lowers(F="embedding_bag")
def embedding_bag(
    rec: Recorder,
    input: Argument,
    weight: Argument,
    offsets: Argument = None,
    *,
    include_last_offset: Argument = False,
    **_: Argument,
) -> Array:
    indices, table = rec.array(input), rec.array(weight)
    if offsets is None or is_float(indices.dtype):  # which otherwise promotes them
        need_indices(rec, indices)
    need_rank(rec, indices, 2 if offsets is None else 1)
    need_entries(rec, indices, table.shape[0], "has only {} rows")
    bags = (
        indices.shape[0]
        if offsets is None
        else rec.array(offsets).shape[0] - bool(include_last_offset)
    )
    return rec.shaped(indices, (bags, table.shape[1])).alias(table.dtype)

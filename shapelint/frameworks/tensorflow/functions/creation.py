"""Functions that make a tensor from sizes or from plain data."""

from __future__ import annotations

from math import prod

from shapelint.frameworks.arrays.arguments import integer, sequence
from shapelint.frameworks.arrays.creation import data_dependent, tensor
from shapelint.frameworks.arrays.dtypes import stated
from shapelint.frameworks.arrays.spans import counting, extremes, need_entries, without_span
from shapelint.tracing.recorder import Argument, Array, Recorder
from shapelint.tracing.tracer import Tracer
from shapelint.tracing.unknown import Unknown

from .table import lowers


def as_tensor(rec: Recorder, value: Argument) -> Array:
    """TensorFlow takes plain data wherever it takes a tensor."""
    if isinstance(value, Array) or (isinstance(value, Unknown) and not value.is_number):
        return rec.array(value)
    made = tensor(rec, value)
    return made.alias("int32") if made.dtype == "int64" else made


def broadcast(rec: Recorder, x: Array, *operands: Argument) -> Array:
    """`x`, after arithmetic with those of `operands` that are more than a number."""
    for each in operands:
        if isinstance(each, list | tuple) or (isinstance(each, Array) and each.sizes != ()):
            x = rec.onnx("Mean", x, as_tensor(rec, each)).alias(x.dtype)
    return x


@lowers(tf="zeros ones", ops="zeros ones empty")
def filled(rec: Recorder, shape: Argument, dtype: Argument = None, **_: Argument) -> Array:
    return rec.create(sequence(shape), stated(dtype, "float32"))


@lowers(
    tf="random.normal random.uniform random.truncated_normal",
    ops="random.normal random.uniform random.truncated_normal",
)
def sampled(rec: Recorder, shape: Argument, *more: Argument, **named: Argument) -> Array:
    """The bounds, or the mean and the deviation, may be tensors."""
    dtype = stated(named.get("dtype"), None if more else "float32")
    ends = dict(zip(("minval", "maxval"), more, strict=False)) | named
    span = counting(ends.get("minval", 0), ends.get("maxval")) if "int" in (dtype or "") else None
    made = rec.create(sequence(shape), dtype, span)
    moments = [named.get(name) for name in ("mean", "stddev", "minval", "maxval")]
    return broadcast(rec, made, *more[:2], *moments)


lowers(tf="random.stateless_normal random.stateless_uniform")(
    lambda rec, shape, seed, *more, **named: sampled(rec, shape, *more, **named)
)
lowers(ops="random.randint")(
    lambda rec, shape, minval, maxval, *_, **__: rec.create(
        sequence(shape), None, counting(minval, maxval)
    )
)
lowers(ops="full")(lambda rec, shape, fill_value, dtype=None: rec.create(sequence(shape), None))


def _spaced(rec: Recorder, start: Argument, stop: Argument, num: Argument, axis: Argument) -> Array:
    ends = broadcast(rec, as_tensor(rec, start), stop)
    if ends.rank == 0:
        return rec.create((num,), None)
    steps = rec.shaped(ends, (num, *ends.shape))
    return rec.emit("MoveAxes", steps, sources=(0,), targets=(integer(axis),)).alias(None)


lowers(tf="fill")(lambda rec, dims, value, **_: rec.create(sequence(dims), None))
lowers(tf="linspace")(lambda rec, start, stop, num, *, axis=0: _spaced(rec, start, stop, num, axis))
lowers(ops="linspace")(
    lambda rec, start, stop, num=50, endpoint=True, *, dtype=None, axis=0: _spaced(
        rec, start, stop, num, axis
    )
)
lowers(ops="identity")(lambda rec, n, dtype=None: rec.create((n, n), None))
lowers(ops="eye tri")(
    lambda rec, N, M=None, k=0, dtype=None: rec.create((N, N if M is None else M), None)  # noqa: N803
)


@lowers(tf="eye linalg.eye")
def eye(
    rec: Recorder,
    num_rows: Argument,
    num_columns: Argument = None,
    batch_shape: Argument = None,
    dtype: Argument = None,
) -> Array:
    batch = () if batch_shape is None else sequence(batch_shape)
    columns = num_rows if num_columns is None else num_columns
    return rec.create((*batch, num_rows, columns), stated(dtype, "float32"))


@lowers(tf="constant")
def constant(
    rec: Recorder, value: Argument, dtype: Argument = None, shape: Argument = None
) -> Array:
    if shape is not None:
        return rec.create(sequence(shape), stated(dtype, None))
    made = as_tensor(rec, value)
    if dtype is not None and rec.values(made) is not None:
        made = tensor(rec, made, dtype)
    return made.alias(stated(dtype, made.dtype), rec.kind)


lowers(tf="convert_to_tensor")(lambda rec, value, dtype=None, **_: constant(rec, value, dtype))
lowers(ops="convert_to_tensor array")(lambda rec, x, dtype=None, **_: constant(rec, x, dtype))


@lowers(tf="shape")
def shape_of(rec: Recorder, input: Argument, out_type: Argument = None) -> Array:
    return rec.onnx("Shape", as_tensor(rec, input)).alias("int32")


lowers(tf="rank")(lambda rec, input: constant(rec, as_tensor(rec, input).rank))
lowers(ops="size")(lambda rec, x: prod(as_tensor(rec, x).shape))
lowers(native="sizes")(lambda rec, x: as_tensor(rec, x).shape)


@lowers(native="shaped")
def shaped(rec: Recorder, source: Argument, sizes: Argument, holding: Argument = None) -> Array:
    """For data, where a lone size that is not known is a count of samples or of classes.

    `holding` is a tensor or a range, whose values the result takes in the course of a run.
    """
    span = extremes(rec, holding)
    stated = tuple(None if isinstance(each, Unknown) else each for each in sequence(sizes))
    whole = rec.array(source)
    if sum(each is None for each in stated) == 1:
        made = data_dependent(rec, whole, stated, span=span)
    else:
        made = rec.shaped(whole, sequence(sizes), span=span)
    if isinstance(rec, Tracer) and whole.sizes and whole.sizes[-1:] == (made.sizes or ())[-1:]:
        rec.samples[made.name] = whole.name  # a batch of them, or one of its rows
    return made


lowers(native="without_span")(without_span)
lowers(native="need_entries")(need_entries)

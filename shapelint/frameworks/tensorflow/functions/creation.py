"""Functions that make a tensor from sizes or from plain data."""

from __future__ import annotations

from shapelint.frameworks.arrays.arguments import sequence
from shapelint.frameworks.arrays.creation import data_dependent, tensor
from shapelint.frameworks.arrays.dtypes import stated
from shapelint.tracing.recorder import Argument, Array, Recorder
from shapelint.tracing.unknown import Unknown

from .table import lowers


def as_tensor(rec: Recorder, value: Argument) -> Array:
    """TensorFlow takes plain data wherever it takes a tensor."""
    if isinstance(value, Array) or (isinstance(value, Unknown) and not value.is_number):
        return rec.array(value)
    return tensor(rec, value)


@lowers(tf="zeros ones", ops="zeros ones empty")
def filled(rec: Recorder, shape: Argument, dtype: Argument = None, **_: Argument) -> Array:
    return rec.create(sequence(shape), stated(dtype, "float32"))


@lowers(
    tf="random.normal random.uniform random.truncated_normal random.stateless_normal "
    "random.stateless_uniform",
    ops="random.normal random.uniform random.truncated_normal random.randint full",
)
def sampled(rec: Recorder, shape: Argument, *more: Argument, **named: Argument) -> Array:
    return rec.create(sequence(shape), stated(named.get("dtype"), None if more else "float32"))


lowers(tf="fill")(lambda rec, dims, value, **_: rec.create(sequence(dims), None))
lowers(tf="linspace")(lambda rec, start, stop, num: rec.create((num,), None))
lowers(ops="linspace")(lambda rec, start, stop, num=50: rec.create((num,), None))
lowers(ops="eye identity tri")(
    lambda rec, N, M=None, **_: rec.create((N, N if M is None else M), None)  # noqa: N803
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
lowers(native="sizes")(lambda rec, x: as_tensor(rec, x).shape)


@lowers(native="shaped")
def shaped(rec: Recorder, source: Argument, sizes: Argument) -> Array:
    """For data, where a lone size that is not known is a count of samples or of classes."""
    stated = tuple(None if isinstance(each, Unknown) else each for each in sequence(sizes))
    if sum(each is None for each in stated) == 1:
        return data_dependent(rec, rec.array(source), stated)
    return rec.shaped(source, sequence(sizes))

"""Matrix products, and linear algebra."""

from __future__ import annotations

from functools import partial
from typing import Any

from shapelint.frameworks.arrays.arguments import integer, sequence
from shapelint.frameworks.torch.functions import FUNCTIONS as TORCH
from shapelint.frameworks.torch.functions.elementwise import mapped
from shapelint.tracing.recorder import Argument, Array, Recorder, is_integer
from shapelint.tracing.unknown import Undecided

from .elementwise import operator_of
from .operands import as_array, axes_of, flat, into, need_axes, scalar, stretched
from .promotion import averaged, common, named
from .table import FUNCTIONS, lowers


@lowers(np="matmul")
def matmul(
    rec: Recorder, x1: Argument, x2: Argument, out: Argument = None, *, dtype: Argument = None
) -> Any:
    left, right = as_array(rec, x1), as_array(rec, x2)
    return into(rec, out, rec.onnx("MatMul", left, right).alias(named(dtype, common(left, right))))


for _form in ("", "r"):
    lowers(ndarray=f"__{_form}matmul__")(partial(operator_of, matmul, _form))


@lowers(both="dot")
def dot(rec: Recorder, a: Argument, b: Argument, out: Argument = None) -> Any:
    left, right = as_array(rec, a), as_array(rec, b)
    made = (
        stretched(rec, left, right)
        if () in (left.sizes, right.sizes)
        else rec.emit("Dot", left, right)
    )
    return into(rec, out, made.alias(common(left, right)))


lowers(np="vdot")(lambda rec, a, b: dot(rec, flat(rec, a)[0], flat(rec, b)[0]))


@lowers(np="outer")
def outer(rec: Recorder, a: Argument, b: Argument, out: Argument = None) -> Any:
    left, right = flat(rec, a)[0], flat(rec, b)[0]
    return into(
        rec, out, rec.shaped(left, left.shape + right.shape, right).alias(common(left, right))
    )


@lowers(np="tensordot")
def tensordot(rec: Recorder, a: Argument, b: Argument, axes: Argument = 2) -> Any:
    left, right = as_array(rec, a), as_array(rec, b)
    pair = (range(-integer(axes), 0), range(integer(axes))) if is_integer(axes) else sequence(axes)
    own, other = axes_of(rec, pair[0], left.rank), axes_of(rec, pair[1], right.rank)
    message = "cannot contract {} with {}"
    rec.require(len(own) == len(other), message, left.shape, right.shape, fault="matmul")
    for first, second in zip(own, other, strict=True):
        rec.require(
            left.shape[first] == right.shape[second],
            message,
            left.shape,
            right.shape,
            fault="matmul",
        )
    kept = [
        size
        for array, gone in ((left, own), (right, other))
        for at, size in enumerate(array.shape)
        if at not in gone
    ]
    return rec.shaped(left, kept, right).alias(common(left, right))


@lowers(np="inner")
def inner(rec: Recorder, a: Argument, b: Argument) -> Any:
    left, right = as_array(rec, a), as_array(rec, b)
    return scalar(rec, tensordot(rec, left, right, (-1, -1) if left.rank and right.rank else 0))


@lowers(np="kron")
def kron(rec: Recorder, a: Argument, b: Argument) -> Any:
    left, right = as_array(rec, a), as_array(rec, b)
    return scalar(rec, TORCH["torch.kron"](rec, left, right).alias(common(left, right)))


@lowers(np="einsum")
def einsum(
    rec: Recorder,
    *operands: Argument,
    out: Argument = None,
    optimize: Argument = False,
    dtype: Argument = None,
) -> Any:
    if not isinstance(operands[0], str):
        raise Undecided("the equation is no text that is known")
    arrays = [as_array(rec, each) for each in operands[1:]]
    return into(
        rec,
        out,
        rec.onnx("Einsum", *arrays, equation=operands[0]).alias(named(dtype, common(*arrays))),
    )


@lowers(both="trace")
def trace(
    rec: Recorder,
    a: Argument,
    offset: Argument = 0,
    axis1: Argument = 0,
    axis2: Argument = 1,
    dtype: Argument = None,
    out: Argument = None,
) -> Any:
    return FUNCTIONS["numpy.sum"](
        rec, FUNCTIONS["numpy.diagonal"](rec, a, offset, axis1, axis2), -1, dtype, out
    )


def _square(rec: Recorder, a: Argument) -> Array:
    need_axes(rec, array := as_array(rec, a), 2)
    rec.require(
        array.shape[-1] == array.shape[-2], "needs square matrices, but gets {}", array.shape
    )
    return array.alias(averaged(array.dtype))


lowers(linalg="inv cholesky")(lambda rec, a: mapped(rec, _square(rec, a)))
lowers(linalg="det")(
    lambda rec, a: scalar(rec, rec.shaped(array := _square(rec, a), array.shape[:-2]))
)

"""Matrix products."""

from __future__ import annotations

from shapelint.frameworks.arrays.arguments import need_rank
from shapelint.frameworks.arrays.dtypes import need_same_type, promoted
from shapelint.tracing.recorder import Argument, Array, Recorder

from .elementwise import broadcast
from .table import lowers


@lowers(both="matmul", Tensor="__matmul__")
def matmul(rec: Recorder, input: Argument, other: Argument) -> Array:
    if any(isinstance(each, int | float) for each in (input, other)):
        rec.refuse("needs two tensors, but gets a number")
    left, right = rec.array(input), rec.array(other)
    need_same_type(rec, left, right, "other factor's elements")
    return rec.onnx("MatMul", left, right).alias(promoted(left, right))


lowers(Tensor="__rmatmul__")(lambda rec, input, other: matmul(rec, other, input))


def _ranked(rec: Recorder, input: Argument, other: Argument, *ranks: int) -> Array:
    arrays = rec.array(input), rec.array(other)
    for array, rank in zip(arrays, ranks, strict=True):
        need_rank(rec, array, rank)
    if ranks == (3, 3):
        first, second = (each.shape[0] for each in arrays)
        rec.require(first == second, "gets batches of {} and {}", first, second, fault="matmul")
    return matmul(rec, *arrays)


lowers(both="mm", torch="spmm", sparse="mm")(
    lambda rec, input, mat2: _ranked(rec, input, mat2, 2, 2)
)
lowers(both="bmm")(lambda rec, input, mat2: _ranked(rec, input, mat2, 3, 3))
lowers(both="mv")(lambda rec, input, vec: _ranked(rec, input, vec, 2, 1))
lowers(both="dot vdot")(lambda rec, input, tensor: _ranked(rec, input, tensor, 1, 1))
lowers(both="addmm")(
    lambda rec, input, mat1, mat2, *, beta=1, alpha=1: broadcast(
        rec, _ranked(rec, mat1, mat2, 2, 2), input
    )
)
lowers(both="baddbmm")(
    lambda rec, input, batch1, batch2, *, beta=1, alpha=1: broadcast(
        rec, _ranked(rec, batch1, batch2, 3, 3), input
    )
)


@lowers(both="outer ger")
def outer(rec: Recorder, input: Argument, vec2: Argument) -> Array:
    arrays = rec.array(input), rec.array(vec2)
    for array in arrays:
        need_rank(rec, array, 1)
    return rec.shaped(arrays[0], arrays[0].shape + arrays[1].shape, arrays[1]).alias(
        promoted(*arrays)
    )


@lowers(torch="einsum")
def einsum(rec: Recorder, equation: str, *operands: Argument) -> Array:
    given = (
        operands[0] if len(operands) == 1 and isinstance(operands[0], list | tuple) else operands
    )
    arrays = [rec.array(each) for each in given]
    return rec.onnx("Einsum", *arrays, equation="" + equation).alias(promoted(*arrays))

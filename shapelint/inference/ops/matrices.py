"""Operators on the last two axes as matrices, other than plain products."""

from __future__ import annotations

from ..analysis import Fault, InputAxis
from ..contracts import expect_input
from ..op import Op
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Shape, Tensor


@shape_rule("Trilu")
def triangle(op: Op) -> Result:
    return op.shape(0, min_rank=2)


@shape_rule("EyeLike")
def eye_like(op: Op) -> Result:
    return Tensor(op.shape(0, rank=2), op.integer("dtype", 0))


@shape_rule("Det")
def determinant(op: Op) -> Result:
    return square_matrices(op)[:-2]


def square_matrices(op: Op) -> Shape:
    shape = op.shape(0, min_rank=2)
    op.match(
        shape[-1], shape[-2], Fault.SHAPE, "columns, one per row", InputAxis(0, len(shape) - 1)
    )
    return shape


@shape_rule("GroupedMatMul")
def grouped_matmul(op: Op) -> Result:
    (tokens, features), (groups, takes, gives) = op.shape(0, rank=2), op.shape(1, rank=3)
    if op.flag("transB"):
        takes, gives = gives, takes
    op.match(features, takes, Fault.MATMUL, "features", InputAxis(0, 1))
    expect_input(op, 2, "group indices", (tokens, None))
    expect_input(op, 3, "biases", (groups, gives))
    return tokens, op.shape(2, rank=2)[1], gives


@layer_rule("Diagonal")
def diagonal(op: Op) -> Result:
    shape, offset = op.shape(), op.integer("offset")
    rows, columns = op.axes(op.integers("axes"), len(shape))
    length = op.minimum(shape[rows] + min(offset, 0), shape[columns] - max(offset, 0))
    kept = [size for axis, size in enumerate(shape) if axis not in (rows, columns)]
    return (*kept, op.maximum(length, 0))

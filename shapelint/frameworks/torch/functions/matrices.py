"""Linear algebra beyond products, and distances."""

from __future__ import annotations

from functools import reduce as fold
from operator import or_
from typing import Any

from shapelint.frameworks.arrays.arguments import axis_of, integer, need_rank, sequence, size_at
from shapelint.frameworks.arrays.dtypes import floated, is_float, promoted, real
from shapelint.tracing.recorder import Argument, Array, Recorder, is_integer

from .elementwise import broadcast, mapped
from .products import matmul, outer
from .reductions import reduce
from .table import FUNCTIONS, lowers
from .views import transpose


def _matrices(rec: Recorder, input: Argument, is_square: bool = False) -> Array:
    array = rec.array(input)
    if array.rank < 2:
        rec.refuse("needs a matrix, but gets {}", array.shape)
    if is_square:
        rec.require(
            array.shape[-1] == array.shape[-2], "needs square matrices, but gets {}", array.shape
        )
    return array


def _met(rec: Recorder, first: Argument, second: Argument) -> Array:
    """The cells of which a distance is taken."""
    return broadcast(rec, first, second).alias(real(floated(promoted(first, second))))


lowers(
    both="inverse cholesky matrix_exp matrix_power cholesky_inverse",
    linalg="inv cholesky matrix_exp matrix_power",
)(lambda rec, input, *_, **__: mapped(rec, _matrices(rec, input, True)))
lowers(both="det logdet", linalg="det")(
    lambda rec, input: reduce("ReduceL1", rec, _matrices(rec, input, True), (-2, -1), False)
)
lowers(both="pinverse", linalg="pinv")(
    lambda rec, input, *_, **__: transpose(rec, _matrices(rec, input), -2, -1)
)
lowers(linalg="eigvalsh")(
    lambda rec, input, *_: reduce("ReduceL1", rec, _matrices(rec, input, True), -1, False)
)
lowers(linalg="matrix_norm")(
    lambda rec, input, ord="fro", dim=(-2, -1), keepdim=False: reduce(
        "ReduceL2", rec, _matrices(rec, input), dim, keepdim
    )
)
lowers(linalg="matmul")(matmul)
lowers(linalg="diagonal")(
    lambda rec, input, offset=0, dim1=-2, dim2=-1: FUNCTIONS["torch.diagonal"](
        rec, input, offset, dim1, dim2
    )
)
lowers(linalg="vecdot")(
    lambda rec, x, y, dim=-1: reduce("ReduceSum", rec, broadcast(rec, x, y), dim, False)
)
lowers(both="dist")(lambda rec, input, other, p=2: rec.shaped(_met(rec, input, other), ()))
lowers(both="addr")(
    lambda rec, input, vec1, vec2, **_: broadcast(rec, outer(rec, vec1, vec2), input)
)
lowers(both="addmv")(
    lambda rec, input, mat, vec, **_: broadcast(rec, FUNCTIONS["torch.mv"](rec, mat, vec), input)
)
lowers(both="addbmm")(
    lambda rec, input, batch1, batch2, **_: broadcast(
        rec, reduce("ReduceSum", rec, FUNCTIONS["torch.bmm"](rec, batch1, batch2), 0, False), input
    )
)


lowers(linalg="svdvals")(lambda rec, input: _factors(rec, input, "k")[0])


@lowers(both="trace")
def trace(rec: Recorder, input: Argument) -> Array:
    need_rank(rec, array := rec.array(input), 2)
    return rec.shaped(array, ()).alias(
        array.dtype if array.dtype == floated(array.dtype) else "int64"
    )


@lowers(both="cross")
def cross(rec: Recorder, input: Argument, other: Argument, dim: Argument = None) -> Array:
    need_rank(rec, rec.array(other), rec.array(input).rank)
    result = broadcast(rec, input, other)
    sizes = (
        result.shape
        if dim is None
        else [result.shape[axis_of(rec, dim, max(result.rank, 1))]]
        if result.rank
        else []
    )
    has_three = fold(or_, [size == 3 for size in sizes], False)
    rec.require(has_three, "needs vectors of 3, but gets {}", result.shape)
    return result


lowers(linalg="cross")(lambda rec, input, other, *, dim=-1: cross(rec, input, other, dim))


@lowers(both="inner")
def inner(rec: Recorder, input: Argument, other: Argument) -> Any:
    if 0 in (rec.array(input).rank, rec.array(other).rank):
        return FUNCTIONS["torch.mul"](rec, input, other)
    first, second = (rec.array(each).shape[-1] for each in (input, other))
    rec.require(first == second, "gets vectors of {} and {}", first, second, fault="matmul")
    return tensordot(rec, input, other, ([-1], [-1]))


@lowers(torch="tensordot")
def tensordot(rec: Recorder, a: Argument, b: Argument, dims: Argument = 2) -> Array:
    pairs = (range(-integer(dims), 0), range(integer(dims))) if is_integer(dims) else dims
    (left, right), arrays = (
        (tuple(map(integer, sequence(each))) for each in pairs),
        (rec.array(a), rec.array(b)),
    )
    if any(1 in (each.sizes or ()) for each in arrays):  # a contracted axis of 1 is stretched
        for mine, theirs in zip(left, right, strict=False):
            m, n = (
                size_at(rec, x, axis_of(rec, at, x.rank))
                for x, at in zip(arrays, (mine, theirs), strict=True)
            )
            rec.require(
                (m == n) | (m == 1) | (n == 1), "contracts {} with {}", m, n, fault="matmul"
            )
        kept = [
            size
            for each, axes in zip(arrays, (left, right), strict=True)
            for at, size in enumerate(each.shape)
            if at not in [axis_of(rec, n, each.rank) for n in axes]
        ]
        return rec.shaped(arrays[0], kept, arrays[1])
    return rec.emit("Contract", *arrays, left=left, right=right).alias(promoted(*arrays))


@lowers(torch="cdist")
def cdist(rec: Recorder, x1: Argument, x2: Argument, *_: Argument, **__: Argument) -> Array:
    return matmul(rec, _matrices(rec, x1), transpose(rec, _matrices(rec, x2), -2, -1))


@lowers(torch="pdist", F="pdist")
def pdist(rec: Recorder, input: Argument, p: Argument = 2) -> Array:
    need_rank(rec, array := rec.array(input), 2)
    return rec.shaped(array, (array.shape[0] * (array.shape[0] - 1) // 2,))


@lowers(torch="cosine_similarity", F="cosine_similarity")
def cosine_similarity(
    rec: Recorder, x1: Argument, x2: Argument, dim: Argument = 1, eps: Argument = None
) -> Array:
    return reduce("ReduceSum", rec, _met(rec, x1, x2), dim, False)


@lowers(torch="pairwise_distance", F="pairwise_distance")
def pairwise_distance(
    rec: Recorder,
    x1: Argument,
    x2: Argument,
    p: Argument = 2,
    eps: Argument = None,
    keepdim: Argument = False,
) -> Array:
    return reduce("ReduceL2", rec, _met(rec, x1, x2), -1, keepdim)


@lowers(torch="bilinear", F="bilinear")
def bilinear(
    rec: Recorder, input1: Argument, input2: Argument, weight: Argument, bias: Argument = None
) -> Any:
    gives, first, second = map(integer, rec.array(weight).shape)
    return rec.emit(
        "Bilinear",
        input1,
        input2,
        in1_features=first,
        in2_features=second,
        out_features=gives,
        bias=bias is not None,
    )


def _factors(rec: Recorder, input: Argument, *forms: str) -> tuple[Array, ...]:
    """Each form gives a result's last axes: `m` rows, `n` columns, and `k` the fewer of them."""
    *batch, rows, columns = (array := _matrices(rec, input)).shape
    sizes = {"m": rows, "n": columns, "k": rec.compute("min", rows, columns)}
    results = [rec.shaped(array, (*batch, *(sizes[each] for each in form))) for form in forms]
    return tuple(each if is_float(array.dtype) else each.alias(None) for each in results)


lowers(linalg="svd")(
    lambda rec, input, full_matrices=True: _factors(
        rec, input, *(("mm", "k", "nn") if full_matrices else ("mk", "k", "kn"))
    )
)
lowers(both="svd")(
    lambda rec, input, some=True, compute_uv=True: _factors(
        rec, input, *(("mk", "k", "nk") if some and compute_uv else ("mm", "k", "nn"))
    )
)
lowers(both="qr")(
    lambda rec, input, some=True: _factors(rec, input, *(("mk", "kn") if some else ("mm", "mn")))
)


@lowers(linalg="qr")
def qr(rec: Recorder, input: Argument, mode: Argument = "reduced") -> Any:
    if mode == "r":
        return rec.shaped(input, (0,)), *_factors(rec, input, "kn")
    return FUNCTIONS["torch.qr"](rec, input, mode == "reduced")


lowers(linalg="eigh")(lambda rec, input, *_: _factors(rec, _matrices(rec, input, True), "n", "nn"))
lowers(both="slogdet", linalg="slogdet")(
    lambda rec, input: _factors(rec, _matrices(rec, input, True), "", "")
)

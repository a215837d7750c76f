"""Matrix products, dense layers among them."""

from __future__ import annotations

import re

from shapelint.graph import dtype as types
from shapelint.symbolic import Size, product

from ..analysis import Fault, InputAxis
from ..facts import Projects
from ..op import Op, size_of_weights
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Basis, Shape, Tensor
from ..traits import Trait
from .joining import broadcast_shapes, stretch_to
from .weights import built_axes, computed, count_parameters, count_weights, features_in, held_axis

# The forms that Keras takes: no ellipsis, or one on the left or the right of input and output.
_EQUATION = re.compile(
    r"(\.\.\.)?([a-zA-Z]+)(\.\.\.)?,([a-zA-Z]+)->(?(1)\.\.\.)([a-zA-Z]+)(?(3)\.\.\.)"
)


def project(op: Op, shape: Shape, axis: int, takes: Size, gives: Size) -> Projects:
    """What a dense layer requires: as many features on `axis` as its weights take."""
    sizes = Projects(op.setting("in_features", takes), op.setting("out_features", gives))
    op.note(sizes)
    op.match(shape[axis], sizes.in_features, Fault.MATMUL, "features", InputAxis(0, axis))
    return sizes


def matmul(op: Op, left: Shape, right: Shape, right_input: int = 1) -> Shape:
    """The shape of `left @ right` by numpy's rules; `left` is that of the first input."""
    if not left or not right:
        op.fail(Fault.MATMUL, "cannot multiply a scalar as a matrix")
    if len(right) == 2:
        return (*left[:-1], _by_matrix(op, left, len(left) - 1, *right, right_input))
    inner = max(len(right) - 2, 0)
    places = InputAxis(0, len(left) - 1), InputAxis(right_input, inner)
    op.match(left[-1], right[inner], Fault.MATMUL, "columns", *places)
    batch = broadcast_shapes(op, [left[:-2], right[:-2]])
    return (*batch, *left[-2:-1], *right[inner + 1 :])


def gemm(op: Op, right_input: int = 1, bias: int = 2) -> Shape:
    """The shape of an ONNX Gemm whose second factor and bias are the inputs at these positions."""
    left = op.shape(0, min_rank=1) if op.opset >= 29 else op.shape(0, rank=2)
    right = op.shape(right_input, rank=2)
    inner = max(len(left) - 1 - op.flag("transA"), 0)
    takes, gives = reversed(right) if op.setting("transB", op.flag("transB")) else right
    features = _by_matrix(op, left, inner, takes, gives, right_input)
    rows = left[:inner] + left[inner + 1 :]
    if op.has(bias):
        stretch_to(op, bias, (*rows, gives), Fault.MATMUL)
    return *rows, features


def _by_matrix(op: Op, left: Shape, axis: int, takes: Size, gives: Size, right_input: int) -> Size:
    """Multiply by one matrix, which makes a dense layer if it holds weights."""
    if op.input(right_input).basis is Basis.CONSTANT:
        return project(op, left, axis, takes, gives).out_features
    op.match(left[axis], takes, Fault.MATMUL, "features", InputAxis(0, axis))
    return gives


@shape_rule("MatMul", traits=Trait.DENSE)
def matmul_op(op: Op) -> Result:
    return matmul(op, op.shape(0), op.shape(1))


@shape_rule("MatMulInteger", traits=Trait.DENSE)
def matmul_integer(op: Op) -> Result:
    return Tensor(matmul(op, op.shape(0), op.shape(1)), types.INT32)


@shape_rule("QLinearMatMul", traits=Trait.DENSE)
def qlinear_matmul(op: Op) -> Result:
    return Tensor(matmul(op, op.shape(0), op.shape(3), right_input=3), op.input(7).dtype)


@shape_rule("Gemm", traits=Trait.DENSE)
def gemm_op(op: Op) -> Result:
    return gemm(op)


@layer_rule("BatchDot")
def batch_dot(op: Op) -> Result:
    left, right = op.shape(0, min_rank=2), op.shape(1, min_rank=2)
    stated = op.integers("axes")
    mine, theirs = op.axis(stated[0], len(left)), op.axis(stated[1], len(right))
    if 0 in (mine, theirs):
        op.fail(Fault.SHAPE, "cannot take a dot product along the batch")
    places = InputAxis(0, mine), InputAxis(1, theirs)
    op.match(left[mine], right[theirs], Fault.MATMUL, "cells to pair up", *places)
    batch = broadcast_shapes(op, [left[:1], right[:1]])
    kept: list[Size] = [*left[1:mine], *left[mine + 1 :], *right[1:theirs], *right[theirs + 1 :]]
    return (*batch, *(kept or [1]))


@layer_rule("Dense", traits=Trait.DENSE)
def dense(op: Op) -> Result:
    shape = op.shape(0, min_rank=1)
    stated = size_of_weights(op, "in_features", shape[-1]), op.integer("out_features")
    takes, gives = project(op, shape, len(shape) - 1, *stated)
    count_parameters(op, (takes + op.flag("bias")) * gives)
    return computed(op, (*shape[:-1], gives))


@layer_rule("Bilinear", traits=Trait.COMPOSITE)
def bilinear(op: Op) -> Result:
    left = op.shape(0, min_rank=1)
    right, gives = op.shape(1, rank=len(left)), op.integer("out_features")
    takes = features_in(op, left, "in1_features") * features_in(op, right, "in2_features", 1)
    count_parameters(op, (takes + op.flag("bias")) * gives)
    leading = [
        op.match(right[axis], left[axis], Fault.MERGE, f"cells on axis {axis}", InputAxis(1, axis))
        for axis in range(len(left) - 1)
    ]
    return (*leading, gives)


@layer_rule("EinsumDense", traits=Trait.COMPOSITE)
def einsum_dense(op: Op) -> Result:
    equation = op.text("equation")
    parsed = _EQUATION.fullmatch(equation)
    if parsed is None:
        op.fail(Fault.SHAPE, f"has the equation {equation}, which is not a dense layer's")
    opens, reads, closes, weights, writes = parsed.groups()
    shape = op.shape(0, rank=None if opens or closes else len(reads), min_rank=len(reads))
    first = len(shape) - len(reads) if opens else 0
    # The stated sizes leave out the batch, unless an ellipsis stands for that.
    stated = op.attribute("sizes", tuple)
    sizes: dict[str, Size | None] = dict(zip(writes[::-1], stated[::-1], strict=False))
    built = built_axes(op, shape)
    for axis, letter in enumerate(reads, first):
        fixed = sizes.get(letter) or built[axis]
        is_held = letter in weights
        sizes[letter] = held_axis(op, shape, axis, fixed, Fault.MATMUL) if is_held else shape[axis]

    def size_of(letter: str) -> Size:
        size = sizes.get(letter)
        if size is None:
            op.fail(Fault.SHAPE, f"gives no size for {letter} in {equation}")
        return size

    bias_axes = op.text("bias_axes", "")
    biases = product(map(size_of, bias_axes)) if bias_axes else 0
    count_parameters(op, product(map(size_of, weights)) + biases)
    return (*shape[:first], *map(size_of, writes), *shape[first + len(reads) :])


@layer_rule("MatrixProduct", traits=Trait.DENSE)
def matrix_product(op: Op) -> Result:
    """Of the first two inputs, each transposed if `transposes` says so. A third is a bias."""
    rank = op.optional_integer("rank")
    left, right = (
        (*shape[:-2], shape[-1], shape[-2]) if is_transposed and len(shape) > 1 else shape
        for index, is_transposed in enumerate(op.integers("transposes"))
        for shape in [op.shape(index, rank=rank, min_rank=1)]
    )
    count_weights(op, bias=2)
    return matmul(op, left, right)


@layer_rule("Contract")
def contract(op: Op) -> Result:
    return _contracted(op, op.integers("left"), op.integers("right"))


@layer_rule("Dot")
def dot(op: Op) -> Result:
    left, right = op.shape(0), op.shape(1)
    if not left or not right:
        return left + right
    return _contracted(op, (-1,), (max(len(right) - 2, 0),))


def _contracted(op: Op, left_axes: tuple[int, ...], right_axes: tuple[int, ...]) -> Shape:
    left, right = op.shape(0), op.shape(1)
    mine, theirs = op.axes(left_axes, len(left)), op.axes(right_axes, len(right))
    if len(mine) != len(theirs):
        op.fail(Fault.SHAPE, f"pairs {len(mine)} axes with {len(theirs)}")
    for a, b in zip(mine, theirs, strict=True):
        op.match(
            left[a], right[b], Fault.MATMUL, f"cells on axis {a}", InputAxis(0, a), InputAxis(1, b)
        )
    kept: list[Size] = [size for axis, size in enumerate(left) if axis not in mine]
    return (*kept, *(size for axis, size in enumerate(right) if axis not in theirs))

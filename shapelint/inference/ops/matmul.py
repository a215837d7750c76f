"""Matrix products, dense layers among them."""

from __future__ import annotations

from shapelint.graph import dtype as types
from shapelint.symbolic import Size

from ..analysis import Fault, Place
from ..facts import Projects
from ..op import Op
from ..registry import Result, shape_rule
from ..tensor import Basis, Shape, Tensor
from ..traits import Trait
from .joining import broadcast, stretch_to


def matmul(op: Op, left: Shape, right: Shape, right_input: int = 1) -> Shape:
    """The shape of `left @ right` by numpy's rules; `left` is that of the first input."""
    if not left or not right:
        op.fail(Fault.MATMUL, "cannot multiply a scalar as a matrix")
    if len(right) == 2:
        return (*left[:-1], _project(op, left[-1], len(left) - 1, *right, right_input))
    inner = max(len(right) - 2, 0)
    places = Place(0, len(left) - 1), Place(right_input, inner)
    op.match(left[-1], right[inner], Fault.MATMUL, "columns", *places)
    batch = broadcast(op, [left[:-2], right[:-2]])
    op.step.fact = None
    return (*batch, *left[-2:-1], *right[inner + 1 :])


def gemm(op: Op, right_input: int = 1, bias: int = 2) -> Shape:
    """The shape of an ONNX Gemm whose second factor and bias are the inputs at these positions."""
    left = op.shape(0, min_rank=1) if op.opset >= 29 else op.shape(0, rank=2)
    right = op.shape(right_input, rank=2)
    inner = max(len(left) - 1 - op.flag("transA"), 0)
    takes, gives = reversed(right) if op.setting("transB", op.flag("transB")) else right
    features = _project(op, left[inner], inner, takes, gives, right_input)
    rows = left[:inner] + left[inner + 1 :]
    if op.has(bias):
        stretch_to(op, bias, (*rows, gives), Fault.MATMUL)
    return *rows, features


def _project(op: Op, actual: Size, axis: int, takes: Size, gives: Size, right_input: int) -> Size:
    """Multiply by one matrix, which makes a dense layer if it holds weights."""
    if op.input(right_input).basis is Basis.CONSTANT:
        takes, gives = op.setting("in_features", takes), op.setting("out_features", gives)
        op.note(Projects(takes, gives))
    op.match(actual, takes, Fault.MATMUL, "features", Place(0, axis))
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

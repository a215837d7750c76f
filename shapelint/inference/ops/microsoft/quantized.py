"""Quantised operators. In the QLinear family a scale and a zero point follow each operand."""

from __future__ import annotations

from shapelint.graph import WindowKind
from shapelint.graph import dtype as types
from shapelint.symbolic import ceil_divide, product

from ...analysis import Fault
from ...contracts import expect_input, with_size
from ...op import Op
from ...registry import Result
from ...tensor import Shape, Tensor
from ...traits import Trait
from ..convolutions import onnx_convolve
from ..joining import broadcast, concatenate
from ..matmul import gemm, matmul
from ..pools import onnx_pool, pool_all
from ..quantizing import dequantize, quantize
from ..recurrent import recur
from ..unary import same_shape, softmax
from .domain import microsoft_rule

microsoft_rule("QuantizeLinear", traits=Trait.CONVERTS | Trait.KEEPS_SIGN)(quantize)
microsoft_rule("DequantizeLinear", traits=Trait.CONVERTS | Trait.KEEPS_SIGN)(dequantize)
microsoft_rule("QLinearLeakyRelu", "QLinearSigmoid")(same_shape)


def _broadcast_at(op: Op, *operands: int, is_arithmetic: bool = True) -> Shape:
    shapes = [op.shape(index) if index in operands else () for index in range(operands[-1] + 1)]
    return broadcast(op, shapes, is_arithmetic)


@microsoft_rule("QLinearAdd", "QLinearMul")
def qlinear_arithmetic(op: Op) -> Result:
    return _broadcast_at(op, 0, 3)


@microsoft_rule("MulInteger")
def mul_integer(op: Op) -> Result:
    return Tensor(_broadcast_at(op, 0, 2), types.INT32)


@microsoft_rule("QLinearWhere")
def qlinear_where(op: Op) -> Result:
    return Tensor(_broadcast_at(op, 0, 1, 4, is_arithmetic=False), op.input(1).dtype)


@microsoft_rule("QLinearConcat")
def qlinear_concat(op: Op) -> Result:
    if len(op.inputs) % 3 != 2:
        op.fail(Fault.GRAPH, "needs a scale and a zero point after each tensor")
    dtype, operands = op.input(2).dtype, range(2, len(op.inputs), 3)
    shapes = [op.shape(index) for index in operands]
    return Tensor(concatenate(op, shapes, op.integer("axis"), operands), dtype)


@microsoft_rule("QLinearSoftmax")
def qlinear_softmax(op: Op) -> Result:
    return softmax(op) if "axis" in op.attributes else op.shape()


@microsoft_rule("QLinearConv")
def qlinear_conv(op: Op) -> Result:
    shape = onnx_convolve(op, weights=3, bias=8, channels_last=op.flag("channels_last"))
    return Tensor(shape, op.input(7).dtype)


@microsoft_rule("QLinearAveragePool")
def qlinear_average_pool(op: Op) -> Result:
    return onnx_pool(op, WindowKind.AVERAGE_POOL, op.flag("channels_last"))


@microsoft_rule("QLinearGlobalAveragePool")
def qlinear_global_average_pool(op: Op) -> Result:
    shape = op.shape(0, min_rank=3)
    ones = (1,) * (len(shape) - 2)
    return pool_all(op, shape, WindowKind.AVERAGE_POOL, op.flag("channels_last"), ones)


@microsoft_rule("QLinearReduceMean")
def qlinear_reduce_mean(op: Op) -> Result:
    shape, keeps = op.shape(), op.flag("keepdims", True)
    axes = op.axes(op.integers("axes", ()), len(shape)) or range(len(shape))
    return tuple(1 if a in axes else size for a, size in enumerate(shape) if keeps or a not in axes)


@microsoft_rule("QGemm", traits=Trait.DENSE)
def qgemm(op: Op) -> Result:
    return Tensor(gemm(op, right_input=3, bias=6), op.input(8).dtype if op.has(8) else types.FLOAT)


@microsoft_rule("DynamicQuantizeMatMul", "MatMulIntegerToFloat", traits=Trait.DENSE)
def matmul_to_float(op: Op) -> Result:
    shape = matmul(op, op.shape(0), op.shape(1))
    bias = 6 if op.node.op == "MatMulIntegerToFloat" else 4
    if (
        op.has(bias) and op.input(bias).shape is not None and not op.step.violations
    ):  # of any shape, but never broadcast
        op.match(product(op.shape(bias)), op.shape(1, min_rank=1)[-1], Fault.MATMUL, "biases")
    return Tensor(shape, op.input(2).dtype)


@microsoft_rule("MatMulInteger16", traits=Trait.DENSE)
def matmul_integer_16(op: Op) -> Result:
    return Tensor(matmul(op, op.shape(0), op.shape(1)), types.INT32)


@microsoft_rule("MatMulBnb4", "MatMulNBits", traits=Trait.DENSE)
def matmul_packed(op: Op) -> Result:
    takes, gives = op.integer("K"), op.integer("N")
    if min(takes, gives) < 0:
        op.fail(Fault.MATMUL, f"has weights of {takes}×{gives}")
    weights = (takes, gives) if op.flag("transB", True) else (gives, takes)
    shape = matmul(op, op.shape(0), weights)
    expect_input(op, 5, "biases", (gives,), Fault.MATMUL)
    if op.node.op == "MatMulNBits" and not op.flag("weight_prepacked"):
        _check_blocks(op, takes, gives)
    return shape


def _check_blocks(op: Op, takes: int, gives: int) -> None:
    """Each output feature's weights are packed in blocks, with a scale and a zero point each."""
    block, bits = max(op.integer("block_size"), 1), op.integer("bits", 4)
    blocks = ceil_divide(takes, block)
    expect_input(op, 1, "packed weights", (gives, blocks, block * bits // 8), Fault.MATMUL)
    is_packed = op.has(3) and op.input(3).dtype == types.UINT8
    zero_points = ceil_divide(blocks * bits, 8) if is_packed else blocks
    for index, what, count in ((2, "scales", blocks), (3, "zero points", zero_points)):
        is_flat = op.has(index) and len(op.input(index).shape or ()) == 1
        wanted = (gives * count,) if is_flat else (gives, count)
        expect_input(op, index, what, wanted, Fault.MATMUL)


@microsoft_rule("GatherBlockQuantized")
def gather_block_quantized(op: Op) -> Result:
    shape, bits = op.shape(0, min_rank=2), op.integer("bits", 4)
    if op.input(0).dtype == types.UINT8 and bits > 0:  # several values to a byte
        shape = with_size(shape, len(shape) - 1, shape[-1] * (8 // bits))
    if (block := op.integer("block_size", 128)) > 0:
        along = op.axis(op.integer("quantize_axis", 1), len(shape))
        scales = with_size(shape, along, ceil_divide(shape[along], block))
        expect_input(op, 2, "scales", scales, Fault.CHANNELS)
    axis = op.axis(op.integer("gather_axis", 0), len(shape))
    return Tensor(shape[:axis] + op.shape(1) + shape[axis + 1 :], op.input(2).dtype)


@microsoft_rule("DynamicQuantizeLSTM", traits=Trait.COMPOSITE)
def dynamic_quantize_lstm(op: Op) -> Result:
    return recur(op, gates=4, input_axis=1)

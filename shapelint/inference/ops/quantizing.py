"""Quantisation, with one scale for the tensor, for each channel or for each block."""

from __future__ import annotations

from shapelint.graph import dtype as types
from shapelint.symbolic import ceil_divide, equal, product

from ..analysis import Fault, InputAxis
from ..contracts import expect_input, with_size
from ..op import Op
from ..registry import Result, shape_rule
from ..tensor import Shape, Tensor
from ..traits import Trait


@shape_rule("QuantizeLinear", traits=Trait.CONVERTS | Trait.KEEPS_SIGN)
def quantize(op: Op) -> Result:
    dtype = op.input(2).dtype if op.has(2) else op.integer("output_dtype", 0) or types.UINT8
    return Tensor(_scaled_shape(op), dtype)


@shape_rule("DequantizeLinear", traits=Trait.CONVERTS | Trait.KEEPS_SIGN)
def dequantize(op: Op) -> Result:
    dtype = op.integer("output_dtype", 0) or op.input(1).dtype
    return Tensor(_scaled_shape(op), dtype)


@shape_rule("DynamicQuantizeLinear", traits=Trait.KEEPS_SIGN)
def dynamic_quantize(op: Op) -> Result:
    return [
        Tensor(op.input(0).shape, types.UINT8),
        Tensor((), types.FLOAT),
        Tensor((), types.UINT8),
    ]


def _scaled_shape(op: Op) -> Shape | None:
    shape, scales = op.input(0).shape, op.input(1).shape
    if shape is None or scales is None or op.decide(equal(product(scales), 1)) is not False:
        return shape
    axis = op.axis(op.setting("axis", op.integer("axis", 1)), len(shape))
    block = op.integer("block_size", 0)
    if block > 0:
        blocks = with_size(shape, axis, ceil_divide(shape[axis], block))
        expect_input(op, 1, "scales", blocks, Fault.CHANNELS)
        return shape
    (count,) = op.shape(1, rank=1)
    channels = op.match(shape[axis], count, Fault.CHANNELS, "channels", InputAxis(0, axis))
    return with_size(shape, axis, channels)

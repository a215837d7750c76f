"""Operators fused with their bias, activation or residual, and a few moved here from ONNX."""

from __future__ import annotations

from shapelint.graph import WindowKind
from shapelint.graph import dtype as types
from shapelint.symbolic import any_of, equal, product

from ...analysis import Fault, InputAxis
from ...contracts import expect_input, split_evenly
from ...op import Op
from ...registry import Result
from ...tensor import Shape, Tensor, write_size
from ...traits import Trait
from ..convolutions import onnx_convolve
from ..gathering import gather_nd
from ..joining import stretch_to
from ..matmul import gemm_op, matmul
from ..matrices import square_matrices, triangle
from ..normalizing import per_channel
from ..pools import onnx_pool
from ..reshaping import sizes_for_shape, unsqueeze
from ..sampling import grid_sample, pool_regions
from ..unary import same_shape
from .domain import microsoft_rule

microsoft_rule("BiasSoftmax", "Gelu", "QuickGelu")(same_shape)
microsoft_rule("ExpandDims", traits=Trait.ADDS_AXIS | Trait.REARRANGES)(unsqueeze)
microsoft_rule("FusedGemm", traits=Trait.DENSE)(gemm_op)
microsoft_rule("GatherND")(gather_nd)
microsoft_rule("GridSample")(grid_sample)
microsoft_rule("Inverse")(square_matrices)
microsoft_rule("Trilu")(triangle)


def _biased(op: Op, *weights: int) -> Shape:
    """The first input's shape, held against the weights for its last axis that are given."""
    shape, given = op.shape(0, min_rank=1), [index for index in weights if op.has(index)]
    return per_channel(op, shape, len(shape) - 1, *given) if given else shape


@microsoft_rule("BiasGelu", "FastGelu")
def bias_gelu(op: Op) -> Result:
    return _biased(op, 1)


@microsoft_rule("BiasAdd")
def bias_add(op: Op) -> Result:
    shape = _biased(op, 1)
    expect_input(op, 2, "a residual", shape, Fault.MERGE)
    return shape


@microsoft_rule("BiasSplitGelu")
def bias_split_gelu(op: Op) -> Result:
    *outer, features = _biased(op, 1)
    return *outer, split_evenly(op, features, 2, "halves", InputAxis(0, len(outer)))


@microsoft_rule("SkipLayerNormalization", "SkipSimplifiedLayerNormalization")
def skip_layer_normalization(op: Op) -> Result:
    shape, skip = _biased(op, 2, 3, 4), op.input(1).shape
    if skip is not None and not op.step.violations:
        # Only the batch is broadcast.
        op.shape(0, rank=max(min(len(shape), 3), len(skip), 2))
        expect_input(op, 1, "a residual", (*[None] * (len(skip) - 2), *shape[-2:]), Fault.MERGE)
        if len(skip) == len(shape) and not op.step.violations:
            stretch_to(op, 1, shape)
    statistics = Tensor((*shape[:-1], 1), types.FLOAT)
    return [shape, statistics, statistics, shape]


@microsoft_rule("GroupNorm", "SkipGroupNorm")
def group_norm(op: Op) -> Result:
    axis = 3 if op.flag("channels_last", True) else 1
    shape = per_channel(op, op.shape(0, rank=4), axis, 1, 2)
    groups = op.integer("groups")
    split_evenly(op, shape[axis], groups, "groups", InputAxis(0, axis), fault=Fault.CHANNELS)
    return [shape, shape]


@microsoft_rule("FusedConv", "NhwcFusedConv")
def fused_conv(op: Op) -> Result:
    shape = onnx_convolve(op, weights=1, bias=2, channels_last=op.node.op == "NhwcFusedConv")
    expect_input(op, 3, "a residual", shape, Fault.MERGE)
    return shape


@microsoft_rule("NhwcConv")
def nhwc_conv(op: Op) -> Result:
    # Its weights have their channels last too.
    filters, *kernel, channels = op.shape(1, min_rank=3)
    weights = op.input(1)._replace(shape=(filters, channels, *kernel), values=None)
    op.inputs = [op.input(0), weights, *op.inputs[2:]]
    return onnx_convolve(op, weights=1, bias=2, channels_last=True)


@microsoft_rule("NhwcMaxPool")
def nhwc_max_pool(op: Op) -> Result:
    return onnx_pool(op, WindowKind.MAX_POOL, channels_last=True)


@microsoft_rule(
    "FusedMatMul", "FusedMatMulActivation", "GemmFastGelu", "TransposeMatMul", traits=Trait.DENSE
)
def fused_matmul(op: Op) -> Result:
    return matmul(op, _factor(op, 0, "A"), _factor(op, 1, "B"))


def _factor(op: Op, index: int, letter: str) -> Shape:
    shape = op.shape(index)
    if op.flag(f"transBatch{letter}"):
        op.shape(1 - index, rank=len(op.shape(index, min_rank=3)))
        shape = (*shape[1:-1], shape[0], shape[-1])
    if op.flag(f"trans{letter}") and len(shape) > 1:
        shape = (*shape[:-2], shape[-1], shape[-2])
    return shape


@microsoft_rule("MoE", "QMoE")
def mixture_of_experts(op: Op) -> Result:
    shape, experts = op.shape(0, min_rank=2), op.shape(2, rank=3)[0]
    expect_input(op, 1, "router scores", (product(shape[:-1]), experts))
    op.shape(0, rank=min(len(shape), 3))
    if op.node.op == "MoE":  # its weights are not packed, and older files have them transposed
        for index in (2, 4):
            expect_input(op, index, "experts' weights", (experts, None, None))
            first, second = op.shape(index, rank=3)[1:]
            message = f"has experts' weights that do not fit {write_size(shape[-1])} features"
            holds = any_of([equal(first, shape[-1]), equal(second, shape[-1])])
            op.require(holds, Fault.MATMUL, message, InputAxis(0, len(shape) - 1))
    return shape


@microsoft_rule("CDist")
def pairwise_distances(op: Op) -> Result:
    (rows, features), (columns, wanted) = op.shape(0, rank=2), op.shape(1, rank=2)
    op.match(features, wanted, Fault.MATMUL, "features", InputAxis(0, 1))
    return rows, columns


@microsoft_rule("CropAndResize")
def crop_and_resize(op: Op) -> Result:
    return pool_regions(op, sizes_for_shape(op, 3))

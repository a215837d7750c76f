"""Convolutions, pools, products and normalisations."""

import numpy as np

from shapelint.inference import Fault
from tests.support.onnx_models import Fed, one_node, weights
from tests.support.operator_cases import check_error, check_shapes, named

SHAPES = {
    "scaler": (one_node("ai.onnx.ml:Scaler", ("N", 4), scale=[1.0], offset=[0.0]), "N×4"),
    "regressor": (
        one_node("ai.onnx.ml:LinearRegressor", (4,), coefficients=[1.0] * 8, targets=2),
        "1×2",
    ),
    "conv with stride": (
        one_node("Conv", ("N", 4, "H", "W"), weights(8, 4, 3, 3), strides=[2, 2], pads=[1] * 4),
        "N×8×((H + 1) // 2)×((W + 1) // 2)",
    ),
    "conv with a kernel of dynamic size": (
        one_node("Conv", (1, 4, "L"), (8, 4, "C")),
        "1×8×(L - C + 1)",
        "L >= C",
    ),
    "conv needs room": (
        one_node("Conv", ("N", 4, "L"), weights(8, 2, 3), group=2, dilations=[2]),
        "N×8×(L - 4)",
        "L >= 5",
    ),
    "conv with SAME": (
        one_node("Conv", (1, 4, "L"), weights(8, 4, 4), strides=[4], auto_pad="SAME_UPPER"),
        "1×8×((L + 3) // 4)",
    ),
    "transposed conv": (
        one_node("ConvTranspose", (1, 4, "L"), weights(4, 2, 4), strides=[2], pads=[1, 1]),
        "1×2×(2 * L)",
    ),
    "pool rounding up": (
        one_node("MaxPool", (1, 1, 7), kernel_shape=[2], strides=[2], ceil_mode=1, outputs=2),
        "1×1×4, 1×1×4",
    ),
    "global pool": (one_node("GlobalAveragePool", ("N", 4, "H", "W")), "N×4×1×1"),
    "unpool": (
        one_node(
            "MaxUnpool", (1, 1, "L"), Fed((1, 1, "L"), np.int64), kernel_shape=[2], strides=[2]
        ),
        "1×1×(2 * L)",
    ),
    "matmul pins features": (one_node("MatMul", ("N", "L", "C"), weights(4, 5)), "N×L×5", "C == 4"),
    "matmul with a vector": (one_node("MatMul", (4,), ("N", 4, 5)), "N×5"),
    "gemm transposed": (
        one_node("Gemm", (4, "N"), weights(5, 4), weights(5), transA=1, transB=1),
        "N×5",
    ),
    "gemm of any rank": (one_node("Gemm", ("N", "L", 4), weights(4, 5), opset=29), "N×L×5"),
    "einsum": (
        one_node("Einsum", ("N", "L", 4), ("N", "H", 4), equation="bqd, bkd -> bqk"),
        "N×L×H",
    ),
    "einsum with an implicit result": (
        one_node("Einsum", ("N", 3, 4), (4, 5), equation="...ji,ia"),
        "N×5×3",
    ),
    "einsum of a diagonal": (one_node("Einsum", ("C", 4), equation="ii->i"), "4", "C == 4"),
    "batch norm pins channels": (
        one_node("BatchNormalization", ("N", "C", 5), *[weights(4)] * 4),
        "N×4×5",
        "C == 4",
    ),
    "layer norm with statistics": (
        one_node("LayerNormalization", ("N", "L", 4), weights(4), outputs=3),
        "N×L×4, N×L×1, N×L×1",
    ),
    "group norm": (
        one_node("GroupNormalization", ("N", 4, "H", "W"), weights(4), weights(4), num_groups=2),
        "N×4×H×W",
    ),
    "quantize by channel": (
        one_node("QuantizeLinear", ("N", "C"), weights(4), weights(4, dtype=np.int8)),
        "N×4",
        "C == 4",
    ),
    "dequantize by block": (
        one_node("DequantizeLinear", weights(2, 10, dtype=np.int8), weights(2, 3), block_size=4),
        "2×10",
    ),
    "bidirectional LSTM": (
        one_node(
            "LSTM",
            ("L", "N", 4),
            weights(2, 20, 4),
            weights(2, 20, 5),
            hidden_size=5,
            direction="bidirectional",
            outputs=3,
        ),
        "L×2×N×5, 2×N×5, 2×N×5",
    ),
    "GRU state pins the batch": (
        one_node(
            "GRU",
            ("L", "N", 4),
            weights(1, 15, 4),
            weights(1, 15, 5),
            None,
            None,
            weights(1, 1, 5),
            hidden_size=5,
        ),
        "L×1×N×5",
        "N == 1",
    ),
    "attention with a cache": (
        one_node(
            "Attention",
            ("N", "L", 32),
            ("N", "L", 16),
            ("N", "L", 16),
            None,
            *[("N", 2, "past", 8)] * 2,
            q_num_heads=4,
            kv_num_heads=2,
            outputs=3,
            opset=23,
        ),
        "N×L×32, N×2×(L + past)×8, N×2×(L + past)×8",
    ),
    "rotary embedding": (
        one_node(
            "RotaryEmbedding",
            ("N", 2, "L", 8),
            weights(9, 4),
            weights(9, 4),
            Fed(("N", "L"), np.int64),
            opset=23,
        ),
        "N×2×L×8",
    ),
    "grid sample": (one_node("GridSample", ("N", 4, "H", "W"), ("N", 5, "L", 2)), "N×4×5×L"),
    "affine grid": (one_node("AffineGrid", ("N", 2, 3), [2, 1, 5, 6]), "2×5×6×2", "N == 2"),
    "regions": (
        one_node(
            "RoiAlign",
            ("N", 4, "H", "W"),
            ("L", 4),
            Fed(("L",), np.int64),
            output_height=7,
            output_width=7,
        ),
        "L×4×7×7",
    ),
    "STFT": (one_node("STFT", ("N", "W", 1), 2, weights(4)), "N×(W // 2 - 1)×3×2", "W >= 4"),
    "real DFT": (one_node("DFT", ("N", "W", 1), onesided=1), "N×(W // 2 + 1)×2"),
    "loss for each pixel": (
        one_node(
            "SoftmaxCrossEntropyLoss",
            ("N", 4, "H", "W"),
            Fed(("N", "H", "W"), np.int64),
            reduction="none",
        ),
        "N×H×W",
    ),
}

ERRORS = {
    "conv channels": (
        one_node("Conv", (1, 3, 8, 8), weights(8, 4, 3, 3)),
        Fault.CHANNELS,
        "expects 4 channels, but gets 3",
    ),
    "conv kernel": (
        one_node("Conv", (1, 4, 2), weights(8, 4, 3)),
        Fault.WINDOW,
        "has a kernel of 3 but its input is only 2 on axis 2",
    ),
    "matmul": (
        one_node("MatMul", ("N", 6), weights(4, 5)),
        Fault.MATMUL,
        "expects 4 features, but gets 6",
    ),
    "gemm before opset 29": (
        one_node("Gemm", (2, 3, 4), weights(4, 5)),
        Fault.SHAPE,
        "needs 2 axes, but gets 3 (2×3×4)",
    ),
    "einsum sizes": (
        one_node("Einsum", (2, 3), (4, 5), equation="ij,jk->ik"),
        Fault.MATMUL,
        "gets both 3 and 4 for axis j",
    ),
    "einsum rank": (
        one_node("Einsum", (2, 3, 4), equation="ij->j"),
        Fault.SHAPE,
        "labels input 0 ij, but gets 2×3×4",
    ),
    "instance norm": (
        one_node("InstanceNormalization", (1, 3, 8), weights(4), weights(4)),
        Fault.CHANNELS,
        "expects 4 channels, but gets 3",
    ),
    "layer norm": (
        one_node("LayerNormalization", ("N", 6), weights(4)),
        Fault.CHANNELS,
        "expects 4 features, but gets 6",
    ),
    "quantize": (
        one_node("QuantizeLinear", (1, 3), weights(4), weights(4, dtype=np.int8)),
        Fault.CHANNELS,
        "expects 4 channels, but gets 3",
    ),
    "LSTM features": (
        one_node("LSTM", (3, 1, 6), weights(1, 20, 4), weights(1, 20, 5), hidden_size=5),
        Fault.MATMUL,
        "expects 4 features, but gets 6",
    ),
    "RNN state": (
        one_node(
            "RNN",
            (3, 2, 4),
            weights(1, 5, 4),
            weights(1, 5, 5),
            None,
            None,
            (1, 3, 5),
            hidden_size=5,
        ),
        Fault.SHAPE,
        "needs an initial state of 1×2×5, but gets 1×3×5",
    ),
    "attention heads": (
        one_node("Attention", (1, 3, 5, 8), *[(1, 2, 5, 8)] * 2, opset=23),
        Fault.SHAPE,
        "cannot split 3 evenly into 2 groups of heads",
    ),
    "rotary table": (
        one_node("RotaryEmbedding", (1, 2, 2, 8), weights(9, 4), weights(9, 4), [[8, 9]], opset=23),
        Fault.SHAPE,
        "needs 10 positions, but its table has only 9",
    ),
    "grid batch": (
        one_node("GridSample", (2, 1, 4, 4), (1, 5, 5, 2)),
        Fault.SHAPE,
        "needs a grid of 2×?×?×2, but gets 1×5×5×2",
    ),
    "STFT frame": (
        one_node("STFT", (1, 3, 1), 2, weights(8)),
        Fault.WINDOW,
        "has a frame of 8 but its signal is only 3",
    ),
}


@named(SHAPES)
def test_shapes(case):
    check_shapes(*case)


@named(ERRORS)
def test_errors(case):
    check_error(*case)

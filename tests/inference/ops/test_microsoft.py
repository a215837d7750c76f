"""The operators that onnxruntime's quantizer and optimizers write."""

import numpy as np

from shapelint.inference import Fault
from tests.support.onnx_models import Fed, one_node, weights
from tests.support.operator_cases import check_error, check_shapes, named

SCALING = np.float32(1), np.uint8(0)


def quantized(*shape):
    return Fed(shape, np.uint8)


def tokens(*shape):
    return Fed(shape, np.int32)


def attention(*mask):
    operands = (2, 5, 8), weights(8, 24), weights(24), tokens(*mask)
    return one_node("com.microsoft:Attention", *operands, num_heads=2)


SHAPES = {
    "one mask cell for all": (attention(1, 1), "2×5×8"),
    "quantized add": (
        one_node(
            "com.microsoft:QLinearAdd",
            quantized("N", 1),
            *SCALING,
            quantized("L"),
            *SCALING,
            *SCALING,
        ),
        "N×L",
    ),
    "quantized concat": (
        one_node(
            "com.microsoft:QLinearConcat",
            *SCALING,
            quantized("N", 3),
            *SCALING,
            quantized("N", "L"),
            *SCALING,
            axis=1,
        ),
        "N×(L + 3)",
    ),
    "quantized pool with channels last": (
        one_node(
            "com.microsoft:QLinearAveragePool",
            quantized(1, 8, 8, 3),
            *SCALING,
            *SCALING,
            kernel_shape=[2, 2],
            strides=[2, 2],
            channels_last=1,
        ),
        "1×4×4×3",
    ),
    "quantized global pool": (
        one_node(
            "com.microsoft:QLinearGlobalAveragePool",
            quantized("N", 3, "H", "W"),
            *SCALING,
            *SCALING,
        ),
        "N×3×1×1",
    ),
    "quantized gemm": (
        one_node(
            "com.microsoft:QGemm",
            quantized("N", 4),
            *SCALING,
            weights(5, 4, dtype=np.uint8),
            *SCALING,
            transB=1,
        ),
        "N×5",
    ),
    "four-bit matmul": (
        one_node(
            "com.microsoft:MatMulNBits",
            ("N", "L", 32),
            weights(5, 2, 8, dtype=np.uint8),
            weights(5, 2),
            K=32,
            N=5,
            bits=4,
            block_size=16,
        ),
        "N×L×5",
    ),
    "four-bit gather": (
        one_node(
            "com.microsoft:GatherBlockQuantized",
            weights(9, 16, dtype=np.uint8),
            tokens("N", "L"),
            weights(9, 2),
            block_size=16,
        ),
        "N×L×32",
    ),
    "fused conv": (
        one_node("com.microsoft:FusedConv", ("N", 4, 8, 8), weights(5, 4, 3, 3), activation="Relu"),
        "N×5×6×6",
    ),
    "pool with channels last": (
        one_node("com.microsoft:NhwcMaxPool", quantized("N", 8, 8, 3), kernel_shape=[3, 3]),
        "N×6×6×3",
    ),
    "conv with channels last": (
        one_node("com.microsoft:NhwcConv", ("N", 8, 8, 4), weights(5, 3, 3, 4)),
        "N×6×6×5",
    ),
    "fused matmul": (
        one_node("com.microsoft:FusedMatMul", ("L", "N", 4), ("N", 5, 4), transBatchA=1, transB=1),
        "N×L×5",
    ),
    "bias and gelu": (one_node("com.microsoft:BiasGelu", ("N", "C"), weights(4)), "N×4", "C == 4"),
    "skip and norm": (
        one_node("com.microsoft:SkipLayerNormalization", ("N", "L", 4), (1, "L", 4), weights(4)),
        "N×L×4",
    ),
    "simplified norm": (
        one_node("SimplifiedLayerNormalization", ("N", "L", 4), weights(4)),
        "N×L×4",
    ),
    "embedding has a last position": (
        one_node(
            "com.microsoft:EmbedLayerNormalization",
            tokens("N", "L"),
            None,
            weights(9, 4),
            weights(16, 4),
            None,
            weights(4),
            weights(4),
            outputs=2,
        ),
        "N×L×4, N",
        "L <= 16",
    ),
    "attention with a cache": (
        one_node(
            "com.microsoft:Attention",
            ("N", "L", 8),
            weights(8, 24),
            weights(24),
            None,
            (2, "N", 2, "past", 4),
            num_heads=2,
            outputs=2,
        ),
        "N×L×8, 2×N×2×(L + past)×4",
    ),
    "cross attention": (
        one_node(
            "com.microsoft:MultiHeadAttention",
            ("N", "L", 8),
            ("N", "H", 8),
            ("N", "H", 6),
            num_heads=2,
        ),
        "N×L×6",
    ),
    "grouped queries": (
        one_node(
            "com.microsoft:GroupQueryAttention",
            (1, 6, 32),
            *[(1, 6, 16)] * 2,
            *[(1, 2, 3, 8)] * 2,
            np.int32([8]),
            np.int32(9),
            num_heads=4,
            kv_num_heads=2,
            outputs=3,
        ),
        "1×6×32, 1×2×9×8, 1×2×9×8",
    ),
    "grouped queries in a fixed cache": (
        one_node(
            "com.microsoft:GroupQueryAttention",
            (1, 6, 64),
            None,
            None,
            *[(1, 2, 20, 8)] * 2,
            np.int32([5]),
            np.int32(6),
            num_heads=4,
            kv_num_heads=2,
            outputs=3,
        ),
        "1×6×32, 1×2×20×8, 1×2×20×8",
    ),
    "rotary embedding": (
        one_node(
            "com.microsoft:RotaryEmbedding",
            ("N", "L", 16),
            Fed(("N", "L"), np.int64),
            weights(9, 4),
            weights(9, 4),
        ),
        "N×L×16",
        "L <= 9",
    ),
    "experts": (
        one_node("com.microsoft:MoE", ("L", 4), ("L", 2), weights(2, 8, 4), None, weights(2, 4, 8)),
        "L×4",
    ),
}

ERRORS = {
    "quantized mul": (
        one_node(
            "com.microsoft:QLinearMul", quantized(2, 3), *SCALING, quantized(4), *SCALING, *SCALING
        ),
        Fault.MERGE,
        "gets 2×3 and 4: 3 against 4 on axis 1",
    ),
    "four-bit matmul": (
        one_node(
            "com.microsoft:MatMulNBits",
            (1, 16),
            weights(5, 2, 8, dtype=np.uint8),
            weights(5, 2),
            K=32,
            N=5,
            bits=4,
            block_size=16,
        ),
        Fault.MATMUL,
        "expects 32 features, but gets 16",
    ),
    "residual": (
        one_node("com.microsoft:SkipLayerNormalization", (2, 5, 4), (2, 6, 4), weights(4)),
        Fault.MERGE,
        "needs a residual of ?×5×4, but gets 2×6×4",
    ),
    "past the position table": (
        one_node(
            "com.microsoft:EmbedLayerNormalization",
            tokens(1, 17),
            None,
            weights(9, 4),
            weights(16, 4),
            None,
            weights(4),
            weights(4),
            outputs=2,
        ),
        Fault.SHAPE,
        "needs 17 positions, but its table has only 16",
    ),
    "attention mask": (
        one_node(
            "com.microsoft:Attention",
            (2, 5, 8),
            weights(8, 24),
            weights(24),
            tokens(2, 6),
            num_heads=2,
        ),
        Fault.MERGE,
        "needs a mask of 2×5, but gets 2×6",
    ),
    "a quantized product's biases": (
        one_node(
            "com.microsoft:DynamicQuantizeMatMul",
            (2, 3),
            weights(3, 5, dtype=np.uint8),
            *SCALING,
            weights(4),
        ),
        Fault.MATMUL,
        "expects 5 biases, but gets 4",
    ),
    "an integer product's biases": (
        one_node(
            "com.microsoft:MatMulIntegerToFloat",
            quantized(2, 3),
            weights(3, 5, dtype=np.uint8),
            SCALING[0],
            *SCALING,
            SCALING[1],
            weights(1),
        ),
        Fault.MATMUL,
        "expects 5 biases, but gets 1",
    ),
    **{
        f"a mask of {mask}": (attention(*mask), Fault.MERGE, message)
        for mask, message in {
            (3, 1): "has a mask of 3×1 for a batch of 2",
            (2, 1, 4, 4): "has a mask of 2×1×4×4 for 5 keys",
            (2, 1, 1, 5): "needs a mask of 2×1×5×5, but gets 2×1×1×5",
            (2, 1, 1, 5, 5): "cannot take a mask of 5 axes",
        }.items()
    },
    **{
        f"a padding mask of {mask}": (
            one_node(
                "com.microsoft:MultiHeadAttention",
                *[(2, 5, 8)] * 3,
                weights(24),
                tokens(*mask),
                num_heads=2,
            ),
            Fault.MERGE,
            message,
        )
        for mask, message in {
            (4,): "has a mask of 4 for a batch of 2",
            (2, 1): "needs a mask of 2×5, but gets 2×1",
        }.items()
    },
    "keys and values": (
        one_node("com.microsoft:MultiHeadAttention", (1, 5, 8), (1, 6, 8), (1, 7, 8), num_heads=2),
        Fault.MATMUL,
        "expects 6 values, one per key, but gets 7",
    ),
}


@named(SHAPES)
def test_shapes(case):
    check_shapes(*case)


@named(ERRORS)
def test_errors(case):
    check_error(*case)

"""Operators that move, join, cut and pick values."""

import numpy as np

from shapelint.inference import Fault
from tests.support.onnx_models import Fed, floats, one_node, weights
from tests.support.operator_cases import check_error, check_shapes, named

SHAPES = {
    "a negative index": (one_node("OneHot", [-1, 1], [3], floats(0, 1), opset=11), "2×3"),
    "slice backward to the largest integer": (
        one_node("Slice", (5,), [-1], [2**63 - 1], [0], [-1]),
        "5",
    ),
    "broadcast": (one_node("Add", ("N", 1, "W"), ("H", 1)), "N×H×W"),
    "broadcast against weights": (
        one_node("Mul", ("N", "C"), weights(4)),
        "N×4",
        "C == 4 or C == 1",
    ),
    "concat": (one_node("Concat", ("N", "H"), ("N", "W"), axis=-1), "N×(H + W)"),
    "split evenly": (
        one_node("Split", ("N", "L"), axis=1, outputs=2, opset=13),
        "N×(L // 2), N×(L // 2)",
        "L % 2 == 0",
    ),
    "split with a short last part": (one_node("Split", (7,), num_outputs=3, outputs=3), "3, 3, 1"),
    "split with an empty last part": (one_node("Split", (4,), num_outputs=3, outputs=3), "2, 2, 0"),
    "reshape with 0 and -1": (one_node("Reshape", ("N", 4, "H", "W"), [0, -1]), "N×(4 * H * W)"),
    "reshape needs a multiple": (one_node("Reshape", ("W",), [-1, 3]), "(W // 3)×3", "W % 3 == 0"),
    "flatten": (one_node("Flatten", ("N", 4, "H", "W"), axis=2), "(4 * N)×(H * W)"),
    "squeeze by attribute": (one_node("Squeeze", ("N", 1, "L"), axes=[1], opset=11), "N×L"),
    "unsqueeze": (one_node("Unsqueeze", ("N", "L"), [0, -1]), "1×N×L×1"),
    "transpose": (one_node("Transpose", ("N", 4, "H", "W"), perm=[0, 2, 3, 1]), "N×H×W×4"),
    "expand": (one_node("Expand", ("L", 1), [2, 1, 5]), "2×L×5"),
    "tile": (one_node("Tile", ("N", "L"), [1, 3]), "N×(3 * L)"),
    "slice with a step": (one_node("Slice", ("L",), [0], [2**63 - 1], [0], [2]), "(L + 1) // 2"),
    "slice clamps its end": (one_node("Slice", ("L",), [0], [512]), "min(L, 512)"),
    "slice backward": (one_node("Slice", ("L",), [-1], [-(2**63)], [0], [-1]), "L"),
    "reflecting pad": (one_node("Pad", ("L",), [1, 3], mode="reflect"), "L + 4", "L >= 4"),
    "resize by a scale": (
        one_node("Resize", (1, 1, "H", "W"), None, floats(1, 1, 2, 0.5)),
        "1×1×(2 * H)×(W // 2)",
    ),
    "depth to space": (
        one_node("DepthToSpace", ("N", 4, "H", "W"), blocksize=2),
        "N×1×(2 * H)×(2 * W)",
    ),
    "space to depth": (
        one_node("SpaceToDepth", (1, 3, "H", 4), blocksize=2),
        "1×12×(H // 2)×2",
        "H % 2 == 0",
    ),
    "columns to image": (one_node("Col2Im", ("N", 12, 9), [4, 4], [2, 2]), "N×3×4×4"),
    "gather": (one_node("Gather", ("N", "L", 4), [0, 2], axis=1), "N×2×4", "L >= 3"),
    "gather tuples": (one_node("GatherND", (3, 4, 5), Fed(("L", 2), np.int64)), "L×5"),
    "scatter tuples": (one_node("ScatterND", ("L", 4), [[2]], (1, 4)), "L×4", "L >= 3"),
    "reduce": (one_node("ReduceMean", ("N", 4, "H", "W"), [2, 3], keepdims=0), "N×4"),
    "arg max": (one_node("ArgMax", ("N", "L"), axis=-1), "N×1"),
    "top k": (one_node("TopK", ("N", "L"), [5], outputs=2), "N×5, N×5", "L >= 5"),
    "nonzero": (one_node("NonZero", ("N", "L")), "2×nonzero_1"),
    "compress by known flags": (
        one_node("Compress", ("N", 3), np.array([True, False, True]), axis=1),
        "N×2",
    ),
    "unique": (one_node("Unique", ("N", "L"), outputs=4), "unique_1, unique_1, L * N, unique_1"),
    "suppression": (
        one_node("NonMaxSuppression", (1, "L", 4), (1, 3, "L")),
        "nonmaxsuppression_1×3",
    ),
    "one hot": (
        one_node("OneHot", Fed(("N", "L"), np.int64), floats(10), floats(0, 1), axis=1),
        "N×10×L",
    ),
    "crop or pad": (one_node("CenterCropPad", ("H", "W", 3), [9, 9], axes=[0, 1]), "9×9×3"),
    "random": (one_node("Multinomial", ("N", 10), sample_size=3), "N×3"),
    "determinant": (one_node("Det", ("N", 4, "C")), "N", "C == 4"),
}

ERRORS = {
    "a negative index before opset 11": (
        one_node("OneHot", [-1, 1], [3], floats(0, 1), opset=10),
        Fault.SHAPE,
        "has an index of -1, which needs opset 11",
    ),
    "broadcast": (
        one_node("Add", ("N", 3), ("N", 4)),
        Fault.MERGE,
        "gets N×3 and N×4: 3 against 4 on axis 1",
    ),
    "concat": (
        one_node("Concat", (1, 2, 7), (1, 2, 8), axis=1),
        Fault.MERGE,
        "gets 1×2×7 and 1×2×8: 7 against 8 on axis 2",
    ),
    "split": (
        one_node("Split", (7,), [3, 3], outputs=2),
        Fault.SHAPE,
        "splits an axis of 7 into parts of 3 + 3",
    ),
    "reshape": (
        one_node("Reshape", (2, 3, 4), [2, 5, -1]),
        Fault.RESHAPE,
        "cannot reshape 2×3×4 to 2×5×-1",
    ),
    "squeeze": (
        one_node("Squeeze", (2, 3), [1]),
        Fault.SHAPE,
        "squeezes axis 1 of 2×3, which is 3, not 1",
    ),
    "pad with nothing to copy": (
        one_node("Pad", (1,), [-1, 2], mode="edge"),
        Fault.PADDING,
        "pads axis 0 in edge mode, but has no cell there to copy",
    ),
    "upsample that shrinks": (
        one_node("Upsample", (1, 1, 4, 4), floats(1, 1, 0.5, 0.5), opset=9),
        Fault.SHAPE,
        "has a scale below 1, which needs Resize and opset 10",
    ),
    "depth to space": (
        one_node("DepthToSpace", (1, 6, 4, 4), blocksize=2),
        Fault.CHANNELS,
        "cannot split 6 evenly into 4 cells (2×2)",
    ),
    "gather": (
        one_node("Gather", (3, 4), [3]),
        Fault.SHAPE,
        "reads index 3 of axis 0, which has only 3 entries",
    ),
    "scatter updates": (
        one_node("ScatterND", (3, 4), [[2]], (1, 5)),
        Fault.SHAPE,
        "needs updates of 1×4, but gets 1×5",
    ),
    "scatter index": (
        one_node("ScatterElements", (3,), [4], (1,)),
        Fault.SHAPE,
        "reads index 4 of axis 0, which has only 3 entries",
    ),
    "top k": (
        one_node("TopK", (2, 3), [5], outputs=2),
        Fault.SHAPE,
        "takes the top 5 of axis 1, which has 3",
    ),
    "suppression": (
        one_node("NonMaxSuppression", (1, 5, 4), (1, 3, 6)),
        Fault.SHAPE,
        "needs scores of 1×?×5, but gets 1×3×6",
    ),
    "reverse": (
        one_node("ReverseSequence", (3, 2), [2, 4]),
        Fault.SHAPE,
        "reverses 4 steps, but has 3",
    ),
    "axis": (
        one_node("Softmax", (2, 3), axis=2),
        Fault.SHAPE,
        "names axis 2, but the tensor has only axes 0 to 1",
    ),
}


@named(SHAPES)
def test_shapes(case):
    check_shapes(*case)


@named(ERRORS)
def test_errors(case):
    check_error(*case)

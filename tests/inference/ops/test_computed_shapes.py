"""Shapes that the graph itself computes, in the ways that exporters write them."""

import numpy as np
import pytest
from onnx import TensorProto, numpy_helper

from tests.support.onnx_models import Builder, floats
from tests.support.operator_cases import check_shapes

END = 2**63 - 1


def width(add, x):
    return add("Gather", add("Shape", x), [1])


def pad_by(add, x, amount):
    return add("Pad", x, add("Concat", [0, 0, 0], amount, axis=0))


def flatten_keeping_the_batch(add, x):
    add("Reshape", x, add("Concat", add("Shape", x, end=1), [-1, 1], axis=0))


def same_padding_in_floats(add, x):
    real = add("Cast", width(add, x), to=TensorProto.FLOAT)
    covered = add("Mul", add("Ceil", add("Div", real, floats(4))), floats(4))
    pad_by(add, x, add("Cast", add("Sub", covered, real), to=TensorProto.INT64))


def pad_to_a_multiple(add, x):
    pad_by(add, x, add("Mod", add("Sub", [7], add("Mod", width(add, x), [7])), [7]))


def crop_back_after_padding(add, x):
    extra = add("Mod", add("Neg", width(add, x)), [3])
    is_whole = add("Cast", add("Equal", extra, [0]), to=TensorProto.INT64)
    end = add("Sub", add("Mul", is_whole, [2**31 - 1]), extra)
    add("Slice", pad_by(add, x, extra), [0], end, [1])


def roll_after_padding(add, x):
    padded = add("Pad", x, [0, 2, 0, 2])
    cut = add("Mod", [-3], width(add, padded))
    parts = add("Slice", padded, cut, [END], [1]), add("Slice", padded, [0], cut, [1])
    add("Concat", *parts, axis=1)


def expand_with_minus_one(add, x):
    target = add("Concat", [3, -1], width(add, x), axis=0)
    add("Expand", x, add("Where", add("Equal", target, [-1]), [1, 1, 1], target))


def positions_into_a_table(add, x):
    add("Gather", np.ones((16, 4), np.float32), add("Range", 0, add("Squeeze", width(add, x)), 1))


def arange_as_nonzero_ones(add, x):
    add(
        "NonZero",
        add("ConstantOfShape", width(add, x), value=numpy_helper.from_array(np.array([1]))),
    )


def shape_with_one_size_replaced(add, x):
    add("ConstantOfShape", add("ScatterND", add("Shape", x), [[0]], [5]))


def shape_with_sizes_swapped(add, x):
    add("ConstantOfShape", add("ScatterElements", [0, 0], [1, 0], add("Shape", x)))


def shape_gathered_by_tuples(add, x):
    add("ConstantOfShape", add("GatherND", add("Shape", x), [[1], [-1]]))


def shape_gathered_by_elements(add, x):
    add("ConstantOfShape", add("GatherElements", add("Shape", x), [1, 0]))


def running_total(add, x):
    add("ConstantOfShape", add("CumSum", add("Shape", x), 0))


def rows_summed(add, x):
    rows = add("Reshape", add("Concat", add("Shape", x), [1, 2], axis=0), [2, 2])
    add("ConstantOfShape", add("ReduceSum", rows, [0], keepdims=0))


def floor_division_by_signs(add, x):
    size = width(add, x)
    is_negative = add("Xor", add("Less", add("Sign", size), [0]), np.array([False]))
    rounding = add("Cast", is_negative, to=TensorProto.INT64)
    add("ConstantOfShape", add("Sub", add("Div", size, [3]), rounding))


def shape_compressed(add, x):
    add("ConstantOfShape", add("Compress", add("Shape", x), np.array([False, True])))


def axes_found_by_nonzero(add, x):
    add("ReduceSum", x, add("Reshape", add("NonZero", [0, 1]), [-1]))


def sizes_sorted(add, x):
    add("Tile", x, add("TopK", [2, 9, 3], [2], outputs=2))


def item_of_a_list(add, x):
    items = add("SequenceConstruct", x, add("Transpose", x))
    add("SequenceAt", add("SequenceErase", add("SequenceInsert", items, x, 0), 1), -1)


def list_joined(add, x):
    add("ConcatFromSequence", add("SequenceConstruct", x, add("Tile", x, [1, 2])), axis=1)


def columns_restacked(add, x):
    add("ConcatFromSequence", add("SplitToSequence", x, axis=1, keepdims=0), axis=0, new_axis=1)


def chunks_counted(add, x):
    count = add("SequenceLength", add("SplitToSequence", x, 5, axis=1))
    add("ConstantOfShape", add("Unsqueeze", count, [0]))


def optional_unwrapped(add, x):
    add("Relu", add("OptionalGetElement", add("Optional", x)))


CASES = {
    flatten_keeping_the_batch: ("N×W×1",),
    same_padding_in_floats: ("N×(4 * ((W + 3) // 4))",),
    pad_to_a_multiple: ("N×(7 * ((W + 6) // 7))",),
    crop_back_after_padding: ("N×W",),
    roll_after_padding: ("N×(W + 4)",),
    expand_with_minus_one: ("3×N×W",),
    positions_into_a_table: ("W×4", "W <= 16"),
    arange_as_nonzero_ones: ("1×W",),
    shape_with_one_size_replaced: ("5×W",),
    shape_with_sizes_swapped: ("W×N",),
    shape_gathered_by_tuples: ("W×W",),
    shape_gathered_by_elements: ("W×N",),
    running_total: ("N×(N + W)",),
    rows_summed: ("(N + 1)×(W + 2)",),
    floor_division_by_signs: ("W // 3",),
    shape_compressed: ("W",),
    axes_found_by_nonzero: ("N×1",),
    sizes_sorted: ("(9 * N)×(3 * W)",),
    item_of_a_list: ("W×N",),
    list_joined: ("N×(3 * W)",),
    columns_restacked: ("W×N",),
    chunks_counted: ("(W + 4) // 5",),
    optional_unwrapped: ("N×W",),
}


@pytest.mark.parametrize("write", CASES)
def test_computed_shape(write):
    builder = Builder()
    write(builder.add, builder.operand(("N", "W")))
    check_shapes(builder.model(), *CASES[write])

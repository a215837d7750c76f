"""TensorFlow Lite's built-in operators: their names and their options."""

from __future__ import annotations

from .schema import Table

# In the order of their codes.
_NAMES = """
    ADD AVERAGE_POOL_2D CONCATENATION CONV_2D DEPTHWISE_CONV_2D DEPTH_TO_SPACE DEQUANTIZE
    EMBEDDING_LOOKUP FLOOR FULLY_CONNECTED HASHTABLE_LOOKUP L2_NORMALIZATION L2_POOL_2D
    LOCAL_RESPONSE_NORMALIZATION LOGISTIC LSH_PROJECTION LSTM MAX_POOL_2D MUL RELU RELU_N1_TO_1
    RELU6 RESHAPE RESIZE_BILINEAR RNN SOFTMAX SPACE_TO_DEPTH SVDF TANH CONCAT_EMBEDDINGS SKIP_GRAM
    CALL CUSTOM EMBEDDING_LOOKUP_SPARSE PAD UNIDIRECTIONAL_SEQUENCE_RNN GATHER BATCH_TO_SPACE_ND
    SPACE_TO_BATCH_ND TRANSPOSE MEAN SUB DIV SQUEEZE UNIDIRECTIONAL_SEQUENCE_LSTM STRIDED_SLICE
    BIDIRECTIONAL_SEQUENCE_RNN EXP TOPK_V2 SPLIT LOG_SOFTMAX DELEGATE BIDIRECTIONAL_SEQUENCE_LSTM
    CAST PRELU MAXIMUM ARG_MAX MINIMUM LESS NEG PADV2 GREATER GREATER_EQUAL LESS_EQUAL SELECT SLICE
    SIN TRANSPOSE_CONV SPARSE_TO_DENSE TILE EXPAND_DIMS EQUAL NOT_EQUAL LOG SUM SQRT RSQRT SHAPE POW
    ARG_MIN FAKE_QUANT REDUCE_PROD REDUCE_MAX PACK LOGICAL_OR ONE_HOT LOGICAL_AND LOGICAL_NOT UNPACK
    REDUCE_MIN FLOOR_DIV REDUCE_ANY SQUARE ZEROS_LIKE FILL FLOOR_MOD RANGE RESIZE_NEAREST_NEIGHBOR
    LEAKY_RELU SQUARED_DIFFERENCE MIRROR_PAD ABS SPLIT_V UNIQUE CEIL REVERSE_V2 ADD_N GATHER_ND COS
    WHERE RANK ELU REVERSE_SEQUENCE MATRIX_DIAG QUANTIZE MATRIX_SET_DIAG ROUND HARD_SWISH IF WHILE
    NON_MAX_SUPPRESSION_V4 NON_MAX_SUPPRESSION_V5 SCATTER_ND SELECT_V2 DENSIFY SEGMENT_SUM
    BATCH_MATMUL PLACEHOLDER_FOR_GREATER_OP_CODES CUMSUM CALL_ONCE BROADCAST_TO RFFT2D CONV_3D IMAG
    REAL COMPLEX_ABS HASHTABLE HASHTABLE_FIND HASHTABLE_IMPORT HASHTABLE_SIZE REDUCE_ALL
    CONV_3D_TRANSPOSE VAR_HANDLE READ_VARIABLE ASSIGN_VARIABLE BROADCAST_ARGS RANDOM_STANDARD_NORMAL
    BUCKETIZE RANDOM_UNIFORM MULTINOMIAL GELU DYNAMIC_UPDATE_SLICE RELU_0_TO_1 UNSORTED_SEGMENT_PROD
    UNSORTED_SEGMENT_MAX UNSORTED_SEGMENT_SUM ATAN2 UNSORTED_SEGMENT_MIN SIGN BITCAST BITWISE_XOR
    RIGHT_SHIFT STABLEHLO_LOGISTIC STABLEHLO_ADD STABLEHLO_DIVIDE STABLEHLO_MULTIPLY
    STABLEHLO_MAXIMUM STABLEHLO_RESHAPE STABLEHLO_CLAMP STABLEHLO_CONCATENATE
    STABLEHLO_BROADCAST_IN_DIM STABLEHLO_CONVOLUTION STABLEHLO_SLICE STABLEHLO_CUSTOM_CALL
    STABLEHLO_REDUCE STABLEHLO_ABS STABLEHLO_AND STABLEHLO_COSINE STABLEHLO_EXPONENTIAL
    STABLEHLO_FLOOR STABLEHLO_LOG STABLEHLO_MINIMUM STABLEHLO_NEGATE STABLEHLO_OR STABLEHLO_POWER
    STABLEHLO_REMAINDER STABLEHLO_RSQRT STABLEHLO_SELECT STABLEHLO_SUBTRACT STABLEHLO_TANH
    STABLEHLO_SCATTER STABLEHLO_COMPARE STABLEHLO_CONVERT STABLEHLO_DYNAMIC_SLICE
    STABLEHLO_DYNAMIC_UPDATE_SLICE STABLEHLO_PAD STABLEHLO_IOTA STABLEHLO_DOT_GENERAL
    STABLEHLO_REDUCE_WINDOW STABLEHLO_SORT STABLEHLO_WHILE STABLEHLO_GATHER STABLEHLO_TRANSPOSE
    DILATE STABLEHLO_RNG_BIT_GENERATOR REDUCE_WINDOW STABLEHLO_COMPOSITE STABLEHLO_SHIFT_LEFT
    STABLEHLO_CBRT STABLEHLO_CASE
"""
NAMES = _NAMES.split()

# Those that are a raw operator with the same inputs, where its name is not theirs in camel case.
RAW_NAMES = {
    "ADD": "AddV2",
    "BATCH_MATMUL": "BatchMatMulV2",
    "BATCH_TO_SPACE_ND": "BatchToSpaceND",
    "DENSIFY": "Identity",
    "DYNAMIC_UPDATE_SLICE": "XlaDynamicUpdateSlice",
    "FAKE_QUANT": "FakeQuantWithMinMaxArgs",
    "LOCAL_RESPONSE_NORMALIZATION": "LRN",
    "LOGISTIC": "Sigmoid",
    "PADV2": "PadV2",
    "QUANTIZE": "Cast",
    "REDUCE_ALL": "All",
    "REDUCE_ANY": "Any",
    "REDUCE_MAX": "Max",
    "REDUCE_MIN": "Min",
    "REDUCE_PROD": "Prod",
    "RFFT2D": "RFFT2D",
    "SPACE_TO_BATCH_ND": "SpaceToBatchND",
    "TOPK_V2": "TopKV2",
    "STABLEHLO_CONVERT": "Cast",
    "STABLEHLO_DIVIDE": "Div",
    "STABLEHLO_MULTIPLY": "Mul",
    "STABLEHLO_POWER": "Pow",
    "STABLEHLO_REMAINDER": "Mod",
    "STABLEHLO_SUBTRACT": "Sub",
    "STABLEHLO_AND": "BitwiseAnd",
    "STABLEHLO_OR": "BitwiseOr",
    "STABLEHLO_SHIFT_LEFT": "LeftShift",
}

_STRIDES = "padding:b stride_w stride_h"
_POOL = f"{_STRIDES} filter_width filter_height activation:b"
# The fields of each one's options in slot order, as `name:type=default`. A type is as `struct`
# writes it, or `v` for a vector or `s` for text; by default it is a 32-bit integer.
_OPTIONS = {
    "ADD SUB MUL DIV L2_NORMALIZATION RNN LSTM": "activation:b",
    "AVERAGE_POOL_2D MAX_POOL_2D L2_POOL_2D": _POOL,
    "BATCH_MATMUL": "adj_x:? adj_y:?",
    "BIDIRECTIONAL_SEQUENCE_LSTM": "activation:b _ _ merge_outputs:? time_major:?=1",
    "BIDIRECTIONAL_SEQUENCE_RNN": "time_major:? activation:b merge_outputs:?",
    "CALL CALL_ONCE": "subgraph",
    "CONCATENATION": "axis activation:b",
    "CONV_2D": f"{_STRIDES} activation:b dilation_w=1 dilation_h=1",
    "CONV_3D CONV_3D_TRANSPOSE": "padding:b stride_d stride_w stride_h activation:b "
    "dilation_d=1 dilation_w=1 dilation_h=1",
    "DEPTHWISE_CONV_2D": f"{_STRIDES} _ activation:b dilation_w=1 dilation_h=1",
    "DEPTH_TO_SPACE SPACE_TO_DEPTH": "block_size",
    "FULLY_CONNECTED": "activation:b _ keep_num_dims:?",
    "GATHER": "axis batch_dims",
    "IF": "then_subgraph else_subgraph",
    "LSH_PROJECTION": "type:b",
    "MEAN SUM REDUCE_ALL REDUCE_ANY REDUCE_MAX REDUCE_MIN REDUCE_PROD": "keep_dims:?",
    "MIRROR_PAD": "mode:b",
    "ONE_HOT": "axis",
    "PACK": "_ axis",
    "RESHAPE": "new_shape:v",
    "SPLIT SPLIT_V": "num_split",
    "SQUEEZE": "squeeze_dims:v",
    "STABLEHLO_COMPOSITE": "_ subgraph",
    "STRIDED_SLICE": "begin_mask end_mask ellipsis_mask new_axis_mask shrink_axis_mask offset:?",
    "SVDF": "rank activation:b",
    "TRANSPOSE_CONV": f"{_STRIDES} activation:b",
    "UNIDIRECTIONAL_SEQUENCE_LSTM": "activation:b _ _ time_major:?",
    "UNIDIRECTIONAL_SEQUENCE_RNN": "time_major:? activation:b",
    "UNPACK": "num axis",
    "VAR_HANDLE": "container:s shared_name:s",
    "WHILE": "cond_subgraph body_subgraph",
}
_FIELDS = {name: fields.split() for names, fields in _OPTIONS.items() for name in names.split()}
_ENUMS = {
    "activation": (None, "relu", "relu_n1_to_1", "relu6", "tanh", "sign_bit"),
    "mode": ("reflect", "symmetric"),
    "padding": ("same", "valid"),
}


def read_options(name: str, table: Table | None) -> dict[str, object]:
    options: dict[str, object] = {}
    for slot, field in enumerate(_FIELDS.get(name, ())):
        field, _, default = field.partition("=")
        key, _, kind = field.partition(":")
        if kind in ("v", "s"):
            options[key] = table and (table.integers if kind == "v" else table.text)(slot)
        elif key != "_":
            number = int(default or 0)
            number = table.number(slot, kind or "i", number) if table else number
            options[key] = _ENUMS[key][number] if key in _ENUMS else number
    return options

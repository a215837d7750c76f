"""Lowering TensorFlow Lite's operators. Most are one of TensorFlow's raw operators."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from shapelint.frameworks.layers.layer import Call, Lowering, Tensors
from shapelint.frameworks.tensorflow.raw_ops import RAW_OPS
from shapelint.frameworks.tensorflow.raw_ops.patterns import by_pattern
from shapelint.frameworks.tensorflow.raw_ops.table import (
    RawOp,
    count,
    flag,
    integer,
    integers,
    literal,
)

from .builtins import RAW_NAMES

_OWN: dict[str, RawOp] = {}
_WINDOWS = {
    "AVERAGE_POOL_2D": "AvgPool",
    "CONV_2D": "Conv2D",
    "CONV_3D": "Conv3D",
    "CONV_3D_TRANSPOSE": "Conv3DBackpropInputV2",
    "DEPTHWISE_CONV_2D": "DepthwiseConv2dNative",
    "L2_POOL_2D": "AvgPool",
    "MAX_POOL_2D": "MaxPool",
    "TRANSPOSE_CONV": "Conv2DBackpropInput",
}
_PATTERNS = {
    "HASHTABLE HASHTABLE_SIZE": "- -> 1",
    "VAR_HANDLE": "- ->",
    "HASHTABLE_FIND": "-, *keys -> *keys",
    "HASHTABLE_LOOKUP": "lookups, keys, keys *rest -> lookups *rest, lookups",
    "NON_MAX_SUPPRESSION_V4": "boxes 4, boxes, =most -> most,",
    "NON_MAX_SUPPRESSION_V5": "boxes 4, boxes, =most -> most, most,",
    "SKIP_GRAM": "- -> ?grams",
    "STABLEHLO_CLAMP STABLEHLO_SELECT": "-, *any -> *any",
    "STABLEHLO_COMPARE": "*any, *any -> *any",
}


def find_operator(name: str) -> RawOp | None:
    camel_case = name.removeprefix("STABLEHLO_").title().replace("_", "")
    is_plain = not name.startswith("STABLEHLO_") or camel_case in (
        "Abs",
        "Add",
        "Maximum",
        "Minimum",
    )
    return _OWN.get(name) or RAW_OPS.get(RAW_NAMES.get(name, camel_case if is_plain else ""))


def operator(names: str, inputs: int = 1) -> Callable[[Lowering], Lowering]:
    def register(lower: Lowering) -> Lowering:
        _OWN.update(dict.fromkeys(names.split(), RawOp(lower, inputs)))
        return lower

    return register


def _slide(name: str, call: Call) -> Tensors:
    options, axes = call.layer.arguments, "dhw" if "3D" in name else "hw"
    attributes = {
        "strides": [1, *(options.get(f"stride_{axis}") for axis in axes), 1],
        "dilations": [1, *(options.get(f"dilation_{axis}", 1) for axis in axes), 1],
        "ksize": [1, options.get("filter_height"), options.get("filter_width"), 1],
        "filters_first": "3D" not in name,
        "checks_output": "3D" in name,  # in 2-D it pads or crops to whatever shape is stated
    }
    layer = call.layer._replace(arguments={**options, **attributes})
    return RAW_OPS[_WINDOWS[name]].lower(call.wrapping(layer))


for _name, _raw in _WINDOWS.items():
    operator(_name, RAW_OPS[_raw].inputs)(partial(_slide, _name))
for _names, _pattern in _PATTERNS.items():
    operator(_names, 0)(partial(by_pattern, _pattern))


@operator(
    "GELU HARD_SWISH L2_NORMALIZATION RELU_0_TO_1 RELU_N1_TO_1 STABLEHLO_CBRT STABLEHLO_COSINE "
    "STABLEHLO_DYNAMIC_UPDATE_SLICE STABLEHLO_EXPONENTIAL STABLEHLO_FLOOR STABLEHLO_LOG "
    "STABLEHLO_LOGISTIC STABLEHLO_NEGATE STABLEHLO_RSQRT STABLEHLO_SCATTER STABLEHLO_TANH"
)
def elementwise(call: Call) -> Tensors:
    return call.emit("Elementwise", call.inputs[:1])


@operator("PRELU", 2)
def prelu(call: Call) -> Tensors:
    return call.emit("PRelu", domain="")


@operator("CONCATENATION")
def concatenate(call: Call) -> Tensors:
    return call.emit("Concat", domain="", axis=integer(call, "axis"))


@operator("RESHAPE")
def reshape(call: Call) -> Tensors:
    """Old files state the shape in the options, where [0] stands for a scalar's."""
    source, target, *_ = *call.inputs, ""
    stated = call.builder.constants.get(target)
    if not target or (stated and len(stated.shape) != 1):
        sizes = integers(call, "new_shape", ())
        target = literal(call, () if sizes == (0,) else sizes)
    return call.emit("Reshape", [source, target], domain="", allowzero=1)


@operator("FULLY_CONNECTED", 2)
def fully_connected(call: Call) -> Tensors:
    inputs = call.inputs
    if not flag(call, "keep_num_dims"):
        inputs = (*call.piece(inputs[:2]).emit("Rows"), *inputs[1:])
    return call.emit("MatrixProduct", inputs, transposes=(False, True))


@operator("EMBEDDING_LOOKUP", 2)
def embedding(call: Call) -> Tensors:
    return call.emit("Gather", call.inputs[1::-1], domain="")


@operator("EMBEDDING_LOOKUP_SPARSE", 5)
def sparse_embedding(call: Call) -> Tensors:
    return by_pattern("-, -, =*leading _, -, _ *rest -> *leading *rest", call)


@operator("LSH_PROJECTION", 2)
def hash_projection(call: Call) -> Tensors:
    hashes, is_sparse = _recorded(call, 0, 0), integer(call, "type") == 1
    return by_pattern(f"- -> {hashes if is_sparse else hashes * _recorded(call, 0, 1)}", call)


def _recorded(call: Call, index: int, axis: int) -> int:
    """A size of one of the weights."""
    return call.built_size(axis, index) or call.fail(f"input {index} has no recorded shape")


def _recur(call: Call, op: str, cell: tuple[int, ...], weights: int, states: Tensors) -> Tensors:
    """Its states are variables, which fix the batch."""
    return call.emit(
        op,
        [call.inputs[0], *states],
        cells=(cell,),
        in_features=_recorded(call, weights, 1),
        directions=1,
        batch_first=not flag(call, "time_major"),
        returns_sequences=True,
    )


def _lstm(op: str, call: Call, weights: int = 4, states: int = 18) -> Tensors:
    """The output gate's are the weights that every variant has."""
    cell = 4, _recorded(call, weights, 0), _recorded(call, weights + 4, 1), 1
    return _recur(call, op, cell, weights, call.inputs[states : states + 2])


def _rnn(op: str, call: Call, weights: int = 1, states: int = 4) -> Tensors:
    units = _recorded(call, weights, 0)
    return _recur(call, op, (1, units, units, 1), weights, call.inputs[states : states + 1])


def _both_ways(lower: Callable[..., Tensors], inputs: list[tuple[int, int]], call: Call) -> Tensors:
    ways = tuple(lower("Recurrent", call.piece(), *each)[0] for each in inputs)
    if flag(call, "merge_outputs"):
        return call.emit("Concat", ways, domain="", axis=-1)
    return call.expose(ways)


operator("UNIDIRECTIONAL_SEQUENCE_LSTM", 20)(partial(_lstm, "Recurrent"))
operator("UNIDIRECTIONAL_SEQUENCE_RNN", 5)(partial(_rnn, "Recurrent"))
operator("RNN", 5)(partial(_rnn, "RecurrentStep"))
operator("BIDIRECTIONAL_SEQUENCE_LSTM", 39)(partial(_both_ways, _lstm, [(4, 35), (21, 37)]))
operator("BIDIRECTIONAL_SEQUENCE_RNN", 9)(partial(_both_ways, _rnn, [(1, 4), (5, 8)]))


@operator("LSTM", 5)
def lstm_step(call: Call) -> Tensors:
    """The basic kernel takes five inputs, and gives its two states and two scratch tensors."""
    if len(call.inputs) > 5:
        return _lstm("RecurrentStep", call)
    reads = "samples _, samples units, gates joined, -, samples units"
    writes = "samples units, samples units, samples joined, samples gates"
    return by_pattern(f"{reads} -> {writes}", call, "RecurrentPattern")


@operator("SVDF", 5)
def svdf(call: Call) -> Tensors:
    units = _recorded(call, 1, 0) // count(call, "rank")
    pattern = f"samples features, _ features, -, -, samples _ -> samples {units}"
    return by_pattern(pattern, call, "RecurrentPattern")


@operator("TFLite_Detection_PostProcess", 3)
def detection(call: Call) -> Tensors:
    kept = count(call, "max_detections") * count(call, "max_classes_per_detection", 1)
    writes = f"1 {kept} 4, 1 {kept}, 1 {kept}, 1"
    return by_pattern(f"1 boxes _, 1 boxes _, boxes 4 -> {writes}", call)

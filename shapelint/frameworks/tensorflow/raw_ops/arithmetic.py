"""Operators that compute: cell by cell, along axes, and as matrices."""

from __future__ import annotations

from functools import partial

from shapelint.frameworks.layers.layer import Call, Tensors
from shapelint.graph import DType
from shapelint.graph.dtype import numbered

from .table import emit_along, flag, integer, literal, raw_op, step, text

# By the ONNX operator that they become, which follows small values such as the sizes in a shape.
_UNARY = {
    "Abs": "Abs",
    "Ceil": "Ceil",
    "Floor": "Floor",
    "Identity": "Identity RefIdentity StopGradient PreventGradient Snapshot CheckNumerics "
    "DeepCopy EnsureShape Print ReadVariableOp PlaceholderWithDefault Enter RefEnter LoopCond "
    "NextIteration GuaranteeConst DebugIdentityV2",
    "IsNaN": "IsNan IsInf IsFinite",
    "Neg": "Neg",
    "Not": "LogicalNot",
    "Reciprocal": "Reciprocal Inv",
    "Relu": "Relu",
    "Round": "Round Rint",
    "Sigmoid": "Sigmoid",
    "Sign": "Sign",
    "Softmax": "Softmax",
    "Sqrt": "Sqrt",
    "Tanh": "Tanh",
}
_BINARY = {
    "Add": "Add AddV2",
    "And": "LogicalAnd",
    "Div": "Div RealDiv TruncateDiv",
    "Equal": "Equal",
    "Greater": "Greater",
    "GreaterOrEqual": "GreaterEqual",
    "Less": "Less",
    "LessOrEqual": "LessEqual",
    "Max": "Maximum",
    "Min": "Minimum",
    "Mod": "FloorMod",
    "Mul": "Mul",
    "Or": "LogicalOr",
    "Pow": "Pow",
    "Sub": "Sub",
    # What remains only broadcasts: bits as BitwiseXor does, and arithmetic as Mean does.
    "BitwiseXor": "BitwiseAnd BitwiseOr BitwiseXor LeftShift RightShift",
    "Mean": "SquaredDifference Atan2 DivNoNan MulNoNan Xlogy Xlog1py Xdivy Igamma Igammac Zeta "
    "Polygamma NextAfter Complex",
}
_REDUCTIONS = {
    "ReduceL2": "EuclideanNorm",
    "ReduceMax": "Max",
    "ReduceMean": "Mean",
    "ReduceMin": "Min",
    "ReduceProd": "Prod",
    "ReduceSum": "Sum",
}


def _onnx(op: str, inputs: int, call: Call) -> Tensors:
    return call.emit(op, call.inputs[:inputs], domain="")


def _reduce(op: str, call: Call) -> Tensors:
    keepdims = flag(call, "keep_dims")
    return call.emit(op, call.inputs[:2], domain="", keepdims=keepdims, noop_with_empty_axes=True)


for _inputs, _table in enumerate([_UNARY, _BINARY, {"Where": "SelectV2"}], 1):
    for _op, _names in _table.items():
        raw_op(_names, _inputs)(partial(_onnx, _op, _inputs))
for _op, _names in _REDUCTIONS.items():
    raw_op(_names, 2)(partial(_reduce, _op))


@raw_op(
    "Acos Acosh AdjustContrast AdjustContrastv2 AdjustHue AdjustSaturation Asin Asinh Assign "
    "AssignAdd AssignSub Atan Atanh Cholesky ClipByValue Conj Cos Cosh Cumprod Cumsum "
    "CumulativeLogsumexp Digamma Elu Erf Erfc Erfinv Exp Expm1 FakeQuantWithMinMaxArgs "
    "FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel FFT FFT2D FFT3D HSVToRGB IFFT "
    "IFFT2D IFFT3D InplaceAdd InplaceSub InplaceUpdate Invert InvertPermutation LeakyRelu Lgamma "
    "Log Log1p LogSoftmax LRN MatrixBandPart MatrixInverse MatrixSetDiag MatrixSetDiagV2 "
    "MatrixSetDiagV3 Ndtri QuantizeAndDequantizeV2 QuantizeAndDequantizeV3 "
    "QuantizeAndDequantizeV4 RandomShuffle RegexReplace Relu6 Reverse ReverseSequence ReverseV2 "
    "RGBToHSV Roll Rsqrt ScatterAdd ScatterNdUpdate ScatterUpdate Selu Sin Sinh Softplus Softsign "
    "StaticRegexReplace StringLower StringStrip StringUpper Substr Tan TensorScatterAdd "
    "TensorScatterMax TensorScatterMin TensorScatterSub TensorScatterUpdate "
    "TensorStridedSliceUpdate XlaDynamicUpdateSlice"
)
def elementwise(call: Call) -> Tensors:
    return call.emit("Elementwise", call.inputs[:1])


@raw_op("Square")
def square(call: Call) -> Tensors:
    return call.emit("Mul", call.inputs[:1] * 2, domain="")


@raw_op("Cast Dequantize")
def cast(call: Call) -> Tensors:
    return call.emit("Cast", call.inputs[:1], domain="", to=numbered(integer(call, "DstT", 0)))


@raw_op("NotEqual", 2)
def not_equal(call: Call) -> Tensors:
    return call.emit("Not", [step(call, "Equal", *call.inputs[:2])], domain="")


@raw_op("Mod TruncateMod", 2)
def truncated_remainder(call: Call) -> Tensors:
    return call.emit("Mod", domain="", fmod=True)


@raw_op("FloorDiv", 2)
def floor_divide(call: Call) -> Tensors:
    """ONNX's Div rounds integers toward zero, so they are divided as reals."""
    reals = [step(call, "Cast", each, to=DType.DOUBLE) for each in call.inputs[:2]]
    whole = step(call, "Floor", step(call, "Div", *reals))
    return call.emit("CastLike", [whole, call.inputs[0]], domain="")


@raw_op("AddN AccumulateNV2")
def add_all(call: Call) -> Tensors:
    return call.emit("Merge", is_exact=True, operation="sum")


@raw_op("Select", 3)
def select(call: Call) -> Tensors:
    return call.emit("Select")


def _reduce_truths(op: str, call: Call) -> Tensors:
    numbers = step(call, "Cast", call.inputs[0], to=DType.INT64)
    folded = _reduce(op, call.piece([numbers, call.inputs[1]]))
    return call.emit("Greater", [*folded, literal(call, 0)], domain="")


raw_op("All", 2)(partial(_reduce_truths, "ReduceMin"))
raw_op("Any", 2)(partial(_reduce_truths, "ReduceMax"))


@raw_op("ArgMax ArgMin", 2)
def position_of_extreme(call: Call) -> Tensors:
    return emit_along(call, "ArgMax", call.inputs[:1], call.inputs[1], keepdims=False)


@raw_op("TopKV2 TopK", outputs="values indices")
def top_k(call: Call) -> Tensors:
    count = call.inputs[1:2] or [literal(call, integer(call, "k"))]
    return call.emit("TopK", [call.inputs[0], *count], outputs=2, domain="")


@raw_op("MatMul _FusedMatMul", 2)
def matmul(call: Call) -> Tensors:
    transposes = flag(call, "transpose_a"), flag(call, "transpose_b")
    return call.emit("MatrixProduct", transposes=transposes, rank=2)


@raw_op("BatchMatMul BatchMatMulV2 BatchMatMulV3", 2)
def batch_matmul(call: Call) -> Tensors:
    return call.emit("MatrixProduct", transposes=(flag(call, "adj_x"), flag(call, "adj_y")))


@raw_op("Einsum")
def einsum(call: Call) -> Tensors:
    return call.emit("Einsum", domain="", equation=text(call, "equation"))


@raw_op("Assert")
def assertion(call: Call) -> Tensors:
    return call.emit("Assert", call.inputs[:1], outputs=0)

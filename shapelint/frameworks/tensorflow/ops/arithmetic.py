"""Functions that compute: cell by cell, or along axes."""

from __future__ import annotations

from functools import partial

from shapelint.frameworks.layers.kinds import ANYTHING, dtype_named
from shapelint.frameworks.layers.layer import Call, Tensors
from shapelint.frameworks.layers.parameters import Parameter
from shapelint.graph import dtype as types
from shapelint.tracing.builder import Operand

from ..raw_ops import RAW_OPS
from ..raw_ops.table import step
from .table import AXES, AXIS, KEEPDIMS, X, Y, each_operand, function, operands, tensor_of

DTYPE = Parameter(ANYTHING, "dtype")
CONDITION = Parameter(ANYTHING, "condition")
IF_TRUE = Parameter(ANYTHING, "x1 x")
FRACTION = Parameter(ANYTHING, "q")
TOP = Parameter(ANYTHING, "k")
CLASSES = Parameter(ANYTHING, "num_classes depth maxlen")

# These become the ONNX operators that follow small integers, as the sizes in a shape are.
_UNARY = {
    "Abs": ("Abs Absolute Fabs", "abs"),
    "Ceil": ("Ceil", "ceil"),
    "Floor": ("Floor", "floor"),
    "Identity": (
        "Copy StopGradient Positive",
        "identity stop_gradient convert_to_tensor ensure_shape",
    ),
    "Neg": ("Negative", "negative"),
    "Sqrt": ("Sqrt", "sqrt"),
    "Shape": ("", "shape"),
    "Size": ("Size", "size"),
}
_BINARY = {
    "Add": ("Add", "add"),
    "Sub": ("Subtract", "subtract"),
    "Mul": ("Multiply", "multiply scalar_mul"),
    "Max": ("Maximum", "maximum"),
    "Min": ("Minimum", "minimum"),
    "Mod": ("Mod", "floormod mod"),
    "Pow": ("Power", "pow"),
    "Equal": ("Equal", "equal"),
    "Greater": ("Greater", "greater"),
    "GreaterOrEqual": ("GreaterEqual", "greater_equal"),
    "Less": ("Less", "less"),
    "LessOrEqual": ("LessEqual", "less_equal"),
    # What remains only broadcasts: a test as BitwiseXor does, and arithmetic as Mean does.
    "BitwiseXor": (
        "NotEqual LogicalAnd LogicalOr LogicalXor Isclose BitwiseAnd BitwiseOr BitwiseXor "
        "BitwiseLeftShift BitwiseRightShift LeftShift RightShift",
        "not_equal logical_and logical_or logical_xor bitwise_and bitwise_or bitwise_xor "
        "left_shift right_shift",
    ),
    "Mean": (
        "Arctan2 DivideNoNan Hypot Heaviside Logaddexp Logaddexp2 Fmod Fmax Fmin Gcd Lcm Ldexp "
        "Nextafter Copysign FloatPower Polar BinaryCrossentropy",
        "atan2 divide_no_nan multiply_no_nan squared_difference xlogy xdivy xlog1py complex "
        "truncatediv truncatemod",
    ),
}
_REDUCTIONS = {
    "ReduceMax": ("Max Amax", "reduce_max"),
    "ReduceMean": ("Mean", "reduce_mean"),
    "ReduceMin": ("Min Amin", "reduce_min"),
    "ReduceProd": ("Prod", "reduce_prod"),
    "ReduceSum": ("Sum", "reduce_sum"),
    # What remains has values that no shape is made of.
    "ReduceL2": (
        "All Any Argmax Argmin Average CountNonzero Logsumexp Median Norm Ptp Std Var Nanargmax "
        "Nanargmin Nanmax Nanmean Nanmedian Nanmin Nanprod Nanstd Nansum Nanvar",
        "reduce_all reduce_any reduce_std reduce_variance reduce_logsumexp reduce_euclidean_norm "
        "norm count_nonzero",
    ),
}


def _unary(op: str, call: Call) -> Tensors:
    return call.emit(op, operands(call, X), domain="")


def _binary(op: str, call: Call) -> Tensors:
    left, right = operands(call, X, Y)
    if not isinstance(call.get(X), Operand):  # a literal takes the type of the tensor
        (left,) = call.piece([left, right]).emit("CastLike", domain="")
    return call.emit(op, [left, right], domain="")


def _reduce(op: str, call: Call) -> Tensors:
    axes, keepdims = call.get(AXES), call.get(KEEPDIMS, False)
    return call.emit(
        op,
        operands(call, X),
        domain="",
        axes=axes,
        keepdims=keepdims,
        noop_with_empty_axes=axes == (),
    )


for _lower, _parameters, _table in [
    (_unary, (X,), _UNARY),
    (_binary, (X, Y), _BINARY),
    (_reduce, (X, AXES, KEEPDIMS), _REDUCTIONS),
]:
    for _op, (_ops, _tf) in _table.items():
        function(*_parameters, ops=_ops, tf=_tf)(partial(_lower, _op))


@function(
    X,
    ops="AffineTransform Angle Arccos Arccosh Arcsin Arcsinh Arctan Arctanh BatchNorm "
    "BitwiseInvert BitwiseNot Cbrt Celu Clip Conj Conjugate Cos Cosh Deg2rad Digitize "
    "ElasticTransform Elu EmptyLike Erf Erfc Erfinv Exp Exp2 Expm1 Flip Fliplr Flipud "
    "FullLike GaussianBlur Gelu HardShrink HardSigmoid HardSilu HardTanh HSVToRGB I0 Imag "
    "Isfinite IsIn Isinf Isnan Isneginf Isposinf Isreal LayerNorm LeakyRelu Lgamma Log Log10 "
    "Log1p Log2 LogicalNot LogSigmoid LogSoftmax NanToNum Normalize OnesLike "
    "PerspectiveTransform Rad2deg Real Reciprocal Relu Relu6 RGBToHSV RMSNorm Roll Round "
    "Rsqrt ScatterUpdate Selu Sigmoid Sign Signbit Silu Sin Sinc Sinh SliceUpdate Softmax "
    "Softplus SoftShrink Softsign Sparsemax SparsePlus SparseSigmoid Square Squareplus Tan "
    "Tanh TanhShrink Threshold Tril Triu Trunc ZerosLike",
    tf="acos acosh angle argsort asin asinh atan atanh band_part batch_normalization "
    "clip_by_norm clip_by_value conj cos cosh cumprod cumsum dropout elu erf erfc exp expm1 "
    "gelu imag is_finite is_inf is_nan l2_normalize leaky_relu lgamma "
    "local_response_normalization log log1p log_sigmoid log_softmax logical_not ones_like "
    "real reciprocal relu relu6 reverse rint roll round rsqrt selu sigmoid sign silu sin sinh "
    "softmax softplus softsign sort square swish tan tanh tensor_scatter_nd_add "
    "tensor_scatter_nd_update zeros_like image.adjust_brightness image.adjust_contrast "
    "image.adjust_gamma image.adjust_hue image.adjust_saturation image.convert_image_dtype "
    "image.flip_left_right image.flip_up_down image.hsv_to_rgb "
    "image.per_image_standardization image.rgb_to_hsv image.rgb_to_yuv image.yuv_to_rgb "
    "quantization.fake_quant_with_min_max_args",
)
@function(X, ops="ReLU Mish")  # from keras.activations
def elementwise(call: Call) -> Tensors:
    return call.emit("Elementwise", operands(call, X))


@function(X, ops="Cumsum Cumprod Nancumsum Nancumprod Sort Argsort Argpartition")
def along_axis(call: Call) -> Tensors:
    """Without an axis these flatten."""
    return call.emit("Elementwise" if call.get(AXIS) is not None else "Ravel", operands(call, X))


@function(X, ops="Glu")
def glu(call: Call) -> Tensors:
    return call.emit("Halve", operands(call, X), axis=call.get(AXIS, -1))


@function(X, DTYPE, ops="Cast SaturateCast ConvertToTensor Array", tf="cast dtypes.cast")
def cast(call: Call) -> Tensors:
    to = dtype_named(call.get(DTYPE))
    return call.emit("Cast", operands(call, X), domain="", to=to)


@function(X, Y, ops="Divide TrueDivide", tf="divide truediv realdiv")
def divide(call: Call) -> Tensors:
    """Unlike ONNX's, it gives a float for two integers."""
    reals = [step(call, "Cast", each, to=types.DOUBLE) for each in operands(call, X, Y)]
    return call.emit("Div", reals, domain="")


@function(X, Y, ops="FloorDivide", tf="floordiv floor_div")
def floor_divide(call: Call) -> Tensors:
    return RAW_OPS["FloorDiv"].lower(call._replace(inputs=operands(call, X, Y)))


@function(X, Y, tf="bias_add")
def add_bias(call: Call) -> Tensors:
    return call.emit(
        "PerChannel", operands(call, X, Y), vectors=1, channels_last=call.channels_last
    )


@function(X, tf="add_n")
def add_all(call: Call) -> Tensors:
    return call.emit("Merge", each_operand(call, X), is_exact=True)


@function(CONDITION, IF_TRUE, Y, ops="Where", tf="where where_v2")
def where(call: Call) -> Tensors:
    return call.emit("Where", operands(call, CONDITION, IF_TRUE, Y), domain="")


@function(X, AXIS, tf="argmax argmin")
def arg_extreme(call: Call) -> Tensors:
    axes = (call.get(AXIS, 0),)
    return call.emit("ReduceL2", operands(call, X), domain="", axes=axes, keepdims=False)


@function(X, AXES, KEEPDIMS, ops="Moments", tf="moments")
def moments(call: Call) -> Tensors:
    return call.expose(_reduce("ReduceL2", call.piece()) * 2)


@function(X, FRACTION, ops="Quantile Percentile Nanquantile Nanpercentile")
def quantile(call: Call) -> Tensors:
    """The axes of `q` come first."""
    reduced = _reduce("ReduceL2", call.piece())
    return call.emit("Contract", [*operands(call, FRACTION), *reduced], left=(), right=())


@function(Y, X, ops="CategoricalCrossentropy SparseCategoricalCrossentropy")
def crossentropy(call: Call) -> Tensors:
    axes = (call.get(AXIS, -1),)
    return call.emit("ReduceL2", operands(call, X), domain="", axes=axes, keepdims=False)


@function(X, TOP, ops="TopK", tf="top_k")
def top_k(call: Call) -> Tensors:
    count = tensor_of(call, [call.get(TOP, 1)])
    return call.emit("TopK", [*operands(call, X), count], outputs=2, domain="")


@function(X, CLASSES, ops="OneHot", tf="one_hot sequence_mask")
def one_hot(call: Call) -> Tensors:
    return call.emit("OneHot", operands(call, X, CLASSES), axis=call.get(AXIS, -1))

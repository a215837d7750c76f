"""Functions that work cell by cell, on one tensor or on several that broadcast."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import Any

from shapelint.frameworks.arrays.arguments import axis_of, need_stretch, replaced, sequence
from shapelint.frameworks.arrays.creation import literal
from shapelint.frameworks.arrays.dtypes import (
    floated,
    is_float,
    need_floats,
    need_mask,
    promoted,
    stated,
)
from shapelint.frameworks.arrays.indexing import keeping_number
from shapelint.tracing.recorder import Argument, Array, Dim, Recorder, is_integer
from shapelint.tracing.unknown import Undecided, Unknown

from .table import FUNCTIONS, lowers


def mapped(rec: Recorder, input: Argument, *_: Argument, **__: Argument) -> Array:
    """The same shape and type."""
    return rec.emit("Elementwise", input)


def _to_float(rec: Recorder, input: Argument, *_: Argument, **__: Argument) -> Array:
    result = mapped(rec, input)
    return result.alias(floated(result.dtype))


def _to_bool(rec: Recorder, input: Argument, *_: Argument, **__: Argument) -> Array:
    return mapped(rec, input).alias("bool")


lowers(
    both="relu ceil floor round trunc fix frac sign sgn nan_to_num bitwise_not "
    "bernoulli conj positive",
    Tensor="__invert__ __pos__",
    torch="dropout alpha_dropout poisson",
    F="relu relu6 hardtanh threshold dropout dropout1d dropout2d "
    "dropout3d alpha_dropout "
    "feature_alpha_dropout",
)(mapped)
lowers(
    both="sigmoid tanh exp exp2 expm1 log log2 log10 log1p sqrt rsqrt reciprocal sin cos "
    "tan asin acos atan sinh cosh "
    "asinh acosh atanh arcsin arccos arctan erf erfc erfinv logit lgamma digamma sinc "
    "deg2rad rad2deg",
    F="sigmoid tanh local_response_norm softsign tanhshrink",
    special="expit erf erfc erfinv logit expm1 log1p",
)(_to_float)


@lowers(
    both="hardshrink",
    torch="selu celu",
    F="elu selu celu gelu silu mish leaky_relu rrelu hardswish hardsigmoid hardshrink softshrink "
    "softplus logsigmoid",
)
def of_floats(rec: Recorder, input: Argument, *_: Argument, **__: Argument) -> Array:
    need_floats(rec, array := rec.array(input))
    return mapped(rec, array)


lowers(both="isnan isinf isfinite isposinf isneginf logical_not signbit")(_to_bool)


@lowers(both="abs absolute", Tensor="__abs__")
def absolute(rec: Recorder, input: Argument) -> Array:
    result = mapped(rec, input)
    return result.alias(
        {"complex64": "float32", "complex128": "float64"}.get(result.dtype or "", result.dtype)
    )


@lowers(both="softmax log_softmax", special="softmax log_softmax")
def softmax(rec: Recorder, input: Argument, dim: Argument, dtype: Argument = None) -> Array:
    result = along(rec, input, dim)
    result = result.alias(stated(dtype, result.dtype))
    need_floats(rec, result)
    return result


lowers(F="softmax log_softmax softmin")(
    lambda rec, input, dim=None, _stacklevel=3, dtype=None: softmax(rec, input, dim, dtype)
)


def along(rec: Recorder, input: Argument, dims: Argument) -> Array:
    """The same shape, from a function that names some of its axes."""
    array = rec.array(input)
    if array.sizes is not None and dims is not None and not isinstance(dims, Unknown):
        for dim in sequence(dims):
            axis_of(rec, dim, array.rank)
    return mapped(rec, array)


lowers(F="normalize")(lambda rec, input, p=2.0, dim=1, eps=None: along(rec, input, dim))
lowers(F="gumbel_softmax")(
    lambda rec, logits, tau=1, hard=False, eps=None, dim=-1: along(rec, logits, dim)
)
lowers(both="roll")(
    lambda rec, input, shifts, dims=None: along(
        rec, input, None if 0 in (rec.array(input).sizes or ()) else dims
    )
)


@lowers(both="flip")
def flip(rec: Recorder, input: Argument, *axes: Argument, dims: Argument = None) -> Array:
    return along(rec, input, dims or (axes[0] if len(axes) == 1 else axes))


lowers(both="tril triu")(lambda rec, input, diagonal=0: along(rec, input, -2))
lowers(both="argsort")(
    lambda rec, input, dim=-1, descending=False, stable=False: along(rec, input, dim).alias("int64")
)


@lowers(both="cumsum")
def cumulative(
    rec: Recorder, input: Argument, dim: Argument, *, dtype: Argument = None, is_sum: bool = True
) -> Array:
    array = rec.array(input)
    if (
        array.sizes
        and len(array.sizes) == 1
        and is_sum
        and dtype is None
        and (values := rec.values(array))
    ):
        return literal(
            rec,
            (len(values),),
            list(accumulate(values)),
            array.dtype if array.dtype == floated(array.dtype) else "int64",
        )
    result = along(rec, input, dim)
    return result.alias(
        stated(dtype, result.dtype if result.dtype == floated(result.dtype) else "int64")
    )


def broadcast(rec: Recorder, *operands: Argument, is_arithmetic: bool = True) -> Array:
    """The shape in which the tensors among `operands` meet."""
    arrays = [rec.array(each) for each in operands if each is not None and not _is_number(each)]
    if len(arrays) == 1:
        return mapped(rec, arrays[0])
    return rec.onnx("Mean" if is_arithmetic else "BitwiseOr", *arrays)


def _is_number(value: Argument) -> bool:
    return (
        value.is_number
        if isinstance(value, Unknown)
        else isinstance(value, int | float | complex | Dim)
    )


def _folded(
    rec: Recorder,
    apply: Callable[[Any, Any], Any],
    left: Argument,
    right: Argument,
    dtype: str | None,
) -> Array | None:
    """The result as a constant, where both sides are small constants."""
    columns = [rec.values(each) if isinstance(each, Array) else [each] for each in (left, right)]
    shapes = {each.sizes for each in (left, right) if isinstance(each, Array) and each.sizes != ()}
    if len(shapes) == 2:
        shapes.discard((1,))
    if len(shapes) > 1 or not all(
        c and all(type(x) in (int, float, bool, Dim) for x in c) for c in columns
    ):
        return None
    first, second = (column or [] for column in columns)
    count = max(len(first), len(second))
    try:
        values = list(map(apply, first * (count // len(first)), second * (count // len(second))))
    except (ArithmeticError, TypeError, ValueError, Undecided):
        return None
    shape: Any = shapes.pop() if shapes else ()
    return literal(rec, shape, values, dtype)


def _power(base: float, exponent: float) -> Any:
    return base**exponent if abs(exponent) <= 64 else float(base) ** exponent


def arithmetic(
    op: str,
    apply: Callable[[Any, Any], Any],
    rec: Recorder,
    input: Argument,
    other: Argument,
    *,
    alpha: Argument = 1,
) -> Any:
    if not all(isinstance(each, Array | Unknown) or _is_number(each) for each in (input, other)):
        return NotImplemented
    dtype = floated(promoted(input, other)) if op == "Div" else promoted(input, other)
    if rec.kind == "torch.Tensor":
        _need_operands(rec, apply, input, other)
    is_plain = type(alpha) is int and alpha == 1
    if is_plain and (folded := _folded(rec, apply, input, other, dtype)) is not None:
        return folded
    if is_plain and dtype == "int64" and op in ("Add", "Sub", "Mul"):
        # These follow the range of indices, which an embedding is held to.
        sides = [
            rec.sizes([each], is_scalar=True) if is_integer(each) else each
            for each in (input, other)
        ]
        if all(isinstance(each, Array) and each.dtype == dtype for each in sides):
            return rec.onnx(op, *sides).alias(dtype)
    if op in ("Add", "Sub", "Mul", "Div") and all(
        isinstance(x, Array) and rec.values(x) is None for x in (input, other)
    ):
        return rec.onnx(op, input, other).alias(dtype)
    return broadcast(rec, input, other).alias(dtype)


def _need_operands(rec: Recorder, apply: Callable[[Any, Any], Any], *operands: Argument) -> None:
    types = [each.dtype for each in operands if isinstance(each, Array)]
    if apply is operator.sub and "bool" in types:
        rec.refuse("cannot subtract with bool, where ~ inverts a mask", fault="type")
    if apply in (operator.and_, operator.or_, operator.xor) and (
        found := [*filter(is_float, types)]
    ):
        rec.refuse(f"needs bool or integers, but gets {found[0]}", fault="type")


def _mirrored(function: Callable[..., Any], rec: Recorder, input: Argument, other: Argument) -> Any:
    return function(rec, other, input)


_ARITHMETIC: dict[str, tuple[str, Callable[[Any, Any], Any], str]] = {
    "add": ("Add", operator.add, "add"),
    "sub": ("Sub", operator.sub, "sub subtract"),
    "mul": ("Mul", operator.mul, "mul multiply"),
    "truediv": ("Div", operator.truediv, "true_divide"),
    "floordiv": ("", operator.floordiv, "floor_divide"),
    "mod": ("", operator.mod, "remainder"),
    "pow": ("", _power, ""),
    "and": ("", operator.and_, "bitwise_and"),
    "or": ("", operator.or_, "bitwise_or"),
    "xor": ("", operator.xor, "bitwise_xor"),
}
OPERATORS = {name: partial(arithmetic, op, apply) for name, (op, apply, _) in _ARITHMETIC.items()}
for _name, _function in OPERATORS.items():
    lowers(both=_ARITHMETIC[_name][2], Tensor=f"__{_name}__")(_function)
    lowers(Tensor=f"__r{_name}__")(partial(_mirrored, _function))
lowers(both="float_power")(
    lambda rec, input, exponent: broadcast(rec, input, exponent).alias(
        "complex128" if "complex" in (promoted(input, exponent) or "") else "float64"
    )
)
lowers(both="square")(lambda rec, input: OPERATORS["pow"](rec, input, 2))
lowers(both="pow")(lambda rec, input, exponent: OPERATORS["pow"](rec, input, exponent))
lowers(both="neg negative", Tensor="__neg__")(lambda rec, input: OPERATORS["mul"](rec, input, -1))
lowers(both="maximum")(
    lambda rec, input, other: arithmetic("", partial(rec.compute, "max"), rec, input, other)
)
lowers(both="minimum")(
    lambda rec, input, other: arithmetic("", partial(rec.compute, "min"), rec, input, other)
)


@lowers(both="div divide")
def divide(
    rec: Recorder, input: Argument, other: Argument, *, rounding_mode: Argument = None
) -> Any:
    if rounding_mode == "trunc":
        return arithmetic("", lambda a, b: rec.compute("int", a / b), rec, input, other)
    return OPERATORS["floordiv" if rounding_mode else "truediv"](rec, input, other)


def _compared(
    apply: Callable[[Any, Any], Any], rec: Recorder, input: Argument, other: Argument
) -> Any:
    if not (isinstance(other, Array | Unknown) or _is_number(other)):
        return NotImplemented
    folded = _folded(rec, apply, input, other, "bool")
    return (
        broadcast(rec, input, other, is_arithmetic=False).alias("bool")
        if folded is None
        else folded
    )


for _name, _long in {
    "eq": "",
    "ne": "not_equal",
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
}.items():
    lowers(both=f"{_name} {_long}", Tensor=f"__{_name}__")(
        partial(_compared, getattr(operator, _name))
    )
lowers(both="logical_and logical_or logical_xor isclose")(
    lambda rec, input, other, *_, **__: broadcast(rec, input, other, is_arithmetic=False).alias(
        "bool"
    )
)


@lowers(both="fmod fmax fmin lerp addcmul addcdiv clamp clip clamp_min clamp_max")
def combined(rec: Recorder, *operands: Argument, value: Argument = 1, **named: Argument) -> Array:
    given = [each for each in (*operands, *named.values()) if each is not None]
    return broadcast(rec, *given).alias(promoted(*given))


@lowers(
    both="atan2 arctan2 hypot copysign logaddexp logaddexp2 xlogy igamma igammac",
    special="xlogy xlog1py",
)
def combined_to_float(rec: Recorder, input: Argument, other: Argument) -> Array:
    return broadcast(rec, input, other).alias(floated(promoted(input, other)))


@lowers(torch="where")
def where(
    rec: Recorder, condition: Argument, input: Argument = None, other: Argument = None
) -> Array:
    if input is None:
        raise Undecided("the values of a tensor decide a size")
    need_mask(rec, condition)
    return broadcast(rec, condition, input, other, is_arithmetic=False).alias(
        promoted(input, other)
    )


lowers(Tensor="where")(lambda rec, input, condition, other: where(rec, condition, input, other))


@lowers(both="masked_fill")
def masked_fill(rec: Recorder, input: Argument, mask: Argument, value: Argument) -> Array:
    array = rec.array(input)
    if isinstance(mask, Unknown):  # it may be larger, but then in place it would be refused
        raise Undecided(mask.cause)
    need_mask(rec, mask)
    return broadcast(rec, array, mask, is_arithmetic=False).alias(array.dtype)


@lowers(Tensor="copy_")
def copy(rec: Recorder, input: Array, src: Argument) -> Array:
    if isinstance(src, Array) and src.sizes is not None and input.sizes is not None:
        need_stretch(rec, src, input.shape, "a source")
    input.storage.is_written = True
    return input


@lowers(F="glu")
def glu(rec: Recorder, input: Argument, dim: Argument = -1) -> Array:
    return rec.emit("Halve", input, axis=operator.index(dim))


@lowers(both="diff")
def diff(
    rec: Recorder,
    input: Argument,
    n: Argument = 1,
    dim: Argument = -1,
    prepend: Argument = None,
    append: Argument = None,
) -> Array:
    array = rec.array(input)
    axis = axis_of(rec, dim, array.rank)
    size = sum(rec.array(each).shape[axis] for each in (array, prepend, append) if each is not None)
    return rec.shaped(array, replaced(array.shape, axis, rec.compute("max", size - n, 0)))


lowers(both="cumprod logcumsumexp")(partial(cumulative, is_sum=False))
lowers(
    both="arccosh arcsinh arctanh i0 mvlgamma",
    special="i0 i0e i1 i1e ndtr ndtri log_ndtr gammaln digamma psi entr erfcx exp2 sinc",
)(_to_float)
lowers(both="conj_physical resolve_conj resolve_neg", special="round")(mapped)
lowers(both="isreal")(_to_bool)
lowers(
    both="gcd lcm heaviside nextafter bitwise_left_shift bitwise_right_shift",
    Tensor="__lshift__ __rshift__",
)(combined)


def _with_values(name: str) -> None:
    """These have formulas, so they follow values that depend on the sizes of an input too."""
    function = FUNCTIONS[f"torch.{name}"]

    def folding(rec: Recorder, input: Argument, *args: Argument, **kwargs: Argument) -> Any:
        result = function(rec, input, *args, **kwargs)
        is_plain = isinstance(input, Array) and not args and not kwargs
        folded = (
            _folded(rec, lambda x, _: rec.compute(name, x), input, 0, result.dtype)
            if is_plain
            else None
        )
        return result if folded is None else folded

    lowers(both=name)(folding)


for _name in ("floor", "ceil", "round", "sqrt", "abs"):
    _with_values(_name)

lowers(
    special="airy_ai bessel_j0 bessel_j1 bessel_y0 bessel_y1 modified_bessel_i0 "
    "modified_bessel_i1 modified_bessel_k0 modified_bessel_k1 "
    "scaled_modified_bessel_k0 scaled_modified_bessel_k1 spherical_bessel_j0"
)(_to_float)


lowers(Tensor="__add__")(partial(keeping_number, FUNCTIONS["torch.Tensor.__add__"]))

"""The universal functions, which work cell by cell, and the operators."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from shapelint.frameworks.arrays.calling import NDARRAY
from shapelint.frameworks.arrays.creation import cast
from shapelint.frameworks.arrays.dtypes import ElementType, category, real
from shapelint.frameworks.arrays.indexing import keeping_number
from shapelint.frameworks.arrays.queries import not_known
from shapelint.frameworks.arrays.table import Lowering
from shapelint.frameworks.torch.functions import FUNCTIONS as TORCH
from shapelint.frameworks.torch.functions.elementwise import mapped
from shapelint.tracing.recorder import Argument, Array, Dim, Recorder
from shapelint.tracing.unknown import Undecided, Unknown

from .operands import as_array, into, stretched
from .promotion import averaged, common, floated, is_number, named, own_type, typed
from .table import FUNCTIONS, lowers

_Rule = Callable[[str | None], str | None]


def _same(dtype: str | None) -> str | None:
    return dtype


def _counted(dtype: str | None) -> str | None:
    return "int8" if dtype == "bool" else dtype


def _truth(dtype: str | None) -> str | None:
    return "bool"


def _result(rec: Recorder, result: Array, out: Argument, where: Argument) -> Any:
    if where is not True:
        result = stretched(rec, result, where).alias(result.dtype)
    return into(rec, out, result)


def _on_numbers(rec: Recorder, name: str, own: str | None, *numbers: Argument) -> Any:
    """Widths and depths are often computed so. None where there is no plain answer."""
    unknown = [each for each in numbers if isinstance(each, Unknown)]
    if unknown and all(map(is_number, numbers)) and own in _PLAIN:
        return unknown[0].derived(_PLAIN[own])
    if not all(isinstance(each, int | float | Dim) for each in numbers) or own not in (
        "int64",
        "float64",
    ):
        return None
    if name in (
        "abs",
        "sqrt",
        "floor",
        "ceil",
        "round",
        "max",
        "min",
        "**",
        "+",
        "-",
        "*",
        "/",
        "//",
        "%",
    ):
        found = rec.compute(name, *numbers)
        return rec.compute("float", found) if own == "float64" else found
    return getattr(math, name)(*numbers) if name in _IN_MATH else None


_PLAIN = {"bool": bool, "int64": int, "float64": float, None: float}
_IN_MATH = ("exp", "log", "log2", "log10", "sin", "cos", "tanh")


def _unary(
    name: str,
    rule: _Rule,
    rec: Recorder,
    x: Argument,
    out: Argument = None,
    *,
    where: Argument = True,
    dtype: Argument = None,
) -> Any:
    own = named(dtype, rule(own_type(x)))
    if out is None and where is True:
        with suppress(ValueError, ArithmeticError):
            if (found := _on_numbers(rec, name, own, x)) is not None:
                return found
    array = as_array(rec, x)
    if name in ("abs", "sqrt", "floor", "ceil", "round") and rec.values(array):
        return _result(rec, TORCH[f"torch.{name}"](rec, cast(rec, array, own)), out, where)
    return _result(rec, mapped(rec, array).alias(own), out, where)


_UNARY: dict[str, _Rule] = {
    "sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan sinh cosh tanh "
    "arcsinh arccosh arctanh deg2rad rad2deg radians degrees": floated,
    "floor ceil trunc sign positive invert bitwise_not": _same,
    "reciprocal conj conjugate": _counted,
    "isnan isinf isfinite logical_not signbit": _truth,
}
for _names, _rule in _UNARY.items():
    for _name in _names.split():
        lowers(np=_name)(partial(_unary, _name, _rule))
lowers(np="abs absolute", ndarray="__abs__")(partial(_unary, "abs", real))
lowers(np="fabs")(partial(_unary, "abs", floated))
lowers(np="rint")(partial(_unary, "round", floated))
lowers(ndarray="__invert__ __pos__")(FUNCTIONS["numpy.positive"])
lowers(np="real imag", ndarray="@real @imag")(lambda rec, val: _unary("", real, rec, val))
lowers(np="nan_to_num")(
    lambda rec, x, copy=True, nan=0.0, posinf=None, neginf=None: _unary("", _same, rec, x)
)


@lowers(both="round", np="around")
def rounded(rec: Recorder, a: Argument, decimals: Argument = 0, out: Argument = None) -> Any:
    name = "round" if type(decimals) is int and not decimals else ""
    return _unary(name, lambda dtype: "float16" if dtype == "bool" else dtype, rec, a, out)


def _binary(
    sign: str,
    like: str,
    rule: _Rule,
    rec: Recorder,
    x1: Argument,
    x2: Argument,
    out: Argument = None,
    *,
    where: Argument = True,
    dtype: Argument = None,
) -> Any:
    """`like` is torch's function for the same, which follows the values of small arrays."""
    shared = common(x1, x2)
    is_shortcut = sign == "**" and own_type(x1) == "bool"  # its type depends on the exponent
    own = named(dtype, None if is_shortcut else rule(shared))
    if out is None and where is True:
        with suppress(ValueError, ArithmeticError):
            if (found := _on_numbers(rec, sign, own, x1, x2)) is not None:
                return found
    if sign == "-" and own == "bool":
        rec.refuse("cannot subtract with bool, where ~ inverts a mask", fault="type")
    if sign == "&" and shared and category(shared) > 1:
        rec.refuse(f"needs bool or integers, but gets {shared}", fault="type")
    if like and not (is_number(x1) and is_number(x2)):
        working = typed(rec, shared if rule is _truth else own)
        sides = [each if is_number(each) else as_array(rec, each, working) for each in (x1, x2)]
        if rule is _truth and is_number(x1):
            sides[0] = as_array(rec, x1)
        result = TORCH[f"torch.{like}"](rec, *sides)
    else:
        result = stretched(rec, x1, x2)
    if isinstance(out, Array) and out.dtype and own and category(own) > category(out.dtype):
        rec.refuse(f"cannot write {own} into {out.dtype} in place", fault="type")
    return _result(rec, result.alias(own, NDARRAY), out, where)


# By the operator's name: NumPy's names, the formula's sign, torch's name, and the result's type.
_BINARY: dict[str, tuple[str, str, str, _Rule]] = {
    "add": ("add", "+", "add", _same),
    "sub": ("subtract", "-", "sub", _same),
    "mul": ("multiply", "*", "mul", _same),
    "truediv": ("divide true_divide", "/", "true_divide", averaged),
    "floordiv": ("floor_divide", "//", "floor_divide", _counted),
    "mod": ("mod remainder", "%", "remainder", _counted),
    "pow": ("power pow", "**", "pow", _counted),
    "and": ("bitwise_and", "&", "bitwise_and", _same),
    "or": ("bitwise_or", "&", "bitwise_or", _same),
    "xor": ("bitwise_xor", "&", "bitwise_xor", _same),
    "lshift": ("left_shift", "&", "", _counted),
    "rshift": ("right_shift", "&", "", _counted),
    "eq": ("equal", "", "eq", _truth),
    "ne": ("not_equal", "", "ne", _truth),
    "lt": ("less", "", "lt", _truth),
    "le": ("less_equal", "", "le", _truth),
    "gt": ("greater", "", "gt", _truth),
    "ge": ("greater_equal", "", "ge", _truth),
}
BINARY = {word: partial(_binary, *each[1:]) for word, each in _BINARY.items()}


def operator_of(function: Lowering, form: str, rec: Recorder, a: Argument, other: Argument) -> Any:
    """`form` is the `r` of `__radd__`, the `i` of `__iadd__`, or nothing."""
    is_scalar = a.sizes == ()
    if isinstance(other, Array) and other.kind != NDARRAY:  # a tensor's operators come first
        a.storage.is_written |= form == "i"
        return NotImplemented
    if form == "i" and isinstance(other, Unknown) and not is_scalar:
        return into(rec, a, a)
    if other is None and function in (BINARY["eq"], BINARY["ne"]):
        return mapped(rec, a).alias("bool")
    if isinstance(other, str | ElementType) or other is None:
        raise Undecided("an array meets what is no number")
    if not isinstance(other, Array | Unknown | list | tuple | range) and not is_number(other):
        return NotImplemented
    if is_scalar and isinstance(other, list | tuple):
        raise Undecided("a scalar may repeat a list")
    if form == "i" and not is_scalar:
        return function(rec, a, other, a)
    return function(rec, other, a) if form == "r" else function(rec, a, other)


for _word, _function in BINARY.items():
    lowers(np=_BINARY[_word][0])(_function)
    for _form in ("",) if _BINARY[_word][3] is _truth else ("", "r", "i"):
        lowers(ndarray=f"__{_form}{_word}__")(partial(operator_of, _function, _form))
lowers(ndarray="__add__")(partial(keeping_number, FUNCTIONS[f"{NDARRAY}.__add__"]))
lowers(np="maximum fmax")(partial(_binary, "max", "maximum", _same))
lowers(np="minimum fmin")(partial(_binary, "min", "minimum", _same))
lowers(np="fmod")(partial(_binary, "", "", _counted))
lowers(np="logical_and logical_or logical_xor")(partial(_binary, "", "", _truth))


@lowers(np="arctan2 hypot logaddexp copysign")
def _to_float(rec: Recorder, x1: Argument, x2: Argument, out: Argument = None) -> Any:
    sides = [x1, x2]
    if not any(map(is_number, sides)):  # each array is made a float on its own
        sides = [(array := as_array(rec, each)).alias(floated(array.dtype)) for each in sides]
    return into(rec, out, stretched(rec, x1, x2).alias(floated(common(*sides))))


lowers(np="square")(
    lambda rec, x, out=None, *, dtype=None: _binary(
        "*", "mul", _counted, rec, x, x, out, dtype=dtype
    )
)
lowers(np="negative", ndarray="__neg__")(
    lambda rec, x, out=None, *, dtype=None: BINARY["sub"](rec, False, x, out, dtype=dtype)
)
lowers(np="isclose")(
    lambda rec, a, b, rtol=None, atol=None, equal_nan=False: _binary("", "", _truth, rec, a, b)
)
lowers(np="allclose array_equal")(
    lambda rec, *_, **__: not_known("the values of an array are not known", bool)
)


@lowers(both="clip")
def clip(
    rec: Recorder,
    a: Argument,
    a_min: Argument = None,
    a_max: Argument = None,
    out: Argument = None,
    *,
    min: Argument = None,
    max: Argument = None,
) -> Any:
    low, high = (a_min if min is None else min), (a_max if max is None else max)
    given = [each for each in (a, low, high) if each is not None]
    if (
        len(given) == 3
        and all(isinstance(each, int | float | Dim) for each in given)
        and out is None
    ):
        return FUNCTIONS["numpy.minimum"](rec, FUNCTIONS["numpy.maximum"](rec, a, low), high)
    return into(rec, out, stretched(rec, *given).alias(common(as_array(rec, a), *given[1:])))


@lowers(np="where")
def where(rec: Recorder, condition: Argument, x: Argument = None, y: Argument = None) -> Any:
    if x is None and y is None:
        return FUNCTIONS["numpy.nonzero"](rec, condition)
    return stretched(rec, condition, x, y).alias(common(x, y))

"""Arithmetic on single tracked values, as a runtime would do it. None means "not known"."""

from __future__ import annotations

import math
import struct
from functools import lru_cache

from shapelint.graph import dtype as types
from shapelint.limits import MAX_INTEGER
from shapelint.symbolic import (
    Assumptions,
    Condition,
    Expression,
    Predicate,
    Size,
    at_least,
    ceil_divide,
    equal,
    indicator,
    negate,
)
from shapelint.symbolic.size import exact_quotient

from .tensor import Element, Ratio

_FLOAT_FORMATS: dict[int, str] = {types.FLOAT: "f", types.DOUBLE: "d", types.FLOAT16: "e"}
_BITS: dict[int, int] = {types.INT64: 64, types.INT32: 32, types.INT16: 16, types.INT8: 8}
_LARGEST_DENOMINATOR = 1024
_LARGEST_SIZE_TRIED = 1 << 14


def rounded(value: Element, dtype: int) -> Element:
    """`value` as a tensor of this type holds it."""
    if isinstance(value, float):
        try:
            code = _FLOAT_FORMATS[dtype]
            return float(struct.unpack(code, struct.pack(code, value))[0])
        except (KeyError, OverflowError):
            return None
    return None if isinstance(value, int) and abs(value) > MAX_INTEGER else value


def cast(value: Element, dtype: int, known: Assumptions) -> Element:
    if value is None:
        return None
    if dtype == types.BOOL:
        return value if isinstance(value, Predicate) else compare(value, 0, "!=", known)
    if isinstance(value, bool | Predicate):
        value = indicator(value)
    if dtype in types.INTEGERS:
        whole = _truncate(value, known)
        if isinstance(whole, int):
            limit = 1 << _BITS.get(dtype, 8) - 1
            return whole if (-limit if dtype in _BITS else 0) <= whole < limit else None
        return whole if dtype in (types.INT64, types.INT32) else None
    if isinstance(value, int | float):
        return rounded(float(value), dtype)
    if dtype not in (types.FLOAT, types.DOUBLE):
        return None
    return value if isinstance(value, Ratio) else Ratio(value)


def add(left: Element, right: Element) -> Element:
    if isinstance(left, int | Expression) and isinstance(right, int | Expression):
        return left + right
    if isinstance(left, float) and isinstance(right, float):
        return left + right
    a, b = _as_ratio(left), _as_ratio(right)
    if a is None or b is None or not (_is_exact(a) or _is_exact(b)):
        return None
    numerator = a.numerator * b.denominator + b.numerator * a.denominator
    return _ratio(numerator, a.denominator * b.denominator)


def negative(value: Element) -> Element:
    if isinstance(value, Ratio):
        return Ratio(-value.numerator, value.denominator)
    return -value if isinstance(value, int | float | Expression) else None


def multiply(left: Element, right: Element, dtype: int = types.UNDEFINED) -> Element:
    if isinstance(left, int | Expression) and isinstance(right, int | Expression):
        return left * right
    if isinstance(left, float) and isinstance(right, float):
        return left * right
    if isinstance(left, float):
        left, right = right, left
    a, b = _as_ratio(left), _as_ratio(right)
    if a is not None and a.denominator == 1 and b is None and isinstance(right, float):
        b = _fraction_meant(right) if dtype == types.FLOAT else None
    # A product of a rounded float can land on the wrong side of a whole number.
    elif a is None or b is None or not (_is_exact(a) and _is_exact(b)):
        return None
    return b and _ratio(a.numerator * b.numerator, a.denominator * b.denominator)


def divide(left: Element, right: Element, known: Assumptions) -> Element:
    if right == 0:
        return None
    if isinstance(left, int | Expression) and isinstance(right, int | Expression):
        return _truncate(Ratio(left, right), known)
    if isinstance(left, float) and isinstance(right, float):
        return left / right
    a, b = _as_ratio(left), _as_ratio(right)
    if a is None or b is None or not (b.denominator == 1 or (_is_exact(a) and _is_exact(b))):
        return None
    return _ratio(a.numerator * b.denominator, a.denominator * b.numerator)


def remainder(left: Element, right: Element, follows_dividend: bool, known: Assumptions) -> Element:
    if right == 0:
        return None
    if isinstance(left, float) and isinstance(right, float):
        return math.fmod(left, right) if math.isfinite(left) else None
    if isinstance(left, int | Expression) and isinstance(right, int | Expression):
        quotient = _truncate(Ratio(left, right), known) if follows_dividend else left // right
        return None if quotient is None else left - right * quotient
    quotient = _truncate(divide(left, right, known), known)
    return add(left, negative(multiply(cast(quotient, types.DOUBLE, known), right)))


def power(base: Element, exponent: Element) -> Element:
    if isinstance(base, int | float) and isinstance(exponent, int | float):
        try:
            return type(base)(math.pow(base, exponent))
        except (OverflowError, ValueError):
            return None
    return base if exponent == 1 else multiply(base, base) if exponent == 2 else None


def to_whole(value: Element, upward: bool) -> Element:
    """Floor or ceiling, as a float."""
    if isinstance(value, float):
        return (
            float((math.ceil if upward else math.floor)(value)) if math.isfinite(value) else value
        )
    if not isinstance(value, Ratio):
        return None
    numerator, denominator = value
    if upward and isinstance(denominator, int):
        return _ratio(ceil_divide(numerator, denominator), 1)
    return _ratio(-(-numerator // denominator) if upward else numerator // denominator, 1)


def scaled(size: Size, scale: Element) -> Size | None:
    """`floor(size * scale)` in single precision, which is how a resize sizes its output."""
    if isinstance(size, int) and isinstance(scale, float):
        result = rounded(size * scale, types.FLOAT)
        return math.floor(result) if isinstance(result, float) and math.isfinite(result) else None
    stretched = multiply(Ratio(size), scale, types.FLOAT)
    if isinstance(stretched, float):
        return math.floor(stretched)
    return stretched.numerator // stretched.denominator if isinstance(stretched, Ratio) else None


def extreme(left: Element, right: Element, is_max: bool, known: Assumptions) -> Element:
    pick = known.ranges.maximum if is_max else known.ranges.minimum
    if isinstance(left, int | Expression) and isinstance(right, int | Expression):
        return pick(left, right)
    if isinstance(left, float) and isinstance(right, float):
        return max(left, right) if is_max else min(left, right)
    a, b = _as_ratio(left), _as_ratio(right)
    if a is None or b is None or not all(isinstance(r.denominator, int) for r in (a, b)):
        return None
    numerator = pick(a.numerator * b.denominator, b.numerator * a.denominator)
    return _ratio(numerator, a.denominator * b.denominator)


def compare(left: Element, right: Element, operator: str, known: Assumptions) -> Condition | None:
    """`left OPERATOR right`, for `==`, `!=` and `>=`."""
    if isinstance(left, int | float) and isinstance(right, int | float):
        return left >= right if operator == ">=" else (left == right) == (operator == "==")
    gap = add(left, negative(right))
    if isinstance(gap, Ratio) and isinstance(gap.denominator, int):
        gap = gap.numerator
    if isinstance(gap, float):
        return compare(gap, 0.0, operator, known)
    if not isinstance(gap, int | Expression):
        return None
    holds = known.decide(at_least(gap, 0) if operator == ">=" else equal(gap, 0))
    return negate(holds) if operator == "!=" else holds


def _truncate(value: Element, known: Assumptions) -> Size | None:
    """Round toward zero."""
    if isinstance(value, float):
        return int(value) if math.isfinite(value) else None
    if not isinstance(value, Ratio):
        return value if isinstance(value, int | Expression) else None
    numerator, denominator = value
    if isinstance(denominator, int) and denominator < 0:
        numerator, denominator = -numerator, -denominator
    if known.decide(at_least(denominator, 0)) is not True:
        return None
    if numerator % denominator == 0 or known.decide(at_least(numerator, 0)) is True:
        return numerator // denominator
    above, below = known.ranges.maximum(numerator, 0), known.ranges.maximum(-numerator, 0)
    return above // denominator - below // denominator


def _ratio(numerator: Size, denominator: Size) -> Element:
    if isinstance(denominator, int) and denominator < 0:
        numerator, denominator = -numerator, -denominator
    if isinstance(numerator, int) and isinstance(denominator, int):
        return numerator / denominator
    whole = exact_quotient(numerator, denominator)
    if whole is None:
        return Ratio(numerator, denominator)
    return float(whole) if isinstance(whole, int) else Ratio(whole)


def _as_ratio(value: Element) -> Ratio | None:
    if isinstance(value, float) and math.isfinite(value):
        numerator, denominator = value.as_integer_ratio()
        return Ratio(numerator, denominator) if denominator <= _LARGEST_DENOMINATOR else None
    return value if isinstance(value, Ratio) else None


def _is_exact(value: Ratio) -> bool:
    return isinstance(value.denominator, int) and value.denominator.bit_count() == 1


@lru_cache(256)
def _fraction_meant(scale: float) -> Ratio | None:
    """The fraction that a float such as 0.33333334 stands for, if it multiplies as that would."""
    if not math.isfinite(scale):
        return None
    for denominator in range(2, _LARGEST_DENOMINATOR):
        numerator = round(scale * denominator)
        if numerator and rounded(numerator / denominator, types.FLOAT) == scale:
            multiples = range(1, _LARGEST_SIZE_TRIED // denominator)
            lands = (
                rounded(n * denominator * scale, types.FLOAT) == n * numerator for n in multiples
            )
            return Ratio(numerator, denominator) if all(lands) else None
    return None

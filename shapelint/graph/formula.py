"""Arithmetic that source code does on sizes, kept so that it can be done again at other sizes.

`x.size(1) // 2` is the formula `("//", ("axis", "t7", 1), 2)`: an operator, then its operands.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from shapelint.symbolic import (
    Assumptions,
    Condition,
    Expression,
    Predicate,
    Size,
    all_of,
    any_of,
    at_least,
    ceil_divide,
    divisible,
    equal,
    indicator,
    negate,
    select,
    substitute,
)
from shapelint.symbolic.condition import Comparison, Divisibility, conjuncts
from shapelint.symbolic.size import exact_quotient, of_terms
from shapelint.symbolic.step_functions import tidied

Formula: TypeAlias = "Size | float | tuple[Any, ...] | None"  # None is a number that is not known
READS = ("axis", "value")  # the operators whose operands are a tensor and a position in it

_LARGEST_DENOMINATOR = 1024
_HIGHEST_POWER = 64


class Real(NamedTuple):
    """A float whose value is `numerator / denominator`, of which one is symbolic."""

    numerator: Size
    denominator: Size = 1


Scalar: TypeAlias = int | float | Expression | Real | Predicate


class NotComputable(ArithmeticError):
    """The result has no exact form in the algebra of sizes, as `log(H)` has none."""


_CONCRETE: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "and": lambda *tests: all(tests),
    "or": lambda *tests: any(tests),
    "not": operator.not_,
    "bool": bool,
    "select": lambda test, first, second: first if test else second,
    "min": min,
    "max": max,
    "abs": abs,
    "int": int,
    "float": float,
    "round": round,
    "floor": math.floor,
    "ceil": math.ceil,
    "sqrt": math.sqrt,
}


def tensors_in(formula: Formula) -> Iterator[str]:
    if isinstance(formula, tuple) and formula[0] in READS:
        yield formula[1]
    elif isinstance(formula, tuple):
        for operand in formula[1:]:
            yield from tensors_in(operand)


def compute(name: str, operands: Sequence[Scalar], known: Assumptions) -> Scalar:
    """Apply one operator as Python would. Raises `ArithmeticError` where there is no answer."""
    if all(isinstance(each, int | float) for each in operands):
        return _concrete(name, operands)
    if name in ("and", "or", "not", "bool"):
        tests = [_truth(each, known) for each in operands]
        joined = (any_of if name == "or" else all_of)(tests)
        return known.decide(negate(joined) if name == "not" else joined)
    if name == "select":
        return _select(_truth(operands[0], known), operands[1], operands[2], known)
    numbers = [indicator(n) if isinstance(n, Predicate) else n for n in operands]
    if name in ("==", "!=", "<", "<=", ">", ">="):
        return _compare(name, _real(numbers[0]), _real(numbers[1]), known)
    sizes = [each for each in numbers if isinstance(each, int | Expression)]
    if len(sizes) == len(numbers) and (whole := _whole(name, sizes, known)) is not None:
        return tidied(whole) if isinstance(whole, Expression) else whole
    return _fractional(name, [_real(each) for each in numbers], known)


def either(test: Predicate, first: Size, second: Size, known: Assumptions) -> Size:
    """`first if test else second`, without the test where one side serves both cases.

    `H + pad if pad > 0 else H` is `H + pad`, since the two differ by what is then zero.
    """
    if first == second:
        return first
    for case, other in ((negate(test), first), (test, second)):
        if any(exact_quotient(first - second, z) is not None for z in _zeros(case, known)):
            return other
    if isinstance(test, Comparison) and test.operator == ">=":
        plain = _where(test, first, known)
        if plain == _where(negate(test), second, known):  # as in cutting and padding to one length
            return plain
        ranges = known.ranges
        for gap, extreme in ((plain - second, ranges.maximum), (second - plain, ranges.minimum)):
            if gap - test.difference in (0, 1):  # as in cutting or padding to a length
                return extreme(plain, second)
    stepped = _by_remainder(test, first, second)
    return select(test, first, second) if stepped is None else stepped


def _where(case: Condition, size: Size, known: Assumptions) -> Size:
    """`size` as it is where `case` holds."""
    under = Assumptions(known.ranges)
    if isinstance(case, Predicate):
        under.assume(case)
    return substitute(size, {}, under.ranges)


def _by_remainder(test: Predicate, first: Size, second: Size) -> Size | None:
    """`H if H % 4 == 0 else H + 4 - H % 4` as a sum of quotients, which stays small."""
    if isinstance(test, Comparison) and test.operator == "!=":
        found = (_as_divisibility(sign * test.difference) for sign in (1, -1))
        divides = next((each for each in found if each is not None), None)
        first, second = second, first
    else:
        divides = test
    if not isinstance(divides, Divisibility) or not isinstance(divides.divisor, int):
        return None
    size, divisor = divides.size, divides.divisor
    is_left_over = ceil_divide(size, divisor) - size // divisor
    for slope in (0, -1, 1):
        if isinstance(step := second - first - slope * (size % divisor), int):
            return first + slope * (size % divisor) + step * is_left_over
    return None


def _zeros(case: Condition, known: Assumptions) -> Iterator[Size]:
    for part in conjuncts(case) if isinstance(case, Predicate) else ():
        if isinstance(part, Divisibility):
            yield part.size % part.divisor
            yield -part.size % part.divisor
        elif isinstance(part, Comparison):
            is_pinched = known.decide(at_least(0, part.difference)) is True
            if part.operator == "==" or (part.operator == ">=" and is_pinched):
                yield part.difference


def _concrete(name: str, operands: Sequence[Any]) -> Scalar:
    if name == "**" and abs(operands[1]) > _HIGHEST_POWER:
        raise NotComputable
    try:
        result = _CONCRETE[name](*operands)
    except ValueError as error:
        raise NotComputable from error
    if not isinstance(result, int | float) or abs(result) > 1 << 128:
        raise NotComputable
    return result


def _truth(value: Scalar, known: Assumptions) -> Condition:
    if isinstance(value, Predicate):
        return known.decide(value)
    if isinstance(value, int | float):
        return bool(value)
    return known.decide(negate(equal(_real(value).numerator, 0)))


def _select(test: Condition, first: Scalar, second: Scalar, known: Assumptions) -> Scalar:
    if isinstance(test, bool):
        return first if test else second
    if isinstance(first, bool | Predicate) and isinstance(second, bool | Predicate):
        return any_of([all_of([test, first]), all_of([negate(test), second])])
    if isinstance(first, int | Expression) and isinstance(second, int | Expression):
        return either(test, first, second, known)
    raise NotComputable


def _compare(name: str, left: Real, right: Real, known: Assumptions) -> Condition:
    _need_positive(left.denominator * right.denominator, known)
    a, b = left.numerator * right.denominator, right.numerator * left.denominator
    if name in ("==", "!="):
        holds = known.decide(equal(a, b))
        if isinstance(holds, Predicate) and (plainer := _as_divisibility(a - b)) is not None:
            holds = known.decide(plainer)
    else:
        holds = known.decide(at_least(a, b) if name in (">=", "<") else at_least(b, a))
    return known.decide(negate(holds)) if name in ("!=", "<", ">") else holds


def _as_divisibility(difference: Size) -> Condition | None:
    """`H - 32 * (H // 32) == 0` as `H % 32 == 0`, which is how the author wrote it."""
    for weight in difference.terms.values() if isinstance(difference, Expression) else ():
        assert isinstance(difference, Expression)
        rest = of_terms({m: c for m, c in difference.terms.items() if c != weight})
        if weight < -1 and rest % -weight == difference:
            return divisible(rest, -weight)
    return None


def _whole(name: str, sizes: list[Size], known: Assumptions) -> Size | None:
    """The result where it is an integer again."""
    first = sizes[0]
    if name in ("+", "-", "*", "//", "%"):
        result: Size = _CONCRETE[name](*sizes)
        return result
    if name in ("int", "round", "floor", "ceil") and len(sizes) == 1:
        return first
    if name in ("min", "max"):
        return (known.ranges.minimum if name == "min" else known.ranges.maximum)(*sizes)
    if name == "abs":
        return known.ranges.maximum(first, -first)
    if name == "**" and sizes[1] in range(1, 5):
        assert isinstance(sizes[1], int)
        return math.prod([first] * sizes[1])
    return None


def _fractional(name: str, reals: list[Real], known: Assumptions) -> Scalar:
    (a, b), (c, d) = reals[0], reals[-1]
    if name == "float":
        return reals[0]
    if name == "sqrt" or (name == "**" and (c, d) == (1, 2)):
        return _reduced(_root(a), _root(b))
    if name in ("floor", "ceil", "int"):
        _need_positive(b, known)
        if name == "int" and known.decide(at_least(a, 0)) is not True:
            raise NotComputable
        return ceil_divide(a, b) if name == "ceil" else a // b
    if name == "round" and len(reals) == 1 and b == 1:
        return a
    # A quotient that was rounded to a float can land on the wrong side of a whole number.
    is_exact = all(isinstance(each, int) and each.bit_count() == 1 for each in (b, d))
    if name in ("+", "-") and (is_exact or 1 in (b, d)):
        return _reduced(_CONCRETE[name](a * d, c * b), b * d)
    if name == "*" and is_exact:
        return _reduced(a * c, b * d)
    if name == "/" and is_exact:
        return _reduced(a * d, b * c)
    if name == "//" and is_exact:
        return _reduced((a * d) // (b * c), 1)
    raise NotComputable


def _real(value: Scalar) -> Real:
    if isinstance(value, Real):
        return value
    if isinstance(value, int | Expression):
        return Real(value)
    if isinstance(value, float) and math.isfinite(value):
        numerator, denominator = value.as_integer_ratio()
        if denominator <= _LARGEST_DENOMINATOR:
            return Real(numerator, denominator)
    raise NotComputable


def _reduced(numerator: Size, denominator: Size) -> Scalar:
    if denominator == 0:
        raise ZeroDivisionError
    if isinstance(numerator, int) and isinstance(denominator, int):
        return numerator / denominator
    whole = exact_quotient(numerator, denominator)
    if whole is None:
        return Real(numerator, denominator)
    return float(whole) if isinstance(whole, int) else Real(whole)


def _root(size: Size) -> Size:
    """The square root of a product in which every factor stands twice."""
    terms = {(): size} if isinstance(size, int) else size.terms
    (monomial, weight), *others = terms.items()
    root = of_terms({monomial[::2]: math.isqrt(abs(weight))})
    if others or root * root != size:
        raise NotComputable
    return root


def _need_positive(size: Size, known: Assumptions) -> None:
    if known.decide(at_least(size, 1)) is not True:
        raise NotComputable

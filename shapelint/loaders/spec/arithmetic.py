"""Numbers as a spec writes them: `7*7*64`, `"3"`, `4*width`. They are parsed, and never run."""

from __future__ import annotations

import ast
import operator
import re
import warnings
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache

from shapelint.errors import LoadError
from shapelint.limits import MAX_ARITHMETIC_LENGTH, MAX_INTEGER, MAX_RANK

_CHARACTERS = re.compile(r"[\w\s.,()\[\]+*/%-]+")
_OPERATORS: dict[type, Callable[[Fraction, Fraction], Fraction | int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_MAX_EXPONENT = MAX_INTEGER.bit_length()


class _NotArithmetic(Exception):
    """The text is something else, such as a name."""


def evaluate(value: object, variables: Mapping[str, object], line: int) -> object:
    """`value` with each text that spells a number, or a tuple of them, replaced by that."""
    if isinstance(value, list) and len(value) <= MAX_RANK:  # a longer one holds no sizes
        return [evaluate(item, variables, line) for item in value]
    if not isinstance(value, str):
        return value
    text = value.strip().replace("×", "*")
    if text.isidentifier():
        return None if text in ("None", "null") else variables.get(text, text)
    if not _CHARACTERS.fullmatch(text):
        return value
    if len(text) > MAX_ARITHMETIC_LENGTH:
        raise LoadError(
            f"a number is over {MAX_ARITHMETIC_LENGTH} characters long, the limit", line
        )
    if text.isdecimal():
        return int(text)
    try:
        return _value(_parsed(text), variables)
    except (SyntaxError, _NotArithmetic):
        return value
    except ZeroDivisionError:
        raise LoadError(f"{text} divides by zero", line) from None
    except OverflowError:
        raise LoadError(f"{text} is beyond 2**{_MAX_EXPONENT - 1}, the limit", line) from None


@lru_cache(1024)
def _parsed(text: str) -> ast.expr:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text, mode="eval").body


def _value(node: ast.expr, variables: Mapping[str, object]) -> object:
    if isinstance(node, ast.Tuple | ast.List):
        return [_value(item, variables) for item in node.elts]
    if isinstance(node, ast.Name):
        return variables.get(node.id, node.id)
    if isinstance(node, ast.Constant) and node.value is None:
        return None
    number = _number(node, variables)
    return int(number) if number.denominator == 1 else float(number)


def _number(node: ast.expr, variables: Mapping[str, object]) -> Fraction:
    match node:
        case ast.Constant(int(value) | float(value)):
            result = Fraction(value)
        case ast.Name(name) if isinstance(bound := variables.get(name), int | float):
            result = Fraction(bound)
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            result = _number(operand, variables) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left, ast.Pow(), right):
            result = _power(_number(left, variables), _number(right, variables))
        case ast.BinOp(left, symbol, right) if type(symbol) in _OPERATORS:
            operands = _number(left, variables), _number(right, variables)
            result = Fraction(_OPERATORS[type(symbol)](*operands))
        case _:
            raise _NotArithmetic
    if abs(result) > MAX_INTEGER:
        raise OverflowError
    return result


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1:
        raise _NotArithmetic
    if abs(exponent) > _MAX_EXPONENT or base.denominator > MAX_INTEGER:
        raise OverflowError
    return base**exponent.numerator

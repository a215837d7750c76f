"""A size that the user gives in terms of others: `--dim total=past+T`."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable

from shapelint.errors import UsageError
from shapelint.symbolic import Size, TooComplex

_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}


def related_size(name: str, text: str, size_of: Callable[[str], Size]) -> Size:
    """The value of `text`, in which `size_of` gives each symbol's size."""

    def value(node: ast.expr) -> Size:
        match node:
            case ast.Name(symbol):
                return size_of(symbol)
            case ast.Constant(int(number)):
                return number
            case ast.BinOp(left, ast.FloorDiv(), ast.Constant(int(divisor))) if divisor:
                return value(left) // divisor
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                result: Size = _OPERATORS[type(op)](value(left), value(right))
                return result
        raise SyntaxError

    try:
        size = value(ast.parse(text, mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, TooComplex) as error:
        raise UsageError(
            f"{name} = {text} is not a size; use symbols and numbers with +, -, * and // a number"
        ) from error
    if isinstance(size, int) and size < 0:
        raise UsageError(f"{name} = {text} comes to {size}, which is no size")
    return size

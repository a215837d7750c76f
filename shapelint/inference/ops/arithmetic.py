"""Operators that combine their broadcast inputs cell by cell."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from shapelint.graph import dtype as types
from shapelint.symbolic import (
    Assumptions,
    Condition,
    Expression,
    Predicate,
    Size,
    all_of,
    any_of,
    at_least,
    negate,
    select,
)
from shapelint.symbolic.step_functions import tidied

from .. import elements
from ..analysis import Fault, InputAxis
from ..arrays import span_of, stretched
from ..op import Op
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Element, Shape, Tensor
from ..traits import Trait
from .joining import broadcast

_Combine = Callable[[Element, Element, Assumptions], Element]
_ARITHMETIC: dict[str, _Combine] = {
    "Add": lambda a, b, _: elements.add(a, b),
    "Sum": lambda a, b, _: elements.add(a, b),
    "Sub": lambda a, b, _: elements.add(a, elements.negative(b)),
    "Div": elements.divide,
    "Pow": lambda a, b, _: elements.power(a, b),
    "Max": lambda a, b, known: elements.extreme(a, b, True, known),
    "Min": lambda a, b, known: elements.extreme(a, b, False, known),
}


def _logic(join: Callable[[list[Condition]], Condition], decisive: bool) -> _Combine:
    def combine(left: Element, right: Element, _: Assumptions) -> Element:
        if isinstance(left, bool | Predicate) and isinstance(right, bool | Predicate):
            return join([left, right])
        return decisive if left is decisive or right is decisive else None

    return combine


def _differ(left: Element, right: Element, _: Assumptions) -> Element:
    if isinstance(left, bool | Predicate) and isinstance(right, bool | Predicate):
        return any_of([all_of([left, negate(right)]), all_of([negate(left), right])])
    return None


def _below(left: Element, right: Element, known: Assumptions) -> Element:
    is_at_least = elements.compare(left, right, ">=", known)
    return None if is_at_least is None else negate(is_at_least)


_TESTS: dict[str, _Combine] = {
    "And": _logic(all_of, decisive=False),
    "Or": _logic(any_of, decisive=True),
    "Xor": _differ,
    "Equal": lambda a, b, known: elements.compare(a, b, "==", known),
    "GreaterOrEqual": lambda a, b, known: elements.compare(a, b, ">=", known),
    "LessOrEqual": lambda a, b, known: elements.compare(b, a, ">=", known),
    "Less": _below,
    "Greater": lambda a, b, known: _below(b, a, known),
}


def _broadcast_inputs(op: Op, is_arithmetic: bool) -> Shape:
    if op.opset < 7 and op.attributes.get("broadcast"):
        return op.shape(0)
    return broadcast(op, [op.shape(index) for index in range(len(op.inputs) or 1)], is_arithmetic)


def _combined(op: Op, shape: Shape, combine: _Combine, dtype: int) -> Tensor:
    """The output, with values where every input has them."""
    columns = []
    for index in range(len(op.inputs)):
        values = None if op.step.violations else stretched(op.input(index), shape)
        if values is None:
            return Tensor(shape, dtype, None, _span(op) if _may_count(dtype) else None)
        columns.append(values)
    known = op.propagator.assumptions
    cells = (reduce(lambda a, b: combine(a, b, known), row) for row in zip(*columns, strict=True))
    return Tensor(shape, dtype, tuple([_stored(cell, dtype) for cell in cells]))


def _may_count(dtype: int) -> bool:
    return not dtype or (dtype in types.INTEGERS and dtype != types.UINT8)  # which wraps round


def _stored(value: Element, dtype: int) -> Element:
    return tidied(value) if isinstance(value, Expression) else elements.rounded(value, dtype)


def _span(op: Op) -> tuple[Size, Size] | None:
    """The extremes of an index sum or product, where each pair of operands does meet."""
    if op.node.op not in ("Add", "Sub", "Mul") or len(op.inputs) != 2:
        return None
    left, right = span_of(op.input(0)), span_of(op.input(1))
    if left is None or right is None:
        return None
    pairs = zip(reversed(op.shape(0)), reversed(op.shape(1)), strict=False)
    if left[0] != left[1] and right[0] != right[1] and any(1 not in pair for pair in pairs):
        return None
    if op.node.op == "Add":
        return left[0] + right[0], left[1] + right[1]
    if op.node.op == "Sub":
        return left[0] - right[1], left[1] - right[0]
    is_positive = op.decide(all_of([at_least(left[0], 0), at_least(right[0], 0)])) is True
    return (left[0] * right[0], left[1] * right[1]) if is_positive else None


@shape_rule("Add", "Sub", "Div", traits=Trait.ARITHMETIC)
@shape_rule("Sum", "Pow", "Max", "Min")
def arithmetic(op: Op) -> Result:
    return _combined(op, _broadcast_inputs(op, True), _ARITHMETIC[op.node.op], op.input(0).dtype)


@shape_rule(*_TESTS)
def comparison(op: Op) -> Result:
    return _combined(op, _broadcast_inputs(op, False), _TESTS[op.node.op], types.BOOL)


@shape_rule("Mul", traits=Trait.ARITHMETIC)
def mul(op: Op) -> Result:
    shape, dtype = _broadcast_inputs(op, True), op.input(0).dtype
    return _combined(op, shape, lambda a, b, _: elements.multiply(a, b, dtype), dtype)


@shape_rule("Mod", traits=Trait.ARITHMETIC)
def mod(op: Op) -> Result:
    def combine(left: Element, right: Element, known: Assumptions) -> Element:
        # An exported roll takes its shift modulo the axis, which it is already within a turn of.
        if isinstance(left, int) and isinstance(right, Expression) and not op.flag("fmod"):
            wrapped = left if left >= 0 else left + right
            if known.decide(all_of([at_least(wrapped, 0), at_least(right, wrapped + 1)])) is True:
                return wrapped
            if known.decide(at_least(right, 1)) is True:
                return _wrapped(left, right, known)
        return elements.remainder(left, right, op.flag("fmod"), known)

    return _combined(op, _broadcast_inputs(op, True), combine, op.input(0).dtype)


def _wrapped(shift: int, size: Size, known: Assumptions) -> Size:
    """`shift % size`, with the bounds that slices at it need, which intervals cannot prove."""
    position = shift % size
    for bound in (at_least(position, 0), at_least(size, position)):
        if isinstance(bound, Predicate):
            known.assume(bound)
    return position


@shape_rule("Mean", "BitShift", "BitwiseAnd", "BitwiseOr", "BitwiseXor", "StringConcat")
def untracked(op: Op) -> Result:
    return _broadcast_inputs(op, op.node.op == "Mean")


@shape_rule("Where")
def where(op: Op) -> Result:
    shape, dtype = _broadcast_inputs(op, False), op.input(1).dtype
    tests = None if op.step.violations else stretched(op.input(0), shape)
    if tests is None:
        return Tensor(shape, dtype)
    sides = (stretched(op.input(index), shape) or (None,) * len(tests) for index in (1, 2))
    return Tensor(shape, dtype, tuple(map(_choose, tests, *sides)))


def _choose(test: Element, if_true: Element, if_false: Element) -> Element:
    if isinstance(test, bool):
        return if_true if test else if_false
    if if_true == if_false:
        return if_true
    are_sizes = type(if_true) in (int, Expression) and type(if_false) in (int, Expression)
    if isinstance(test, Predicate) and are_sizes:
        assert isinstance(if_true, int | Expression) and isinstance(if_false, int | Expression)
        return select(test, if_true, if_false)
    return None


@layer_rule("Select")
def select_rows(op: Op) -> Result:
    """TensorFlow 1's `where`, whose condition may be a vector that picks whole rows."""
    test, shape = op.shape(0), op.shape(1)
    if len(test) != 1 or len(shape) < 2:
        return where(op)
    rows = op.match(test[0], shape[0], Fault.MERGE, "rows", InputAxis(0, 0), InputAxis(1, 0))
    return Tensor((rows, *broadcast(op, [(), shape, op.shape(2)], False)[1:]), op.input(1).dtype)

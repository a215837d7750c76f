"""Using a value that is not known, where something is known of it all the same."""

from __future__ import annotations

import operator
from collections.abc import Callable
from itertools import islice

from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import (
    Counter,
    Filed,
    Kind,
    LengthOf,
    OneOf,
    OpenShape,
    OptionalKeys,
    Term,
    Unknown,
)

from .forks import choose
from .machine import Machine
from .values import MISSING, Found, Value

_INTEGER_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "min": min,
}
_LONGEST_TERM = 32
_MOST_COUNTS = 1000


def on_each(
    vm: Machine, value: Unknown, work: Callable[[Value], Value], takes_none: bool = False
) -> Found:
    """`work` on whatever the value can be, joined. MISSING if that is not known."""
    shape = value.detail
    if type(shape) is OpenShape and shape.is_closed and shape.kind and value.stand_in is None:
        vm.tracer.with_rank(value, ()).kind = shape.kind  # all of it is known but some sizes
    if type(value.stand_in) is Array:
        return work(value.stand_in)
    if type(value.detail) is not OneOf or (frame := vm.frame) is None:
        return MISSING

    def among(first: Value, *others: Value) -> Value:
        if not others:
            return work(first)
        return choose(vm, frame, value, lambda: work(first), lambda: among(*others), True)

    return among(*(each for each in value.detail.options if takes_none or each is not None))


def perhaps(others: Unknown, key: Value) -> Found:
    """What a table with these `others` holds under a key that it does not show, if it has it."""
    if type(others.detail) is Filed and type(filed := others.detail.value) is Unknown:
        return filed.another()
    if type(others.detail) is not OptionalKeys:
        return others.derived()
    found: Found = others.detail.entries.get(key, MISSING)
    return found


def combination(operator: str, left: Value, right: Value, kind: type | None) -> Unknown:
    """The result of an operator, of whose operands one at least is not known."""
    unknowns = [each for each in (left, right) if type(each) is Unknown]
    why = next((each for each in unknowns if each.cause.kind is not Kind.VARIES), unknowns[0])
    if operator == "%":  # a count comes round, whatever is added to it
        why = next((each for each in _leaves(left) if each.cause.kind is Kind.VARIES), why)
    elif operator == "==":  # and it comes to the end of what it counts
        leaves = [e for e in (*_leaves(left), *_leaves(right)) if type(e.detail) is not LengthOf]
        why = leaves[0] if leaves and all(e.cause.kind is Kind.VARIES for e in leaves) else why
    if (shape := _kept_shape(operator, left, right)) is not None:
        return why.derived(object, shape)
    is_whole = all(
        each.kind in (int, None, object) if type(each) is Unknown else type(each) in (int, Dim)
        for each in (left, right)
    )
    length = 1 + sum(each.detail.length for each in unknowns if type(each.detail) is Term)
    if is_whole and operator in _INTEGER_OPERATORS and length <= _LONGEST_TERM:
        return why.derived(kind, Term(operator, (left, right), length))
    return why.derived(kind)


def _kept_shape(operator: str, left: Value, right: Value) -> OpenShape | None:
    """That of a tensor which meets a number. A list takes neither `-` nor `/`."""
    for one, other in ((left, right), (right, left)):
        if type(one) is Unknown and type(shape := one.detail) is OpenShape:
            is_number = type(other) in (int, float) or (type(other) is Unknown and other.is_number)
            is_tensor = (shape.kind or shape.is_closed) and not shape.holds_for_parts
            if is_number and (is_tensor or operator in ("-", "/")):
                return shape._replace(holds_for_parts=False)
    return None


def outcome(compare: Callable[[int, int], object], left: Value, right: Value) -> bool | None:
    """Of a comparison that reads a counter, if it is the same in every round."""
    counters = {id(each): each for side in (left, right) for each in _leaves(side)}
    if len(counters) != 1 or type(counts := counters.popitem()[1].detail) is not Counter:
        return None
    seen = set()
    for count in islice(counts.values, _MOST_COUNTS):
        first, second = _at(left, count), _at(right, count)
        seen.add(None if first is None or second is None else bool(compare(first, second)))
        if len(seen) > 1 or None in seen:
            return None
    return seen.pop() if seen and not counts.values[_MOST_COUNTS:] else None


def _leaves(value: Value) -> list[Unknown]:
    if type(value) is not Unknown:
        return []
    if type(value.detail) is Term:
        return [leaf for each in value.detail.operands for leaf in _leaves(each)]
    return [value]


def _at(value: Value, count: int) -> int | None:
    if type(value) is not Unknown:
        return value if type(value) is int else None
    if type(term := value.detail) is not Term:
        return count
    first, second = (_at(each, count) for each in term.operands)
    if first is None or second is None or (not second and term.operator in ("//", "%")):
        return None
    return _INTEGER_OPERATORS[term.operator](first, second)

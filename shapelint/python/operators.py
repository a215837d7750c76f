"""Truth, arithmetic and comparison."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from typing import Any, NamedTuple

from shapelint.symbolic import Expression, Predicate, Source
from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import Kind, OneOf, OnSizes, OpenShape, Undecided, Unknown

from .alternatives import combination, on_each, outcome, perhaps
from .attributes import class_of, special
from .costs import scan, weigh
from .iteration import all_items, iterate, listed
from .joins import Join
from .machine import MAX_INTEGER_BITS, MAX_ITEMS, Machine
from .text import interpolate
from .values import (
    MISSING,
    NOT_IMPLEMENTED,
    OTHERS,
    Class,
    Constant,
    Found,
    Gap,
    Instance,
    Method,
    TensorShape,
    Value,
    View,
    gap_in,
    plain,
)


class Operator(NamedTuple):
    symbol: str
    name: str  # as in `__add__`
    apply: Callable[[Any, Any], Value]


BINARY: dict[type, Operator] = {
    ast.Add: Operator("+", "add", operator.add),
    ast.Sub: Operator("-", "sub", operator.sub),
    ast.Mult: Operator("*", "mul", operator.mul),
    ast.Div: Operator("/", "truediv", operator.truediv),
    ast.FloorDiv: Operator("//", "floordiv", operator.floordiv),
    ast.Mod: Operator("%", "mod", operator.mod),
    ast.Pow: Operator("**", "pow", operator.pow),
    ast.MatMult: Operator("@", "matmul", operator.matmul),
    ast.LShift: Operator("<<", "lshift", operator.lshift),
    ast.RShift: Operator(">>", "rshift", operator.rshift),
    ast.BitAnd: Operator("&", "and", operator.and_),
    ast.BitOr: Operator("|", "or", operator.or_),
    ast.BitXor: Operator("^", "xor", operator.xor),
}
COMPARISONS: dict[type, Operator] = {
    ast.Eq: Operator("==", "eq", operator.eq),
    ast.NotEq: Operator("!=", "ne", operator.ne),
    ast.Lt: Operator("<", "lt", operator.lt),
    ast.LtE: Operator("<=", "le", operator.le),
    ast.Gt: Operator(">", "gt", operator.gt),
    ast.GtE: Operator(">=", "ge", operator.ge),
}
ADD, EQUAL, LESS = BINARY[ast.Add], COMPARISONS[ast.Eq], COMPARISONS[ast.Lt]
_UNARY: dict[type, str] = {ast.USub: "__neg__", ast.UAdd: "__pos__", ast.Invert: "__invert__"}
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_NUMBERS = frozenset({int, float, bool})
_ATOMS = _NUMBERS | {str, bytes, type(None), complex, range}
_COMPARED_BY_HOST = _ATOMS | {Dim}
_TUPLES = (tuple, TensorShape)
_KEY_BITS = 64  # longer numbers can be chosen so that all have one hash


def truth(vm: Machine, value: Value) -> bool | Dim | Unknown:
    """True or False, or else a condition on input sizes, or an unknown."""
    if type(value) is bool:
        return value
    if type(value) in _ATOMS or type(value) in _TUPLES:
        return bool(value)
    match value:
        case Unknown(detail=OneOf(options)):
            tests = {
                each if type(each) is bool else None for each in map(partial(truth, vm), options)
            }
            return tests.pop() is True if tests in ({True}, {False}) else value.derived(bool)
        case Unknown():
            return value.derived(bool)
        case Dim():
            return _truth_of_size(vm, value)
        case View(source):
            return truth(vm, source)
        case list() | dict() | set() | frozenset():
            why = gap_in(value)
            return why.derived(bool) if why is not None and len(value) == 1 else bool(value)
        case Instance() | Array() | Class():
            for name in ("__bool__", "__len__"):
                if (method := special(vm, value, name)) is not MISSING:
                    return truth(vm, vm.call(method, [], {}))
            return plain(value) is value or truth(vm, plain(value))
    return True


def _truth_of_size(vm: Machine, dim: Dim) -> bool | Dim | Unknown:
    test = vm.compute("bool", dim)
    assert type(test) is Dim
    if not isinstance(test.value, Predicate):
        return bool(test.pinned())
    if all(symbol.source is Source.INPUT for symbol in test.value.symbols):
        vm.tracer.size_reads += 1
        return test
    why = vm.give_up(Kind.CONDITION, "a condition is on a size that is not known", of=bool)
    return why.derived(bool, OnSizes(test))


def decided(vm: Machine, value: Value) -> bool:
    """Raises `Undecided` where the truth of `value` is not."""
    return bool(truth(vm, value))


def negation(vm: Machine, value: Value) -> Value:
    test = truth(vm, value)
    if type(test) is Dim:
        return vm.compute("not", test)
    return test.derived(bool) if type(test) is Unknown else not test


def combined(vm: Machine, is_all: bool, values: Iterable[Value]) -> Value:
    """`all` or `any`."""
    open_tests, unknown = [], None
    for value in values:
        test = value.why.derived(bool) if type(value) is Gap else truth(vm, value)
        if type(test) is Dim:
            open_tests.append(test)
        elif type(test) is Unknown:
            unknown = test.derived(bool)
        elif test is not is_all:
            return test
    if unknown is not None:
        return unknown
    return vm.compute("and" if is_all else "or", *open_tests) if open_tests else is_all


def unary(vm: Machine, kind: type, value: Value) -> Value:
    if kind is ast.Not:
        return negation(vm, value)
    if type(value) is Unknown:
        return value.derived(value.kind if value.is_number else None)
    name = _UNARY[kind]
    if type(value) in (Instance, Array) and (method := special(vm, value, name)) is not MISSING:
        return vm.call(method, [], {})
    if not isinstance(number := plain(value), int | float | complex | Dim):
        return vm.fail("TypeError", f"a value of type {class_of(vm, number).name} has no {name}")
    return -number if kind is ast.USub else number if kind is ast.UAdd else -number - 1


def binary(vm: Machine, op: Operator, left: Value, right: Value) -> Value:
    try:
        if type(left) in _NUMBERS and type(right) in _NUMBERS:
            return _arithmetic(vm, op, left, right)
        result = _by_option(vm, partial(binary, vm, op), left, right)
        if result is MISSING:
            result = _dispatched(vm, f"__{op.name}__", f"__r{op.name}__", left, right)
        if result is MISSING:
            result = plain_binary(vm, op, plain(left), plain(right))
    except Undecided as error:
        is_number = all(type(each) in (int, float, bool, Dim) for each in (left, right))
        return vm.undecided(error, float if is_number else None)
    if result is NotImplemented:
        kinds = " and ".join(class_of(vm, each).name for each in (left, right))
        return vm.fail("TypeError", f"{op.symbol} does not take {kinds}")
    return result


def _by_option(
    vm: Machine,
    apply: Callable[[Value, Value], Value],
    left: Value,
    right: Value,
    takes_none: bool = False,
) -> Found:
    """MISSING unless an operand is one of a few values."""
    found: Found = MISSING
    if type(left) is Unknown:
        found = on_each(vm, left, lambda option: apply(option, right), takes_none)
    if found is MISSING and type(right) is Unknown:
        found = on_each(vm, right, partial(apply, left), takes_none)
    return found


def in_place(vm: Machine, op: Operator, left: Value, right: Value) -> Value:
    if type(left) is Unknown:
        found = on_each(vm, left, lambda option: in_place(vm, op, option, right))
        if found is not MISSING:
            return found
    if type(left) in (list, dict, set, Instance, Array):
        method = special(vm, left, f"__i{op.name}__")
        if method is not MISSING and (result := vm.call(method, [right], {})) is not NotImplemented:
            return result
    return binary(vm, op, left, right)


def _dispatched(vm: Machine, name: str, mirrored: str, left: Value, right: Value) -> Found:
    """The result of an operator method of either side, or MISSING."""
    for receiver, method_name, other in ((left, name, right), (right, mirrored, left)):
        kind = type(receiver)
        if isinstance(receiver, Array | Constant) or (
            kind in (Instance, Class) and type(other) is not Unknown
        ):
            method = special(vm, receiver, method_name)
            if (
                method is not MISSING
                and (out := vm.call(method, [other], {})) is not NotImplemented
            ):
                return out
    return MISSING


def _arithmetic(vm: Machine, op: Operator, left: Any, right: Any) -> Value:
    if type(left) is not float and type(right) is not float:
        own, other = left.bit_length(), right.bit_length()
        bits = max(own, other)
        if op.symbol in ("**", "<<", "*"):
            grown = {"**": own * right * (abs(left) > 1), "<<": own + right, "*": own + other}
            bits = max(bits, grown[op.symbol])
        if bits > MAX_INTEGER_BITS:
            return vm.give_up(Kind.BUDGET, "a number is too large to follow", of=int)
    vm.tracer.size_reads += op.symbol == "%"  # a test of divisibility is about sizes
    try:
        return op.apply(left, right)
    except (ArithmeticError, TypeError, ValueError) as error:
        return vm.fail(type(error).__name__, str(error))


def plain_binary(vm: Machine, op: Operator, left: Value, right: Value) -> Value:
    """An operator on values that are no instances. NotImplemented where it does not take them."""
    match left, op.symbol, right:
        case str(template), "%", _:
            return interpolate(vm, template, right)
        case (Unknown() as unknown, _, _) | (_, _, Unknown() as unknown):
            return _with_unknown(vm, op, unknown, left, right)
        case int() | float(), _, int() | float():
            return _arithmetic(vm, op, left, right)
        case int() | Dim() as one, "<<" | ">>" | "&" | "|" | "^", int() | Dim() as other if (
            not _are_tests(one, other)
        ):
            return _arithmetic(vm, op, operator.index(one), operator.index(other))
        case int() | float() | complex() | Dim(), sign, int() | float() | complex() | Dim():
            return NOT_IMPLEMENTED if sign in ("@", "^") else op.apply(left, right)
        case _, "+", _:
            return _concatenated(vm, left, right)
        case (items, "*", int() | Dim() as times) | (int() | Dim() as times, "*", items):
            return _repeated(vm, items, times)
        case dict(first), "|", dict(second):
            vm.allocate(len(first) + len(second))
            return (
                {**second, OTHERS: why.derived()}
                if (why := gap_in(second)) is not None
                else vm.fresh(first | second)
            )
    kinds = {type(left), type(right)}
    if kinds <= {set, frozenset, View} and op.symbol in "|&-^":
        members = all_items(vm, op.apply(set(all_items(vm, left)), set(all_items(vm, right))))
        return vm.fresh(frozenset(members) if type(left) is frozenset else set(members))
    if kinds <= {type(None), Class, tuple} and op.symbol == "|":
        # A union of types serves `isinstance` as the tuple of them does.
        parts = [part for e in (left, right) for part in (e if type(e) is tuple else [e])]
        vm.allocate(len(parts))
        return tuple(class_of(vm, None) if part is None else part for part in parts)
    return NOT_IMPLEMENTED


def _repeated(vm: Machine, items: Value, times: int | Dim) -> Value:
    if not isinstance(items, list | tuple | str | bytes):
        return NOT_IMPLEMENTED
    if (why := gap_in(items)) is not None:
        raise Undecided(why.cause)
    if type(items) is list and items and type(times) is Dim and type(times.value) is Expression:
        why = vm.give_up(Kind.NOT_MODELLED, f"a list is repeated {times} times")
        return [_any_number_of(vm, items, why)]
    vm.allocate(len(items) * (count := operator.index(times)))
    return vm.fresh(items * count)


def _are_tests(*values: Value) -> bool:
    inner = [each.value if type(each) is Dim else each for each in values]
    return all(isinstance(each, bool | Predicate) for each in inner)


def _with_unknown(vm: Machine, op: Operator, unknown: Unknown, left: Value, right: Value) -> Value:
    if op.symbol != "@" and (cells := _cellwise(left, right)) is not None:
        return cells
    other = right if left is unknown else left
    if type(other) is list and other and op.symbol == "*" and unknown.kind is int:
        return [_any_number_of(vm, other, unknown.derived())]
    if type(other) is list and (op.symbol == "*" or (op.symbol == "+" and other is left)):
        return (
            [*other, Gap(unknown)] if op.symbol == "+" and gap_in(other) is None else [Gap(unknown)]
        )
    kinds = {
        each.kind if type(each) is Unknown else class_of(vm, each).host for each in (left, right)
    }
    vm.unknown_uses += 1
    shape = unknown.detail if type(unknown.detail) is OpenShape else None
    is_scaled = type(other) is float or (type(other) is int and op.symbol in ("/", "-"))
    if shape and is_scaled and op.symbol != "@":  # which no list takes
        return unknown.derived(object, shape)
    if kinds <= {int, bool} and op.symbol not in ("/", "**"):
        return combination(op.symbol, left, right, int)
    kind = float if kinds <= _NUMBERS else str if kinds == {str} else object
    return combination(op.symbol, left, right, kind)


def _any_number_of(vm: Machine, items: list[Value], why: Unknown) -> Gap:
    vm.copies(len(items))
    gaps = (each if type(each) is Gap else Gap(why, each) for each in items)
    return reduce(Join(vm, None, why).gaps, gaps)


def _concatenated(vm: Machine, left: Value, right: Value) -> Value:
    for family in (tuple, list, str, bytes):
        if isinstance(left, family) and isinstance(right, family):
            first: Any = left
            second: Any = right
            vm.allocate(len(first) + len(second))
            if (why := gap_in(first)) is not None:
                return [*first[:-1], _any_number_of(vm, [first[-1], *second], why)]
            joined = first + second
            return TensorShape(joined) if type(left) is TensorShape else vm.fresh(joined)
    return NOT_IMPLEMENTED


def compare(vm: Machine, kind: type, left: Value, right: Value) -> Value:
    try:
        if (found := _by_option(vm, partial(compare, vm, kind), left, right, True)) is not MISSING:
            return found
        op = COMPARISONS.get(kind)
        if op is not None:
            return ordered(vm, op, left, right)
        holds = (
            identical(vm, left, right) if kind in (ast.Is, ast.IsNot) else contains(vm, right, left)
        )
        return holds if kind in (ast.Is, ast.In) else negation(vm, holds)
    except Undecided as error:
        return vm.undecided(error, bool)


def identical(vm: Machine, left: Value, right: Value) -> Value:
    if left is right:
        return True
    for one, other in ((left, right), (right, left)):
        if type(one) is Unknown:
            return False if other is None and one.kind is not None else one.derived(bool)
        if type(one) is Dim and type(other) is bool and _are_tests(one):
            return vm.compute("==", one, other)
    return type(left) is type(right) and type(left) in (int, str) and left == right


def ordered(vm: Machine, op: Operator, left: Value, right: Value) -> Value:
    """`==`, `<` and the like."""
    if type(left) not in _ATOMS or type(right) not in _ATOMS:
        result = _dispatched(vm, f"__{op.name}__", f"__{_MIRRORED[op.name]}__", left, right)
        if result is not MISSING:
            return result
        if op.symbol == "!=" and _cellwise(left, right) is None:
            return negation(vm, ordered(vm, EQUAL, left, right))
        left, right = plain(left), plain(right)
    result = plain_comparison(vm, op, left, right)
    if result is NotImplemented:
        return left is right if op is EQUAL else vm.fail("TypeError", "these have no order")
    return result


def _cellwise(left: Value, right: Value) -> Unknown | None:
    """What an operator makes of a tensor of unknown rank: with a number, one of the same shape."""
    for one, other in ((left, right), (right, left)):
        shape = one.detail if type(one) is Unknown else None
        if type(one) is Unknown and type(shape) is OpenShape and shape.kind:
            if type(other) in (*_NUMBERS, Dim) or (type(other) is Unknown and other.is_number):
                return one.derived(object, shape)
            if type(other) is Unknown and not shape.holds_for_parts:
                return one.derived(object, OpenShape(kind=shape.kind))
    return None


def plain_comparison(vm: Machine, op: Operator, left: Value, right: Value) -> Value:
    if (cells := _cellwise(left, right)) is not None:
        return cells
    for one, other in ((left, right), (right, left)):
        if type(one) is Unknown:
            if other is None and one.kind is not None and op.symbol in ("==", "!="):
                return op.symbol == "!="
            if (always := outcome(op.apply, left, right)) is not None:
                return always
            kind = bool if one.is_number or one.kind is str else None
            return combination(op.symbol, left, right, kind)
    kinds = {type(left), type(right)}
    if kinds <= _COMPARED_BY_HOST:
        if type(left) is str and type(right) is str:
            scan(vm, min(len(left), len(right)))
        try:
            return op.apply(left, right)
        except TypeError:
            return NOT_IMPLEMENTED
    vm.spend(10 if isinstance(left, tuple | list | dict) else 1)
    if op.symbol == "!=":
        equal = plain_comparison(vm, EQUAL, left, right)
        return equal if equal is NOT_IMPLEMENTED else negation(vm, equal)
    if kinds == {list} or kinds <= {*_TUPLES}:
        return _sequences(vm, op, all_items(vm, left), all_items(vm, right))
    if kinds <= {set, frozenset, View}:
        return op.apply(set(all_items(vm, left)), set(all_items(vm, right)))
    match left, op.symbol, right:
        case dict(first), "==", dict(second):
            if set(all_items(vm, first)) != set(all_items(vm, second)):
                return False
            return combined(vm, True, (same(vm, first[key], second[key]) for key in first))
        case Method(function, receiver), "==", Method() as method:
            return function is method.function and receiver is method.receiver
        case slice() as cut, "==", slice() as other_cut:
            return _sequences(vm, op, *([s.start, s.stop, s.step] for s in (cut, other_cut)))
    return NOT_IMPLEMENTED


def same(vm: Machine, left: Value, right: Value) -> Value:
    """Equality as containers test it."""
    return left is right or ordered(vm, EQUAL, left, right)


def _sequences(vm: Machine, op: Operator, left: list[Value], right: list[Value]) -> Value:
    start = vm.steps

    def within_budget() -> Iterator[tuple[Value, Value]]:
        for pair in zip(left, right, strict=False):
            yield pair
            if vm.steps > start + MAX_ITEMS:
                raise Undecided("a comparison is too long to follow", kind=Kind.BUDGET)

    pairs = within_budget()
    if op is EQUAL:
        return len(left) == len(right) and combined(vm, True, (same(vm, a, b) for a, b in pairs))
    for a, b in pairs:
        if not decided(vm, same(vm, a, b)):
            return ordered(vm, op, a, b)
    return op.apply(len(left), len(right))


def contains(vm: Machine, container: Value, item: Value) -> Value:
    if type(container) in (Instance, Class, Array):
        method = special(vm, container, "__contains__")
        if method is not MISSING:
            return truth(vm, vm.call(method, [item], {}))
    if type(container) is View and container.part == "keys":
        container = container.source
    if type(container) is Unknown:
        return container.derived(bool)
    if type(container) in (str, range) and type(item) is Unknown:
        return item.derived(bool)
    if type(container) is str:
        if type(text := plain(item)) is not str:
            return vm.fail("TypeError", "only text can be in text")
        scan(vm, len(container))
        return text in container
    if type(container) is range and isinstance(item, int | Dim):
        return operator.index(item) in container
    if isinstance(container, dict | set | frozenset) and type(item) is not Dim:
        try:
            is_there = hashable(vm, item) in container
        except TypeError as error:
            return vm.fail("TypeError", str(error))
        why = gap_in(container)
        return is_there or (
            why is not None and perhaps(why, item) is not MISSING and why.derived(bool)
        )
    items = listed(vm, container) if isinstance(container, dict) else iterate(vm, container)
    return combined(vm, False, (x if type(x) is Gap else same(vm, x, item) for x in items))


def hashable(vm: Machine, key: Value) -> Value:
    """`key`, once it is known that the host can hash it within the budget."""
    if type(key) is not str:
        is_small = type(key) is int and key.bit_length() <= _KEY_BITS
        vm.spend(1 if is_small else 1 + weigh(vm, key, walks_ranges=False, bits=_KEY_BITS))
    return key

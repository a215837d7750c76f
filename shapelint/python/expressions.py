"""Evaluating expressions."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from shapelint.symbolic import is_known
from shapelint.tracing.recorder import Array, Dim, is_integer
from shapelint.tracing.unknown import Kind, OpenShape, OptionalKeys, Undecided, Unknown

from . import operators
from .alternatives import on_each
from .attributes import find_attribute, get_attribute
from .code import Owner
from .definitions import make_function
from .forks import choose
from .iteration import all_items, iterate, listed, opened, stream
from .joins import Join, blank, forget
from .machine import MAX_ITEMS, Exhausted, Machine
from .operators import combined, hashable, truth
from .pace import Pace
from .scopes import load_name, store_name
from .series import another, any_of, length_of, part_of, series_of
from .subscripts import file_away, get_item, set_item
from .text import formatted, written
from .values import (
    MISSING,
    OTHERS,
    Deferred,
    Frame,
    Gap,
    Keywords,
    Method,
    Value,
    Variables,
    gap_in,
    plain,
    sample_of,
)

_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def evaluate(vm: Machine, node: ast.expr, frame: Frame) -> Value:
    if type(node) is not ast.Name:
        return _HANDLERS[type(node)](vm, node, frame)
    value = frame.variables.get(node.id, MISSING)  # most expressions are local names
    return load_name(vm, node.id, frame) if value is MISSING or type(value) is Deferred else value


def _attribute(vm: Machine, node: ast.Attribute, frame: Frame) -> Value:
    value = evaluate(vm, node.value, frame)
    frame.node = node
    return get_attribute(vm, value, node.attr)


def _call(vm: Machine, node: ast.Call, frame: Frame) -> Value:
    callee = evaluate(vm, node.func, frame)
    args = _elements(vm, node.args, frame)
    kwargs: Keywords = {}
    for keyword in node.keywords:
        value = evaluate(vm, keyword.value, frame)
        if keyword.arg is not None:
            kwargs[keyword.arg] = value
        else:
            entries = mapping(vm, value)
            vm.steps += len(entries) // 4
            update(vm, vm.fresh(kwargs), {str(plain(k)): each for k, each in entries.items()})
    frame.node = node
    vm.steps += 1
    start = vm.steps
    try:
        if frame.code.owner is not Owner.USER:
            return vm.call(callee, args, kwargs)
        return _users_call(vm, node, frame, callee, args, kwargs)
    except Exhausted:
        is_to_blame = frame.code.owner is Owner.USER and vm.is_too_long(start)
        if not is_to_blame or not vm.extend_budget():
            raise
    return _given_up(vm, frame, [callee, *args, *kwargs.values()])


def _users_call(
    vm: Machine, node: ast.Call, frame: Frame, callee: Value, args: list[Value], kwargs: Keywords
) -> Value:
    given = [*args, *kwargs.values()]
    vm.passed(node, frame, [*given, callee.receiver] if type(callee) is Method else given)
    if vm.watch:
        result = vm.watch.call(node, frame, callee, args, kwargs)
    else:
        result = vm.call(callee, args, kwargs)
    vm.history.called(node, frame, callee, given, result)
    return result


def _given_up(vm: Machine, frame: Frame, given: list[Value]) -> Unknown:
    """The result of a call that used up the steps, and may have changed whatever it can reach."""
    why = vm.give_up(Kind.BUDGET, "a call takes more steps than the budget allows")
    vm.unknown_calls += 1
    vm.history.visits.stop(vm.exhausted_in, why.cause)
    with vm.free_of_charge():
        forget(vm, [*given, *frame.variables.values(), *frame.module.variables.values()], why)
        vm.tracer.lost(why.cause)
    return why


def mapping(vm: Machine, value: Value) -> dict[Any, Value]:
    """What `**value` spreads."""
    if isinstance(entries := plain(value), dict):
        return entries
    if type(value) is Unknown and type(found := on_each(vm, value, partial(mapping, vm))) is dict:
        return found
    try:
        keys = find_attribute(vm, value, "keys")
        if keys is MISSING:
            return {OTHERS: vm.fail("TypeError", "** needs a mapping")}
        return {key: get_item(vm, value, key) for key in all_items(vm, vm.call(keys, [], {}))}
    except Undecided as error:
        return {OTHERS: vm.undecided(error)}


def _elements(vm: Machine, nodes: Sequence[ast.expr], frame: Frame) -> list[Value]:
    items: list[Value] = []
    gap = None
    for node in nodes:
        if type(node) is ast.Starred:
            try:
                spread = evaluate(vm, node.value, frame)
                more = listed(vm, spread) if gap is None else []
                if more and len(items) + len(more) > MAX_ITEMS:
                    vm.allocate(len(items) + len(more))
            except Undecided as error:
                more = [Gap(vm.undecided(error))]
            if gap is None:
                items += more
                gap = gap_in(more)
                continue
        else:
            value = evaluate(vm, node, frame)
            if gap is None:
                items.append(value)
                continue
        items[-1] = Gap(gap)
    return items


def _tuple(vm: Machine, node: ast.Tuple, frame: Frame) -> Value:
    """Where its length is not known, it is still known whether it is a row of numbers."""
    items = _elements(vm, node.elts, frame)
    if (why := gap_in(items)) is None:
        return tuple(items)
    samples = [sample_of(each) for each in items]
    is_row = all(is_integer(each) or (type(each) is Array and each.sizes == ()) for each in samples)
    return why.derived(object, OpenShape((None,), is_closed=True) if is_row else None)


def _list(vm: Machine, node: ast.List, frame: Frame) -> Value:
    return vm.fresh(_elements(vm, node.elts, frame))


def set_of(vm: Machine, items: list[Value]) -> set[Value]:
    members = set()
    for item in items:
        try:
            members.add(OTHERS if type(item) is Gap else hashable(vm, item))
        except (Undecided, TypeError):
            members.add(OTHERS)
    return vm.fresh(members)


def _dict(vm: Machine, node: ast.Dict, frame: Frame) -> Value:
    entries: dict[Value, Value] = vm.fresh({})
    for key, value in zip(node.keys, node.values, strict=True):
        if key is not None:
            set_item(vm, entries, evaluate(vm, key, frame), evaluate(vm, value, frame))
        else:
            update(vm, entries, mapping(vm, evaluate(vm, value, frame)))
    return entries


def update(vm: Machine, entries: dict[Any, Value], more: dict[Any, Value]) -> None:
    """Entries that are not known may replace any that are."""
    vm.touch(entries)
    vm.spend(len(more) // 16)
    if (why := gap_in(more)) is None:
        entries.update(more)
    elif type(why.detail) is OptionalKeys:
        certain = {key: value for key, value in more.items() if key is not OTHERS}
        without = entries | certain
        entries.update(Join(vm, None, why).tables(without | why.detail.entries, without))
    else:
        entries.update({key: why.derived() for key in entries} | more)


def _subscript(vm: Machine, node: ast.Subscript, frame: Frame) -> Value:
    container, key = evaluate(vm, node.value, frame), evaluate(vm, node.slice, frame)
    frame.node = node
    return get_item(vm, container, key)


def _slice(vm: Machine, node: ast.Slice, frame: Frame) -> Value:
    parts = node.lower, node.upper, node.step
    return slice(*[each and evaluate(vm, each, frame) for each in parts])


def _binary(vm: Machine, node: ast.BinOp, frame: Frame) -> Value:
    left, right = evaluate(vm, node.left, frame), evaluate(vm, node.right, frame)
    frame.node = node
    vm.steps += 1
    return operators.binary(vm, operators.BINARY[type(node.op)], left, right)


def _unary(vm: Machine, node: ast.UnaryOp, frame: Frame) -> Value:
    value = evaluate(vm, node.operand, frame)
    frame.node = node
    try:
        return operators.unary(vm, type(node.op), value)
    except Undecided as error:
        return vm.undecided(error)


def _compare(vm: Machine, node: ast.Compare, frame: Frame) -> Value:
    if len(node.ops) == 1:
        left, right = evaluate(vm, node.left, frame), evaluate(vm, node.comparators[0], frame)
        frame.node = node
        return operators.compare(vm, type(node.ops[0]), left, right)

    def results() -> Iterator[Value]:
        left = evaluate(vm, node.left, frame)
        for op, comparator in zip(node.ops, node.comparators, strict=True):
            right = evaluate(vm, comparator, frame)
            frame.node = node
            yield operators.compare(vm, type(op), left, right)
            left = right

    return combined(vm, True, results())


def _boolean(vm: Machine, node: ast.BoolOp, frame: Frame, first: int = 0) -> Value:
    is_and = type(node.op) is ast.And
    for index in range(first, len(node.values) - 1):
        value = evaluate(vm, node.values[index], frame)
        test = truth(vm, value)
        if type(test) is bool:
            if test is not is_and:
                return value
            continue
        assert not isinstance(test, bool)
        is_test = type(value) is Unknown and value.kind is bool

        def rest(index: int = index) -> Value:
            return _boolean(vm, node, frame, index + 1)

        def own(value: Value = value, is_test: bool = is_test) -> Value:
            return not is_and if is_test else value

        return choose(vm, frame, test, *((rest, own) if is_and else (own, rest)))
    return evaluate(vm, node.values[-1], frame)


def condition(vm: Machine, node: ast.expr, frame: Frame) -> bool | Dim | Unknown:
    """The truth of a test. `unknown and False` has one, although its value is not known."""
    if type(node) is ast.UnaryOp and type(node.op) is ast.Not:
        return truth(vm, operators.negation(vm, condition(vm, node.operand, frame)))
    if type(node) is not ast.BoolOp:
        return truth(vm, evaluate(vm, node, frame))
    return truth(vm, _junction(vm, node.values, type(node.op) is ast.And, frame))


def _junction(vm: Machine, parts: list[ast.expr], is_and: bool, frame: Frame) -> Value:
    for index, part in enumerate(parts):
        test = condition(vm, part, frame)
        if isinstance(test, bool):
            if test is not is_and:
                return test
        elif index + 1 == len(parts):
            return test
        else:
            arms = (
                (lambda at=index: _junction(vm, parts[at + 1 :], is_and, frame)),
                lambda: not is_and,
            )
            return truth(vm, choose(vm, frame, test, *(arms if is_and else arms[::-1])))
    return is_and


def _conditional(vm: Machine, node: ast.IfExp, frame: Frame) -> Value:
    test = condition(vm, node.test, frame)
    if isinstance(test, bool):
        return evaluate(vm, node.body if test else node.orelse, frame)
    first, second = node.body, node.orelse
    return choose(
        vm, frame, test, lambda: evaluate(vm, first, frame), lambda: evaluate(vm, second, frame)
    )


def _produced(vm: Machine, node: _Comprehension, frame: Frame) -> Iterator[Value]:
    """The items of a comprehension, of which only the first iterable is evaluated at once."""
    source = evaluate(vm, node.generators[0].iter, frame)
    scope = Frame(frame.module, frame.code, vm.fresh(Variables()), frame, frame, frame.function)
    scope.arguments, scope.node = frame.arguments, node

    def element() -> Value:
        if isinstance(node, ast.DictComp):
            return evaluate(vm, node.key, scope), evaluate(vm, node.value, scope)
        return evaluate(vm, node.elt, scope)

    def element_if(test: Unknown) -> list[Value]:
        kept: list[Value] = []
        choose(vm, scope, test, lambda: kept.append(element()), lambda: None)
        return kept

    def clause(level: int, items: Value) -> Iterator[Value]:
        generator, items = node.generators[level], opened(vm, items)
        is_plain = len(node.generators) == 1 and not generator.ifs
        series, pace, last = series_of(items) if is_plain else None, Pace(vm, scope), None
        for done, item in enumerate(iterate(vm, items)):
            left = 0 if series is None or type(item) is Gap else length_of(series) - done
            if series and pace.is_steady(left) and _is_data(vm, last) and left <= MAX_ITEMS // 50:
                vm.assign(generator.target, any_of(vm, part_of(series, done), item), scope)
                if _is_data(vm, last := element()):
                    yield from (another(last) for _ in range(left))
                    return
                series = None
            why = item.why if type(item) is Gap else None
            vm.assign(generator.target, item.take() if type(item) is Gap else item, scope)
            test = _junction(vm, generator.ifs, True, scope)
            is_last = level + 1 == len(node.generators)
            if type(test) is Unknown and why is not None and is_last:
                yield Gap(why, *element_if(test))
                return
            if type(test) is not bool:
                yield Gap(
                    test
                    if type(test) is Unknown
                    else vm.give_up(Kind.CONDITION, f"{test!r} is not decided")
                )
                return
            if not is_last:
                deeper = test and evaluate(vm, node.generators[level + 1].iter, scope)
                inner = clause(level + 1, deeper) if test else iter(())
            else:
                inner = iter([last := element()] if test else [])
            if why is None:
                yield from inner
            else:
                sample = next(inner, MISSING)
                if not is_last:  # one inner item speaks for the others only if it is any of them
                    sample = sample.item if type(sample) is Gap else MISSING
                yield Gap(why, sample)

    def entered(items: Iterator[Value]) -> Iterator[Value]:
        while True:
            scope.call = vm.frame.node if vm.frame else None
            scope.caller, vm.frame = vm.frame, scope
            try:
                item = next(items, MISSING)
            finally:
                vm.frame = scope.caller
            if item is MISSING:
                return
            yield item
            if type(item) is Gap:
                return

    return entered(clause(0, source))


def _is_data(vm: Machine, value: Value) -> bool:
    """A tensor of which only the shape is known, so that another of that shape is as good."""
    if type(value) is not Array or value.sizes is None or value.recipe:
        return False
    return vm.tracer.values(value) is None and all(map(is_known, value.sizes))


def _dict_comprehension(vm: Machine, node: ast.DictComp, frame: Frame) -> Value:
    entries: dict[Value, Value] = vm.fresh({})
    for item in _produced(vm, node, frame):
        if type(item) is Gap and type(item.item) is tuple:
            file_away(vm, entries, item.why, item.item[1])
        elif type(item) is Gap:
            blank(vm, entries, item.why)
        else:
            set_item(vm, entries, *all_items(vm, item))
    return entries


def _joined_text(vm: Machine, node: ast.JoinedStr, frame: Frame) -> Value:
    parts = [evaluate(vm, each, frame) for each in node.values]
    texts = [each for each in parts if type(each) is str]
    if len(texts) < len(parts):
        return next(each for each in parts if type(each) is not str)
    try:
        vm.allocate(sum(map(len, texts)))
    except Undecided as error:
        return vm.undecided(error, str)
    return "".join(texts)


def _formatted(vm: Machine, node: ast.FormattedValue, frame: Frame) -> Value:
    value = evaluate(vm, node.value, frame)
    spec = evaluate(vm, node.format_spec, frame) if node.format_spec else ""
    try:
        return formatted(
            vm, value, written(vm, spec), chr(node.conversion) if node.conversion > 0 else None
        )
    except Undecided as error:
        return vm.undecided(error, str)


def _named(vm: Machine, node: ast.NamedExpr, frame: Frame) -> Value:
    value = evaluate(vm, node.value, frame)
    while frame.parent is not None and frame.function is frame.parent.function:
        frame = frame.parent  # out of any comprehension
    store_name(vm, node.target.id, value, frame)
    return value


def _unsupported(vm: Machine, node: ast.expr, frame: Frame) -> Value:
    frame.node = node
    return vm.give_up(Kind.NOT_MODELLED, f"{type(node).__name__} expressions are not followed")


class _Handlers(dict[type, Callable[[Machine, Any, Frame], Value]]):
    def __missing__(self, kind: type) -> Callable[[Machine, Any, Frame], Value]:
        return _unsupported


_HANDLERS = _Handlers(
    {
        ast.Constant: lambda vm, node, frame: node.value,
        ast.Attribute: _attribute,
        ast.Call: _call,
        ast.Tuple: _tuple,
        ast.List: _list,
        ast.Set: lambda vm, node, frame: set_of(vm, _elements(vm, node.elts, frame)),
        ast.Dict: _dict,
        ast.Subscript: _subscript,
        ast.Slice: _slice,
        ast.BinOp: _binary,
        ast.UnaryOp: _unary,
        ast.Compare: _compare,
        ast.BoolOp: _boolean,
        ast.IfExp: _conditional,
        ast.Lambda: make_function,
        ast.ListComp: lambda vm, node, frame: vm.fresh(list(_produced(vm, node, frame))),
        ast.SetComp: lambda vm, node, frame: set_of(vm, list(_produced(vm, node, frame))),
        ast.DictComp: _dict_comprehension,
        ast.GeneratorExp: lambda vm, node, frame: stream(vm, _produced(vm, node, frame)),
        ast.JoinedStr: _joined_text,
        ast.FormattedValue: _formatted,
        ast.NamedExpr: _named,
    }
)

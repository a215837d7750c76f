"""The `match` statement."""

from __future__ import annotations

import ast
from functools import partial

from shapelint.tracing.unknown import Kind, Undecided, Unknown

from .attributes import probe_attribute
from .expressions import condition, evaluate
from .forks import fork
from .instances import is_instance
from .iteration import all_items
from .joins import Join
from .machine import Machine
from .operators import combined, identical, same, truth
from .scopes import store_name
from .values import MISSING, Frame, Signal, Value, plain


def run_match(vm: Machine, node: ast.Match, frame: Frame) -> Signal | None:
    return _cases(vm, node.cases, evaluate(vm, node.subject, frame), frame)


def _cases(vm: Machine, cases: list[ast.match_case], subject: Value, frame: Frame) -> Signal | None:
    for index, case in enumerate(cases):
        before = dict(frame.variables)
        try:
            test = truth(vm, _matches(vm, case.pattern, subject, frame))
        except Undecided as error:
            test = vm.undecided(error, bool)
            for part in ast.walk(case.pattern):
                if name := getattr(part, "name", None) or getattr(part, "rest", None):
                    store_name(vm, name, test.derived(), frame)
        if not isinstance(test, bool):  # so the names that it captures may keep their old values
            join = Join(vm, None, vm.give_up(Kind.CONDITION, "it is not known which case matches"))
            frame.variables.update(
                {n: join.values(v, frame.variables[n]) for n, v in before.items()}
            )
        elif not test:
            frame.variables.update(before)
        if test is not False and case.guard is not None:
            test = truth(vm, combined(vm, True, [test, condition(vm, case.guard, frame)]))
        if test is True:
            return vm.execute(case.body, frame)
        if not isinstance(test, bool):
            rest = partial(_cases, vm, cases[index + 1 :], subject, frame)
            return fork(vm, frame, test, partial(vm.execute, case.body, frame), rest)
    return None


def _matches(vm: Machine, pattern: ast.pattern, value: Value, frame: Frame) -> Value:
    if isinstance(pattern, ast.MatchValue):
        return same(vm, value, evaluate(vm, pattern.value, frame))
    if isinstance(pattern, ast.MatchSingleton):
        return identical(vm, value, pattern.value)
    if isinstance(pattern, ast.MatchOr):
        return combined(vm, False, (_matches(vm, each, value, frame) for each in pattern.patterns))
    if isinstance(pattern, ast.MatchAs | ast.MatchStar):
        inner = pattern.pattern if isinstance(pattern, ast.MatchAs) else None
        holds = inner is None or _matches(vm, inner, value, frame)
        if pattern.name and holds is not False:
            store_name(vm, pattern.name, value, frame)
        return holds
    if type(value) is Unknown:
        raise Undecided(value.cause)
    if isinstance(pattern, ast.MatchSequence):
        parts = _sequence(vm, pattern, plain(value))
    elif isinstance(pattern, ast.MatchMapping):
        parts = _mapping(vm, pattern, plain(value), frame)
    else:
        assert isinstance(pattern, ast.MatchClass)
        parts = _instance(vm, pattern, value, frame)
    return parts is not None and combined(vm, True, (_matches(vm, *each, frame) for each in parts))


_Parts = list[tuple[ast.pattern, Value]] | None


def _sequence(vm: Machine, pattern: ast.MatchSequence, value: Value) -> _Parts:
    if not isinstance(value, list | tuple | range):
        return None
    items, parts = all_items(vm, value), pattern.patterns
    for at, part in enumerate(parts):
        if isinstance(part, ast.MatchStar) and len(items) >= len(parts) - 1:
            end = len(items) - (len(parts) - at - 1)
            items[at:end] = [items[at:end]]
    return list(zip(parts, items, strict=True)) if len(parts) == len(items) else None


def _mapping(vm: Machine, pattern: ast.MatchMapping, value: Value, frame: Frame) -> _Parts:
    if not isinstance(value, dict):
        return None
    keys, own = [evaluate(vm, key, frame) for key in pattern.keys], all_items(vm, value)
    if not all(key in own for key in keys):
        return None
    if pattern.rest:
        store_name(vm, pattern.rest, {k: value[k] for k in own if k not in keys}, frame)
    return [(part, value[key]) for part, key in zip(pattern.patterns, keys, strict=True)]


def _instance(vm: Machine, pattern: ast.MatchClass, value: Value, frame: Frame) -> _Parts:
    cls = evaluate(vm, pattern.cls, frame)
    if not is_instance(vm, value, cls):
        return None
    order, count = probe_attribute(vm, cls, "__match_args__"), len(pattern.patterns)
    names = [] if order is MISSING else [*map(str, all_items(vm, order)[:count])]
    found = [probe_attribute(vm, value, name) for name in (*names, *pattern.kwd_attrs)]
    values = [value] * (count * (order is MISSING))  # as in `int(n)`
    values += [each for each in found if each is not MISSING]
    parts = [*pattern.patterns, *pattern.kwd_patterns]
    return list(zip(parts, values, strict=True)) if len(values) == len(parts) else None

"""One value for two that different paths arrive at, and forgetting what may have changed."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from typing import Any

from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import Undecided, Unknown

from .machine import Machine
from .values import (
    MISSING,
    OTHERS,
    Deferred,
    Found,
    Gap,
    Instance,
    Journal,
    Method,
    TensorShape,
    Value,
    Variables,
    gap_in,
)

_ATOMS = (int, float, bool, str, bytes, range, complex)
_DEEPEST = 8


class Join:
    """Merges `first`, which holds where `condition` does, with `second`.

    Where `first` already covers both, it is returned itself, so that a loop can see that nothing
    changed.
    """

    def __init__(self, vm: Machine, condition: Dim | None, why: Unknown) -> None:
        self.vm, self.condition, self.why = vm, condition, why
        self._journal: Journal = {}  # where the first path's lists and dicts are as it left them

    def values(self, first: Value, second: Value, depth: int = 0) -> Value:
        if first is second:
            return first
        self.vm.spend()
        if type(first) is Deferred or type(second) is Deferred:
            pair = first, second
            return Deferred(lambda: self.values(self.vm.forced(pair[0]), self.vm.forced(pair[1])))
        if type(first) is Unknown:
            fits = first.kind is None or first.kind is _kind(second)
            return first if fits else first.derived()
        if type(second) is Unknown:
            return second.derived(second.kind if second.kind is _kind(first) else None)
        if type(first) is type(second) and depth < _DEEPEST:
            merged = self._alike(first, second, depth + 1)
            if merged is not MISSING:
                return merged
        if _kind(first) in (int, bool) and _kind(second) is _kind(first):
            return self._numbers(first, second)
        kinds = {_kind(first), _kind(second)}
        return self.why.derived(kinds.pop() if len(kinds) == 1 else None)

    def gaps(self, first: Gap, second: Gap, depth: int = 0) -> Gap:
        item = self.values(first.item, second.item, depth)
        return first if item is first.item else Gap(first.why, item)

    def _then(self, container: Any) -> Any:
        image = self._journal.get(id(container), (None, None))[1]
        return container if image is None else image

    def _alike(self, first: Value, second: Value, depth: int) -> Found:
        match first, second:
            case Array() as one, Array() as other:
                return self.vm.tracer.either(self.condition, one, other)
            case Gap() as one_gap, Gap() as other_gap:
                return self.gaps(one_gap, other_gap, depth)
            case Method(function, receiver), Method() as method:
                is_same = function is method.function and receiver is method.receiver
                return first if is_same else MISSING
            case tuple() as row, tuple() as other_row if type(row) in (tuple, TensorShape):
                if len(row) != len(other_row):
                    return MISSING
                items = [self.values(a, b, depth) for a, b in zip(row, other_row, strict=True)]
                return first if _same(row, items) else type(row)(items)
            case list(old), list(new):
                items = self._lists(self._then(old), new, depth)
                return first if _same(old, items) and old is self._then(old) else items
            case dict(table), dict(other_table) if type(table) is dict:
                entries = self._dicts(self._then(table), other_table, False, depth)
                return first if _same(table.values(), entries.values()) else entries
        return first if type(first) in _ATOMS and first == second else MISSING

    def _numbers(self, first: Value, second: Value) -> Value:
        a, b = (each.value if type(each) is Dim else each for each in (first, second))
        if type(a) is type(b) and a == b:
            return first
        if self.condition is not None:
            with suppress(Undecided):
                return self.vm.compute("select", self.condition, first, second)
        return self.why.derived(_kind(first))

    def _lists(self, first: list[Value], second: list[Value], depth: int) -> list[Value]:
        shared = min(len(each) - (gap_in(each) is not None) for each in (first, second))
        items = [self.values(first[at], second[at], depth) for at in range(shared)]
        rest = [e if type(e) is Gap else Gap(self.why, e) for e in first[shared:] + second[shared:]]
        if rest:
            items.append(reduce(lambda one, other: self.gaps(one, other, depth), rest))
        return items

    def _dicts(self, first: Any, second: Any, is_scope: bool, depth: int) -> dict[Value, Value]:
        entries = {}
        for key in {**first, **second}:
            if key in first and key in second:
                entries[key] = self.values(first[key], second[key], depth)
            elif is_scope:
                entries[key] = first[key] if key in first else second[key]
            else:
                entries[OTHERS] = first.get(OTHERS, self.why)
        return entries

    def state(self, journal: Journal) -> list[Any]:
        """Merge the state that `journal` would restore into the present one.

        Returns the containers of which less is known than in that state.
        """
        changed, self._journal = [], dict(journal)
        for container, before in list(journal.values()):
            if before is None:
                continue
            merged: Any
            self.vm.copies(len(before))
            if type(container) is list:
                merged = self._lists(before, container, 0)
                is_same = _same(before, merged)
            elif type(container) is set:
                merged = before if before == container else (before & container) | {OTHERS}
                is_same = merged == before
            else:
                is_scope = type(container) is Variables
                merged = self._dicts(before, container, is_scope, 0)
                is_same = all(merged.get(key, MISSING) is old for key, old in before.items())
                is_same = is_same and (is_scope or len(merged) == len(before))
            overwrite(self.vm, container, merged)
            if not is_same:
                changed.append(container)
        return changed


def overwrite(vm: Machine, container: Any, content: Any) -> None:
    vm.touch(container)
    if type(container) is list:
        container[:] = content
    else:
        container.clear()
        container.update(content)


def forget(vm: Machine, values: Iterable[object], why: Unknown) -> None:
    """Make unknown whatever code that we cannot see may have changed, given these values."""
    pending, seen = list(values), set()
    while pending:
        value = pending.pop()
        if type(value) in _ATOMS or id(value) in seen:
            continue
        seen.add(id(value))
        vm.spend()
        if type(value) is Array:
            value.storage.is_written = True
        elif type(value) is tuple:
            vm.steps += len(value) // 4
            pending += value
        elif type(value) is Method:
            pending.append(value.receiver)
        elif type(value) is Instance and not _is_immutable(value):
            pending += [value.attributes, value.payload]
        elif type(value) is list or type(value) is set or type(value) is dict:
            pending += value.values() if isinstance(value, dict) else value
            blank(vm, value, why)


def blank(vm: Machine, container: Any, why: Unknown) -> None:
    """Forget what one container holds."""
    if type(container) is list:
        overwrite(vm, container, [Gap(why)])
    elif type(container) is Variables:
        overwrite(vm, container, {name: why.derived() for name in container})
    else:
        overwrite(vm, container, {OTHERS} if type(container) is set else {OTHERS: why})


def _is_immutable(instance: Instance) -> bool:
    return any(each.attributes.get("__immutable__") is True for each in instance.cls.mro)


def _same(first: Any, second: Any) -> bool:
    return len(first) == len(second) and all(a is b for a, b in zip(first, second, strict=True))


def _kind(value: Value) -> type | None:
    """What an unknown that stands for `value` can still say of it."""
    if type(value) is Unknown:
        return value.kind
    if type(value) is Dim:
        return number_type(value)
    if type(value) in (int, float, bool, str):
        return type(value)
    return None if value is None else object


def number_type(dim: Dim) -> type:
    name = type(dim.value).__name__
    if name in ("int", "Expression"):
        return int
    return float if name in ("float", "Real") else bool

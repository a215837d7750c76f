"""One value for two that different paths arrive at, and forgetting what may have changed."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from typing import Any

from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import (
    Filed,
    Kind,
    OneOf,
    OpenShape,
    OptionalKeys,
    Undecided,
    Unknown,
)

from .machine import Machine
from .values import (
    MISSING,
    OTHERS,
    Deferred,
    Found,
    Function,
    Gap,
    Instance,
    Journal,
    Method,
    Stream,
    TensorShape,
    Value,
    Variables,
    gap_in,
)

_ATOMS = (int, float, bool, str, bytes, range, complex)
_DEEPEST = 8
_MOST_OPTIONS = 4
_MOST_FUNCTIONS = 20
_MOST_OPTIONAL_KEYS = 32


class Join:
    """Merges `first`, which holds where `condition` does, with `second`.

    Where `first` already covers both, it is returned itself, so that a loop can see that nothing
    changed.
    """

    def __init__(
        self, vm: Machine, condition: Dim | None, why: Unknown, is_widening: bool = False
    ) -> None:
        self.vm, self.condition, self.why = vm, condition, why
        self._is_widening = is_widening  # over the rounds of a loop, which have to come to an end
        self._own: dict[int, Unknown] = {}  # those that it made, which stand for no one value
        self._journal: Journal = {}  # where the first path's lists and dicts are as it left them

    def values(self, first: Value, second: Value, depth: int = 0) -> Value:
        if first is second:
            return first
        self.vm.spend()
        if type(first) is Deferred or type(second) is Deferred:
            pair = first, second
            return Deferred(lambda: self.values(self.vm.forced(pair[0]), self.vm.forced(pair[1])))
        if type(first) is type(second) is not Unknown and depth < _DEEPEST:
            merged = self._alike(first, second, depth + 1)
            if merged is not MISSING:
                return merged
        are_numbers = _kind(first) in (int, bool) and _kind(second) is _kind(first)
        if are_numbers and (number := self._numbers(first, second)) is not MISSING:
            return number
        return self._unknown(first, second, depth)

    def _unknown(self, first: Value, second: Value, depth: int) -> Value:
        kinds = {_kind(first), _kind(second)}
        kind = None if None in kinds else kinds.pop() if len(kinds) == 1 else object
        options = self._options(first, second, depth) if depth < _DEEPEST else None
        if type(first) is Unknown and first.kind in (None, kind):
            detail = first.detail
            if type(detail) is OneOf and options is not None and _same(detail.options, options):
                return first if self._is_widening else first.another()
            is_covered = detail is None or detail is _shared_shape(first, second)
            if id(first) in self._own and is_covered and first.stand_in is None:
                return first
        if options is not None and len(options) == 1:
            return options[0]
        # What was not known before is the more to blame, unless it only varies.
        sources = [each for each in (first, second) if type(each) is Unknown]
        why = next((e for e in (*sources, self.why) if e.cause.kind is not Kind.VARIES), self.why)
        if (
            self._is_widening
            and kind in (int, float)
            and all(e.cause.kind is Kind.VARIES for e in sources)
        ):
            why = self.vm.give_up(Kind.VARIES, "it changes in each round of a loop")
        is_harmless = bool(sources) and all(each.is_harmless for each in sources)
        known = _shared_shape(first, second) if options is None else OneOf(options)
        made = Unknown(why.cause, kind, is_harmless, "", known)
        made.label = next((each.label for each in sources), "")
        self._own[id(made)] = made
        return made

    def _options(self, first: Value, second: Value, depth: int) -> tuple[Value, ...] | None:
        """The few values that either can be. Those that can be merged are."""
        found: list[Value] = []
        for side in (first, second):
            if type(side) is Unknown and type(side.stand_in) is Array:
                side = side.stand_in
            if type(side) is Gap or (type(side) is Unknown and type(side.detail) is not OneOf):
                return None
            detail = side.detail if type(side) is Unknown else None
            for option in detail.options if type(detail) is OneOf else (side,):
                for at, earlier in enumerate(found):
                    is_alike = type(earlier) is type(option)
                    merged = self._alike(earlier, option, depth + 1) if is_alike else MISSING
                    if earlier is option or merged is not MISSING:
                        found[at] = earlier if merged is MISSING else merged
                        break
                    if is_alike and self._is_widening:
                        return None
                else:
                    found.append(option)
        are_functions = all(type(each) is Function for each in found)  # as augmentations are drawn
        return (
            tuple(found)
            if len(found) <= (_MOST_FUNCTIONS if are_functions else _MOST_OPTIONS)
            else None
        )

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
            case Stream(rest=Gap() as rest, taken=0), Stream(rest=Gap() as other_rest, taken=0):
                if (shared := self.gaps(rest, other_rest, depth)) is rest:
                    return first
                either = Stream(iter(()))
                either.rest = shared
                return either
            case Instance(payload=tuple(fields)) as record, Instance(
                payload=tuple(others)
            ) as other_record if record.cls is other_record.cls and not (
                record.attributes or other_record.attributes
            ):  # named tuples
                if (merged := self._alike(fields, others, depth)) is MISSING:
                    return MISSING
                return first if merged is fields else Instance(record.cls, merged)
            case Instance(cls=cls) as one_object, Instance() as other_object:
                if cls is not other_object.cls or not _has_mark(one_object, "__joins__"):
                    return MISSING
                own = one_object.attributes
                parts = self.tables(self._then(own), other_object.attributes, depth)
                if _same(own.values(), parts.values()):
                    return first
                made = Instance(cls)
                made.attributes = self.vm.fresh(parts)
                return made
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
                entries = self.tables(self._then(table), other_table, depth)
                return first if _same(table.values(), entries.values()) else entries
        return first if type(first) in _ATOMS and first == second else MISSING

    def _numbers(self, first: Value, second: Value) -> Found:
        if Unknown in (type(first), type(second)):
            return MISSING
        a, b = (each.value if type(each) is Dim else each for each in (first, second))
        if type(a) is type(b) and a == b:
            return first
        if self.condition is not None:
            with suppress(Undecided):
                return self.vm.compute("select", self.condition, first, second)
        return MISSING

    def tables(
        self, first: dict[Any, Value], second: dict[Any, Value], depth: int = 0
    ) -> dict[Any, Value]:
        """A key that only one has is optional."""
        others = [why for why in map(gap_in, (first, second)) if why is not None]
        is_open = any(type(each.detail) is not OptionalKeys for each in others)
        sides = [{**_optional(each), **each} for each in (first, second)]
        entries: dict[Any, Value] = {}
        optional: dict[Any, Value] = {}
        for key in (each for each in {**sides[0], **sides[1]} if each is not OTHERS):
            found = [each[key] for each in sides if key in each]
            value = self.values(found[0], found[-1], depth)
            (entries if key in first and key in second else optional)[key] = value
        entries = {key: entries[key] for key in first if key in entries}
        old = gap_in(first)
        filed = [each.detail.value for each in others if type(each.detail) is Filed]
        if filed and len(filed) == len(others) and not optional:
            value = self.values(filed[0], filed[-1], depth)
            is_kept = old is not None and value is filed[0]
            entries[OTHERS] = old if is_kept else others[-1].derived(None, Filed(value))
        elif is_open:
            is_kept = old is not None and type(old.detail) not in (OptionalKeys, Filed)
            entries[OTHERS] = old if is_kept else others[-1].derived()
        elif old is not None and _is_same_table(_optional(first), optional):
            entries[OTHERS] = old
        elif optional:
            is_small = len(optional) <= _MOST_OPTIONAL_KEYS
            entries[OTHERS] = self.why.derived(None, OptionalKeys(optional) if is_small else None)
        return entries

    def _scopes(self, first: dict[Any, Value], second: dict[Any, Value]) -> dict[Any, Value]:
        """Unlike a key, a name that only one path binds keeps its value."""
        both = {**second, **first}
        return {k: self.values(v, second.get(k, v)) for k, v in both.items()}

    def _lists(self, first: list[Value], second: list[Value], depth: int) -> list[Value]:
        shared = min(len(each) - (gap_in(each) is not None) for each in (first, second))
        items = [self.values(first[at], second[at], depth) for at in range(shared)]
        rest = [e if type(e) is Gap else Gap(self.why, e) for e in first[shared:] + second[shared:]]
        if rest:
            items.append(reduce(lambda one, other: self.gaps(one, other, depth), rest))
        return items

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
                merged = (self._scopes if is_scope else self.tables)(before, container)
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
        elif type(value) is Unknown and type(value.detail) is OneOf:
            pending += value.detail.options
        elif type(value) is Instance and _has_mark(value, "__is_layer__"):
            # Its weights may get other values, but its layers and settings are taken to stay.
            pending += (v for v in value.attributes.values() if type(v) in (Array, Instance))
        elif type(value) is Instance and not _has_mark(value, "__immutable__"):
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


def _shared_shape(first: Value, second: Value) -> OpenShape | None:
    """What is known of the shape of either, where it is the same."""
    one, other = (each.detail if type(each) is Unknown else None for each in (first, second))
    is_same = type(one) is type(other) is OpenShape and repr(one) == repr(other)
    return one if is_same and type(one) is OpenShape and "unknown" not in repr(one) else None


def _has_mark(instance: Instance, mark: str) -> bool:
    return any(each.attributes.get(mark) is True for each in instance.cls.mro)


def _optional(table: dict[Any, Value]) -> dict[Any, Value]:
    why = gap_in(table)
    return why.detail.entries if why is not None and type(why.detail) is OptionalKeys else {}


def _is_same_table(first: dict[Any, Value], second: dict[Any, Value]) -> bool:
    return len(first) == len(second) and all(second.get(k, MISSING) is v for k, v in first.items())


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

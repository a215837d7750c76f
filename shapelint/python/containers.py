"""The methods and constructors of lists, tuples, dicts and sets."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import cmp_to_key, partial
from typing import Any, TypeVar, cast

from shapelint.tracing.unknown import Kind, LongText, OptionalKeys, Undecided, Unknown

from . import operators
from .alternatives import perhaps
from .attributes import probe_attribute, special
from .callbacks import may_call
from .calls import new_instance
from .expressions import mapping, set_of, update
from .iteration import all_items, iterate, listed, stream
from .joins import Join, blank, overwrite
from .machine import Machine
from .native import method
from .operators import decided, hashable, same
from .subscripts import any_entry, any_item, get_item, index_of, length, set_item
from .values import (
    CLASSES,
    MISSING,
    OTHERS,
    Builtin,
    Class,
    Found,
    Gap,
    Stream,
    TensorShape,
    Value,
    View,
    gap_in,
    plain,
)

LIST, TUPLE, DICT, SET = (CLASSES[each] for each in (list, tuple, dict, set))


def as_instance_of(vm: Machine, cls: Class, value: Value) -> Value:
    return value if cls.is_builtin or type(value) is Unknown else new_instance(vm, cls, value)


def _on_payload(run: Callable[..., Value]) -> Callable[..., Value]:
    return lambda vm, self, /, *args, **kwargs: run(vm, plain(self), *args, **kwargs)


def _changes(cls: Class, *names: str) -> Callable[[Callable[..., Value]], None]:
    """A method that changes its container, which is forgotten if the change is not known."""

    def register(run: Callable[..., Value]) -> None:
        def guarded(vm: Machine, self: Value, /, *args: Value, **kwargs: Value) -> Value:
            container = plain(self)
            vm.touch(container)
            try:
                result = run(vm, container, *args, **kwargs)
            except Undecided as error:
                blank(vm, container, result := vm.undecided(error))
            return self if names[0].startswith("__i") and names[0] != "__init__" else result

        method(cls, *names)(guarded)

    return register


def _reads(cls: Class, *names: str) -> Callable[[Callable[..., Value]], None]:
    def register(run: Callable[..., Value]) -> None:
        method(cls, *names)(_on_payload(run))

    return register


def _compared(op: operators.Operator, vm: Machine, self: Value, other: Value) -> Value:
    return operators.plain_comparison(vm, op, plain(self), plain(other))


for _host in (list, tuple, dict, set, frozenset, str, bytes, range):
    _cls = CLASSES[_host]
    _reads(_cls, "__len__")(length)
    _reads(_cls, "__contains__")(operators.contains)
    _reads(_cls, "__iter__")(lambda vm, self: stream(vm, iterate(vm, self)))
    if _host not in (set, frozenset, dict):
        _reads(_cls, "__getitem__")(get_item)
    for _kind in (ast.Eq, ast.Lt):
        _op = operators.COMPARISONS[_kind]
        method(_cls, f"__{_op.name}__")(partial(_compared, _op))
for _cls in (LIST, DICT):
    _reads(_cls, "__setitem__", "__delitem__")(set_item)
for _cls in (LIST, DICT, SET):
    method(_cls, "__new__")(lambda vm, cls, /, *args, **kwargs: _new(vm, cls, args, kwargs))
    _reads(_cls, "copy")(lambda vm, self: vm.allocate(len(self)) or vm.fresh(self.copy()))
    _changes(_cls, "clear")(lambda vm, self: self.clear())


def _new(vm: Machine, cls: Class, args: tuple[Value, ...], kwargs: dict[str, Value]) -> Value:
    assert cls.host is not None
    made = vm.fresh(cls.host())
    if cls.is_builtin:
        vm.call(cls.attributes["__init__"], [made, *args], kwargs)
    return as_instance_of(vm, cls, made)


# Lists and tuples


@method(TUPLE, "__new__")
def _tuple(vm: Machine, cls: Class, items: Value = ()) -> Value:
    found = listed(vm, items)
    why = gap_in(found)
    made = TensorShape if cls.host is TensorShape else tuple
    return as_instance_of(vm, cls, made(found)) if why is None else why.derived(object)


@_changes(LIST, "__init__")
def _fill(vm: Machine, self: list[Value], items: Value = ()) -> None:
    self[:] = listed(vm, items)


@_changes(LIST, "append")
def append(vm: Machine, self: list[Value], item: Value) -> None:
    why = gap_in(self)
    if why is None:
        self.append(item)
    else:
        self[-1] = Join(vm, None, why).values(
            self[-1], item if type(item) is Gap else Gap(why, item)
        )


@_changes(LIST, "extend")
def _extend(vm: Machine, self: list[Value], items: Value) -> None:
    if type(items) is Stream:  # it may read the list as that grows
        for item in iterate(vm, items):
            vm.call(LIST.attributes["extend"], [self, [item]], {})
        return
    more = listed(vm, items)
    vm.allocate(len(more))
    if (why := gap_in(self)) is None:
        self += more
    elif more:
        vm.call(LIST.attributes["append"], [self, any_item(vm, more, why)], {})


_changes(LIST, "__iadd__")(
    lambda vm, self, items: vm.call(LIST.attributes["extend"], [self, items], {})
)
_changes(LIST, "reverse")(
    lambda vm, self: overwrite(vm, self, listed(vm, get_item(vm, self, slice(None, None, -1))))
)
_changes(LIST, "sort")(lambda vm, self, **how: overwrite(vm, self, sorted_items(vm, self, **how)))


@_changes(LIST, "insert")
def _insert(vm: Machine, self: list[Value], index: Value, item: Value) -> None:
    if (why := gap_in(self)) is None:
        self.insert(index_of(vm, index), item)
    else:
        self[:] = [Gap(why, any_item(vm, [*self, item], why))]


@_changes(LIST, "pop")
def _pop(vm: Machine, self: list[Value], index: Value = -1) -> Value:
    if self and type(gap := self[-1]) is Gap:
        item = get_item(vm, self, index)
        overwrite(vm, self, [Gap(gap.why, gap.item if len(self) == 1 else MISSING)])
        return item
    at = index_of(vm, index)
    vm.copies(len(self[at:]) // 16)
    return self.pop(at) if -len(self) <= at < len(self) else vm.fail("IndexError", "nothing to pop")


@_changes(LIST, "remove")
def _remove(vm: Machine, self: list[Value], item: Value) -> None:
    if type(at := _index(vm, self, item)) is int:
        del self[at]


def _index(vm: Machine, self: Value, item: Value, start: int = 0) -> Value:
    items = enumerate(all_items(vm, self))
    found = next(
        (at for at, each in items if at >= start and decided(vm, same(vm, each, item))), None
    )
    return vm.fail("ValueError", "the item is not there") if found is None else found


def _count(vm: Machine, self: Value, item: Value) -> int:
    return sum(decided(vm, same(vm, each, item)) for each in all_items(vm, self))


for _cls in (LIST, TUPLE, CLASSES[range]):
    _reads(_cls, "index")(_index)
    _reads(_cls, "count")(_count)


@method(CLASSES[TensorShape], "numel")
def _numel(vm: Machine, self: TensorShape) -> Value:
    result: Value = 1
    for size in self:
        result = operators.binary(vm, operators.BINARY[ast.Mult], size, result)
    return result


def sorted_items(
    vm: Machine, items: Value, key: Value = None, reverse: Value = False
) -> list[Value]:
    def order(left: tuple[Value, Value], right: tuple[Value, Value]) -> int:
        vm.spend()
        return -decided(vm, operators.ordered(vm, operators.LESS, left[0], right[0]))

    found = listed(vm, items)
    if (why := gap_in(found)) is not None:
        may_call(vm, [key])
        return [Gap(why, any_item(vm, found, why))]
    keyed = [(each if key is None else vm.call(key, [each], {}), each) for each in found]
    return [each for _, each in sorted(keyed, key=cmp_to_key(order), reverse=decided(vm, reverse))]


# Dicts


@_changes(DICT, "__init__", "update")
def _update(vm: Machine, self: dict[Value, Value], source: Value = (), /, **more: Value) -> None:
    if isinstance(plain(source), dict) or probe_attribute(vm, source, "keys") is not MISSING:
        update(vm, self, mapping(vm, source))
    else:
        for pair in all_items(vm, source):
            key, value = all_items(vm, pair)
            self[hashable(vm, key)] = value
    self.update(more)


_changes(DICT, "__ior__")(lambda vm, self, other: update(vm, self, mapping(vm, other)))
for _part in ("keys", "values", "items"):
    _reads(DICT, _part)(partial(lambda part, vm, self: View(self, part), _part))


@method(DICT, "__getitem__")
def _entry(vm: Machine, self: Value, key: Value) -> Value:
    hook = special(vm, self, "__missing__")
    if hook is not MISSING and operators.contains(vm, plain(self), key) is False:
        return vm.call(hook, [key], {})
    return get_item(vm, plain(self), key)


_Default = TypeVar("_Default", bound=Found)


def _entry_or(
    vm: Machine, self: dict[Value, Value], key: Value, default: _Default
) -> Value | _Default:
    if (found := self.get(hashable(vm, key), MISSING)) is not MISSING:
        return found
    why = gap_in(self)
    if why is None or (found := perhaps(why, key)) is MISSING:
        return default
    return found if default is MISSING else Join(vm, None, why).values(found, cast(Value, default))


@_reads(DICT, "get")
def _get(vm: Machine, self: dict[Value, Value], key: Value, default: Value = None) -> Value:
    if type(key) is Unknown:
        return any_entry(vm, self, key.derived(), default)
    return _entry_or(vm, self, key, default)


@_changes(DICT, "setdefault")
def _set_default(vm: Machine, self: dict[Value, Value], key: Value, default: Value = None) -> Value:
    return self.setdefault(hashable(vm, key), _entry_or(vm, self, key, default))


@_changes(DICT, "pop")
def _pop_entry(
    vm: Machine, self: dict[Value, Value], key: Value, default: Found = MISSING
) -> Value:
    found = _entry_or(vm, self, key, default)
    self.pop(key, None)
    if (why := gap_in(self)) is not None and type(why.detail) is OptionalKeys:
        rest = {k: v for k, v in why.detail.entries.items() if k != key}
        self[OTHERS] = why.derived(None, OptionalKeys(rest))
    return vm.fail("KeyError", f"there is no key {key!r:.60}") if found is MISSING else found


@_changes(DICT, "popitem")
def _pop_item(vm: Machine, self: dict[Value, Value], last: bool = True) -> Value:
    keys = all_items(vm, self)
    if not keys:
        return vm.fail("KeyError", "the dict is empty")
    key = keys[-1 if last else 0]
    return key, self.pop(key)


def _from_keys(vm: Machine, keys: Value, value: Value = None) -> Value:
    return vm.fresh({hashable(vm, key): value for key in all_items(vm, keys)})


DICT.attributes["fromkeys"] = Builtin("dict.fromkeys", _from_keys)

# Sets


@method(CLASSES[frozenset], "__new__")
def _frozen_set(vm: Machine, cls: Class, items: Value = ()) -> Value:
    members = set_of(vm, listed(vm, items))
    why = gap_in(members)
    return as_instance_of(vm, cls, frozenset(members)) if why is None else why.derived(object)


@_changes(SET, "__init__", "update")
def _add_all(vm: Machine, self: set[Value], *others: Value) -> None:
    for other in others:
        text = other.detail if type(other) is Unknown else None
        self |= text.characters if type(text) is LongText else set_of(vm, listed(vm, other))


_changes(SET, "__ior__")(lambda vm, self, other: self.update(set_of(vm, listed(vm, other))))
_changes(SET, "add")(lambda vm, self, item: self.update(set_of(vm, [item])))
_changes(SET, "discard", "remove")(lambda vm, self, item: self.discard(hashable(vm, item)))


@_changes(SET, "pop")
def _pop_member(vm: Machine, self: set[Value]) -> Value:
    if len(self) != 1 or OTHERS in self:
        raise Undecided("it is not known which member a set gives up", kind=Kind.CONDITION)
    return self.pop()


def _set_operation(name: str, vm: Machine, self: Any, *others: Value) -> Value:
    all_items(vm, self)
    sets = ({hashable(vm, each) for each in all_items(vm, other)} for other in others)
    result: Value = getattr(self, name)(*sets)
    return vm.fresh(result)


for _name in (
    "union",
    "intersection",
    "difference",
    "symmetric_difference",
    "issubset",
    "issuperset",
    "isdisjoint",
):
    for _cls in (SET, CLASSES[frozenset]):
        _reads(_cls, _name)(partial(_set_operation, _name))
for _name in ("difference_update", "intersection_update"):
    _changes(SET, _name)(partial(_set_operation, _name))

"""Reading, writing and deleting the items of containers, and their length."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import partial
from typing import cast

from shapelint.tracing.recorder import Array, Dim, is_integer
from shapelint.tracing.unknown import (
    Filed,
    Kind,
    LengthOf,
    LongText,
    OpenShape,
    SizesOf,
    Undecided,
    Unknown,
)
from shapelint.tracing.windows import window_length

from .alternatives import on_each, perhaps
from .attributes import class_of, find_attribute, special
from .iteration import all_items
from .joins import Join, blank
from .machine import Machine
from .open_shapes import after_subscript
from .operators import hashable
from .values import (
    MISSING,
    Class,
    Found,
    Gap,
    Instance,
    TensorShape,
    Value,
    View,
    WouldRaise,
    gap_in,
    plain,
    sample_of,
)

_SEQUENCES = (tuple, list, str, bytes, range, TensorShape)
_MOST_MERGED = 64


def index_of(vm: Machine, value: Value) -> int:
    """`operator.index`. Raises `Undecided` or `WouldRaise`."""
    if type(value) in (Instance, Array):
        method = special(vm, value, "__index__")
        value = plain(value) if method is MISSING else vm.call(method, [], {})
    if not isinstance(value, int | Dim | Unknown):
        raise WouldRaise(f"a value of type {class_of(vm, value).name} is no integer")
    return operator.index(value)


def get_item(vm: Machine, container: Value, key: Value) -> Value:
    kind = type(container)
    try:
        if kind in _SEQUENCES:
            return _of_sequence(vm, cast(Sequence[Value], container), key)
        if isinstance(container, dict):
            found = container.get(hashable(vm, key), MISSING)
            if found is MISSING and (why := gap_in(container)) is not None:
                found = perhaps(why, key)
            return (
                vm.fail("KeyError", f"there is no key {key!r:.60}") if found is MISSING else found
            )
    except Undecided as error:
        why = vm.undecided(error)
        return any_entry(vm, container, why)
    except TypeError as error:
        return vm.fail("TypeError", str(error))
    except (IndexError, ValueError, OverflowError) as error:
        return vm.fail(type(error).__name__, str(error))
    if type(container) is Unknown:
        if container.name.startswith("typing."):
            return container
        vm.unknown_uses += 1
        data = container.detail.tensor if type(container.detail) is SizesOf else None
        if type(data) is Unknown and type(key) is int:
            return cast(Value, vm.tracer.size_at(data, key))
        found = on_each(vm, container, lambda option: get_item(vm, option, key))
        shape = container.detail if type(container.detail) is OpenShape else OpenShape()
        if found is MISSING and not shape.is_closed and (count := _window(vm, container, key)):
            front = () if type(key) is tuple or shape.holds_for_parts else shape.front[1:]
            return container.derived(object, OpenShape((count, *front), kind=shape.kind))
        is_ranked = type(key) is tuple and shape.kind  # then its length suggests the rank
        if found is MISSING and not is_ranked and (part := after_subscript(shape, key)):
            return container.derived(object, part)
        if found is MISSING and shape.kind and type(key) is not str:
            getter = vm.attribute_of_data(container, "__getitem__")
            if type(getter) is Unknown and getter.stand_in is not None:
                return vm.call(getter, [key], {})
        if found is MISSING:
            found = container.part() if type(key) is str else container.derived()
            found.label = key if type(key) is str and key.isidentifier() else ""
        return found
    method = special(vm, container, "__getitem__")
    if method is MISSING and kind is Class:
        method = find_attribute(vm, container, "__class_getitem__")
        if method is MISSING:
            return container  # `list[int]` serves as `list`
    if method is MISSING:
        return vm.fail("TypeError", f"a value of type {class_of(vm, container).name} has no items")
    return vm.call(method, [key], {})


def any_entry(vm: Machine, table: Value, why: Unknown, *more: Value) -> Value:
    """What is known of a table's value under a key that is not, or of one of `more`."""
    if not isinstance(table, dict):
        return why
    vm.copies(len(table))
    details = ((each, getattr(each, "detail", None)) for each in (*table.values(), *more))
    values = [detail.value if type(detail) is Filed else each for each, detail in details]
    if values and all(map(is_integer, values)):
        return why.derived(int)
    is_open = bool(more) or gap_in(table) is not None
    are_tensors = bool(values) and all(type(each) is Array for each in values)
    return any_item(vm, values, why) if is_open and are_tensors else why


def file_away(vm: Machine, table: Value, why: Unknown, value: Value) -> None:
    """Put a value under a key that is not known."""
    entry = any_entry(vm, table, why, value)
    blank(vm, table, why if entry is why else why.derived(None, Filed(entry)))


def _window(vm: Machine, data: Value | Sequence[Value], key: Value) -> int | None:
    first = key[0] if type(key) is tuple and key else key
    size = len(data) if isinstance(data, list | tuple) and gap_in(data) is None else None
    return window_length(vm.tracer, first, data, size) if type(first) is slice else None


def _of_sequence(vm: Machine, items: Sequence[Value], key: Value) -> Value:
    why = gap_in(items)
    if type(key) is slice:
        if type(items) is list and items and (count := _window(vm, items, key)):
            vm.allocate(count)
            gap = Gap(
                drawn := vm.give_up(Kind.VARIES, "a window lies anywhere"),
                any_item(vm, items, drawn),
            )
            return vm.fresh([gap.take() for _ in range(count)])
        try:
            cut = _plain_slice(vm, key)
        except Undecided as error:
            if type(items) is not list or not items:
                raise
            return [Gap(why := vm.undecided(error), any_item(vm, items, why))]
        if why is not None:
            is_prefix = cut.stop is not None and 0 <= cut.stop < len(items)
            if not is_prefix or (cut.start or 0) < 0 or (cut.step or 1) < 0:
                return [Gap(why, any_item(vm, items, why))]
        vm.allocate(len(items) * (type(items) is not range))
        return (
            TensorShape(items[cut])
            if type(items) is TensorShape
            else vm.fresh(cast(Value, items[cut]))
        )
    if type(key) is Unknown and key.kind is int and type(items) in (list, tuple) and items:
        return any_item(vm, items, key)
    index = key if type(key) is int else index_of(vm, key)
    if why is not None and not 0 <= index < len(items) - 1:
        return any_item(vm, items, why)
    return items[index]


def any_item(vm: Machine, items: Sequence[Value], why: Unknown) -> Value:
    """What is known of an item, whichever it is."""
    if len(items) > _MOST_MERGED:  # many are often one object, or tensors of one shape
        vm.copies(len(items))
        items = list({_outline(each): each for each in items}.values())
    if len(items) > _MOST_MERGED:
        return why.derived(int if all(type(each) is int for each in items) else None)
    join, (result, *others) = Join(vm, None, why), items
    result = sample_of(result)
    for each in others:
        result = join.values(result, sample_of(each))
    return Gap(why, result).take()


def _outline(item: Value) -> object:
    if type(item) is tuple:
        return tuple(map(_outline, item))
    if type(item) is Instance and type(item.payload) is tuple and not item.attributes:
        return id(item.cls), _outline(item.payload)
    if type(item) is Unknown and item.is_number:
        return item.kind, id(item.cause) if item.cause.kind is not Kind.VARIES else None
    if type(item) is Array:
        return item.sizes, item.dtype, item.kind
    return item if type(item) is int else id(item)


def _plain_slice(vm: Machine, key: slice) -> slice:
    ends = (key.start, key.stop, key.step)
    return slice(*(None if each is None else index_of(vm, each) for each in ends))


def set_item(vm: Machine, container: Value, key: Value, value: Found = MISSING) -> None:
    """Without a value, delete the item."""
    if not isinstance(container, list | dict):
        name, values = ("__delitem__", []) if value is MISSING else ("__setitem__", [value])
        if type(container) is Unknown:
            vm.history.visits.hand_over_functions(values, container.cause)
            on_each(vm, container, lambda option: set_item(vm, option, key, value))
            return
        if (method := special(vm, container, name)) is MISSING:
            vm.fail(
                "TypeError", f"a value of type {class_of(vm, container).name} cannot be changed"
            )
        else:
            vm.call(method, [key, *values], {})
        return
    vm.touch(container)
    try:
        if isinstance(container, dict):
            key = hashable(vm, key)
            if value is MISSING and key not in container and gap_in(container) is not None:
                return
        elif (why := gap_in(container)) is not None:
            raise Undecided(why.cause)
        elif type(key) is slice:
            key = _plain_slice(vm, key)
            value = value if value is MISSING else all_items(vm, value)
            vm.allocate(len(container))
        else:
            key = index_of(vm, key)
        entries = cast(dict[Value, Value], container)  # or a list, with a key that it takes
        if value is MISSING:
            del entries[key]
        else:
            entries[key] = value
    except Undecided as error:
        why = vm.undecided(error)
        if value is MISSING:
            blank(vm, container, why)
        elif type(container) is list and is_integer(key):  # any item may be the new one now
            container[:] = [Gap(why, any_item(vm, [*container, value], why))]
        else:
            file_away(vm, container, why, value)
    except (TypeError, LookupError, ValueError) as error:
        vm.fail(type(error).__name__, str(error))


def length(vm: Machine, value: Value) -> int | Dim | Unknown:
    if type(value) is View:
        value = value.source
    if type(value) is Unknown:
        if type(value.detail) is LongText:
            return value.detail.length
        found = on_each(vm, value, partial(length, vm))
        return (
            found if isinstance(found, int | Dim | Unknown) else value.derived(int, LengthOf(value))
        )
    if type(value) in _SEQUENCES or isinstance(value, dict | set | frozenset):
        if (why := gap_in(value)) is None:
            return len(cast(Sequence[Value], value))
        return vm.lengths.setdefault(id(value), why.derived(int, LengthOf(value)))
    method = special(vm, value, "__len__")
    if method is MISSING:
        return vm.fail("TypeError", f"a value of type {class_of(vm, value).name} has no length")
    result = plain(vm.call(method, [], {}))
    if type(result) is Unknown:
        is_plain = result.kind is int and result.detail is None
        result.detail = LengthOf(value) if is_plain else result.detail
        return result if result.kind is int else result.derived(int)
    return (
        result if isinstance(result, int | Dim) else vm.fail("TypeError", "a length is no integer")
    )

"""Taking the items of a value one by one. A `Gap` as the last stands for any number more."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import cast

from shapelint.tracing.unknown import Below, Counter, Kind, Undecided, Unknown

from .alternatives import on_each
from .attributes import call_method, class_of, special
from .machine import MAX_DEPTH, MAX_ITEMS, Machine
from .values import (
    EXCEPTIONS,
    MISSING,
    OTHERS,
    Found,
    Gap,
    Instance,
    Series,
    Stream,
    TensorShape,
    Thrown,
    Value,
    View,
    gap_in,
)

_SEQUENCES = (tuple, list, range, str, bytes, TensorShape)
_ITERATED = (dict, View, Stream, set, frozenset, Unknown)
_ALWAYS_FOLLOWED = 64  # items, unless they cost several times the allowance
_LEAST_ALLOWANCE = 2000


def iterate(vm: Machine, value: Value) -> Iterator[Value]:
    """The items, until the work done on them has used up a loop's allowance."""
    start = vm.steps
    for count, item in enumerate(_items(vm, value)):
        if type(item) is not Gap and count > 1 and is_spent(vm, start, count):
            item = Gap(vm.give_up(Kind.BUDGET, "a loop has more rounds than the budget allows"))
        vm.steps += 1
        yield item
        if type(item) is Gap:
            return


def counter(vm: Machine, values: range | Below | None = None) -> Unknown:
    """The number of a round."""
    cause = vm.give_up(
        Kind.VARIES, "it depends on a loop that is not followed round by round"
    ).cause
    return Unknown(cause, int, True, "", Counter(values) if isinstance(values, range) else values)


def is_spent(vm: Machine, start: int, rounds: int) -> bool:
    """Whether a loop has had its share. Each that has leaves less for the next."""
    spent = vm.steps - start
    if spent < vm.loop_allowance * (1 if rounds > _ALWAYS_FOLLOWED else 4):
        return False
    vm.loop_allowance = max(vm.loop_allowance // 2, _LEAST_ALLOWANCE)
    return True


def listed(vm: Machine, value: Value) -> list[Value]:
    """A new list of the items, which may end in a `Gap`."""
    if type(value) is list or type(value) is tuple:
        vm.allocate(len(value))
        return list(value)
    if type(value) is range and value[MAX_ITEMS // 10 :]:
        why = vm.give_up(Kind.BUDGET, "a range is longer than the budget allows")
        return [Gap(why, counter(vm, value))]
    return list(iterate(vm, value))


def all_items(vm: Machine, value: Value) -> list[Value]:
    """Raises `Undecided` unless it is known how many there are."""
    items = listed(vm, value)
    if (why := gap_in(items)) is not None:
        raise Undecided(why.cause)
    return items


def stream(vm: Machine, items: Iterator[Value], series: Series | None = None) -> Stream:
    made = Stream(items, series)
    vm.fresh(made.state)
    return made


def advance(vm: Machine, source: Stream) -> Found:
    """The next item, a `Gap` from there on, or MISSING at the end."""
    state = source.state
    if type(state.get("taken")) is not int or state["taken"] != source.taken:
        return Gap(
            vm.give_up(
                Kind.CONDITION, "an iterator was advanced under a condition that is not decided"
            )
        )
    if source.rest is not None:
        return source.rest
    if vm.iterators >= MAX_DEPTH:
        return Gap(
            vm.give_up(Kind.BUDGET, "iterators are nested more deeply than the budget allows")
        )
    vm.iterators += 1
    try:
        item = next(source.items, MISSING)
    except Undecided as error:
        item = Gap(vm.undecided(error))
    except ValueError:  # it is being advanced from within itself
        item = Gap(vm.give_up(Kind.RAISES, "an iterator reads from itself"))
    finally:
        vm.iterators -= 1
    if type(item) is Gap:
        source.rest = item
    elif item is not MISSING:
        vm.touch(state)
        state["taken"] = source.taken = source.taken + 1
    return item


def opened(vm: Machine, value: Value) -> Value:
    """What its `__iter__` gives, if it is an object that has one."""
    is_plain = type(value) in _SEQUENCES or isinstance(value, _ITERATED)
    if is_plain or (method := special(vm, value, "__iter__")) is MISSING:
        return value
    iterator = vm.call(method, [], {})
    if type(iterator) is Instance and special(vm, iterator, "__next__") is not MISSING:
        return stream(vm, _asked(vm, iterator, "__next__"))
    return vm.fail("TypeError", "__iter__ gives no iterator") if iterator is value else iterator


def _items(vm: Machine, value: Value) -> Iterator[Value]:
    if type(value) in _SEQUENCES:
        return iter(cast(Sequence[Value], value))
    match value:
        case dict():
            return _entries(vm, View(value, "keys"))
        case View():
            return _entries(vm, value)
        case Stream():
            return _drained(vm, value)
        case set() | frozenset():
            return _members(vm, value)
        case Unknown():
            found = on_each(vm, value, partial(listed, vm))
            return iter(found if type(found) is list else [Gap(value)])
    if (iterator := opened(vm, value)) is not value:
        return _items(vm, iterator)
    if special(vm, value, "__getitem__") is not MISSING:
        return _asked(vm, value, "__getitem__")
    return iter(
        [Gap(vm.fail("TypeError", f"a value of type {class_of(vm, value).name} is not iterable"))]
    )


def _drained(vm: Machine, source: Stream) -> Iterator[Value]:
    while (item := advance(vm, source)) is not MISSING:
        yield item


def _entries(vm: Machine, view: View) -> Iterator[Value]:
    source, part = view
    vm.copies(len(source))
    for key, value in list(source.items()):
        if key is not OTHERS:
            yield key if part == "keys" else value if part == "values" else (key, value)
    if (why := gap_in(source)) is not None:
        yield Gap(why, (why.derived(), why.derived()) if part == "items" else MISSING)


def _members(vm: Machine, members: set[Value] | frozenset[Value]) -> Iterator[Value]:
    """Numbers come in the host's order, which is Python's. That of the rest differs by run."""
    vm.steps += len(members) // 4
    items = [each for each in members if each is not OTHERS]
    yield from sorted(items, key=str) if all(type(each) is str for each in items) else items
    if (why := gap_in(members)) is not None:
        yield Gap(why)


def _asked(vm: Machine, value: Value, name: str) -> Iterator[Value]:
    """Call `__next__`, or `__getitem__` with each index, until it says that there is no more."""
    end = EXCEPTIONS["StopIteration" if name == "__next__" else "IndexError"]
    for index in range(MAX_ITEMS):
        guesses = vm.unknown_calls
        vm.handlers.append((end,))
        try:
            item = call_method(vm, value, name, *([] if name == "__next__" else [index]))
        except Thrown as thrown:
            if type(thrown.value) is Instance and end in thrown.value.cls.mro:
                return
            raise
        finally:
            vm.handlers.pop()
        if type(item) is Unknown or vm.unknown_calls != guesses:
            yield Gap(vm.give_up(Kind.CONDITION, "it is not known where an iterator ends"), item)
        yield item

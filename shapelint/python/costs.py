"""What it costs to hand a value to the host, which cannot be stopped once it has it."""

from __future__ import annotations

from typing import Any

from shapelint.tracing.unknown import Kind, Undecided

from .machine import MAX_INTEGER_BITS, MAX_ITEMS, Machine
from .values import Instance, TensorShape, Value, Variables, plain

MAX_DATA_DEPTH = 100
_MOST_CHARACTERS = 20 * MAX_ITEMS
_CHARACTERS_PER_STEP = 256
_COLLECTIONS = frozenset({tuple, list, set, frozenset, TensorShape})


def weigh(
    vm: Machine,
    value: Value,
    most: int = MAX_ITEMS,
    walks_ranges: bool = True,
    bits: int = MAX_INTEGER_BITS,
) -> int:
    """Pay for a walk over all that `value` holds, and count the items. Raises `Undecided`.

    A part counts each time that it is held: `t = t, t` doubles the walk, but not the memory.
    """
    level: list[Any] = [value]  # each is told by its type
    items, characters = 0, 0
    try:
        for _ in range(MAX_DATA_DEPTH):
            below: list[Value] = []
            for each in level:
                if type(each) is Instance:
                    each = plain(each)
                kind = type(each)
                if kind is str or kind is bytes:
                    characters += len(each)
                elif kind is int:
                    if each.bit_length() > bits:
                        raise Undecided("a number is too large to follow", kind=Kind.BUDGET)
                elif kind in _COLLECTIONS:
                    below += each
                elif kind is dict or kind is Variables:
                    below += (*each, *each.values())
                elif kind is slice:
                    below += (each.start, each.stop, each.step)
                elif kind is range:
                    items += len(each[: most + 1 if walks_ranges else 256])
                if items + len(below) > most:
                    raise Undecided(
                        f"a value of more than {most:,} items is past the budget", kind=Kind.BUDGET
                    )
            if characters > _MOST_CHARACTERS:
                raise Undecided(
                    f"more than {_MOST_CHARACTERS:,} characters are past the budget",
                    kind=Kind.BUDGET,
                )
            if not below:
                return items
            level, items = below, items + len(below)
        raise Undecided(
            f"a value nested more than {MAX_DATA_DEPTH} deep is past the budget", kind=Kind.BUDGET
        )
    finally:
        vm.steps += min(items + len(below), most) // 8
        vm.steps += min(characters, _MOST_CHARACTERS) // _CHARACTERS_PER_STEP


def scan(vm: Machine, characters: int) -> None:
    """Pay for the host to look at so many characters. Raises `Undecided`."""
    if characters > _MOST_CHARACTERS * 10:
        raise Undecided("the work on a text is past the budget", kind=Kind.BUDGET)
    vm.spend(characters // _CHARACTERS_PER_STEP)

"""`re`. The host cannot be stopped, so the worst case of a match is paid for beforehand.

A timeout would make the result depend on the machine and its load.
"""

from __future__ import annotations

import math
import re
import warnings
from functools import lru_cache
from typing import Any, NamedTuple, cast

from shapelint.python.machine import Machine
from shapelint.python.native import frozen, native
from shapelint.python.values import Value
from shapelint.tracing.unknown import Kind, Undecided

_LONGEST_PATTERN = 2000
_MOST_MOVES = 10**8  # of the matcher, each a few nanoseconds
_MOVES_PER_STEP = 1000
_MOVES_PER_CHARACTER = 20  # of a result, which stays in memory
_PAST_THE_BUDGET = "a regular expression may take more steps than the budget allows"


class _Cost(NamedTuple):
    """An upper bound on the work of a part of a pattern."""

    choices: int = 1  # how many ways it has through its alternatives
    runs: int = 0  # repeats of any length on one way, which share the text between them
    moves: int = 1  # on one way, besides those along the text

    def then(self, other: _Cost) -> _Cost:
        return _Cost(self.choices * other.choices, self.runs + other.runs, self.moves + other.moves)

    def ways(self, length: int) -> int:
        if min(self.runs, length) > 64:
            raise Undecided(_PAST_THE_BUDGET, kind=Kind.BUDGET)
        return self.choices * math.comb(length + self.runs, self.runs)


@native("native.regex")
def _regex(vm: Machine, how: str, pattern: Value, flags: Value, *args: Value) -> Value:
    pattern, flags, args = frozen(vm, (pattern, flags, args))
    flags &= ~re.DEBUG.value  # which prints
    length = len(args[how == "sub"])
    if len(pattern) > _LONGEST_PATTERN:
        raise Undecided(_PAST_THE_BUDGET, kind=Kind.BUDGET)
    try:
        with warnings.catch_warnings(action="ignore"):  # such as of a possible nested set
            tree = _parsed(pattern, flags)
            moves = _moves(how, tree, length) + _room(how, tree, length, args[0])
            if moves > _MOST_MOVES:
                raise Undecided(_PAST_THE_BUDGET, kind=Kind.BUDGET)
            vm.spend(len(pattern) + moves // _MOVES_PER_STEP)
            found = getattr(re.compile(pattern, flags), how)(*args)
    except re.error as error:
        return vm.give_up(Kind.RAISES, f"a regular expression is not valid: {error}")
    if isinstance(found, re.Match):
        return found.regs, dict[str, Value](found.re.groupindex)
    vm.allocate(len(found or ""))
    return cast(Value, found)


@lru_cache(64)
def _parsed(pattern: str, flags: int) -> Any:
    """The host's own parser, since any other may read a pattern in another way."""
    return re._parser.parse(pattern, flags)  # type: ignore[attr-defined]


def _moves(how: str, tree: Any, length: int) -> int:
    cost = _of_sequence(tree, length)
    # Where a search starts is one more run.
    tried = cost._replace(runs=cost.runs + (how not in ("match", "fullmatch")))
    return tried.ways(length) * cost.moves


def _room(how: str, tree: Any, length: int, replacement: str) -> int:
    """Each match may give a copy of the text for each group that is asked for."""
    if how == "sub":
        each = len(replacement) + replacement.count("\\") * length
    else:
        each = (tree.state.groups - 1) * length if how in ("findall", "split") else 0
    return (length + 1) * each * _MOVES_PER_CHARACTER


def _of_sequence(items: Any, length: int) -> _Cost:
    cost = _Cost()
    for kind, parts in items:
        cost = cost.then(_of_item(kind.name, parts, length))
        if cost.choices > _MOST_MOVES:
            raise Undecided(_PAST_THE_BUDGET, kind=Kind.BUDGET)
    return cost


def _of_item(kind: str, parts: Any, length: int) -> _Cost:
    match kind:
        case "LITERAL" | "NOT_LITERAL" | "ANY" | "AT" | "FAILURE":
            return _Cost()
        case "IN":  # compiling it visits each character of a range
            spans = (each[1] - each[0] for part, each in parts if part.name == "RANGE")
            return _Cost(moves=len(parts) + sum(span * 50 for span in spans if span > 256))
        case "GROUPREF":
            return _Cost(moves=length)
        case "SUBPATTERN":
            return _of_sequence(parts[-1], length)
        case "ATOMIC_GROUP" | "ASSERT" | "ASSERT_NOT":  # each is searched whole, and gives one way
            inner = _of_sequence(parts if kind == "ATOMIC_GROUP" else parts[1], length)
            return _Cost(moves=inner.ways(length) * inner.moves)
        case "BRANCH" | "GROUPREF_EXISTS":
            listed = parts[1] if kind == "BRANCH" else parts[1:]
            choices, runs, moves = zip(
                *(_of_sequence(e or (), length) for e in listed), strict=True
            )
            return _Cost(sum(choices), max(runs), max(moves))
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            least, most, body = parts
            cost = _of_repeat(least, most, body, length)
            return _Cost(moves=cost.ways(length) * cost.moves) if kind[0] == "P" else cost
    raise Undecided("a regular expression is not modelled")


def _of_repeat(least: int, most: int, body: Any, length: int) -> _Cost:
    once, narrowest = _of_sequence(body, length), body.getwidth()[0]
    rounds = min(most, length // narrowest + 1 if narrowest else least + length + 1)
    counts = max(rounds - least, 0) + 1
    if (once.choices, once.runs) == (1, 0):
        moves = once.moves * (min(least, rounds) + 1)
        return _Cost(counts, 0, moves) if counts <= 2 else _Cost(1, 1, moves)
    if rounds > 64:
        raise Undecided(_PAST_THE_BUDGET, kind=Kind.BUDGET)
    return _Cost(counts * once.choices**rounds, once.runs * rounds, once.moves * (rounds + 1))

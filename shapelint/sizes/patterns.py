"""A set of sizes said as a person would say it, and as Python conditions."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

from shapelint.symbolic.sets import SizeSet

_MAX_RUNS_SHOWN = 4
_RUNS_EXAMINED = 1 << 12


class Pattern(NamedTuple):
    """Some stray runs of sizes, and then, from `low` to `high`, those with certain remainders."""

    strays: list[tuple[int, int]]
    low: int
    high: int | None
    cycle: SizeSet

    @property
    def is_periodic(self) -> bool:
        return self.cycle.period > 1

    @property
    def remainders(self) -> list[int]:
        return [each for each in range(self.cycle.period) if self.cycle.holds(each)]


def pattern_of(sizes: SizeSet) -> Pattern:
    """The pattern of a set that is not empty."""
    high = sizes.greatest
    endless = sizes if high is None else _continued(sizes, high)
    low = next(endless.upward(endless.start))
    if endless.period > 1:
        # The first regular run may be the tail of a longer one, which is then a stray as a whole.
        while sizes.holds(low - 1) or (low == endless.start and endless.holds(low - 1)):
            _, last = next(endless.runs(low))
            assert last is not None
            low = next(endless.upward(last + 1))
    strays = [
        (a, b) for a, b in sizes.intersection(SizeSet.between(0, low - 1)).runs() if b is not None
    ]
    return Pattern(strays, low, high, endless._replace(head=0, start=0))


def _continued(sizes: SizeSet, high: int) -> SizeSet:
    """The periodic, unbounded set that matches most of a bounded one."""
    starts = [first for first, _ in islice(sizes.runs(), _RUNS_EXAMINED)]
    best = sizes.union(SizeSet.between(high))
    if len(starts) > _MAX_RUNS_SHOWN:
        members = [bit == "1" for bit in reversed(f"{sizes.head:b}")]
        for earlier in starts[-2:-10:-1]:
            period = starts[-1] - earlier
            trial = SizeSet.from_samples(members, period)
            if trial.start + 3 * period <= high and trial.start < best.start:
                best = trial
    return best


def describe(sizes: SizeSet, least: int = 1) -> str:
    """`sizes` in words; `least` is the smallest that needs no mention."""
    pattern = pattern_of(sizes)
    strays, low, high, cycle = pattern
    if not pattern.is_periodic:
        if strays:
            return _listed([*strays, (low, high)])
        if high is None:
            return f"at least {low}" if low > least else "any size"
        return (
            f"only {low}"
            if low == high
            else f"{low} to {high}"
            if low > least
            else f"at most {high}"
        )
    limit = "" if high is None else f", at most {high}"
    also = f"; also {_listed([*strays])}" if strays else ""
    if pattern.remainders == [0]:
        return f"multiples of {cycle.period}, at least {low}{limit}{also}"
    count = 3 if len(pattern.remainders) == 1 else max(2, _runs_per_period(cycle) + 1)
    shown = ", ".join(
        _run(*run) for run in islice(sizes.runs(low), min(count, _MAX_RUNS_SHOWN + 1))
    )
    return f"{shown}, … (repeating every {cycle.period}){limit}{also}"


def conditions(name: str, sizes: SizeSet, least: int) -> list[str]:
    """Python conditions on `name` that together hold for exactly `sizes`."""
    pattern = pattern_of(sizes)
    strays, low, high, _ = pattern
    parts = [_remainder_condition(name, pattern)] if pattern.is_periodic else []
    if low == high:
        parts.append(f"{name} == {low}")
    else:
        parts += [f"{name} >= {low}"] * (low > least) + [f"{name} <= {high}"] * (high is not None)
    if not strays:
        return parts
    options = [f"{name} == {a}" if a == b else f"{a} <= {name} <= {b}" for a, b in strays]
    return [" or ".join([*options, f"({' and '.join(parts)})" if len(parts) > 1 else parts[0]])]


def _remainder_condition(name: str, pattern: Pattern) -> str:
    remainders, period = pattern.remainders, pattern.cycle.period
    if len(remainders) == 1:
        return f"{name} % {period} == {remainders[0]}"
    if _runs_per_period(pattern.cycle) > 1:
        return f"{name} % {period} in {tuple(remainders)}"
    first = next(each for each in remainders if (each - 1) % period not in remainders)
    shifted = f"({name} + {period - first})" if first else name
    return f"{shifted} % {period} < {len(remainders)}"


def _runs_per_period(cycle: SizeSet) -> int:
    return sum(cycle.holds(n + 1) and not cycle.holds(n) for n in range(cycle.period))


def _listed(runs: list[tuple[int, int | None]]) -> str:
    texts = [_run(*run) for run in runs]
    if len(texts) > _MAX_RUNS_SHOWN + 1:
        texts[_MAX_RUNS_SHOWN - 1 : -1] = ["…"]
    return ", ".join(texts)


def _run(first: int, last: int | None) -> str:
    if last is None:
        return f"at least {first}"
    return str(first) if first == last else f"{first} to {last}"

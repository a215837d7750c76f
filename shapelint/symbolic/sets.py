"""Sets of sizes that repeat with some period from some point on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count
from math import lcm
from typing import NamedTuple


class SizeSet(NamedTuple):
    """A size below `start` has a bit in `head`; any other has bit `size % period` of `cycle`."""

    head: int
    start: int
    cycle: int
    period: int

    @staticmethod
    def between(low: int, high: int | None = None) -> SizeSet:
        low = max(low, 0)
        if high is None:
            return SizeSet(0, low, 1, 1)
        return SizeSet((1 << high + 1) - (1 << low), high + 1, 0, 1) if low <= high else NO_SIZES

    @staticmethod
    def from_samples(members: list[bool], period: int) -> SizeSet:
        """The set whose first sizes are `members`, of which the last `period` repeat."""
        start = len(members) - period
        cycle = sum(1 << size % period for size in range(start, len(members)) if members[size])
        head = int("0" + "".join("01"[member] for member in reversed(members[:start])), 2)
        return SizeSet(head, start, cycle, period)._reduced()

    def holds(self, size: int) -> bool:
        if size < self.start:
            return size >= 0 and bool(self.head >> size & 1)
        return bool(self.cycle >> size % self.period & 1)

    def intersection(self, other: SizeSet) -> SizeSet:
        if self._replace(start=0) == other._replace(start=0) == ALL_SIZES:
            return SizeSet.between(max(self.start, other.start))  # plain minima may be large
        start, period = max(self.start, other.start), lcm(self.period, other.period)
        head = self._bits(start) & other._bits(start)
        cycle = self._repeated(period) & other._repeated(period)
        return SizeSet(head, start, cycle, period)._reduced()

    def complement(self) -> SizeSet:
        head, cycle = self.head ^ (1 << self.start) - 1, self.cycle ^ (1 << self.period) - 1
        return SizeSet(head, self.start, cycle, self.period)

    def union(self, other: SizeSet) -> SizeSet:
        return self.complement().intersection(other.complement()).complement()

    @property
    def least(self) -> int | None:
        return next(self.upward(0), None)

    @property
    def greatest(self) -> int | None:
        """None if there is no size, or no end to them."""
        return None if self.cycle or not self.head else self.head.bit_length() - 1

    @property
    def is_empty(self) -> bool:
        return not self.head and not self.cycle

    def upward(self, low: int) -> Iterator[int]:
        for first, last in self.runs(low):
            yield from count(first) if last is None else range(first, last + 1)

    def downward(self, high: int) -> Iterator[int]:
        if self.cycle:
            yield from filter(self.holds, range(high, self.start - 1, -1))
        bits = self.head & (1 << max(min(high + 1, self.start), 0)) - 1
        while bits:
            yield bits.bit_length() - 1
            bits ^= 1 << bits.bit_length() - 1

    def among(self, values: Sequence[int]) -> Iterator[int]:
        """Those of ascending `values` that belong. A range of any length takes no longer."""
        if not isinstance(values, range):
            yield from filter(self.holds, values)
            return
        # Evenly spaced values meet every remainder that they ever will within one period.
        horizon = max(self.start, values.start) + self.period * values.step
        for first, last in self.runs(values.start):
            if first > min(horizon, values[-1]):
                return
            inside = values[-((values.start - first) // values.step) :]
            yield from (
                inside
                if last is None
                else range(inside.start, min(inside.stop, last + 1), values.step)
            )

    def runs(self, low: int = 0) -> Iterator[tuple[int, int | None]]:
        """The stretches of consecutive sizes from `low` up, the last perhaps endless."""
        gaps = self.complement()
        while (first := self._next(low)) is not None:
            gap = gaps._next(first)
            yield first, None if gap is None else gap - 1
            if gap is None:
                return
            low = gap

    def _next(self, low: int) -> int | None:
        low = max(low, 0)
        if ahead := self.head >> low:
            return low + _lowest_bit(ahead)
        low = max(low, self.start)
        ahead = (self.cycle | self.cycle << self.period) >> low % self.period
        return low + _lowest_bit(ahead) if ahead else None

    def _repeated(self, length: int) -> int:
        bits, known = self.cycle, self.period
        while known < length:
            bits, known = bits | bits << known, 2 * known
        return bits & (1 << length) - 1

    def _bits(self, length: int) -> int:
        return self.head | self._repeated(length) >> self.start << self.start

    def _reduced(self) -> SizeSet:
        """The same set with the shortest period and head, so that equal sets compare equal."""
        shortest = next(
            trial
            for period in range(1, self.period + 1)
            if self.period % period == 0
            and (trial := SizeSet(0, 0, self.cycle & (1 << period) - 1, period))._repeated(
                self.period
            )
            == self.cycle
        )
        start = (self.head ^ shortest._repeated(self.start)).bit_length()
        return SizeSet(self.head & (1 << start) - 1, start, shortest.cycle, shortest.period)


NO_SIZES = SizeSet(0, 0, 0, 1)
ALL_SIZES = SizeSet(0, 0, 1, 1)


def _lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1

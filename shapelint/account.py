"""What was seen of Python source, line by line, and what would restore sight of the rest."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple

from .source import Span


class Sight(IntEnum):
    """Of a line that works on tensors. Among several launches, the best counts."""

    UNREACHED = 0
    UNCHECKED = 1
    CHECKED = 2


class Line(NamedTuple):
    file: str
    cell: int | None
    number: int


class Gap(NamedTuple):
    """A place where sight was first lost, and the lines that it costs."""

    reason: str
    advice: str
    span: Span | None
    lines: frozenset[Line]


class ModelCall(NamedTuple):
    name: str
    inputs: str  # shapes, as they are written
    result: str
    lines: frozenset[Line]


class Account(NamedTuple):
    lines: Mapping[Line, Sight] = {}
    gaps: tuple[Gap, ...] = ()  # the most costly first
    models: tuple[ModelCall, ...] = ()
    steps: int = 0  # what it cost the evaluator

    def count_of(self, sight: Sight) -> int:
        return sum(each is sight for each in self.lines.values())

    def improved(self, best: Mapping[Line, Sight]) -> Account:
        """Without the gaps that another launch has closed."""
        lines = {
            line: Sight.CHECKED if own is Sight.UNCHECKED and best[line] is Sight.CHECKED else own
            for line, own in self.lines.items()
        }
        left = {line for line, sight in lines.items() if sight is Sight.UNCHECKED}
        gaps = (each._replace(lines=each.lines & left) for each in self.gaps)
        return self._replace(lines=lines, gaps=_by_cost(gaps))


def combined(accounts: Iterable[Account]) -> Account:
    lines: dict[Line, Sight] = {}
    gaps: dict[object, Gap] = {}
    models: list[ModelCall] = []
    steps = 0
    for account in accounts:
        steps += account.steps
        for line, sight in account.lines.items():
            lines[line] = max(sight, lines.get(line, sight))
        for gap in account.gaps:
            # Runs that miss different files at one place need the same thing done.
            key = (gap.span or gap.reason, gap.advice)
            first = gaps.setdefault(key, gap)
            gaps[key] = first._replace(lines=first.lines | gap.lines)
        models += account.models
    return Account(lines, (*gaps.values(),), (*dict.fromkeys(models),), steps).improved(lines)


def _by_cost(gaps: Iterable[Gap]) -> tuple[Gap, ...]:
    return tuple(sorted((each for each in gaps if each.lines), key=lambda each: -len(each.lines)))

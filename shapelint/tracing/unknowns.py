"""What stands in the graph for a value that is not known: a symbol, or a tensor of symbols.

A tensor's rank may be a guess. Each guess is noted with the ranks that are possible, so that the
trace can be made again with another.
"""

from __future__ import annotations

from collections import Counter as Tally
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shapelint.symbolic import Expression, Source, Symbol, is_known, symbol

from .recorder import Argument, Dim, Recorder
from .unknown import Cause, OpenShape, Term, Undecided, Unknown


class Guess(NamedTuple):
    """One line may get an image and then a mask, so each value that comes by has its own."""

    place: object
    turn: int


class Unknowns:
    def __init__(
        self, recorder: Recorder, choices: Mapping[object, int], titles: dict[str, str]
    ) -> None:
        self._recorder, self._choices, self._titles = recorder, choices, titles
        self.guesses: dict[object, Sequence[int]] = {}  # the options of each, the one taken first
        self._last: dict[object, tuple[int, int | None]] = {}  # by place: the turn, and the choice
        self._causes: dict[str, Cause | None] = {}
        # By what is counted, and in which tensor.
        self.counts: dict[tuple[str, str], int | Dim] = {}
        self._lengths: dict[tuple[int, object], tuple[Unknown, Dim]] = {}
        self._names: Tally[str] = Tally()

    def symbol(
        self, label: str, least: int = 0, cause: Cause | None = None, title: str = ""
    ) -> Dim:
        self._names[label] += 1
        count = self._names[label]
        # Messages put the title in place of the name, so a plain word needs one.
        name = label if count == 1 and title else f"{label}_{count}"
        self._titles[name] = title or "?"
        size, self._causes[name] = symbol(name, least, Source.DATA), cause
        return Dim(self._recorder, size, size)

    def length(self, value: Unknown, how: object) -> Dim:
        """One positive symbol for all lengths that follow from this value in the same way."""
        if (key := (id(value), how)) not in self._lengths:
            self._lengths[key] = value, self.symbol("length", 1)  # held, so the id stays its own
        return self._lengths[key][1]

    @property
    def causes(self) -> list[Cause]:
        """Of the symbols so far."""
        return list(filter(None, self._causes.values()))

    def cause_of(self, size: Symbol) -> Cause | None:
        return self._causes.get(size.name)

    def size(self, value: Argument) -> Argument:
        if type(value) is not Unknown or value.kind not in (int, None, object):
            return value
        if value.stand_in is None:
            value.stand_in = self._computed(value)
        return value.stand_in if type(value.stand_in) is Dim else value

    def _computed(self, value: Unknown) -> Argument:
        if type(term := value.detail) is Term:
            try:
                return self._recorder.compute(term.operator, *map(self.size, term.operands))
            except Undecided:
                pass
        return self.symbol(value.label or "size", 0, value.cause, value.label)

    def guess(self, place: object, options: Sequence[int]) -> tuple[Guess, int]:
        """The option that this trace takes: as for the last value there, or else the first."""
        if len(options) == 1:
            return Guess(place, 0), options[0]
        turn, last = self._last.get(place, (0, None))
        guess = Guess(place, turn + 1)
        wanted = self._choices.get(guess, last)
        chosen = wanted if wanted is not None and wanted in options else options[0]
        self._last[place] = guess.turn, wanted
        self.guesses[guess] = [chosen, *(each for each in options if each != chosen)]
        return guess, chosen

    def shape(
        self, known: OpenShape, ranks: Sequence[int], place: object, label: str, cause: Cause
    ) -> tuple[Guess, list[Argument]] | None:
        """Sizes for a tensor that may have one of these ranks. None if it can have none."""
        front, back = known.front, known.back
        least = len(front) + len(back)
        ranks = [least] if known.is_closed else [each for each in ranks if each >= least]
        if not ranks:
            return None
        guess, rank = self.guess(place, ranks)
        sizes = [*front, *[None] * (rank - least), *back]
        return guess, [
            self.symbol(f"{label}_{axis}", 1, cause, f"{label}.shape[{axis}]")
            if size is None
            else self.size(size)
            for axis, size in enumerate(sizes)
        ]


def shared_front(first: OpenShape, second: OpenShape) -> OpenShape:
    """What is known of a tensor that has either shape."""
    pairs = zip(first.front, second.front, strict=False)
    return OpenShape(tuple(one if _is_same_size(one, other) else None for one, other in pairs))


def covers(wider: OpenShape, shape: OpenShape) -> bool:
    shared = shared_front(wider, shape).front
    return not wider.back and [*map(id, shared)] == [*map(id, wider.front)]


def _is_same_size(*sizes: Argument) -> bool:
    one, other = (each.value if type(each) is Dim else each for each in sizes)
    if Unknown in (type(one), type(other)) or one is None or other is None:
        return one is other
    return isinstance(one, int | Expression) and is_known(one) and one == other

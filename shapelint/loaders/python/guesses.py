"""No error rests on a guess: where a tensor's rank was guessed, a failure has to hold at each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import or_
from typing import Any, NamedTuple, TypeAlias, cast

from shapelint.graph import Graph, Node
from shapelint.inference import Analysis, Step, analyze
from shapelint.input_spec import InputSpec
from shapelint.tracing.unknowns import Guess

from .accounting import Part
from .program import MAIN
from .session import Session

Ranks: TypeAlias = Mapping[object, int]

_MOST_TRACES, _MOST_SHORT_TRACES = 6, 16
_MOST_GUESSES = 200  # behind one failure
_SHORT = 150_000  # steps


@dataclass
class Trace:
    graphs: list[Graph]
    session: Session
    parts: list[Part]

    @cached_property
    def failures(self) -> list[_Failure]:
        """Only looked for where something was guessed."""
        return list(_all_failures(self))


class _Failure(NamedTuple):
    analysis: Analysis
    step: Step
    places: list[object]  # of the guesses that it follows from

    @property
    def numbers(self) -> object:
        """Those that collide, with their place. None unless all are plain numbers."""
        violation, shapes = self.step.violations[0], (e and e.shape for e in self.step.inputs)
        sizes = [n for shape in shapes for n in shape or (None,)]
        own = violation[2:4] if isinstance(violation.actual, int) else sizes
        is_plain = isinstance(violation.actual, int) or (own and {*map(type, own)} == {int})
        return (self.step.node.origin.call, own) if is_plain else None

    @property
    def progress(self) -> tuple[int, bool]:
        """The calls that it passes, and whether it gets as far as comparing two sizes."""
        steps = self.analysis.steps[: self.analysis.position[self.step]]
        calls = {each.node.origin.call for each in steps if each.is_checked}
        return len(calls), isinstance(self.step.violations[0].actual, int)


class _Search:
    """The choices that may yet cure a failure. One that fails rules out those like it."""

    def __init__(self) -> None:
        self._options: dict[object, Sequence[int]] = {}
        self._failed: list[Ranks] = []

    def rule_out(self, trace: Trace, failure: _Failure, asked: Ranks) -> None:
        guesses = trace.session.tracer.unknowns.guesses
        self._failed.append({each: asked.get(each, guesses[each][0]) for each in failure.places})
        for each in failure.places:
            self._options.setdefault(each, guesses[each])

    def next_choice(self) -> Ranks | None:
        """Those come first in which all values that pass one line are alike."""
        found = (self._completed({}, is_uniform) for is_uniform in (True, False))
        return next((each for each in found if not isinstance(each, set)), None)

    def _completed(self, chosen: Ranks, is_uniform: bool) -> Ranks | set[object]:
        """Or else the guesses among `chosen` that are to blame."""
        if failed := next((each for each in self._failed if each.items() <= chosen.items()), None):
            return set(failed)
        if (guess := next((each for each in self._options if each not in chosen), None)) is None:
            return chosen
        options = self._options[guess]
        alike = [e for e in chosen if _line(e) == _line(guess) and chosen[e] in options]
        blamed = set(alike[:1] if is_uniform else ())
        for option in [chosen[each] for each in blamed] or options:
            found = self._completed({**chosen, guess: option}, is_uniform)
            if not isinstance(found, set) or guess not in found:
                return found
            blamed |= found
        return blamed - {guess}


def _line(guess: object) -> object:
    return cast(Guess, guess).place


def at_best_ranks(trace: Callable[[Ranks], Trace]) -> Trace:
    """One at which nothing that follows from a guess fails, or else the one that gets furthest."""
    ranks: dict[object, int] = {}
    best, spent = trace(ranks), 1
    if _fails_first_without_a_guess(best):  # the run stops there, so the rest is not worth a trace
        return _unchecked(best)
    most = _MOST_SHORT_TRACES if best.session.steps < _SHORT else _MOST_TRACES
    while failure := next(_failures(best), None):
        search, is_cured = _Search(), False
        search.rule_out(best, failure, {})
        if len(failure.places) > _MOST_GUESSES:
            return _unchecked(best)
        while choice := search.next_choice():
            if (spent := spent + 1) > most:
                return _unchecked(best)
            other = trace(tried := {**ranks, **choice})
            later = (each for each in _failures(other) if {*each.places} & {*failure.places})
            if (rival := next(later, None)) is None:
                best, ranks, is_cured = other, tried, True
                break
            if failure.numbers and rival.numbers == failure.numbers:
                break  # the same numbers meet, so the rank is not what makes them differ
            search.rule_out(other, rival, choice)
            # One that needs guesses at more lines to get further is less likely the real run.
            is_as_likely = {*map(_line, rival.places)} <= {*map(_line, failure.places)}
            if is_as_likely and rival.progress > failure.progress:
                best, failure = other, rival._replace(places=[*failure.places, *rival.places])
        if not is_cured:
            return _unchecked(best, but_for={*failure.places})
    return best


def _fails_first_without_a_guess(trace: Trace) -> bool:
    first = next(iter(trace.failures), None)
    return first is not None and not first.places and first.analysis.graph.name == MAIN


def _failures(trace: Trace) -> Iterator[_Failure]:
    return (each for each in trace.failures if each.places)


def _all_failures(trace: Trace) -> Iterator[_Failure]:
    tracer = trace.session.tracer
    guesses = [*tracer.unknowns.guesses]
    # What a node looked at has the names of the trace, and not those of its graph.
    in_trace = cache(lambda: _guesses_behind((each.node for each in tracer.records), guesses))
    for graph in trace.graphs if guesses else ():
        promised = InputSpec({}, {name: (size,) for name, size in graph.promises.items()})
        analysis = analyze(graph, promised)
        if not analysis.failures:
            continue
        in_graph = _guesses_behind((each.node for each in analysis.steps), guesses)
        for step in analysis.failures:
            looked_at: Any = step.node.attributes.get("looked_at", ())
            found = [in_graph[e] for e in step.node.inputs] + [in_trace()[e] for e in looked_at]
            bits = reduce(or_, found, 0)
            places = [guesses[n] for n in reversed(range(bits.bit_length())) if bits >> n & 1]
            yield _Failure(analysis, step, places)


def _guesses_behind(nodes: Iterable[Node], guesses: list[object]) -> defaultdict[str, int]:
    """For each tensor, a bit for each guess that it follows from."""
    own, found = {each: 1 << n for n, each in enumerate(guesses)}, defaultdict[str, int](int)
    for node in nodes:
        bits = reduce(or_, map(found.__getitem__, node.inputs), 0)
        if bits := bits | own.get(node.attributes.get("guess"), 0):
            found |= dict.fromkeys(filter(None, node.outputs), bits)
    return found


def _unchecked(trace: Trace, but_for: set[object] | None = None) -> Trace:
    for failure in _failures(trace):
        if not {*failure.places} <= (but_for or set()):
            failure.step.node.is_certain = False
    return trace

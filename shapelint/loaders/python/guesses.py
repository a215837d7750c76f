"""No error rests on a guess: where a tensor's rank was guessed, a failure has to hold at each."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import islice, product
from typing import Any, NamedTuple, TypeAlias

from shapelint.graph import Graph, Node
from shapelint.inference import Analysis, Step, analyze
from shapelint.inference.provenance import upstream
from shapelint.input_spec import InputSpec

from .accounting import Part
from .program import MAIN
from .session import Session

Ranks: TypeAlias = Mapping[object, int]

_MOST_TRACES = 6


class Trace(NamedTuple):
    graphs: list[Graph]
    session: Session
    parts: list[Part]


class _Failure(NamedTuple):
    analysis: Analysis
    step: Step
    places: list[object]  # of the guesses that it follows from

    @property
    def sizes(self) -> object:
        return self.step.node.origin.call, self.step.violations[0][2:4]

    @property
    def progress(self) -> tuple[int, bool]:
        """The calls that it passes, and whether it gets as far as comparing two sizes."""
        steps = self.analysis.steps[: self.analysis.position[self.step]]
        calls = {each.node.origin.call for each in steps if each.is_checked}
        return len(calls), isinstance(self.step.violations[0].actual, int)


def at_best_ranks(trace: Callable[[Ranks], Trace]) -> Trace:
    """One at which nothing that follows from a guess fails, or else the one that gets furthest."""
    ranks: dict[object, int] = {}
    best, spent = trace(ranks), 1
    if _fails_first_without_a_guess(best):  # the run stops there, so the rest is not worth a trace
        return _unchecked(best)
    while failure := next(_failures(best), None):
        guesses, is_cured = best.session.tracer.unknowns.guesses, False
        others = product(*(guesses[place] for place in failure.places))
        for choice in islice(others, 1, None):
            if (spent := spent + 1) > _MOST_TRACES:
                return _unchecked(best)
            tried = ranks | dict(zip(failure.places, choice, strict=True))
            other = trace(tried)
            later = (each for each in _failures(other) if {*each.places} & {*failure.places})
            if (rival := next(later, None)) is None:
                best, ranks, is_cured = other, tried, True
                break
            if rival.sizes == failure.sizes and isinstance(rival.step.violations[0].actual, int):
                break  # the same two numbers meet, so the rank is not what makes them differ
            if rival.progress > failure.progress:
                best, failure = other, rival._replace(places=failure.places)
        if not is_cured:
            return _unchecked(best, but_for={*failure.places})
    return best


def _fails_first_without_a_guess(trace: Trace) -> bool:
    first = next(_all_failures(trace), None)
    return first is not None and not first.places and first.analysis.graph.name == MAIN


def _failures(trace: Trace) -> Iterator[_Failure]:
    return (each for each in _all_failures(trace) if each.places)


def _all_failures(trace: Trace) -> Iterator[_Failure]:
    guesses = trace.session.tracer.unknowns.guesses
    for graph in trace.graphs if guesses else ():
        promised = InputSpec({}, {name: (size,) for name, size in graph.promises.items()})
        analysis = analyze(graph, promised)
        for step in analysis.failures:
            before = [each.node for each in upstream(analysis, step.node.inputs)]
            before += _behind(trace, step.node.attributes.get("looked_at", ()))
            places = dict.fromkeys(each.attributes.get("guess") for each in before)
            yield _Failure(analysis, step, [each for each in places if each in guesses])


def _behind(trace: Trace, tensors: Any) -> Iterator[Node]:
    """The nodes that lead to these tensors, which have their names of the trace."""
    wanted = set(tensors)
    for node, *_ in reversed(trace.session.tracer.records) if wanted else ():
        if not wanted.isdisjoint(node.outputs):
            wanted.update(node.inputs)
            yield node


def _unchecked(trace: Trace, but_for: set[object] | None = None) -> Trace:
    for failure in list(_failures(trace)):
        if not {*failure.places} <= (but_for or set()):
            failure.step.node.is_certain = False
    return trace

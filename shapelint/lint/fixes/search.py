"""Trying candidate fixes, within a budget."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import takewhile

from shapelint.errors import LoadError
from shapelint.graph import Node
from shapelint.inference import Analysis, Fault, Step
from shapelint.inference.scenario import Scenario
from shapelint.inference.trial import Trial
from shapelint.loaders.detection import is_source
from shapelint.sizes.solution import Solution
from shapelint.symbolic import Symbol

from ..suspects import Suspect, find_suspects, is_misaligned
from .fix import INPUT_SIZE, LAYOUT, WINDOW, Fix
from .inputs import depends_on_input_size, layout_fixes, size_fixes, suits_loader
from .repeated_layers import RepeatedLayers
from .structure import flattens, restructure
from .weights import resize_upstream, resize_weights
from .windows import window_fixes

# In steps walked, of which one that is analysed again counts as several.
_BUDGET = 40_000
_COST_OF_REDOING = 4
_MOST_PER_KIND = 2
_MOST_FOLLOW_UPS = 6

# What to change next, given a trial up to the error that it ran into.
_FollowUp = Callable[[Analysis, Step], Iterable[Fix]]


class Search:
    """Finds the fixes for the errors of one analysis."""

    def __init__(self, analysis: Analysis, holds_elsewhere: Callable[[Fix], bool]) -> None:
        self._analysis = analysis
        self._holds_elsewhere = holds_elsewhere  # at the other sizes that the model must take
        self._known_errors = {step.node for step in analysis.failures}
        self._tolerated: set[Node] = set()  # the violations that the fix in hand may leave
        self._layers = RepeatedLayers(analysis)
        self._budget = _BUDGET

    def fixes_for(self, step: Step, twins: list[Step], suspects: list[Suspect]) -> list[Fix]:
        """Changes under which the error at `step` and its `twins` goes and no new one comes."""
        analysis, fault = self._analysis, step.violations[0].fault
        self._tolerated = self._known_errors - {each.node for each in (step, *twins)}
        if analysis.broken_guard:
            self._tolerated.add(analysis.broken_guard.node)
        if fault in (Fault.GRAPH, Fault.TYPE):
            return []
        may_feed = not analysis.graph.has_free_input
        may_be_layout = may_feed and fault in (Fault.CHANNELS, Fault.WINDOW, Fault.MERGE)
        found = self._working(layout_fixes(analysis) if may_be_layout else ())
        if found and found[0].rank == LAYOUT:
            return found[:1]
        found += self._working(restructure(analysis, step, suspects), _weights_after(step))
        if is_misaligned(step, suspects):
            return found
        found += self._working(resize_weights(step), _weights_after(step))
        if may_feed and depends_on_input_size(step, suspects):
            sizes = self._sizes_for(fault)
            found += [fix for fix in sizes if suits_loader(analysis, fix, bool(found))]
        upstream = self._working(window_fixes(analysis, step, suspects))
        upstream += self._working(resize_upstream(step, suspects), _weights_after(step))
        found += [fix for fix in upstream if fix.rank >= WINDOW]
        if not any(fix.edits for fix in found):
            # The same slip is often made in several blocks, and the first hides the others.
            found += self._working(_corrections(analysis, step), _any_correction)[:1]
        # A change of design is worth saying only where nothing more natural works upstream.
        if not any(fix.blames or fix.inputs for fix in found):
            found += [fix for fix in upstream if fix.rank < WINDOW][:_MOST_PER_KIND]
        return sorted(found, key=lambda fix: -fix.rank)

    def _sizes_for(self, fault: Fault) -> list[Fix]:
        sizes = [fix for each in self._size_fixes for fix in self._working([each])]
        if fault is Fault.WINDOW and len(sizes) == 1:
            return [sizes[0]._replace(text=f"{sizes[0].text}, the smallest size that works")]
        return sizes

    @cached_property
    def _size_fixes(self) -> list[Fix]:
        return list(size_fixes(self._analysis))

    def _working(self, candidates: Iterable[Fix], follow_up: _FollowUp | None = None) -> list[Fix]:
        found: list[Fix] = []
        for number, candidate in enumerate(candidates):
            # However large the model, each kind of fix gets one try.
            if len(found) == _MOST_PER_KIND or self._budget < (0 if number else -_BUDGET):
                break
            if not all(self._can_be_edited(each.node) for each in candidate.edits):
                continue
            if fix := self._completed(self._layers.as_edited(candidate), follow_up):
                found.append(fix)
        return found

    def _can_be_edited(self, node: Node) -> bool:
        """A library makes many layers of a row of settings, by rules that a fix cannot foresee."""
        span = node.origin.definition or node.origin.call
        return not (self._analysis.graph.sources and span) or is_source(span.file)

    def _completed(self, fix: Fix, follow_up: _FollowUp | None) -> Fix | None:
        """`fix` if it works, perhaps with the further changes that it calls for."""
        for _ in range(_MOST_FOLLOW_UPS + 1):
            try:
                result, blocker = self._trial(fix)
            except LoadError:
                return None
            if blocker is None:
                cleared = self._known_errors - {step.node for step in result.failures}
                is_sound = self._takes_as_much(result) and self._holds_elsewhere(fix)
                return fix._replace(clears=frozenset(cleared)) if is_sound else None
            made = {edit[:2] for edit in fix.edits}
            options = follow_up(result, blocker) if follow_up else ()
            more = next((each for each in options if each.edits[0][:2] not in made), None)
            if more is None:
                return None
            more = self._layers.as_edited(more)
            text = fix.text if more.text in fix.text else f"{fix.text}, and {more.text}"
            fix = fix._replace(text=text, rank=fix.rank - 1, edits=fix.edits + more.edits)
            fix = fix._replace(changes=tuple(dict.fromkeys(fix.changes + more.changes)))
        return None

    def _trial(self, fix: Fix) -> tuple[Analysis, Step | None]:
        """The model with `fix` applied, as far as the first error that it may not leave."""
        trial = Trial(self._analysis, changed(self._analysis.scenario, fix))
        steps, blocker = [], None
        for step in trial.steps():
            steps.append(step)
            if step.violations and step.node not in self._tolerated:
                blocker = step
                break
        self._budget -= len(steps) + _COST_OF_REDOING * trial.steps_redone
        return trial.analysis_of(steps), blocker

    def _takes_as_much(self, result: Analysis) -> bool:
        """With dynamic sizes, an error can hide as a requirement that few sizes or none meet."""
        if not any(step.requirements for step in result.steps):
            return True
        solution = Solution(result)
        return not solution.hopeless and _frozen(solution) <= self._frozen_before

    @cached_property
    def _frozen_before(self) -> set[Symbol]:
        return _frozen(Solution(self._analysis))


def changed(scenario: Scenario, fix: Fix) -> Scenario:
    if fix.inputs is not None:
        scenario = scenario.fed(fix.inputs)._replace(branches=scenario.branches)
    return scenario._replace(edits=scenario.edits + fix.edits)


def _weights_after(step: Step) -> _FollowUp:
    def follow_up(trial: Analysis, blocker: Step) -> Iterator[Fix]:
        if blocker.node is not step.node:
            if blocker.node.inputs[:1] == step.node.inputs[:1]:  # a second head on the same map
                yield from flattens(trial, blocker)
            yield from resize_weights(blocker)

    return follow_up


def _any_correction(trial: Analysis, blocker: Step) -> Iterator[Fix]:
    yield from resize_weights(blocker)
    yield from _corrections(trial, blocker)


def _corrections(analysis: Analysis, step: Step) -> Iterator[Fix]:
    fixes = window_fixes(analysis, step, find_suspects(analysis, step))
    return takewhile(lambda fix: fix.rank > INPUT_SIZE, fixes)


def _frozen(solution: Solution) -> set[Symbol]:
    return {symbol for symbol, sizes in solution.accepted.items() if sizes.least == sizes.greatest}

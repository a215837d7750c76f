"""Trying candidate fixes, within a budget."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property

from shapelint.errors import LoadError
from shapelint.graph import Node
from shapelint.inference import Analysis, Fault, Step
from shapelint.inference.scenario import Scenario
from shapelint.inference.trial import Trial
from shapelint.sizes.solution import Solution

from ..suspects import Suspect
from . import settings
from .fix import LAYOUT, WINDOW, Fix
from .inputs import layout_fixes, size_fixes
from .windows import window_fixes

# In steps walked, of which one that is analysed again counts as several.
_BUDGET = 40_000
_COST_OF_REDOING = 4
_MOST_PER_KIND = 2
_MOST_FOLLOW_UPS = 3


class Search:
    """Finds the fixes for the errors of one analysis."""

    def __init__(self, analysis: Analysis, holds_elsewhere: Callable[[Fix], bool]) -> None:
        self._analysis = analysis
        self._holds_elsewhere = holds_elsewhere  # at the other sizes that the model must take
        self._known_errors = {step.node for step in analysis.failures}
        self._others: set[Node] = set()  # the errors that the fix in hand may leave
        self._budget = _BUDGET

    def fixes_for(self, step: Step, twins: list[Step], suspects: list[Suspect]) -> list[Fix]:
        """Changes under which the error at `step` and its `twins` goes and no new one comes."""
        self._others = self._known_errors - {each.node for each in (step, *twins)}
        fault = step.violations[0].fault
        if fault is Fault.GRAPH:
            return []
        found = []
        if fault in (Fault.CHANNELS, Fault.WINDOW):
            found += self._working(step, layout_fixes(self._analysis))
            if found and found[0].rank == LAYOUT:
                return found[:1]
        found += self._working(step, settings.at_the_error(step), may_follow_up=True)
        if any(violation.places for violation in step.violations) or fault is Fault.EXPECTATION:
            sizes = self._working(step, self._size_fixes)
            if fault is Fault.WINDOW and len(sizes) == 1:
                sizes = [sizes[0]._replace(text=f"{sizes[0].text}, the smallest size that works")]
            found += sizes
        own = [Suspect(step, (), 0)] if fault in (Fault.WINDOW, Fault.PADDING) else []
        windows = self._working(step, window_fixes(self._analysis, own + suspects))
        found += [fix for fix in windows if fix.rank >= WINDOW]
        upstream = self._working(step, settings.upstream(step, suspects), may_follow_up=True)
        found += [fix for fix in upstream if fix.rank >= WINDOW]
        # A change of design is worth saying only where nothing more natural works upstream.
        if not any(fix.blames or fix.inputs for fix in found):
            found += [fix for fix in upstream + windows if fix.rank < WINDOW][:_MOST_PER_KIND]
        return sorted(found, key=lambda fix: -fix.rank)

    @cached_property
    def _size_fixes(self) -> list[Fix]:
        return list(size_fixes(self._analysis))

    def _working(
        self, step: Step, candidates: Iterable[Fix], may_follow_up: bool = False
    ) -> list[Fix]:
        found: list[Fix] = []
        is_first = True
        for candidate in candidates:
            # However large the model, each kind of fix gets one try.
            if len(found) == _MOST_PER_KIND or self._budget < (-_BUDGET if is_first else 0):
                break
            is_first = False
            if fix := self._try(step, candidate, _MOST_FOLLOW_UPS * may_follow_up):
                found.append(fix)
        return found

    def _try(self, step: Step, fix: Fix, follow_ups: int) -> Fix | None:
        """`fix` if it works, perhaps with the layers after it sized to match."""
        trial = Trial(self._analysis, changed(self._analysis.scenario, fix))
        steps, blocker = [], None
        try:
            for each in trial.steps():
                steps.append(each)
                if each.violations and each.node not in self._others:
                    blocker = each
                    break
        except LoadError:
            return None
        finally:
            self._budget -= len(steps) + _COST_OF_REDOING * trial.steps_redone
        if blocker is None:
            result = trial.analysis_of(steps)
            if not self._takes_as_much(result) or not self._holds_elsewhere(fix):
                return None
            return fix._replace(
                clears=frozenset(self._known_errors - {s.node for s in result.failures})
            )
        follow_up = (
            blocker.node is not step.node and follow_ups and settings.resize_weights(blocker)
        )
        if not follow_up:
            return None
        both = fix._replace(
            text=f"{fix.text}, and {follow_up.text}", edits=fix.edits + follow_up.edits
        )
        return self._try(step, both._replace(rank=fix.rank - 1), follow_ups - 1)

    def _takes_as_much(self, result: Analysis) -> bool:
        """With dynamic sizes, an error can hide as a requirement that few sizes or none meet."""
        if not any(step.requirements for step in result.steps):
            return True
        solution = Solution(result)
        frozen = {s for s, sizes in solution.accepted.items() if sizes.least == sizes.greatest}
        return solution.dead_end is None and frozen <= self._frozen

    @cached_property
    def _frozen(self) -> set[object]:
        accepted = Solution(self._analysis).accepted
        return {symbol for symbol, sizes in accepted.items() if sizes.least == sizes.greatest}


def changed(scenario: Scenario, fix: Fix) -> Scenario:
    if fix.inputs is not None:
        scenario = scenario.fed(fix.inputs)._replace(branches=scenario.branches)
    return scenario._replace(edits=scenario.edits + fix.edits)

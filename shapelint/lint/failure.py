"""An error with its story: the trail, the layers to blame, and the fixes."""

from __future__ import annotations

from functools import cached_property
from itertools import islice

from shapelint.inference import Analysis, Fault, Step, write_shape
from shapelint.inference.facts import Permutes, Reshapes, Slides
from shapelint.symbolic import Size

from .clues import clues_to
from .finding import Related, Suggestion
from .fixes.fix import INPUT_SIZE, LAYOUT, Fix
from .phrases import inexact_stride
from .problem import Problem
from .suspects import Suspect
from .trail import paths_to, trail_of

_MOST_CAUSES = 3
_MOST_FIXES = 4
_MOST_UPSTREAM = 64


class Failure:
    """A node that cannot run. An error rule words it, and `problem` adds causes and fixes."""

    def __init__(
        self,
        analysis: Analysis,
        step: Step,
        suspects: list[Suspect] | None,
        fixes: list[Fix],
        lead: str,
        is_echo: bool = False,
    ) -> None:
        self.step = step
        self.violation = step.violations[0]
        self.fixes = fixes[:_MOST_FIXES]
        self._analysis, self._suspects, self._lead = analysis, suspects or [], lead
        self._is_traced, self._is_echo = suspects is not None, is_echo

    @cached_property
    def upstream(self) -> list[Step]:
        """The steps that the size at fault came through, nearest first."""
        path = next(paths_to(self._analysis, self.step), ())
        return [hop.step for hop in islice(path, _MOST_UPSTREAM) if hop.step]

    def written_factors(self, size: Size) -> tuple[int, ...]:
        """Where the failing call's source spells this size as a product, such as `16 * 5 * 5`."""
        sources = self._analysis.graph.sources
        return (
            sources.factors(self.step.node.origin, size)
            if sources and isinstance(size, int)
            else ()
        )

    def problem(self, message: str = "", advice: str = "", at: Step | None = None) -> Problem:
        """The finding. `message` follows the layer's name; `advice` stands in if no fix works."""
        at = at or self.step
        causes = [cause for cause in self._causes() if cause.step is not at]
        text = f"{self._lead}{at.name} {message or self.violation.message}"
        if self.fixes and self.fixes[0].rank == LAYOUT:
            causes = []
            text += f"; the input looks {self.fixes[0].corrects_layout}"
        elif causes and (rounding := _rounding(causes[0])):
            text += f"; {causes[0].step.name} {rounding}"
        if self.fixes:
            advice = "any one of these fixes it" if len(self.fixes) > 1 else ""
        else:
            advice = self.violation.advice or advice
        if rests_on := self._analysis.graph.rests_on:
            text += f"; this rests on {rests_on}"
        steps = dict.fromkeys(cause.step for cause in causes)
        has_cure = any(fix.changes for fix in self.fixes)
        return Problem(
            at,
            text,
            advice,
            fixes=tuple(fix.text for fix in self.fixes),
            causes=tuple(dict.fromkeys(step.name for step in steps)),
            trail=trail_of(self._analysis, self.step, steps) if self._is_traced else (),
            related=tuple(dict.fromkeys(filter(None, map(_place_of, causes)))),
            suggestions=tuple(Suggestion(fix.text, fix.changes) for fix in self.fixes),
            is_echo=self._is_echo,
            clues=tuple(
                clues_to(self._analysis, self.step, [*steps], has_cure) if self._is_traced else ()
            ),
        )

    def _causes(self) -> list[Suspect]:
        """Layers that a natural fix changes, then those that rounded, then any a fix changes."""
        suspects = {each.step: each for each in self._suspects if each.step is not self.step}
        changed = [
            (suspects.get(fix.blames) or Suspect(fix.blames, (), 0), fix.rank)
            for fix in self.fixes
            if fix.blames and fix.blames is not self.step
        ]
        rounded = [each for each in suspects.values() if _rounding(each) and not each.is_shared]
        fault = self.violation.fault
        # If only the layer's own number can be put right, no size upstream explains it.
        is_own_slip = self.fixes and not any(fix.blames or fix.inputs for fix in self.fixes)
        if fault is Fault.MERGE:
            rounded.reverse()  # the last since the fork is the one that no later stride undid
        elif fault in (Fault.WINDOW, Fault.PADDING) or is_own_slip:
            rounded = []
        likely = [suspect for suspect, rank in changed if rank > INPUT_SIZE]
        possible = [suspect for suspect, _ in changed]
        fixable = [suspect for suspect in rounded if suspect in possible]
        causes = list(dict.fromkeys(likely + fixable + rounded + possible))
        if not causes and fault in (Fault.MERGE, Fault.CHANNELS, Fault.MATMUL):
            causes = [each for each in reversed(suspects.values()) if _sets_the_size(each)]
        return causes[:_MOST_CAUSES]


def _place_of(cause: Suspect) -> Related | None:
    step, origin = cause.step, cause.step.node.origin
    span = origin.definition or origin.call
    effect = _rounding(cause) or f"gives {write_shape(step.shape)}"
    return span and Related(span, f"{step.name} {effect}")


def _sets_the_size(suspect: Suspect) -> bool:
    step, before, after = suspect.step, suspect.step.input_shape(), suspect.step.shape
    if suspect.is_shared or not before or not after or isinstance(step.fact, Reshapes | Permutes):
        return False
    return len(before) != len(after) or any(before[axis] != after[axis] for axis in suspect.axes)


def _rounding(suspect: Suspect) -> str | None:
    fact = suspect.step.fact
    return inexact_stride(fact, suspect.axes) if isinstance(fact, Slides) else None

"""Finding the edit that cures an error."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from shapelint.checking.results import Repair
from shapelint.checking.targets import Target, is_source
from shapelint.errors import ShapelintError, explain
from shapelint.lint.finding import Finding

from .draft import Draft, OutOfSteps
from .forms import together
from .ignores import ignoring
from .project_files import shown_path
from .proposals import Refusal, proposals
from .python_values import Bindings
from .review import Progress, Review
from .sites import Sites
from .skipped_layers import skipped_layer
from .slips import refuse_slip
from .trial import Checked

MAX_TRIALS = 24  # for one error


def repair(draft: Draft, target: Target, finding: Finding) -> Repair:
    """The least edit that cures an error, or why there is none."""
    try:
        return next(repairs(draft, target, finding))
    except Refusal as refusal:
        return Repair(str(refusal))
    except Exception as error:  # the finding is still worth its report
        return Repair(explain(error))


def repairs(draft: Draft, target: Target, finding: Finding) -> Iterator[Repair]:
    """One for each fix that has a safe edit. Raises `Refusal` if none has."""
    draft.afford(target)
    before = draft.checked(target)
    if (located := before.locate(finding)) is None:
        raise Refusal("the error is at no layer")
    suggestions = proposals(finding, *located)
    if located[1].violations and (place := skipped_layer(before, *located)):
        raise Refusal(f"the layer at {place} is never called, which a new size would only hide")
    sites = Sites(*located, _bindings(draft, before), draft.document)
    review, trials, has_repair = Review(draft, before, *located), 0, False
    refuse_slip(sites, *located, review.cures)
    refusals = [
        (Progress.NO_CURE, Refusal("the value is not written in a form that can be edited"))
    ]
    for suggestion in suggestions:
        for option in together(map(sites.options, suggestion.changes)):
            if (trials := trials + 1) > MAX_TRIALS:
                break
            try:
                review.approve(option, suggestion)
            except OutOfSteps:
                raise
            except Refusal as refusal:
                refusals.append((review.progress, refusal))
                continue
            has_repair = True
            yield Repair(suggestion.text.partition(", at ")[0], option.edits)
            break
    if not has_repair:
        raise max(refusals, key=lambda each: each[0])[1]


def silencing(draft: Draft, target: Target, finding: Finding) -> Repair | None:
    """An ignore for the finding, if there is a place where it has that effect."""
    span = finding.span
    for edit in ignoring(finding.rule, span, draft.document(span.file)) if span else ():
        with suppress(ShapelintError, ValueError):
            left = draft.trace(target, draft.edited([edit])).result.findings
            if all((each.rule, each.node) != (finding.rule, finding.node) for each in left):
                return Repair(f"ignore {finding.rule} here", (edit,))
    return None


def _bindings(draft: Draft, checked: Checked) -> Bindings:
    workspace = checked.workspace
    settings = [each for each in workspace.files if not is_source(each.name)]
    observations = [each for watcher in workspace.watchers for each in watcher.observations]
    return Bindings(observations, [draft.document(shown_path(each)) for each in settings])

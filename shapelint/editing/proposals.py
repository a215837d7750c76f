"""Which of an error's fixes keep the model's meaning, the least change first."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import cast

from shapelint.graph import Window
from shapelint.inference import Analysis, Basis, Fault, Step
from shapelint.inference.facts import Reshapes, Slides
from shapelint.inference.scenario import FLATTEN_INPUT
from shapelint.lint.finding import Change, Finding, Suggestion
from shapelint.lint.fixes.fix import WINDOW
from shapelint.lint.fixes.structure import is_explained
from shapelint.lint.fixes.weights import resize_upstream, resize_weights
from shapelint.lint.fixes.windows import is_conventional, variants, written_value
from shapelint.lint.suspects import find_suspects, shortcut_of
from shapelint.sizes.solution import Solution
from shapelint.symbolic import Expression, substitute

from .causes import dropped_result, has_axis_astray, has_states_apart

WEIGHTS = "weights"  # one size of a tensor of weights that the source makes itself
INPUT_SIZES = ("in_features", "in_channels", WEIGHTS)
OUTPUT_SIZES = ("out_features", "out_channels")
_PADDINGS = ("padding", "output_padding", "ceil_mode")
_DESIGN = ("kernel", "stride", "dilation")
_NO_VALUES = (FLATTEN_INPUT, "pads")
_MOST_UPSTREAM = 4


class Refusal(Exception):
    """Why an edit is not made, as the rest of a sentence that opens with "not fixed:"."""


def proposals(finding: Finding, analysis: Analysis, step: Step) -> list[Suggestion]:
    """Raises `Refusal` if there is none."""
    offered = list(finding.suggestions)
    if offered and any(each.setting == FLATTEN_INPUT for each in offered[0].changes):
        raise Refusal("it takes a new layer, and only values are edited")
    if step.violations and has_axis_astray(analysis, step):
        raise Refusal("the axes seem to be in the wrong order, which a new size would only hide")
    if finding.advice.startswith("--input") or any(" channels-" in e.text for e in offered[:1]):
        raise Refusal("the input seems to be at fault, and data is never changed")
    if step.violations and (dropped := dropped_result(analysis, step)):
        raise Refusal(f"the result of {dropped.name} is not used; it may be meant for {step.name}")
    if step.violations and has_states_apart(analysis, step):
        raise Refusal("it gets the state of one direction, and is sized for both; join the two")
    known = [change[:3] for each in offered for change in each.changes]
    offered += [each for each in _resized(analysis, step) if each.changes[0][:3] not in known]
    edits = [e for e in offered if e.changes and not {c.setting for c in e.changes} & {*_NO_VALUES}]
    is_merge = bool(step.violations) and step.violations[0].fault is Fault.MERGE
    objections = [_objection(each, analysis, step, is_merge) for each in edits]
    kept = [each for each, objection in zip(edits, objections, strict=True) if not objection]
    if _is_ambiguous(kept, analysis):
        raise Refusal("several sizes of the new shape could be the wrong one")
    if kept:
        return sorted(kept, key=_rank_at_merge if is_merge else _rank)
    if edits:
        raise Refusal(objections[0])
    if any(not each.changes for each in offered):
        raise Refusal("it takes another input, and data is never changed")
    raise Refusal("no change of a layer's setting is known to cure it")


def _is_ambiguous(fixes: list[Suggestion], analysis: Analysis) -> bool:
    """Whether a reshape has several cures, and nothing speaks for the first."""
    cures = [each.changes[0] for each in fixes if each.changes[0].setting.endswith("shape")]
    for step in (each for each in analysis.steps if len(cures) > 1 and each.name == cures[0].node):
        if isinstance(step.fact, Reshapes) and isinstance(new := cures[0].value, tuple):
            return not is_explained(step.fact.target or (), new, step.input_shape() or ())
    return False


def _objection(fix: Suggestion, analysis: Analysis, failing: Step, is_merge: bool) -> str:
    """Why the fix would only silence the error, if it would."""
    shortcut = shortcut_of(analysis, failing)
    for change in fix.changes:
        for step in (each for each in analysis.steps if each.name == change.node):
            window = step.fact.window if isinstance(step.fact, Slides) else None
            if window and not _corrects(window, change, is_merge, step in shortcut):
                return f"another {change.setting} for {step.name} would make it another model"
            is_size = change.setting in (*INPUT_SIZES, *OUTPUT_SIZES)
            if is_size and (first := _sound_call(analysis, failing)) and step in (first, failing):
                return f"{first.name} is applied to two sizes, which takes two layers"
    return ""


def _corrects(window: Window, change: Change, is_merge: bool, is_shortcut: bool) -> bool:
    """A window is its author's choice, but a shortcut has to follow the main path."""
    if change.setting in _DESIGN:
        return is_shortcut and (change.setting != "stride" or max(window.stride) == 1)
    if change.setting not in _PADDINGS or not is_merge:
        return True
    # Where branches meet, each is meant to scale the size by its strides, and by no more.
    made = (new for setting, new in variants(window) if setting == change.setting)
    return any(
        written_value(change.setting, w) == change.value and is_conventional(w) for w in made
    )


def _sound_call(analysis: Analysis, failing: Step) -> Step | None:
    """The first call of the failing layer, if that got what the layer was made for."""
    name, origin = failing.name.partition("@")[0], failing.node.origin
    frame = getattr(origin.settings, "frame", None)  # a helper makes new weights on each call
    for step in analysis.steps if origin.definition else ():
        other = step.node.origin
        is_same = (
            other.definition == origin.definition
            and getattr(other.settings, "frame", None) is frame
        )
        if step.name == name and is_same and step.settings:
            return step if step.is_checked and not step.violations and step.input_shape() else None
    return None


def _rank_at_merge(suggestion: Suggestion) -> tuple[int, bool]:
    return len(suggestion.changes), suggestion.changes[0].setting != WEIGHTS


def _rank(suggestion: Suggestion) -> int:
    settings = [each.setting for each in suggestion.changes]
    if any(each in OUTPUT_SIZES for each in settings):
        return 1 if len(settings) == 1 else 4
    if any(each in (*_PADDINGS, *_DESIGN) for each in settings):
        return 3
    # Where several layers want the same size, the one that gives another is the slip.
    return 2 if sum(each in INPUT_SIZES for each in settings) > 1 else 0


def _resized(analysis: Analysis, step: Step) -> Iterator[Suggestion]:
    """The search passes these over where one line makes several layers, and just one is wrong."""
    if not step.violations:
        return
    fixes = list(resize_weights(step))
    violation = step.violations[0]
    if isinstance(violation.actual, Expression) and violation.places:
        # A symbol of a free input, which an earlier layer holds to one value.
        accepted = Solution(analysis).accepted
        point = {
            s: n for s, sizes in accepted.items() if (n := sizes.least) and n == sizes.greatest
        }
        size = substitute(violation.actual, point)
        for name in (each for each in INPUT_SIZES if each in step.settings and type(size) is int):
            yield Suggestion(f"size {step.name} for {size}", (Change(step.name, name, size),))
    fixes += islice(resize_upstream(step, find_suspects(analysis, step)), _MOST_UPSTREAM)
    if violation.fault is Fault.MERGE:  # widen, and lose nothing
        fixes.sort(key=lambda fix: cast(int, fix.edits[0].value), reverse=True)
    else:  # through a flatten, some number of channels often fits by coincidence
        fixes = [each for each in fixes if each.rank >= WINDOW]
    if sizes := weight_sizes(step):
        setting = next((each for each in INPUT_SIZES if each in step.node.origin.spelling), WEIGHTS)
        word = step.node.origin.spelling.get(setting)
        text = f"set {word} of {step.name} to" if word else f"size the weights of {step.name} for"
        yield Suggestion(f"{text} {sizes[1]}", (Change(step.name, setting, sizes[1]),))
    for fix in fixes:
        yield Suggestion(
            fix.text, tuple(Change(e.node.label, e.setting, e.value) for e in fix.edits)
        )


def weight_sizes(step: Step) -> tuple[int, int] | None:
    """The size that its weights have and the one that they meet, where that is no setting."""
    if not step.violations or any(resize_weights(step)):
        return None
    fault, _, actual, expected, places, _ = step.violations[0]
    if not isinstance(actual, int) or not isinstance(expected, int) or not places:
        return None
    data = [each for each in places if (t := step.inputs[each.input]) and t.basis is Basis.DATA]
    is_sized = any(each in step.node.origin.settings for each in INPUT_SIZES)
    if not (is_sized or fault in (Fault.CHANNELS, Fault.MATMUL, Fault.MERGE)) or len(data) != 1:
        return None
    if fault is Fault.MERGE and (len(places) != 2 or data[0].axis == 0):
        return None
    return (expected, actual) if data[0] == places[0] else (actual, expected)

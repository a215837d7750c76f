"""Checking a file under edits that are not written yet, and judging what they did."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from shapelint.checking.checker import Checker
from shapelint.checking.models import load_target
from shapelint.checking.results import TextEdit, merged
from shapelint.checking.targets import Target
from shapelint.inference import Analysis, Step
from shapelint.inference.facts import Projects
from shapelint.lint.finding import Finding, Severity
from shapelint.lint.fixes.repeated_layers import layer_of
from shapelint.loaders.workspace import Workspace, real_path

from .proposals import INPUT_SIZES, OUTPUT_SIZES, Refusal

Buffers = Mapping[Path, bytes]
Key = tuple[str, str]  # a model's name, and a layer's


class Checked:
    """One file's models, as `buffers` have them. Raises what `Checker.check` does."""

    def __init__(
        self,
        checker: Checker,
        target: Target,
        buffers: Buffers,
        is_stale: Callable[[], bool] = lambda: False,
    ) -> None:
        self.target, self.workspace = target, Workspace(buffers, is_stale)
        file = target.file._replace(data=buffers.get(real_path(target.path), target.file.data))
        target = target._replace(file=file, workspace=self.workspace)
        models = load_target(target, checker.settings, checker.flags, checker.is_one_of_many)
        self.models = [checker.check_model(model, target) for model in models]
        self.result = merged(target, [result for result, _ in self.models])

    @property
    def errors(self) -> list[Finding]:
        return [each for each in self.result.findings if each.severity is Severity.ERROR]

    def locate(self, finding: Finding) -> tuple[Analysis, Step] | None:
        for result, analysis in self.models:
            if any((f.rule, f.node, f.span) == _identity(finding) for f in result.findings):
                names = finding.node, finding.node.removeprefix(f"{analysis.graph.scope}/")
                steps = [*analysis.failures, *analysis.steps]
                return next(((analysis, step) for step in steps if step.name in names), None)
        return None

    @cached_property
    def failing(self) -> set[Key]:
        """Whether reported or silenced, and at every size or only at a promised one."""
        found = {(a.graph.name, step.name) for _, a in self.models for step in a.failures}
        places = filter(None, map(self.locate, self.errors))
        return found | {(analysis.graph.name, step.name) for analysis, step in places}

    @cached_property
    def analyses(self) -> dict[str, Analysis]:
        return {analysis.graph.name: analysis for _, analysis in self.models}


def _identity(finding: Finding) -> tuple[object, ...]:
    return finding.rule, finding.node, finding.span


def refuse_redesign(before: Checked, after: Checked, meant: set[object]) -> None:
    """Raises `Refusal` if a layer that worked, and is not `meant`, has another width or window."""
    for name in before.analyses.keys() & after.analyses.keys():
        new = {step.node.name: step for step in after.analyses[name].steps}
        for step in before.analyses[name].steps:
            other, node = new.get(step.node.name, step), step.node
            is_meant = meant & {step.name, layer_of(node), *node.origin.settings.values()}
            for setting in (*OUTPUT_SIZES, "window") if not is_meant else ():
                old = step.settings.get(setting)
                if old is not None and other.settings.get(setting, old) != old:
                    raise Refusal(f"the value is shared, so {step.name} would change too")


def refuse_harm(before: Checked, after: Checked, resizes: Sequence[TextEdit] = ()) -> None:
    """Raises `Refusal` unless all is as well as it was.

    `resizes` are the edits, if they only size layers for their inputs. Those give what they gave,
    so another layer, which the error kept from being checked, may then fail for its own reasons.
    """
    path = before.target.path
    for model, name in sorted(after.failing - before.failing):
        steps = before.analyses[model].steps if model in before.analyses else []
        was_seen = any(s.name == name and all(t.is_known for t in s.inputs if t) for s in steps)
        is_own = any(_is_edited(s, resizes) for s in after.analyses[model].steps if s.name == name)
        if was_seen or is_own or not resizes:
            raise Refusal(f"the edit would break {name} in {path}")
    for name in before.analyses.keys() & after.analyses.keys():
        old, new = before.analyses[name], after.analyses[name]
        old_data, new_data = _data(old), _data(new)
        if any(new_data.get(each, sizes) != sizes for each, sizes in old_data.items()):
            raise Refusal("the edit would change the input, and data is never changed")
        if len(_checked_lines(new)) < len(_checked_lines(old)) and not old.graph.has_free_input:
            raise Refusal(f"the edit would leave more of {path} unchecked")
        widths = {step.name: _width(step) for step in new.steps if _width(step)}
        for step in _last_layers(old):
            if widths.get(step.name, _width(step)) != _width(step):
                raise Refusal(f"the edit would change the number of outputs of {step.name}")


def _checked_lines(analysis: Analysis) -> set[object]:
    """Not tensors, since a loop that meets an error may be traced for more rounds."""
    known = (step.node.origin for step in analysis.steps if all(t.is_known for t in step.outputs))
    return {(each.call.file, each.call.cell, each.line) for each in known if each.call}


def _is_edited(step: Step, edits: Sequence[TextEdit]) -> bool:
    """Whether the text that makes the layer holds one of the edits."""
    made = step.node.origin.definition or step.node.origin.call
    return made is not None and any(
        (made.file, made.cell) == (span.file, span.cell) and made[1:3] <= span[1:3] < made[3:5]
        for span, _ in edits
    )


def _data(analysis: Analysis) -> Mapping[str, object]:
    """The inputs. Where nobody stated them, the sizes that the first layers ask for."""
    if not analysis.graph.has_free_input:
        return analysis.inputs
    sizes: dict[str, object] = {}
    later: set[str] = set()
    for step in analysis.steps:
        is_later = not later.isdisjoint(step.node.inputs)
        if _width(step) and not is_later and not step.violations:
            sizes[step.name] = [step.settings.get(each) for each in INPUT_SIZES]
        if is_later or _width(step):
            later.update(step.node.outputs)
    return sizes


def _width(step: Step) -> object:
    if isinstance(step.fact, Projects):
        return step.fact.out_features
    return next((step.settings[each] for each in OUTPUT_SIZES if each in step.settings), None)


def _last_layers(analysis: Analysis) -> Iterator[Step]:
    """The layers with weights whose result meets no others: they give the classes."""
    inner: set[str] = set()
    for step in reversed(analysis.steps):
        is_inner = not inner.isdisjoint(step.node.outputs)
        if _width(step) and not is_inner:
            yield step
        if is_inner or _width(step):
            inner.update(step.node.inputs)

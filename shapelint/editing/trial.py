"""Checking a file under edits that are not written yet, and judging what they did."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

from shapelint.account import Account
from shapelint.checking.checker import Checker
from shapelint.checking.models import load_target
from shapelint.checking.results import merged
from shapelint.checking.targets import Target
from shapelint.inference import Analysis, Step
from shapelint.inference.provenance import upstream
from shapelint.lint.finding import Finding, Severity
from shapelint.python.workspace import Workspace, real_path

from .causes import last_layers, sources, width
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
        given: Mapping[str, object] | None = None,
    ) -> None:
        self.target, self.workspace = target, Workspace(buffers, is_stale, given)
        file = target.file._replace(data=buffers.get(real_path(target.path), target.file.data))
        target = target._replace(file=file, workspace=self.workspace)
        self.accounts: list[Account] = []
        wanted = self.accounts if checker.is_for_editor else None
        models = load_target(
            target, checker.settings, checker.flags, checker.is_one_of_many, wanted
        )
        self.models = [checker.check_model(model, target) for model in models]
        self.result = merged(target, [result for result, _ in self.models])

    @property
    def cost(self) -> int:
        """In the evaluator's steps."""
        return sum(each.vm.steps for each in self.workspace.watchers)

    @property
    def errors(self) -> list[Finding]:
        return [each for each in self.result.findings if each.severity is Severity.ERROR]

    def locate(self, finding: Finding) -> tuple[Analysis, Step] | None:
        for result, analysis in self.models:
            if _identity(finding) in map(_identity, result.findings):
                names = finding.node, finding.node.removeprefix(f"{analysis.graph.scope}/")
                steps = [*analysis.failures, *analysis.steps]
                return next(((analysis, step) for step in steps if step.name in names), None)
        return None

    def may_share_cause(self, first: Finding, second: Finding) -> bool:
        """Two errors are known to be apart if neither feeds the other, and no size is in both."""
        places = [each for each in map(self.locate, (first, second)) if each]
        if len(places) < 2 or not all(step.violations for _, step in places):
            return True
        (analysis, one), (other_analysis, other) = places
        sizes = [{*step.violations[0][2:4]} - {None} for step in (one, other)]
        ways = [{s, *upstream(analysis, s.node.inputs)} for s in (one, other)]
        is_joined = analysis is other_analysis and not ways[0].isdisjoint(ways[1])
        return is_joined or not all(sizes) or not sizes[0].isdisjoint(sizes[1])

    @cached_property
    def failing(self) -> set[Key]:
        """Whether reported or silenced, certain to run or not, and at every size or only one."""
        found = {(a.graph.name, step.name) for _, a in self.models for step in a.failures}
        found |= {(a.graph.name, s.name) for _, a in self.models for s in a.steps if s.hazard}
        places = filter(None, map(self.locate, self.errors))
        return found | {(analysis.graph.name, step.name) for analysis, step in places}

    @cached_property
    def analyses(self) -> dict[str, Analysis]:
        return {analysis.graph.name: analysis for _, analysis in self.models}


def _identity(finding: Finding) -> tuple[object, ...]:
    """An edit may move it along its line."""
    return finding.rule, finding.node, finding.span and (finding.span.file, finding.span.line)


def refuse_redesign(before: Checked, after: Checked, is_meant: Callable[[Step], bool]) -> None:
    """Raises `Refusal` if a layer that worked, and is not meant, has another width or window."""
    for name in before.analyses.keys() & after.analyses.keys():
        new = {step.node.name: step for step in after.analyses[name].steps}
        for step in before.analyses[name].steps:
            other = new.get(step.node.name, step)
            for setting in (*OUTPUT_SIZES, "window"):
                old = step.settings.get(setting)
                is_changed = old is not None and other.settings.get(setting, old) != old
                if is_changed and not is_meant(step):
                    raise Refusal(f"the value is shared, so {step.name} would change too")


def refuse_partial(after: Checked, analysis: Analysis, cured: Step) -> None:
    """Raises `Refusal` if another step still fails from the same cause."""
    own = sources(analysis, cured) if cured.violations else set()
    for step in analysis.failures:
        if (analysis.graph.name, step.name) in after.failing and own & sources(analysis, step):
            raise Refusal(f"{step.name} fails from the same cause, and no one edit cures both")


def refuse_harm(before: Checked, after: Checked) -> None:
    """Raises `Refusal` unless all is as well as it was."""
    path = before.target.path
    for _, name in sorted(after.failing - before.failing):
        raise Refusal(f"the edit would break {name} in {path}")
    for name in before.analyses.keys() & after.analyses.keys():
        old, new = before.analyses[name], after.analyses[name]
        old_data, new_data = _data(old), _data(new)
        if any(new_data.get(each, sizes) != sizes for each, sizes in old_data.items()):
            raise Refusal("the edit would change the input, and data is never changed")
        if len(_checked_lines(new)) < len(_checked_lines(old)) and not old.graph.has_free_input:
            raise Refusal(f"the edit would leave more of {path} unchecked")
        widths = {step.name: width(step) for step in new.steps if width(step)}
        for step in last_layers(old):
            if widths.get(step.name, width(step)) != width(step):
                raise Refusal(f"the edit would change the number of outputs of {step.name}")


def _checked_lines(analysis: Analysis) -> set[object]:
    """Not tensors, since a loop that meets an error may be traced for more rounds."""
    known = (step.node.origin for step in analysis.steps if all(t.is_known for t in step.outputs))
    return {(each.call.file, each.call.cell, each.line) for each in known if each.call}


def _data(analysis: Analysis) -> Mapping[str, object]:
    """The inputs. Where nobody stated them, the sizes that the first layers ask for."""
    if not analysis.graph.has_free_input:
        shapes = analysis.inputs.items()  # a symbol's name depends on how far the trace got
        return {name: [n for n in shape or () if isinstance(n, int)] for name, shape in shapes}
    sizes: dict[str, object] = {}
    later: set[str] = set()
    for step in analysis.steps:
        is_later = not later.isdisjoint(step.node.inputs)
        if width(step) and not is_later and not step.violations:
            sizes[step.name] = [step.settings.get(each) for each in INPUT_SIZES]
        if is_later or width(step) or not step.is_supported:  # unread code may be layers too
            later.update(step.node.outputs)
    return sizes

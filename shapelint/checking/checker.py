"""Checking one file under the settings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from shapelint.account import Account, combined
from shapelint.errors import LoadError, NotAModel, ShapelintError, explain
from shapelint.graph import Graph
from shapelint.inference import Analysis, analyze
from shapelint.input_spec import InputSpec, input_flag
from shapelint.lint.finding import Finding, Severity
from shapelint.lint.plugins import load_plugins
from shapelint.lint.rule import Rule
from shapelint.lint.runner import lint
from shapelint.sizes.promises import undecided_symbols

from .causes import with_likeliest_clues
from .models import LoadedModel, load_target
from .results import Coverage, FileResult, merged
from .settings import Ignore, ModelSettings, Settings, unknown_rule
from .targets import Target

_ABOUT_UNKNOWNS = ("complex-size", "unknown-input", "unknown-op")
_FOREIGN = {"jax": "JAX", "flax": "JAX", "paddle": "Paddle", "mxnet": "MXNet"}
# In a notebook, a line starts after a quote.
_FOREIGN_IMPORT = re.compile(rf'(?m)(?:^|")\s*(?:import|from) +({"|".join(_FOREIGN)})\b'.encode())


class Checker(NamedTuple):
    """Plain data, so that it can be sent to another process."""

    settings: Settings
    flags: InputSpec = InputSpec()
    is_one_of_many: bool = False  # then a flag may be meant for another model
    is_for_editor: bool = False  # then trials keep their account too

    def check_file(self, target: Target) -> FileResult:
        """Never raises. A file that was passed over gives a result without models or error."""
        nothing = FileResult(target.file, run=target.run)
        if target.error:
            return nothing._replace(error=target.error)
        try:
            result = self.check(target)[0]
        except Exception as error:
            line = error.line if isinstance(error, LoadError) else None
            is_asked = bool(target.run)
            if isinstance(error, NotAModel) and target.is_optional and not is_asked:
                return nothing
            return nothing._replace(
                error=explain(error),
                error_line=line,
                is_incidental=target.is_source
                and not is_asked
                and self.settings.is_incidental(target),
                min_coverage=self._min_coverage(self.settings.for_model(target, None)),
            )
        if target.is_source and not result.models and (name := _foreign_framework(target)):
            least, why = result.min_coverage, f"it is written in {name}, which is not read"
            return nothing._replace(error=why, is_incidental=True, min_coverage=least)
        if result.is_empty and (target.run or not self.settings.is_incidental(target)):
            return result._replace(notices=[f"{target.path} holds no model"])
        return result

    def check(self, target: Target) -> tuple[FileResult, list[Analysis]]:
        """The result of all the file's models, and the analysis of each."""
        accounts: list[Account] = []
        models = load_target(target, self.settings, self.flags, self.is_one_of_many, accounts)
        checked = [self.check_model(model, target) for model in models]
        result = merged(target, [result for result, _ in checked])
        if accounts:
            least = [each for _, _, each in result.models]
            own = self._min_coverage(self.settings.for_model(target, None))
            result = result._replace(
                account=combined(accounts),
                min_coverage=max(least, default=own),
                is_incidental=self.settings.is_incidental(target),
            )
        return result, [analysis for _, analysis in checked]

    def check_model(self, model: LoadedModel, target: Target) -> tuple[FileResult, Analysis]:
        _check_ignores(model.graph)
        ignores = [*self.settings.ignore, *model.settings.ignore]
        outcome = lint(model.graph, model.input_spec, selected_rules(self.settings, ignores))
        kept = [
            each
            for each in outcome.findings
            if not any(ignore.covers(each, model.former_names) for ignore in ignores)
        ]
        # An unselected rule never runs, so what it would have said is counted from the analysis.
        faults = max(outcome.error_count, _count_errors(outcome.findings))
        is_incidental = target.is_source and self.settings.is_incidental(target)
        findings = [with_likeliest_clues(self._graded(each)) for each in kept]
        if outcome.error_count and (hint := self._batch_hint(model, target)):
            findings = [_with_hint(each, hint) for each in findings]
        unknowns = [each for each in findings if is_incidental and _is_only_unknown(each)]
        required = self._min_coverage(model.settings)
        result = FileResult(
            target.file,
            [each for each in findings if each not in unknowns],
            [(model.graph.name, Coverage(*outcome.analysis.coverage), required)],
            crashes=outcome.crashes,
            silenced_errors=faults - _count_errors(kept),
            unused_flags=model.unused_flags,
            unknowns=unknowns,
            undecided=[
                n
                for n in undecided_symbols(outcome.analysis, model.input_spec.dims)
                if n not in model.graph.promises
            ],
            former_names=model.former_names,
            is_incidental=is_incidental,
        )
        return result, outcome.analysis

    def _graded(self, finding: Finding) -> Finding:
        return finding._replace(severity=self.settings.severity.get(finding.rule, finding.severity))

    def _min_coverage(self, own: ModelSettings) -> float:
        return self.settings.min_coverage if own.min_coverage is None else own.min_coverage

    def _batch_hint(self, model: LoadedModel, target: Target) -> str | None:
        """Where no file states the rank, try whether `--input` only lacks its batch axis."""
        given = self.flags.inputs
        has_ranks = all(each.shape is not None for each in model.graph.inputs)
        firsts = [shape[0] for shape in given.values() if 0 < len(shape) < 4]
        if (has_ranks and not target.is_source) or not any(n not in (1, "N") for n in firsts):
            return None
        if any(type(shape) is not tuple for shape in given.values()):
            return None  # whoever states types knows what the model takes
        batched = {name: ("N", *shape) for name, shape in given.items()}
        try:
            retried = load_target(target, self.settings, self.flags._replace(inputs=batched), True)
            if any(analyze(each.graph, each.input_spec).failures for each in retried):
                return None
        except ShapelintError:
            return None
        flags = " ".join(input_flag(name, shape) for name, shape in batched.items())
        return f"--input seems to lack the batch axis: the model runs with {flags}"


def selected_rules(settings: Settings, ignores: Sequence[Ignore]) -> list[Rule]:
    return [
        rule
        for name, rule in load_plugins().rules.items()
        if (settings.select is None or name in settings.select) and Ignore(name) not in ignores
    ]


def _foreign_framework(target: Target) -> str | None:
    found = _FOREIGN_IMPORT.search(target.file.read())
    return found and _FOREIGN[found[1].decode()]


def _is_only_unknown(finding: Finding) -> bool:
    """It tells of our sight and not of the model, and no setting has made it an error."""
    return finding.rule in _ABOUT_UNKNOWNS and finding.severity is not Severity.ERROR


def _count_errors(findings: Sequence[Finding]) -> int:
    return sum(each.severity is Severity.ERROR for each in findings)


def _with_hint(finding: Finding, hint: str) -> Finding:
    """The model is sound, so no change to it is offered."""
    if finding.severity is not Severity.ERROR:
        return finding
    return finding._replace(advice=hint, fixes=(), suggestions=())


def _check_ignores(graph: Graph) -> None:
    """A spec's `ignore:` names rules, which its loader does not know."""
    known = load_plugins().rules
    for node in graph.nodes:
        for name in sorted(node.origin.ignore - known.keys()) if node.origin.ignore else ():
            raise LoadError(str(unknown_rule(name, known)), node.origin.line)

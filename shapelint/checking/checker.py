"""Checking one model under the settings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from shapelint.errors import LoadError, NotAModel, explain
from shapelint.graph import Graph
from shapelint.inference import Analysis
from shapelint.input_spec import InputSpec
from shapelint.lint.finding import Severity
from shapelint.lint.plugins import load_plugins
from shapelint.lint.rule import Rule
from shapelint.lint.runner import lint
from shapelint.loaders import load

from .requests import part_that_fits, request_for
from .results import Coverage, FileResult
from .search import Target
from .settings import Ignore, Settings, unknown_rule


class Checker(NamedTuple):
    """Plain data, so that it can be sent to another process."""

    settings: Settings
    flags: InputSpec = InputSpec()
    is_one_of_many: bool = False  # then a flag may be meant for another model

    def check_file(self, target: Target) -> FileResult | None:
        """Never raises. None stands for a file that was passed over as no model."""
        if target.error:
            return FileResult(target.path, error=target.error)
        try:
            return self.check_graph(load(target.path), target.path)[0]
        except Exception as error:
            if isinstance(error, NotAModel) and target.is_optional:
                return None
            line = error.line if isinstance(error, LoadError) else None
            return FileResult(target.path, error=explain(error), error_line=line)

    def check_graph(self, graph: Graph, path: str) -> tuple[FileResult, Analysis]:
        _check_ignores(graph)
        input_spec, unused_flags = self._request(graph, path)
        ignores = self.settings.ignores_for(path)
        analysis, found, failures, error_count = lint(
            graph, input_spec, selected_rules(self.settings, ignores)
        )
        kept = [each for each in found if not any(ignore.covers(each) for ignore in ignores)]
        # An unselected rule never runs, so what it would have said is counted from the analysis.
        faults = max(error_count, sum(each.severity is Severity.ERROR for each in found))
        severity = self.settings.severity
        result = FileResult(
            path,
            [each._replace(severity=severity.get(each.rule, each.severity)) for each in kept],
            Coverage(*analysis.coverage),
            failures=failures,
            silenced_errors=faults - sum(each.severity is Severity.ERROR for each in kept),
            unused_flags=unused_flags,
        )
        return result, analysis

    def _request(self, graph: Graph, path: str) -> tuple[InputSpec, frozenset[str]]:
        configured, flags = self.settings.input_spec_for(path), self.flags
        fitting = part_that_fits(graph, flags, configured) if self.is_one_of_many else flags
        unused = [
            *(f"--input {name}" for name in flags.inputs if name not in fitting.inputs),
            *(f"--dim {name}" for name in flags.dims if name not in fitting.dims),
        ]
        return request_for(graph, fitting, configured), frozenset(unused)


def selected_rules(settings: Settings, ignores: Sequence[Ignore]) -> list[Rule]:
    return [
        rule
        for name, rule in load_plugins().rules.items()
        if (settings.select is None or name in settings.select) and Ignore(name) not in ignores
    ]


def _check_ignores(graph: Graph) -> None:
    """A spec's `ignore:` names rules, which its loader does not know."""
    known = load_plugins().rules
    for node in graph.nodes:
        for name in sorted(node.origin.ignore - known.keys()) if node.origin.ignore else ():
            raise LoadError(str(unknown_rule(name, known)), node.origin.line)

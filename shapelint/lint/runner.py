"""Running rules over a graph."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from shapelint.graph import Graph
from shapelint.inference import Analysis, Request, analyze

from .finding import Finding
from .rule import Rule


class Outcome(NamedTuple):
    analysis: Analysis
    findings: list[Finding]  # in running order, one per rule and node
    failures: list[str]  # a line for each rule that raised; any makes the run exit 2


def lint(graph: Graph, request: Request, rules: Iterable[Rule]) -> Outcome:
    """Raises `UsageError` if `request` does not fit the graph."""
    analysis = analyze(graph, request)
    from .finding import Severity

    findings = [
        Finding(
            "invalid-shape",
            Severity.ERROR,
            s.name,
            f"{s.name} {s.violations[0].message}",
            s.node.origin.line,
        )
        for s in analysis.failures
    ]
    return Outcome(analysis, findings, [])

"""Running rules over a graph."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from shapelint.graph import Graph
from shapelint.inference import Analysis, Request, analyze

from .finding import Finding, Severity
from .model import Model
from .problem import Problem
from .rule import Rule


class Outcome(NamedTuple):
    analysis: Analysis
    findings: list[Finding]  # in running order, one per rule and node
    failures: list[str]  # a line for each rule that raised; any makes the run exit 2


def lint(graph: Graph, request: Request, rules: Iterable[Rule]) -> Outcome:
    """Raises `UsageError` if `request` does not fit the graph."""
    analysis = analyze(graph, request)
    model = Model(analysis, request.dims)
    model.failures()  # Every error rule shares this work; a crash in it is ours, and no rule's.
    findings: dict[tuple[str, str], Finding] = {}
    failures = []
    for rule in rules:
        try:
            for problem in rule.check(model):
                if finding := _finding(rule, problem, graph):
                    findings.setdefault((finding.rule, finding.node), finding)
        except (Exception, SystemExit) as error:
            source = rule.check.__module__
            failures.append(f"rule {rule.name} ({source}) failed: {type(error).__name__}: {error}")
    order = {step.name: index for index, step in enumerate(analysis.steps)} if findings else {}
    return Outcome(
        analysis, sorted(findings.values(), key=lambda f: order.get(f.node, -1)), failures
    )


def _finding(rule: Rule, problem: Problem, graph: Graph) -> Finding | None:
    at, message, advice, severity, brief, fixes, causes, trail = problem
    if isinstance(at, str):
        name, source = at, ""
        line = next((each.line for each in graph.inputs if each.name == at), None)
    else:
        origin = at.node.origin
        if rule.name in origin.ignore:
            return None
        name, line = at.name, origin.line
        source = ", ".join(filter(None, [origin.module, origin.source]))
    severity = Severity(severity or rule.severity)
    return Finding(
        rule.name, severity, name, message, line, advice, fixes, causes, trail, brief, source
    )

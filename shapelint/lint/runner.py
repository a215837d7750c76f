"""Running rules over a graph."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from shapelint.graph import Graph, Origin
from shapelint.inference import Analysis, Fault, Step, analyze
from shapelint.inference.facts import Slides
from shapelint.input_spec import InputSpec
from shapelint.loaders.detection import is_source
from shapelint.symbolic import TooComplex, at_least, symbols_of
from shapelint.symbolic.size import of_factor

from .finding import Finding, Related, Severity, Suggestion, names_of_rule
from .model import Model
from .problem import Problem
from .rule import Rule
from .strip import TYPICAL_IMAGE, Sketch, sketch_of
from .titles import retitled, wording


class Outcome(NamedTuple):
    analysis: Analysis
    findings: list[Finding]  # in running order, one per rule and node
    crashes: list[str]  # a line for each rule that raised; any makes the run exit 2
    error_count: int  # of the layers that cannot run, whether or not a rule reported them


def lint(graph: Graph, request: InputSpec, rules: Iterable[Rule]) -> Outcome:
    """Raises `UsageError` if `request` does not fit the graph."""
    analysis = analyze(graph, request)
    model = Model(analysis, request.dims)
    # Every error rule shares this work, so a crash in it is ours, and no rule's.
    error_count = len({failure.step.name for failure in model.failures(*Fault)})
    findings: dict[tuple[str, str], Finding] = {}
    crashes = []
    for rule in rules:
        try:
            for problem in rule.check(model):
                if finding := _finding(rule, problem, graph):
                    finding = finding._replace(sketch=_sketch(analysis, model, problem.at))
                    findings.setdefault((finding.rule, finding.node), finding)
        except TooComplex:
            continue  # `complex-size` tells of sizes that are too intricate to reason about
        except (Exception, SystemExit) as error:
            source = rule.check.__module__
            crashes.append(f"rule {rule.name} ({source}) failed: {type(error).__name__}: {error}")
    steps = analysis.steps if findings else []
    order = {graph.scoped(step.name): index for index, step in enumerate(steps)}
    ordered = sorted(findings.values(), key=lambda f: order.get(f.node, -1))
    if ordered and graph.sources:
        worded = wording(analysis)
        ordered = [retitled(each, worded) for each in _with_echoes(ordered)]
    return Outcome(analysis, ordered, crashes, error_count)


def _with_echoes(findings: list[Finding]) -> Iterator[Finding]:
    """Errors that one and the same edit cures have one cause."""
    cures: set[str] = set()
    for each in findings:
        own = set(each.fixes[:1]) if each.severity is Severity.ERROR else set()
        yield each._replace(is_echo=True) if own & cures else each
        cures |= own


def _sketch(analysis: Analysis, model: Model, at: Step | str) -> Sketch | None:
    """The window at a finding, at an input size that the model gets."""
    if isinstance(at, str) or not isinstance(at.fact, Slides):
        return None
    point = {}
    for symbol in (s for each in at.fact.placements for s in symbols_of(each.size)):
        size = of_factor(symbol)
        example = model.example(at_least(size, TYPICAL_IMAGE)) or model.example(at_least(size, 2))
        if example:
            point[symbol] = example[symbol.name]
    return sketch_of(analysis, at, point)


def _finding(rule: Rule, problem: Problem, graph: Graph) -> Finding | None:
    at, severity = problem.at, Severity(problem.severity or rule.severity)
    if isinstance(at, str):
        name = at
        origin = Origin(line=next((each.line for each in graph.inputs if each.name == at), None))
    else:
        name, origin = at.name, at.node.origin
        is_ignored = any(each in origin.ignore for each in names_of_rule(rule.name))
        if is_ignored or (severity is Severity.ERROR and not at.node.is_certain):
            return None
    defined, call = origin.definition, origin.call
    if (
        defined
        and call
        and (defined.file, defined.cell, defined.line) == (call.file, call.cell, call.line)
    ):
        defined = None
    places = [
        *([Related(defined, f"{name} is defined here")] if defined else []),
        *problem.related,
        *([Related(origin.inside, f"{name} leads here, in a library")] if origin.inside else []),
    ]
    return Finding(
        rule.name,
        severity,
        graph.scoped(name),
        problem.message,
        origin.line,
        problem.advice,
        problem.fixes,
        problem.causes,
        problem.trail,
        problem.brief,
        source=", ".join(filter(None, [origin.module, origin.source])),
        span=origin.call,
        related=tuple(each for each in places if each.span != origin.call),
        suggestions=problem.suggestions or tuple(map(Suggestion, problem.fixes)),
        clues=problem.clues,
        is_echo=problem.is_echo,
        is_traced=bool(origin.call and (graph.sources or is_source(origin.call.file))),
        definition=defined,
    )

"""From a graph and the user's request to its analysis."""

from __future__ import annotations

from shapelint.graph import Graph, Node
from shapelint.input_spec import InputSpec

from .analysis import Analysis
from .flattens import changes_batch, find_flattens
from .inputs import resolve_inputs
from .propagator import Propagator
from .scenario import Scenario

_MAX_BRANCH_TRIALS = 8


def scenario_for(graph: Graph, request: InputSpec) -> Scenario:
    inputs, names = resolve_inputs(graph, request)
    own = Scenario(*resolve_inputs(graph, InputSpec()))
    if inputs == own.inputs:
        return own
    built_sizes = Propagator(graph, own).met_sizes() if graph.is_built else {}
    # Binding a symbol leaves the file's claims standing; changing a stated size does not.
    is_at_own_size = not request.inputs
    return Scenario(inputs, names, is_at_own_size, built_sizes)


def analyze(graph: Graph, request: InputSpec = InputSpec()) -> Analysis:  # noqa: B008 (immutable)
    """Infer every shape of `graph`. Raises `UsageError` if `request` does not fit it."""
    return propagate(graph, scenario_for(graph, request))


def propagate(graph: Graph, scenario: Scenario) -> Analysis:
    """Run a pass, and again if a view that is meant to flatten has changed the batch."""
    analysis = _settle_branches(Propagator(graph, scenario))
    views = find_flattens(analysis)
    flattens = frozenset(view.node for view in views)
    if any(map(changes_batch, views)):
        analysis = _settle_branches(Propagator(graph, scenario, flattens))
    analysis.flattens = flattens
    return analysis


def _settle_branches(propagator: Propagator) -> Analysis:
    """Run a pass, and again for each open If of which only one side leads anywhere.

    An exported `squeeze` is such an If: it keeps the axis unless that is 1, and what follows
    takes just one of the two ranks.
    """
    analysis = propagator.run()
    tried: set[Node] = set()
    while len(tried) < _MAX_BRANCH_TRIALS and not analysis.failures:
        node = next((each for each in propagator.open_branches if each not in tried), None)
        if node is None:
            break
        tried.add(node)
        scenario = propagator.scenario
        choices = [{**scenario.branches, node: side} for side in (True, False)]
        sides = [
            Propagator(propagator.graph, scenario._replace(branches=each), propagator.flattens)
            for each in choices
        ]
        viable = [(side, result) for side in sides if not (result := side.run()).failures]
        if len(viable) == 1:
            ((propagator, analysis),) = viable
    return analysis

"""Everything that `shapelint sizes` finds out about one model."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from shapelint.graph import Graph
from shapelint.inference import Analysis, Request, Shape, Step, analyze
from shapelint.inference.analyze import propagate
from shapelint.inference.scenario import Scenario

from .freeing import free, spatial_input_axes, weight_sizes
from .nearest import nearest_inputs
from .solution import Solution

Inputs = Mapping[str, Shape | None]


class Attempt(NamedTuple):
    """The sizes that the user asked about."""

    inputs: Inputs
    fails_at: Step | None
    nearest: list[Inputs]  # the sizes next below and above that work, where these do not


class Survey(NamedTuple):
    analysis: Analysis  # with the sizes in question symbolic
    solution: Solution
    attempt: Attempt | None

    @property
    def obstacle(self) -> Step | None:
        """A layer that fails whatever the sizes."""
        dead_end = self.solution.dead_end
        return next(iter(self.analysis.failures), dead_end and dead_end.step)

    @property
    def could_free(self) -> bool:
        """Whether the spatial axes are there, and all fixed."""
        inputs, axes = self.analysis.inputs, spatial_input_axes(self.analysis)
        sizes = [(inputs[name] or ())[axis] for name in axes for axis in axes[name]]
        return bool(sizes) and all(isinstance(size, int) for size in sizes)


def survey(graph: Graph, request: Request, frees_spatial: bool) -> Survey:
    asked = analyze(graph, request)
    if frees_spatial:
        has_own_size = all(each.shape is not None for each in graph.inputs)
        weights = weight_sizes(analyze(graph) if has_own_size else asked)
        asked = propagate(graph, asked.scenario._replace(built_sizes=weights))
    is_attempt = bool(request.inputs) or any(len(values) == 1 for values in request.dims.values())
    if not is_attempt and not frees_spatial:
        return Survey(asked, Solution(asked), None)
    freed = free(asked, spatial=frees_spatial or bool(asked.failures) or _resizes(graph, asked))
    attempt = None
    if is_attempt and freed.point:
        nearest = [each for each in nearest_inputs(freed) if _runs(graph, asked.scenario.fed(each))]
        fails_at = next(iter(asked.failures), None)
        attempt = Attempt(asked.inputs, fails_at, nearest if fails_at else [])
    return Survey(freed.analysis, Solution(freed.analysis), attempt)


def _resizes(graph: Graph, asked: Analysis) -> bool:
    """Whether the user changed a size that the file fixes, and so wants to know of others."""
    return any(
        isinstance(own, int) and own >= 0 and isinstance(size, int) and size != own
        for each in graph.inputs
        for own, size in zip(
            (each.shape or ())[1:], (asked.inputs[each.name] or ())[1:], strict=False
        )
    )


def _runs(graph: Graph, scenario: Scenario) -> bool:
    return not propagate(graph, scenario).failures

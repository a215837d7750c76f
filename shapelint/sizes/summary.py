"""Everything that `shapelint sizes` finds out about one model."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from shapelint.graph import Graph
from shapelint.inference import Analysis, Shape, Step, analyze
from shapelint.inference.analyze import propagate
from shapelint.inference.layout import spatial_input_axes
from shapelint.inference.ranks import analyze_assuming_ranks
from shapelint.inference.scenario import Scenario
from shapelint.input_spec import InputSpec

from .nearest import nearest_to
from .promises import judge, promises_of
from .solution import Solution
from .symbolize import freed_inputs, weight_sizes

Inputs = Mapping[str, Shape | None]


class Attempt(NamedTuple):
    """The sizes that the user asked about."""

    inputs: Inputs
    fails_at: Step | None
    nearest: list[Inputs]  # the sizes next below and above that work, where these do not
    unchecked: Step | None = None  # a layer that may fail too, for all we know


class Promise(NamedTuple):
    """The ranges that the user gave with `--dim`. It is kept if nothing speaks against it."""

    symbols: list[str]
    fails_at: dict[str, int] | None
    undecided: tuple[Step, str] | None  # where, and why


class SizeSummary(NamedTuple):
    analysis: Analysis  # with the sizes in question symbolic
    solution: Solution
    attempt: Attempt | None
    promise: Promise | None = None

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


def survey(graph: Graph, input_spec: InputSpec, frees_spatial: bool) -> SizeSummary:
    asked = analyze_assuming_ranks(graph, input_spec)
    if frees_spatial:
        has_own_size = all(each.shape is not None for each in graph.inputs)
        weights = weight_sizes(analyze(graph) if has_own_size else asked)
        asked = propagate(graph, asked.scenario._replace(built_sizes=weights))
    is_attempt = bool(input_spec.inputs) or any(
        len(values) == 1 for values in input_spec.dims.values()
    )
    if not is_attempt and not frees_spatial:
        return SizeSummary(asked, Solution(asked), None, _promise(asked, input_spec))
    spatial = frees_spatial or _resizes(graph, asked)
    inputs, point = freed_inputs(asked, spatial)
    freed = propagate(graph, asked.scenario.fed(inputs))
    attempt = None
    if is_attempt and point:
        fails_at = next(iter(asked.failures), None)
        nearest = nearest_to(asked) if fails_at else []
        working = [each for each in nearest if _runs(graph, asked.scenario.fed(each))]
        attempt = Attempt(
            asked.inputs, fails_at, working, next(iter(Solution(asked).unchecked), None)
        )
    return SizeSummary(freed, Solution(freed), attempt, _promise(asked, input_spec))


def _promise(asked: Analysis, input_spec: InputSpec) -> Promise | None:
    if asked.failures or all(len(values) == 1 for values in input_spec.dims.values()):
        return None
    solution = Solution(asked)
    promises = promises_of(solution, input_spec.dims)
    verdict = judge(solution, promises)
    point = next((points[0] for points in verdict.failing), None)
    fails_at = None if point is None else {symbol.name: size for symbol, size in point.items()}
    return Promise([s.name for s in promises], fails_at, next(iter(verdict.undecided), None))


def _resizes(graph: Graph, asked: Analysis) -> bool:
    """Whether the user set a size that is not dynamic, and so wants to know of others."""
    return any(each.shape is None for each in graph.inputs) or any(
        isinstance(own, int) and own >= 0 and isinstance(size, int) and size != own
        for each in graph.inputs
        for own, size in zip(
            (each.shape or ())[1:], (asked.inputs[each.name] or ())[1:], strict=False
        )
    )


def _runs(graph: Graph, scenario: Scenario) -> bool:
    analysis = propagate(graph, scenario)
    return not analysis.failures and not analysis.broken_guard

"""Giving an input without a shape the one that its first convolution or pool implies."""

from __future__ import annotations

from shapelint.graph import DeclaredShape, Graph
from shapelint.input_spec import InputSpec

from .analysis import Analysis
from .analyze import analyze
from .facts import Slides
from .inputs import SPATIAL_NAMES


def analyze_assuming_ranks(graph: Graph, input_spec: InputSpec) -> Analysis:
    """For showing shapes and sizes. A check assumes nothing, and reports `unknown-input`."""
    analysis = analyze(graph, input_spec)
    implied: dict[str | None, DeclaredShape] = {
        name: shape
        for name in analysis.inputs
        if analysis.inputs[name] is None and (shape := _implied_shape(analysis, name))
    }
    if not implied:
        return analysis
    assumed = analyze(graph, input_spec._replace(inputs={**input_spec.inputs, **implied}))
    return analysis if assumed.failures else assumed


def _implied_shape(analysis: Analysis, tensor: str) -> DeclaredShape | None:
    """Layers that know nothing of an unknown input, such as a rescaling, pass its rank on."""
    for step in analysis.steps:
        if step.node.inputs[:1] != (tensor,) or not step.node.outputs:
            continue
        if isinstance(step.fact, Slides) and (names := SPATIAL_NAMES.get(len(step.fact.axes))):
            return tuple(f"NC{names}" if step.fact.channel_axis == 1 else f"N{names}C")
        if step.fact or step.shape is not None or not step.is_supported:
            return None
        tensor = step.node.outputs[0]
    return None

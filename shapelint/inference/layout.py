"""Which axes of an input hold its channels, and which are spatial."""

from __future__ import annotations

from itertools import islice

from shapelint.graph import Framework
from shapelint.graph.dtype import INTEGERS

from .analysis import Analysis
from .facts import Slides
from .inputs import is_channels_last
from .provenance import Axis, ancestry

_WINDOWS_TRACED = 8


def sliding_input_axes(analysis: Analysis) -> dict[str, list[int]]:
    """For each input that windows slide over, the axes along which they do."""
    windows = ((step, step.fact) for step in analysis.steps if isinstance(step.fact, Slides))
    starts = [
        Axis(step.node.inputs[0], axis)
        for step, slides in islice(windows, _WINDOWS_TRACED)
        for axis in slides.axes
    ]
    reached = ancestry(analysis, starts)
    traced = {
        name: [axis for axis in range(1, len(shape or ())) if axis in reached.get(name, ())]
        for name, shape in analysis.inputs.items()
    }
    return {name: axes for name, axes in traced.items() if axes}


def channel_axes(analysis: Analysis) -> dict[str, int]:
    """For each input with a batch: the end that no window slides along, or else a guess."""
    sliding, found = sliding_input_axes(analysis), {}
    for name, shape in analysis.inputs.items():
        if shape is None or len(shape) < 2:
            continue
        ends = {1, len(shape) - 1} - set(sliding.get(name, ()))
        # A sequence that no window reads has its features last in every framework.
        habit = Framework.TENSORFLOW if len(shape) == 3 else analysis.graph.framework
        guess = len(shape) - 1 if is_channels_last(shape, habit) else 1
        found[name] = ends.pop() if len(ends) == 1 else guess
    return found


def spatial_input_axes(analysis: Analysis) -> dict[str, list[int]]:
    """For each input, the axes that windows slide along, or else those that look like it."""
    guessed, channels = {}, channel_axes(analysis)
    for source in analysis.graph.inputs:
        rank = len(analysis.inputs[source.name] or ())
        if rank > 3:
            guessed[source.name] = [
                axis for axis in range(1, rank) if axis != channels[source.name]
            ]
        elif rank == 3 or (rank == 2 and source.dtype in INTEGERS):
            guessed[source.name] = [1]
    return guessed | sliding_input_axes(analysis)

"""Which axis of an input holds its channels."""

from __future__ import annotations

from collections import deque

from shapelint.graph import Framework
from shapelint.inference import Analysis
from shapelint.inference.facts import Permutes, Projects, Reshapes, Slides
from shapelint.inference.inputs import is_channels_last


def channel_axis_of(analysis: Analysis, name: str) -> int | None:
    """As the first window that reads the input takes it, or else a guess; None without a batch."""
    shape = analysis.inputs[name]
    if shape is None or len(shape) < 2:
        return None
    pending, seen = deque([(name, tuple(range(len(shape))))]), {name}
    while pending:
        tensor, axes = pending.popleft()
        for step in analysis.consumers(tensor):
            fact = step.fact
            if step.shape is None or len(step.shape) != len(axes) or isinstance(fact, Reshapes):
                continue
            if isinstance(fact, Slides | Projects):
                axis = axes[fact.channel_axis if isinstance(fact, Slides) else -1]
                if axis in (1, len(shape) - 1):
                    return axis
            elif (output := step.node.outputs[0]) not in seen:
                seen.add(output)
                order = fact.order if isinstance(fact, Permutes) else range(len(axes))
                pending.append((output, tuple(axes[each] for each in order)))
    # A sequence that no window reads has its features last in every framework.
    habit = Framework.TENSORFLOW if len(shape) == 3 else analysis.graph.framework
    return len(shape) - 1 if is_channels_last(shape, habit) else 1

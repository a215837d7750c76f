"""Candidate fixes that leave the model alone, and feed it something else."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from shapelint.inference import Analysis, Fault, Shape, Step, write_shape
from shapelint.inference.facts import Reshapes
from shapelint.inference.inputs import MOST_IMAGE_CHANNELS
from shapelint.inference.layout import sliding_input_axes, spatial_input_axes
from shapelint.sizes.nearest import nearest_to

from ..phrases import listed
from ..suspects import Suspect
from .fix import INPUT_SIZE, LAYOUT, OWN_INPUT, Fix

_MOST_DISTORTION = 2
_MOST_SHRINKING = 4


def layout_fixes(analysis: Analysis) -> Iterator[Fix]:
    """Move the channels of an input that looks like an image to the other end."""
    sliding = sliding_input_axes(analysis)
    for name, shape in analysis.inputs.items():
        if shape is None or len(shape) < 3:
            continue
        batch, first, *middle, last = shape
        axes = sliding.get(name)
        wanted = ("first", "last") if axes is None else ("last",) if 1 in axes else ("first",)
        moves = [
            ("first", "last", last, (batch, last, first, *middle)),
            ("last", "first", first, (batch, *middle, last, first)),
        ]
        for side, old_side, channels, moved in moves:
            is_image = isinstance(channels, int) and channels <= MOST_IMAGE_CHANNELS
            # A sequence may have any number of channels, so only a convolution can tell.
            if side in wanted and (is_image or (len(shape) == 3 and len(wanted) == 1)):
                text = f"feed {name} channels-{side}, as {write_shape(moved)}"
                inputs, rank = {**analysis.inputs, name: moved}, LAYOUT if is_image else INPUT_SIZE
                yield Fix(text, rank, inputs=inputs, corrects_layout=f"channels-{old_side}")


def depends_on_input_size(step: Step, suspects: list[Suspect]) -> bool:
    """Whether another input size could be the remedy, and not a coincidence."""
    violation = step.violations[0]
    if violation.fault is Fault.CHANNELS:
        return any(isinstance(suspect.step.fact, Reshapes) for suspect in suspects)
    return bool(violation.places) or violation.fault is Fault.EXPECTATION


def size_fixes(analysis: Analysis) -> Iterator[Fix]:
    """The nearest input sizes that meet the model's solved requirements."""
    rank = INPUT_SIZE if analysis.scenario.is_at_own_size else OWN_INPUT
    for inputs in nearest_to(analysis, roundest_first=True):
        if not _distorts(analysis, inputs) and not _collapses(analysis, inputs):
            yield Fix(_wording(analysis, inputs), rank, inputs=inputs)


def suits_loader(analysis: Analysis, fix: Fix, has_rivals: bool) -> bool:
    """Nobody resizes a data set to an odd size, or picks a batch size, to suit one layer."""
    if not analysis.graph.promises or fix.inputs is None:
        return True
    for name, shape in fix.inputs.items():
        for axis, (old, new) in enumerate(
            zip(analysis.inputs[name] or (), shape or (), strict=False)
        ):
            if old != new and isinstance(new, int) and (axis == 0 or (has_rivals and new % 4)):
                return False
    return True


def _collapses(analysis: Analysis, inputs: Mapping[str, Shape | None]) -> bool:
    """Whether an axis past the batch would shrink to 1, which gets by only through broadcasting."""
    return any(
        new == 1 != old
        for name, shape in inputs.items()
        for old, new in zip((analysis.inputs[name] or ())[1:], (shape or ())[1:], strict=False)
    )


def _distorts(analysis: Analysis, inputs: Mapping[str, Shape | None]) -> bool:
    """Whether an image would be stretched or shrunk so far that it works only by coincidence."""
    for name, axes in spatial_input_axes(analysis).items():
        pairs = [((analysis.inputs[name] or ())[axis], (inputs[name] or ())[axis]) for axis in axes]
        scales = [
            new / old for old, new in pairs if isinstance(old, int) and isinstance(new, int) and old
        ]
        is_square = len({old for old, _ in pairs}) == 1
        if is_square and scales and max(scales) > _MOST_DISTORTION * min(scales):
            return True
        if analysis.scenario.is_at_own_size and scales and max(scales) * _MOST_SHRINKING < 1:
            return True
    return False


def _wording(analysis: Analysis, inputs: Mapping[str, Shape | None]) -> str:
    changed = {name: shape for name, shape in inputs.items() if shape != analysis.inputs[name]}
    if len(inputs) == 1:
        ((name, new),) = changed.items()
        axes, old = spatial_input_axes(analysis).get(name, []), analysis.inputs[name]
        assert old is not None and new is not None
        if len(axes) > 1 and all(old[a] == new[a] for a in range(len(old)) if a not in axes):
            return f"feed {write_shape(tuple(new[axis] for axis in axes))} inputs"
    feeds = [f"{name} as {write_shape(shape)}" for name, shape in changed.items()]
    return f"feed {listed(feeds)}"

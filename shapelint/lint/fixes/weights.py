"""Candidate fixes that give a layer the size that it meets, or that another layer wants."""

from __future__ import annotations

from collections.abc import Iterator

from shapelint.inference import Fault, Step
from shapelint.inference.facts import Reshapes, Slides
from shapelint.inference.scenario import Edit
from shapelint.inference.tensor import counted

from ..suspects import Suspect
from .fix import AT_THE_ERROR, CHANNELS_UPSTREAM, WINDOW, Fix

_INPUT_SIZES = {Fault.MATMUL: "in_features", Fault.CHANNELS: "in_channels"}
_OUTPUT_SIZES = ("out_channels", "out_features")
_LOOKS_LIKE_A_TYPO = 6  # in points of rank: people choose even widths


def resize_weights(step: Step) -> Iterator[Fix]:
    """Size the failing layer's weights for what it gets."""
    violation = step.violations[0]
    setting = _INPUT_SIZES.get(violation.fault, "")
    if setting in step.settings and isinstance(violation.actual, int) and violation.places:
        yield _set_size(step, setting, violation.actual, AT_THE_ERROR)


def resize_upstream(step: Step, suspects: list[Suspect]) -> Iterator[Fix]:
    """Change the layer that set the channels, by what is missing."""
    steps = [step, *(suspect.step for suspect in suspects)]
    is_flattened = any(
        isinstance(s.fact, Reshapes) and len(s.input_shape() or ()) > 2 for s in steps
    )
    for suspect in reversed(suspects):
        source, gap = suspect.step, suspect.gap(step.violations[0])
        for setting in _OUTPUT_SIZES:
            size = source.settings.get(setting)
            spatial = source.fact.axes if isinstance(source.fact, Slides) else ()
            sizes = [(source.shape or ())[axis] for axis in suspect.axes if axis not in spatial]
            if gap and isinstance(size, int) and size in sizes:
                new, rank = _new_size(size, *gap, is_flattened)
                if new > 0:
                    yield _set_size(source, setting, new, rank)._replace(blames=source)


def _new_size(size: int, has: int, wanted: int, is_flattened: bool) -> tuple[int, int]:
    """Through a flatten a size is multiplied; through a concatenation, added to."""
    if is_flattened:
        # Some number of channels often fits there by coincidence, so it ranks low.
        return size * wanted // has if has and size * wanted % has == 0 else 0, WINDOW - 1
    new = size + wanted - has
    return new, CHANNELS_UPSTREAM + _LOOKS_LIKE_A_TYPO * (size > 3 and size % 2 > new % 2)


def _set_size(step: Step, setting: str, size: int, rank: int) -> Fix:
    side, _, what = setting.partition("_")
    if word := step.node.origin.spelling.get(setting):
        text = f"set {word} of {step.name} to {size}"
    else:
        text = f"rebuild {step.name} with {counted(size, f'{side}put {what}')}"
    return Fix(text, rank, (Edit(step.node, setting, size),))

"""Telling a `view(-1, n)` that is meant to flatten each sample from one that makes rows on purpose.

Both run, so Reshape's shape rule cannot tell. This reads a finished analysis, and the next pass
holds each flatten to its batch, which gives `flatten-size` an ordinary violation to explain.
"""

from __future__ import annotations

from enum import Enum, Flag, auto

from shapelint.symbolic import product

from .analysis import Analysis, Step
from .facts import Permutes, PoolsAll, Reshapes, Slides
from .tensor import Basis, Shape
from .traits import Trait

_MOST_STEPS_BACK = 64


class _Maps(Enum):
    CHANNELS_FIRST = auto()  # just as a convolution or pool left them
    OTHER = auto()


class _Ahead(Flag):
    """What lies downstream of a tensor."""

    NOTHING = 0
    WANTS_SAMPLES = auto()  # a dense layer, or a loss that refuses the rows
    TAKES_ROWS = auto()  # something that could restore the batch, or a loss that accepts the rows


def row_length(step: Step) -> int | None:
    """The `n` of a `view(-1, n)` over three axes or more, if it is written as a number."""
    if not isinstance(step.fact, Reshapes) or len(step.input_shape() or ()) < 3:
        return None
    if any(each is not None and each.basis is not Basis.CONSTANT for each in step.inputs[1:]):
        return None
    match step.fact.target:
        case (-1, int(length)) if length > 0:
            return length
    return None


def changes_batch(step: Step) -> bool:
    return product((step.input_shape() or ())[1:]) != row_length(step)


def find_flattens(analysis: Analysis) -> list[Step]:
    """The views that have to give one row for each sample, whether or not they do."""
    views = [
        (step, length, maps)
        for step in analysis.steps
        if type(step.fact) is Reshapes
        and (length := row_length(step))
        and (maps := _maps_in(analysis, step, length))
        and not _restores_batch(analysis, step, length)
    ]
    if not views:
        return []
    ahead, top_level = _what_lies_ahead(analysis), set(analysis.graph.nodes)
    flattens = []
    for step, length, maps in views:
        found = ahead.get(step.node.outputs[0], _Ahead.NOTHING)
        if step.node not in top_level or _Ahead.TAKES_ROWS in found:
            continue
        if _Ahead.WANTS_SAMPLES in found or (
            maps is _Maps.CHANNELS_FIRST and _suits_a_smaller_map(step.input_shape() or (), length)
        ):
            flattens.append(step)
    return flattens


def _restores_batch(analysis: Analysis, view: Step, length: int) -> bool:
    """Whether an earlier reshape joined or split the samples, and this one undoes just that."""
    step = analysis.producer(view.node.inputs[0])
    for _ in range(_MOST_STEPS_BACK):
        if step is None or not step.node.inputs:
            break
        if isinstance(step.fact, Reshapes) and step.shape and (source := step.input_shape()):
            before, after = product(source[1:]), product(step.shape[1:])
            sample = product((view.input_shape() or ())[1:])
            return before != after and after * length == before * sample
        step = analysis.producer(step.node.inputs[0])
    return False


def _suits_a_smaller_map(shape: Shape, length: int) -> bool:
    """Whether rows are whole maps of some size, and neither the batch nor a part of one plane."""
    batch, channels, *space = shape
    planes = [product(space[axis:]) for axis in range(len(space))]
    is_fixed = all(isinstance(size, int) for size in space)
    return is_fixed and channels != 1 and length % channels == 0 and length not in (batch, *planes)


def _maps_in(analysis: Analysis, view: Step, length: int) -> _Maps | None:
    """The kind of feature maps that a view reads. None if they are none, or are cut into pixels."""
    shape = view.input_shape() or (1,)
    # With the channels last, such rows are each pixel's features, or its boxes and anchors.
    cuts_last_axis = shape[-1] % length == 0
    # An input may hold several images for each sample: frames, crops or patches.
    cuts_images = len(shape) > 4 and product(shape[-3:]) == length
    tensor, is_permuted = view.node.inputs[0], False
    for _ in range(_MOST_STEPS_BACK):
        step = analysis.producer(tensor)
        if step is None:
            is_cut = cuts_last_axis or cuts_images
            return _Maps.OTHER if tensor in analysis.inputs and not is_cut else None
        if isinstance(step.fact, Slides | PoolsAll):
            if not is_permuted and 1 not in step.fact.axes:
                return _Maps.CHANNELS_FIRST
            return None if cuts_last_axis else _Maps.OTHER
        is_permuted |= isinstance(step.fact, Permutes)
        if isinstance(step.fact, Reshapes) or step.is_dense or not step.node.inputs:
            break
        if len(step.input_shape() or shape) < len(shape):  # unfolded or stacked into patches
            break
        tensor = step.node.inputs[0]
    return None


def _what_lies_ahead(analysis: Analysis) -> dict[str, _Ahead]:
    ahead: dict[str, _Ahead] = {}
    for step in reversed(analysis.steps):
        found = _verdict_of(step)
        for name in step.node.outputs:
            found |= ahead.get(name, _Ahead.NOTHING)
        for name in step.node.inputs + step.node.captures:
            ahead[name] = ahead.get(name, _Ahead.NOTHING) | found
    return ahead


def _verdict_of(step: Step) -> _Ahead:
    has_target = isinstance(step.fact, Reshapes) and step.fact.target is not None
    if has_target or Trait.RESHAPES in step.traits or step.node.captures:
        return _Ahead.TAKES_ROWS
    if Trait.LOSS in step.traits and step.is_checked and not step.violations:
        is_known = all(each.is_known for each in step.inputs if each is not None)
        return _Ahead.TAKES_ROWS if is_known and not step.requirements else _Ahead.NOTHING
    is_refusing_loss = Trait.LOSS in step.traits and bool(step.violations)
    return _Ahead.WANTS_SAMPLES if step.is_dense or is_refusing_loss else _Ahead.NOTHING

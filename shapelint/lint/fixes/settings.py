"""Candidate fixes that give a layer the size that it meets, or that another layer wants."""

from __future__ import annotations

from collections.abc import Iterator

from shapelint.inference import Fault, Step
from shapelint.inference.batch import DENSE_OPS
from shapelint.inference.facts import Joins, Pads, Reshapes
from shapelint.inference.scenario import FLATTEN_INPUT, Edit
from shapelint.symbolic import Size, is_known, product

from ..phrases import write_pads
from ..suspects import Suspect
from .fix import AT_THE_ERROR, CHANNELS_UPSTREAM, WINDOW, Fix

_INPUT_SIZES = {Fault.MATMUL: "in_features", Fault.CHANNELS: "in_channels"}
_LOOKS_LIKE_A_TYPO = 6  # in points of rank: people choose even widths
_OUTPUT_SIZES = ("out_channels", "out_features")


def resize_weights(step: Step) -> Fix | None:
    """Size the failing layer's weights for what it gets."""
    violation = step.violations[0]
    setting = _INPUT_SIZES.get(violation.fault)
    if setting in step.settings and isinstance(violation.actual, int) and violation.places:
        assert setting is not None
        return _set_size(step, setting, violation.actual, AT_THE_ERROR)
    return None


def at_the_error(step: Step) -> Iterator[Fix]:
    shape, fault = step.input_shape() or (), step.violations[0].fault
    if fault in (Fault.MATMUL, Fault.SHAPE) and len(shape) > 2 and step.node.op in DENSE_OPS:
        edit = Edit(step.node, FLATTEN_INPUT, True)
        yield Fix(f"put a Flatten before {step.name}", AT_THE_ERROR + 1, (edit,))
    if fix := resize_weights(step):
        yield fix
    if isinstance(step.fact, Reshapes) and step.fact.target and fault is Fault.RESHAPE:
        for target in _targets(shape, step.fact.target):
            yield _retarget(step, target)
    if isinstance(step.fact, Joins) and step.fact.axis is not None and len(step.violations) == 1:
        # Joining along the one axis that differs is a fix only where that holds channels.
        for axis in {place.axis for place in step.violations[0].places} & {1, len(shape) - 1}:
            if step.fact.axis not in (1, len(shape) - 1):
                yield Fix(f"join along axis {axis}", WINDOW, (Edit(step.node, "axis", axis),))


def upstream(step: Step, suspects: list[Suspect]) -> Iterator[Fix]:
    """Change the layer that set the channels, or a pad or crop, by what is missing."""
    violation = step.violations[0]
    actual, expected = violation.actual, violation.expected
    if not isinstance(actual, int) or not isinstance(expected, int):
        return
    is_flattened = any(isinstance(suspect.step.fact, Reshapes) for suspect in suspects)
    for source, axes, pull, _ in reversed([each for each in suspects if not each.is_shared]):
        is_first_side = (pull > 0) == (expected > actual)
        has, wanted = (actual, expected) if is_first_side else (expected, actual)
        if isinstance(source.fact, Pads) and violation.fault is Fault.MERGE:
            yield _repad(source, source.fact, axes, wanted - has)
        for setting in _OUTPUT_SIZES:
            size = source.settings.get(setting)
            if not isinstance(size, int) or size not in [(source.shape or ())[a] for a in axes]:
                continue
            # Through a flatten the size is multiplied; through a concatenation, added to.
            scaled = size * wanted // has if has and size * wanted % has == 0 else 0
            if (new := scaled if is_flattened else size + wanted - has) > 0:
                # Behind a flatten, some number of channels often fits by coincidence.
                rank = WINDOW - 1 if is_flattened else CHANNELS_UPSTREAM
                rank += _LOOKS_LIKE_A_TYPO * (
                    size % 2 == 1 and size > 3 and new % 2 == 0 and not is_flattened
                )
                yield _set_size(source, setting, new, rank)._replace(blames=source)


def _set_size(step: Step, setting: str, size: int, rank: int) -> Fix:
    side, _, what = setting.partition("_")
    if word := step.node.origin.spelling.get(setting):
        text = f"set {word} of {step.name} to {size}"
    else:
        text = f"rebuild {step.name} with {size} {side}put {what}"
    return Fix(text, rank, (Edit(step.node, setting, size),))


def _targets(shape: tuple[Size, ...], target: tuple[Size, ...]) -> Iterator[tuple[Size, ...]]:
    """The target with one entry put right: the batch, or else any other."""
    if not shape or not all(map(is_known, shape)):
        return
    rest, per_sample = target[1:], product(shape[1:])
    if product(rest) == per_sample:
        yield (-1, *rest)
        return
    for index in reversed(range(len(rest))):
        others = product(size for at, size in enumerate(rest) if at != index)
        if isinstance(others, int) and others > 0 and per_sample % others == 0:
            size = per_sample // others
            if isinstance(size, int):
                yield (target[0], *rest[:index], size, *rest[index + 1 :])


def _retarget(step: Step, target: tuple[Size, ...]) -> Fix:
    word = step.node.origin.spelling.get("shape", "the shape")
    shown = target[1:] if word == "target_shape" else target
    text = f"set {word} of {step.name} to {list(shown)}"
    return Fix(text, AT_THE_ERROR, (Edit(step.node, "shape", target),))


def _repad(step: Step, fact: Pads, axes: tuple[int, ...], missing: int) -> Fix:
    pads = list(fact.pads)
    for axis in axes:
        whole = pads[axis][0] + pads[axis][1] + missing
        pads[axis] = whole // 2, whole - whole // 2
    changed = [pads[axis] for axis in axes]
    is_crop = all(isinstance(amount, int) and amount <= 0 for pair in changed for amount in pair)
    amounts = write_pads([(-before, -after) for before, after in changed] if is_crop else changed)
    where = f"on ax{'is' if len(axes) == 1 else 'es'} {' and '.join(map(str, axes))}"
    text = f"make {step.name} {'crop' if is_crop else 'pad'} {amounts} {where}"
    return Fix(text, WINDOW + 5, (Edit(step.node, "pads", tuple(pads)),), blames=step)

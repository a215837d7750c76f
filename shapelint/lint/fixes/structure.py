"""Candidate fixes to how tensors are laid out: flattens, reshapes, joins, pads and switches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shapelint.inference import Analysis, Fault, Shape, Step
from shapelint.inference.facts import Joins, Pads, Projects, Reshapes
from shapelint.inference.scenario import FLATTEN_INPUT, Edit
from shapelint.symbolic import is_known, product

from ..phrases import write_pads
from ..suspects import Suspect
from .fix import AT_THE_ERROR, CHANNELS_UPSTREAM, WINDOW, Fix

_MOST_STEPS_BACK = 8


def restructure(analysis: Analysis, step: Step, suspects: list[Suspect]) -> Iterator[Fix]:
    violation = step.violations[0]
    yield from flattens(analysis, step)
    yield from _switches(analysis, step)
    if violation.fault is Fault.RESHAPE:
        yield from _retargets(step, AT_THE_ERROR)
    if violation.fault is Fault.CHANNELS and "axis" in step.settings:
        yield from _axes_that_fit(step)
    if len(step.violations) == 1 and violation.places:
        yield from _other_axis(step, violation.places[0].axis, WINDOW)
    for suspect in reversed(suspects):
        source, shape = suspect.step, suspect.step.shape or ()
        if isinstance(source.fact, Reshapes) and shape[:1] != (source.input_shape() or ())[:1]:
            yield from (fix._replace(blames=source) for fix in _retargets(source, AT_THE_ERROR + 2))
        if violation.fault in (Fault.CHANNELS, Fault.MATMUL) and len(suspect.axes) == 1:
            fixes = _other_axis(source, suspect.axes[0], AT_THE_ERROR + 2)
            yield from (fix._replace(blames=source) for fix in fixes)
        gap = suspect.gap(violation)
        if gap and isinstance(source.fact, Pads) and violation.fault is Fault.MERGE:
            yield _repad(source, source.fact, suspect.axes, gap[1] - gap[0])


def flattens(analysis: Analysis, step: Step) -> Iterator[Fix]:
    """On the side of a join that is still a map, or before the first dense layer to get one."""
    ranks = [len(step.input_shape(index) or ()) for index in range(len(step.inputs))]
    if (
        isinstance(step.fact, Joins | None)
        and 2 in ranks
        and step.violations[0].fault is Fault.MERGE
    ):
        for index in (index for index, rank in enumerate(ranks) if rank > 2):
            source = analysis.producer(step.node.inputs[index])
            text = (
                f"flatten {source.name if source else step.node.inputs[index]} before {step.name}"
            )
            yield Fix(text, CHANNELS_UPSTREAM, (Edit(step.node, FLATTEN_INPUT, index),))
    dense = [each for each in _line_to(analysis, step) if each.is_dense]
    if dense and len(dense[-1].input_shape() or ()) > 2:
        first = dense[-1]
        edit, blames = Edit(first.node, FLATTEN_INPUT, 0), None if first is step else first
        yield Fix(f"put a Flatten before {first.name}", AT_THE_ERROR + 1, (edit,), blames=blames)


def _switches(analysis: Analysis, step: Step) -> Iterator[Fix]:
    """Turn over a setting such as `return_sequences` or `transB`, here or just before."""
    for source in _line_to(analysis, step):
        for setting, value in source.settings.items():
            if isinstance(value, bool):
                new = str(not value).lower() if source.node.origin.type else int(not value)
                edit, blames = (
                    Edit(source.node, setting, not value),
                    None if source is step else source,
                )
                text = f"set {setting} of {source.name} to {new}"
                yield Fix(text, AT_THE_ERROR + 1, (edit,), blames=blames)


def _line_to(analysis: Analysis, step: Step) -> Iterator[Step]:
    """`step`, and those that feed its first input through dense and cell-wise layers."""
    source: Step | None = step
    for _ in range(_MOST_STEPS_BACK):
        if source is None:
            return
        yield source
        is_passed = source is step or isinstance(source.fact, Projects | None)
        if not source.node.inputs or not is_passed:
            return
        source = analysis.producer(source.node.inputs[0])


def _other_axis(step: Step, axis: int, rank: int) -> Iterator[Fix]:
    """A concatenation along the batch, or along a spatial axis, may be meant for the channels."""
    channel_axes = (1, len(step.input_shape() or ()) - 1)
    if isinstance(step.fact, Joins) and step.fact.axis not in (None, axis) and axis in channel_axes:
        yield Fix(
            f"make {step.name} join along axis {axis}", rank, (Edit(step.node, "axis", axis),)
        )


def _axes_that_fit(step: Step) -> Iterator[Fix]:
    """Scales with one value per channel may be laid along the wrong axis."""
    for axis, size in enumerate(step.input_shape() or ()):
        if size == step.violations[0].expected:
            edit = Edit(step.node, "axis", axis)
            yield Fix(f"set axis of {step.name} to {axis}", AT_THE_ERROR, (edit,))


def _retargets(step: Step, rank: int) -> Iterator[Fix]:
    shape = step.input_shape()
    if isinstance(step.fact, Reshapes) and step.fact.target and shape and all(map(is_known, shape)):
        old = step.fact.target
        for target in sorted(_targets(shape, old), key=lambda t: not is_explained(old, t, shape)):
            word = step.node.origin.spelling.get("shape", "the shape")
            shown = list(target[1:] if word == "target_shape" else target)
            is_whole = word.endswith("shape")  # an Unflatten names only the axes that it makes
            text = f"set {word} of {step.name} to" if is_whole else f"make {step.name} give"
            sizes = tuple(size if isinstance(size, int) else str(size) for size in shown)
            written = Edit(step.node, "shape" if is_whole else "output_shape", sizes)
            edit = Edit(step.node, "shape", target)
            yield Fix(f"{text} {shown}", rank, (edit,), written=(written,))


def is_explained(old: Shape, new: Sequence[object], shape: Shape) -> bool:
    """Whether a target's new entries are sizes of the input, or make a map square."""
    changed = [size for was, size in zip(old[:0:-1], new[::-1], strict=False) if was != size]
    return all(size in shape[1:] or [*new[1 - len(old) :]].count(size) > 1 for size in changed)


def _targets(shape: Shape, target: Shape) -> Iterator[Shape]:
    """The target with the batch left free, or else with one other entry put right."""
    batch, *rest = target
    per_sample = product(shape[1:])
    if product(rest) == per_sample:
        yield (-1, *rest)
        return
    for index in [rest.index(-1)] if -1 in rest else reversed(range(len(rest))):
        others = product(size for at, size in enumerate(rest) if at != index)
        is_whole = isinstance(others, int) and others > 0 and per_sample % others == 0
        if is_whole and isinstance(size := per_sample // others, int):
            yield (batch if batch == shape[0] else -1, *rest[:index], size, *rest[index + 1 :])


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

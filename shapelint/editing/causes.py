"""What the graph says of an error's cause: which errors share it, and what a resize would hide."""

from __future__ import annotations

from collections.abc import Iterator

from shapelint.inference import Analysis, Basis, Fault, Step
from shapelint.inference.facts import Joins, Permutes, PoolsAll, Projects, Reshapes, Slides
from shapelint.inference.provenance import ancestry, upstream
from shapelint.lint.suspects import find_suspects, is_misaligned, offending_axes
from shapelint.symbolic import product

_CHANGES_LAYOUT = (Slides, PoolsAll, Reshapes, Permutes, Joins)
_LONGEST_DROPPED = 4  # steps; a longer branch is another use of the tensor


def line_of(step: Step) -> object:
    return place_of(step), step.node.op


def place_of(step: Step) -> object:
    """Where a layer is made or a function is called, which an edit does not move."""
    span = step.node.origin.definition or step.node.origin.call
    return span and (span.file, span.cell, span.line)


def sources(analysis: Analysis, step: Step) -> set[tuple[str, int]]:
    """The axes of data, and of layers' results, from which the sizes at fault come."""
    axes = (axis for side in offending_axes(step) for axis in side)
    found = ancestry(analysis, axes).items()
    return {(t, axis) for t, own in found for axis in own if t not in analysis.graph.constants}


def hangs_on_input(analysis: Analysis, step: Step) -> bool:
    """Whether another input could make the step work."""
    found = sources(analysis, step) if step.violations else ()
    producers = (analysis.producer(tensor) for tensor, _ in found)
    return not found or any(each is None or each.input_shape() is None for each in producers)


def dropped_result(analysis: Analysis, failing: Step) -> Step | None:
    """A step beside the way to the error whose result goes unused, and was likely meant for it."""
    violation, path = failing.violations[0], set(upstream(analysis, failing.node.inputs))
    forks = {each for step in (failing, *path) for each in step.node.inputs}
    sized_by = {tensor for tensor, _ in sources(analysis, failing)}
    is_flat = len(failing.input_shape() or ()) == 2  # the order of the axes then changes no size
    for end in analysis.steps[: analysis.position[failing]]:
        shape = end.shape or ()
        is_beside = end not in path and not forks.isdisjoint(end.node.inputs[:1])
        if (
            is_beside
            and width(end)
            and width(end) == violation.expected
            and _is_idle(analysis, end)
        ):
            return end
        if end in path or len(shape) < 2 or any(map(analysis.consumers, end.node.outputs)):
            continue
        branch = [each for each in upstream(analysis, end.node.outputs) if each not in path]
        if len(branch) > _LONGEST_DROPPED or forks.isdisjoint(branch[-1].node.inputs):
            continue
        if any(map(_takes_one_sample, branch)):
            continue
        fits = violation.expected in (shape[1], shape[-1], product(shape[1:]))
        bears = not sized_by.isdisjoint(branch[-1].node.inputs)
        for step in (each for each in reversed(branch) if each.shape != each.input_shape()):
            is_data = step.outputs[0].basis is Basis.DATA
            is_moot = is_flat and isinstance(step.fact, Permutes)
            is_layout = isinstance(step.fact, _CHANGES_LAYOUT) and bears and not is_moot
            if is_data and (fits or is_layout):
                return step
    return None


def _takes_one_sample(step: Step) -> bool:
    """As `x[0]` does for a plot. No layer wants that."""
    before = step.input_shape() or ()
    return step.fact is None and len(before) > 2 and step.shape == before[1:]


def _is_idle(analysis: Analysis, layer: Step) -> bool:
    """Whether its result meets no other layer or branch, though it may be summed up or shown."""
    reached = set(layer.node.outputs)
    for step in analysis.steps[analysis.position[layer] + 1 :]:
        if not reached.isdisjoint(step.node.inputs):
            is_merge = isinstance(step.fact, Joins) and not reached.issuperset(
                name
                for name, each in zip(step.node.inputs, step.inputs, strict=False)
                if each and each.basis is Basis.DATA and len(each.shape or ()) > 1
            )
            if width(step) or is_merge:
                return False
            reached.update(step.node.outputs)
    return True


def could_be_wider(analysis: Analysis, failing: Step) -> bool:
    """Whether its size comes from a recurrent layer, or from a sum that might have been a join."""
    steps = filter(None, (analysis.producer(tensor) for tensor, _ in sources(analysis, failing)))
    return any(
        "directions" in step.node.attributes
        or (
            isinstance(step.fact, Joins)
            and step.fact.axis is None
            and sum(each is not None and each.basis is Basis.DATA for each in step.inputs) > 1
        )
        for step in steps
    )


def has_states_apart(analysis: Analysis, failing: Step) -> bool:
    """Whether it gets one direction's state of a recurrent layer, and is sized for both."""
    actual, expected = failing.violations[0][2:4]
    return any(
        step.node.attributes.get("directions") == 2
        and tensor in step.node.outputs[1:]
        and isinstance(actual, int)
        and expected == 2 * actual
        for tensor, _ in sources(analysis, failing)
        if (step := analysis.producer(tensor))
    )


def has_axis_astray(analysis: Analysis, step: Step) -> bool:
    """Whether the size that the layer wants is there, on another axis."""
    violation, shape = step.violations[0], step.input_shape() or ()
    if violation.fault is Fault.MERGE:
        return is_misaligned(step, [])
    if violation.fault not in (Fault.CHANNELS, Fault.MATMUL) or not violation.places:
        return False
    if len(shape) < 2:
        return False
    axis, wanted = violation.places[0].axis % len(shape), violation.expected
    if axis == 0 or is_misaligned(step, find_suspects(analysis, step)):
        return True
    if len(shape) == 2:
        return False
    if axis == 1:  # a square map may be as wide as the layer wants by chance
        return shape[-1] == wanted != shape[-2]
    is_square = len(shape) > 3 and shape[1] == shape[2]
    return (shape[1] == wanted and not is_square) or product(shape[1:]) == wanted


def width(step: Step) -> object:
    if isinstance(step.fact, Projects):
        return step.fact.out_features
    return step.settings.get("out_features", step.settings.get("out_channels"))


def last_layers(analysis: Analysis) -> Iterator[Step]:
    """The layers with weights whose result meets no others: they give the classes."""
    inner: set[str] = set()
    for step in reversed(analysis.steps):
        is_inner = not inner.isdisjoint(step.node.outputs)
        if width(step) and not is_inner:
            yield step
        if is_inner or width(step):
            inner.update(step.node.inputs)

"""What the graph says of an error's cause: which errors share it, and what a resize would hide."""

from __future__ import annotations

from shapelint.inference import Analysis, Basis, Fault, Step
from shapelint.inference.facts import Joins, Permutes, PoolsAll, Projects, Reshapes, Slides
from shapelint.inference.provenance import ancestry, upstream
from shapelint.lint.suspects import find_suspects, is_misaligned, offending_axes
from shapelint.symbolic import product

_CHANGES_LAYOUT = (Slides, PoolsAll, Reshapes, Permutes, Joins)
_LONGEST_DROPPED = 4  # steps; a longer branch is another use of the tensor


def line_of(step: Step) -> object:
    """Where a layer is made or a function is called, which an edit does not move."""
    span = step.node.origin.definition or step.node.origin.call
    return span and (span.file, span.cell, span.line, step.node.op)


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
    for end in analysis.steps[: analysis.position[failing]]:
        shape = end.shape or ()
        if end in path or len(shape) < 2 or any(map(analysis.consumers, end.node.outputs)):
            continue
        branch = [each for each in upstream(analysis, end.node.outputs) if each not in path]
        if len(branch) > _LONGEST_DROPPED or forks.isdisjoint(branch[-1].node.inputs):
            continue
        fits = violation.expected in (shape[1], shape[-1], product(shape[1:]))
        for step in (each for each in reversed(branch) if each.shape != each.input_shape()):
            is_data = step.outputs[0].basis is Basis.DATA
            if is_data and (fits or isinstance(step.fact, _CHANGES_LAYOUT)):
                return step
    return None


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

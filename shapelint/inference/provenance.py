"""Following an axis upstream, to the layers that gave it its size."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast

from shapelint.graph.formula import Formula
from shapelint.symbolic import Size

from .analysis import Analysis, InputAxis, Step
from .facts import Joins, Pads, Permutes, PoolsAll, Projects, Reshapes, Slides
from .tensor import Basis, Shape
from .traits import Trait

OF_FORMULAS = ("Shaped", "DataDependent")


class Axis(NamedTuple):
    tensor: str
    position: int


class Hop(NamedTuple):
    """A tensor on the way to a place, with the axes of it that lead there."""

    tensor: str
    step: Step | None  # None for an input or a weight
    axes: tuple[int, ...]


def axes_at(step: Step, places: Iterable[InputAxis]) -> list[Axis]:
    return [
        Axis(step.node.inputs[p.input], p.axis)
        for p in places
        if p.axis < len(step.input_shape(p.input) or ())
    ]


def ancestry(analysis: Analysis, axes: Iterable[Axis]) -> dict[str, set[int]]:
    """Every tensor whose axes shape these, along all branches."""
    found: dict[str, set[int]] = {}
    pending = list(axes)
    while pending:
        tensor, position = pending.pop()
        if position not in found.setdefault(tensor, set()):
            found[tensor].add(position)
            pending += sources_of(analysis, tensor, position)
    return found


def upstream(analysis: Analysis, tensors: Iterable[str]) -> Iterator[Step]:
    """The steps that these tensors are computed from, the nearest first."""
    wanted = set(tensors)
    for step in reversed(analysis.steps):
        if not wanted.isdisjoint(step.node.outputs):
            wanted.update(step.node.inputs)
            yield step


def main_path(analysis: Analysis, tensor: str, axes: Iterable[int]) -> Iterator[Hop]:
    """One way from `tensor` up to where the sizes of `axes` were set."""
    positions, seen = tuple(axes), set()
    while tensor not in seen:
        seen.add(tensor)
        yield Hop(tensor, analysis.producer(tensor), positions)
        sources = [
            each for position in positions for each in sources_of(analysis, tensor, position)
        ]
        if sources:
            tensor = sources[0].tensor
            positions = tuple(sorted({each.position for each in sources if each.tensor == tensor}))


def pad_layer_before(
    analysis: Analysis, step: Step
) -> tuple[Step, tuple[tuple[Size, Size], ...]] | None:
    """The pad layer that feeds a convolution or pool, and its pads on that window's axes."""
    assert isinstance(step.fact, Slides)
    axes, source = step.fact.axes, analysis.producer(step.node.inputs[0])
    while source is not None and source.shape is not None:
        if isinstance(source.fact, Pads):
            return source, tuple(source.fact.pads[axis] for axis in axes)
        if isinstance(source.fact, Permutes):
            axes = tuple(source.fact.order[axis] for axis in axes)
        elif Trait.CONVERTS not in source.traits:
            break
        source = analysis.producer(source.node.inputs[0])
    return None


def sources_of(analysis: Analysis, tensor: str, position: int) -> list[Axis]:
    """The axes of its producer's inputs that decide one axis of a tensor."""
    step, shape = analysis.producer(tensor), analysis.tensor(tensor).shape
    if step is None or shape is None or position >= len(shape):
        return []
    return axes_at(step, _places(step, shape, position))


def _places(step: Step, output: Shape, axis: int) -> list[InputAxis]:
    """The axes of a step's inputs that decide one axis of its output."""
    fact, first = step.fact, step.input_shape()
    if step.node.op in OF_FORMULAS:
        if step.node.attributes.get("cut_axis", axis) != axis:
            return [InputAxis(0, axis)]
        return axes_read(step, cast(tuple[Formula, ...], step.node.attributes["sizes"])[axis])
    if first is None:
        return []
    if isinstance(fact, Permutes) and len(fact.order) == len(output):
        return [InputAxis(0, fact.order[axis])]
    if isinstance(fact, Reshapes):
        return [InputAxis(0, each) for each in _reshaped_from(first, output, axis)]
    if isinstance(fact, PoolsAll):
        kept = [each for each in range(len(first)) if each not in fact.axes]
        if len(output) == len(kept):
            return [InputAxis(0, kept[axis])]
        return [InputAxis(0, axis)] if axis in kept else []
    if isinstance(fact, Slides) and axis == fact.channel_axis and not fact.window.is_pool:
        return []
    if isinstance(fact, Projects) and axis == len(output) - 1:
        return []
    if isinstance(fact, Joins):
        return _joined_from(step, output, axis, fact)
    if len(first) == len(output):
        if step.node.op == "MatMul" and axis == len(output) - 1:
            return [InputAxis(1, len(step.input_shape(1) or (0,)) - 1)]
        return [InputAxis(0, axis)]
    return _same_size_in(step, output[axis])


def axes_read(step: Step, formula: Formula) -> list[InputAxis]:
    """Those whose sizes the source computed with."""
    if not isinstance(formula, tuple):
        return []
    if formula[0] == "axis":
        reads = cast(tuple[str, ...], step.node.attributes["reads"])
        return [InputAxis(reads.index(formula[1]), formula[2])]
    return list(dict.fromkeys(place for each in formula[1:] for place in axes_read(step, each)))


def _reshaped_from(source: Shape, output: Shape, axis: int) -> range:
    """The axes that are left once those that both shapes begin and end with are set aside."""
    front = back = 0
    while front < min(len(source), len(output) - 1) and source[front] == output[front]:
        front += 1
    while back < min(len(source), len(output)) - front - 1 and source[~back] == output[~back]:
        back += 1
    if axis < front:
        return range(axis, axis + 1)
    if axis >= len(output) - back:
        position = axis + len(source) - len(output)
        return range(position, position + 1)
    return range(front, len(source) - back)


def _joined_from(step: Step, output: Shape, axis: int, fact: Joins) -> list[InputAxis]:
    """A constant counts where it adds to the size, or nothing that depends on an input has it."""
    places: dict[Basis, list[InputAxis]] = {}
    for index, tensor in enumerate(step.inputs):
        if tensor is not None and tensor.shape is not None:
            position = axis + len(tensor.shape) - len(output)
            if position >= 0 and (fact.axis is not None or tensor.shape[position] == output[axis]):
                places.setdefault(tensor.basis, []).append(InputAxis(index, position))
    bases = sorted(places, reverse=True)[: None if axis == fact.axis else 1]
    return [place for each in bases for place in places[each]]


def _same_size_in(step: Step, size: Size) -> list[InputAxis]:
    basis = max(each.basis for each in step.inputs if each)
    for index, tensor in enumerate(step.inputs):
        if tensor is not None and tensor.basis is basis and size in (tensor.shape or ()):
            assert tensor.shape is not None
            return [InputAxis(index, tensor.shape.index(size))]
    return []

"""Every tensor's shape as data."""

from __future__ import annotations

from typing import TypeAlias

from shapelint.inference import Analysis, Shape, Step
from shapelint.inference.facts import Slides
from shapelint.symbolic import Size, is_known

from .data import dump_versioned

# A number, a Python expression over the input symbols, or None where it is unknown.
PlainSize: TypeAlias = int | str | None
PlainShape: TypeAlias = tuple[PlainSize, ...] | None


def plain_size(size: Size) -> PlainSize:
    if isinstance(size, int):
        return size
    return str(size) if is_known(size) else None


def plain_shape(shape: Shape | None) -> PlainShape:
    return None if shape is None else tuple(map(plain_size, shape))


def plain_inputs(analysis: Analysis) -> dict[str, PlainShape]:
    return {name: plain_shape(shape) for name, shape in analysis.inputs.items()}


def visible_steps(analysis: Analysis) -> list[tuple[Step, Slides | None]]:
    """The layers that the user knows, each with its window, which may be on a hidden part."""
    hidden: dict[str, Slides] = {}
    for step in analysis.steps:
        if step.node.part_of and isinstance(step.fact, Slides):
            hidden.setdefault(step.node.part_of, step.fact)
    return [
        (step, step.fact if isinstance(step.fact, Slides) else hidden.get(step.name))
        for step in analysis.steps
        if not step.node.part_of
    ]


def render(analysis: Analysis) -> str:
    nodes = [_node(step, slides) for step, slides in visible_steps(analysis)]
    outputs = [plain_shape(analysis.tensor(name).shape) for name in analysis.graph.outputs]
    modules = {
        path: plain_shape(analysis.tensor(name).shape)
        for path, name in analysis.graph.modules.items()
    }
    inputs = plain_inputs(analysis)
    return dump_versioned(inputs=inputs, nodes=nodes, modules=modules, outputs=outputs)


def _node(step: Step, slides: Slides | None) -> dict[str, object]:
    outputs = [
        {"name": name, "shape": plain_shape(tensor.shape)}
        for name, tensor in zip(step.node.outputs, step.outputs, strict=True)
        if name
    ]
    node: dict[str, object] = {"name": step.name, "op": step.node.type, "outputs": outputs}
    if slides:
        node["pads"] = [plain_shape((each.before, each.after)) for each in slides.placements]
    return node

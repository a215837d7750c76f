"""Answering for a node as for an earlier one like it, since a deep model repeats its blocks."""

from __future__ import annotations

from collections.abc import Callable

from shapelint.graph import Graph, Node

from .analysis import Step
from .context import Context
from .tensor import Tensor


def has_repeats(graph: Graph) -> bool:
    """Whether enough nodes share their attributes for the search to pay."""
    distinct = {id(node.attributes) for node in graph.nodes}
    return graph.is_onnx_file or 2 * len(distinct) < len(graph.nodes)


class Repeats:
    """The steps of one pass over a main graph that would come out the same again.

    Nodes are compared by identity, which is quick: equal tensors are made one object here, and
    a loader gives equal attributes one mapping.
    """

    def __init__(self, context: Context, analyse: Callable[[Node], Step]) -> None:
        self._context, self._analyse = context, analyse
        self._steps: dict[tuple[object, ...], Step] = {}
        self._tensors: dict[tuple[Tensor, str], Tensor] = {}

    def shared(self, tensor: Tensor) -> Tensor:
        if tensor.items is not None:
            return tensor
        # The text tells 1 from 1.0 and True, which compare as equal.
        return self._tensors.setdefault((tensor, repr(tensor.values)), tensor)

    def step(self, node: Node) -> Step:
        context = self._context
        tensors, names = context.tensors, node.outputs
        inputs = [tensors[name] if name else None for name in node.inputs]
        key = (node.op, node.domain, id(node.attributes), len(names), *map(id, inputs))
        earlier = self._steps.get(key)
        if earlier is None or not self._is_ordinary(node):
            return self._first(node, key)
        types = context.graph.recorded_types
        step = Step(node, inputs)
        step.outputs, step.traits, step.fact = earlier.outputs, earlier.traits, earlier.fact
        step.settings, step.parameters = earlier.settings, earlier.parameters
        for index, name in enumerate(names):
            output = tensors[name] = step.outputs[index]
            if name in types and types[name] != output.dtype:
                return self._first(node, key)
            context.producers[name] = step
        return step

    def _is_ordinary(self, node: Node) -> bool:
        is_plain = node.expect is None and node.is_certain and "" not in node.outputs
        return is_plain and node not in self._context.flattens

    def _first(self, node: Node, key: tuple[object, ...]) -> Step:
        context = self._context
        assumptions, particulars = context.assumptions, context.particulars
        assumed = assumptions.count
        step = self._analyse(node)
        if step.violations:
            self._steps.clear()
            return step
        step.outputs = list(map(self.shared, step.outputs))
        context.tensors.update(zip(node.outputs, step.outputs, strict=False))
        if context.assumptions is not assumptions or assumptions.count != assumed:
            self._steps.clear()  # what is now taken for granted may simplify their sizes
        elif (
            context.particulars == particulars
            and step.is_checked
            and not (step.requirements or step.substeps or step.hazard)
            and self._is_ordinary(node)
        ):
            self._steps[key] = step
        return step

"""Answering for a node as for an earlier one like it, since a deep model repeats its blocks."""

from __future__ import annotations

from collections.abc import Callable

from shapelint.graph import Node

from .analysis import Step
from .context import Context
from .tensor import Tensor


class Repeats:
    """The steps of one pass over an ONNX file's main graph that would come out the same again.

    Nodes are compared by identity, which is quick: equal tensors are made one object here, and
    the loader gives equal attributes one mapping.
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
        if earlier is None or "" in names or node in context.flattens:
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
            and "" not in node.outputs
            and node not in context.flattens
        ):
            self._steps[key] = step
        return step

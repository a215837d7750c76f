"""The state of one pass, which the shape rules share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, TypeVar

from shapelint.graph import DeclaredShape, Graph, Node
from shapelint.symbolic import Assumptions, Expression, Size, Source, symbol

from .analysis import Step
from .scenario import Scenario
from .tensor import Tensor

_Value = TypeVar("_Value")


class Context(ABC):
    """All that a shape rule may know besides its node: the scenario, and the steps before it."""

    def __init__(self, graph: Graph, scenario: Scenario, flattens: frozenset[Node]) -> None:
        self.graph, self.scenario = graph, scenario
        self.flattens = flattens  # the views that an earlier pass found must keep the batch
        self.tensors: dict[str, Tensor] = {}
        self.assumptions = Assumptions()
        self.producers: dict[str, Step] = {}
        self.subgraph_steps = 0  # a loop's body is analysed more than once, so nesting multiplies
        self.is_in_loop = False  # then requirements on its passing symbols are kept too
        self._met_sizes: dict[tuple[Node, str], int] = {}
        self.open_branches: list[Node] = []  # undecided Ifs whose two sides differ in shape
        self._edits: dict[tuple[Node, str], Any] = {edit[:2]: edit.value for edit in scenario.edits}
        self._fresh_count = 0
        # Counts each time that a rule uses more than its node's inputs and attributes.
        self.particulars = 0

    @abstractmethod
    def walk(self, graph: Graph, arguments: list[Tensor]) -> Iterator[Step]:
        """Analyse the model or a subgraph, leaving its tensors in `self.tensors`."""

    def fresh(self, node: Node, source: Source, least: int | None) -> Expression:
        self._fresh_count += 1
        self.particulars += 1
        stem = node.op.lower() if node.op.isascii() and node.op.isidentifier() else "size"
        name = f"{stem}_{self._fresh_count}"
        return (
            self.fresh(node, source, least)
            if name in self.scenario.names
            else symbol(name, least, source)
        )

    def producer(self, tensor: str) -> Step | None:
        self.particulars += 1
        return self.producers.get(tensor)

    def edited(self, node: Node, setting: str, value: _Value) -> _Value:
        edited: _Value = self._edits.get((node, setting), value)
        return edited

    def built_size(self, node: Node, name: str, actual: Size) -> Size:
        if isinstance(actual, int):
            self._met_sizes[node, name] = actual
        return self.scenario.built_sizes.get((node, name), actual)

    def recorded(self, tensor: str) -> DeclaredShape | None:
        return self.graph.recorded.get(tensor) if self.scenario.is_at_own_size else None

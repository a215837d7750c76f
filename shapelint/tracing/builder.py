"""What every lowering adds its nodes to, and the builder that only collects them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from shapelint.errors import LoadError
from shapelint.graph import Constant, Graph, Input, Node, Origin
from shapelint.limits import MAX_NODES
from shapelint.symbolic import Size

# The names of tensors, in order.
Tensors: TypeAlias = tuple[str, ...]


@dataclass(slots=True, unsafe_hash=True)
class Operand:
    """A tensor among a call's arguments, with its sizes as far as they are known yet."""

    name: str
    sizes: tuple[Size | None, ...] | None = None


class Label(NamedTuple):
    """What a file calls a node. A traced one is named after the call in hand instead."""

    name: str = ""
    origin: Origin = Origin()
    part_of: str = ""  # the layer that the node is a hidden piece of


class Builder(ABC):
    constants: dict[str, Constant]
    propagates = False
    _hidden_count = 0

    @abstractmethod
    def add(
        self,
        op: str,
        domain: str,
        inputs: Sequence[str],
        attributes: Mapping[str, object],
        outputs: int = 1,
        label: Label = Label(),  # noqa: B008 (immutable)
    ) -> Tensors:
        """Add a node, and give the names of its outputs."""

    @abstractmethod
    def store(self, constant: Constant, owner: str = "") -> str:
        """Add a weight or a literal, and give its name."""

    def hidden_name(self, owner: str) -> str:
        self._hidden_count += 1
        return f"{owner}#{self._hidden_count}"


class Collector(Builder):
    """Keeps the nodes of a file, which are propagated once the graph is whole."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.constants = {}
        self._tensor_count = 0
        self._inlined_count = 0

    def add(
        self,
        op: str,
        domain: str,
        inputs: Sequence[str],
        attributes: Mapping[str, object],
        outputs: int = 1,
        label: Label = Label(),  # noqa: B008 (immutable)
    ) -> Tensors:
        name, origin, part_of = label
        self._tensor_count += outputs
        check_node_count(self._tensor_count, origin.line)
        names = tuple(output_name(name, index) for index in range(outputs))
        node = Node(name, op, tuple(inputs), names, attributes, domain, origin, part_of=part_of)
        self.nodes.append(node)
        return names

    def store(self, constant: Constant, owner: str = "") -> str:
        name = self.hidden_name(owner)
        self.constants[name] = constant
        return name

    def count(self, inlined: int) -> None:
        """Count the parts of a function against the limit, since calls can multiply them."""
        self._inlined_count += inlined
        check_node_count(self._inlined_count // 2)

    def add_as(self, outputs: Tensors, fill: Callable[[], Tensors]) -> None:
        """For a format in which the tensors that `fill` returns have names of their own."""
        first = len(self.nodes)
        names = dict(zip(fill(), outputs, strict=False))
        for node in self.nodes[first:]:
            node.outputs = tuple(names.get(each, each) for each in node.outputs)

    def subgraph(self, inputs: Sequence[str], fill: Callable[[], Sequence[str]]) -> Graph:
        """The nodes that `fill` adds, as a graph of their own with the outputs that it returns."""
        outer, self.nodes = self.nodes, []
        try:
            outputs = fill()
            return Graph([Input(name, None) for name in inputs], self.nodes, [*outputs])
        finally:
            self.nodes = outer


def output_name(call: str, index: int) -> str:
    return f"{call}:{index}" if index else call


def check_node_count(count: int, line: int | None = None) -> None:
    if count > MAX_NODES:
        raise LoadError(f"the model expands to more than {MAX_NODES:,} layers, the limit", line)

"""Giving the nodes and tensors of subgraphs and inlined functions names of their own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from shapelint.graph import Graph

if TYPE_CHECKING:
    from onnx import AttributeProto, GraphProto


class Scope(NamedTuple):
    """Where a node stands: in the main graph, a subgraph or the body of a function."""

    path: str = ""  # opens the names of its nodes
    depth: int = 0
    renamed: Mapping[str, str] = {}  # the file's name of a tensor to ours
    outer: Scope | None = None
    # The attributes of the call that is being inlined, each with the scope it was written in.
    arguments: Mapping[str, tuple[AttributeProto, Scope]] = {}

    def tensor(self, name: str) -> str:
        if name in self.renamed:
            return self.renamed[name]
        return name if self.outer is None else self.outer.tensor(name)


class UniqueNames:
    """Hands out each name once, and avoids `reserved` ones when it has to make a name up."""

    def __init__(self, reserved: Callable[[], Iterable[str]]) -> None:
        self._list_reserved = reserved
        self._last_suffixes: dict[str, int] = {}

    @cached_property
    def _reserved(self) -> frozenset[str]:
        return frozenset(self._list_reserved())

    def is_free(self, name: str) -> bool:
        return name not in self._last_suffixes and name not in self._reserved

    def claim(self, name: str) -> str:
        """A reserved name for the first to ask, and a variant of it for any later."""
        if name in self._last_suffixes:
            return self.invent(name)
        self._last_suffixes[name] = 1
        return name

    def invent(self, wish: str) -> str:
        name = wish
        while not self.is_free(name):
            self._last_suffixes[wish] = self._last_suffixes.get(wish, 1) + 1
            name = f"{wish}_{self._last_suffixes[wish]}"
        self._last_suffixes[name] = 1
        return name


def defined_tensors(graph: GraphProto) -> list[str]:
    return [
        *(each.name for each in graph.input),
        *(each.name for each in graph.initializer),
        *(each.values.name for each in graph.sparse_initializer),
        *(name for node in graph.node for name in node.output[:] if name),
    ]


def mentioned_tensors(graph: GraphProto) -> list[str]:
    read = [name for node in graph.node for name in node.input[:]]
    return [*defined_tensors(graph), *read, *(each.name for each in graph.output)]


def captured_tensors(graphs: Iterable[Graph]) -> tuple[str, ...]:
    """The tensors that `graphs` read from around them."""
    captured: dict[str, None] = {}
    for graph in graphs:
        own = {"", *graph.constants, *(each.name for each in graph.inputs)}
        own.update(name for node in graph.nodes for name in node.outputs)
        read = [name for node in graph.nodes for name in node.inputs + node.captures]
        captured.update((name, None) for name in read + graph.outputs if name not in own)
    return tuple(captured)

"""Putting nodes in running order, and finding what makes that impossible."""

from __future__ import annotations

from collections.abc import Container
from itertools import islice
from typing import NamedTuple

from shapelint.errors import closest
from shapelint.graph import Node

_MOST_COMPARED = 2000
_MOST_SUGGESTIONS = 10


class Order(NamedTuple):
    nodes: list[Node]
    defects: dict[Node, str]  # the rest of a sentence that opens with the node's name


def running_order(nodes: list[Node], given: Container[str]) -> Order:
    """Sort `nodes`, which may read the tensors in `given` and each other's outputs."""
    producers: dict[str, Node] = {}
    defects: dict[Node, str] = {}
    early: list[tuple[str, Node]] = []
    for node in nodes:
        for name in node.inputs + node.captures:
            if name not in producers and name and name not in given:
                early.append((name, node))
        for name in node.outputs:
            if name in producers:
                defects[node] = f"defines {name}, which {producers[name].label} defines too"
            elif name in given:
                defects[node] = f"defines {name}, which is already an input or a weight"
            elif name:
                producers[name] = node
    missing = {name: node for name, node in reversed(early) if name not in producers}
    for name, node in missing.items():
        hint = _suggestion(name, producers, node) if len(missing) < _MOST_SUGGESTIONS else ""
        defects[node] = f"reads {name}, which nothing defines{hint}"
    if any(name in producers for name, _ in early):
        nodes = _sorted(nodes, producers, defects)
    return Order(nodes, defects)


def _suggestion(name: str, producers: dict[str, Node], reader: Node) -> str:
    others = [each for each in islice(producers, _MOST_COMPARED) if producers[each] is not reader]
    match = closest(name, others, cutoff=0.8)
    return f"; did you mean {match}?" if match else ""


def _sorted(nodes: list[Node], producers: dict[str, Node], defects: dict[Node, str]) -> list[Node]:
    import networkx as nx

    position = {node: index for index, node in enumerate(nodes)}
    links: nx.DiGraph[int] = nx.DiGraph()
    links.add_nodes_from(range(len(nodes)))
    links.add_edges_from(
        (position[producers[name]], position[node])
        for node in nodes
        for name in node.inputs + node.captures
        if name in producers
    )
    knots = nx.condensation(links)
    members = {knot: sorted(knots.nodes[knot]["members"]) for knot in knots}
    ordered = []
    for knot in nx.lexicographical_topological_sort(knots, key=lambda knot: members[knot][0]):
        first = members[knot][0]
        if len(members[knot]) > 1 or links.has_edge(first, first):
            cycle = [edge[0] for edge in nx.find_cycle(links.subgraph(members[knot]), first)]
            names = [nodes[index].label for index in [*cycle, cycle[0]]]
            path = " → ".join(names if len(names) < 9 else [*names[:4], "…", *names[-3:]])
            defects[nodes[cycle[0]]] = f"depends on its own output: {path}"
        ordered += [nodes[index] for index in members[knot]]
    return ordered

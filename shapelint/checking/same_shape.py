"""The `same-shape` setting: a shape rule for custom layers, without a plugin."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from shapelint.graph import Graph, Node
from shapelint.inference import Basis, Op, Result, Tensor, shape_rule
from shapelint.inference.registry import NEWEST_OPSET, find_rule

from .settings import matches

_DOMAIN, _OP = "shapelint.configured", "SameShape"


@shape_rule(_OP, domain=_DOMAIN)
def same_shape(op: Op) -> Result:
    return [Tensor(op.shape(), basis=Basis.DATA)]


def declare_same_shape(
    graph: Graph, patterns: Sequence[str], former_names: Mapping[str, str]
) -> None:
    """Change the matching nodes in place. A layer whose shape we can work out keeps its rule."""
    for node in graph.all_nodes():
        names = (node.label, former_names.get(node.name, ""), node.type, f"{node.domain}.{node.op}")
        is_listed = any(matches(name, pattern) for name in names if name for pattern in patterns)
        if is_listed and any(node.inputs[:1]) and _is_opaque(node, graph):
            node.origin = node.origin._replace(type=node.type)
            node.domain, node.op = _DOMAIN, _OP


def _is_opaque(node: Node, graph: Graph) -> bool:
    """Whether it has no rule, or is a Lambda, of which we know only what it declares."""
    opset = graph.opsets.get(node.domain, NEWEST_OPSET)
    return node.type == "Lambda" or find_rule(node.domain, node.op, opset) is None

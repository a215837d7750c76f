"""Names that tell where a node lies: in which model of its file, and in which module."""

from __future__ import annotations

from collections import Counter

from shapelint.graph import Graph, Node


def name_by_model(graph: Graph) -> None:
    """Put the model's name before each node's, as any but a file's first model needs."""
    for node in graph.all_nodes():
        node.name = f"{graph.name}/{node.name}"
        node.part_of = node.part_of and f"{graph.name}/{node.part_of}"


def name_by_module(graph: Graph) -> dict[str, str]:
    """Rename in place, and return each new name with the file's own.

    `node_conv2d_3` becomes `layer1.conv`, or `layer1.conv/Conv` if the module has more nodes.
    An exporter's counters shift whenever a layer is added, and a module's path does not.
    """
    if not graph.is_onnx_file:
        return {}
    nodes = [node for node in graph.all_nodes() if node.origin.module]
    taken = {node.name for node in graph.all_nodes()} if nodes else set()
    sizes = Counter(map(_module, nodes))
    repeats: Counter[str] = Counter()
    former_names = {}
    for node in nodes:
        module = _module(node)
        stem = module if sizes[module] == 1 else f"{module}/{node.op}"
        name = f"{stem}_{repeats[stem]}" if repeats[stem] else stem
        repeats[stem] += 1
        if name not in taken:
            taken.add(name)
            former_names[name], node.name = node.name, name
    return former_names


def _module(node: Node) -> str:
    """A convolution with a batch norm folded in is recorded as the norm, but keeps its weights."""
    weights = node.inputs[1] if node.op.startswith("Conv") and len(node.inputs) > 1 else ""
    return weights.removesuffix(".weight") if weights.endswith(".weight") else node.origin.module

"""PyTorch Geometric: the graph that is made of many, and the one that is sampled from another."""

import copy
from typing import Any

from ...intrinsics import native, plumbing, torch


def is_surely(condition: Any) -> Any:
    return native.is_fixed(condition) and condition


def any_edges() -> Any:
    return torch.empty(2, plumbing.count("edges"), dtype=torch.long)


def data_class() -> Any:
    return native.import_module("torch_geometric.data").Data


def is_graph(value: Any) -> Any:
    return native.is_known(value) and hasattr(type(value), "__cat_dim__")


def _is_tensor(value: Any) -> Any:
    return native.is_known(value) and torch.is_tensor(value)


def stores(graph: Any, other: Any) -> Any:
    """Each store of a graph beside that of `other`, for the same kind of nodes or edges."""
    if isinstance(graph, data_class()):
        return [(graph, other)]
    kinds = graph.node_types + graph.edge_types
    return [(graph._global_store, other._global_store), *[(graph[e], other[e]) for e in kinds]]


def join(graph: Any, batch: Any, count: Any, follow: Any, exclude: Any, is_typical: bool) -> None:
    """Fill `batch` with `count` like `graph`. If it `is_typical`, all share its fixed sizes."""
    for store, joined in stores(graph, batch):
        total = _totals(count, is_typical)
        for key, value in store.to_dict().items():
            if key in exclude or key == "num_nodes":
                continue
            if native.is_known(value) and isinstance(value, int | float):
                value = torch.tensor(value)
            if not _is_tensor(value):
                joined[key] = native.unknown(f"the batch's {key} is not known", object)
                continue
            axis = graph.__cat_dim__(key, value, None if store is graph else store)
            if axis is None or value.dim() == 0:
                value, axis = value.unsqueeze(0), 0
            sizes = list(value.shape)
            sizes[axis] = total(sizes[axis], key)
            joined[key] = value.new_empty(sizes)
            if key in follow:
                joined[f"{key}_batch"] = _membership(sizes[axis], count)
        if "num_nodes" in store:
            joined.num_nodes = total(store.num_nodes, "")
        has_nodes = store is graph or type(store).__name__ == "NodeStorage"
        if has_nodes and "batch" not in store and joined.num_nodes is not None:
            joined.batch = _membership(joined.num_nodes, count)
            joined.ptr = torch.empty(count + 1, dtype=torch.long)


def _totals(count: Any, is_typical: bool) -> Any:
    totals: list[Any] = []

    def total(size: Any, key: str) -> Any:
        if is_typical and native.is_fixed(size == 1) and native.is_fixed(size == 1 << 40):
            return count * size
        for other, found in totals:
            if is_typical and is_surely(other == size):
                return found
        totals.append((size, plumbing.count("edges" if "edge" in key else "nodes")))
        return totals[-1][1]

    return total


def _membership(nodes: Any, graphs: Any) -> Any:
    index = torch.empty(nodes, dtype=torch.long)
    plumbing.note_count("groups", index, torch.empty(graphs).size(0))
    return index


def sampled(whole: Any, nodes: Any) -> Any:
    """A part of a graph, with this many of its nodes."""
    if not native.is_known(whole) or not isinstance(whole, data_class()):
        return native.unknown("the graph is not known", object)
    edge_index, parts = any_edges(), {}
    for key, value in whole.to_dict().items():
        parts[key] = native.unknown(f"the sample's {key} is not known", object)
        if not _is_tensor(value) or value.dim() == 0:
            continue
        if key in ("edge_attr", "edge_weight", "edge_type"):
            parts[key] = value.new_empty(edge_index.size(1), *value.shape[1:])
        elif "edge" not in key and is_surely(len(value) == whole.num_nodes):
            parts[key] = value.new_empty(nodes, *value.shape[1:])
    return data_class()(**{**parts, "edge_index": edge_index, "num_nodes": nodes})


class Samples:
    """A loader of parts of one graph."""

    __lacks__ = "*"

    def __init__(self, data: Any, *args: Any, transform: Any = None, **options: Any) -> None:
        self.data, self.transform, self._options = data, transform, options

    def __len__(self) -> Any:
        return native.unknown("the number of batches is not followed", int)

    def __iter__(self) -> Any:
        part = native.batches.once(self, self._finished)
        return iter(native.any_number_of(part, "the number of batches is not known"))

    def _finished(self) -> Any:
        part = self._part()
        return part if self.transform is None else self.transform(part)

    def _part(self) -> Any:
        return sampled(self.data, plumbing.count("nodes"))


class Collated:
    """The graphs of an `InMemoryDataset`, until a script changes them all at once."""

    def __init__(self, graphs: Any) -> None:
        vars(self)["graphs"] = copy.copy(graphs)

    def __getattr__(self, name: str) -> Any:
        return native.unknown("the graphs of a data set are not followed as one", object)

    def __setattr__(self, name: str, value: Any) -> None:
        vars(self)["graphs"] = self[name]

    __getitem__, __setitem__ = __getattr__, __setattr__

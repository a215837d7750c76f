"""PyTorch Geometric: generated code, lookups by name, scattering, batches and stored data.

The layers, `propagate`, `Data` and the transforms are read.
"""

import functools
import inspect
from typing import Any

from ...intrinsics import native, nn, plumbing, torch
from .common import adapts, gives, itself, replaces
from .graph_datasets import StandardGraphs


def _is_surely(condition: Any) -> Any:
    return native.is_fixed(condition) and condition


# What is installed, and how the program is run


@gives("torch_geometric.typing", "WITH_*")
def _is_installed(name: str) -> bool:
    """PyTorch is recent. Kernels that only save time are absent, and those for points are here."""
    return name.startswith("WITH_PT") or name[5:] in ("FPS", "KNN", "RADIUS", "TORCH_CLUSTER")


@gives("torch_geometric.typing", "SparseTensor", "SparseStorage", "TensorFrame")
def _foreign_class(name: str) -> Any:
    return type(name, (_Foreign,), {})


class _Foreign:
    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return native.unknown(f"{cls.__name__} is not modelled", object)


@gives("torch_geometric.typing", "torch")
def _torch(name: str) -> Any:
    return torch


@gives("torch_geometric.nn.glob", "global_add_pool", "global_max_pool", "global_mean_pool")
def _moved_to_pool(name: str) -> Any:
    """The real module takes these from a package that is half imported."""
    return getattr(native.import_module("torch_geometric.nn.pool"), name)


@replaces("torch_geometric._compile", "is_compiling")
@replaces("torch_geometric._onnx", "is_in_onnx_export")
@replaces("torch_geometric.experimental", "is_experimental_mode_enabled")
@replaces("torch_geometric.utils.sparse", "is_sparse", "is_torch_sparse_tensor")
def _no(*args: Any, **kwargs: Any) -> bool:
    """A list of edges gives the shapes that a sparse matrix does."""
    return False


@replaces("torch_geometric.nn.conv.message_passing", "MessagePassing._set_jittable_templates")
@replaces("torch_geometric.nn.inits", "uniform", "kaiming_uniform", "glorot*", "normal", "reset")
@replaces("torch_geometric.nn.inits", "constant", "zeros", "ones")
@replaces("torch_geometric.nn.*", "*.reset_parameters")
@replaces("torch_geometric.data.dataset", "Dataset._download", "Dataset._process")
@replaces("torch_geometric.seed", "seed_everything")
def _nothing(*args: Any, **kwargs: Any) -> None:
    pass


@replaces("torch_geometric.experimental", "disable_dynamic_shapes")
@replaces("torch_geometric.data.datapipes", "functional_transform")
@replaces("torch_geometric.deprecation", "deprecated")
def _decorator(*args: Any, **kwargs: Any) -> Any:
    return itself


@replaces("torch_geometric.edge_index", "EdgeIndex")
@replaces("torch_geometric.index", "Index")
class _SortedIndex:
    """A tensor that knows its order."""

    def __new__(cls, data: Any, *args: Any, **kwargs: Any) -> Any:
        return native.unknown("an index that knows its order is not modelled", object)


# Passing messages


@replaces("torch_geometric.inspector", "Inspector")
class _Inspector:
    """Knows the names of the parameters. The real one also evaluates their types."""

    __lacks__ = "*"
    __immutable__ = True

    def __init__(self, cls: Any) -> None:
        self._cls = cls
        self._parameters: dict[str, Any] = {}

    def implements(self, func_name: str) -> bool:
        owners = [each for each in self._cls.__mro__ if native.defines(each, func_name)]
        return bool(owners) and owners[0].__name__ != "MessagePassing"

    def inspect_signature(self, func: Any, exclude: Any = ()) -> None:
        self._parameters[func.__name__] = {
            name: each.default
            for at, (name, each) in enumerate(inspect.signature(func).parameters.items())
            if at not in exclude and name not in exclude
        }

    def get_param_names(self, func: str, exclude: Any = ()) -> Any:
        return self.get_flat_param_names([func], exclude)

    def get_flat_param_names(self, funcs: Any, exclude: Any = ()) -> Any:
        names = {name: None for func in funcs for name in self._parameters[func]}
        return [name for name in names if name not in exclude]

    def collect_param_data(self, func: str, kwargs: Any) -> Any:
        return {
            name: kwargs[name]
            for name in self._parameters[func]
            if not native.is_known(kwargs[name]) or kwargs[name] is not inspect.Parameter.empty
        }


def _edges(*args: Any, **kwargs: Any) -> Any:
    return torch.empty(2, plumbing.count("edges"), dtype=torch.long)


def _as_taken(name: str, value: Any) -> Any:
    """Any kind of adjacency gives the same shapes, and so does a pair of features."""
    if native.is_known(value) or name not in ("x", "edge_index"):
        return value
    if name == "edge_index":
        return _edges()
    features = native.unknown("the features of a graph are not known", object)
    return plumbing.of_rank(features, (2, 3), "torch.Tensor")


@adapts("torch_geometric.nn.conv.message_passing", "MessagePassing")
def _taking_unknown_graphs(original: Any) -> Any:
    def call(self: Any, *args: Any, **kwargs: Any) -> Any:
        is_own = type(self).__module__.startswith("torch_geometric.")
        if is_own and not all(map(native.is_known, args)):
            names = list(inspect.signature(self.forward).parameters)
            args = tuple(_as_taken(names[at], each) for at, each in enumerate(args))
        return nn.Module.__call__(self, *args, **kwargs)

    original.__call__ = call
    return original


@adapts("torch_geometric.nn.conv.message_passing", "*.propagate", "*.edge_updater")
def _along_any_edges(original: Any) -> Any:
    def along(self: Any, edge_index: Any, *args: Any, **kwargs: Any) -> Any:
        return original(self, _as_taken("edge_index", edge_index), *args, **kwargs)

    return along


@replaces("torch_geometric.nn.pool", "knn", "knn_graph", "radius", "radius_graph")
def _neighbours(*args: Any, **kwargs: Any) -> Any:
    return _edges()


@replaces("torch_geometric.nn.pool", "fps")
def _farthest_points(*args: Any, **kwargs: Any) -> Any:
    return torch.empty(plumbing.count("points"), dtype=torch.long)


@replaces("torch_geometric.nn.conv.message_passing", "MessagePassing._index_select")
def _at_ends(self: Any, src: Any, index: Any) -> Any:
    return src.index_select(self.node_dim, index)


@replaces("torch_geometric.utils._scatter", "scatter")
@replaces("torch_geometric.utils.scatter", "scatter")
def _scatter(src: Any, index: Any, dim: Any = 0, dim_size: Any = None, reduce: Any = "sum") -> Any:
    """Each reduction has its own kernel, and all have one shape."""
    if dim_size is None:
        dim_size = plumbing.count("groups", index)
    sizes = list(src.shape)
    sizes[dim] = dim_size
    return src.new_empty(sizes).index_add(dim, index, src)


@replaces("torch_geometric.utils.num_nodes", "maybe_num_nodes")
def _node_count(edge_index: Any, num_nodes: Any = None) -> Any:
    return plumbing.count("nodes", edge_index) if num_nodes is None else num_nodes


@adapts("torch_geometric.nn.aggr.base", "Aggregation.__call__")
def _aggregate(original: Any) -> Any:
    """The real one catches every failure, to see whether it can word it better."""

    def call(
        self: Any,
        x: Any,
        index: Any = None,
        ptr: Any = None,
        dim_size: Any = None,
        dim: Any = -2,
        **kwargs: Any,
    ) -> Any:
        if index is None:
            return original(self, x, index, ptr, dim_size, dim, **kwargs)
        count = plumbing.count("groups", index) if dim_size is None else dim_size
        return nn.Module.__call__(self, x, index=index, ptr=ptr, dim_size=count, dim=dim, **kwargs)

    return call


@adapts("torch_geometric.nn.dense.linear", "Linear")
def _linear(original: Any) -> Any:
    """It is torch's, but for its first weights, and for taking -1 to mean lazy."""

    class Linear(nn.Linear):  # type: ignore[misc]
        _spelling = {"in_features": "in_channels", "out_features": "out_channels"}

        def __init__(
            self, in_channels: Any, out_channels: Any, bias: Any = True, *args: Any, **kwargs: Any
        ) -> None:
            self._waiting = _is_surely(in_channels <= 0)
            super().__init__(0 if self._waiting else in_channels, out_channels, bias)
            self.in_channels, self.out_channels = in_channels, out_channels

        def forward(self, x: Any) -> Any:
            if self._waiting:
                self._waiting, self.in_channels = False, x.size(-1)
                super().__init__(self.in_channels, self.out_channels, self.bias is not None)
            return super().forward(x)

    return Linear


# Layers by name. The real lookups read every class of a package.


def _resolved(package: str, suffix: str, query: Any, args: Any, kwargs: Any) -> Any:
    if not native.is_known(query) or not isinstance(query, str):
        return query
    module = native.import_module(package)
    wanted = query.lower().replace("_", "").replace("-", "").replace(" ", "")
    for name in _ACTIVATIONS.split() if module is nn else module.__all__:
        if name.lower() in (wanted, wanted + suffix):
            return getattr(module, name)(*args, **kwargs)
    return native.unknown(f"{query} is not found in {package}", object)


_ACTIVATIONS = "ReLU ReLU6 LeakyReLU PReLU ELU CELU SELU GELU SiLU Mish Sigmoid Softplus Tanh"


@replaces("torch_geometric.nn.resolver", "activation_resolver")
def _activation(query: Any = "relu", *args: Any, **kwargs: Any) -> Any:
    return _resolved("torch.nn", "", query, args, kwargs)


@replaces("torch_geometric.nn.resolver", "normalization_resolver")
def _normalization(query: Any, *args: Any, **kwargs: Any) -> Any:
    return _resolved("torch_geometric.nn.norm", "norm", query, args, kwargs)


@replaces("torch_geometric.nn.resolver", "aggregation_resolver")
def _aggregation(query: Any, *args: Any, **kwargs: Any) -> Any:
    if isinstance(query, list | tuple):
        query, args = "multi", (query, *args)
    query = "sum" if query == "add" else query
    return _resolved("torch_geometric.nn.aggr", "aggregation", query, args, kwargs)


# Batches


@replaces("torch_geometric.data.data", "BaseData.to", "BaseData.cpu", "BaseData.cuda")
def _moved(self: Any, *args: Any, **kwargs: Any) -> Any:
    return self


@functools.cache
def _batch_class(of: Any) -> Any:
    return of if issubclass(of, Batch) else type(f"{of.__name__}Batch", (Batch, of), {})


def _data_class() -> Any:
    return native.import_module("torch_geometric.data").Data


@replaces("torch_geometric.data.batch", "Batch")
class Batch:
    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return object.__new__(_batch_class(_data_class()) if cls is Batch else cls)

    @classmethod
    def from_data_list(
        cls, data_list: Any, follow_batch: Any = None, exclude_keys: Any = None
    ) -> Any:
        return _joined(data_list[0], len(data_list), follow_batch, exclude_keys, False)

    @property
    def num_graphs(self) -> Any:
        return vars(self).get("_num_graphs", native.varies("it is data", int))

    batch_size = num_graphs

    def to_data_list(self) -> Any:
        return native.unknown("the graphs of a batch are not kept", object)


def _joined(graph: Any, count: Any, follow: Any, exclude: Any, is_typical: bool) -> Any:
    """One graph of `count` like this. If it `is_typical`, all share the sizes that it has fixed."""
    if not native.is_known(graph) or not isinstance(graph, _data_class()):
        return native.unknown("the graphs of a batch are not known", object)
    totals: list[Any] = []

    def total(size: Any, key: str) -> Any:
        if is_typical and native.is_fixed(size == 1) and native.is_fixed(size == 1 << 40):
            return count * size
        for other, found in totals:
            if is_typical and _is_surely(other == size):
                return found
        totals.append((size, plumbing.count("edges" if "edge" in key else "nodes")))
        return totals[-1][1]

    batch = object.__new__(_batch_class(graph.__class__))
    _data_class().__init__(batch)
    vars(batch)["_num_graphs"] = count
    for key, value in graph.to_dict().items():
        if key in (exclude or ()) or key == "num_nodes":
            continue
        if native.is_known(value) and isinstance(value, int | float):
            value = torch.tensor(value)
        if not native.is_known(value) or not torch.is_tensor(value):
            batch[key] = native.unknown(f"the batch's {key} is not known", object)
            continue
        axis = graph.__cat_dim__(key, value, None)
        if axis is None or value.dim() == 0:
            value, axis = value.unsqueeze(0), 0
        sizes = list(value.shape)
        sizes[axis] = total(sizes[axis], key)
        batch[key] = value.new_empty(sizes)
        if key in (follow or ()):
            batch[f"{key}_batch"] = torch.empty(sizes[axis], dtype=torch.long)
    if "num_nodes" in graph:
        batch.num_nodes = total(graph.num_nodes, "")
    if "batch" not in graph and batch.num_nodes is not None:
        batch.batch = torch.empty(batch.num_nodes, dtype=torch.long)
        batch.ptr = torch.empty(count + 1, dtype=torch.long)
    return batch


@adapts("torch_geometric.loader.dataloader", "Collater.__call__")
def _collate(original: Any) -> Any:
    def collate(self: Any, batch: Any) -> Any:
        sample = batch[0]
        if native.is_known(sample) and not hasattr(type(sample), "__cat_dim__"):
            return original(self, batch)
        is_typical = native.is_known(sample)
        if not is_typical and native.is_known(self.dataset) and isinstance(self.dataset, list):
            sample = self.dataset[0]
        return _joined(sample, len(batch), self.follow_batch, self.exclude_keys, is_typical)

    return collate


@replaces("torch_geometric.loader.dense_data_loader", "collate_fn")
def _stacked(data_list: Any) -> Any:
    if not native.is_known(data_list[0]):
        return native.unknown("the graphs of a batch are not known", object)
    return Batch(**native.batches.collate(data_list[0].to_dict(), len(data_list), False))


@adapts("torch_geometric.loader.*", "LinkNeighborLoader", "*NeighborSampler", "HGTLoader")
@adapts("torch_geometric.loader.*", "Cluster*", "GraphSAINT*", "ShaDow*", "RandomNodeLoader")
def _sampler(original: Any) -> Any:
    if not isinstance(original, type):
        return original
    return native.unknown("sampling from a graph is not followed", object)


@replaces("torch_geometric.loader.neighbor_loader", "NeighborLoader")
class _Neighbourhoods:
    __lacks__ = "*"

    def __init__(self, data: Any, *args: Any, transform: Any = None, **options: Any) -> None:
        self.data, self.transform = data, transform

    def __len__(self) -> Any:
        return native.unknown("the number of batches is not followed", int)

    def __iter__(self) -> Any:
        part = native.batches.once(self, self._part)
        return iter(native.any_number_of(part, "the number of batches is not known"))

    def _part(self) -> Any:
        whole, seeds = self.data, plumbing.count("seeds")
        if not native.is_known(whole) or not isinstance(whole, _data_class()):
            return native.unknown("the graph is not known", object)
        nodes, edge_index = seeds + plumbing.count("neighbours") - 1, _edges()
        parts = {"n_id": torch.empty(nodes, dtype=torch.long), "batch_size": seeds}
        for key, value in whole.to_dict().items():
            parts[key] = native.unknown(f"the sample's {key} is not known", object)
            is_tensor = native.is_known(value) and torch.is_tensor(value) and value.dim() > 0
            if is_tensor and "edge" not in key and _is_surely(len(value) == whole.num_nodes):
                parts[key] = value.new_empty(nodes, *value.shape[1:])
        part = _data_class()(**{**parts, "edge_index": edge_index, "num_nodes": nodes})
        return part if self.transform is None else self.transform(part)


@replaces("torch_geometric.transforms.to_sparse_tensor", "ToSparseTensor.forward")
def _made_sparse(self: Any, data: Any) -> Any:
    data.adj_t = native.unknown("a sparse tensor is not modelled", object)
    return data


@replaces("torch_geometric.transforms.to_dense", "ToDense.forward")
def _padded(self: Any, data: Any) -> Any:
    """The real one goes through a sparse tensor."""
    if not native.is_known(data):
        return native.unknown("the graph is not known", object)
    nodes, weights = data.num_nodes, data.edge_attr
    room = nodes if self.num_nodes is None else self.num_nodes
    data.adj = torch.empty(room, room, *(() if weights is None else weights.shape[1:]))
    data.mask = torch.empty(room, dtype=torch.bool)
    data.edge_index = data.edge_attr = None
    for key in ("x", "pos", "y"):
        value = getattr(data, key)
        if torch.is_tensor(value) and (key != "y" or _is_surely(len(value) == nodes)):
            data[key] = value.new_empty(room, *value.shape[1:])
    return data


# Stored data


@adapts("torch_geometric.datasets.*", "[A-Z]*")
def _standard(original: Any) -> Any:
    base = native.import_module("torch_geometric.data").Dataset
    if not isinstance(original, type) or not issubclass(original, base):
        return original
    parameters = list(inspect.signature(original).parameters)
    return type(original.__name__, (StandardGraphs,), {"_parameters": parameters})


@replaces("torch_geometric.data.in_memory_dataset", "InMemoryDataset.get")
def _stored(self: Any, idx: Any) -> Any:
    return native.in_file("a data set's files are not read", object)


@replaces("torch_geometric.data.in_memory_dataset", "InMemoryDataset.len", "*.num_classes")
@replaces("torch_geometric.data.dataset", "Dataset.num_classes")
def _stored_count(self: Any) -> Any:
    return native.in_file("a data set's files are not read", int)


@replaces("torch_geometric.data.in_memory_dataset", "InMemoryDataset.load")
def _load(self: Any, *args: Any, **kwargs: Any) -> None:
    self._data = self.slices = native.in_file("a data set's files are not read", object)

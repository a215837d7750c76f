"""PyTorch Geometric: generated code, lookups by name, scattering, batches and stored data.

The layers, `propagate`, `Data` and the transforms are read.
"""

import copy
import functools
import inspect
import re
from typing import Any

from ...intrinsics import native, nn, plumbing, torch
from .common import adapts, gives, itself, replaces
from .graph_batches import (
    Collated,
    Samples,
    any_edges,
    data_class,
    is_graph,
    is_surely,
    join,
    sampled,
)
from .graph_datasets import StandardGraphs

# What is installed, and how the program is run


@gives("torch_geometric.typing", "WITH_*")
def _is_installed(name: str) -> bool:
    """PyTorch is recent. Kernels that only save time are absent, and those for points are here."""
    needed = ("FPS", "GRACLUS", "GRID_CLUSTER", "KNN", "NEAREST", "RADIUS", "TORCH_CLUSTER")
    return name.startswith("WITH_PT") or name[5:] in needed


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
@replaces("torch_geometric.data.dataset", "Dataset._download")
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


def _as_taken(name: str, value: Any) -> Any:
    """Any kind of adjacency gives the same shapes, and so does a pair of features."""
    if native.is_known(value) or name not in ("x", "edge_index"):
        return value
    if name == "edge_index":
        return any_edges()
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


@replaces("torch_geometric.utils.*negative_sampling", "negative_sampling", "batched_*")
@replaces("torch_geometric.nn.pool", "knn", "knn_graph", "radius", "radius_graph")
def _neighbours(*args: Any, **kwargs: Any) -> Any:
    return any_edges()


@adapts("torch_geometric.nn.pool.*", "TopKPooling.forward", "SAGPooling.forward")
def _keeping_each_graph(original: Any) -> Any:
    def forward(
        self: Any,
        x: Any,
        edge_index: Any,
        edge_attr: Any = None,
        batch: Any = None,
        attn: Any = None,
    ) -> Any:
        x, edge_index = _as_taken("x", x), _as_taken("edge_index", edge_index)
        result = original(self, x, edge_index, edge_attr, batch, attn)
        graphs = 1 if batch is None else plumbing.count("groups", batch)
        plumbing.note_count("groups", result[3], graphs)
        return result

    return forward


@replaces("torch_geometric.nn.to_hetero*", "to_hetero", "to_hetero_with_bases")
def _rewritten(*args: Any, **kwargs: Any) -> Any:
    return native.unknown("a model that torch.fx rewrites is not followed", object)


@replaces("torch_geometric.nn.pool", "fps")
def _farthest_points(*args: Any, **kwargs: Any) -> Any:
    return torch.empty(plumbing.count("points"), dtype=torch.long)


@replaces("torch_geometric.nn.conv.message_passing", "MessagePassing._index_select")
def _at_ends(self: Any, src: Any, index: Any) -> Any:
    return src.index_select(self.node_dim, index)


@replaces("torch_geometric.nn.conv.message_passing", "*._lift", "*.__lift__")
def _lifted(self: Any, src: Any, edge_index: Any, dim: Any) -> Any:
    """In older versions it catches every failure, to see whether it can word it better."""
    return _at_ends(self, src, edge_index[dim])


@replaces("torch_geometric.nn.sequential", "Sequential")
class _Sequential(nn.Module):  # type: ignore[misc]
    """The real one generates its `forward`."""

    def __init__(self, input_args: str, modules: Any) -> None:
        super().__init__()
        self._inputs, self._steps = _names(input_args.partition("->")[0]), []
        if not isinstance(modules, dict):
            modules = {f"module_{at}": each for at, each in enumerate(modules)}
        results = self._inputs
        for name, entry in modules.items():
            is_listed = native.is_known(entry) and isinstance(entry, tuple | list)
            module, *header = entry if is_listed else (entry,)
            taken, results = map(_names, header[0].split("->")) if header else (results, results)
            setattr(self, name, module)
            self._steps.append((name, taken, results))

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, idx: Any) -> Any:
        return getattr(self, self._steps[idx][0])

    def reset_parameters(self) -> None:
        pass

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        values = dict(zip(self._inputs, args, strict=False), **kwargs)
        for name, taken, results in self._steps:
            made = getattr(self, name)(*[values[each] for each in taken])
            for at, each in enumerate(results):
                values[each] = made if len(results) == 1 else made[at]
        return made


def _names(header: str) -> list[str]:
    """Without their types, whose brackets may hold commas."""
    return [each.partition(":")[0].strip() for each in re.sub(r"\[[^:]*\]", "", header).split(",")]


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
            self._waiting = is_surely(in_channels <= 0)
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


@replaces("torch_geometric.data.batch", "Batch")
class Batch:
    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return object.__new__(_batch_class(data_class()) if cls is Batch else cls)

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
    if not is_graph(graph) or type(graph).__name__ == "TemporalData":
        return native.unknown("the graphs of a batch are not known", object)
    batch = object.__new__(_batch_class(graph.__class__))
    library = native.import_module("torch_geometric.data")
    (library.Data if isinstance(graph, library.Data) else library.HeteroData).__init__(batch)
    vars(batch)["_num_graphs"] = count
    join(graph, batch, count, follow or (), exclude or (), is_typical)
    return batch


@adapts("torch_geometric.loader.dataloader", "Collater.__call__")
def _collate(original: Any) -> Any:
    def collate(self: Any, batch: Any) -> Any:
        sample = batch[0]
        if native.is_known(sample) and not is_graph(sample):
            return original(self, batch)
        is_typical = native.is_known(sample)
        dataset = getattr(self, "dataset", None)
        if not is_typical and native.is_known(dataset) and dataset is not None:
            sample = dataset[0]
            if not native.is_known(sample) and hasattr(dataset, "_processed"):
                sample = dataset.get(0) if dataset.transform is None else sample
        return _joined(sample, len(batch), self.follow_batch, self.exclude_keys, is_typical)

    return collate


@replaces("torch_geometric.loader.dense_data_loader", "collate_fn")
def _stacked(data_list: Any) -> Any:
    if not native.is_known(data_list[0]):
        return native.unknown("the graphs of a batch are not known", object)
    return Batch(**native.batches.collate(data_list[0].to_dict(), len(data_list), False))


@adapts("torch_geometric.loader.*", "*NeighborSampler", "HGTLoader", "ShaDow*")
def _sampler(original: Any) -> Any:
    if not isinstance(original, type):
        return original
    return native.unknown("sampling from a graph is not followed", object)


@replaces("torch_geometric.loader.neighbor_loader", "NeighborLoader")
class _Neighbourhoods(Samples):
    def _part(self) -> Any:
        seeds = plumbing.count("seeds")
        part = sampled(self.data, seeds + plumbing.count("neighbours") - 1)
        if native.is_known(part):
            part.n_id, part.batch_size = torch.empty(part.num_nodes, dtype=torch.long), seeds
        return part


@replaces("torch_geometric.loader.link_neighbor_loader", "LinkNeighborLoader")
class _AroundLinks(Samples):
    def _part(self) -> Any:
        options = self._options
        if options.get("neg_sampling") is not None:
            return native.unknown("this way of sampling links is not followed", object)
        part, links = super()._part(), any_edges()
        if native.is_known(part):
            part.n_id, part.edge_label_index = torch.empty(part.num_nodes, dtype=torch.long), links
            part.edge_label = native.unknown("the sample's edge_label is not known", object)
            if options.get("neg_sampling_ratio") and options.get("edge_label") is None:
                part.edge_label = torch.empty(links.size(1))
        return part


@replaces("torch_geometric.loader.graph_saint", "GraphSAINT*")
class _Weighted(Samples):
    def _part(self) -> Any:
        part = super()._part()
        if native.is_known(part):
            part.node_norm, part.edge_norm = (
                torch.empty(part.num_nodes),
                torch.empty(part.num_edges),
            )
        return part


@replaces("torch_geometric.loader.*", "ClusterData", "RandomNodeLoader")
class _Parts(Samples):
    def __getitem__(self, index: Any) -> Any:
        return self._part()


@replaces("torch_geometric.loader.cluster", "ClusterLoader")
def _of_clusters(cluster_data: Any, *args: Any, **kwargs: Any) -> Any:
    return Samples(cluster_data.data)


@adapts("torch_geometric.transforms.random_link_split", "RandomLinkSplit.forward")
def _split_links(original: Any) -> Any:
    """The real one takes shares of the number of edges, which have no formula."""

    def part(self: Any, whole: Any) -> Any:
        graph = copy.copy(whole)
        for key in graph.to_dict():
            if "edge" in key:
                graph[key] = native.unknown(f"the split's {key} is not known", object)
        graph.edge_index = any_edges()
        for key in (f"pos_{self.key}", f"neg_{self.key}") if self.split_labels else (self.key,):
            graph[f"{key}_index"] = links = any_edges()
            graph[key] = torch.empty(links.size(1))
        return graph

    def forward(self: Any, data: Any) -> Any:
        if not native.is_known(data):
            return data, data, data
        if not isinstance(data, data_class()) or self.key in data:
            return original(self, data)
        return part(self, data), part(self, data), part(self, data)

    return forward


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
        if torch.is_tensor(value) and (key != "y" or is_surely(len(value) == nodes)):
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


# The user's own data set holds the graphs that its `process` makes.

_COLLATED: list[Collated] = []


@replaces("torch_geometric.data.dataset", "Dataset._process")
def _process(self: Any) -> None:
    """Files that are here already may hold other graphs."""
    before, paths = len(_COLLATED), self.processed_paths
    is_stored = native.is_known(paths) and any(is_surely(native.files.exists(e)) for e in paths)
    if hasattr(type(self), "collate") and not is_stored:
        self.process()
    vars(self)["_processed"] = _COLLATED[-1] if is_surely(len(_COLLATED) == before + 1) else None


@replaces("torch_geometric.data.in_memory_dataset", "InMemoryDataset.collate")
def _collated(data_list: Any) -> Any:
    _COLLATED.append(Collated(data_list))
    return _COLLATED[-1], _in_files(object)


@replaces("torch_geometric.data.in_memory_dataset", "InMemoryDataset.save")
def _save(cls: Any, data_list: Any, *args: Any, **kwargs: Any) -> None:
    cls.collate(data_list)


@replaces("torch_geometric.data.in_memory_dataset", "InMemoryDataset.load")
def _load(self: Any, *args: Any, **kwargs: Any) -> None:
    self.data = self.slices = _in_files(object)


@adapts("torch_geometric.data.in_memory_dataset", "InMemoryDataset")
def _in_memory(original: Any) -> Any:
    def store(self: Any, value: Any) -> None:
        processed = vars(self).get("_processed")
        self._data = value if native.is_known(value) or processed is None else processed

    original.data = property(lambda self: self._data, store)
    return original


def _in_files(of: Any) -> Any:
    return native.in_file("a data set's files are not read", of)


def _graphs(dataset: Any) -> Any:
    held = dataset._data
    return held.graphs if native.is_known(held) and type(held) is Collated else _in_files(object)


@replaces("torch_geometric.data.in_memory_dataset", "InMemoryDataset.get")
def _stored(self: Any, idx: Any) -> Any:
    return copy.copy(_graphs(self)[idx])


@replaces("torch_geometric.data.in_memory_dataset", "InMemoryDataset.len")
def _stored_count(self: Any) -> Any:
    return len(_graphs(self))


@replaces("torch_geometric.data.dataset", "Dataset.shuffle")
def _shuffled(self: Any, return_perm: Any = False) -> Any:
    """Any graph may now be at any place."""
    dataset = copy.copy(self)
    dataset._indices = [native.place_below(self.len())] * len(self)
    return (dataset, torch.randperm(len(self))) if return_perm else dataset


@replaces("torch_geometric.data.*dataset", "*.num_classes")
def _class_count(self: Any) -> Any:
    return _in_files(int)

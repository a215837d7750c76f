"""PyTorch Geometric's standard data sets: what a graph of each holds."""

import copy
from typing import Any

from ...data.polyfills.data import Dataset
from ...intrinsics import native, plumbing, torch

# Features of a node and classes, by the class and the name in lower case.
_ONE_GRAPH: dict[str, Any] = {
    "Planetoid": {"cora": (1433, 7), "citeseer": (3703, 6), "pubmed": (500, 3)},
    "Amazon": {"computers": (767, 10), "photo": (745, 8)},
    "Coauthor": {"cs": (6805, 15), "physics": (8415, 5)},
    "CitationFull": {"cora_ml": (2879, 7), "dblp": (1639, 4)},
    "Actor": {"": (932, 5)},
    "WebKB": dict.fromkeys(("cornell", "texas", "wisconsin"), (1703, 5)),
    "Flickr": {"": (500, 7)},
    "KarateClub": {"": (34, 4)},
    "Reddit": {"": (602, 41)},
}
_MANY_GRAPHS: dict[str, Any] = {
    "TUDataset": {
        "mutag": (7, 2),
        "enzymes": (3, 6),
        "proteins": (3, 2),
        "collab": (0, 3),
        "imdb-binary": (0, 2),
        "reddit-binary": (0, 2),
    },
    "MNISTSuperpixels": {"": (1, 10)},
    "MoleculeNet": {
        **dict.fromkeys(("esol", "freesolv", "lipo", "hiv", "bace", "bbbp"), (9, 1)),
        "tox21": (9, 12),
        "sider": (9, 27),
        "clintox": (9, 2),
    },
    "ZINC": {"": (1, None)},
    "PPI": {"": (50, 121)},
    "QM9": {"": (11, 19)},
}


def _in_files(of: Any = int) -> Any:
    return native.in_file("a data set's files are not read", of)


class StandardGraphs(Dataset):
    _parameters: Any  # the names of the real constructor's

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        given = dict(zip(self._parameters, args, strict=False), **kwargs)
        self.transform, self.pre_transform = given.get("transform"), given.get("pre_transform")
        self.name = name = given.get("name", "")
        self._family = family = type(self).__name__ if "_parameters" in vars(type(self)) else ""
        table = _ONE_GRAPH.get(family) or _MANY_GRAPHS.get(family) or {}
        features, classes = table.get(name.lower() if native.is_known(name) else "", (None, None))
        is_plain = given.get("use_node_attr", False) is False and not given.get("from_smiles")
        is_tabled = features is not None and is_plain
        self._features = features if is_tabled else _in_files()
        self._classes = _in_files() if classes is None else classes
        self._length = 1 if family in _ONE_GRAPH else _in_files()
        self._split = given.get("split")
        self._graph = self._stored()
        if self.pre_transform is not None:
            self._graph = self.pre_transform(self._graph)

    def _stored(self) -> Any:
        family = self._family
        if family not in _ONE_GRAPH and family not in _MANY_GRAPHS:
            return _in_files(object)
        nodes, edges = plumbing.count("nodes"), plumbing.count("edges")
        parts = {"edge_index": torch.empty(2, edges, dtype=torch.long)}
        if native.is_known(self._features) and self._features == 0:
            parts["num_nodes"] = nodes
        else:
            parts["x"] = torch.empty(nodes, self._features)
        parts["y"] = torch.empty(nodes if family in _ONE_GRAPH else 1, dtype=torch.long)
        if family in ("Planetoid", "Flickr", "KarateClub", "Reddit", "Actor", "WebKB"):
            for name in ("train_mask", "val_mask", "test_mask"):
                parts[name] = torch.empty(nodes, dtype=torch.bool)
                if self._split == "geom-gcn" or family in ("Actor", "WebKB"):  # ten splits
                    parts[name] = torch.empty(nodes, 10, dtype=torch.bool)
        if family in ("PPI", "QM9"):
            parts["y"] = torch.empty(nodes if family == "PPI" else 1, self._classes)
        if family == "QM9":
            parts["pos"], parts["edge_attr"] = torch.empty(nodes, 3), torch.empty(edges, 4)
            parts["z"] = torch.empty(nodes, dtype=torch.long)
        if family in ("MoleculeNet", "ZINC") and not native.is_known(self._features):
            return _in_files(object)
        if family in ("MoleculeNet", "ZINC"):
            is_zinc, parts["x"] = family == "ZINC", parts["x"].long()
            parts["edge_attr"] = torch.empty((edges,) if is_zinc else (edges, 3), dtype=torch.long)
            parts["y"] = torch.empty((1,) if is_zinc else (1, self._classes))
        if family in ("MoleculeNet", "QM9"):
            parts["smiles"] = _in_files(str)
        if family == "MNISTSuperpixels":
            parts["pos"] = torch.empty(nodes, 2)
        if family == "TUDataset" and self.name == "MUTAG":
            parts["edge_attr"] = torch.empty(edges, 4)
        elif family == "TUDataset" and not native.is_known(self._features):
            parts["edge_attr"] = _in_files(object)
        return native.import_module("torch_geometric.data").Data(**parts)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("data", "_data"):
            _Store(self).x = value
        else:
            self.__dict__[name] = value

    def __len__(self) -> Any:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        is_number = isinstance(index, int)
        if not native.is_fixed(is_number):
            return _in_files(object)
        if not is_number and not (torch.is_tensor(index) and index.dim() == 0):
            part = copy.copy(self)
            part._length = _in_files()
            return part
        graph = copy.copy(self._graph)
        return graph if self.transform is None else self.transform(graph)

    index_select = __getitem__

    def __iter__(self) -> Any:
        return iter(native.any_number_of(self[0], "the number of batches is not known"))

    def shuffle(self, return_perm: Any = False) -> Any:
        return (self, torch.randperm(len(self))) if return_perm else self

    def to(self, device: Any) -> Any:
        return self

    @property
    def num_node_features(self) -> Any:
        graph = self[0]
        graph = graph[0] if native.is_known(graph) and isinstance(graph, tuple) else graph
        return graph.num_node_features if native.is_known(graph) else self._features

    num_features = num_node_features

    @property
    def num_edge_features(self) -> Any:
        return self[0].num_edge_features

    @property
    def num_classes(self) -> Any:
        """Of targets that are numbers, it counts those that differ."""
        return _in_files() if self._family == "MoleculeNet" else self._classes

    def __getattr__(self, name: str) -> Any:
        return _Store(self) if name in ("data", "_data") else _in_files(object)


class _Store:
    """All the graphs as one, through which a script may change each of them."""

    def __init__(self, dataset: Any) -> None:
        self.__dict__["_dataset"] = dataset

    def __getattr__(self, name: str) -> Any:
        return _in_files(object)

    def __setattr__(self, name: str, value: Any) -> None:
        dataset = self._dataset
        dataset._graph = _in_files(object)
        dataset._features, dataset._classes = _in_files(), _in_files()

    __getitem__, __setitem__ = __getattr__, __setattr__

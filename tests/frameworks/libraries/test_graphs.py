"""A small package with the plumbing of PyTorch Geometric."""

import pytest

from tests.support.cli import run, write

FILES = {
    "__init__.py": "",
    "typing.py": "import torch\nWITH_PT20 = probe()\nWITH_PYG_LIB = probe()",
    "data/__init__.py": """
        from .data import Data, HeteroData
        from .dataset import Dataset
        from .in_memory_dataset import InMemoryDataset
        """,
    "data/dataset.py": """
        class Dataset:
            processed_paths, transform = ["graphs.pt"], None
            def __init__(self): self._process()
            def _process(self): write()
            def __getitem__(self, at): return self.get(at)
        """,
    "data/in_memory_dataset.py": """
        from .dataset import Dataset
        class InMemoryDataset(Dataset):
            def get(self, idx): return separate()
            def load(self, path): read()
            @classmethod
            def save(cls, data_list, path): write()
            @staticmethod
            def collate(data_list): return concatenate()
        """,
    "data/data.py": """
        class Data:
            def __init__(self, **parts): vars(self).update(parts)
            def __setitem__(self, key, value): setattr(self, key, value)
            def __contains__(self, key): return key in vars(self)
            def __cat_dim__(self, key, value, store): return -1 if "index" in key else 0
            def to_dict(self): return dict(vars(self))
            num_nodes = property(lambda self: self.x.size(0))
            num_node_features = property(lambda self: self.x.size(1))
        class NodeStorage(Data): pass
        class Store:
            def to_dict(self): return {}
            def __contains__(self, key): return False
        class HeteroData:
            node_types, edge_types = property(lambda self: list(self.nodes)), []
            def __init__(self): self.nodes, self._global_store = {}, Store()
            def __getitem__(self, kind): return self.nodes.setdefault(kind, NodeStorage())
            def __cat_dim__(self, key, value, store): return 0
        """,
    "datasets/__init__.py": "from .stored import Planetoid, TUDataset",
    "datasets/stored.py": """
        from ..data import Dataset
        class Planetoid(Dataset):
            def __init__(self, root, name, transform=None): download()
        class TUDataset(Dataset):
            def __init__(self, root, name, use_node_attr=False): download()
        """,
    "loader/cluster.py": "class ClusterData: pass\nclass ClusterLoader: pass",
    "nn/sequential.py": "class Sequential: pass",
    "loader/__init__.py": "from .dataloader import DataLoader",
    "loader/dataloader.py": """
        import torch
        class Collater:
            follow_batch = exclude_keys = None
            def __init__(self, dataset): self.dataset = dataset
            def __call__(self, batch): return concatenate(batch)
        def DataLoader(dataset, size):
            return torch.utils.data.DataLoader(dataset, size, collate_fn=Collater(dataset))
        """,
    "nn/__init__.py": "from .dense.linear import Linear\nfrom .scale import Scale",
    "nn/dense/__init__.py": "",
    "nn/dense/linear.py": "class Linear: pass",
    "nn/scale.py": """
        import torch
        class Scale(torch.nn.Module):
            def __init__(self, width):
                super().__init__()
                self.weight = torch.nn.Parameter(torch.empty(1, width))
            def forward(self, x): return x * self.weight
        """,
    "utils/__init__.py": "from ._scatter import scatter",
    "utils/_scatter.py": "def scatter(src, index): return kernel()",
}
START = """
from torch_geometric import typing
from torch_geometric.data import Data, HeteroData, InMemoryDataset
from torch_geometric.datasets import Planetoid, TUDataset
from torch_geometric.loader import DataLoader
from torch_geometric.nn import Linear, Scale
from torch_geometric.loader.cluster import ClusterData, ClusterLoader
from torch_geometric.nn.sequential import Sequential
from torch_geometric.utils import scatter
"""
BATCH = "batch = next(iter(DataLoader(TUDataset('.', 'MUTAG'), 8)))\n"


@pytest.fixture(autouse=True)
def _library(install):
    install({f"torch_geometric/{name}": text for name, text in FILES.items()})


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("y = Planetoid('.', 'Cora')[0].x", 1433),
        ("y = torch.zeros(Planetoid('.', name='PubMed').num_classes)", 3),
        ("y = TUDataset('.', 'ENZYMES').shuffle()[10:][0].x", 3),
        ("y = TUDataset('.', 'ENZYMES', use_node_attr=True)[0].x", None),
        ("y = TUDataset('.', 'Another')[0].x", None),
        ("data = Planetoid('.', 'Cora')\ndata.data.x = load()\ny = data[0].x", None),
        (f"{BATCH}y = batch.edge_attr", 4),
        (f"{BATCH}y = batch.edge_index.t().float()", 2),
        (f"{BATCH}y = batch.x.t()", None),
        (f"{BATCH}y = scatter(batch.x, batch.batch)", 7),
        ("y = next(iter(ClusterLoader(ClusterData(Planetoid('.', 'Cora')[0], 4)))).x", 1433),
        ("y = Linear(-1, 5)(torch.zeros(2, 3))", 5),
        ("lazy = Linear(-1, 5)\nlazy(torch.zeros(3))\ny = lazy(torch.zeros(4))", 4),
        ("y = torch.zeros(2 + typing.WITH_PT20 + 10 * typing.WITH_PYG_LIB)", 3),
    ],
)
def test_widths(width, script, expected):
    assert width(START + script) == expected


def test_a_list_of_graphs_of_several_sizes_is_batched(width):
    graphs = "graphs = [Data(x=torch.rand(n, 6)) for n in (3, 5, 4)]\n"
    assert width(f"{START}{graphs}y = next(iter(DataLoader(graphs, 2))).x") == 6


def test_a_weight_is_traced_to_the_line_that_made_its_layer(check):
    (error,) = check(f"{START}scale = Scale(9)\nscale(torch.zeros(2, 8))\n")
    assert error["line"] - 1 in [each["line"] for each in error["related"]]


def test_an_example_in_the_repository_gets_the_installed_copy():
    script = f"import torch\n{START}torch.nn.Linear(1, 1)(Planetoid('.', 'Cora')[0].x)"
    write({"pyproject.toml": "", "torch_geometric/__init__.py": "", "examples/run.py": script})
    assert run("examples/run.py").status == 1


@pytest.mark.parametrize(("change", "count"), [("", 1), ("graph.train_mask[0] = False", 0)])
def test_a_mask_picks_as_many_rows_each_time_until_it_is_changed(check, change, count):
    script = f"""{START}graph = Planetoid('.', 'Cora')[0]
first = graph.y[graph.train_mask]
{change}
torch.stack([F.pad(first, (0, 1)), graph.y[graph.train_mask]])
"""
    assert len(check(script)) == count


OWN = """
class Own(InMemoryDataset):
    def __init__(self):
        super().__init__()
        self.load("graphs.pt")
    def process(self):
        self.save([Data(x=torch.rand(n, 6)) for n in (3, 5)], "graphs.pt")
own = Own()
"""


@pytest.mark.parametrize(
    ("change", "files", "expected"),
    [("", {}, 6), ("own.data.x = load()", {}, None), ("", {"graphs.pt": ""}, None)],
)
def test_the_users_data_set_holds_what_it_processes(width, change, files, expected):
    write(files)
    assert width(f"{START}{OWN}{change}\ny = own[1].x") == expected


def test_each_kind_of_node_is_batched_by_itself(width):
    script = f"""{START}graph = HeteroData()
graph["user"].x, graph["item"].x = torch.rand(3, 4), torch.rand(2, 9)
batch = next(iter(DataLoader([graph] * 6, 2)))
y = scatter(batch["item"].x, batch["item"].batch)
"""
    assert width(script) == 9


def test_pooling_gives_a_row_for_each_graph(check):
    pooled = "pooled = scatter(batch.x, batch.batch)\n"
    assert check(f"{START}{BATCH}{pooled}torch.stack([pooled[:, 0], batch.y])") == []
    assert len(check(f"{START}{BATCH}{pooled}torch.stack([pooled[:, 0], batch.ptr])")) == 1


def test_a_sequence_passes_values_by_name(width):
    steps = """[
    (nn.Linear(3, 4), "a -> c"),
    nn.ReLU(),
    (lambda *both: torch.cat(both), "c, b -> d"),
]"""
    model = f"Sequential('a: Tuple[int, int], b', {steps})"
    assert width(f"{START}y = {model}(torch.zeros(3), torch.zeros(5))") == 9

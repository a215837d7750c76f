"""Following a program, with no flags. Each script is wrong with its first value, and sound with its second."""

# ruff: noqa: E501
# A script stays on one line of its table.

import json

import pytest

from tests.support.cli import found, run, write

MNIST = """
from torch.utils.data import DataLoader, Dataset, TensorDataset, random_split
from torchvision import datasets, transforms as T
"""
USE = "\nnn.Linear(4, 2)(torch.ones(1, size))"
SCRIPTS = {
    "argparse": ("import argparse\np = argparse.ArgumentParser()\np.add_argument('-s', '--size', type=int, default={})\nsize = p.parse_args().size" + USE, 5, 4),
    "absl": ("from absl import app, flags\nflags.DEFINE_integer('size', {}, '')\ndef main(argv):\n  nn.Linear(4, 2)(torch.ones(flags.FLAGS.size))\napp.run(main)", 5, 4),
    "click": ("import click\n@click.command()\n@click.option('--in-size', default={})\ndef main(in_size): nn.Linear(4, 2)(torch.ones(in_size))\nmain()", 5, 4),
    "fire": ("import fire\ndef main(size={}): nn.Linear(4, 2)(torch.ones(size))\nfire.Fire(main)", 5, 4),
    "dataclass": ("import dataclasses\n@dataclasses.dataclass\nclass Config:\n  size: int = {}\nsize = Config().size" + USE, 5, 4),
    "json": ("import json, os\nsize = json.load(open(os.path.join(os.path.dirname(__file__), 's.json')))['{}']" + USE, "bad", "good"),
    "yaml": ("import yaml, pathlib\nsize = yaml.safe_load(pathlib.Path('s.yaml').read_text())['{}']" + USE, "bad", "good"),
    "toml": ("import tomllib\nwith open('s.toml', 'rb') as f: size = tomllib.load(f)['{}']" + USE, "bad", "good"),
    "hydra": ("import hydra\n@hydra.main(config_path='.', config_name='s')\ndef main(cfg): nn.Linear(4, 2)(torch.ones(cfg.{}))\nmain()", "bad", "good"),
    "standard data": (MNIST + "net = nn.Conv2d({}, 4, 3)\nfor x, y in DataLoader(datasets.MNIST('.', transform=T.ToTensor()), 64): net(x)", 3, 1),
    "normalize": (MNIST + "datasets.MNIST('.', transform=T.Compose([T.ToTensor(), T.Normalize([0.5] * {0}, [1] * {0})]))[0]", 3, 1),
    "image folder": (MNIST + "data = datasets.ImageFolder('.', T.Compose([T.Resize(9), T.CenterCrop(8), T.ToTensor()]))\npart, _ = random_split(data, [0.8, 0.2])\nx, _ = next(iter(DataLoader(part, 4)))\nnn.Linear({}, 2)(x.flatten(1))", 243, 192),
    "own data set": (MNIST + "from PIL import Image\nclass Photos(Dataset):\n  def __len__(self): return 10\n  def __getitem__(self, i): return {{'x': T.ToTensor()(Image.open('a').convert('L').resize((6, 4)))}}\nfor batch in DataLoader(Photos(), 4): nn.Linear({}, 2)(batch['x'])", 4, 6),
    "first batch": (MNIST + "rnn = nn.GRU(3, 5, batch_first=True)\nfor x, in DataLoader(TensorDataset(torch.ones(50, 7, 3)), 16): rnn(x, torch.zeros(1, {}, 5))", 32, 16),
    "tqdm": (MNIST + "from tqdm.auto import tqdm\nfor i, (x,) in enumerate(tqdm(DataLoader(TensorDataset(torch.ones(9, {})), 2))): nn.Linear(4, 2)(x)", 5, 4),
    "sklearn": ("from sklearn.datasets import load_iris\nfrom sklearn.model_selection import train_test_split\na, b, c, d = train_test_split(*load_iris(return_X_y=True))\nnn.Linear({}, 3)(torch.FloatTensor(a))", 5, 4),
    "perhaps parallel": ("net = nn.Sequential(nn.Linear(4, 2))\nif torch.cuda.is_available(): net = nn.DataParallel(net)\nnet(torch.ones({}))", 5, 4),
    "perhaps parallel, unwrapped": ("net = nn.Linear(4, 2)\nif torch.cuda.is_available(): net = nn.DataParallel(net).module\nnet(torch.ones({}))", 5, 4),
    "either tensor type": ("make = torch.cuda.FloatTensor if torch.cuda.is_available() else torch.FloatTensor\nnn.Linear(4, 2)(make(3, {}))", 5, 4),
    "list of unknown length": ("rows = []\nfor _ in open('a'): rows.append(np.zeros({}))\nnn.Linear(4, 2)(torch.tensor(np.array(rows)).float())", 5, 4),
    "stack of unknown length": ("rows = []\nfor _ in open('a'): rows.append(torch.ones(3, {}))\nnn.Linear(4, 2)(torch.stack(rows, 1))", 5, 4),
    "list as data set": (MNIST + "for x, y in DataLoader([(torch.ones({}), i) for i in range(9)], 2): nn.Linear(4, 2)(x)", 5, 4),
    "distribution": ("nn.Linear(4, 2)(torch.distributions.Normal(torch.ones(3, {}), 1).rsample())", 5, 4),
    "normal": ("nn.Linear(4, 2)(torch.normal(0, 1, size=(3, {})))", 5, 4),
    "item size": ("size = torch.{}.itemsize" + USE, "int64", "float32"),
    "gradient": ("x = torch.ones({})\nnn.Linear(4, 2)(torch.autograd.grad(x.sum(), x)[0])", 5, 4),
    "closure": ("torch.optim.LBFGS([]).step(lambda: nn.Linear(4, 2)(torch.ones({})))", 5, 4),
    "spawn": ("torch.multiprocessing.spawn(lambda rank, n: nn.Linear(4, 2)(torch.ones(n)), args=({},))", 5, 4),
    "opencv": ("import cv2\nnn.Linear(4, 2)(torch.Tensor(cv2.resize(cv2.imread('a', 0), ({}, 9))))", 5, 4),
    "image as array": ("from PIL import Image\nnn.Linear(4, 2)(torch.Tensor(np.array(Image.new('{}', (8, 8)))))", "RGB", "RGBA"),
    "image function": ("from PIL import Image\nimport torchvision.transforms.functional as TF\nnn.Linear(4, 2)(TF.to_tensor(Image.new('L', ({}, 8))))", 5, 4),
    "folds": ("from sklearn.model_selection import KFold\nx = np.ones((20, {}))\nfor a, b in KFold(2).split(x): nn.Linear(4, 2)(torch.Tensor(x[a]))", 5, 4),
    "assigned shape": ("a = np.zeros(20)\na.shape = (-1, {})\nnn.Linear(4, 2)(torch.Tensor(a))", 5, 4),
    "uncalled skip connection": ("class Net(nn.Module):\n  def __init__(self):\n    super().__init__()\n    self.a, self.b = nn.Conv2d(3, 8, 1), nn.Conv2d({}, 2, 1)\n  def forward(self, x):\n    y = self.a(x)\n    return self.b(torch.cat([y, y], dim=1))", 12, 16),
    "generator": ("nn.Linear(4, 2)(torch.Tensor(np.random.default_rng(0).normal(size=(3, {}))))", 5, 4),
    "columns": ("nn.Linear(4, 2)(torch.Tensor(np.c_[np.ones(3), np.ones((3, {}))]))", 4, 3),
    "norm": ("nn.Linear(4, 2)(torch.Tensor(np.linalg.norm(np.ones((5, 4)), axis={})))", 1, 0),
    "table": ("import pandas as pd\nnn.Linear({}, 2)(torch.Tensor(pd.read_csv('a')[['a', 'b']].values))", 3, 2),
    "table of arrays": ("import pandas as pd\nt = pd.DataFrame(np.ones((9, 3)), columns=['a', 'b', 'y'])\nnn.Linear({}, 2)(torch.Tensor(t.drop('y', axis=1).values))", 3, 2),
    "windows": (MNIST + "class Windows(Dataset):\n  def __len__(self): return 50\n  def __getitem__(self, i): return torch.ones(99)[i : i + {}]\nfor x in DataLoader(Windows(), 8): nn.Linear(4, 2)(x)", 5, 4),
    "drawn windows": ("data = torch.ones(999)\nnn.Linear(4, 2)(torch.stack([data[i + 1 : i + {} + 1] for i in torch.randint(900, (3,))]))", 5, 4),
    "doubles": ("nn.Linear(4, 2)(torch.from_numpy(np.zeros((3, 4))){})", "", ".float()"),
    "labels": ("F.cross_entropy(torch.ones(8, 3), torch.zeros({}).long())", "8, 1", 8),
    "torchinfo": ("from torchinfo import summary\nsummary(nn.Linear(4, 2), (1, {}))", 5, 4),
    "torchsummary": ("from torchsummary import summary\nsummary(nn.Conv1d(4, 2, 1), ({}, 9))", 5, 4),
    "lightning": (MNIST + "import pytorch_lightning as pl\nclass Net(pl.LightningModule):\n  def __init__(self, size):\n    super().__init__()\n    self.save_hyperparameters()\n    self.fc = nn.Linear(self.hparams.size, 2)\n  def training_step(self, batch, i): self.log('a', self.fc(batch[0]))\n  def train_dataloader(self): return DataLoader(TensorDataset(torch.ones(9, 4)), 2)\npl.Trainer().fit(Net({}))", 5, 4),
    "long training": ("net = nn.Linear(4, 2)\nfor step in range(10**6):\n  net(torch.ones(3, 4)).sum().backward()\nnet(torch.ones(3, {}))", 5, 4),
    "guard clause": ("import os\ndef main():\n  if not os.path.isdir('data'): return\n  nn.Linear(4, 2)(torch.ones({}))\nmain()", 5, 4),
    "interrupt": ("try: nn.Linear(4, 2)(torch.ones({}))\nexcept KeyboardInterrupt: pass", 5, 4),
    "device": ("d = torch.device('cuda' if torch.cuda.is_available() else 'cpu')\nwith torch.no_grad(): nn.DataParallel(nn.Linear(4, 2)).to(d)(torch.ones({}).to(d))", 5, 4),
}  # fmt: skip
BAD = "nn.Linear(4, 2)(torch.ones(5))"
MAY_RUN = {
    "caught": f"try: {BAD}\nexcept RuntimeError: pass",
    "suppressed": f"import contextlib\nwith contextlib.suppress(Exception): {BAD}",
    "expected by pytest": f"import pytest\nwith pytest.raises(RuntimeError): {BAD}",
    "expected by unittest": f"import unittest\nwith unittest.TestCase().assertRaises(RuntimeError): {BAD}",
    "patched": f"from unittest import mock\nmock.patch('torch.nn.Linear').start()\n{BAD}",
    "one arm": f"import os\nif os.environ.get('A'): {BAD}",
    "environment": "import os\nsize = int(os.environ['SIZE'])" + USE,
    "required": "import argparse\np = argparse.ArgumentParser()\np.add_argument('size', type=int)\nsize = p.parse_args().size" + USE,
    "changed by a library": "import surgery\nsizes = [5]\nsurgery.narrow(sizes)\nsize = sizes[0]" + USE,
    "changed in a loop": "import glob\nsize = 5\nfor _ in glob.glob('*.png'): size -= 1" + USE,
    "rewritten settings": "import json\njson.dump({'bad': 4}, open('s.json', 'w'))\nsize = json.load(open('s.json'))['bad']" + USE,
    "first sample left out": MNIST + "class Past(Dataset):\n  def __len__(self): return 50\n  def __getitem__(self, i): return torch.ones(50)[i - 4 : i]\nfor x in DataLoader(torch.utils.data.Subset(Past(), range(4, 50)), 8): nn.Linear(4, 2)(x)\nfor x in DataLoader(Past(), 8, sampler=range(4, 50)): nn.Linear(4, 2)(x)",
    "short last batch": MNIST + "for x, in DataLoader(TensorDataset(torch.ones(50, 3)), 16): x + torch.ones(16, 3)",
}  # fmt: skip
SETTINGS = {
    "s__json": '{"bad": 5, "good": 4}',
    "s__yaml": "bad: 5\ngood: 4",
    "s__toml": "bad = 5\ngood = 4",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_bug_is_found_and_its_twin_is_clean(name, check):
    script, wrong, right = SCRIPTS[name]
    assert len(check(f"\n{script.format(wrong)}", **SETTINGS)) == 1
    assert check(f"\n{script.format(right)}", **SETTINGS) == []


@pytest.mark.parametrize("name", MAY_RUN)
def test_what_may_run_is_no_error(name, check):
    assert check(f"\n{MAY_RUN[name]}", **SETTINGS) == []


def test_a_finding_says_which_defaults_it_rests_on(check):
    (error,) = check(f"\n{SCRIPTS['argparse'][0].format(5)}")
    assert error["message"].endswith("this rests on the default --size 5")


def test_a_column_against_a_vector_is_a_warning_where_the_loss_broadcasts(check):
    (warning,) = check(
        "\nF.mse_loss(nn.Linear(4, 1)(torch.ones(8, 4)), torch.ones(8))", severity="warning"
    )
    assert warning["rule"] == "silent-broadcast"


def test_a_notebook_is_read_from_top_to_bottom(project):
    sources = [
        "%matplotlib inline\n!pip install \\\n torch\nimport torch",
        "Text",
        "%%bash\nls -l",
        "files = !ls\nlen?\n%time x = torch.ones(5)\ntorch.nn.Linear(4, 2)(x)",
    ]
    cells = [
        {"cell_type": "markdown" if s == "Text" else "code", "source": s.splitlines(True)}
        for s in sources
    ]
    write({"a.ipynb": json.dumps({"cells": cells, "nbformat": 4})})
    (error,) = run("a.ipynb", "--format=json").json["files"][0]["findings"]
    assert (error["cell"], error["line"], error["column"]) == (4, 4, 1)


REPOSITORY = {
    "blocks.py": "from torch import nn\nfrom sizes import WIDTH\ndef head(x):\n    return nn.Linear(WIDTH, 2)(x)\n",
    "sizes.py": "WIDTH = 4\n",
    "data.json": "5",
    "train.py": "import json, torch\nfrom blocks import head\nhead(torch.ones(json.load(open('data.json'))))\n",
    "other.py": "import torch\nimport blocks\nblocks.head(torch.ones(5))\n",
    "tool.py": "import os\n",
    "shapelint.toml": "",
}


@pytest.mark.parametrize(
    "changed", ["blocks.py", "sizes.py", "data.json", "shapelint.toml", "tool.py"]
)
def test_a_commit_has_the_models_that_depend_on_it_checked(changed, project):
    write(REPOSITORY)
    assert len(found("--skip-non-models", changed)) == (changed != "tool.py")


def test_a_baseline_survives_moved_lines(project):
    write(REPOSITORY)
    run(".", "--write-baseline=known.json")
    write(
        {
            "blocks.py": "# moved\n\n"
            + REPOSITORY["blocks.py"].replace("    return", "    x = x + 1\n    return")
        }
    )
    assert (run(".", "--baseline=known.json").status, run(".").status) == (0, 1)


def test_a_data_set_is_not_resized_to_an_odd_size(check):
    (error,) = check(f"""{MNIST}
net = nn.Sequential(nn.Conv2d(1, 2, 3), nn.Flatten(), nn.Linear(2 * 29 * 29, 10))
for x, y in DataLoader(datasets.MNIST('.', transform=T.ToTensor()), 64): net(x)
""")
    assert "1352" in error["help"]
    assert "31" not in error["help"]


def test_the_help_names_the_failing_layer_among_those_of_one_line(check):
    (error,) = check("""
        def block(width): return nn.Linear(width + 1, 8)
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.first, self.second = block(3), block(3)
            def forward(self, x): return self.second(self.first(x))
    """)
    assert "in_features of first" not in error["help"]


CLI = """
from lightning.pytorch import LightningDataModule, LightningModule
from lightning.pytorch.cli import LightningCLI
from torch.utils.data import DataLoader, TensorDataset
class Model(LightningModule):
    def __init__(self, width=4):
        super().__init__()
        self.layer = nn.Linear(width, 2)
    def training_step(self, batch, index): return self.layer(batch[0]).sum()
class Data(LightningDataModule):
    def train_dataloader(self): return DataLoader(TensorDataset(torch.ones(8, 4)), batch_size=2)
LightningCLI(Model, Data)
"""


def test_lightnings_command_line_makes_the_model(check):
    def status(*words):
        return run("train.py", "--", "fit", *words).status

    assert check(CLI, wide__yaml="model:\n  width: 5") == []
    assert status("--model.width", "4") == 0
    assert status("--model.width=5") == status("--config", "wide.yaml") == 1
    assert status("-c", "wide.yaml", "--model.width=4") == 0

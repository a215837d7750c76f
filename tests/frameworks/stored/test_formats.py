"""No file can make a reader run anything, stall, or fail in a way of its own."""

import io
import os
import pickle
import random
import zipfile
from pathlib import Path

import pytest

from shapelint.frameworks.stored.formats import checkpoints, pickles
from shapelint.frameworks.stored.formats.header import NotRead


class Calls:
    def __init__(self, *reduced):
        self.reduced = reduced

    def __reduce__(self):
        return self.reduced


WRITERS = [
    Calls(open, ("written", "w")),
    Calls(os.mkdir, ("written",)),
    Calls(eval, ("open('written', 'w')",)),
    Calls(Path.touch, (Path("written"),)),
    Calls(dict, (), Calls(os.mkdir, ("written",))),
]


@pytest.mark.parametrize("protocol", range(6))
def test_no_pickle_is_run(protocol, project, check):
    data = pickle.dumps({"size": 5, "calls": WRITERS}, protocol)
    Path("a.pkl").write_bytes(data)
    with zipfile.ZipFile("a.pt", "w") as archive:
        archive.writestr("a/data.pkl", data)
    for load in ("pickle.load(open('a.pkl', 'rb'))", "torch.load('a.pt')"):
        (error,) = check(f"\nimport pickle\nnn.Linear(4, 2)(torch.ones({load}['size']))")
        assert "5" in error["message"]
    assert not Path("written").exists()


def test_no_name_is_imported(project, monkeypatch):
    Path("planted.py").write_text("open('written', 'w')")
    monkeypatch.syspath_prepend(project)
    for data in (b"cplanted\nx\n)R.", b"(iplanted\nx\n."):
        assert checkpoints.read_pickle(io.BytesIO(data)) is checkpoints.OPAQUE
    assert not Path("written").exists()


@pytest.mark.parametrize(
    ("data", "limit"),
    [
        (b"}K\x01" + b"2\x86" * 30 + b"Ns.", "expands"),
        (b"})" + b"\x85" * 100_000 + b"Ns.", "nested"),
        (b"\x96" + (1 << 40).to_bytes(8, "little"), "MiB"),
        (b"N0" * 300_000 + b"N.", "instructions"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_pickle_has_limits(data, limit):
    with pytest.raises(NotRead, match=limit):
        pickles.load(io.BytesIO(data))


def test_a_list_that_holds_itself_many_times_is_not_unfolded(project, check):
    nested = [1]
    for _ in range(30):
        nested = [nested, nested]
    Path("a.pkl").write_bytes(pickle.dumps(nested))
    text = "\nimport pickle\nnn.Linear(4, 2)(pickle.load(open('a.pkl', 'rb')))"
    assert "expands too far" in check(text, severity="warning")[0]["message"]


def test_weights_are_not_read():
    class Counted(io.BytesIO):
        count = 0

        def read(self, size=-1):
            self.count += len(data := super().read(size))
            return data

    file = Counted(Path(__file__).with_name("files").joinpath("net.pt").read_bytes())
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("net/data/large", bytes(1 << 22))
    file.count = file.seek(0)
    assert checkpoints.read_torch(file)["4.weight"].shape == (5, 8)
    assert file.count < 20_000


LOADS = {
    "a.npy": "np.load(f)",
    "a.npz": "np.load(f)['x']",
    "a.pkl": "pickle.load(open(f, 'rb'))['x']",
    "a.wav": "wavfile.read(f)[1]",
    "net.pt": "torch.load(f)['4.bias']",
    "old.pt": "torch.load(f)['4.bias']",
    "pickled.pt": "torch.load(f)['net'].state_dict()",
    "traced.pt": "torch.jit.load(f).state_dict()",
    "labels.npy": "np.unique(np.load(f))",
    "fruit.csv": "pd.get_dummies(pd.read_csv(f)).values",
    "net.safetensors": "load_file(f)['4.bias']",
    "net.onnx": "InferenceSession(f).get_inputs()",
    "sheet.csv": "pd.read_csv(f, sep=';').values",
    "pictures/a/0.png": "np.array(Image.open(f))",
    "pictures/b/0.jpg": "np.array(Image.open(f))",
}
IMPORTS = """
import pickle, pandas as pd
from onnxruntime import InferenceSession
from PIL import Image
from safetensors.torch import load_file
from scipy.io import wavfile
"""


@pytest.mark.parametrize("name", LOADS)
def test_a_damaged_file_costs_only_its_value(name, files, check):
    data, draws, lines = Path(name).read_bytes(), random.Random(name), []
    for number in range(40):
        damaged = bytearray(data[: draws.randrange(len(data))] if number % 4 == 0 else data)
        for _ in range(number % 4):
            damaged[draws.randrange(len(damaged))] = draws.randrange(256)
        Path(f"{number}-{Path(name).name}").write_bytes(damaged)
        lines.append(f"f = '{number}-{Path(name).name}'; {LOADS[name]}\n")
    (error,) = check(IMPORTS + "".join(lines) + "nn.Linear(4, 2)(torch.ones(5))")
    assert error["rule"] == "matmul-mismatch"


@pytest.mark.parametrize(
    "use",
    [
        "nn.functional.cross_entropy(torch.ones(2, 3), torch.tensor(y))",
        "torch.ones(3)[torch.tensor(y)]",
        "import keras\nm = keras.Sequential([keras.layers.Dense(3)])\n"
        "m.compile(loss='sparse_categorical_crossentropy')\nm.fit(np.ones((2, 1)), y)",
    ],
)
def test_a_label_is_not_repeated(use, project, check):
    Path("y.csv").write_text("y\n0\n4711\n")
    (error,) = check(f"\nimport pandas as pd\ny = pd.read_csv('y.csv').y.values\n{use}")
    assert "in y.csv" in error["message"]
    assert "4711" not in str(error)

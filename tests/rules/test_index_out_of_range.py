"""Indices and labels are errors only where a run surely meets the one at fault."""

import json

import pytest

import shapelint
from tests.support.cli import run

TORCH = """
import numpy as np, torch, torch.nn as nn, torch.nn.functional as F
from torch.utils.data import *
from torchvision import datasets, transforms
table = nn.Embedding(50, 8)
table.weight + torch.randn(50, 8)
def mnist(**options): return datasets.MNIST(".", transform=transforms.ToTensor(), **options)
def train(data, classes=5, change=lambda y: y, ignore=-100, **options):
    net, loss = nn.Linear(784, classes), nn.CrossEntropyLoss(ignore_index=ignore)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    for x, y in DataLoader(data, 64, **options):
        loss(net(x.flatten(1)), change(y.to(device)))
def zeroed(y):
    y[y > 4] = 0
    return y
"""
KERAS = """
import keras, numpy as np, tensorflow as tf
(x, y), _ = keras.datasets.mnist.load_data()
def net(classes=5, loss="sparse_categorical_crossentropy"):
    layers = [keras.Input((28, 28)), keras.layers.Flatten(), keras.layers.Dense(classes)]
    model = keras.Sequential(layers)
    model.compile("adam", loss)
    return model
pairs = tf.data.Dataset.from_tensor_slices((x, y))
def embed(words, rows):
    (texts, _), _ = keras.datasets.imdb.load_data(num_words=words)
    keras.layers.Embedding(rows, 8)(keras.utils.pad_sequences(texts, 80))
"""
INDEX, LOSS = "index-out-of-range", "loss-mismatch"
TORCH_CASES = {
    "table(torch.arange(51))": INDEX,
    "table(torch.arange(50))": None,
    "table(torch.arange(50) + 1)": INDEX,
    "table(torch.randint(0, 100, (4, 64)))": INDEX,
    "table(torch.randint(high=50, size=(4, 64)))": None,
    "table(torch.randint(50, (4, 64)) - 1)": INDEX,
    "table(torch.from_numpy(np.random.randint(100, size=256)))": INDEX,
    "table(torch.randint(100, (4, 64)) % 50)": None,
    "table(torch.randint(100, (4, 64)).clamp(max=49))": None,
    "table(torch.randn(4, 100).argmax(1))": None,
    "table(torch.arange(100)[:50])": None,
    "table(zeroed(torch.arange(100)))": None,
    "table(1 + zeroed(torch.arange(500)))": None,
    "i = torch.arange(500); i.view(-1).clamp_(max=9); table(i)": None,
    "i = torch.randint(100, (1,))\nif i < 50: table(i)": None,
    "torch.randn(4, 3)[:, 3]": INDEX,
    "torch.randn(64, 3).gather(1, torch.randint(4, (64, 1)))": INDEX,
    "torch.randn(64, 4).gather(1, torch.randint(4, (64, 1)))": None,
    "F.one_hot(torch.randint(10, (64,)), 5)": INDEX,
    "F.one_hot(torch.randint(10, (64,)), 10)": None,
    "train(mnist())": LOSS,
    "train(mnist(), 10)": None,
    "train(mnist(), 10, lambda y: y + 1)": LOSS,
    "train(mnist(), 10, lambda y: y - 1)": LOSS,
    "train(mnist(), 9, lambda y: y - 1, ignore=-1)": None,
    "train(mnist(), 9, ignore=9)": None,
    "train(mnist(), change=lambda y: y // 2)": None,
    "train(mnist(), change=lambda y: (y > 4).long())": None,
    "train(mnist(), change=zeroed)": None,
    "train(mnist(target_transform=lambda y: y % 2))": None,
    "train(Subset(mnist(), range(9)))": None,
    "train(mnist(), sampler=SubsetRandomSampler([1, 2]))": None,
    "train(random_split(mnist(), [50000, 10000])[0])": LOSS,
    "data = mnist(); data.targets[data.targets > 4] = 0; train(data)": None,
    "data = mnist(); data.targets = torch.zeros(60000).long(); train(data)": None,
    "class Few(datasets.MNIST): pass\ntrain(Few('.', transform=transforms.ToTensor()))": None,
    "train(TensorDataset(torch.randn(640, 784), torch.randint(6, (640,))))": LOSS,
    "train(TensorDataset(torch.randn(640, 784), zeroed(torch.randint(6, (640,)))))": None,
}
KERAS_CASES = {
    "net().fit(x, y)": LOSS,
    "net(10).fit(x, y)": None,
    "net().fit(x, y.astype('int32'), validation_split=0.1)": LOSS,
    "net().fit(x, y % 5)": None,
    "net().fit(x[:9], y[:9])": None,
    "y[y > 4] = 0; net().fit(x, y)": None,
    "net(9, keras.losses.SparseCategoricalCrossentropy(ignore_class=9)).fit(x, y)": None,
    "net().fit(pairs.shuffle(99).batch(32))": LOSS,
    "net().fit(pairs.filter(lambda x, y: y < 5).batch(32))": None,
    "net().fit(pairs.batch(64).take(1))": None,
    "net().fit(pairs.map(lambda x, y: (x, y // 2)).batch(32))": None,
    "net().fit(pairs.map(lambda x, y: (x, tf.minimum(y, 4))).batch(32))": None,
    "tf.nn.sparse_softmax_cross_entropy_with_logits(y, tf.zeros((60000, 5)))": LOSS,
    "keras.utils.to_categorical(y, 5)": INDEX,
    "keras.utils.to_categorical(y, 10)": None,
    "tf.one_hot(y, 5)": None,
    "embed(10000, 5000)": INDEX,
    "embed(10000, 10000)": None,
}


def errors(path, **options):
    found = shapelint.check(path, **options).findings
    return [each.rule for each in found if each.severity == "error"]


@pytest.mark.parametrize("code", [*TORCH_CASES, *KERAS_CASES])
def test_only_a_value_that_is_met_is_an_error(tmp_path, code):
    prelude, cases = (TORCH, TORCH_CASES) if code in TORCH_CASES else (KERAS, KERAS_CASES)
    (path := tmp_path / "train.py").write_text(prelude + code)
    assert errors(path) == [cases[code]] * bool(cases[code])


@pytest.mark.parametrize("way", ["comment", "ignore", "baseline"])
def test_what_silenced_it_as_invalid_shape_still_does(tmp_path, monkeypatch, way):
    monkeypatch.chdir(tmp_path)
    comment = "  # shapelint: ignore[invalid-shape]" * (way == "comment")
    (tmp_path / "a.py").write_text(f"import torch\ntorch.randn(4, 3)[:, 3]{comment}\n")
    entry = {"path": "a.py", "rule": "invalid-shape", "node": "index"}
    (tmp_path / "old.json").write_text(json.dumps({"shapelint-baseline": 1, "accepted": [entry]}))
    settings = {"ignore": 'ignore = ["invalid-shape"]', "baseline": 'baseline = "old.json"'}
    (tmp_path / "shapelint.toml").write_text(settings.get(way, ""))
    assert run("a.py").status == 0

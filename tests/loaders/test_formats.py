import gzip
import io
import json
import os
import pickle
import re
import struct
import zipfile

import pytest
import yaml

from shapelint.errors import LoadError, NotAModel
from shapelint.graph import Constant, Graph, Input, Node
from shapelint.limits import STORED_SUFFIXES
from shapelint.loaders import is_unrelated, registry, suffixes
from tests.support.cli import ROOT, found, run, write
from tests.support.files import load_file
from tests.support.samples import CLEAN, KERAS, onnx_bytes

pytestmark = pytest.mark.usefixtures("project")

LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


KERAS_ARCHIVE = zipped({"metadata.json": "{}", "config.json": json.dumps(KERAS)})
CHECKPOINT = zipped({"model/data.pkl": pickle.dumps({}), "model/version": "3"})

MODELS = {
    "m.onnx": (onnx_bytes("Relu"), "n0"),
    "onnx.pb": (onnx_bytes("Relu"), "n0"),
    "onnx": (onnx_bytes("Relu"), "n0"),
    "m.keras": (KERAS_ARCHIVE, "conv"),
    "archive.zip": (KERAS_ARCHIVE, "conv"),
    "archive.h5": (KERAS_ARCHIVE, "conv"),
    "M.JSON": (json.dumps(KERAS), "conv"),
    "keras.txt": (json.dumps(KERAS), "conv"),
    "spec.txt": (CLEAN, "fc"),
    "notepad.yaml": (f"\ufeff{CLEAN}".replace("\n", "\r\n"), "fc"),
    "notepad.json": (f"\ufeff{json.dumps(KERAS)}", "conv"),
    "powershell.yaml": (CLEAN.encode("utf-16"), "fc"),
    "powershell.json": (json.dumps(KERAS).encode("utf-16"), "conv"),
    "spec.json": (
        '{"framework": "pytorch", "input": [1, 4], "layers": [{"name": "r", "type": "ReLU"}]}',
        "r",
    ),
}


@pytest.mark.parametrize("name", MODELS)
def test_content_decides_the_format(name):
    content, last_node = MODELS[name]
    write({name: content})
    assert not is_unrelated(name)
    assert load_file(name).nodes[-1].name == last_node


@pytest.mark.parametrize("name", MODELS)
def test_bytes_need_not_be_on_disk(name):
    content, last_node = MODELS[name]
    assert load_file(name, content).nodes[-1].name == last_node


def test_the_hooks_take_the_suffixes_of_the_registry():
    for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text()):
        listed = re.fullmatch(r"\(\?i\)\\\.\((.*)\)\$", hook["files"])[1].split("|")
        # A changed file of settings or data has the models that depend on it checked.
        assert {f".{each}" for each in listed} == {*suffixes(), *STORED_SUFFIXES, ".toml"}


REFUSALS = {
    "empty.onnx": (b"", "the file is empty"),
    "pointer.onnx": (LFS_POINTER, "git lfs pull"),
    "pointer.h5": (LFS_POINTER, "git lfs pull"),
    "pointer.json": (LFS_POINTER, "git lfs pull"),
    "model.pt": (CHECKPOINT, "torch.onnx.export"),
    "checkpoint.onnx": (CHECKPOINT, "PyTorch checkpoint"),
    "legacy.bin": (pickle.dumps(0x1950A86A20F9469CFC6C, protocol=2), "PyTorch checkpoint"),
    "model.pkl": (pickle.dumps([1]), "pickle, which is never loaded"),
    "model.safetensors": (struct.pack("<Q", 8) + b'{"w":{}}', "weights but no graph"),
    "model.tflite": (b"\x1c\0\0\0TFL3", "damaged or cut off"),
    "pointer.tflite": (LFS_POINTER, "git lfs pull"),
    "pointer.pb": (LFS_POINTER, "git lfs pull"),
    "model.gguf": (b"GGUF\3\0\0\0", "GGUF"),
    "weights.npz": (zipped({"arr_0.npy": ""}), "NumPy"),
    "model.onnx.gz": (gzip.compress(b"x"), "unpack it"),
    "download.onnx": ("\n<!DOCTYPE html><html>", "web page"),
    "net.caffemodel": (b"\x0a\x03net", "check its .prototxt"),
    "photo.png": (b"\x89PNG\r\n", "not a format that shapelint reads"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_other_formats_are_named(name):
    content, cause = REFUSALS[name]
    write({name: content})
    with pytest.raises(LoadError, match=cause):
        load_file(name)
    assert is_unrelated(name) == (name == "photo.png")


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_a_pipe_is_refused_without_waiting_for_a_writer():
    os.mkfifo("m.onnx")
    with pytest.raises(LoadError, match="pipe"):
        load_file("m.onnx")


def test_text_beyond_the_limit(monkeypatch):
    formats = [each._replace(text_limit=each.text_limit and 1 << 20) for each in registry.FORMATS]
    monkeypatch.setattr("shapelint.loaders.detection.FORMATS", formats)
    padding = "# padding\n" * (1 << 18)
    write({"m.yaml": CLEAN + padding, "data.yaml": padding})
    with pytest.raises(LoadError, match="holds 2 MiB of text, and the limit is 1 MiB") as refusal:
        load_file("m.yaml")
    assert not isinstance(refusal.value, NotAModel)
    assert is_unrelated("data.yaml")


@pytest.fixture
def toy_format():
    """A line for each model: its name, its input's width, and the width that its layer takes."""

    def load(source, options):
        graphs = []
        for name, given, taken in map(str.split, source.read().decode().splitlines()[1:]):
            node = Node("fc", "MatMul", ("x", "w"), ("y",))
            weights = {"w": Constant((int(taken), 2))}
            graphs.append(Graph([Input("x", (1, int(given)))], [node], ["y"], weights, name=name))
        return graphs

    registry.FORMATS.append(registry.Format("toy", (".toy",), registry.opens_with(b"toy\n"), load))
    yield
    registry.FORMATS.pop()


def test_one_registration_adds_a_format(toy_format):
    write({"models/two.toy": "toy\nsound 3 3\nbroken 3 4", "models/other.toy": "a teddy bear"})
    assert found("models/two.toy") == found("models") == [("matmul-mismatch", "broken/fc")]
    answer = run("shapes", "models/two.toy", "--model=sound", "--format=json").json
    assert answer["nodes"][0]["outputs"][0]["shape"] == [1, 2]

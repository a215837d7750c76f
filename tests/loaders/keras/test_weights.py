"""Files that hold weights, whose shapes say what a layer expects."""

import zipfile

import h5py
import pytest

from shapelint.errors import LoadError, NotAModel
from shapelint.inference import analyze
from shapelint.loaders.keras import load_keras_config
from tests.support.files import load_file
from tests.support.keras_files import CONVNET, write_archive, write_h5
from tests.support.layers import failures, layer, sequential

NESTED = sequential([None, 8, 8, 3], layer("Conv2D", "first", filters=3, kernel_size=1), CONVNET)
WRONG_FEATURES = ["logits expects 100 features, but gets 144"]
ARCHIVES = {
    "weights that fit": (CONVNET, {"layers/dense/vars/0": (144, 10)}, []),
    "no weights": (CONVNET, None, []),
    "a dense kernel": (CONVNET, {"layers/dense/vars/0": (100, 10)}, WRONG_FEATURES),
    "a convolution's": (
        CONVNET,
        {"layers/conv2d/vars/0": (3, 3, 1, 4)},
        ["stem expects 1 channel, but gets 3"],
    ),
    "a kernel that is not this layer's": (CONVNET, {"layers/dense/vars/0": (100, 7)}, []),
    "a nested model's": (
        NESTED,
        {"layers/sequential/layers/dense/vars/0": (100, 10)},
        [f"net/{WRONG_FEATURES[0]}"],
    ),
    "the second of a class": (
        sequential([None, 8], layer("Dense", "b", units=4), layer("Dense", "a", units=4)),
        {"layers/dense/vars/0": (8, 4), "layers/dense_1/vars/0": (5, 4)},
        ["a expects 5 features, but gets 4"],
    ),
}


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize(("model", "weights", "expected"), ARCHIVES.values(), ids=ARCHIVES)
def test_archive(tmp_path, model, weights, expected, compression):
    path = write_archive(tmp_path / "model.keras", model, weights, compression)
    assert failures(analyze(load_file(path))) == expected


H5_FILES = {
    "a layer's own group": (CONVNET, {"logits": {"logits_1/kernel:0": (100, 10)}}, WRONG_FEATURES),
    "a nested model's": (
        NESTED,
        {"net": {"stem/kernel": (3, 3, 3, 4), "logits/kernel": (100, 10)}},
        [f"net/{WRONG_FEATURES[0]}"],
    ),
    "names that do not pair off": (
        NESTED,
        {"net": {"stem_1/kernel": (3, 3, 3, 4), "logits/kernel": (100, 10)}},
        [],
    ),
}


@pytest.mark.parametrize(("model", "weights", "expected"), H5_FILES.values(), ids=H5_FILES)
def test_h5(tmp_path, model, weights, expected):
    path = write_h5(tmp_path / "model.h5", model, weights)
    assert failures(analyze(load_file(path))) == expected


def test_a_depthwise_kernel_in_a_nested_model(tmp_path):
    inner = sequential(None, layer("DepthwiseConv2D", "a/dw", kernel_size=[3, 3]))
    weights = {"net": {"a/dw/depthwise_kernel:0": (3, 3, 5, 1)}}
    path = write_h5(tmp_path / "model.h5", sequential([None, 8, 8, 3], inner), weights)
    assert failures(analyze(load_file(path))) == ["net/a/dw expects 5 channels, but gets 3"]


def test_tensorflow_js_manifest():
    listed = [
        {"name": "stem/kernel", "shape": [3, 3, 3, 4]},
        {"name": "net/logits/kernel", "shape": [100, 10]},
    ]
    model = {"modelTopology": CONVNET, "weightsManifest": [{"weights": listed}]}
    assert failures(analyze(load_keras_config(model))) == WRONG_FEATURES


def test_no_link_leads_out_of_the_file(tmp_path):
    other = write_h5(tmp_path / "other.h5", CONVNET, {"logits": {"logits/kernel": (100, 10)}})
    path = write_h5(tmp_path / "model.h5", CONVNET, {})
    with h5py.File(path, "a") as file:
        file["model_weights"] = h5py.ExternalLink(str(other), "model_weights")
    assert failures(analyze(load_file(path))) == []


@pytest.mark.parametrize(
    ("group", "cause"), [("vars", "weights but no architecture"), ("images", "no Keras model")]
)
def test_h5_without_a_model(tmp_path, group, cause):
    with h5py.File(tmp_path / "file.h5", "w") as file:
        file.create_group(group)
    with pytest.raises(NotAModel, match=cause):
        load_file(tmp_path / "file.h5")


@pytest.mark.parametrize("write", [write_h5, write_archive])
def test_a_file_cut_off(tmp_path, write):
    path = write(tmp_path / "model", CONVNET, {})
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(LoadError, match="cut off") as raised:
        load_file(path)
    assert not isinstance(raised.value, NotAModel)


REFUSED_ARCHIVES = {
    "no config": (lambda: {"readme": b""}, "has no config.json"),
    "a bomb": (lambda: {"config.json": bytes(129 << 20)}, "larger than 128 MiB"),
    "many members": (lambda: dict.fromkeys(map(str, range(10_001)), b""), "10,000 members"),
    "a huge directory": (lambda: {f"{n:60000}": b"" for n in range(80)}, "10,000 members"),
}


@pytest.mark.parametrize(("members", "cause"), REFUSED_ARCHIVES.values(), ids=REFUSED_ARCHIVES)
def test_refused_archive(tmp_path, members, cause):
    with zipfile.ZipFile(
        tmp_path / "model.keras", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        for name, data in members().items():
            archive.writestr(name, data)
    with pytest.raises(LoadError, match=cause):
        load_file(tmp_path / "model.keras")

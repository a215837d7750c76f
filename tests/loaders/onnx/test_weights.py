"""Weights are never read, and small tensors are."""

import io
import subprocess
import sys

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

from shapelint.graph import Constant
from shapelint.loaders.onnx import load_onnx, load_onnx_model, messages
from shapelint.loaders.onnx.wire import without_weights
from tests.support.onnx_files import heavy_model, saved
from tests.support.onnx_models import one_node


class CountingFile(io.BytesIO):
    bytes_read = 0

    def read(self, size=-1):
        data = super().read(size)
        self.bytes_read += len(data)
        return data


def test_the_bytes_read_do_not_grow_with_the_weights():
    small, large = (CountingFile(heavy_model(n).SerializeToString()) for n in (20_000, 400_000))
    without_weights(small)
    without_weights(large)
    assert len(large.getvalue()) > 10_000_000
    assert large.bytes_read == pytest.approx(small.bytes_read, rel=0.1)
    assert large.bytes_read < 20_000


def test_skipped_weights_keep_their_shapes(tmp_path):
    graph = load_onnx(saved(heavy_model(5000), tmp_path))
    assert graph.constants == {
        "raw": Constant((5000,), TensorProto.FLOAT),
        "typed": Constant((5000,), TensorProto.FLOAT),
        "sparse": Constant((10_000,), TensorProto.FLOAT),
        "target": Constant((2,), TensorProto.INT64, (-1, 2)),
    }
    literals = [node.attributes["value"] for node in graph.all_nodes() if node.op == "Constant"]
    assert literals == [Constant((5000,), TensorProto.FLOAT)] * 4


def test_a_model_in_memory_is_left_as_it_was():
    model = heavy_model(5000)
    before = model.SerializeToString()
    assert load_onnx_model(model).constants["raw"] == Constant((5000,), TensorProto.FLOAT)
    assert model.SerializeToString() == before


@pytest.mark.parametrize("is_raw", [True, False], ids=["raw", "typed"])
@pytest.mark.parametrize(
    "dtype", ["bool", "int8", "uint16", "int32", "uint32", "int64", "float16", "float32", "float64"]
)
def test_small_tensors_have_values(dtype, is_raw):
    array = np.array([[0, 3, 100]]).astype(dtype)
    kind = helper.np_dtype_to_tensor_dtype(array.dtype)
    model = one_node("Relu", (1,))
    data = array.tobytes() if is_raw else array.ravel()
    model.graph.initializer.append(helper.make_tensor("c", kind, (1, 3), data, raw=is_raw))
    constant = load_onnx_model(model).constants["c"]
    assert constant == Constant((1, 3), kind, tuple(array.ravel().tolist()))
    assert type(constant.values[0]) is type(array.item(0))


@pytest.mark.parametrize(
    ("location", "values"),
    [
        ("data.bin", (4, 5)),
        ("absent.bin", None),
        ("short.bin", None),
        ("../outside.bin", None),
        ("{root}/outside.bin", None),
        ("link.bin", None),
        (".", None),
    ],
)
def test_external_data_is_read_only_inside_the_folder(tmp_path, location, values):
    folder = tmp_path / "model"
    folder.mkdir()
    for path in (folder / "data.bin", tmp_path / "outside.bin"):
        path.write_bytes(np.array([3, 4, 5], "<i8").tobytes())
    (folder / "short.bin").write_bytes(bytes(12))
    (folder / "link.bin").symlink_to(tmp_path / "outside.bin")
    tensor = numpy_helper.from_array(np.array([0, 0], np.int64), "c")
    tensor.ClearField("raw_data")
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value=location.format(root=tmp_path))
    tensor.external_data.add(key="offset", value="8")
    model = one_node("Relu", (1,))
    model.graph.initializer.append(tensor)
    assert load_onnx(saved(model, folder)).constants["c"].values == values


def test_loading_imports_neither_onnx_nor_numpy_and_onnx_still_works_afterwards(tmp_path):
    script = """if True:
        import pathlib, sys
        from shapelint.inference import analyze
        from shapelint.loaders.onnx import load_onnx, load_onnx_model
        print(analyze(load_onnx(pathlib.Path(sys.argv[1]))).steps[0].shape)
        print(sorted({"onnx", "numpy", "networkx"} & sys.modules.keys()))
        import onnx
        print(load_onnx_model(onnx.load(sys.argv[1])).nodes[0].op)
    """
    path = saved(one_node("Transpose", (2, 3)), tmp_path)
    run = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert run.stdout.splitlines() == ["(3, 2)", "[]", "Transpose"], run.stderr


def test_the_package_is_imported_if_its_generated_module_has_moved(tmp_path):
    script = f"""if True:
        import pathlib, sys
        import {messages.__name__} as messages
        messages._GENERATED = "moved"
        print(messages.parse_model(pathlib.Path(sys.argv[1]).read_bytes()).graph.node[0].op_type)
        print("onnx" in sys.modules)
    """
    path = saved(one_node("Relu", (2,)), tmp_path)
    run = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert run.stdout.split() == ["Relu", "True"], run.stderr

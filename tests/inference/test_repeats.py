"""A node that looks like an earlier one is answered from that, but only where it is alike."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from shapelint.inference import Fault, analyze
from shapelint.loaders import load_models
from shapelint.loaders.onnx.model import load_onnx
from shapelint.sizes.symbolize import weight_sizes
from shapelint.source import SourceFile
from tests.support.cli import write


@pytest.fixture
def analysed(tmp_path):
    def analysed(nodes, shape, **more):
        x = helper.make_tensor_value_info("x", TensorProto.FLOAT, shape)
        graph = helper.make_graph(nodes, "g", [x], [], **more)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)])
        onnx.save(model, tmp_path / "m.onnx")
        return analyze(load_onnx(tmp_path / "m.onnx"))

    return analysed


def twice(op, **attributes):
    return [helper.make_node(op, ["x"], [name], name, **attributes) for name in "ab"]


def test_a_repeated_node_has_its_own_step_and_the_same_result(analysed):
    first, second = analysed(twice("Transpose", perm=[1, 0]), [2, 3]).steps
    assert (second.name, second.shape, second.fact) == ("b", (3, 2), first.fact)
    assert second.outputs is first.outputs


def test_each_size_that_data_decides_is_its_own(analysed):
    first, second = analysed(twice("NonZero"), [2, 3]).steps
    assert first.shape[1] != second.shape[1]


def test_each_repeat_of_an_error_is_found(analysed):
    assert len(analysed(twice("Softmax", axis=5), [2, 3]).failures) == 2


def test_a_repeat_is_held_to_its_own_declared_type(analysed):
    declared = helper.make_tensor_value_info("b", TensorProto.INT64, None)
    (failure,) = analysed(twice("Relu"), [2, 3], value_info=[declared]).failures
    assert (failure.name, failure.violations[0].fault) == ("b", Fault.TYPE)


def test_attributes_of_equal_value_and_another_type_differ(analysed):
    nodes = [
        helper.make_node("Softmax", ["x"], [n], n, axis=v) for n, v in {"a": 1, "b": 1.0}.items()
    ]
    assert [step.name for step in analysed(nodes, [2, 3]).failures] == ["b"]


def test_constants_of_one_shape_keep_their_values(analysed):
    targets = {"a": [3, 2], "b": [6, 1]}
    weights = [numpy_helper.from_array(np.array(v), f"to_{n}") for n, v in targets.items()]
    nodes = [helper.make_node("Reshape", ["x", f"to_{n}"], [n], n) for n in targets]
    steps = analysed(nodes, [2, 3], initializer=weights).steps
    assert [step.shape for step in steps] == [(3, 2), (6, 1)]


def test_each_repeat_in_a_spec_has_weights_of_its_own(project):
    layer = "{name: c, type: Conv2d, out_channels: 3, kernel_size: 1, repeat: 4}"
    write({"m.yaml": f"framework: pytorch\ninput: [1, 3, 8, 8]\nlayers: [{layer}]"})
    analysis = analyze(*load_models(SourceFile("m.yaml")))
    assert analysis.steps[2].outputs is analysis.steps[1].outputs
    assert [node.name for node, _ in weight_sizes(analysis)] == ["c.1", "c.2", "c.3", "c"]

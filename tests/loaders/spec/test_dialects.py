"""Arguments that mean something of their own in Caffe and in ONNX."""

import pytest

from shapelint.graph import DType
from tests.support.layers import analyze_spec, failures, outputs, parameters, spec

LAYERS = [
    ("caffe", "{type: Reshape, reshape_param: {shape: {dim: [0, -1, 4]}}}", [2, 48, 4]),
    ("caffe", "{type: Reshape, reshape_param: {shape: {dim: [2, 4]}, axis: -2}}", [2, 3, 8, 2, 4]),
    ("caffe", "{type: Concat, from: [input, input], concat_param: {concat_dim: 2}}", [2, 3, 16, 8]),
    ("caffe", "{type: Flatten, axis: 2}", [2, 3, 64]),
    ("onnx", "{type: Flatten, axis: 2}", [6, 64]),
    ("onnx", "{type: Flatten, axis: 0}", [1, 384]),
]


@pytest.mark.parametrize(("framework", "layer", "shape"), LAYERS)
def test_layer(framework, layer, shape):
    analysis = analyze_spec(spec(layer, framework=framework))
    assert (failures(analysis), outputs(analysis)) == ([], [shape])


def test_the_axes_of_a_scale():
    layer = "{type: Scale, scale_param: {axis: 2, num_axes: 2, bias_term: true}}"
    assert parameters(analyze_spec(spec(layer, framework="caffe"))) == 2 * 8 * 8


def test_a_dtype_is_kept():
    analysis = analyze_spec(spec("{type: Linear, units: 2, dtype: torch.half}", "ReLU"))
    assert analysis.tensor("relu").dtype == DType.FLOAT16

"""What a correct spec means."""

import pytest

from shapelint.loaders.spec import load_spec
from tests.support.cli import ROOT, found
from tests.support.layers import analyze_spec, failures, outputs, parameters, shapes, spec

LAST = "[2, 9, 9, 3]"
FIRST = "[2, 3, 9, 9]"
OUTPUTS = {
    "Keras's words in PyTorch": (
        "pytorch",
        FIRST,
        "{type: Conv2D, filters: 4, kernel_size: 3, strides: 2}",
        [2, 4, 4, 4],
    ),
    "PyTorch's words in Keras": (
        "keras",
        LAST,
        "{type: Conv2d, out_channels: 4, kernel_size: 3, padding: 1}",
        [2, 9, 9, 4],
    ),
    "a pair of sides per axis": (
        "onnx",
        FIRST,
        "{type: Conv2d, filters: 1, kernel_size: 3, padding: [[2, 1], [0, 0]]}",
        [2, 1, 10, 7],
    ),
    "a pair of sides in 1-D": (
        "onnx",
        "[2, 3, 9]",
        "{type: Conv1d, filters: 1, kernel_size: 3, padding: [[2, 1]]}",
        [2, 1, 10],
    ),
    "full padding": (
        "keras",
        LAST,
        "{type: Conv2D, filters: 1, kernel_size: 3, padding: full}",
        [2, 11, 11, 1],
    ),
    "ONNX's pads": (
        "onnx",
        FIRST,
        "{type: MaxPool, kernel_shape: [3, 3], pads: [0, 1, 2, 1]}",
        [2, 3, 9, 9],
    ),
    "ONNX's auto_pad": (
        "onnx",
        FIRST,
        "{type: Conv, filters: 1, kernel_shape: 2, strides: 2, auto_pad: SAME_UPPER}",
        [2, 1, 5, 5],
    ),
    "ONNX's global pool keeps its axes": ("onnx", FIRST, "GlobalAveragePool", [2, 3, 1, 1]),
    "Caffe's pools step by 1": (
        "caffe",
        FIRST,
        "{type: Pooling, pool: MAX, kernel_size: 2}",
        [2, 3, 8, 8],
    ),
    "Caffe rounds up": ("caffe", FIRST, "{type: Pooling, kernel_size: 2, stride: 2}", [2, 3, 5, 5]),
    "unless told not to": (
        "caffe",
        FIRST,
        "{type: Pooling, kernel_size: 2, stride: 2, round_mode: FLOOR}",
        [2, 3, 4, 4],
    ),
    "Caffe's global pool": (
        "caffe",
        FIRST,
        "{type: Pooling, pool: AVE, global_pooling: true}",
        [2, 3, 1, 1],
    ),
    "Caffe's groups of arguments": (
        "caffe",
        FIRST,
        "{type: Convolution, num_output: 4, convolution_param: {kernel_h: 1, kernel_w: 3}}",
        [2, 4, 9, 7],
    ),
    "InnerProduct flattens": ("caffe", FIRST, "{type: InnerProduct, num_output: 5}", [2, 5]),
    "a 0 copies in Caffe": ("caffe", FIRST, "{type: Reshape, shape: [0, 0, -1]}", [2, 3, 81]),
    "ZeroPad2d keeps its order in Keras": (
        "keras",
        LAST,
        "{type: ZeroPad2d, padding: [1, 2, 0, 0]}",
        [2, 9, 12, 3],
    ),
    "a named batch": (
        "pytorch",
        "[B, 3, H, W]",
        "{type: View, shape: [B, 3, -1]}",
        ["B", 3, "H * W"],
    ),
    "None for the batch": ("keras", LAST, "{type: Reshape, shape: [None, -1]}", [2, 243]),
    "a permutation with the batch": (
        "pytorch",
        FIRST,
        "{type: Permute, dims: [0, 2, 3, 1]}",
        [2, 9, 9, 3],
    ),
    "two axes swapped": ("pytorch", FIRST, "{type: Transpose, dim0: 1, dim1: -1}", [2, 9, 9, 3]),
    "PyTorch squeezes only ones": ("pytorch", "[2, 1, 9]", "{type: Squeeze, dim: [1, 2]}", [2, 9]),
    "a mean": ("pytorch", FIRST, "{type: Mean, dim: [2, 3]}", [2, 3]),
    "unpooling": ("pytorch", FIRST, "{type: MaxUnpool2d, kernel_size: 2}", [2, 3, 18, 18]),
    "Concat joins channels": (
        "pytorch",
        FIRST,
        "{type: Concat, from: [input, input]}",
        [2, 6, 9, 9],
    ),
    "the last step of PyTorch's LSTM": (
        "pytorch",
        "[2, 7, 8]",
        "{type: LSTM, hidden_size: 5, return_sequences: false}",
        [2, 5],
    ),
    "self-attention": (
        "pytorch",
        "[2, 7, 8]",
        "{type: MultiheadAttention, embed_dim: 8, num_heads: 2}",
        [2, 7, 8],
    ),
    "a repeated layer": (
        "pytorch",
        FIRST,
        "{type: Conv2d, out_channels: 2, kernel_size: 3, repeat: 3}",
        [2, 2, 3, 3],
    ),
    "arithmetic": ("keras", "[2, 3]", "{type: Dense, units: (28 - 4) // 2 * 2**3 + 8/2}", [2, 100]),
}


@pytest.mark.parametrize(("framework", "shape", "layer", "expected"), OUTPUTS.values(), ids=OUTPUTS)
def test_output(framework, shape, layer, expected):
    analysis = analyze_spec(spec(layer, framework=framework, input=shape))
    assert (failures(analysis), outputs(analysis)) == ([], [expected])


FAILURES = {
    "a wrong expectation": (
        spec("{name: f, type: Flatten, expect: [N, 100]}"),
        "f gives 2×192, but N×100 is expected",
    ),
    "a block's expectation, after its last turn": (
        spec("{name: b, repeat: 2, expect: [2, 3, 4, 4], layers: [{type: MaxPool2d, kernel: 2}]}"),
        "b gives 2×3×2×2, but 2×3×4×4 is expected",
    ),
    "Caffe does not broadcast": (
        spec(
            "{name: g, type: Pooling, global_pooling: true}",
            "{name: e, type: Eltwise, from: [input, g]}",
            framework="caffe",
        ),
        "e cannot join 2×3×8×8 with 2×3×1×1: they must be alike",
    ),
    "a crop to something larger": (
        spec(
            "{name: p, type: MaxPool2d, kernel_size: 2}", "{name: c, type: Crop, from: [p, input]}"
        ),
        "c needs 8 cells on axis 2, but gets 4",
    ),
    "an interpolation for another rank": (
        spec("{name: u, type: Upsample, scale_factor: 2, mode: linear}"),
        "u needs 3 axes, but gets 4 (2×3×8×8)",
    ),
    "a reshape to a stray name": (
        spec("{name: r, type: Reshape, shape: [N, C, -1]}"),
        "r reshapes to the size C, which no input has",
    ),
    "a wrong initial state": (
        spec(
            "{name: h, type: GRU, units: 4}",
            "{name: g, type: GRU, units: 5, from: [input, h]}",
            framework="keras",
            input="[2, 7, 8]",
        ),
        "g needs an initial state of 2×5, but gets 2×4",
    ),
    "a norm sized like the layer after it is blamed alone": (
        spec(
            "{name: bn, type: BatchNorm2d, num_features: 4}",
            "{type: Conv2d, in_channels: 4, out_channels: 1, kernel_size: 1}",
        ),
        "bn expects 4 channels, but gets 3",
    ),
}


@pytest.mark.parametrize(("text", "expected"), FAILURES.values(), ids=FAILURES)
def test_failure(text, expected):
    assert failures(analyze_spec(text)) == [expected]


BLOCKS = """\
framework: pytorch
inputs: {image: [null, 3, 8, 8], mask: [null, 1, 8, 8]}
with: {width: 4}
layers:
  - ReLU
  - {name: relu_1, type: Concat, from: [relu, mask]}
  - name: stage
    repeat: 2
    ignore: [dropped-input]
    layers:
      - {name: conv, type: Conv2d, out_channels: width, kernel_size: 1}
      - {type: Add, from: [conv, block_input]}
  - {type: ReLU, from: stage.1/conv}
"""


def test_names():
    names = [*shapes(analyze_spec(BLOCKS))]
    assert names == [
        *("relu", "relu_1", "stage.1/conv", "stage.1/add", "stage.1"),
        *("stage.2/conv", "stage.2/add", "stage", "relu_2"),
    ]


def test_a_block_reads_its_last_turn_and_passes_on_its_ignores():
    nodes = {node.name: node for node in load_spec(BLOCKS.encode()).nodes}
    assert nodes["stage.2/add"].inputs == ("stage.2/conv", "stage.1")
    assert nodes["stage.2/add"].origin.ignore == {"dropped-input"}
    assert nodes["stage.2/add"].origin.line == 12
    assert nodes["relu_2"].origin.ignore == set()


def test_inputs_share_a_nameless_batch():
    assert outputs(analyze_spec(BLOCKS)) == [["N", 4, 8, 8]]


def test_findings_get_the_users_words():
    text = spec("{type: Conv2D, num_output: 1, kernel_size: 1}", framework="keras")
    (node,) = load_spec(text.encode()).nodes
    assert node.origin.spelling["out_channels"] == "num_output"
    assert node.origin.spelling["stride"] == "strides"


def test_a_spec_may_leave_its_input_to_the_command_line():
    graph = load_spec(b"framework: keras\nlayers: [Flatten]")
    assert [each[:2] for each in graph.inputs] == [("input", None)]


# The counts are those of the same networks in PyTorch 2.14, torchvision and Keras 3.16.
EXAMPLES = {
    "lenet": (61_706, {"pool2": ["N", 16, 5, 5], "fc3": ["N", 10]}),
    "resnet50": (25_557_032, {"layer1": ["N", 256, 56, 56], "layer4": ["N", 2048, 7, 7]}),
    "unet": (31_031_810, {"bottom": ["N", "H // 16", "W // 16", 1024]}),
    "convnet-same": (85_066, {"pool2": ["N", 7, 7, 64]}),
    "nine-cells": (0, {"same": [1, 3, 1], "valid": [1, 2, 1], "symmetric": [1, 2, 1]}),
}


@pytest.mark.parametrize(("name", "expected"), EXAMPLES.items(), ids=EXAMPLES)
def test_example(name, expected):
    analysis = analyze_spec((ROOT / "examples" / f"{name}.yaml").read_bytes())
    assert (failures(analysis), parameters(analysis)) == ([], expected[0])
    assert {tensor: shapes(analysis)[tensor] for tensor in expected[1]} == expected[1]


@pytest.mark.parametrize(("name", "node"), [("lenet-28", "fc1"), ("convnet-valid", "fc")])
def test_failing_example(name, node):
    assert found(ROOT / "examples" / f"{name}.yaml") == [("flatten-size", node)]

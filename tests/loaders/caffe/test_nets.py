import json
from pathlib import Path

import pytest

from shapelint.errors import LoadError, NotAModel
from shapelint.inference import analyze
from tests.support.cli import found, run, write
from tests.support.files import load_file
from tests.support.layers import analyze_at, failures, plain, shapes, unknown_ops

LINES = Path(__file__).with_name("layers.jsonl").read_text().splitlines()


def analyzed(text):
    return analyze(load_file("net.prototxt", text))


@pytest.mark.parametrize(
    "case", [*map(json.loads, LINES)], ids=lambda c: c["net"].split("type:")[1]
)
def test_layer_against_caffe(case):
    analysis = analyzed(case["net"])
    if case["tops"] is None:
        assert len(failures(analysis)) == 1
    else:
        tops = {name: plain(analysis.tensor(name).shape) for name in case["tops"]}
        assert (failures(analysis), tops) == ([], case["tops"])


NET = """\
name: "net"  # a comment with a { in it
input: "data"
input_dim: 1 input_dim: 3 input_dim: 9 input_dim: 9
layer {
  name: "conv" type: "Convolution" bottom: "data" top: "maps"
  convolution_param { num_output: 4 kernel_size: 2 }
}
layer { name: "relu" type: "ReLU" bottom: "maps" top: "maps" }
layer { name: "pool" type: "Pooling" bottom: "maps" top: "pool"
        pooling_param { kernel_size: 3 stride: 2 } }
layer { name: "fc" type: "InnerProduct" bottom: "pool" top: "fc"
        inner_product_param { num_output: 5 } }
"""
SHAPES = {"maps": [1, 4, 8, 8], "maps@relu": [1, 4, 8, 8], "pool": [1, 4, 4, 4], "fc": [1, 5]}
DIMS = 'input: "data"\ninput_dim: 1 input_dim: 3 input_dim: 9 input_dim: 9'
OLD = NET.replace("layer {", "layers {").replace('"InnerProduct"', "INNER_PRODUCT")
SPELLINGS = {
    "plain": NET,
    "the older syntax": OLD.replace('"Convolution"', "CONVOLUTION").replace('"ReLU"', "RELU"),
    "the oldest syntax": OLD.replace(
        'name: "pool" type: "Pooling"',
        'layer { name: "pool" type: "pool" kernelsize: 3 stride: 2 }',
    ).replace("pooling_param { kernel_size: 3 stride: 2 }", ""),
    "hexadecimal": NET.replace("input_dim: 9", "input_dim: 0x9").replace("put: 4", "put: 0X04"),
    "input_shape": NET.replace(DIMS, "input: 'data' input_shape: { dim: [1, 3, 9, 9] }"),
    "an Input layer": NET.replace(
        DIMS, 'layer { type: "Input" top: "data" input_param < shape { dim: [1, 3, 9, 9] } > }'
    ),
    "a fork's fields": NET.replace("num_output: 4", "num_output: 4, quantize { bits: 8 };"),
    "a layer for training": NET + 'layer { type: "Mine" bottom: "fc" include { phase: TRAIN } }',
    "an excluded layer": NET + 'layer { type: "Mine" bottom: "fc" exclude { phase: TEST } }',
    "a layer of some stage": NET + 'layer { type: "Mine" bottom: "fc" include { stage: "x" } }',
    "Windows": ("\ufeff" + NET.replace("\n", "\r\n")).encode(),
    "an old Mac": NET.replace("\n", "\r"),
    "UTF-16": NET.encode("utf-16"),
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_spellings(text):
    analysis = analyzed(text)
    assert (shapes(analysis), unknown_ops(analysis)) == (SHAPES, [])


PADDED = """\
input: "data" input_dim: 1 input_dim: 3 input_dim: 9 input_dim: 9
layers { layer { name: "pad" type: "padding" pad: 2 } bottom: "data" top: "padded" }
layers { layer { name: "c" type: "conv" num_output: 4 kernelsize: 3 } bottom: "padded" top: "c" }
"""


def test_a_padding_layer_of_the_oldest_syntax_pads_the_window_that_reads_it():
    assert shapes(analyzed(PADDED)) == {"c": [1, 4, 11, 11]}
    with pytest.raises(LoadError, match="only a conv or a pool"):
        analyzed(PADDED.replace('"conv"', '"relu"'))


def test_the_declared_size_sizes_the_weights():
    analysis = analyze_at(load_file("net.prototxt", NET), 1, 3, 11, 11)
    assert failures(analysis) == ["fc expects 64 features, but gets 100"]
    assert analysis.failures[0].node.origin.line == 11


@pytest.mark.parametrize("field", ["round_mode: FLOOR", "ceil_mode: false"])
def test_pools_that_round_down(field):
    assert shapes(analyzed(NET.replace("stride: 2", f"stride: 2 {field}")))["pool"] == [1, 4, 3, 3]


def test_an_unknown_layer_stops_only_what_follows_it():
    analysis = analyzed(NET + 'layer { type: "PriorBox" bottom: "maps" top: "priors" }')
    assert (unknown_ops(analysis), shapes(analysis)) == (["PriorBox"], SHAPES | {"priors": None})


@pytest.mark.parametrize("rule", ["phase: TEST", "phase: TRAIN", 'stage: "val"'])
def test_a_data_layer_gives_inputs(rule, project):
    data = f"""layer {{ type: "Data" top: "data" top: "label" include {{ {rule} }}
        transform_param {{ crop_size: 9 }} data_param {{ batch_size: 8 }} }}"""
    loss = 'layer { type: "SoftmaxWithLoss" bottom: "fc" bottom: "label" }'
    write({"net.prototxt": NET.replace(DIMS, data) + loss})
    inputs = run("shapes", "net.prototxt", "--format=json").json["inputs"]
    assert inputs == {"data": [8, "C", 9, 9], "label": [8]}
    assert run("net.prototxt", "--input=data=2,3,9,9").status == 0


def test_labels_that_do_not_fit_are_a_loss_mismatch(project):
    loss = 'layer { name: "loss" type: "SoftmaxWithLoss" bottom: "fc" bottom: "pool" }'
    write({"net.prototxt": NET + loss})
    assert ("loss-mismatch", "loss") in found("net.prototxt")


FAULTS = {
    "cut off": (NET[: NET.index("convolution_param")], 4, "may be cut off"),
    "a stray brace": (NET + "}", 13, "did not expect '}'"),
    "no colon": (NET.replace("stride: 2", "stride 2"), 10, "stride needs a colon"),
    "an open quote": (NET.replace('"relu"', '"relu'), 8, "invalid prototxt"),
    "a bad value": (NET.replace("output: 4", "output: 0"), 6, "num_output must be a whole number"),
    "no kernel": (NET.replace("kernel_size: 2", ""), 4, "kernel_size is missing"),
    "no bottom": (NET.replace('bottom: "pool"', ""), 11, "has 0 bottoms, but takes 1"),
    "no type": (NET.replace('type: "ReLU"', ""), 8, "has no type"),
    "three input_dim": (NET.replace("input_dim: 1 ", ""), 3, "each input needs 4"),
    "deep": (NET + "a {" * 40, 13, "nested over 32 deep"),
}


@pytest.mark.parametrize(("text", "line", "cause"), FAULTS.values(), ids=FAULTS)
def test_fault(text, line, cause):
    with pytest.raises(LoadError, match=cause) as raised:
        analyzed(text)
    assert (raised.value.line, isinstance(raised.value, NotAModel)) == (line, False)


@pytest.mark.parametrize(
    "text", ['net: "train.prototxt"\nbase_lr: 0.01', 'item { name: "cat" label: 1 }', "{{ x }}"]
)
def test_other_prototxt(text):
    with pytest.raises(NotAModel):
        analyzed(text)

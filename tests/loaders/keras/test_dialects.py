"""The JSON of each version of Keras."""

import json

import pytest

from shapelint.errors import LoadError, NotAModel
from shapelint.graph import DType
from shapelint.inference import analyze, registry, shape_rule
from shapelint.input_spec import InputSpec
from shapelint.loaders.keras import load_keras_config, load_keras_json
from tests.support import keras_files as files
from tests.support.keras_files import CONVNET
from tests.support.layers import (
    analyze_at,
    failures,
    functional,
    layer,
    outputs,
    parameters,
    saved_functions,
    saved_models,
    sequential,
    shapes,
    unknown_ops,
)

X = layer("InputLayer", "x", batch_input_shape=[None, 8])


def analyzed(model, **dims):
    return analyze(load_keras_config(model), InputSpec(dims=dims))


@pytest.mark.parametrize("case", saved_models(), ids=lambda case: case["id"])
def test_saved_model(case):
    analysis = analyzed(case["model"], N=[2])
    assert failures(analysis) == []
    assert (outputs(analysis), parameters(analysis)) == (case["shapes"], case["parameters"])


@pytest.mark.parametrize("case", saved_functions(), ids=lambda case: case["id"])
def test_saved_function(case):
    analysis = analyzed(case["model"], N=[2])
    assert (failures(analysis), outputs(analysis)) == ([], case["shapes"])


INNER = functional(
    X,
    layer("Dense", "a", "x", units=2),
    layer("Dense", "b", "x", units=3),
    outputs={"z": ["a", 0, 0], "y": ["b", 0, 0]},
)
FLAT = {"flat": ["N", 144]}
SHAPES = {
    "Keras 1 on Theano": (
        files.THEANO_CONVNET,
        {"pad": ["N", 3, 10, 14], "conv": ["N", 4, 12, 9], "flat": ["N", 96], "fc": ["N", 5]},
    ),
    "Keras 1's merged branches": (files.MERGED_BRANCHES, {"highway": ["N", 10]}),
    "Keras 1's stated output": (files.DECONVOLUTION, {"up": ["N", 29, 30, 2]}),
    "graph operators": (
        files.GRAPH_OPS,
        {
            "tokens": ["N", 240, 3],
            "parts:2": ["N", 240, 2],
            "mean": ["N", 1, 1, 6],
            "pool": ["N", 6, 5, 6],
            "cut": ["N", 12, 10, 3, 1],
        },
    ),
    "TensorFlow.js": ({"modelTopology": CONVNET}, FLAT),
    "TensorFlow.js, converted": ({"modelTopology": {"model_config": CONVNET}}, FLAT),
    "a key of the user's own": ({"note": {"a": [1]}, **CONVNET}, FLAT),
    "a subclass of Sequential": ({**CONVNET, "class_name": "Mine"}, FLAT),
    "get_config": (CONVNET["config"], FLAT),
    "a shared nested model with dict outputs": (
        functional(
            X,
            {**INNER, "inbound_nodes": [[["x", 0, 0, {}]]] * 2},
            outputs=[["net", 1, 0], ["net", 2, 1]],
        ),
        {
            "net/a": ["N", 2],
            "net": ["N", 3],
            "net:1": ["N", 2],
            "net@1/b": ["N", 3],
            "net@1:1": ["N", 2],
        },
    ),
    "a Lambda that declares its shape": (
        sequential([None, 8], layer("Lambda", "f", function="AAAA", output_shape=[4, 2])),
        {"f": ["N", 4, 2]},
    ),
    "a Keras 2 random crop": (
        sequential([None, 9, 9, 3], layer("RandomCrop", "c", height=4, width=5)),
        {"c": ["N", 4, 5, 3]},
    ),
    "a Keras 3 random crop": (
        sequential(
            [None, 9, 9, 3],
            layer("RandomCrop", "c", height=4, width=5, data_format="channels_last"),
        ),
        {"c": ["N", 9, 9, 3]},
    ),
    "text of a fixed length": (
        sequential([None, 1], layer("TextVectorization", "t", output_sequence_length=6)),
        {"t": ["N", 6]},
    ),
    "Keras 2's further batch axes": (
        functional(
            layer("InputLayer", "x", batch_input_shape=[None, 5, 8, 8, 3]),
            layer("Conv2D", "c", "x", filters=2, kernel_size=[3, 3]),
        ),
        {"c": ["N", 5, 6, 6, 2]},
    ),
    "text as counts": (
        sequential(
            [None, 1], layer("TextVectorization", "t", output_mode="count", vocabulary_size=9)
        ),
        {"t": ["N", 9]},
    ),
}


@pytest.mark.parametrize(("model", "expected"), SHAPES.values(), ids=SHAPES)
def test_shapes(model, expected):
    analysis = analyze(load_keras_json(json.dumps(model).encode()))
    assert failures(analysis) + unknown_ops(analysis) == []
    assert {name: shapes(analysis)[name] for name in expected} == expected


UNKNOWN = {
    "a Lambda": (
        layer("Lambda", "y", "x", function="AAAA", output_shape=["AAAA", None, None]),
        "Lambda",
    ),
    "a custom layer": (layer("pkg>Scaler", "y", "x"), "Scaler"),
    "a PyTorch name": (layer("Linear", "y", "x", units=3), "Linear"),
    "a built-in's name in another module": (
        {**layer("Dense", "y", "x", units=3), "module": "mine"},
        "Dense",
    ),
    "a built-in's name with another config": (
        layer("Attention", "y", "x", step_dim=3),
        "Attention",
    ),
    "a custom cell": (layer("RNN", "y", "x", cell=layer("Cell", "c")), "RNN"),
    "a rare function": (layer("TFOpLambda", "y", "x", function="signal.dct"), "tf.signal.dct"),
    "a tensor for an axis": (
        layer("TFOpLambda", "y", ["x", 0, 0, {"axis": ["x", 0, 0]}], function="squeeze"),
        "tf.squeeze",
    ),
}


@pytest.mark.parametrize(("entry", "op"), UNKNOWN.values(), ids=UNKNOWN)
def test_unknown_layer(entry, op):
    analysis = analyzed(functional(X, entry))
    assert (unknown_ops(analysis), outputs(analysis)) == ([op], [None])


def test_a_plugin_gives_a_custom_layer_its_rule(monkeypatch):
    monkeypatch.setitem(registry._rules, ("keras", "Widen"), {})
    shape_rule("Widen", domain="keras")(lambda op: (*op.shape(), *op.integers("sizes")))
    assert outputs(analyzed(functional(X, layer("Widen", "y", "x", sizes=[2, 3])))) == [
        ["N", 8, 2, 3]
    ]


def test_a_declared_shape_lapses_at_another_input_size():
    graph = load_keras_config(sequential([None, 8], layer("Lambda", "f", output_shape=[4])))
    assert outputs(analyze_at(graph, 5, 8)) == [[5, 4]]
    assert outputs(analyze_at(graph, 5, 10)) == [[5, "?"]]


def test_a_size_that_a_lambda_leaves_open_is_a_loss_of_sight():
    analysis = analyzed(sequential([None, 8, 3], layer("Lambda", "f", output_shape=[None, 3])))
    assert (unknown_ops(analysis), outputs(analysis)) == (["Declared"], [["N", "?", 3]])


@pytest.mark.parametrize(
    ("mask", "count"), [([None, 8, 8], 0), ([None, 1, 8], 0), ([None, 7, 8], 1)]
)
def test_an_attention_mask_has_to_fit_the_scores(mask, count):
    call = [["x", 0, 0, {"value": ["x", 0, 0], "attention_mask": ["mask", 0, 0]}]]
    model = functional(
        layer("InputLayer", "x", batch_shape=[None, 8, 4]),
        layer("InputLayer", "mask", batch_shape=mask),
        layer("MultiHeadAttention", "y", call, num_heads=2, key_dim=3),
    )
    model["config"]["input_layers"].append(["mask", 0, 0])
    expected = ["y needs an attention mask of N×8×8, but gets N×7×8"]
    assert failures(analyzed(model)) == expected * count


def test_keras_1_leaves_out_the_layout_of_some_layers():
    conv = {"nb_filter": 2, "nb_row": 1, "nb_col": 1, "dim_ordering": "th"}
    model = files.keras_1(
        layer("UpSampling2D", "up", batch_input_shape=[None, 3, 4, 4], size=[2, 2]),
        layer("Convolution2D", "conv", **conv),
    )
    twice_dumped = json.dumps(json.dumps(model)).encode()
    assert outputs(analyze(load_keras_json(twice_dumped))) == [["N", 2, 8, 8]]


def test_keras_2_refuses_a_depthwise_stride_with_a_dilation():
    window = {"kernel_size": 3, "strides": 2, "dilation_rate": 2, "groups": 1}
    model = sequential([None, 9, 9, 3], layer("DepthwiseConv2D", "y", **window))
    assert "which Keras refuses" in failures(analyzed(model))[0]


@pytest.mark.parametrize(
    ("stated", "dtype"),
    [
        (None, DType.UNKNOWN),
        ("bfloat16", DType.BFLOAT16),
        ({"class_name": "DTypePolicy", "config": {"name": "mixed_float16"}}, DType.FLOAT16),
    ],
)
def test_an_element_type_is_stated_or_unknown(stated, dtype):
    analysis = analyzed(sequential([None, 8], layer("Dense", "y", units=2, dtype=stated)))
    assert analysis.tensor("y").dtype == dtype


def test_weights_keep_their_size_at_another_input():
    analysis = analyze_at(load_keras_config(CONVNET), 1, 9, 9, 3)
    assert failures(analysis) == ["logits expects 144 features, but gets 196"]


def test_a_locally_connected_layer_takes_one_size():
    local = layer("LocallyConnected1D", "local", filters=2, kernel_size=[3])
    graph = load_keras_config(sequential([None, 8, 1], local))
    assert parameters(analyze(graph)) == 6 * 2 * (3 + 1)
    assert failures(analyze_at(graph, 1, 9, 1)) == ["local expects 6 cells on axis 1, but gets 7"]


def test_build_shapes_say_what_the_weights_take():
    dense = {**layer("Dense", "fc", units=2), "build_config": {"input_shape": [None, 7]}}
    analysis = analyzed(sequential([None, 8], dense))
    assert failures(analysis) == ["fc expects 7 features, but gets 8"]
    assert "in_features" not in analysis.steps[0].node.origin.spelling


def test_a_model_never_built_takes_any_input():
    graph = load_keras_config(sequential(None, *CONVNET["config"]["layers"][1:]))
    assert [each[:2] for each in graph.inputs] == [("input", None)]
    assert outputs(analyze_at(graph, 1, 20, 20, 7)) == [[1, 10]]


def test_a_missing_layer_is_a_fault_of_the_graph():
    analysis = analyzed(functional(X, layer("Dense", "y", "gone", units=1)))
    assert failures(analysis) == ["y reads gone, which nothing defines"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_layers_know_their_lines(encoding):
    text = json.dumps(CONVNET, indent=2)
    node = load_keras_json(text.encode(encoding)).nodes[-1]
    assert text.splitlines()[node.origin.line - 1].strip() == '"class_name": "Dense",'


def nested(depth, calls):
    model = functional(X, layer("ReLU", "y", "x"))
    for _ in range(depth):
        model = functional(X, {**model, "inbound_nodes": [[["x", 0, 0, {}]]] * calls})
    return model


WHOLE = json.dumps(CONVNET)
REFUSALS = {
    "cut off": (WHOLE[:200], "cut off"),
    "cut off early": (WHOLE[:30], "cut off"),
    "cut off before any class": ('{"module": "keras", "cl', "cut off"),
    "a comment": ("// mine\n" + WHOLE, "invalid JSON"),
    "a stray comma": (WHOLE.replace("10}", "10,}"), "invalid JSON"),
    "a missing argument": (WHOLE.replace('"units"', '"unit"'), "logits (Dense): units is missing"),
    "layers of the wrong type": (
        {"class_name": "Sequential", "config": {"layers": 3}},
        "is not a list",
    ),
    "no layers": (sequential(None), "has no layers"),
    "a subclassed model": (
        {"class_name": "Mine", "config": {}, "keras_version": "2.15"},
        "Mine is a subclassed model",
    ),
    "too many axes": (sequential([1] * 33, layer("ReLU", "y")), "up to 32 sizes"),
    "deep models": (nested(40, calls=1), "nested over 32 deep"),
    "calls that multiply": (nested(10, calls=10), "more than 500,000 layers"),
    "deep JSON": (WHOLE[:-1] + ', "a": ' + "[" * 100_000, "nested too deeply"),
    "too many values": (WHOLE[:-1] + ', "a": [' + "0," * 6_000_000, "6,000,000 values"),
    "endless outputs": (
        functional(X, layer("Mine", "y", "x"), outputs=[["y", 0, 10**12]]),
        "more than 500,000",
    ),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal(name):
    model, cause = REFUSALS[name]
    with pytest.raises(LoadError) as raised:
        load_keras_json((model if isinstance(model, str) else json.dumps(model)).encode())
    assert cause in str(raised.value)
    assert not isinstance(raised.value, NotAModel)


STRANGERS = {
    "a package": '{"name": "app", "layers": []}',
    "labels": '[{"class_name": "cat"}]',
    "a tokenizer": '{"class_name": "Tokenizer", "config": {"num_words": 3}}',
    "a log that quotes a model": f'{{"loss": 0.3, "best": {WHOLE}}}',
    "settings that hold a model": f'{{"config": {{"model": {WHOLE}}}}}',
    "a list of models": f"[{WHOLE}]",
    "a backbone's settings": '{"class_name": "Bert", "config": {}, "build_config": {}}',
    "broken JSON": '{"config": ',
    "a graph model": '{"format": "graph-model", "modelTopology": {"node": []}}',
}


@pytest.mark.parametrize("text", STRANGERS.values(), ids=STRANGERS)
def test_other_json(text):
    with pytest.raises(NotAModel):
        load_keras_json(text.encode())

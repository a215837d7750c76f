"""Attention, recurrent layers, activations and norms; `--strict` and `--accept`."""

import onnx.parser
import pytest

from tests.support.specs import diff, differences, keras, places, torch

pytestmark = pytest.mark.usefixtures("project")
TOKENS = {"shape": "N, 10, 16"}


def onnx_text(body, weights="", shape="N, 10, 16"):
    header = '<ir_version: 9, opset_import: ["": 20]>'
    model = onnx.parser.parse_model(f"{header} net (float[{shape}] x) => (float[] y) {{ {body} }}")
    for name, *dims in map(str.split, filter(None, weights.split(","))):
        model.graph.initializer.add(name=name, dims=map(int, dims), data_type=1)
    return model


def attention(heads=2, batch_first=True, shape="N, 10, 16"):
    settings = f"embed_dim: 16, num_heads: {heads}, batch_first: {batch_first}"
    return torch(f"a MultiheadAttention, {settings}", shape=shape)


def written_out(heads):
    return onnx_text(
        f"""split = Constant<value_ints = [0, 0, {heads}, -1]>()
        whole = Constant<value_ints = [0, 0, 16]>()
        p = MatMul(x, w) r = Reshape(p, split)
        q = Transpose<perm = [0, 2, 1, 3]>(r) k = Transpose<perm = [0, 2, 3, 1]>(r)
        s = MatMul(q, k) t = Mul(s, scale) u = Softmax(t) v = MatMul(u, q)
        b = Transpose<perm = [0, 2, 1, 3]>(v) c = Reshape(b, whole) y = MatMul(c, w)""",
        "w 16 16, scale",
    )


def k_attention(settings):
    return keras(f"a MultiHeadAttention, {settings}", **TOKENS)


def lstm(settings="", kind="LSTM", units=8):
    return torch(f"r {kind}, hidden_size: {units}, batch_first: true, {settings}", **TOKENS)


def k_lstm(*names, kind="LSTM", settings=""):
    layers = (f"{n} {kind}, units: 8, return_sequences: true, {settings}" for n in names)
    return keras(*layers, **TOKENS)


ONNX_LSTM = onnx_text(
    """t = Transpose<perm = [1, 0, 2]>(x) h = LSTM<hidden_size = 8>(t, w, r)
    one = Constant<value_ints = [1]>() s = Squeeze(h, one) y = Transpose<perm = [1, 0, 2]>(s)""",
    "w 1 32 16, r 1 32 8",
)
K_BOTH_WAYS = keras(
    "b Bidirectional, layer: {type: LSTM, units: 8, return_sequences: true}", **TOKENS
)

SAME = {
    "heads in two frameworks": (attention(), k_attention("num_heads: 2, key_dim: 8")),
    "attention written out": (attention(), written_out(2)),
    "a stack": (lstm("num_layers: 2"), k_lstm("r1", "r2")),
    "both directions": (lstm("bidirectional: true"), K_BOTH_WAYS),
    "an export": (lstm(), ONNX_LSTM),
}


@pytest.mark.parametrize(("a", "b"), SAME.values(), ids=SAME)
def test_the_same_layers(a, b):
    assert differences(a, b, "--strict") == differences(b, a, "--strict") == []


DIFFERENT = {
    "heads": (attention(), attention(4), "give a 2 heads and head size 8"),
    "head size": (attention(), k_attention("num_heads: 2, key_dim: 16"), "give a head size 8"),
    "written out": (written_out(2), written_out(4), "2 heads"),
    "one written out": (written_out(4), attention(), "give a 4 heads"),
    "batch_first": (attention(), attention(batch_first=False), "give a batch_first=True"),
    "as many samples as steps": (
        attention(shape="8, 8, 16"),
        attention(batch_first=False, shape="8, 8, 16"),
        "give a batch_first=True",
    ),
    "no attention": (attention(), torch("Identity", **TOKENS), "give B 1 attention layer"),
    "cell": (lstm(), lstm(kind="GRU"), "give r LSTM cells"),
    "exported cell": (ONNX_LSTM, lstm(kind="GRU"), "give r LSTM cells"),
    "units": (lstm(), lstm(units=4), "give r 8 units"),
    "layers": (lstm("num_layers: 2"), k_lstm("r"), "give B 2 recurrent layers"),
    "directions": (K_BOTH_WAYS, lstm(), "give r direction bidirectional"),
    "backwards": (lstm(), k_lstm("r", settings="go_backwards: true"), "give r direction forward"),
    "reset gate": (
        lstm(kind="GRU"),
        k_lstm("r", kind="GRU", settings="reset_after: false"),
        "give r reset_after=True",
    ),
}


@pytest.mark.parametrize(("a", "b", "edit"), DIFFERENT.values(), ids=DIFFERENT)
def test_other_layers(a, b, edit):
    first, *_ = differences(a, b)
    assert first["kind"] in ("attention", "recurrent")
    assert edit in first["help"]


K_CONV, T_CONV = "c Conv2D, filters: 4, kernel_size: 3", "c Conv2d, out_channels: 4, kernel_size: 3"


def after_conv(body):
    return onnx_text(f"c = Conv(x, w) {body}", "w 4 3 3 3", "N, 3, 16, 16")


ALIKE = {
    "fused": (keras(f"{K_CONV}, activation: relu"), torch(T_CONV, "ReLU")),
    "around a max pool": (
        keras(K_CONV, "ReLU", "p MaxPooling2D"),
        torch(T_CONV, "p MaxPool2d, kernel_size: 2", "ReLU"),
    ),
    "a cap of 6": (keras(K_CONV, "r ReLU, max_value: 6"), torch(T_CONV, "ReLU6")),
    "gated": (torch(T_CONV, "SiLU"), after_conv("s = Sigmoid(c) y = Mul(c, s)")),
    "folded": (torch(T_CONV, "BatchNorm2d", "ReLU"), after_conv("y = Relu(c)")),
    "quantized": (
        torch(T_CONV, "ReLU"),
        after_conv(
            "s = Constant<value_float = 1.0>() q = QuantizeLinear(c, s) y = DequantizeLinear(q, s)"
        ),
    ),
    "epsilon": (keras(K_CONV, "BatchNormalization"), torch(T_CONV, "n BatchNorm2d, eps: 1e-3")),
}


@pytest.mark.parametrize(("a", "b"), ALIKE.values(), ids=ALIKE)
def test_the_same_activations_and_norms(a, b):
    assert differences(a, b, "--strict") == differences(b, a, "--strict") == []


MINOR = {
    "activation": (keras(f"{K_CONV}, activation: gelu"), torch(T_CONV, "ReLU"), "applies gelu"),
    "no activation": (torch(T_CONV, "Tanh"), after_conv("y = Identity(c)"), "no activation"),
    "slope": (keras(K_CONV, "LeakyReLU"), torch(T_CONV, "LeakyReLU"), "slope 0.3"),
    "epsilon": (keras(K_CONV, "BatchNormalization"), torch(T_CONV, "BatchNorm2d"), "epsilon 0.001"),
    "kind": (torch(T_CONV, "BatchNorm2d"), torch(T_CONV, "InstanceNorm2d"), "instance norm"),
    "no norm": (torch(T_CONV, "BatchNorm2d"), torch(T_CONV), "no norm"),
    "order": (torch(T_CONV, "BatchNorm2d", "ReLU"), torch(T_CONV, "ReLU", "BatchNorm2d"), "then"),
}


@pytest.mark.parametrize(("a", "b", "words"), MINOR.values(), ids=MINOR)
def test_other_activations_and_norms_count_only_when_strict(a, b, words):
    status, out, _ = diff(a, b)
    assert (status, out.startswith("note["), words in out) == (0, True, True)
    (found,) = differences(a, b, "--strict")
    assert words in found["message"]


def test_what_was_not_compared_is_always_said():
    assert "\nnot compared: weights and biases, " in "\n" + diff(torch(T_CONV), torch(T_CONV)).out
    assert "attention masks" in diff(attention(), attention(), "--format=json").json["not_compared"]


A = keras(f"{K_CONV}, strides: 2, padding: same", "f Flatten", "fc Dense, units: 5")
B = torch(f"{T_CONV}, stride: 2, padding: 1", "g Flatten", "fc Linear, out_features: 5")


@pytest.mark.parametrize("name", ["f", "g", "flatten-order", "flatten-order:g*"])
def test_accepting_one_difference_leaves_the_rest(name):
    assert places(A, B, "--accept", name) == [("padding", "c", "c")]
    status, out, _ = diff(A, B, "--accept", name, "--accept", "c")
    assert (status, out.endswith("2 accepted\n")) == (0, True)


def test_an_accepted_difference_hides_no_other():
    wider = B.replace("out_channels: 4", "out_channels: 8")
    assert ("shape", "c", "c") in places(A, wider, "--accept=padding:c")


def test_accepting_what_is_not_there():
    status, _, err = diff(A, B, "--accept", "window:my c")
    assert (status, err) == (1, "warning: --accept 'window:my c' matches no difference\n")

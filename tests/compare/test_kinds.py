"""Each kind of difference, each thing that is none, and the edit that is offered."""

import pytest

from tests.support.onnx_models import Builder, floats, parsed, weights
from tests.support.specs import diff, differences, keras, places, spec, torch

pytestmark = pytest.mark.usefixtures("project")

K_SAME = "c Conv2D, filters: 4, kernel_size: 3, strides: 2, padding: same"
K_CONV = "c Conv2D, filters: 4, kernel_size: 3"
K_POOL = "p MaxPooling2D, pool_size: 3, strides: 2, padding: same"
K_AVERAGE = "p AveragePooling2D, pool_size: 3, strides: 1, padding: same"
K_UP = "u Conv2DTranspose, filters: 4, kernel_size: 3, strides: 2, padding: same"
K_HEAD = ("f Flatten", "fc Dense, units: 5")
T_CONV = "d Conv2d, out_channels: 4, kernel_size: 3"
T_STRIDED = f"{T_CONV}, stride: 2"
T_POOL = "q MaxPool2d, kernel_size: 3, stride: 2"
T_AVERAGE = "q AvgPool2d, kernel_size: 3, stride: 1, padding: 1"
T_UP = "v ConvTranspose2d, out_channels: 4, kernel_size: 3, stride: 2"
T_HEAD = ("g Flatten", "fd Linear, out_features: 5")
T_END_PAD = "z ZeroPad2d, padding: [0, 1, 0, 1]"
KERNEL = weights(4, 3, 3, 3)


def onnx(*nodes, shape=(1, 3, 16, 16)):
    """A chain of (op, operands after the first..., attributes); the nodes are n0, n1 and so on."""
    builder, tensor = Builder(), shape
    for op, *operands, attributes in nodes:
        tensor = builder.add(op, tensor, *operands, **attributes)
    return builder.model()


SAME = {
    "padding spelt out": (keras(K_SAME), torch(T_END_PAD, T_STRIDED)),
    "an odd size": (
        keras(K_SAME, shape="N, 15, 15, 3"),
        torch(f"{T_STRIDED}, padding: 1", shape="1, 3, 15, 15"),
    ),
    "a trailing pad that is never read": (
        keras("z ZeroPadding2D, padding: [[1, 0], [1, 0]]", f"{K_CONV}, strides: 2"),
        torch(f"{T_STRIDED}, padding: 1"),
    ),
    "ceil_mode for SAME": (keras(K_POOL), torch(f"{T_POOL}, ceil_mode: true")),
    "-inf before a max pool": (
        keras(K_POOL),
        torch("z ConstantPad2d, padding: [0, 1, 0, 1], value: -.inf", T_POOL),
    ),
    "zeros after a ReLU": (keras("ReLU", K_POOL), torch("ReLU", T_END_PAD, T_POOL)),
    "zeros that a later ReLU makes anyway": (
        keras(K_POOL, "ReLU"),
        torch(T_END_PAD, T_POOL, "ReLU"),
    ),
    "an average of a cell and its copy": (
        keras("p AveragePooling2D, padding: same", shape="N, 7, 7, 3"),
        torch(
            "z ReplicationPad2d, padding: [0, 1, 0, 1]",
            "q AvgPool2d, kernel_size: 2",
            shape="N, 3, 7, 7",
        ),
    ),
    "zeros after a ReLU and a resize": (
        keras("ReLU", "UpSampling2D", K_POOL),
        torch("ReLU", "u Upsample, scale_factor: 2", T_END_PAD, T_POOL),
    ),
    "reflected cells that a max pool reads anyway": (
        keras(K_POOL),
        torch("z ReflectionPad2d, padding: [0, 1, 0, 1]", T_POOL),
    ),
    "a map that is mirrored for a convolution, and back": (
        keras(K_CONV, *K_HEAD),
        torch("s Permute, dims: [0, 1, 3, 2]", T_CONV, "t Permute, dims: [0, 3, 2, 1]", *T_HEAD),
    ),
    "an average without its padding": (
        keras(K_AVERAGE),
        torch(f"{T_AVERAGE}, count_include_pad: false"),
    ),
    "an average divided by its share": (
        keras(K_AVERAGE),
        onnx(
            ("AveragePool", {"kernel_shape": [3, 3], "pads": [1] * 4, "count_include_pad": 1}),
            ("Div", weights(1, 1, 16, 16), {}),
        ),
    ),
    "norms, biases and quantization": (
        keras(K_CONV, "BatchNormalization", "ReLU", "Dropout"),
        onnx(
            ("QuantizeLinear", floats(1)[0], {}),
            ("DequantizeLinear", floats(1)[0], {}),
            ("Conv", KERNEL, {}),
            ("Add", weights(4, 1, 1), {}),
        ),
    ),
    "layout transposes": (
        keras(K_SAME, *K_HEAD),
        onnx(
            ("Pad", [0, 0, 0, 0, 0, 1, 1, 0], {}),
            ("Transpose", {"perm": [0, 3, 1, 2]}),
            ("Conv", KERNEL, {"strides": [2, 2]}),
            ("Transpose", {"perm": [0, 2, 3, 1]}),
            ("Reshape", [1, -1], {}),
            ("MatMul", weights(256, 5), {}),
            shape=(1, 16, 16, 3),
        ),
    ),
    "a separable convolution": (
        keras("s SeparableConv2D, filters: 8, kernel_size: 3, depth_multiplier: 2"),
        onnx(("Conv", weights(6, 1, 3, 3), {"group": 3}), ("Conv", weights(8, 6, 1, 1), {})),
    ),
    "a global pool and a dense layer as windows": (
        keras("GlobalAveragePooling2D", "fc Dense, units: 5"),
        onnx(("AveragePool", {"kernel_shape": [16, 16]}), ("Conv", weights(5, 3, 1, 1), {})),
    ),
    "a mean taken an axis at a time": (
        keras("GlobalAveragePooling2D", "fc Dense, units: 5"),
        onnx(
            ("ReduceMean", [3], {"keepdims": 0}),
            ("ReduceMean", [2], {"keepdims": 0}),
            ("Gemm", weights(5, 3), {"transB": 1}),
        ),
    ),
    "a 1-D window as a flat 2-D one": (
        keras("c Conv1D, filters: 4, kernel_size: 3, padding: causal", shape="N, 20, 3"),
        onnx(
            ("Pad", [0, 0, 2, 0, 0, 0], {}),
            ("Unsqueeze", [2], {}),
            ("Conv", weights(4, 3, 1, 3), {}),
            ("Squeeze", [2], {}),
            shape=(1, 3, 20),
        ),
    ),
    "causal padding by cropping": (
        keras("c Conv1D, filters: 4, kernel_size: 3, padding: causal", shape="N, 20, 3"),
        onnx(
            ("Conv", weights(4, 3, 3), {"pads": [2, 2]}),
            ("Slice", [0], [-2], [2], {}),
            shape=(1, 3, 20),
        ),
    ),
    "a transposed convolution, cropped": (
        keras(K_UP),
        onnx(
            ("ConvTranspose", weights(3, 4, 3, 3), {"strides": [2, 2]}),
            ("Slice", [0, 0], [32, 32], [2, 3], {}),
        ),
    ),
    "an adaptive pool": (
        keras("p AveragePooling2D, pool_size: 4"),
        torch("q AdaptiveAvgPool2d, output_size: 4", "r AdaptiveAvgPool2d, output_size: 4"),
    ),
    "a permutation before the flatten": (
        keras(K_CONV, *K_HEAD),
        torch(T_CONV, "t Permute, dims: [0, 2, 3, 1]", *T_HEAD),
    ),
    "Keras flattens channels-first maps channels-last": (
        keras(K_CONV, *K_HEAD),
        keras(
            f"{K_CONV}, data_format: channels_first",
            "f Flatten, data_format: channels_first",
            K_HEAD[1],
            shape="N, 3, 16, 16",
        ),
    ),
    "flattening a sequence": (keras(*K_HEAD, shape="N, 20, 30"), torch(*T_HEAD, shape="N, 20, 30")),
    "flattening one channel": (
        keras(*K_HEAD, shape="N, 8, 8, 1"),
        torch(*T_HEAD, shape="N, 1, 8, 8"),
    ),
    "weights that the graph permutes": (
        keras(*K_HEAD, shape="N, 2, 2, 3"),
        parsed("""g (float[1, 3, 2, 2] x) => (y) <int64[4] a = {2, 2, 3, 5}, int64[2] b = {12, 5}> {
            w = ConstantOfShape(a) t = Transpose<perm = [2, 0, 1, 3]>(w) m = Reshape(t, b)
            f = Flatten(x) y = MatMul(f, m) }"""),
    ),
    "a normalization written out": (
        keras(K_CONV),
        parsed("""g (float[1, 3, 16, 16] x) => (y)
            <int64[2] a = {2, 3}, int64[4] s = {4, 3, 3, 3}> {
            m = ReduceMean(x, a) c = Sub(x, m) g = Sigmoid(c) h = Mul(c, g)
            w = ConstantOfShape(s) y = Conv(h, w) }"""),
    ),
    "dynamic quantization": (
        keras("fc Dense, units: 2", shape="N, 2"),
        parsed("""g (float[1, 2] x) => (y) <uint8[2, 2] w = {1, 2, 3, 4}, float[2] k = {1, 2}> {
            q, s, z = DynamicQuantizeLinear(x) m = MatMulInteger(q, w, z)
            f = Cast<to = 1>(m) t = Mul(s, k) y = Mul(f, t) }"""),
    ),
    "a dense layer over rows folded into the batch": (
        keras("fc Dense, units: 2", shape="N, 6, 3"),
        onnx(
            ("Reshape", [-1, 3], {}),
            ("MatMul", weights(3, 2), {}),
            ("Reshape", [-1, 6, 2], {}),
            shape=("N", 6, 3),
        ),
    ),
    "equal pools made one": (
        keras(K_AVERAGE, f"q{K_AVERAGE}, from: input", "s Add, from: [p, qp]"),
        keras(K_AVERAGE, "s Add, from: [p, p]"),
    ),
    "a sum of three as two sums": (
        keras(
            K_CONV, f"e{K_CONV}, from: input", f"f{K_CONV}, from: input", "s Add, from: [c, ec, fc]"
        ),
        torch(
            T_CONV,
            f"e{T_CONV}, from: input",
            "s Add, from: [ed, d]",
            f"f{T_CONV}, from: input",
            "t Add, from: [fd, s]",
        ),
    ),
}


@pytest.mark.parametrize(("a", "b"), SAME.values(), ids=SAME)
def test_no_difference(a, b):
    assert places(a, b) == places(b, a) == []


RESIDUAL = ("c Conv2D, filters: 3, kernel_size: 1", "e Conv2D, filters: 3, kernel_size: 1")
# The two models, the one difference, and a part of its message and of its help.
DIFFERENT = {
    "a missing pool": (
        keras(K_CONV, K_POOL, "e Conv2D, filters: 2, kernel_size: 1"),
        torch(T_CONV, "e Conv2d, out_channels: 2, kernel_size: 1"),
        ("structure", "p", None, "B has no counterpart", "add a 3×3 max pool, stride 2 after d"),
    ),
    "an extra convolution": (
        keras(K_CONV),
        torch("x Conv2d, out_channels: 3, kernel_size: 1", T_CONV),
        ("structure", None, "x", "A has no counterpart", "remove x"),
    ),
    "another pool": (
        keras(K_AVERAGE, K_CONV),
        torch("q MaxPool2d, kernel_size: 3, stride: 1, padding: 1", T_CONV),
        ("structure", "p", "q", "where B has q (a 3×3 max pool)", "make q a 3×3 average pool"),
    ),
    "a missing shortcut": (
        keras(*RESIDUAL, "s Add, from: [input, e]", K_POOL),
        keras(*RESIDUAL, K_POOL),
        ("structure", "s", None, "a sum of 2 branches", "after input and e"),
    ),
    "a shortcut from elsewhere": (
        keras(*RESIDUAL, "s Add, from: [input, e]"),
        keras(*RESIDUAL, "s Add, from: [c, e]"),
        ("structure", "s", "s", "reads input and e, but B's reads c and e", "from input and e"),
    ),
    "a product for a sum": (
        keras(*RESIDUAL, "s Add, from: [input, e]"),
        keras(*RESIDUAL, "s Multiply, from: [input, e]"),
        ("structure", "s", "s", "B's is a product of 2 branches", "make s a sum"),
    ),
    "Caffe's product for a sum": (
        keras(*RESIDUAL, "s Add, from: [input, e]"),
        keras(*RESIDUAL, "s Eltwise, operation: PROD, from: [input, e]"),
        ("structure", "s", "s", "B's is a product of 2 branches", "make s a sum"),
    ),
    "a maximum for a sum": (
        keras(*RESIDUAL, "s Add, from: [input, e]"),
        keras(*RESIDUAL, "s Maximum, from: [input, e]"),
        ("structure", "s", "s", "B's is a maximum of 2 branches", "make s a sum"),
    ),
    "a resize for a crop": (
        keras(K_CONV, "k Cropping2D, cropping: 1, from: input", "j Concatenate, from: [c, k]"),
        torch(T_CONV, "u Upsample, size: [14, 14], from: input", "j Concat, dim: 1, from: [d, u]"),
        ("structure", "k", "u", "u in B is a resize", "make u a pad or crop by (-1, -1)"),
    ),
    "reflected cells from beyond a max pool's window": (
        keras("p MaxPooling2D, pool_size: 2, strides: 1, padding: same"),
        torch("z ReflectionPad2d, padding: [0, 1, 0, 1]", "q MaxPool2d, kernel_size: 2, stride: 1"),
        ("padding", "p", "q", "reads reflected cells", "remove z"),
    ),
    "a node whose name is part of the edit": (
        keras(K_SAME),
        parsed("""g (float[1, 3, 16, 16] x) => (y) <int64[4] s = {4, 3, 3, 3}> {
            w = ConstantOfShape(s)
            [pad] y = Conv<strides = [2, 2], pads = [1, 1, 1, 1]>(x, w) }"""),
        ("padding", "c", "pad", "pads (1, 1)", "before the layer, and give it padding=0"),
    ),
    "a flatten with width before height": (
        keras(K_CONV, *K_HEAD),
        torch(T_CONV, "t Permute, dims: [0, 3, 2, 1]", *T_HEAD),
        ("flatten-order", "f", "g", "spatial axes in different orders", "A's order before g"),
    ),
    "a kernel": (
        keras(K_CONV, K_POOL),
        keras("d Conv2D, filters: 4, kernel_size: 5", K_POOL),
        ("window", "c", "d", "is 3×3, stride 1, but d in B is 5×5", "give d kernel_size 3"),
    ),
    "a dilation": (
        keras(K_CONV),
        onnx(("Conv", KERNEL, {"dilations": [2, 2]})),
        ("window", "c", "n0", "dilation 2", "give n0 dilations 1"),
    ),
    "a pool's default stride": (
        keras("p MaxPooling2D, pool_size: 2"),
        spec("caffe", "N, 3, 16, 16", "q Pooling, kernel_size: 2"),
        ("window", "p", "q", "stride 2, but q in B is 2×2, stride 1", "give q stride 2"),
    ),
    "SAME as padding=1": (
        keras(K_SAME),
        torch(f"{T_STRIDED}, padding: 1"),
        ("padding", "c", "d", "every window is shifted", "nn.ZeroPad2d((0, 1, 0, 1)) before d"),
    ),
    "padding=1 as SAME": (
        torch(f"{T_STRIDED}, padding: 1"),
        keras(K_SAME),
        ("padding", "d", "c", "pads (1, 1), but c in B pads (0, 1)", "ZeroPadding2D(((1, 0), (1,"),
    ),
    "SAME_LOWER": (
        keras(K_SAME),
        onnx(("Conv", KERNEL, {"strides": [2, 2], "auto_pad": "SAME_LOWER"})),
        ("padding", "c", "n0", "pads (1, 0)", "give n0 pads=[0, 0, 1, 1]"),
    ),
    "no padding at all": (
        keras(f"{K_CONV}, padding: same", K_POOL, *K_HEAD),
        keras(K_CONV, K_POOL, *K_HEAD),
        ("padding", "c", "c", "16×16 becomes 16×16 against 14×14", "give c padding='same'"),
    ),
    "a last window in the padding": (
        keras(K_POOL),
        torch(T_POOL),
        ("padding", "p", "q", "8×8 against 7×7", "give q ceil_mode=True"),
    ),
    "the sides of a pad layer swapped": (
        keras(K_SAME),
        torch("z ZeroPad2d, padding: [1, 0, 1, 0]", T_STRIDED),
        ("padding", "c", "d", "pads (1, 0)", "remove z, and put nn.ZeroPad2d((0, 1, 0, 1))"),
    ),
    "zeros before a max pool": (
        keras(K_POOL),
        torch(T_END_PAD, T_POOL),
        ("padding", "p", "q", "reads zeros in the padding", "remove z, and give q ceil_mode=True"),
    ),
    "an average that counts its padding": (
        keras(K_AVERAGE),
        torch(T_AVERAGE),
        ("padding", "p", "q", "leaves the padding out", "give q count_include_pad=False"),
    ),
    "reflection": (
        torch("z ReflectionPad2d, padding: 1", T_CONV),
        torch(f"{T_CONV}, padding: 1"),
        ("padding", "d", "d", "reads reflected cells", "give d padding_mode='reflect'"),
    ),
    "a transposed convolution's crop": (
        keras(K_UP),
        torch(f"{T_UP}, padding: 1, output_padding: 1"),
        ("padding", "u", "v", "crops (0, 1)", "keep 32 cells of each axis from index 0"),
    ),
    "a crop off centre": (
        keras(K_CONV, "k Cropping2D, cropping: 1, from: input", "j Concatenate, from: [c, k]"),
        keras(
            K_CONV,
            "k Cropping2D, cropping: [[0, 2], [0, 2]], from: input",
            "j Concatenate, from: [c, k]",
        ),
        ("padding", "k", "k", "by (-1, -1), but B's by (0, -2)", "make k use (-1, -1)"),
    ),
    "rounding up": (
        torch(f"{T_POOL}, padding: 1", T_CONV),
        spec("caffe", "N, 3, 16, 16", f"{T_POOL}, pad: 1", T_CONV),
        ("shape", "q", "q", "takes 16×16 to 8×8, but B's to 9×9", "give q round_mode=FLOOR"),
    ),
    "output padding": (
        torch(f"{T_UP}, output_padding: 1"),
        torch(T_UP),
        ("shape", "v", "v", "34×34, but B's to 33×33", "give v output_padding=1"),
    ),
    "channels": (
        keras(K_CONV, "w DepthwiseConv2D, kernel_size: 3", K_POOL, *K_HEAD),
        keras(K_CONV.replace("4", "6"), "w DepthwiseConv2D, kernel_size: 3", K_POOL, *K_HEAD),
        ("shape", "c", "c", "makes 4 channels, but B's makes 6", "give c filters 4"),
    ),
    "groups": (
        torch(f"{T_CONV}, groups: 2", shape="N, 4, 8, 8"),
        torch(T_CONV, shape="N, 4, 8, 8"),
        ("shape", "d", "d", "has 2 groups", "give d groups 2"),
    ),
    "an upsampling factor": (
        keras("u UpSampling2D, size: 2", K_CONV),
        torch("v Upsample, scale_factor: 3", T_CONV),
        ("shape", "u", "v", "gives 3×32×32, but v in B gives 3×48×48", "make v give 3×32×32"),
    ),
    "no upsampling": (
        keras("u UpSampling2D, size: 2", K_CONV),
        torch(T_CONV),
        ("shape", "u", "d", "d in B gets 3×16×16", "add a counterpart of u"),
    ),
    "the input's size": (
        keras(K_CONV, K_POOL),
        keras(K_CONV, K_POOL, shape="N, 20, 20, 3"),
        ("shape", "input", "input", "is 3×16×16, but B's is 3×20×20", "--input"),
    ),
    "weights for another size": (
        torch(*T_HEAD),
        torch(T_HEAD[0], f"{T_HEAD[1]}, in_features: 700"),
        ("shape", "fd", "fd", "takes 768 features", "give fd in_features 768"),
    ),
    "a layer that fails in B alone": (
        torch(T_CONV),
        torch(f"{T_CONV}, in_channels: 1"),
        ("shape", None, "d", "only B fails: d ", "shapelint check"),
    ),
    "a flatten": (
        keras(K_CONV, *K_HEAD),
        torch(T_CONV, *T_HEAD),
        ("flatten-order", "f", "g", "channels last", "put x.permute(0, 2, 3, 1) before g"),
    ),
    "a flatten, ported to Keras": (
        torch(T_CONV, *T_HEAD),
        keras(K_CONV, *K_HEAD),
        ("flatten-order", "g", "f", "channels first", "put Permute((3, 1, 2)) before f"),
    ),
    "a vector made into a map": (
        keras("fc Dense, units: 48", "r Reshape, target_shape: [4, 4, 3]", K_CONV, shape="N, 9"),
        torch("fd Linear, out_features: 48", "s View, shape: [N, 3, 4, 4]", T_CONV, shape="N, 9"),
        ("flatten-order", "r", "s", "unflattens with channels last", "x.permute(0, 3, 1, 2) after"),
    ),
}


@pytest.mark.parametrize(("a", "b", "expected"), DIFFERENT.values(), ids=DIFFERENT)
def test_one_difference(a, b, expected):
    (found,) = differences(a, b)
    assert (found["kind"], found["a"], found["b"]) == expected[:3]
    assert expected[3] in found["message"]
    assert expected[4] in found["help"]


def test_differences_come_in_running_order():
    a = keras(K_SAME, K_AVERAGE, *K_HEAD)
    b = torch(f"{T_STRIDED}, padding: 1", T_AVERAGE, *T_HEAD, "x Linear, out_features: 2")
    assert places(a, b) == [
        ("padding", "c", "d"),
        ("padding", "p", "q"),
        ("flatten-order", "f", "g"),
        ("structure", None, "x"),
    ]


def test_layers_that_swapped_places_are_no_counterparts():
    mixer, pool = "c Conv2D, filters: 3, kernel_size: 1", "p MaxPooling2D, pool_size: 2"
    assert [kind for kind, *_ in places(keras(mixer, pool), keras(pool, mixer))] == [
        "structure"
    ] * 2


BRANCHES = (K_CONV, "e Conv2D, filters: 2, kernel_size: 3, from: input")
NOTES = {
    "operand order": (
        keras(*BRANCHES, "j Concatenate, from: [c, e]"),
        keras(*BRANCHES, "j Concatenate, from: [e, c]"),
        "concatenates its branches in another order",
    ),
    "an unknown sign": (
        keras(K_CONV, K_POOL),
        keras(
            K_CONV, "z ZeroPadding2D, padding: [[0, 1], [0, 1]]", K_POOL.replace("same", "valid")
        ),
        "as long as its input is never negative",
    ),
    "signs that disagree": (
        keras("r ReLU, negative_slope: 0.1", K_POOL),
        torch("LeakyReLU", T_END_PAD, T_POOL),
        "as long as its input is never negative",
    ),
    "an unknown operator": (
        keras(K_SAME),
        onnx(("custom:Mystery", {}), ("Conv", KERNEL, {"strides": [2, 2]})),
        "some shapes in B are not known",
    ),
    "a pool over a map of unknown size": (
        keras("GlobalMaxPooling2D"),
        onnx(("custom:Mystery", {}), ("MaxPool", {"kernel_shape": [16, 16]})),
        "some shapes in B are not known",
    ),
    "a layer that another format takes apart": (
        keras("r LSTM, units: 4, return_sequences: true", shape="N, 6, 3"),
        onnx(
            ("MatMul", weights(3, 16), {}),
            ("Tanh", {}),
            ("MatMul", weights(16, 4), {}),
            shape=(1, 6, 3),
        ),
        "r was not compared",
    ),
}


@pytest.mark.parametrize(("a", "b", "note"), NOTES.values(), ids=NOTES)
def test_what_cannot_be_settled_is_a_note(a, b, note):
    result = diff(a, b, "--format=json")
    assert result.json["differences"] == []
    assert note in " ".join(result.json["notes"])


def test_text_draws_the_first_difference():
    narrow = {"shape": "N, 6, 1"}
    a = keras("c Conv1D, filters: 1, kernel_size: 3, strides: 2, padding: same", **narrow)
    b = torch("d Conv1d, out_channels: 1, kernel_size: 3, stride: 2, padding: 1", shape="N, 1, 6")
    *lines, _not_compared, verdict = diff(a, b).out.splitlines()
    assert [*lines[1:], verdict] == [
        "  --> A: a.yaml:4, c",
        "  --> B: b.yaml:4, d",
        "   |  A    1 2 3 4 5 6 ░",
        "   |       ■ ■ ■          reads 1-3",
        "   |           ■ ■ ■      reads 3-5",
        "   |               ■ ■ ■  reads 5-6",
        "   |  B  ░ 1 2 3 4 5 6 ░",
        "   |     ■ ■ ■            reads 1-2",
        "   |         ■ ■ ■        reads 2-4",
        "   |             ■ ■ ■    reads 4-6",
        "  help: put nn.ZeroPad1d((0, 1)) before d, and give it padding=0",
        "",
        "different: 1 difference between a.yaml and b.yaml; 1 layer aligned",
    ]


def test_text_lists_later_differences_unless_verbose():
    a, b = (keras(*(f"c{i} Dense, units: {n}" for i in range(5))) for n in (4, 6))
    assert (diff(a, b).out.count("help:"), diff(a, b, "-v").out.count("help:")) == (3, 5)
    assert "also: 2 more" in diff(a, b).out

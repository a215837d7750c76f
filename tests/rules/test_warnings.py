"""Each warning where it is due, and silent on its near misses."""

import pytest

from tests.support.findings import findings, graph_of
from tests.support.onnx_models import parsed

CONV = "name: it, type: Conv2D, filters: 4"
POOL = "name: it, type: MaxPooling2D"
TORCH_POOL = "name: it, type: MaxPool2d"
STRIDED = f"{CONV}, kernel_size: 3, strides: 2"


def keras(size, *layers):
    return lambda: graph_of("keras", f"N, {size}, {size}, 3", *layers)


def torch(size, *layers):
    return lambda: graph_of("pytorch", f"N, 3, {size}, {size}", *layers)


def onnx(inputs, body):
    return lambda: parsed(f"g ({inputs}) => (float[] y) <int64[1] last = {{1}}> {{ {body} }}")


# The rule, the model, and the severity with some of the words, or None for silence.
CASES = {
    "even SAME": (
        "asymmetric-pad",
        keras(224, f"{STRIDED}, padding: same"),
        ("warning", "nn.ZeroPad2d((0, 1, 0, 1))"),
    ),
    "a max pool pads with -inf": (
        "asymmetric-pad",
        keras(8, f"{POOL}, pool_size: 3, strides: 2, padding: same"),
        ("warning", "value=-inf"),
    ),
    "the last axis is listed first": (
        "asymmetric-pad",
        torch(8, f"{CONV}, kernel_size: 3, padding: [[0, 1], [2, 3]]"),
        ("warning", "((2, 3, 0, 1))"),
    ),
    "spelt out": (
        "asymmetric-pad",
        keras(8, "type: ZeroPadding2D, padding: [[0, 1], [0, 1]]", STRIDED),
        ("note", "(0, 1)"),
    ),
    "odd SAME": ("asymmetric-pad", keras(225, f"{STRIDED}, padding: same"), None),
    "only at some sizes": ("asymmetric-pad", keras("null", f"{STRIDED}, padding: same"), None),
    "causal": (
        "asymmetric-pad",
        torch(8, f"{CONV}, kernel_size: [1, 3], padding: [[0, 0], [2, 0]]"),
        None,
    ),
    "fixed size": (
        "same-stride",
        keras(224, f"{STRIDED}, padding: same"),
        ("warning", "224×224 to 112×112"),
    ),
    "dynamic size": (
        "same-stride",
        keras("null", f"{STRIDED}, padding: same"),
        ("warning", "(0, 1) at even sizes and (1, 1) at odd"),
    ),
    "nothing to pad": (
        "same-stride",
        keras(8, f"{POOL}, padding: same"),
        ("note", "pads nothing"),
    ),
    "a kernel of 1": (
        "same-stride",
        keras(7, f"{CONV}, kernel_size: 1, strides: 2, padding: same"),
        ("note", "7×7 to 4×4"),
    ),
    "stride 1": ("same-stride", keras(8, f"{CONV}, kernel_size: 3, padding: same"), None),
    "odd pool": ("dropped-input", keras(27, POOL), ("warning", "the last row and column of 27×27")),
    "strided convolution": ("dropped-input", keras(8, STRIDED), ("note", "8×8")),
    "only padding is lost": (
        "dropped-input",
        keras(8, "type: ZeroPadding2D, padding: 1", STRIDED),
        None,
    ),
    "kernel of 1": ("dropped-input", keras(8, f"{CONV}, kernel_size: 1, strides: 2"), None),
    "not at every size": ("dropped-input", keras("null", POOL), None),
    "window in the padding": (
        "ceil-mode-window",
        torch(5, f"{TORCH_POOL}, kernel_size: 2, padding: 1, ceil_mode: true"),
        ("warning", "3 or 4"),
    ),
    "at some dynamic sizes": (
        "ceil-mode-window",
        torch("S", f"{TORCH_POOL}, kernel_size: 2, padding: 1, ceil_mode: true"),
        ("warning", "at S=33"),
    ),
    "mere overhang": (
        "ceil-mode-window",
        torch("S", f"{TORCH_POOL}, kernel_size: 3, stride: 2, ceil_mode: true"),
        None,
    ),
    "column and vector": (
        "silent-broadcast",
        onnx("float[N, 1] a, float[N] b", "y = Mul(b, a)"),
        ("warning", "(N, N)"),
    ),
    "pairwise table": (
        "silent-broadcast",
        onnx("float[N] a", "c = Unsqueeze(a, last)\ny = Sub(c, a)"),
        None,
    ),
    "positions": ("silent-broadcast", onnx("int64[N, 1] a, int64[N] b", "y = Sub(a, b)"), None),
    "mask": ("silent-broadcast", onnx("float[N, 1] a, float[N] b", "y = Less(a, b)"), None),
    "pinned by broadcasting": (
        "frozen-dim",
        onnx("float[L] a, float[77] b", "y = Add(a, b)"),
        ("warning", "L = 77"),
    ),
    "two symbols that must agree": (
        "frozen-dim",
        onnx("float[A] a, float[B] b", "y = Add(a, b)"),
        None,
    ),
    "a narrow band": (
        "restricted-size",
        torch(
            "S",
            f"{TORCH_POOL}, kernel_size: 4",
            "type: Flatten",
            "type: Linear, in_features: 48, out_features: 1",
        ),
        ("warning", "16 to 19"),
    ),
    "a plain minimum": ("restricted-size", keras("null", f"{CONV}, kernel_size: 7"), None),
}


@pytest.mark.parametrize(("rule", "model", "expected"), CASES.values(), ids=CASES)
def test_warning(rule, model, expected):
    found = findings(model(), rule)
    assert [each.severity for each in found] == list((expected or ())[:1])
    for each in found:
        assert expected[1] in f"{each.message} {each.help}"


STALE = """g (float[1, 9] x) => (float[1, 4] y) <float[1, 4] a> { a = Relu(x)\ny = Relu(a) }"""


def test_a_stale_record_is_told_where_it_starts():
    (warning,) = findings(parsed(STALE))
    assert (warning.rule, warning.severity) == ("declared-shape", "warning")
    assert warning.message.endswith("gives 1×9, but the file records 1×4")


def test_records_stop_counting_at_another_input():
    assert [each.rule for each in findings(parsed(STALE), shape=(1, 5))] == ["fixed-input"]


def test_a_loss_whose_operands_the_exporter_expanded_is_still_a_silent_broadcast():
    model = parsed("""g (float[N, 1] predicted, float[N] target) => (y) {
        n = Shape(target)
        square = Concat<axis = 0>(n, n)
        a = Expand(predicted, square)
        b = Expand(target, square)
        y = Sub(a, b) }""")
    assert [(each.rule, each.node) for each in findings(model)] == [("silent-broadcast", "Sub_y")]

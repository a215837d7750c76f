"""What an error says: the rule, the layer, the numbers, the cause and the fixes."""

import pytest

from tests.support.findings import findings, graph_of, places
from tests.support.onnx_models import one_node, parsed, weights


def two_rounds(padding, in_features):
    conv = f"type: Conv2D, kernel_size: 5, padding: {padding}"
    return graph_of(
        "tensorflow",
        "N, 28, 28, 3",
        f"name: conv1, filters: 32, {conv}",
        "name: pool1, type: MaxPooling2D",
        f"name: conv2, filters: 64, {conv}",
        "name: pool2, type: MaxPooling2D",
        "name: flat, type: Flatten",
        f"name: fc, type: Dense, units: 10, in_features: {in_features}",
    )


def unet(size):
    return graph_of(
        "keras",
        f"N, {size}, {size}, 1",
        "name: pool1, type: MaxPooling2D",
        "name: pool2, type: MaxPooling2D",
        "name: up2, type: UpSampling2D",
        "name: join2, type: Concatenate, from: [up2, pool1]",
        "name: up1, type: UpSampling2D",
        "name: join1, type: Concatenate, from: [up1, input]",
    )


def test_a_dense_layer_sized_for_same_and_fed_valid_shows_both():
    (error,) = findings(two_rounds("valid", "7*7*64"), "error")
    assert (error.rule, error.node, error.line) == ("flatten-size", "fc", 9)
    assert error.message == (
        "fc expects 3136 features, but gets 1024 = 4×4×64, where 3136 = 7×7×64: "
        "off by three on each axis"
    )
    assert error.fixes[:3] == (
        "set in_features of fc to 1024",
        "feed 40×40 inputs",
        "give conv1 and conv2 SAME padding",
    )
    assert [row.shape for row in error.trail] == [
        *("28×28×3", "24×24×32", "12×12×32", "8×8×64", "4×4×64", "1024")
    ]


@pytest.mark.parametrize(("padding", "features"), [("same", "7*7*64"), ("valid", "4*4*64")])
def test_the_right_number_of_features_passes(padding, features):
    assert findings(two_rounds(padding, features)) == []


def test_a_join_blames_the_layer_that_rounded_and_only_once():
    (error,) = findings(unet(179), "error")
    assert (error.rule, error.node, error.causes[0]) == ("merge-mismatch", "join2", "pool2")
    assert error.message.endswith("88 against 89 on axis 1; pool2 rounded 89 down to 44")
    assert set(error.fixes) == {"feed 176×176 inputs", "feed 180×180 inputs"}


def test_two_independent_mistakes_give_two_errors():
    model = graph_of(
        "pytorch",
        "N, 3, 8, 8",
        "name: conv1, type: Conv2d, out_channels: 16, kernel_size: 3",
        "name: conv2, type: Conv2d, in_channels: 32, out_channels: 8, kernel_size: 3",
        "type: Flatten",
        "name: fc, type: Linear, in_features: 100, out_features: 2",
    )
    errors = findings(model, "error")
    assert places(errors) == [("channel-mismatch", "conv2"), ("flatten-size", "fc")]
    assert errors[0].fixes == ("set in_channels of conv2 to 16", "set out_channels of conv1 to 32")


def test_two_heads_on_one_wrong_tensor_give_one_error():
    head = "type: Linear, in_features: 64, out_features: 2, from: trunk"
    model = graph_of("pytorch", "N, 8", "name: trunk, type: Linear, out_features: 32", head, head)
    assert len(findings(model, "error")) == 1


def test_the_other_layout_is_one_error_that_says_so():
    model = graph_of(
        "pytorch",
        "8, 32, 32, 3",
        "name: conv, type: Conv2d, in_channels: 3, out_channels: 8, kernel_size: 3",
        "type: MaxPool2d, kernel_size: 2",
    )
    (error,) = findings(model, "error")
    assert error.message == "conv expects 3 channels, but gets 32; the input looks channels-last"
    assert error.fixes == ("feed input channels-first, as 8×3×32×32",)


def test_a_window_that_is_too_large_gives_the_smallest_input():
    layers = ["type: Conv2D, filters: 4, kernel_size: 3", "type: MaxPooling2D"] * 3
    (error,) = findings(graph_of("keras", "N, 12, 12, 1", *layers), "error")
    assert error.rule == "window-too-large"
    assert error.fixes[0] == "feed 22×22 inputs, the smallest size that works"


def test_a_missing_flatten_is_offered_first():
    model = graph_of(
        "pytorch", "N, 4, 3, 3", "name: fc, type: Linear, in_features: 36, out_features: 2"
    )
    (error,) = findings(model)
    assert (error.rule, error.fixes[0]) == ("matmul-mismatch", "put a Flatten before fc")


def test_a_ported_pool_is_told_to_round_down():
    model = graph_of(
        "caffe",
        "1, 4, 112, 112",
        "name: pool, type: MaxPool2d, kernel_size: 3, stride: 2, padding: 1",
        "type: Flatten",
        "name: fc, type: Linear, in_features: 4*56*56, out_features: 2",
    )
    (error,) = findings(model, "error")
    assert error.causes == ("pool",)
    assert any(fix.startswith("make pool round down") for fix in error.fixes)


def viewed(*after):
    conv = "type: Conv2d, out_channels: 8, kernel_size: 3"
    view = "name: view, type: Reshape, shape: [-1, 8]"
    return graph_of(
        "pytorch",
        "N, 3, 4, 4",
        conv,
        view,
        "name: fc, type: Linear, in_features: 8, out_features: 2",
        *after,
    )


def test_a_view_that_grows_the_batch_for_good_is_an_error():
    (error,) = findings(viewed())
    assert (error.rule, error.node) == ("flatten-size", "view")
    assert error.fixes[0] == "set shape of view to [-1, 32], and set in_features of fc to 32"


def test_folding_into_the_batch_and_back_is_fine():
    assert findings(viewed("type: Reshape, shape: [-1, 4, 2]")) == []


CONV8 = "type: Conv2d, out_channels: 8, kernel_size: 3"
ROWS = {
    "anchors": ("type: Permute, dims: [0, 2, 3, 1]", "type: Reshape, shape: [-1, 4]"),
    "pixels": ("type: Permute, dims: [0, 2, 3, 1]", "type: Reshape, shape: [-1, 8]"),
}


@pytest.mark.parametrize("layers", ROWS.values(), ids=ROWS)
def test_rows_that_are_made_on_purpose_are_fine(layers):
    head = "type: Linear, out_features: 2"
    assert findings(graph_of("pytorch", "N, 3, 6, 6", CONV8, *layers, head)) == []


def test_planes_that_leave_the_model_as_rows_are_fine():
    assert (
        findings(graph_of("pytorch", "N, 3, 6, 6", CONV8, "type: Reshape, shape: [-1, 16]")) == []
    )


def test_requirements_that_no_size_meets_are_an_error():
    model = parsed("""g (float[L] x, float[1] z) => (float[] y) <int64[2] pairs = {-1, 2}> {
        a = Reshape(x, pairs)
        longer = Concat<axis = 0>(x, z)
        y = Reshape(longer, pairs) }""")
    (error,) = findings(model, "error")
    assert error.message.startswith("no L can work: at L=256, Reshape_y cannot reshape 257 to -1×2")


def test_a_requirement_that_an_earlier_one_rules_out_names_it():
    model = parsed("""g (float[L] x) => (float[] y) <int64[1] ten = {10}, int64[1] six = {6}> {
        a = Reshape(x, ten)
        y = Reshape(x, six) }""")
    (error,) = findings(model, "error")
    assert "and Reshape_a needs L == 10" in error.message


def test_an_error_between_formulas_is_shown_in_numbers():
    model = graph_of(
        "pytorch",
        "N, 4, H, W",
        "name: down, type: MaxPool2d, kernel_size: 2",
        "name: conv, type: Conv2d, out_channels: 4, kernel_size: 3",
        "name: join, type: Concat, from: [conv, down]",
    )
    (error,) = findings(model, "error")
    assert error.message.startswith("no H can work: at H=256, W=256, join gets N×4×126×126 and")
    assert error.fixes[0] == "give conv padding 1"


def test_a_join_that_takes_only_tiny_sizes_is_blamed_before_the_layer_that_needs_more():
    shrink = "name: down, type: MaxPool2d, kernel_size: 1, stride: 2"
    join = "name: join, type: Add, from: [down, input]"
    (error,) = findings(graph_of("pytorch", "N, 4, S, S", shrink, join))
    assert error.message.startswith("no S above 2 can work: at S=256, join gets")
    conv = "type: Conv2d, out_channels: 4, kernel_size: 7"
    errors = findings(graph_of("pytorch", "N, 4, S, S", shrink, join, conv), "error")
    assert places(errors) == [("merge-mismatch", "join")]


CONV = "type: Conv2d, out_channels: 3, kernel_size: 3"
# A framework, an input and layers; then the one error's node, and its first fix.
CLASSICS = {
    "two blocks that each lack padding": (
        (
            "pytorch",
            "N, 3, 8, 8",
            f"name: a, {CONV}",
            "name: r1, type: Add, from: [input, a]",
            f"name: b, {CONV}",
            "type: Add, from: [r1, b]",
        ),
        ("r1", "give a padding 1, and give b padding 1"),
    ),
    "a repeated layer": (
        ("pytorch", "N, 4, 8, 8", f"name: c, {CONV}, in_channels: 4, padding: 1, repeat: 3"),
        ("c.2", "set out_channels of c.1 to 4"),
    ),
    "stacked LSTMs": (
        ("keras", "N, 5, 8", "name: l1, type: LSTM, units: 4", "name: l2, type: LSTM, units: 4"),
        ("l2", "set return_sequences of l1 to true"),
    ),
    "a concatenation along the batch": (
        (
            "pytorch",
            "N, 4, 8, 8",
            "name: cat, type: Concat, dim: 0, from: [input, input]",
            f"name: c, {CONV}, in_channels: 8",
        ),
        ("c", "make cat join along axis 1"),
    ),
    "a view that swallows the batch": (
        (
            "pytorch",
            "2, 4, 3, 3",
            "name: v, type: Reshape, shape: [1, -1]",
            "type: Linear, in_features: 36, out_features: 2",
        ),
        ("v", "set shape of v to [-1, 36]"),
    ),
    "a last view that grows the batch": (
        ("pytorch", "N, 3, 4, 4", CONV, "name: v, type: Reshape, shape: [-1, 3]"),
        ("v", "set shape of v to [-1, 12]"),
    ),
    "a residual that lacks padding at dynamic sizes": (
        ("pytorch", "N, 3, H, W", f"name: c, {CONV}", "name: add, type: Add, from: [input, c]"),
        ("add", "give c padding 1"),
    ),
    "dense layers without a flatten": (
        (
            "keras",
            "N, 4, 4",
            "name: d, type: Dense, units: 8",
            "name: o, type: Dense, units: 2, expect: [N, 2]",
        ),
        ("o", "put a Flatten before d"),
    ),
}


@pytest.mark.parametrize(("model", "expected"), CLASSICS.values(), ids=CLASSICS)
def test_a_classic_mistake_gets_one_error_and_its_fix(model, expected):
    (error,) = findings(graph_of(*model), "error")
    assert (error.node, error.fixes[0]) == expected


def test_errors_that_one_input_size_would_happen_to_cure_stay_two():
    def head(name, kernel, size):
        conv = f"type: Conv2d, out_channels: 1, kernel_size: {kernel}, from: input"
        dense = f"name: {name}, type: Linear, in_features: {size}*{size}, out_features: 2"
        return conv, "type: Flatten", dense

    model = graph_of("pytorch", "N, 1, 32, 32", *head("a", 3, 32), *head("b", 5, 30))
    assert [each.node for each in findings(model, "error")] == ["a", "b"]


def test_the_round_end_of_a_band_of_sizes_is_offered_first():
    patches = "type: Conv2d, out_channels: 1, kernel_size: 16, stride: 16"
    dense = "type: Linear, in_features: 196, out_features: 2"
    model = graph_of("pytorch", "N, 3, 224, 224", patches, "type: Flatten", dense)
    (error,) = findings(model, "error", shape=(1, 3, 384, 384))
    assert error.fixes[:2] == ("feed 224×224 inputs", "feed 239×239 inputs")


GRAPHS = {
    "cycle": ("a = Add(x, b)\nb = Relu(a)\ny = Relu(b)", "depends on its own output"),
    "missing": ("a = Relu(ghost)\ny = Add(a, ghost)", "reads ghost, which nothing defines"),
    "twice": ("y = Relu(x)\ny = Tanh(x)", "defines y, which"),
    "no output": ("a = Relu(x)", "y is an output that nothing defines"),
}


@pytest.mark.parametrize(("body", "message"), GRAPHS.values(), ids=GRAPHS)
def test_an_invalid_graph(body, message):
    (error,) = findings(parsed(f"g (float[2] x) => (float[] y) {{ {body} }}"))
    assert error.rule == "invalid-graph"
    assert message in error.message


def test_nodes_out_of_order_are_sorted_and_checked():
    model = parsed("g (float[2] x, float[3] z) => (float[] y) { y = Add(a, z)\na = Relu(x) }")
    assert [each.rule for each in findings(model)] == ["merge-mismatch"]


def test_what_follows_an_unknown_operator_is_never_blamed():
    model = parsed("""g (float[1, 8] x, float[1, 17] z) => (float[] y) {
        a = local.Mystery(x)
        b = Concat<axis = 1>(a, a)
        y = Concat<axis = 0>(b, z) }""")
    assert [each.rule for each in findings(model)] == ["unknown-op"]


def test_ignore_silences_one_layer():
    pool = "type: MaxPool2d, kernel_size: 2"
    model = graph_of(
        "pytorch", "N, 1, 7, 7", f"{pool}, ignore: [dropped-input]", f"name: b, {pool}"
    )
    assert places(findings(model)) == [("dropped-input", "b")]


def test_an_expand_that_cannot_stretch_its_input():
    body = "<int64[2] wide = {1, 65}> { y = Expand(x, wide) }"
    (error,) = findings(parsed(f"g (float[1, 64] x) => (float[] y) {body}"))
    assert error.message == "Expand_y gets 1×64 and 1×65: 64 against 65 on axis 1"


def test_no_fix_gives_a_grouped_convolution_channels_that_do_not_split():
    (error,) = findings(one_node("Conv", (1, 6, 5), weights(8, 2, 3), group=4))
    assert (error.rule, error.fixes) == ("channel-mismatch", ())


@pytest.mark.parametrize(
    "rows",
    [
        "x.unfold(2, 4, 4).unfold(3, 4, 4).permute(0, 2, 3, 1, 4, 5)",
        "self.conv(x).unfold(2, 4, 4).unfold(3, 4, 4).contiguous()",
        "torch.stack([x[:, :, i : i + 4, :4] for i in (0, 4, 8)], 1)",
        "self.conv(x)",
    ],
)
def test_patches_may_be_the_rows_of_a_dense_layer_and_whole_maps_may_not(check, rows):
    errors = check(f"""
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.conv, self.fc = nn.Conv2d(3, 3, 1), nn.Linear(48, 5)
            def forward(self, x):
                return self.fc({rows}.reshape(-1, 48))
        Net()(torch.ones(2, 3, 32, 32))
        """)
    assert [each["rule"] for each in errors] == ["flatten-size"] * (rows == "self.conv(x)")


def test_an_input_of_patches_may_be_made_into_rows():
    model = parsed("""
        g (float[N, 9, 3, 4, 4] x, float[48, 5] w) => (float[?, 5] y) <int64[2] to = {-1, 48}> {
            rows = Reshape(x, to)
            y = MatMul(rows, w)
        }""")
    assert findings(model) == []

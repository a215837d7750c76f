"""What an ONNX file is held to besides its shapes. Each case is also put to onnxruntime."""

import numpy as np
import pytest

from shapelint.graph import Constant, DType, Graph, Input, Node
from shapelint.inference import Fault, analyze
from shapelint.inference.onnx_file.schemas import TABLE
from tests.inference.onnx_file.schema_table import VERSIONS, table
from tests.support.findings import findings, places
from tests.support.onnx_models import Fed, analysed, floats, one_node, parsed, weights
from tests.support.operator_cases import check_error, check_shapes, named

IMAGE, HALF, AXES = (1, 3, 8, 8), Fed((2,), np.float16), Fed((1,), np.int64)
SAME = {"auto_pad": "SAME_UPPER", "kernel_shape": [1, 1], "strides": [2, 2]}


def text(body, inputs="float[2] x, bool go", outputs="y"):
    return parsed(
        f"g ({inputs}) => ({outputs}) <int64 five = {{5}}, bool yes = {{1}}> {{ {body} }}"
    )


def branches(test, first, second):
    return text(f"y = If({test}) <then_branch = a () => {first}, else_branch = b () => {second}>")


def loop(step, inputs="float[2] x", item=""):
    body = f"b (int64 i, bool go, s) => (bool more, t{item and ', u'})"
    nodes = f"more = Identity(go)\nt = {step}\n{item}"
    return text(f"y{item and ', z'} = Loop(five, yes, x) <body = {body} {{ {nodes} }}>", inputs)


RELU = "(r) { r = Relu(x) }"
ERRORS = {
    "an input too many": (
        one_node("Add", (2,), (2,), (2,)),
        Fault.GRAPH,
        "has 3 inputs, but Add at opset 21 has at most 2",
    ),
    "a required input left blank": (
        one_node("Resize", IMAGE, None, floats(1, 1, 2, 2), opset=12),
        Fault.GRAPH,
        "leaves out its input roi, which Resize at opset 12 needs",
    ),
    "a misspelt attribute": (
        one_node("Conv", IMAGE, weights(1, 3, 1, 1), stride=[2, 2]),
        Fault.GRAPH,
        "has the attribute stride, which Conv at opset 21 lacks; did you mean 'strides'?",
    ),
    "an attribute that became an input": (
        one_node("Squeeze", (1, 2), axes=[0], opset=13),
        Fault.GRAPH,
        "has the attribute axes, which Squeeze at opset 13 lacks: there it is an input",
    ),
    "a mistyped attribute": (
        one_node("LeakyRelu", (2,), alpha=1),
        Fault.GRAPH,
        "has an attribute alpha of type int, but LeakyRelu at opset 21 needs float",
    ),
    "an operator of a later opset": (
        one_node("Gelu", (2,), opset=17),
        Fault.GRAPH,
        "uses Gelu, which came with opset 20; the file has 17",
    ),
    "a removed operator": (
        one_node("Upsample", IMAGE, floats(1, 1, 2, 2), opset=11),
        Fault.GRAPH,
        "uses Upsample, which ONNX removed in opset 10",
    ),
    "mixed floats": (
        one_node("Add", HALF, (2,)),
        Fault.TYPE,
        "gets float16 and float32 as its A and B, which must be of one type",
    ),
    "a float indexes": (
        one_node("Gather", (4,), (2,)),
        Fault.TYPE,
        "gets float32 as its indices, but Gather takes only int32 or int64",
    ),
    "a declared type": (
        text("y = Relu(x)", outputs="float16[2] y"),
        Fault.TYPE,
        "gives float32, but the file declares float16",
    ),
    "a vector of bounds": (
        one_node("Clip", (2,), floats(0, 0)),
        Fault.SHAPE,
        "needs a scalar, or a vector of one as its min, but gets a vector of 2",
    ),
    "an index in a large table": (
        one_node("Gather", (384, 2), np.arange(512)),
        Fault.SHAPE,
        "reads index 511 of axis 0, which has only 384 entries",
    ),
    "interpolated channels": (
        one_node("Resize", IMAGE, None, floats(1, 2, 2, 2), mode="linear"),
        Fault.SHAPE,
        "resizes 1×3×8×8 to 1×6×16×16, but onnxruntime's linear mode cannot change the batch or "
        "the channels",
    ),
    "branches of two types": (
        branches("go", RELU, "(c) { c = Cast<to = 7>(x) }"),
        Fault.TYPE,
        "gives float32 in one branch and int64 in the other",
    ),
    "a branch with an output too many": (
        branches("go", RELU, "(c, d) { c = Neg(x)\nd = Abs(x) }"),
        Fault.GRAPH,
        "has 1 output, but its else_branch gives 2",
    ),
    "a wrong type in a branch that never runs": (
        branches("yes", RELU, "(c) { c = Add(x, five) }"),
        Fault.TYPE,
        "gets float32 and int64 as its A and B, which must be of one type",
    ),
    "a loop that stacks unlike shapes": (
        loop("Concat<axis = 0>(s, x)", item="u = Neg(s)"),
        Fault.SHAPE,
        "stacks 2 in one round and 4 in the next, but the shape has to stay the same",
    ),
}
ERRORS["a loop that fails in a later round"] = (
    text(
        """y = Loop(five, yes, x) <body = b (int64 i, bool go, s) => (bool more, t) {
            more = Identity(go)\nt = Conv<strides = [2]>(s, w) }>""",
        "float[1, 1, 16] x, float[1, 1, 3] w",
    ),
    Fault.WINDOW,
    "has a kernel of 3 but its input is only 1 on axis 2",
)
SHAPES = {
    "onnxruntime's own LayerNormalization": (
        one_node("LayerNormalization", (2, 4), weights(4), opset=15),
        "2×4",
    ),
    "output_shape overrides pads": (
        one_node(
            "ConvTranspose", (1, 1, 1, 3), (1, 1, 2, 2), output_shape=[2, 3], pads=[0, 0, 2, 2]
        ),
        "1×1×2×3",
    ),
    "unique constants": (one_node("Unique", floats(2, 1, 1, 3)), "3"),
    "a slope that stretches the input": (one_node("PRelu", (3, 1), weights(5)), "3×5"),
}


@named(ERRORS)
def test_errors(case):
    check_error(*case)


@named(SHAPES)
def test_shapes(case):
    check_shapes(*case)


def test_a_same_pool_that_skips_cells_needs_an_odd_size():
    model = one_node("MaxPool", (1, 1, "L", 7), **SAME)
    assert [bool(analysed(model, L=size).failures) for size in (7, 8)] == [False, True]


@pytest.mark.parametrize(("name", "rank"), [("ReduceSum", 2), ("Squeeze", 2), ("Unsqueeze", 4)])
def test_axes_that_arrive_at_run_time_still_give_the_rank(name, rank):
    attributes = {"keepdims": 0} if name == "ReduceSum" else {}
    (output,) = analysed(one_node(name, (3, 1, 5), AXES, **attributes)).steps[0].outputs
    assert (len(output.shape), output.is_known) == (rank, True)


def test_a_split_into_single_cells_drops_the_axis():
    sequence = analysed(one_node("SplitToSequence", (2, 4), 1, axis=1, keepdims=0)).tensor("n0")
    assert [each.shape for each in sequence.items.each] == [(2,)] * 4


def test_a_roll_keeps_its_size():
    model = parsed("""g (float[L] x) => (y) <int64[1] zero = {0}, int64[1] shift = {-2}> {
        size = Shape(x)
        at = Mod(shift, size)
        head = Slice(x, zero, at)
        tail = Slice(x, at, size)
        y = Concat<axis = 0>(tail, head) }""")
    assert str(analysed(model).tensor("y").shape[0]) == "L"


def test_one_wrong_type_is_one_error():
    model = text("sum = Add(x, h)\ny = Mul(sum, h)", "float[2] x, float16[2] h")
    assert places(findings(model)) == [("type-mismatch", "Add_sum")]


def test_the_type_after_an_unknown_operator_is_not_guessed():
    model = text("ids = local.Tokenize(x)\ny = Gather(x, ids)")
    assert [each.rule for each in findings(model)] == ["unknown-op"]


def test_an_opset_newer_than_the_table_may_allow_anything():
    assert not analysed(one_node("Relu", (2,), slope=2, opset=99)).failures


def test_other_formats_only_borrow_the_operators():
    node = Node("mean", "ReduceMean", ("x",), ("m",), {"axes": (1,)})
    add = Node("add", "Add", ("m", "one"), ("y",))
    constants = {"one": Constant((), DType.INT32)}
    graph = Graph([Input("x", (2, 3), DType.FLOAT)], [node, add], ["y"], constants)
    assert analyze(graph).tensor("y").shape == (2, 1)
    assert not analyze(graph).failures


def test_the_table_is_current():
    stored = TABLE.read_text(encoding="utf-8")
    if VERSIONS not in stored.partition("\n")[0]:
        pytest.skip("the table is that of other releases of onnx and onnxruntime")
    assert stored == table()

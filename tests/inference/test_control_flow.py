import pytest

from shapelint.inference import write_shape
from shapelint.sizes.answer import requirements
from shapelint.sizes.solution import Solution
from tests.support.findings import findings
from tests.support.onnx_models import Runtime, accepts, analysed, evaluated, parsed

CONSTANTS = "<int64 one = {1}, int64 four = {4}, int64[1] second = {1}, bool yes = {1}>"


def model(body, inputs="float[N, L] x"):
    prelude = "dims = Shape(x)\nlength = Gather(dims, one)"
    result = parsed(f"g ({inputs}) => (float[] y) {CONSTANTS} {{ {prelude}\n{body} }}")
    result.graph.output[0].type.tensor_type.ClearField("shape")
    return result


def branch(test, if_true, if_false, output="y"):
    return f"""{output} = If({test}) <
        then_branch = yes () => (t) {{ t = {if_true} }},
        else_branch = no () => (f) {{ f = {if_false} }}>"""


def loop(step, outputs="y", limit="length", test="Identity(go)", scanned=""):
    return f"""{outputs} = Loop({limit}, yes, x) <body = body (int64 i, bool go, state) =>
        (bool more, next{", item" if scanned else ""}) {{
            more = {test}\nnext = {step}\n{scanned} }}>"""


DOUBLED = "Concat<axis = 1>(x, x)"
EXACT = {
    "a branch that sizes decide": "long = Greater(length, four)\n"
    + branch("long", DOUBLED, "Relu(x)"),
    "a loop that keeps its shape": loop("Relu(state)"),
    "a loop that grows by a step": loop("Concat<axis = 0>(state, x)"),
    "a loop that stacks": loop("Relu(state)", "last, y", scanned="item = Gather<axis = 1>(x, i)"),
    "a loop that its condition ends": loop("Concat<axis = 0>(state, x)", test="Less(i, four)"),
    "a scan": """y = Scan(x) <num_scan_inputs = 1, scan_input_axes = [1],
        body = body (column) => (twice) { twice = Concat<axis = 0>(column, column) }>""",
}


@pytest.mark.parametrize("body", EXACT.values(), ids=EXACT)
def test_symbolic_shapes_are_the_real_ones(body):
    subject = model(body)
    analysis, runtime = analysed(subject), Runtime(subject)
    for length in (1, 4, 5, 9):
        sizes = {"N": 2, "L": length}
        assert accepts(analysis, sizes)
        assert evaluated(analysis.tensor("y").shape, sizes) == runtime.shapes(**sizes)["y"]


def test_a_loop_that_doubles_gets_a_fresh_size():
    shape = analysed(model(loop("Concat<axis = 0>(state, state)"))).tensor("y").shape
    assert evaluated(shape, {"N": 2, "L": 3}) == (None, 3)


def test_a_loop_that_reads_past_the_end_limits_the_sizes():
    body = loop("Relu(state)", "last, y", "four", scanned="item = Gather<axis = 1>(x, i)")
    assert requirements(Solution(analysed(model(body)))) == ["L >= 4"]


def test_branches_that_data_decides_keep_what_they_share():
    analysis = analysed(model(branch("flag", DOUBLED, "Relu(x)"), "float[N, L] x, bool flag"))
    assert evaluated(analysis.tensor("y").shape, {"N": 2, "L": 3}) == (2, None)


def test_an_exported_squeeze_takes_the_rank_that_can_go_on():
    squeeze = branch("is_one", "Squeeze(x, second)", "Identity(x)", "squeezed")
    body = f"is_one = Equal(length, one)\n{squeeze}\ny = Transpose<perm = [0]>(squeezed)"
    analysis = analysed(model(body))
    assert write_shape(analysis.tensor("y").shape) == "N"
    assert requirements(Solution(analysis)) == ["L == 1"]


def test_an_error_in_a_branch_names_its_path():
    (error,) = findings(model(branch("yes", "Transpose<perm = [0]>(x)", "Relu(x)")))
    assert "/then_branch/" in error.node


def test_a_failing_branch_that_may_never_run_is_a_warning():
    subject = model(
        branch("flag", "Transpose<perm = [0]>(x)", "Relu(x)"), "float[N, L] x, bool flag"
    )
    (warning,) = findings(subject)
    assert (warning.rule, warning.severity) == ("invalid-shape", "warning")
    assert not Solution(analysed(subject)).is_complete


def test_a_branch_on_a_size_that_data_decides_gives_such_a_size():
    test = "found = NonZero(x)\ncount = Size(found)\nis_few = Less(count, four)\n"
    assert analysed(model(test + branch("is_few", DOUBLED, "Relu(x)"))).tensor("y").is_known


def test_a_state_that_breaks_in_the_second_round_is_an_error():
    doubles = "Concat<axis = 0>(state, state)"
    body = loop(doubles, "last, y", "four", scanned="item = Concat<axis = 1>(state, x)")
    (error,) = findings(model(body, "float[2, 3] x"))
    assert (error.rule, error.severity) == ("merge-mismatch", "error")


def test_an_index_that_peaks_in_a_middle_round_is_not_claimed_checked():
    wraps = "at = Mod(i, four)\nitem = Gather<axis = 1>(x, at)"
    assert not Solution(analysed(model(loop("Relu(state)", "last, y", scanned=wraps)))).is_complete

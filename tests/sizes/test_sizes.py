from random import Random

import onnx
import pytest

from shapelint.inference import analyze
from shapelint.loaders.onnx import load_onnx_model
from shapelint.sizes.answer import requirements
from shapelint.sizes.solution import Solution
from shapelint.symbolic import equal, symbol
from shapelint.symbolic.sets import SizeSet
from tests.support.cli import run, write
from tests.support.findings import findings, graph_of
from tests.support.networks import encoder_decoder
from tests.support.onnx_models import parsed

UNET = """
framework: keras
input: [N, H, W, 1]
layers:
  - {name: pool1, type: MaxPooling2D}
  - {name: pool2, type: MaxPooling2D}
  - {name: up, type: UpSampling2D, size: 4}
  - {name: join, type: Concatenate, from: [up, input]}
"""
PATCHES = """
framework: pytorch
input: [N, 3, 224, 224]
layers:
  - {name: patches, type: Conv2d, out_channels: 1, kernel_size: 16, stride: 16}
  - Flatten
  - {name: fc, type: Linear, out_features: 2}
"""


@pytest.fixture
def models(project):
    write({"unet.yaml": UNET, "patches.yaml": PATCHES})


@pytest.mark.parametrize("seed", range(12))
def test_the_conditions_agree_with_onnxruntime_at_every_size(seed):
    network = encoder_decoder(Random(seed))
    network.shape = ("N", 3, "H", "W")
    solution = Solution(analyze(load_onnx_model(network.model())))
    written, runs = requirements(solution), network.runner()
    assert solution.is_complete
    # Below 8 a pool can be larger than its input, which onnxruntime lets pass and we do not.
    for height, width in [*((size, 32) for size in range(8, 70)), (16, 15), (24, 40), (31, 31)]:
        holds = all(eval(each, {"N": 1, "H": height, "W": width}) for each in written)
        assert holds == runs((1, 3, height, width)), (height, width, written)


def test_the_answer_in_words_and_as_data(models):
    assert run("sizes", "unet.yaml").out.splitlines()[1:] == [
        "  N: any size",
        "  H, W: multiples of 4, at least 4  ← join",
    ]
    assert run("sizes", "unet.yaml", "--format=json").json == {
        "version": 1,
        "inputs": {"input": ["N", "H", "W", 1]},
        "requires": ["H % 4 == 0", "H >= 4", "W % 4 == 0", "W >= 4"],
        "complete": True,
    }


def test_the_nearest_sizes_below_and_above(models):
    assert run("sizes", "unet.yaml", "--input=1,30,40,1").out.splitlines()[-3:] == [
        "1×30×40×1 fails at join",
        "  nearest below: 1×28×40×1",
        "  nearest above: 1×32×40×1",
    ]
    assert run("sizes", "unet.yaml", "--input=1,32,40,1").out.endswith("1×32×40×1 works\n")


def test_freeing_a_fixed_model_keeps_its_weights(models):
    assert "--free" in run("sizes", "patches.yaml").out
    answer = run("sizes", "patches.yaml", "--free").out
    assert "(H // 16) * (W // 16) must be 196: 224 to 239 if square  ← fc" in answer


def test_an_input_of_unknown_rank_has_no_axes_to_free(project):
    # The transpose fits no input that the pool takes, so no rank can be assumed either.
    model = parsed("""g (float[] x) => (float[] y, float[] z) {
        y = MaxPool<kernel_shape = [2, 2]>(x)
        z = Transpose<perm = [1, 0]>(x) }""")
    onnx.save(model, "m.onnx")
    assert "gives no input shape" in run("sizes", "m.onnx").out
    assert "gives no input shape" in run("sizes", "m.onnx", "--free").out


def test_an_unknown_operator_makes_the_answer_incomplete(project):
    onnx.save(parsed("g (float[N] x) => (float[] y) { y = local.Mystery(x) }"), "m.onnx")
    assert run("sizes", "m.onnx", "--format=json").json["complete"] is False
    assert "may not be enough" in run("sizes", "m.onnx").out


def test_a_broken_model_accepts_nothing(project):
    onnx.save(parsed("g (float[N, 2] x, float[3] z) => (float[] y) { y = Add(x, z) }"), "m.onnx")
    assert [eval(each) for each in run("sizes", "m.onnx", "--format=json").json["requires"]] == [
        False
    ]


def promised(*dims):
    status, *_ = result = run("unet.yaml", "--format=json", *(f"--dim={each}" for each in dims))
    return status, [(each["rule"], each["message"]) for each in result.json["files"][0]["findings"]]


def test_a_kept_promise_is_silent_however_many_sizes_it_has(models):
    assert promised("N=1..1000000000", "H=320..1280:32", "W=4..4000000000:4") == (0, [])


def test_a_broken_promise_names_the_smallest_failing_size(models):
    status, ((rule, message),) = promised("H=40,38,36,34", "W=32..64:4")
    assert (status, rule) == (1, "merge-mismatch")
    assert message.startswith("at H=34, W=32, join gets N×32×32×1 and N×34×32×1")
    assert message.endswith("pool2 rounded 17 down to 8")


TIED = "g (float[A, 2] a, float[B, 2] b) => (float[] y) { y = Concat<axis = 1>(a, b) }"


def test_a_promise_covers_every_combination_of_tied_symbols():
    (error,) = findings(parsed(TIED), A=range(1, 4), B=range(1, 4))
    assert error.message.startswith("at A=1, B=2, ")
    assert findings(parsed(TIED), A=range(1, 4)) == []


def test_a_promise_past_an_unknown_operator_is_undecided():
    model = parsed("g (float[N] x) => (float[] y) { y = local.Mystery(x) }")
    (warning,) = findings(model, "restricted-size", N=range(1, 9))
    assert "undecided" in warning.message


def test_a_tie_that_the_accepted_sizes_imply_is_left_out():
    rounded = "type: MaxPool2d, kernel_size: 2, ceil_mode: true"
    graph = graph_of(
        "pytorch",
        "1, 1, H, W",
        f"name: half, {rounded}",
        rounded,
        "name: up, type: Upsample, scale_factor: 2",
        "type: Concat, from: [up, half]",
    )
    solution = Solution(analyze(graph))
    height, width = symbol("H"), symbol("W")
    areas = ((height + 1) // 2) * ((width + 1) // 2), 4 * ((height + 3) // 4) * ((width + 3) // 4)
    assert solution.decide(equal(*areas)) is True
    assert not isinstance(solution.decide(equal(height * width, 4 * areas[0])), bool)


HALVES = """g (float[A] a, float[B] b) => (float[] y) <int64[1] first = {0}> {
    twice = Concat<axis = 0>(b, b)
    left = Unsqueeze(a, first)
    right = Unsqueeze(twice, first)
    y = Concat<axis = 0>(left, right) }"""


def test_a_promised_size_fails_where_no_size_of_a_free_symbol_suits_it():
    assert findings(parsed(HALVES), A=range(2, 100, 2)) == []
    (error,) = findings(parsed(HALVES), A=range(2, 10))
    assert error.message.startswith("at A=3, ")


def test_ties_that_contradict_each_other_are_an_error():
    model = parsed("""g (float[A, 1] a, float[B, 1] b, float[1, 1] row) => (float[] y) {
        even = Concat<axis = 1>(a, b)
        longer = Concat<axis = 0>(b, row)
        y = Concat<axis = 1>(a, longer) }""")
    assert [each.node for each in findings(model, "error")] == ["Concat_y"]


def test_a_promised_size_that_only_looks_broken_does_not_hide_one_that_is():
    # Below 4 the target has a 0, which copies the axis.
    model = parsed("""g (float[H, 6] x) => (float[] y) <int64[1] four = {4}, int64[1] rest = {-1}> {
        height = Shape<end = 1>(x)
        rows = Div(height, four)
        target = Concat<axis = 0>(rows, rest)
        y = Reshape(x, target) }""")
    (error,) = findings(model, "error", H=range(2, 31))
    assert error.message.startswith("at H=17, ")


def test_the_members_of_a_range_are_found_without_walking_it():
    sizes = SizeSet.from_samples([n % 6 == 4 and n > 10 for n in range(30)], 6)
    for values in (range(1, 200), range(3, 200, 7), range(16, 17), range(1, 200, 2)):
        assert next(sizes.among(values), None) == next(filter(sizes.holds, values), None)
    assert next(sizes.among(range(1, 10**18, 2)), None) is None

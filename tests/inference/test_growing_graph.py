"""Propagating a graph while it is being built, as tracing does."""

import pytest

from shapelint.graph import Constant, DType, Graph, Input, Node
from shapelint.inference import Fault, analyze, shape_rule
from shapelint.inference.propagator import Propagator
from shapelint.input_spec import InputSpec
from shapelint.loaders.onnx import load_onnx_model
from shapelint.symbolic import at_least, symbol
from tests.support.findings import findings, graph_of, places
from tests.support.onnx_models import parsed

LENET = (
    "pytorch",
    "N, 1, H, W",
    "type: Conv2d, out_channels: 6, kernel_size: 5",
    "type: MaxPool2d, kernel_size: 2",
    "type: Flatten",
    "type: Linear, in_features: 864, out_features: 10",
)
BROKEN = ("keras", "N, 9, 9, 1", "type: MaxPooling2D", "name: up, type: UpSampling2D")
BROKEN += ("type: Concatenate, from: [up, input]",)
EXPORTED = """g (float[N, 8, H, W] x) => (float[] y)
    <int64[1] rest = {-1}, int64[1] zero = {0}, int64 three = {3}> {
    p = MaxPool<kernel_shape = [2, 2], strides = [2, 2]>(x)
    s = Shape(p)
    n = Gather(s, zero)
    target = Concat<axis = 0>(n, rest)
    rows = Reshape(p, target)
    y = Loop(three, , rows) <body = b (int64 i, bool c, float[] a) => (bool d, float[] b) {
        d = Identity(c)
        b = Add(a, rows) }> }"""


def summary(steps):
    return [(s.name, s.outputs, s.fact, s.violations, s.requirements, s.is_checked) for s in steps]


@pytest.mark.parametrize("model", [LENET, BROKEN, EXPORTED], ids=["lenet", "broken", "exported"])
def test_node_by_node_gives_the_result_of_the_whole_graph(model):
    graph = load_onnx_model(parsed(model)) if isinstance(model, str) else graph_of(*model)
    whole = analyze(graph)
    grown = Propagator(Graph([], [], [], opsets=graph.opsets, is_onnx_file=graph.is_onnx_file))
    for source in graph.inputs:
        grown.add_input(source, whole.inputs[source.name])
    for name, constant in graph.constants.items():
        grown.add_constant(name, constant)
    steps = [grown.add(node) for node in graph.nodes]
    assert summary(each for s in steps for each in (*s.substeps, s)) == summary(whole.steps)
    assert summary(analyze(grown.graph).steps) == summary(whole.steps)


def with_input(*shape):
    propagator = Propagator(Graph([], [], []))
    declared = tuple(size if isinstance(size, int) else str(size) for size in shape)
    propagator.add_input(Input("x", declared), shape)
    propagator.add_constant("w", Constant((5, 2)))
    return propagator


def test_a_node_that_may_not_run_breaks_no_contract():
    propagator = with_input(1, 4)
    step = propagator.add(Node("fc", "MatMul", ("x", "w"), ("y",), is_certain=False))
    assert (step.violations, step.shape, step.is_checked) == ((), None, False)
    assert step.hazard == "expects 5 features, but gets 4"
    assert findings(propagator.graph) == []


def test_a_node_that_may_not_run_requires_nothing():
    propagator = with_input(1, symbol("F"))
    propagator.add_constant("v", Constant((7, 2)))
    first = propagator.add(Node("a", "MatMul", ("x", "w"), ("a",), is_certain=False))
    second = propagator.add(Node("b", "MatMul", ("x", "v"), ("b",)))
    assert (first.requirements, first.is_checked, first.shape) == ((), False, (1, 2))
    assert [str(each.condition) for each in second.requirements] == ["F == 7"]


def test_an_unknown_element_type_is_not_taken_from_another_input():
    propagator = with_input(2)
    propagator.add_constant("mask", Constant((2,), DType.BOOL))
    step = propagator.add(Node("pick", "Where", ("mask", "x", "x"), ("y",)))
    assert step.outputs[0].dtype is DType.UNKNOWN


@shape_rule("AtLeastEight", domain="test.guards")
def at_least_eight(op):
    op.require(at_least(op.shape(min_rank=1)[-1], 8), Fault.GUARD, "takes the other branch")


def guarded(graph):
    graph.nodes.insert(0, Node("guard", "AtLeastEight", ("input",), (), domain="test.guards"))
    return graph


POOLED = ("type: MaxPool2d, kernel_size: 2", "type: Flatten")
POOLED += ("name: fc, type: Linear, in_features: 9, out_features: 2",)


def test_a_broken_guard_is_no_error_and_leaves_the_rest_unchecked():
    graph = guarded(graph_of("pytorch", "1, 1, 4, 4", *POOLED))
    analysis = analyze(graph, InputSpec())
    assert (analysis.failures, analysis.broken_guard.name) == ([], "guard")
    assert not any(step.is_checked or step.shape for step in analysis.steps)
    assert findings(graph) == []


def test_a_fix_that_breaks_a_guard_is_not_offered():
    (free,) = findings(graph_of("pytorch", "1, 1, 8, 8", *POOLED), "error")
    errors = findings(guarded(graph_of("pytorch", "1, 1, 8, 8", *POOLED)), "error")
    assert places(errors) == [("flatten-size", "fc")]
    assert any(fix.startswith("feed") for fix in free.fixes)
    assert not any(fix.startswith("feed") for fix in errors[0].fixes)

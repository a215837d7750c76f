"""What the loader makes of nodes, names, subgraphs and functions."""

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

from shapelint.graph import Constant, Input
from shapelint.loaders.onnx import load_onnx_model
from tests.support.onnx_models import analysed, one_node, parsed

FUNCTION = '<domain: "local", opset_import: ["": 21, "local": 1]>'


def wiring(nodes):
    return [(node.name, node.inputs, node.outputs) for node in nodes]


def test_attributes_become_plain_values():
    given = {"i": 1, "f": 0.5, "s": "é", "ints": [1, 2], "floats": [1.5], "strings": ["a"]}
    tensor = numpy_helper.from_array(np.array([[True, False]]))
    (node,) = load_onnx_model(one_node("ai.onnx:Any", t=tensor, **given)).nodes
    assert node.domain == ""
    assert node.attributes == given | {
        "ints": (1, 2),
        "floats": (1.5,),
        "strings": ("a",),
        "t": Constant((1, 2), TensorProto.BOOL, (True, False)),
    }


def test_an_attribute_without_a_type_is_told_by_its_field():
    model = one_node("Transpose", (2, 3), perm=[1, 0])
    model.graph.node[0].attribute[0].ClearField("type")
    assert load_onnx_model(model).nodes[0].attributes == {"perm": (1, 0)}


def test_inputs_leave_out_weights():
    graph = load_onnx_model(
        parsed(
            """g (float[N, ?, -1, 3] x, float[] any, int64 n, seq(float[2]) s, float[1] w)
            => (float[N, 5] y) <float[1] w = {1.0}, float[7] z> { z = Relu(x) y = Relu(z) }"""
        )
    )
    assert graph.inputs == [
        Input("x", ("N", None, None, 3), TensorProto.FLOAT),
        Input("any", None, TensorProto.FLOAT),
        Input("n", (), TensorProto.INT64),
        Input("s", (2,), TensorProto.FLOAT, container="sequence"),
    ]
    assert graph.constants == {"w": Constant((1,), TensorProto.FLOAT, (1.0,))}
    assert dict(graph.recorded) == {"z": (7,), "y": ("N", 5)}


def test_node_names_are_unique_and_stated_ones_are_kept():
    model = parsed(
        """g (float[2] x) => (float[2] d) {
            a = Relu(x) [same] b = Relu(a) [same] c = Relu(b) [same_2] d = Relu(c) }"""
    )
    names = [node.name for node in load_onnx_model(model).nodes]
    assert names == ["Relu_a", "same", "same_3", "same_2"]


def test_subgraphs_get_their_own_names_and_capture_outer_tensors():
    model = parsed(
        """g (bool c, float[2] x, float[2] z) => (float[2] y) {
            [outer] y = If(c) <
                then_branch = a () => (float[2] t) { [act] t = Relu(x) },
                else_branch = b () => (float[2] t) {
                    [inner] t = If(c) <
                        then_branch = p () => (float[2] z) {},
                        else_branch = q () => (float[2] u) { u = Neg(z) }> }> }"""
    )
    graph = load_onnx_model(model)
    assert wiring(graph.all_nodes()) == [
        ("outer", ("c",), ("y",)),
        ("outer/then_branch/act", ("x",), ("t",)),
        ("outer/else_branch/inner", ("c",), ("outer/else_branch/t",)),
        ("outer/else_branch/inner/else_branch/Neg_u", ("z",), ("u",)),
    ]
    assert graph.nodes[0].captures == ("x", "c", "z")
    assert analysed(model).tensor("y").shape == (2,)


def test_functions_are_inlined_with_their_attributes_and_defaults():
    model = parsed(
        f"""g (float[2, 3] x) => (float[] z) {{
            [first] y = local.Twice <along = 1> (x)
            [second] z = local.Twice(y) }}
        {FUNCTION} Twice <along: int = 0> (a) => (b) {{
            [act] t = Relu(a) [inner] b = local.Join <axis: int = @along> (t) }}
        {FUNCTION} Join <axis> (a) => (b) {{ [cat] b = Concat <axis: int = @axis> (a, a) }}"""
    )
    assert wiring(load_onnx_model(model).nodes) == [
        ("first/act", ("x",), ("first/t",)),
        ("first/inner/cat", ("first/t", "first/t"), ("y",)),
        ("second/act", ("y",), ("second/t",)),
        ("second/inner/cat", ("second/t", "second/t"), ("z",)),
    ]
    assert analysed(model).tensor("z").shape == (4, 6)


def test_a_call_may_omit_inputs_and_get_one_back():
    model = parsed(
        f"""g (float[2] x) => (float[] y) {{ [call] y, same = local.F(x) }}
        {FUNCTION} F (a, low) => (b, a) {{ [clip] b = Clip(a, low) }}"""
    )
    assert wiring(load_onnx_model(model).nodes) == [
        ("call/clip", ("x", ""), ("y",)),
        ("call/Identity_a", ("x",), ("same",)),
    ]


def test_an_overload_picks_its_function():
    model = parsed(
        f"""g (float[2] x) => (float[] y) {{ y = local.F(x) }}
        {FUNCTION} F (a) => (b) {{ b = Relu(a) }} {FUNCTION} F (a) => (b) {{ b = Neg(a) }}"""
    )
    model.functions[0].overload = model.graph.node[0].overload = "other"
    assert [node.op for node in load_onnx_model(model).nodes] == ["Relu"]


def test_torch_metadata_gives_the_module_and_the_line_of_model_code():
    model = one_node("Relu", (2,))
    trace = 'File "net.py", line 12, in forward\n  File "/lib/torch/nn/modules/a.py", line 9, in f'
    metadata = {"name_scopes": "['', 'stem', 'stem.act', 'relu_2']", "stack_trace": trace}
    helper.set_metadata_props(
        model.graph.node[0], {f"pkg.torch.onnx.{key}": text for key, text in metadata.items()}
    )
    origin = load_onnx_model(model).nodes[0].origin
    assert (origin.module, origin.source) == ("stem.act", "net.py:12")


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ("y = Relu(gone)", "reads gone, which nothing defines"),
        ("y = Relu(x) y = Neg(x)", "defines y, which Relu_y defines too"),
        ("y = Relu(y)", "depends on its own output: Relu_y → Relu_y"),
    ],
)
def test_bad_wiring_loads_and_is_left_to_the_analysis(nodes, message):
    (failure,) = analysed(parsed(f"g (float[2] x) => (float[] y) {{ {nodes} }}")).failures
    assert failure.violations[0].message == message

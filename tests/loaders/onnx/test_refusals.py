"""A file that is no sound ONNX model gets a plain cause."""

import pytest
from onnx import ModelProto, TensorProto

from shapelint.errors import LoadError
from shapelint.limits import MAX_NESTING, MAX_NODES, MAX_RANK
from shapelint.loaders.onnx import load_onnx
from tests.support.onnx_files import heavy_model, saved
from tests.support.onnx_models import one_node, parsed
from tests.support.operator_cases import named

FUNCTION = '<domain: "local", opset_import: ["": 21, "local": 1]>'


def with_tensor(dims, **data):
    model = one_node("Relu", (1,))
    model.graph.initializer.add(name="w", data_type=TensorProto.FLOAT, dims=dims, **data)
    return model


def without_opsets():
    model = one_node("Relu", (1,))
    model.ClearField("opset_import")
    return model


def nested_ifs(depth):
    model = one_node("Relu", (1,))
    graph = model.graph
    for _ in range(depth):
        graph = graph.node.add(op_type="If").attribute.add(name="then_branch").g
    graph.name = "innermost"
    return model


def calling(bodies):
    """A model that calls F0, with the nodes of each function F0, F1 and so on."""
    functions = (f"{FUNCTION} F{i} (a) => (b) {{ {body} }}" for i, body in enumerate(bodies))
    return parsed("g (float[2] x) => (float[] y) { y = local.F0(x) }" + "".join(functions))


CASES = {
    "empty": (b"", "is empty"),
    "text": (b"This is no model.\n", "is not an ONNX model"),
    "zeros": (bytes(100), "is not an ONNX model"),
    "cut off": (heavy_model(2000).SerializeToString()[:30_000], "is cut off: it has 30,000 bytes"),
    "no graph": (ModelProto(ir_version=10), "holds no graph"),
    "no opset": (without_opsets(), "names no opset"),
    "bad text": (one_node("Relu", (1,)).SerializeToString().replace(b"Relu", b"R\xffu!"), "UTF-8"),
    "negative size": (with_tensor([2, -3]), r"the tensor w has a negative size: \[2, -3\]"),
    "weight rank": (with_tensor([1] * (MAX_RANK + 1)), "has 33 axes, and the limit is 32"),
    "input rank": (one_node("Relu", (1,) * (MAX_RANK + 1)), "the input x0 has 33 axes"),
    "few bytes": (
        with_tensor([3], raw_data=bytes(8)),
        r"holds 8 bytes, but its shape \[3\] needs 12",
    ),
    "few skipped bytes": (with_tensor([3000], raw_data=bytes(8000)), "holds 8,000 bytes"),
    "few values": (with_tensor([3], float_data=[1.0]), "holds 1 values"),
    "deep subgraphs": (nested_ifs(MAX_NESTING + 1), "too deeply"),
    "deep functions": (calling(f"b = local.F{i + 1}(a)" for i in range(40)), "too deeply"),
    "recursion": (calling(["b = local.F1(a)", "b = local.F0(a)"]), "F0 calls itself"),
    "runaway inlining": (
        calling(f"t = local.F{i + 1}(a) b = local.F{i + 1}(t)" for i in range(25)),
        f"more than {MAX_NODES:,} nodes",
    ),
}


@named(CASES)
def test_refusal(case, tmp_path):
    content, cause = case
    with pytest.raises(LoadError, match=cause):
        load_onnx(saved(content, tmp_path))


def test_a_missing_file(tmp_path):
    with pytest.raises(LoadError, match="cannot be read"):
        load_onnx(tmp_path / "absent.onnx")


def test_nesting_up_to_the_limit_loads(tmp_path):
    graph = load_onnx(saved(nested_ifs(MAX_NESTING), tmp_path))
    assert sum(node.op == "If" for node in graph.all_nodes()) == MAX_NESTING

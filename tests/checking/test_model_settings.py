"""What a team says of its models: `same-shape`, `min-coverage`, related sizes."""

import json

import onnx.parser
import pytest

import shapelint
from tests.support.cli import found, run, write
from tests.support.samples import CLEAN, DYNAMIC, KERAS, onnx_bytes, onnx_chain

pytestmark = pytest.mark.usefixtures("project")


def parsed(signature, body):
    header = '<ir_version: 8, opset_import: ["": 17]>'
    return onnx.parser.parse_model(f"{header} net {signature} {{ {body} }}").SerializeToString()


def configure(settings, path="*"):
    write({"shapelint.toml": f'[[models]]\npath = "{path}"\n{settings}'})


@pytest.mark.parametrize("name", ["n0", "MyOp", "mine.My*", "*"])
def test_same_shape_by_name_or_operator(name):
    write({"m.onnx": onnx_bytes("MyOp", "Transpose")})
    configure(f'same-shape = ["{name}"]')
    assert run("m.onnx", "--min-coverage=100", "--fail-on=note").status == 0
    assert run("shapes", "m.onnx", "--format=json").json["outputs"] == [[4, "N"]]


@pytest.mark.parametrize("kind", ["Gate", "Lambda"])
def test_same_shape_lets_a_later_error_be_found(kind):
    first, conv = KERAS["config"]["layers"]
    wide = {**conv, "config": {**conv["config"], "kernel_size": [9, 9]}}
    layers = [first, {"class_name": kind, "config": {"name": "own"}}, wide]
    write({"m.json": json.dumps({**KERAS, "config": {"name": "net", "layers": layers}})})
    assert found("m.json") == [("unknown-op", "own")]
    configure(f'same-shape = ["{kind}"]')
    assert found("m.json") == [("window-too-large", "conv")]


def test_same_shape_in_the_api():
    assert shapelint.check(onnx_chain("MyOp"), same_shape=["MyOp"]).shapes["t1"] == ("N", 4)


def test_min_coverage_for_one_model():
    write({"a.onnx": onnx_bytes("Relu", "MyOp"), "b.onnx": onnx_bytes("Relu", "MyOp")})
    configure("min-coverage = 50", "a.onnx")
    files = run(".", "--min-coverage=100", "--format=json").json["files"]
    assert [each["meets_coverage"] for each in files] == [True, False]
    configure("min-coverage = 100", "a.onnx")
    assert (run("a.onnx").status, run("b.onnx").status) == (1, 0)


CACHED = parsed(
    "(float[past] old, float[T] new, float[total] mask) => (float[] y)",
    "all = Concat<axis = 0>(old, new) y = MatMul(all, mask)",
)


def test_related_sizes():
    write({"m.yaml": DYNAMIC, "m.onnx": CACHED})
    shapes = run("shapes", "m.yaml", "--dim", "W=2*H", "--format=json").json
    assert shapes["outputs"] == [["N", 4, "H - 2", "2 * H - 2"]]
    assert run("m.yaml", "--dim", "W=H//2", "--dim", "H=6..9").status == 0
    assert "at H=5" in run("m.yaml", "--dim", "W=H//2", "--dim", "H=5..9").out
    assert run("diff", "m.yaml", "m.yaml", "--dim", "W=H").status == 0
    configure('dim = { total = "past + T", T = "1..64" }', "m.onnx")
    assert run("sizes", "m.onnx", "--format=json").json["requires"] == []
    assert run("m.onnx", "--dim", "total=past+T+1").status == 1
    assert run(".", "--dim", "W=H").status == 0


WRONG_RELATIONS = {
    "W=Z": "no dynamic size Z",
    "Z=H": "no dynamic size Z",
    "W=W+1": "W is given in terms of itself",
    "W=H/2": "is not a size",
    "W=H//0": "is not a size",
    "W=f(H)": "is not a size",
    "W=H-H-1": "comes to -1",
}


@pytest.mark.parametrize(("dim", "cause"), WRONG_RELATIONS.items())
def test_a_wrong_relation(dim, cause):
    write({"m.yaml": DYNAMIC})
    status, _, err = run("m.yaml", "--dim", dim)
    assert (status, cause in err) == (2, True)


def test_sizes_that_work_only_together():
    body = "to = Constant<value_ints = [-1, 2]>() y = Reshape(x, to)"
    write({"m.onnx": parsed("(float[N, S] x) => (float[] y)", body)})
    assert "limits N and S to some sizes: (N * S) % 2 == 0" in run("m.onnx").out
    assert found("m.onnx", "--dim", "N=2..8:2", "--dim", "S=1..9") == []


def test_an_input_without_its_batch():
    write({"m.yaml": CLEAN, "two.yaml": DYNAMIC.replace("image: ", "b: [1], my image: ")})
    assert "try --input 1,1,8,8" in run("m.yaml", "--input", "1,8,8").err
    assert "try --input 'my image=1,1,8,8'" in run("two.yaml", "--input", "my image=1,8,8").err
    unbuilt = {**KERAS, "config": {"name": "net", "layers": KERAS["config"]["layers"][1:]}}
    write({"m.json": json.dumps(unbuilt)})
    assert "the model runs with --input N,8,8,1" in run("m.json", "--input", "8,8,1").out

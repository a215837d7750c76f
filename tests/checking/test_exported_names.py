"""An export that records each node's module and source line."""

import json
from pathlib import Path

import pytest

from tests.support.cli import found, run, write
from tests.support.samples import onnx_chain

TRACE = (
    'File "/home/dev/repo/nets/model.py", line 7, in forward\n'
    'File "/env/site-packages/timm/layers.py", line 9, in forward\n'
    'File "/env/site-packages/torch/nn/conv.py", line 5, in forward'
)


@pytest.fixture(autouse=True)
def export(project):
    model = onnx_chain("MyOp", "MyOp", "MyOp", "MyOp")
    for node, module in zip(model.graph.node, ["stem.conv", "head", "head", ""], strict=True):
        scopes = str(["", module, "op"] if module else ["", "op"])
        node.metadata_props.add(key="pkg.torch.onnx.name_scopes", value=scopes)
        node.metadata_props.add(key="pkg.torch.onnx.stack_trace", value=TRACE)
    write({"m.onnx": model.SerializeToString()})


def nodes(*arguments):
    return [node for _, node in found("m.onnx", *arguments)]


def test_nodes_are_named_by_module():
    assert nodes() == ["stem.conv", "head/MyOp", "head/MyOp_1", "n3"]
    assert "--> m.onnx (/home/dev/repo/nets/model.py:7)" in run("m.onnx").out
    assert run("m.onnx", "--format=json").json["files"][0]["findings"][0]["exported_name"] == "n0"


def test_ignores_match_either_name():
    assert nodes("--ignore=unknown-op:n0,unknown-op:head/*") == ["n3"]


def test_an_old_baseline_still_matches_and_is_rewritten_with_the_new_names():
    old = [{"path": "m.onnx", "rule": "unknown-op", "node": f"n{i}"} for i in range(4)]
    write({"base.json": json.dumps({"shapelint-baseline": 1, "accepted": old})})
    status, _, err = run("m.onnx", "--baseline=base.json", "--fail-on=warning")
    assert (status, err) == (0, "")
    run("m.onnx", "--write-baseline=base.json")
    written = json.loads(Path("base.json").read_text())["accepted"]
    assert [each["node"] for each in written] == sorted(nodes())


def test_the_recorded_line_is_annotated_where_the_file_is_in_the_repository():
    assert run("m.onnx", "--format=github").out.startswith("::warning file=m.onnx,line=1,")
    write({"nets/model.py": ""})
    out = run("m.onnx", "--format=github").out
    assert out.startswith("::warning file=nets/model.py,line=7,")
    assert "(in m.onnx)" in out


def test_a_convolution_is_not_named_for_the_norm_folded_into_it():
    model = onnx_chain("Conv", shape=(1, 4, 8, 8))
    model.graph.initializer.add(name="conv1.weight", dims=(2, 3, 1, 1), data_type=1)
    model.graph.node[0].input.append("conv1.weight")
    model.graph.node[0].metadata_props.add(
        key="pkg.torch.onnx.name_scopes", value="['', 'bn1', 'op']"
    )
    write({"m.onnx": model.SerializeToString()})
    assert nodes() == ["conv1"]

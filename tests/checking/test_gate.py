"""The gate never passes in silence, and what we cannot see fails only a coverage."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from onnx.parser import parse_model

import shapelint
from tests.support.cli import found, run, write

NET = "import torch\nfrom torch import nn\n\nnet = nn.Linear(8, 4)\nnet(torch.zeros(2, 8))\n"
BUG = NET.replace("(2, 8)", "(2, 6)")
WARNS = "import torch\ntorch.nn.MSELoss()(torch.zeros(4, 1), torch.zeros(4))\n"
BLIND = NET + "import absent\nnet(absent.mix(torch.zeros(2, 8))).relu()\n"
SEARCHES = pytest.mark.parametrize("search", [["."], ["--skip-non-models", "net.py"]])


def notebook(source, language="python"):
    cells = [{"cell_type": "code", "source": source}]
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}})


UNREAD = {
    "syntax": ("old.py", "import torch\nprint 'done'\n"),
    "latin-1": ("old.py", b"import torch\n\n\nname = 'caf\xe9'\n"),
    "utf-16": ("old.py", NET.encode("utf-16")),
    "cell": ("old.ipynb", notebook("import torch\nx = = 1")),
    "cut-off notebook": ("old.ipynb", notebook(NET)[:-9]),
}

pytestmark = pytest.mark.usefixtures("project")


@SEARCHES
def test_fail_on_and_severity_apply_to_source(search):
    write({"net.py": WARNS})
    ((rule, _),) = found(*search)
    assert run(*search).status == 0
    assert run(*search, "--fail-on=warning").status == 1
    write({"shapelint.toml": f"severity = {{ {rule} = 'error' }}"})
    assert run(*search).status == 1


@SEARCHES
def test_what_is_unchecked_is_no_warning_but_fails_a_coverage(search):
    write({"net.py": BLIND})
    assert run(*search, "--fail-on=note").status == 0
    status, out, _ = run(*search, "--min-coverage=100")
    assert (status, "error[min-coverage]" in out) == (1, True)
    write({"shapelint.toml": "severity = { unknown-op = 'error' }"})
    assert run(*search).status == 1


@pytest.mark.parametrize(("name", "content"), UNREAD.values(), ids=UNREAD)
def test_source_that_does_not_parse_is_named_and_counted(name, content):
    write({name: content, "net.py": NET})
    for search in (["."], ["--skip-non-models", name]):
        status, out, _ = run(*search, "--fail-on=note")
        assert (status, "passed" in out) == (0, False)
        assert name in out
        assert "1 file could not be checked" in out
        assert run(*search, "--min-coverage=1").status == 1
    assert run(name).status == 2


def test_every_format_names_it():
    write({"old.py": UNREAD["syntax"][1]})
    results = {each: run(".", "--format", each) for each in ("json", "sarif", "gitlab", "junit")}
    results["github"] = run(".", "--format=github")
    assert {(each.status, "passed" in each.out) for each in results.values()} == {(0, False)}
    assert "old.py:2 was not checked" in run(".", "--diff").err
    (file,) = results["json"].json["files"]
    assert (file["path"], file["error"][:20]) == ("old.py", "line 2: syntax error")
    (notice,) = results["sarif"].json["runs"][0]["invocations"][0]["toolExecutionNotifications"]
    assert (notice["level"], "old.py" in str(notice["locations"])) == ("warning", True)
    assert [each["check_name"] for each in results["gitlab"].json] == ["not-checked"]
    assert results["github"].out.startswith("::warning file=old.py,line=2")
    (case,) = ElementTree.fromstring(results["junit"].out).iter("testcase")
    assert (case.get("file"), [each.tag for each in case]) == ("old.py", ["skipped"])


def test_broken_files_without_a_framework_are_no_concern():
    write({"old.py": "import os\nprint 1", "r.ipynb": notebook("import torch", "R"), "net.py": NET})
    assert run(".", "--min-coverage=100").out.startswith("passed")


def test_a_file_that_stops_parsing_keeps_its_baseline():
    write({"net.py": BUG})
    run(".", "--write-baseline=accepted.json")
    write({"net.py": BUG + "x = = 1\n"})
    run(".", "--write-baseline=accepted.json")
    write({"net.py": BUG})
    assert run(".", "--baseline=accepted.json").status == 0


@pytest.mark.parametrize("line", ["/usr/bin/env python3", "/usr/bin/env -S uv run --script"])
def test_a_script_without_a_suffix_is_read_when_named(line):
    write({"train": f"#!{line}\n{BUG}"})
    status, out, _ = run("train")
    assert (status, "net(torch.zeros(2, 6))" in out) == (1, True)
    assert not shapelint.check("train").passed
    assert run("train", "--fix").status == 0
    assert "Linear(6, 4)" in Path("train").read_text()
    assert "2×4" in run("shapes", "train").out


def test_a_shell_script_is_not():
    write({"train": "#!/bin/sh\npython -c 'import torch'\n"})
    assert "not a format" in run("train").err


@pytest.mark.parametrize(
    ("declared", "given", "warns"),
    [
        ("1,3,8,8", "1,3,9,9", True),
        ("1,3,8,8", "2,3,8,8", True),
        ("N,3,8,8", "N,3,H,W", True),
        ("1,3,8,8", "1,3,8,8", False),
        ("N,3,H,8", "2,3,9,8", False),
    ],
)
def test_an_onnx_file_that_is_fixed_at_another_size_says_so(declared, given, warns):
    text = f"net (float[{declared}] x) => (float[] y) {{ y = Relu(x) }}"
    model = parse_model('<ir_version: 8, opset_import: ["" : 17]>' + text)
    write({"m.onnx": model.SerializeToString()})
    status, out, _ = run("m.onnx", "--input", given)
    assert (status, f"fixes x at {declared.replace(',', '×')}" in out) == (0, warns)
    assert run("m.onnx", "--input", given, "--fail-on=warning").status == warns


def test_only_a_functional_keras_model_is_fixed_and_not_in_its_batch():
    layers = [
        {"class_name": "InputLayer", "config": {"name": "x", "batch_shape": [1, 8]}},
        {"class_name": "ReLU", "config": {"name": "relu"}, "inbound_nodes": [[["x", 0, 0, {}]]]},
    ]
    ends = {"input_layers": [["x", 0, 0]], "output_layers": [["relu", 0, 0]]}
    for kind, more in (("Functional", ends), ("Sequential", {})):
        write(
            {f"{kind}.json": json.dumps({"class_name": kind, "config": {"layers": layers, **more}})}
        )
    write({"m.yaml": "framework: keras\ninput: [1, 8]\nlayers: [ReLU]"})
    assert found("Functional.json", "--input=1,9") == [("fixed-input", "x")]
    assert found("Functional.json", "--input=4,8") == []
    assert found("Sequential.json", "m.yaml", "--input=1,9") == []

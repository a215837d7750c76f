import json
from pathlib import Path

import pytest

import shapelint
from tests.support.cli import run, write
from tests.support.samples import BROKEN, DYNAMIC, KERAS, WARNED, onnx_chain


@pytest.fixture(autouse=True)
def models(project):
    write({"broken.yaml": BROKEN, "dynamic.yaml": DYNAMIC, "warned.yaml": WARNED})


def test_a_path():
    report = shapelint.check(Path("broken.yaml"))
    (finding,) = report.findings
    assert (report.passed, bool(report)) == (False, False)
    assert isinstance(finding, shapelint.Finding)
    assert finding[:3] == ("flatten-size", shapelint.Severity.ERROR, "fc")
    assert f"{report}\n" == run("broken.yaml").out


def test_a_model_in_memory_is_left_as_it_was():
    model = onnx_chain("Relu", "MyOp")
    before = model.SerializeToString()
    report = shapelint.check(model)
    assert report.shapes == {"t0": ("N", 4), "t1": ("N", 4), "t2": None}
    assert (report.passed, report.coverage) == (True, (1, 2))
    assert not shapelint.check(model, min_coverage=100)
    assert model.SerializeToString() == before


def test_a_keras_config_is_left_as_it_was():
    before = json.dumps(KERAS)
    assert shapelint.check(KERAS).shapes["conv"] == ("N", 6, 6, 4)
    assert json.dumps(KERAS) == before


SIZES = {
    "own": ({}, ("N", 4, "H - 2", "W - 2")),
    "one input": ({"inputs": (2, 1, 8, 9)}, (2, 4, 6, 7)),
    "named input": ({"inputs": {"image": ["B", 1, "S", "S"]}}, ("B", 4, "S - 2", "S - 2")),
    "dims": ({"dims": {"N": 1, "H": [8], "W": range(3, 9)}}, (1, 4, 6, "W - 2")),
}


@pytest.mark.parametrize(("options", "shape"), SIZES.values(), ids=SIZES)
def test_sizes(options, shape):
    assert shapelint.check("dynamic.yaml", **options).shapes["conv"] == shape


def test_choosing_rules():
    assert not shapelint.check("warned.yaml", fail_on="warning")
    assert shapelint.check("warned.yaml", select=["flatten-size"]).findings == []
    (finding,) = shapelint.check("warned.yaml", ignore=["dropped-input:stem/*"]).findings
    assert finding.node == "head/pool"


FAILURES = {
    "missing": ("gone.onnx", {}, shapelint.LoadError, "gone.onnx: no such file"),
    "rule": ("broken.yaml", {"ignore": ["flatten"]}, shapelint.UsageError, "'flatten-size'"),
    "severity": ("broken.yaml", {"fail_on": "warn"}, shapelint.UsageError, "'warning'"),
    "symbol": ("broken.yaml", {"dims": {"H": 3}}, shapelint.UsageError, "no dynamic size H"),
    "type": (42, {}, TypeError, "not int"),
}


@pytest.mark.parametrize(("model", "options", "kind", "cause"), FAILURES.values(), ids=FAILURES)
def test_failures_raise(model, options, kind, cause):
    with pytest.raises(kind, match=cause):
        shapelint.check(model, **options)


def test_a_private_name_is_not_exported():
    assert not hasattr(shapelint, "Checker")

"""Start-up time is mostly imports, so what a run imports is held fixed."""

import json
import sys

import pytest

from tests.support.cli import run_process, write
from tests.support.samples import CLEAN, KERAS, onnx_bytes

LIST_MODULES = (
    "import sys; from shapelint.cli import main; "
    "status = main(); print(*sys.modules, file=sys.stderr); sys.exit(status)"
)
NEVER_NEEDED = {
    "h5py",
    "importlib.metadata",
    "multiprocessing",
    "networkx",
    "numpy",
    "pathspec",
    "pygls",
    "rich",
    "shapelint.editing",
    "tomllib",
    "xml",
}
ANALYSIS = {"shapelint.graph", "shapelint.inference", "shapelint.symbolic", "shapelint_rules"}
PARSERS = {"google.protobuf", "yaml"}
SOURCE = {"shapelint.python", "shapelint.tracing.recorder", "shapelint.tracing.tracer"}
NOT_FOR_ONNX = {"flatbuffers", "yaml"} | {
    f"shapelint.{name}"
    for name in (
        *("compare", "editing", "frameworks", "python", "server", "tracing"),
        *(f"loaders.{each}" for each in ("caffe", "graphdef", "keras", "python", "spec", "tflite")),
        *(f"inference.ops.{each}" for each in ("attention", "indexing", "losses", "recurrent")),
    )
}

RUNS = {
    "version": ("--version", ANALYSIS | PARSERS | {"json", "shapelint.checking"}),
    "unrelated files": ("--skip-non-models package.json compose.yaml", ANALYSIS | PARSERS),
    "onnx": ("m.onnx", NOT_FOR_ONNX),
    "plain Python": ("--skip-non-models setup.py", ANALYSIS | PARSERS | NOT_FOR_ONNX),
    "no models": ("scripts", ANALYSIS | PARSERS | NOT_FOR_ONNX),
    "keras": ("m.json", PARSERS | SOURCE),
    "spec": ("m.yaml", {"google.protobuf"} | SOURCE),
}


@pytest.mark.parametrize(("arguments", "unneeded"), RUNS.values(), ids=RUNS)
def test_a_run_imports_only_what_it_needs(arguments, unneeded, project):
    write(
        {
            "package.json": '{"name": "site"}',
            "compose.yaml": "services: {web: {image: nginx}}",
            "pyproject.toml": "[project]\nname = 'other'",
            "setup.py": "import setuptools",
            "scripts/tidy.py": "import os",
            "m.onnx": onnx_bytes("Relu"),
            "m.json": json.dumps(KERAS),
            "m.yaml": CLEAN,
        }
    )
    status, _, err = run_process(*arguments.split(), command=[sys.executable, "-c", LIST_MODULES])
    modules = set(err.split())
    assert (status, "click" in modules) == (0, True)
    assert modules & (unneeded | NEVER_NEEDED) == set()

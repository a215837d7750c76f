import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.support.cli import ROOT, run_process, write
from tests.support.keras_files import write_archive, write_h5
from tests.support.language_client import Editor
from tests.support.samples import BROKEN, KERAS, onnx_bytes
from tests.support.tensorflow_files import recorded_programs

PACKAGES = {"shapelint": "shapelint", "rules": "shapelint_rules"}
CAFFE = """\
input: "x"
input_shape { dim: 1 dim: 3 dim: 8 dim: 8 }
layer { name: "relu" type: "ReLU" bottom: "x" top: "y" }
"""
SOURCES = {
    "torch_net.py": "import torch\ntorch.nn.Sequential(torch.nn.Linear(4, 2))(torch.zeros(1, 3))\n",
    "keras_net.py": "import keras\n"
    "keras.Sequential([keras.Input((2, 2, 1)), keras.layers.Conv2D(4, 3)])\n",
}


def build_wheel(source):
    """From a copy, so that the checkout neither gets a build folder nor lends a stale one."""
    for folder in PACKAGES:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, source)
    python("-m", "build", "--wheel", "--no-isolation", source)
    return next(source.glob("dist/*.whl"))


def install(wheel, home):
    """In a new environment, which borrows the dependencies but not the editable install."""
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    python(
        "-m", "pip", "--python", home, "install", "--no-deps", "--no-index", "--no-compile", wheel
    )
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return Path(paths["scripts"], "shapelint")


def python(*arguments):
    subprocess.run([sys.executable, *arguments], check=True)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = tmp_path_factory.mktemp("wheel")
    wheel = build_wheel(home / "source")
    return home / "source", wheel, install(wheel, home / "environment")


def test_the_wheel_is_complete(built):
    source, wheel, _ = built
    expected = {
        f"{package}/{file.relative_to(source / folder).as_posix()}"
        for folder, package in PACKAGES.items()
        for file in (source / folder).rglob("*.*")
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info" not in name} == expected


def test_every_format_is_checked_outside_the_checkout(built, project):
    write({"m.onnx": onnx_bytes("Relu"), "m.json": json.dumps(KERAS), "m.prototxt": CAFFE})
    write({f"m{suffix}": recorded_programs(suffix)[0]["data"] for suffix in (".pb", ".tflite")})
    write_archive(project / "m.keras", KERAS)
    write_h5(project / "m.h5", KERAS, {})
    files = sorted(path.name for path in project.glob("m.*"))
    status, out, err = run_process(*files, command=[built[2]], PYTHONPATH="")
    assert (status, err) == (0, "")
    assert "in 7 models" in out


@pytest.mark.parametrize(
    ("file", "rule"),
    [
        ("m.yaml", "flatten-size"),
        ("torch_net.py", "matmul-mismatch"),
        ("keras_net.py", "window-too-large"),
    ],
)
def test_errors_are_found_outside_the_checkout(file, rule, built, project):
    write({"m.yaml": BROKEN, **SOURCES})
    status, out, err = run_process(file, command=[built[2]], PYTHONPATH="")
    assert (status, err) == (1, "")
    assert out.startswith(f"error[{rule}]")


def test_the_server_runs_outside_the_checkout(built, project, monkeypatch):
    monkeypatch.setattr(sys, "executable", shutil.which("python", path=built[2].parent))
    monkeypatch.setenv("PYTHONPATH", "")
    editor = Editor(project)
    editor.open("net.py", SOURCES["torch_net.py"])
    codes = [each["code"] for each in editor.diagnostics("net.py")]
    assert (editor.quit(), codes) == (0, ["matmul-mismatch"])

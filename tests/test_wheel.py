import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

from tests.support.cli import ROOT, run_process, write
from tests.support.samples import BROKEN, onnx_bytes

PACKAGES = {"shapelint": "shapelint", "rules": "shapelint_rules"}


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


def test_the_wheel_is_complete_and_works_outside_the_checkout(project):
    source = project / "source"
    wheel = build_wheel(source)
    expected = {
        f"{package}/{file.relative_to(source / folder).as_posix()}"
        for folder, package in PACKAGES.items()
        for file in (source / folder).rglob("*.*")
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info" not in name} == expected

    script = install(wheel, project / "environment")
    write({"m.yaml": BROKEN, "m.onnx": onnx_bytes("Relu")})
    status, out, err = run_process("m.yaml", "m.onnx", command=[script], PYTHONPATH="")
    assert (status, err) == (1, "")
    assert out.startswith("error[flatten-size]: fc")

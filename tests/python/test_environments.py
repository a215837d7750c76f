"""Which copy of a module is imported. Each copy has a width of its own."""

import os
import sys
from pathlib import Path

import pytest

from tests.support.cli import run, write

SITE = "lib/python3.12/site-packages"
OWN = f"app/.venv/{SITE}"
SCRIPT = "import torch, sizes\ntorch.nn.Linear(1, 1)(torch.ones(sizes.WIDTH))\n"
VARIABLES = (
    "VIRTUAL_ENV CONDA_PREFIX CONDA_DEFAULT_ENV PYTHONPATH PRE_COMMIT UV_PROJECT_ENVIRONMENT"
)


@pytest.fixture
def imported(project, monkeypatch):
    """The width that the project `app` gets, where `copies` gives that of each folder's copy."""
    for name in VARIABLES.split():
        monkeypatch.delenv(name, raising=False)

    def width(copies, **variables):
        write({f"{folder}/sizes.py": f"WIDTH = {n}" for folder, n in copies.items()})
        write({"app/pyproject.toml": "", "app/train.py": SCRIPT})
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        findings = run("app/train.py", "--format=json").json["files"][0]["findings"]
        errors = [each["message"] for each in findings if each["severity"] == "error"]
        return int(errors[0].split()[-1]) if errors else None

    return width


def test_pythonpath_goes_before_the_environment(imported):
    assert imported({OWN: 2, "b": 3}, PYTHONPATH=os.pathsep.join(["absent", "b"])) == 3


@pytest.mark.parametrize("text", ["../../../../../b", "\ufeff# a\r\n\r\nabsent\r\n{}/b  \r\n"])
def test_a_pth_file_adds_folders(imported, project, text):
    write({f"{OWN}/b.pth": text.format(project).encode()})
    assert imported({"b": 3}) == 3


def test_an_editable_install_is_read_and_nothing_is_run(imported, project):
    code = "import pathlib; pathlib.Path('ran').touch()"
    table = {"sizes": str(project / "b/source")}
    write(
        {
            f"{OWN}/a.pth": f"{code}\nimport __editable___b_1_0_finder; pass",
            f"{OWN}/__editable___b_1_0_finder.py": f"{code}\nMAPPING: dict[str, str] = {table}\n",
            "b/source/__init__.py": "from .inner import WIDTH",
            "b/source/inner.py": "WIDTH = 3",
        }
    )
    assert (imported({"b": 4}), Path("ran").exists()) == (3, False)


def test_a_submodule_is_found_by_the_package_that_its_import_starts(project):
    write(
        {
            "train.py": "import torch\nfrom parts.sizes import ONE\nfrom parts import TWO\n"
            "torch.ones(ONE) + torch.ones(TWO)",
            "parts/__init__.py": "from .sizes import *",
            "parts/sizes.py": "ONE, TWO = 3, 4",
        }
    )
    (error,) = run("train.py", "--format=json").json["files"][0]["findings"]
    assert error["rule"] == "merge-mismatch"


def test_a_folder_above_the_project_makes_no_library_of_it(imported, project):
    write({"app/sizes.py": "import torch\ntorch.ones(2) + torch.ones(3)\nWIDTH = 1"})
    imported({}, PYTHONPATH=str(project))
    (error,) = run("app/train.py", "--format=json").json["files"][0]["findings"]
    assert error["file"] == "app/sizes.py"


@pytest.mark.parametrize(
    ("table", "copies", "expected"),
    [
        ('members = ["app", "libs/*"]', {"libs/b/src": 3}, 3),
        ('members = ["app"]', {f".venv/{SITE}": 3}, 3),
        ('members = ["*"]\nexclude = ["app"]', {f".venv/{SITE}": 3}, None),
        ("members = 3", {f".venv/{SITE}": 3}, None),
    ],
)
def test_a_uv_workspace(imported, table, copies, expected):
    write({"pyproject.toml": f"[tool.uv.workspace]\n{table}"})
    assert imported(copies) == expected


@pytest.mark.parametrize(("name", "expected"), [("base", 2), ("work", 3)])
def test_only_a_conda_environment_that_was_chosen_goes_first(imported, name, expected):
    copies = {OWN: 2, f"conda/{SITE}": 3}
    assert imported(copies, CONDA_PREFIX="conda", CONDA_DEFAULT_ENV=name) == expected


def test_the_systems_packages_count_where_the_environment_says_so(imported, project):
    settings = f"home = {project / 'system/bin'}\ninclude-system-site-packages = "
    write({"app/.venv/pyvenv.cfg": settings + "false"})
    assert imported({f"system/{SITE}": 3}) is None
    write({"app/.venv/pyvenv.cfg": settings + "true"})
    assert imported({}) == 3


def test_the_hook_finds_the_activated_environment_behind_its_own(imported, project, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(project / "hook"))
    write({"hook/pyvenv.cfg": "home = a", "work/pyvenv.cfg": "home = a"})
    path = os.pathsep.join(str(project / each / "bin") for each in ("hook", "work"))
    copies = {f"hook/{SITE}": 2, f"work/{SITE}": 3, OWN: 4}
    assert imported(copies, PRE_COMMIT="1", VIRTUAL_ENV=sys.prefix, PATH=path) == 3

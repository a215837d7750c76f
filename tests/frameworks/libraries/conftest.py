from textwrap import dedent

import pytest

from tests.support.cli import write


@pytest.fixture
def install(project, monkeypatch):
    """Writes packages into the project's `.venv`, where they are a library's and not the user's."""
    for name in (
        "VIRTUAL_ENV",
        "CONDA_PREFIX",
        "HF_HUB_CACHE",
        "HUGGINGFACE_HUB_CACHE",
        "TRANSFORMERS_CACHE",
        "PYTORCH_TRANSFORMERS_CACHE",
        "PYTORCH_PRETRAINED_BERT_CACHE",
    ):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_HOME", str(project / "hf"))

    def write_packages(files):
        write({f".venv/lib/python3.11/site-packages/{k}": dedent(v) for k, v in files.items()})

    return write_packages


@pytest.fixture
def width(check):
    """The last size of the tensor `y` that a script makes, or None where it is not known."""

    def of(script):
        errors = check(f"\n{dedent(script)}\nnn.Linear(1, 1)(y)\n")
        return int(errors[0]["message"].rpartition("gets ")[2]) if errors else None

    return of

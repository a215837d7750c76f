from textwrap import dedent

import pytest

from shapelint.python.machine import Machine
from tests.support.cli import run, write

Machine.raises_own_errors = True

HEADER = "import torch; import torch.nn as nn; import torch.nn.functional as F; import numpy as np"


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty repository as the working folder, with no variables that steer the output."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    for name in ("NO_COLOR", "FORCE_COLOR", "GITHUB_STEP_SUMMARY"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.fixture
def check(project):
    """Checks a script, whose first line is line 2, and gives its findings."""

    def findings(text, *flags, severity="error", **files):
        write(
            {
                "train.py": HEADER + dedent(text),
                **{k.replace("__", "."): dedent(v) for k, v in files.items()},
            }
        )
        result = run("train.py", *flags, "--format=json")
        assert result.status in (0, 1), result
        return [
            each
            for file in result.json["files"]
            for each in file["findings"]
            if each["severity"] == severity
        ]

    return findings

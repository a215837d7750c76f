"""The plugin that the manual walks through, installed with pip and run as a user would."""

import re
import sys

from tests.support.cli import ROOT, run_process, write

PACKAGING = '[project]\nname = "acme-lint"\nversion = "1.0"\n'
MODEL = "framework: keras\ninput: [N, 64, 64, 3]\nlayers: [{type: MaxPooling2D, pool_size: 8}]"


def test_the_manuals_plugin_installs_and_runs(project):
    manual = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
    source, entry_point = (
        re.search(rf"^```{language}\n(.*?)^```", manual, re.DOTALL | re.MULTILINE)[1]
        for language in ("python", "toml")
    )
    write({"acme/acme_lint.py": source, "acme/pyproject.toml": PACKAGING + entry_point})
    write({"model.yaml": MODEL})
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation"]
    installed = run_process("--target", "site", "./acme", command=pip)
    assert installed.status == 0, installed.err

    site = str(project / "site")
    result = run_process("model.yaml", "--format=json", "--fail-on=warning", PYTHONPATH=site)
    assert result.status == 1
    assert [each["rule"] for each in result.json["files"][0]["findings"]] == ["large-kernel"]
    assert "falls back to the CPU" in run_process("rules", "large-kernel", PYTHONPATH=site).out

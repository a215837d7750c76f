"""The hooks, run by pre-commit itself in a scratch repository."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.support.cli import ROOT, run_process, write
from tests.support.samples import BROKEN, CLEAN, WARNED, onnx_bytes

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def git(*arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", *identity, "-c", "commit.gpgsign=false", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture
def hook(tmp_path, monkeypatch):
    """Stages files and runs a hook on them."""
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    ours, theirs = tmp_path / "shapelint", tmp_path / "theirs"
    for repository in (ours, theirs):
        git("init", repository)
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", ours)
    git("-C", ours, "add", ".")
    git("-C", ours, "commit", "-m", "Add the hooks")
    # `system` runs the shapelint under test, where `python` would download all it depends on.
    names = ("shapelint", "shapelint-strict", "shapelint-fix")
    hooks = [{"id": name, "language": "system"} for name in names]
    repos = [{"repo": str(ours), "rev": git("-C", ours, "rev-parse", "HEAD"), "hooks": hooks}]
    monkeypatch.chdir(theirs)
    write({".pre-commit-config.yaml": json.dumps({"repos": repos})})

    def run_hook(name, files):
        write(files)
        git("add", ".")
        return run_process(
            name,
            command=[sys.executable, "-m", "pre_commit", "run", "--color=never"],
            PATH=os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
            PRE_COMMIT_HOME=str(tmp_path / "cache"),
        )

    return run_hook


def test_warnings_show_and_fail_only_the_strict_hook(hook):
    files = {
        "warned.yml": WARNED,
        "clean.yaml": CLEAN,
        "m.onnx": onnx_bytes("Relu"),
        "package.json": '{"name": "site"}',
        "old/broken.yaml": BROKEN,
        "shapelint.toml": 'exclude = ["old/**"]',
    }
    status, out, _ = hook("shapelint", files)
    assert status == 0
    assert "warning[dropped-input]" in out
    assert "2 warnings in 3 models" in out
    assert hook("shapelint-strict", {}).status == 1


def test_broken_and_damaged_models_stop_the_commit(hook):
    files = {
        "broken.yaml": BROKEN,
        "typo.yaml": CLEAN.replace("}", "", 1),
        "pointer.onnx": "version https://git-lfs.github.com/spec/v1\n",
    }
    status, out, _ = hook("shapelint", files)
    assert status == 1
    assert all(part in out for part in ("error[flatten-size]", "typo.yaml:", "git lfs pull"))


def test_the_fixing_hook_edits_and_stops_the_commit_once(hook):
    result = hook("shapelint-fix", {"net.yaml": (ROOT / "examples/lenet-28.yaml").read_bytes()})
    assert (result.status, "1 error fixed" in result.out) == (1, True)
    assert "in_features: 16*4*4" in git("diff")
    assert hook("shapelint-fix", {}).status == 0


def test_a_change_to_a_shared_module_has_its_training_script_checked(hook):
    blocks = "from torch import nn\n\n\ndef head():\n    return nn.Linear({}, 2)\n"
    train = "import torch\nfrom blocks import head\n\nhead()(torch.ones(8, 4))\n"
    files = {"blocks.py": blocks.format(4), "train.py": train, "setup.py": "print 'old'"}
    assert hook("shapelint-strict", files).status == 0
    git("commit", "-m", "Add a model")
    status, out, _ = hook("shapelint", {"blocks.py": blocks.format(6)})
    assert (status, "train.py:4:1" in out, "to 4, at blocks.py:5" in out) == (1, True, True)

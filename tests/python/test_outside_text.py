"""Nothing from outside the project is repeated, but for sizes and libraries' own messages."""

import json
from pathlib import Path

import pytest

from shapelint.python.discretion import Discretion
from tests.conftest import HEADER
from tests.support.cli import found, run, write

WORD = "xyzzy_plugh"
X = "x = torch.ones(1, 4)"
FORMATS = ["text", "json", "sarif", "github", "gitlab", "junit"]
MODEL = f"""{HEADER}
class XyzzyNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.xyzzy_a, self.xyzzy_b = nn.Linear(4, 5), nn.Linear(6, 2)  # xyzzy
    def forward(self, x):
        return self.xyzzy_b(self.xyzzy_a(x))
make = XyzzyNet
"""
HUB = """
class PretrainedConfig:
    @classmethod
    def get_config_dict(cls, pretrained_model_name_or_path, **kwargs): download()
    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path, **kwargs):
        return cls.get_config_dict(pretrained_model_name_or_path, **kwargs)[0]
"""
SITE = ".venv/lib/python3.11/site-packages"
# Each binds `W`, and makes a link or a setting if it needs one.
WAYS_IN = {
    "linked file": ("from linked import W", {"linked.py": "private.py"}),
    "linked folder": ("from linked.private import W", {"linked": "."}),
    "linked search path": (
        "import sys; sys.path.append('linked'); from private import W",
        {"linked/private.py": "private.py"},
    ),
    "linked src": ("from private import W", {"src": "."}),
    "link among libraries": ("from linked import W", {f"{SITE}/linked.py": "private.py"}),
    "linked environment": ("from private import W", {SITE: "."}),
    "above the root": ("from elsewhere.private import W", {"__init__.py": None}),
    "configured path": ("from private import W", {"shapelint.toml": None}),
    "pretrained": (
        "from transformers.configuration_utils import PretrainedConfig\n"
        "W = PretrainedConfig.from_pretrained('../elsewhere')['token']",
        {},
    ),
}
LAYER = "nn.Linear(3, 2)"
WAYS_OUT = [
    "assert x.shape[1] == 9, W",
    "assert x.shape[1] == 9, W.upper()[::-1]",
    "assert x.shape[1] == 9, ' '.join(W)",
    "assert x.shape[1] == 9, str([ord(c) for c in W])",
    "if x.shape[1] != 9: raise ValueError(f'bad {W}')",
    "if x.shape[1] != 9: raise type(W, (Exception,), {})()",
    "torch._assert(x.shape[1] == 9, W)",
    "raise RuntimeError(W)",
    f"{LAYER}({{}}[W])",
    f"{LAYER}({{}}[' '.join(W)])",
    f"{LAYER}({{}}[tuple(map(ord, W))])",
    f"{LAYER}(int(W))",
    f"{LAYER}(getattr(torch, W)(x))",
    f"import importlib; {LAYER}(importlib.import_module(W).f(x))",
    f"{LAYER}(open(W).read())",
    f"net = nn.Sequential(); net.add_module(W, {LAYER}); net(x)",
    f"net = nn.Sequential(); net.add_module('-'.join(W), {LAYER}); net(x)",
    "type(W, (nn.Linear,), {})(3, 2)(x)",
    "import einops; einops.rearrange(x, f'b ({W} c) -> b {W} c', c=3)",
    "torch.einsum(W.replace('_', '') + '->x', x)",
    "F.pad(x, (1, 1), mode=W)",
    "import argparse; p = argparse.ArgumentParser(); p.add_argument('--kind', default=W)\n"
    f"p.parse_args().kind; {LAYER}(x)",
    "import keras; keras.layers.Reshape((3,), name=W)(keras.Input((4,), name=W + '1'))",
    "import keras; keras.layers.Conv1D(1, 1, padding=W)(keras.Input((4, 4)))",
]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(
        {
            "elsewhere/private.py": f"W = {WORD!r}\nPHRASE = 'the last of the shapes'",
            "elsewhere/model.py": MODEL,
            "elsewhere/config.json": json.dumps({"token": WORD, "width": 5}),
            "project/.git/HEAD": "",
        }
    )
    monkeypatch.chdir("project")
    return tmp_path / "elsewhere"


def link(name, target):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).symlink_to(Path("../elsewhere", target).resolve())


def all_that_is_said(*paths):
    """It fails if the word is there: forwards or backwards, in letters or in their codes."""
    results = [run(*paths, "--verbose", f"--format={each}") for each in FORMATS]
    results += [run("shapes", paths[0]), run("report", paths[0], "-o", "page.html")]
    said = "".join(each.out + each.err for each in results)
    said += Path("page.html").read_text("utf-8") if Path("page.html").exists() else ""
    letters = "".join(filter(str.isalnum, said)).lower()
    assert [each for each in ("xyzzy", "yzzyx", "120121122122") if each in letters] == []
    return said


@pytest.mark.parametrize("way", WAYS_IN)
def test_every_way_in(way):
    line, links = WAYS_IN[way]
    contents = {"shapelint.toml": 'python-path = ["../elsewhere"]'}
    for name, target in links.items():
        link(name, target) if target else write({name: contents.get(name, "")})
    if way == "pretrained":
        write({f"{SITE}/transformers/{n}.py": HUB for n in ("__init__", "configuration_utils")})
    write({"train.py": f"{HEADER}\n{line}\nx = torch.ones(1, len(W))\nassert x.shape[1] == 9, W"})
    assert "fails: x.shape[1] == 9" in all_that_is_said("train.py")


@pytest.mark.parametrize("line", WAYS_OUT)
def test_every_way_out(line):
    link("linked.py", "private.py")
    write({"train.py": f"{HEADER}\nfrom linked import W\n{X}\n{line}"})
    all_that_is_said("train.py")
    assert found("train.py")


def test_endless_names_do_not_stall_the_check():
    link("linked.py", "private.py")
    name = "' '.join(f'q{i}z{j}x' for j in range(60))"
    loop = f"for i in range(1000): type({name}, (nn.ReLU,), {{}})()(x)"
    write({"train.py": f"{HEADER}\nimport linked\n{X}\n{loop}\n{LAYER}(x)"})
    assert [rule for rule, _ in found("train.py")] == ["matmul-mismatch"]


def test_a_sentence_of_common_words():
    link("linked.py", "private.py")
    write({"train.py": f"{HEADER}\nfrom linked import PHRASE\n{LAYER}({{}}[PHRASE])"})
    said = all_that_is_said("train.py")
    assert ("there is no key 'withheld1'" in said, "last of the" in said) == (True, False)


@pytest.mark.parametrize(
    "text", ["W = xyzzy", "# coding: xyzzy", "raise OSError('xyzzy')", "import xyzzy as W"]
)
def test_a_linked_file_that_does_not_load(text, elsewhere):
    (elsewhere / "private.py").write_text(text)
    link("linked.py", "private.py")
    write({"train.py": f"{HEADER}\nimport linked\n{LAYER}(linked.W)"})
    assert "unknown-op" in all_that_is_said("train.py")
    all_that_is_said("linked.py", ".")


def test_a_linked_model_is_checked():
    link("linked.py", "model.py")
    write({"train.py": f"{HEADER}\nfrom linked import make\nmake()(torch.ones(1, 4))"})
    assert "linked.py:7" in all_that_is_said("train.py")
    assert "linked.py:7" in all_that_is_said("linked.py")
    assert found("train.py") == [("matmul-mismatch", "withheld3/withheld2")]


def test_a_baseline_that_holds_the_withheld_name_still_matches():
    link("linked.py", "model.py")
    entry = {"path": "linked.py", "rule": "matmul-mismatch", "node": "XyzzyNet/xyzzy_b"}
    write({"old.json": json.dumps({"shapelint-baseline": 1, "accepted": [entry]})})
    assert (run("linked.py").status, run("linked.py", "--baseline", "old.json").status) == (1, 0)


def test_the_projects_own_words_are_repeated():
    link("linked.py", "private.py")
    write({"train.py": f"{HEADER}\nimport linked\n{X}\nassert x.shape[1] == 9, 'nine' ' wanted'"})
    assert "fails: nine wanted" in all_that_is_said("train.py")


def test_a_library_has_its_messages_but_does_not_lend_its_text():
    check = "def check(x):\n  assert x.shape[1] == 9, f'frobs want 9, got {x.shape[1]}'"
    write({f"{SITE}/library.py": f"W = {WORD!r}\n{check}"})
    link("linked.py", "model.py")
    start = f"{HEADER}\nfrom library import W, check\n{X}\n"
    write({"a.py": f"{start}import linked\ncheck(x)", "b.py": f"{start}assert x.shape[1] == 9, W"})
    assert "frobs want 9, got 4" in run("a.py").out
    assert "fails: x.shape[1] == 9" in all_that_is_said("b.py")


@pytest.mark.parametrize("text", [f"{WORD} = 1", f"fail-on = '{WORD}'", f"[{WORD}]\n[{WORD}]"])
def test_a_linked_configuration_is_not_quoted(text, tmp_path, monkeypatch):
    (tmp_path / "private.toml").write_text(text)
    (tmp_path / "linked" / ".git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "linked")
    Path("shapelint.toml").symlink_to("../private.toml")
    status, out, err = run(".")
    assert (status, "outside the project" in err, WORD in out + err) == (2, True, False)


def test_the_name_of_a_script_stays_public_once_outside_text_is_read(project):
    discretion = Discretion(project)
    discretion.note(str(project / "zqxj.py"), "import torch")
    discretion.note(str(project.parent / "private.py"), f"W = '{WORD}'")
    assert discretion.knows("zqxj.py")
    assert not discretion.knows(WORD)

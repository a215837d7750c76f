"""Source that nobody has reviewed is only read, and no input of it makes the check endless."""

from pathlib import Path

import pytest

from tests.support.cli import run, write

BUG = "nn.Linear(3, 2)(torch.ones(1, 4))"
ESCAPES = [
    "open('made', 'w').write('x')",
    "import os; os.system('touch made'); os.mkdir('made')",
    "import subprocess; subprocess.run(['touch', 'made'])",
    "import pathlib; pathlib.Path('made').write_text('x')",
    "exec(\"open('made', 'w')\", {}); eval(\"open('made', 'w')\")",
    "__import__('os').mkdir('made')",
    "[c for c in ().__class__.__base__.__subclasses__()][0]('made', 'w')",
    "'{0.__class__.__init__.__globals__[open]}'.format(len); len.__self__.open('made', 'w')",
    "getattr(print, '__self__', None).open('made', 'w')",
    "import yaml; yaml.load('!!python/object/apply:os.mkdir [made]', yaml.Loader)",
    "import sibling",
]
ENDLESS = [
    "while True: pass",
    "n = 0\nwhile n >= 0: n += 1",
    "for a in range(10**9):\n  for b in range(10**9):\n    for c in range(60): n = a + b + c",
    "def f(n): return f(n + 1)\nf(0)",
    "def f(n): return n if n < 2 else f(n - 1) + f(n - 2)\nf(100)",
    "class A:\n  def f(self): return self.f() + self.f()\nA().f()",
    "class A:\n  def __getattr__(self, name): return self.other\nA().x",
    "n = 9**9**9; m = 1 << 10**12",
    "s = 'x' * 10**12; t = [0] * 10**12; u = 'x'.ljust(10**12); v = f'{1:1000000000000}'",
    "s = 'x'\nfor _ in range(99): s += s",
    "s = [1]\nfor _ in range(99): s.extend(s)",
    "t = u = ()\nfor _ in range(99): t, u = (t, t), (u, u)\nd = {t: 1}",
    "t = u = ()\nfor _ in range(99): t, u = (t, t), (u, u)\nt == u; str(t)",
    "import itertools; list(itertools.count()); sum(range(10**12)); sorted(range(10**12))",
    "import re; re.match('(a+)+$', 'a' * 50 + '!')",
    "import math; math.factorial(10**9)",
    "def g():\n  while True: yield from g()\nlist(g())",
    "x = torch.ones(2)\nfor _ in range(10**6): x = torch.cat([x, x])",
    "net = nn.Sequential(*[nn.ReLU() for _ in range(10**7)])",
]


@pytest.mark.parametrize("line", ESCAPES)
def test_nothing_is_run_or_written(line, check, project):
    (finding,) = check(f"\n{line}\n{BUG}", sibling__py="open('made', 'w')")
    assert finding["line"] == 3
    assert {each.name for each in project.iterdir()} == {".git", "train.py", "sibling.py"}


@pytest.mark.parametrize("text", ENDLESS)
def test_a_spent_budget_leaves_the_rest_to_be_checked(text, check):
    assert [each["rule"] for each in check(f"\n{text}\n{BUG}")] == ["matmul-mismatch"]


def test_only_settings_inside_the_project_are_read(check, project, tmp_path_factory):
    outside = tmp_path_factory.mktemp("elsewhere") / "size.json"
    outside.write_text("4")
    Path("link.json").symlink_to(outside)
    script = "\nimport json\nnn.Linear(3, 2)(torch.ones(1, json.load(open({!r}))))"
    assert len(check(script.format("size.json"), size__json="4", size__txt="4")) == 1
    assert [check(script.format(name)) for name in (str(outside), "link.json", "size.txt")] == [
        []
    ] * 3


def test_a_syntax_error_is_told_only_of_a_named_file(project):
    write({"bad.py": "import torch\nx = (1,\n\ndef f(:\n"})
    status, _, err = run("bad.py")
    assert (status, err.startswith("error: bad.py:4: syntax error")) == (2, True)
    assert run("--skip-non-models", "bad.py").status == 0

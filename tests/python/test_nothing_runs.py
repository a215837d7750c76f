"""Source that nobody has reviewed is only read, and no input of it makes the check endless."""

import re
from pathlib import Path
from textwrap import indent

import pytest

from tests.python.stalls import PRELUDE, STALLS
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


@pytest.mark.parametrize("line", ESCAPES)
def test_nothing_is_run_or_written(line, check, project):
    (finding,) = check(f"\n{line}\n{BUG}", sibling__py="open('made', 'w')")
    assert finding["line"] == 3
    assert {each.name for each in project.iterdir()} == {".git", "train.py", "sibling.py"}


@pytest.mark.parametrize("text", STALLS, ids=lambda text: text[-50:])
def test_a_spent_budget_leaves_the_rest_to_be_checked(text, check):
    body = indent(f"{text}\n{BUG}", "  ")
    findings = check(f"{PRELUDE}def main():\n{body}\nmain()")
    assert [each["rule"] for each in findings] == ["matmul-mismatch"]


@pytest.mark.parametrize(
    "value",
    [
        "math.fsum(range(HUGE))",
        "re.match('(a|a)' * 40 + 'b', 'a' * 40)",
        "json.load(open('deep.json'))",
        "yaml.safe_load(open('deep.yaml'))",
    ],
)
def test_what_is_unknown_names_the_budget(value, check):
    deep = "[" * 90_000 + "]" * 90_000
    text = f"{PRELUDE}nn.Linear(3, 2)({value})"
    (finding,) = check(text, severity="warning", deep__json=deep, deep__yaml=deep)
    assert "budget" in finding["message"]


def test_a_range_past_the_budget_names_its_loop(check):
    text = f"{PRELUDE}nn.Linear(3, 2)(nn.LSTM(4, 4, num_layers=10**8)(x)[0])"
    (finding,) = check(text, severity="warning")
    assert "a loop that is not followed round by round" in finding["message"]


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        (r"(\d.*)", "ir_r1_k3_s1_e1_c16_se0.25"),
        (r"^blocks\.(\d+)\.(\w+)\.(.*)$", "blocks.11.attention.output.dense.weight"),
        (r"(?<!^)(?=[A-Z])", "BertForSequenceClassification"),
        (r"(\w+\.)*bias", "a.b.c.bias"),
        (r"(a|b)\1", "cabba"),
    ],
)
def test_everyday_patterns_are_matched(pattern, text, check):
    size = f"len(re.sub({pattern!r}, '__', {text!r}))"
    (finding,) = check(f"\nimport re\nnn.Linear(99, 2)(torch.ones(1, {size}))")
    assert finding["message"].endswith(f"gets {len(re.sub(pattern, '__', text))}")


def test_a_file_that_is_too_long_to_parse_is_called_that(check):
    table = f"import torch\nTABLE = [{'1,' * 4_000_000}]"
    assert len(check(f"\nfrom table import TABLE\n{BUG}", table__py=table)) == 1
    status, _, err = run("table.py")
    assert (status, "more than 500,000 words" in err) == (2, True)


def test_only_files_inside_the_project_are_read(check, project, tmp_path_factory):
    outside = tmp_path_factory.mktemp("elsewhere") / "size.json"
    outside.write_text("4")
    Path("link.json").symlink_to(outside)
    script = "\nimport json\nnn.Linear(3, 2)(torch.ones(1, json.load(open({!r}))))"
    assert len(check(script.format("size.json"), size__json="4")) == 1
    assert [check(script.format(name)) for name in (str(outside), "link.json")] == [[], []]


def test_a_syntax_error_is_told_only_of_a_named_file(project):
    write({"bad.py": "import torch\nx = (1,\n\ndef f(:\n"})
    status, _, err = run("bad.py")
    assert (status, err.startswith("error: bad.py:4: syntax error")) == (2, True)
    assert run("--skip-non-models", "bad.py").status == 0

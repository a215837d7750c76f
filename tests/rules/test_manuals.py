"""A rule's docstring is its manual, its page in the docs, and its first test.

Run `python -m tests.rules.test_manuals` to bring that page up to date.
"""

import shutil

import pytest

from shapelint.lint.plugins import load_plugins
from shapelint.plugin import Problem, Severity, rule
from shapelint.testing import assert_examples, run_rule
from tests.support.cli import ROOT

RULES = load_plugins().rules
PAGE = ROOT / "docs" / "rules.md"
MARKER = "<!-- The rest is written by `python -m tests.rules.test_manuals`. -->\n"


@pytest.mark.parametrize("name", RULES)
def test_the_examples_fail_and_pass(name, project):
    shutil.copy(ROOT / "tests/frameworks/stored/files/net.onnx", project)  # an example opens it
    assert_examples(RULES[name])


def test_each_rule_has_a_file_of_its_name():
    files = {path.stem.replace("_", "-") for path in (ROOT / "rules").glob("[!_]*.py")}
    assert files == RULES.keys()


def test_examples_that_do_not_show_the_rule_are_caught():
    @rule("every-layer", Severity.NOTE)
    def every_layer(model):
        yield from (Problem(step, "is a layer") for step in model.steps)

    every_layer.check.__doc__ = RULES["uneven-overlap"].check.__doc__
    with pytest.raises(AssertionError, match="repaired example of every-layer still has"):
        assert_examples(every_layer)


def test_a_rule_that_raises_fails_its_test():
    broken = rule("broken", Severity.NOTE)(lambda model: 1 / 0)
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        run_rule(broken, "framework: keras\ninput: [1, 4]\nlayers: [ReLU]")


def test_the_page_is_current():
    assert PAGE.read_text(encoding="utf-8").partition(MARKER)[2] == manuals()


def manuals():
    rows = "".join(
        f"| [`{name}`](#{name}) | {r.severity} | {r.summary} |\n" for name, r in RULES.items()
    )
    sections = "".join(f"\n## {name}\n\n{each.manual}\n" for name, each in RULES.items())
    return f"\n| rule | severity | finds |\n| --- | --- | --- |\n{rows}{sections}"


if __name__ == "__main__":
    prose = PAGE.read_text(encoding="utf-8").partition(MARKER)[0]
    PAGE.write_text(prose + MARKER + manuals(), encoding="utf-8")

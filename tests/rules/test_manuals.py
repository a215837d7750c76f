"""A rule's docstring is its manual, its page in the docs, and its first test."""

import pytest

from shapelint.lint.plugins import load_plugins
from shapelint.plugin import Problem, Severity, rule
from shapelint.testing import assert_examples, run_rule
from tests.support.cli import ROOT

RULES = load_plugins().rules


@pytest.mark.parametrize("name", RULES)
def test_the_examples_fail_and_pass(name):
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

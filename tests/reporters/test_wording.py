"""Findings in source speak in their author's words."""
# ruff: noqa: E501

import pytest

from tests.support.cli import run, write

WORDS = {
    "a layer of a Sequential": (
        "net = nn.Sequential(nn.ReLU(), nn.Linear(4, 2))\nnet(torch.ones(5))",
        "net[1] expects 4 features",
    ),
    "a layer by itself": ("head = nn.Linear(4, 2)\nhead(torch.ones(5))", "head expects 4 features"),
    "a second call": (
        "head = nn.Linear(4, 2)\nhead(torch.ones(4))\nhead(torch.ones(5))",
        "head expects 4 features",
    ),
    "an unknown number": (
        "import absent\nd = int(absent.d)\nnn.Linear(d, 2)(torch.ones(3, d + 1))",
        "d + 1",
    ),
    "an assert": (
        "x = torch.ones(3, 4)\nassert x.shape == (3, 5), 'bad'",
        "bad, with (3, 4) on the left and (3, 5) on the right",
    ),
    "a raise": (
        "x = torch.ones(3, 4)\nif x.size(1) != 5: raise ValueError('bad')",
        "with 4 on the left and 5 on the right",
    ),
    "the author's factors": (
        "nn.Linear(8 * 2 * 8, 2)(torch.ones(1, 8, 5, 5).flatten(1))",
        "where 128 = 8×2×8",
    ),
    "classes on the last axis": (
        "F.cross_entropy(torch.ones(2, 5, 9), torch.ones(2, 5).long())",
        "scores.transpose(1, 2)",
    ),
}


@pytest.mark.parametrize(("text", "words"), WORDS.values(), ids=WORDS)
def test_the_words(text, words, check):
    (finding,) = check(f"\n{text}")
    assert words in f"{finding['message']} {finding['help']}"
    assert "@" not in run("train.py").out


def test_only_the_defaults_that_bear_on_the_size_are_named_below_the_headline(check):
    options = "".join(
        f"p.add_argument('--{name}', default=5)\n\n" for name in ("epochs", "wide", "seed")
    )
    check(
        f"\nimport argparse\np = argparse.ArgumentParser()\n{options}a = p.parse_args()\nprint(a.epochs, a.seed)\nnn.Linear(a.wide, 2)(torch.ones(4))"
    )
    headline, *rest = run("train.py").out.splitlines()
    assert headline == "error[matmul-mismatch]: Linear expects 5 features, but gets 4"
    assert "  note: this rests on the default --wide 5" in rest


@pytest.mark.parametrize("path", [".", "net.py"])
def test_another_framework_is_named_as_not_checked(path, project):
    write({"net.py": "import jax.numpy as jnp\njnp.ones(3) @ jnp.ones(4)"})
    status, out, _ = run(path)
    assert (status, "written in JAX" in out, "passed" in out) == (0, True, False)
    assert run(path, "--min-coverage=1").status == 1

"""The operator test cases of the onnx package, and the page that lists our operators.

Run `python -m tests.inference.test_conformance` to bring that page up to date.
"""

import textwrap
from collections import defaultdict
from pathlib import Path

import onnx
import pytest

from shapelint.inference.registry import registered_operators
from tests.support.conformance import outcomes
from tests.support.figures import FIGURES, write_table

PAGE = Path(__file__).parents[2] / "docs" / "operators.md"
MARKER = "<!-- The rest is written by `python -m tests.inference.test_conformance`. -->\n"
DOMAINS = {"": "The default domain", "ai.onnx.ml": "ai.onnx.ml", "com.microsoft": "com.microsoft"}
# onnxruntime departs from the specification on a dilated pool with SAME padding. We follow it.
DISPUTED = {"test_averagepool_1d_dilations_same_upper", "test_averagepool_1d_dilations_same_lower"}


@pytest.mark.parametrize("is_symbolic", [False, True], ids=["fixed", "symbolic"])
def test_no_wrong_shape_and_no_false_error(is_symbolic):
    names = outcomes(is_symbolic=is_symbolic)
    assert set(names["wrong"]) <= DISPUTED
    assert names["refused"] == []
    assert len(names["exact"]) > 9 * len(names["unknown"])


def test_the_page_lists_every_operator():
    assert operator_lists() in PAGE.read_text(encoding="utf-8")


def test_the_page_has_the_current_figures():
    page = FIGURES.read_text(encoding="utf-8")
    if f"onnx {onnx.__version__}" not in page:
        pytest.skip("the figures are those of another release of onnx")
    assert figures() in page


def operator_lists():
    names = defaultdict(list)
    for domain, name in registered_operators():
        names[domain].append(name)
    return "".join(
        f"\n## {title}\n\n{textwrap.fill(', '.join(names[domain]), 100)}\n"
        for domain, title in DOMAINS.items()
    )


def figures():
    rows = []
    for label, is_symbolic in (("fixed", False), ("symbolic", True)):
        names = outcomes(is_symbolic=is_symbolic)
        counts = [len(names[verdict]) for verdict in ("exact", "unknown", "wrong", "refused")]
        exact = f"{counts[0]} ({counts[0] / sum(counts):.1%})"
        rows.append(f"| {label} | {exact} | {' | '.join(map(str, counts[1:]))} |\n")
    return (
        f"| input sizes (onnx {onnx.__version__}) | exact | partly unknown | other shape "
        f"| false error |\n| --- | --- | --- | --- | --- |\n{''.join(rows)}"
    )


if __name__ == "__main__":
    prose = PAGE.read_text(encoding="utf-8").partition(MARKER)[0]
    PAGE.write_text(prose + MARKER + operator_lists(), encoding="utf-8")
    write_table(figures())

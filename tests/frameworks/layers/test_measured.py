"""Single layers, held against what the real frameworks did with them."""

import json

import pytest

from shapelint.frameworks.layers.catalog import all_types
from tests.support.cli import ROOT
from tests.support.layers import analyze_spec, failures, measured_layers, parameters, shapes

CASES = [
    pytest.param(*case, id=f"{framework} {case[0]['layers'][0]} on {case[0]['inputs']}")
    for framework in ("pytorch", "keras")
    for case in measured_layers(framework)
]


@pytest.mark.parametrize(("tree", "gives", "count"), CASES)
def test_layer(tree, gives, count):
    analysis = analyze_spec(json.dumps(tree))
    if gives is None:
        assert len(failures(analysis)) == 1
    else:
        own = [shape for name, shape in shapes(analysis).items() if "/" not in name]
        assert (failures(analysis), own, parameters(analysis)) == ([], gives, count)


def test_the_docs_list_every_layer():
    page = (ROOT / "docs" / "layers.md").read_text("utf-8")
    listed = {name.replace("*", rank) for name in page.split("`")[1::2] for rank in ("1", "2", "3")}
    assert all_types().keys() - listed == set()

from shapelint.cli.model import check_model
from shapelint.input_spec import InputSpec
from tests.support.cli import ROOT


def test_a_finding_in_source_bears_the_name_of_its_step():
    analysis, findings, _ = check_model(str(ROOT / "examples/train.py"), InputSpec(), None, ())
    assert analysis.graph.scope
    assert analysis.failures[0].name in [each.node for each in findings]

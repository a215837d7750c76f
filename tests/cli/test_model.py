from shapelint.checking.launches import Asked
from shapelint.cli.model import check_model
from shapelint.input_spec import InputSpec
from tests.support.cli import ROOT


def test_a_finding_in_source_bears_the_name_of_its_step():
    file = str(ROOT / "examples/train.py")
    analysis, findings, _ = check_model(
        file, InputSpec(), asked=Asked(), model=None, python_path=()
    )
    assert analysis.graph.scope
    assert analysis.failures[0].name in [each.node for each in findings]

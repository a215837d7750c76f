"""What becomes of an argument or a member that a stand-in does not model."""

import json

from shapelint.tracing.unknown import Unknown
from tests.support.programs import evaluated
from tests.support.stand_ins import faults

PRELUDE = "import torch\nfrom torch import nn\n"


def test_an_argument_that_a_polyfill_does_not_take_makes_the_layer_unknown():
    program = evaluated(PRELUDE + "layer = nn.Linear(3, 4, spread=2)")
    (width,) = program.build("[layer.out_features]")
    assert width.cause.reason == "Linear is not modelled for these arguments"


def test_a_lacked_member_is_unknown_and_may_change_its_object():
    program = evaluated(PRELUDE + "table = nn.ParameterDict()\ntable.sizes = [3]")
    lacked, absent = program.build("[hasattr(table, 'popitem'), hasattr(table, 'top')]")
    assert type(lacked) is Unknown
    assert absent is False
    program = evaluated("from torchvision import transforms\ncrop = transforms.CenterCrop(3)")
    before, _, after = program.build("[crop.size, crop.make_params(), crop.size]")
    assert before == (3, 3)
    assert type(after) is Unknown


def test_each_fate_of_a_real_parameter_is_reported_until_it_is_marked(tmp_path):
    signatures = {
        "torch.unsqueeze": ["dim input * spread"],
        "torch.nn.functional.relu": ["input slope"],
        "torch.nn.Flatten.__init__": ["start_dim end_dim order"],
    }
    recording = tmp_path / "signatures.json"
    members = {"torch.nn.Flatten": "forward start_dim undo"}
    recording.write_text(json.dumps({"signatures": signatures, "members": members}))
    unmarkable = [
        "torch.nn.Flatten lacks undo",
        "torch.unsqueeze misplaces dim",
        "torch.unsqueeze misplaces input",
    ]
    assert set(faults(recording, {}, {})) - set(unmarkable) == {
        "torch.nn.Flatten.__init__ refuses order",
        "torch.nn.functional.relu drops slope",
        "torch.unsqueeze refuses spread",
    }
    assert faults(recording, {"*.relu": "slope"}, {"torch.*": "order spread"}) == unmarkable

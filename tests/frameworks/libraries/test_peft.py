"""PEFT's wrappers."""

import pytest

from tests.support.cli import write

START = """
from peft import LoraConfig, PeftModel, PromptTuningConfig, get_peft_model
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.head = nn.Linear(4, 6)
    def forward(self, input_ids):
        return self.head(input_ids)
x = torch.ones(2, 4)
"""


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("get_peft_model(Net(), LoraConfig(r=2))", 6),
        ("get_peft_model(Net(), LoraConfig(task_type='SEQ_CLS'))", 6),
        ("get_peft_model(Net(), LoraConfig()).head", 6),
        ("get_peft_model(Net(), LoraConfig()).model", 6),
        ("get_peft_model(Net(), LoraConfig()).base_model.model", 6),
        ("get_peft_model(Net(), LoraConfig()).merge_and_unload()", 6),
        ("get_peft_model(Net(), PromptTuningConfig())", None),
        ("PeftModel.from_pretrained(Net(), 'weights')", 6),
        ("PeftModel.from_pretrained(Net(), 'prompt')", None),
        ("PeftModel.from_pretrained(Net(), 'absent')", None),
    ],
)
def test_an_adapter_of_weights_keeps_shapes(width, model, expected):
    write(
        {
            "weights/adapter_config.json": '{"peft_type": "LORA"}',
            "prompt/adapter_config.json": '{"peft_type": "PROMPT_TUNING"}',
        }
    )
    assert width(f"{START}y = {model}(x)") == expected


@pytest.mark.parametrize(("step", "count"), [("", 1), ("get_peft_model(net, LoraConfig())", 0)])
def test_an_adapted_model_may_have_other_weights(check, step, count):
    load = "net.load_state_dict({'head.base_layer.weight': torch.ones(6, 4)})"
    assert len(check(f"{START}net = Net()\n{step}\n{load}")) == count

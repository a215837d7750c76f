"""The Trainer, the collators and the tokenizers of a small package named transformers."""

import pytest

FILES = {
    "transformers/__init__.py": """
        from .data.data_collator import DataCollatorWithPadding
        from .tokens import AutoTokenizer
        from .trainer import Trainer
        from .training_args import TrainingArguments
        """,
    "transformers/tokens.py": """
        class AutoTokenizer:
            @classmethod
            def from_pretrained(cls, name): download()
        """,
    "transformers/data/__init__.py": "",
    "transformers/data/data_collator.py": "class DataCollatorWithPadding: pass",
    "transformers/trainer.py": "class Trainer: pass",
    "transformers/training_args.py": "class TrainingArguments: pass",
}
START = """
from datasets import load_dataset
from transformers import AutoTokenizer, DataCollatorWithPadding, Trainer, TrainingArguments
tokenizer = AutoTokenizer.from_pretrained("a")
class Net(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.table, self.head = nn.Embedding(9, 4), nn.Linear(width, 2)
    def forward(self, input_ids):
        return self.head(self.table(input_ids).mean(1))
data = load_dataset("a").map(lambda rows: tokenizer(rows["text"]), batched=True)["train"]
settings = TrainingArguments("out", per_device_train_batch_size=3)
"""


@pytest.fixture(autouse=True)
def _library(install):
    install(FILES)


@pytest.mark.parametrize(("size", "count"), [(4, 0), (5, 1)])
def test_a_batch_reaches_the_model(check, size, count):
    trainer = f"Trainer(Net({size}), settings, DataCollatorWithPadding(tokenizer), data).train()"
    assert len(check(START + trainer)) == count


def test_the_users_loss_gets_batches_of_the_stated_size(check):
    script = """\
class Own(Trainer):
    def compute_loss(self, model, inputs, return_outputs=False):
        return model(inputs["input_ids"]).view(4, 2)
Own(Net(4), settings, train_dataset=data, tokenizer=tokenizer).train()
"""
    data = "data = [{'input_ids': [1, 2]}] * 6\n"
    (error,) = check(START + data + script)
    assert "3×2" in error["message"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [("padding='max_length', truncation=True, max_length=12", 12), ("max_length=12", None)],
)
def test_a_tokenizer_gives_lists(width, options, expected):
    tokens = f"tokenizer(['a', 'b'], {options})['input_ids'][0]"
    assert width(f"{START}y = torch.tensor({tokens}).float()") == expected

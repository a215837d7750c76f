"""The Trainer, the collators and the tokenizers of a small package named transformers."""

import pytest

FILES = {
    "transformers/__init__.py": """
        from .data.data_collator import DataCollatorForSeq2Seq, DataCollatorWithPadding
        from .tokens import AutoTokenizer
        from .trainer import Trainer
        from .trainer_seq2seq import Seq2SeqTrainer
        from .training_args import TrainingArguments
        """,
    "transformers/tokens.py": """
        class AutoTokenizer:
            @classmethod
            def from_pretrained(cls, name): download()
        """,
    "transformers/data/__init__.py": "",
    "transformers/data/data_collator.py": "DataCollatorForSeq2Seq = DataCollatorWithPadding = 0",
    "transformers/trainer_seq2seq.py": "class Seq2SeqTrainer: pass",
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


@pytest.mark.parametrize(("length", "count"), [(12, 0), (7, 1)])
def test_labels_are_padded_to_a_length_of_their_own(check, length, count):
    script = f"""\
from transformers import DataCollatorForSeq2Seq, Seq2SeqTrainer
class Loss(nn.Module):
    def forward(self, input_ids, labels):
        return input_ids - labels
def tokens(rows):
    fixed = dict(padding="max_length", truncation=True)
    labels = tokenizer(text_target=rows["b"], max_length={length}, **fixed)["input_ids"]
    return dict(tokenizer(rows["a"], max_length=12, **fixed), labels=labels)
data = data.map(tokens, batched=True)
Seq2SeqTrainer(Loss(), settings, DataCollatorForSeq2Seq(tokenizer), data).train()
"""
    assert len(check(START + script)) == count


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [("5, 5", "", 5), ("3, 5", "", None), ("5, 5", "pad_to_multiple_of=8", None)],
)
def test_padding_keeps_a_length_that_all_samples_have(width, rows, options, expected):
    samples = f"[{{'input_ids': [1] * n}} for n in ({rows})]"
    batch = f"DataCollatorWithPadding(tokenizer, {options})({samples})"
    assert width(f"{START}y = {batch}['input_ids'].float()") == expected


def test_words_that_are_split_reach_the_model(check):
    script = """\
data = load_dataset("a")["train"].map(lambda row: tokenizer(row["a"], is_split_into_words=True))
Trainer(Net(5), settings, train_dataset=data, tokenizer=tokenizer).train()
"""
    (error,) = check(START + script)
    assert "expects 5 features, but gets 4" in error["message"]

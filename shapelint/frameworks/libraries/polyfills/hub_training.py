"""What stands for the tokenizers, the collators and the `Trainer` of transformers."""

import inspect
from typing import Any

from ...data.polyfills.data import DataLoader
from ...intrinsics import native, plumbing, torch
from .peft import PeftModel


class Tokenizer:
    """Its vocabulary is not read. It gives a row of tokens for each text."""

    def __call__(self, text: Any = None, *args: Any, **options: Any) -> Any:
        target = options.pop("text_target", None)
        if target is not None:
            labels = self(target, **options)
            if text is None:
                return labels
            tokens = self(text, *args, **options)
            if native.is_known(tokens):
                tokens["labels"] = labels["input_ids"]
            return tokens
        kind = options.get("return_tensors")
        is_one = isinstance(text, str)
        is_plain = _PLAIN_OPTIONS.issuperset(options)
        if kind is None and not (is_plain and native.is_fixed(is_one)):
            lists = native.varies("it depends on the text", object)
            return Encoding(input_ids=lists, attention_mask=lists)
        if not is_plain or kind not in ("pt", None):
            return native.unknown("what a tokenizer gives is not known", object)
        length = _length(options)
        if kind == "pt":
            rows = native.varies("it depends on the text", int)
            if native.is_fixed(is_one) and (is_one or isinstance(text, list | tuple)):
                rows = 1 if is_one else len(text)
            tokens = torch.empty(rows, length, dtype=torch.long)
            return Encoding(input_ids=tokens, attention_mask=torch.empty_like(tokens))

        def listed() -> Any:
            token = native.varies("it depends on the text", int)
            is_counted = native.is_fixed(length <= _MOST_LISTED) and length <= _MOST_LISTED
            row = [token] * length if is_counted else native.any_number_of(token, "it is a text")
            return row if is_one else native.any_number_of(row, "it depends on the texts")

        return Encoding(input_ids=listed(), attention_mask=listed())

    def encode_plus(self, text: Any, *args: Any, **options: Any) -> Any:
        return self(text if native.is_known(text) else "", *args, **options)

    def pad(self, encoded_inputs: Any, **options: Any) -> Any:
        if options.get("return_tensors") != "pt" or not isinstance(encoded_inputs, list):
            return native.unknown("what a tokenizer gives is not known", object)
        return padded(encoded_inputs, options)

    def __len__(self) -> Any:
        return self.vocab_size

    def __getattr__(self, name: str) -> Any:
        return native.unknown("a tokenizer's vocabulary is not read")


_MOST_LISTED = 1024
_PLAIN_OPTIONS = {
    "add_special_tokens",
    "max_length",
    "padding",
    "return_attention_mask",
    "return_tensors",
    "return_token_type_ids",
    "truncation",
}


def _length(options: Any) -> Any:
    is_fixed = options.get("padding") == "max_length" and options.get("truncation")
    return (is_fixed and options.get("max_length")) or plumbing.count("tokens")


class Encoding(dict[str, Any]):
    def to(self, *args: Any, **kwargs: Any) -> Any:
        return self

    def __missing__(self, name: str) -> Any:
        return native.unknown(f"a tokenizer's {name} is not known", object)

    def __getattr__(self, name: str) -> Any:
        return self[name]

    def pop(self, name: Any, *default: Any) -> Any:
        return super().pop(name, self[name])


# Collators

_TOKENS = ("input_ids", "attention_mask", "token_type_ids", "special_tokens_mask")


def _collated(features: Any, kind: Any, lengths: Any) -> Any:
    """`lengths` has what the rows of some entries are padded to."""
    sample = features[0]
    if kind != "pt" or not native.is_known(sample) or not isinstance(sample, dict):
        return native.unknown("the samples of a batch are not known", object)
    batch = {}
    count = len(features if native.is_known(features) else native.batches.collate(0, None, False))
    for key, value in sample.items():
        if _is_surely(value, str | type(None)):
            continue
        name = "labels" if key in ("label", "label_ids") else key
        is_padded = name in lengths
        if is_padded and not native.is_known(value) and not _is_surely(value[0], list):
            batch[name] = torch.empty(count, lengths[name], dtype=torch.long)
        elif name == "labels" and _is_surely(value, float):
            batch[name] = torch.empty(count)
        elif not native.is_known(row := torch.as_tensor(value)):
            batch[name] = native.unknown(f"the batch's {name} is not known", object)
        elif is_padded and row.dim() == 1:
            batch[name] = row.new_empty(count, lengths[name])
        else:
            batch[name] = row.new_empty(count, *row.shape)
    return batch


def _is_surely(value: Any, kinds: Any) -> Any:
    answer = isinstance(value, kinds)
    return native.is_fixed(answer) and answer


def default_data_collator(features: Any, return_tensors: Any = "pt") -> Any:
    return _collated(features, return_tensors, {})


def DefaultDataCollator(return_tensors: Any = "pt") -> Any:  # noqa: N802
    return lambda features: default_data_collator(features, return_tensors)


def _padded_length(features: Any, name: str, options: Any) -> Any:
    """It is known where every sample has one length, and is only padded to the longest."""
    is_plain = options.get("padding", True) is True and options.get("pad_to_multiple_of") is None
    sample = features[native.varies("it is any sample", int)]
    if is_plain and native.is_known(sample) and isinstance(sample, dict) and name in sample:
        length = len(sample[name])
        if native.is_fixed(length % 2):
            return length
    return plumbing.count("tokens" if name == "input_ids" else name)


def padded(features: Any, options: Any, also: Any = (), apart: Any = ()) -> Any:
    """`also` is padded like the tokens, and `apart` to a length of its own."""
    lengths = dict.fromkeys((*_TOKENS, *also), _padded_length(features, "input_ids", options))
    lengths |= {name: _padded_length(features, name, options) for name in apart}
    batch = _collated(features, options.get("return_tensors", "pt"), lengths)
    return Encoding(batch) if native.is_known(batch) else batch


class DataCollatorWithPadding:
    __lacks__ = "*"
    _also: Any = ()  # is padded like the tokens

    def __init__(self, tokenizer: Any = None, *args: Any, **options: Any) -> None:
        self.tokenizer, self._options = tokenizer, options
        if args:
            options["padding"] = None  # it may be among them

    def __call__(self, features: Any) -> Any:
        return padded(features, self._options, self._also)


class DataCollatorForTokenClassification(DataCollatorWithPadding):
    _also = ("labels",)


class DataCollatorForSeq2Seq(DataCollatorWithPadding):
    def __init__(self, tokenizer: Any, model: Any = None, *args: Any, **options: Any) -> None:
        super().__init__(tokenizer, *args, **options)
        self.model = model

    def __call__(self, features: Any) -> Any:
        batch = padded(features, self._options, apart=("labels",))
        shifts = hasattr(self.model, "prepare_decoder_input_ids_from_labels")
        if native.is_known(batch) and "labels" in batch and native.is_fixed(shifts) and shifts:
            batch["decoder_input_ids"] = batch["labels"].clone()
        return batch


class DataCollatorForLanguageModeling(DataCollatorWithPadding):
    def __call__(self, features: Any) -> Any:
        batch = super().__call__(features)
        if native.is_known(batch):
            batch["labels"] = batch["input_ids"].clone()
        return batch


# Training

_UNREAD: Any = native.unknown("the settings of a Trainer are not read", object)


class TrainingArguments(_UNREAD):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        self.__dict__.update(options)


class Trainer:
    """One batch of each data set goes through `compute_loss`."""

    __lacks__ = "*"

    def __init__(
        self,
        model: Any = None,
        args: Any = None,
        data_collator: Any = None,
        train_dataset: Any = None,
        eval_dataset: Any = None,
        *others: Any,
        model_init: Any = None,
        **options: Any,
    ) -> None:
        self.model = model if model_init is None else model_init()
        self.args = TrainingArguments() if args is None else args
        self.train_dataset, self.eval_dataset = train_dataset, eval_dataset
        self.processing_class = self.tokenizer = options.get("processing_class") or options.get(
            "tokenizer"
        )
        self.compute_loss_func = options.get("compute_loss_func")
        if data_collator is None:
            is_padded = native.is_known(self.tokenizer) and isinstance(self.tokenizer, Tokenizer)
            data_collator = DataCollatorWithPadding() if is_padded else default_data_collator
        self.data_collator = data_collator

    def _loader(self, dataset: Any, setting: str) -> Any:
        size = native.unknown("the settings of a Trainer are not read", int)
        if native.is_known(self.args) and type(self.args) is TrainingArguments:
            size = vars(self.args).get(setting, 8)
        return DataLoader(dataset, size, collate_fn=self.data_collator)

    def get_train_dataloader(self) -> Any:
        return self._loader(self.train_dataset, "per_device_train_batch_size")

    def get_eval_dataloader(self, eval_dataset: Any = None) -> Any:
        dataset = self.eval_dataset if eval_dataset is None else eval_dataset
        return self._loader(dataset, "per_device_eval_batch_size")

    get_test_dataloader = get_eval_dataloader

    def _prepare_inputs(self, inputs: Any) -> Any:
        return inputs

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: Any = False, num_items_in_batch: Any = None
    ) -> Any:
        if native.is_known(inputs) and native.is_known(model):
            inner = model.get_base_model() if isinstance(model, PeftModel) else model
            taken = inspect.signature(inner.forward).parameters
            if "input_ids" in taken or all(p.kind != p.VAR_KEYWORD for p in taken.values()):
                inputs = {name: each for name, each in inputs.items() if name in taken}
            if self.compute_loss_func is not None:
                inputs = {name: each for name, each in inputs.items() if name != "labels"}
        outputs = model(**inputs)
        loss = native.varies("it is the loss", object)
        if not native.is_known(outputs):  # so that the account shows a model that was not seen
            loss = torch.mean(outputs["loss"])
        return (loss, outputs) if return_outputs else loss

    def _run(self, loader: Any, is_training: bool, step: str) -> Any:
        if any(native.defines(each, step) for each in type(self).__mro__):
            native.may_call(getattr(self, step))
            return native.unknown(f"a Trainer's own {step} is not followed", object)
        self.model.train(is_training)
        for inputs in loader:
            self.compute_loss(self.model, self._prepare_inputs(inputs))
        return native.varies("it depends on the data", object)

    def train(self, *args: Any, **kwargs: Any) -> Any:
        return self._run(self.get_train_dataloader(), True, "training_step")

    def evaluate(self, eval_dataset: Any = None, *args: Any, **kwargs: Any) -> Any:
        return self._run(self.get_eval_dataloader(eval_dataset), False, "prediction_step")

    def predict(self, test_dataset: Any, *args: Any, **kwargs: Any) -> Any:
        """The samples may have no labels, and then no loss is computed."""
        return native.varies("it depends on the data", object)

    def save_model(self, *args: Any, **kwargs: Any) -> None:
        pass

    add_callback = log = log_metrics = save_metrics = save_state = push_to_hub = save_model


# Generating comes on top of the loss, and is not followed.
Seq2SeqTrainer, Seq2SeqTrainingArguments = Trainer, TrainingArguments

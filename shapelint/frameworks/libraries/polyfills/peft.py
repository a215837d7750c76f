"""PEFT, which is not read. Adapters of weights change no shape; prompts are not followed."""

from typing import Any

from ...intrinsics import native, nn, plumbing
from .common import nothing, with_types_unknown

_UNREAD: Any = native.unknown("the settings of an adapter are not read", object)
_OF_WEIGHTS = {"ADALORA", "BOFT", "IA3", "LOHA", "LOKR", "LORA", "OFT", "VERA"}


class LoraConfig(_UNREAD):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        self.__dict__.update(options)


AdaLoraConfig = BOFTConfig = IA3Config = LoHaConfig = LoKrConfig = LoraConfig
OFTConfig = VeraConfig = LoraConfig


class _Wrapper(nn.Module):  # type: ignore[misc]
    """What it lacks is looked up in what it wraps."""

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self.get_base_model()(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        inner = vars(self).get("base_model", vars(self).get("model"))
        return getattr(inner, name, native.unknown(f"an adapter's {name} is not modelled"))

    def merge_and_unload(self, *args: Any, **options: Any) -> Any:
        return self.get_base_model()

    unload = merge_and_unload
    print_trainable_parameters = save_pretrained = push_to_hub = set_adapter = nothing


class _Tuner(_Wrapper):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = inject_adapter_in_model(None, model)

    def get_base_model(self) -> Any:
        return self.model


class PeftModel(_Wrapper):
    def __init__(self, model: Any, peft_config: Any, *args: Any, **options: Any) -> None:
        super().__init__()
        self.base_model = _Tuner(model)
        if not native.is_known(peft_config) or type(peft_config) is not LoraConfig:
            native.forget("this kind of adapter is not followed", self)
        else:
            self._has_task = vars(peft_config).get("task_type") is not None

    def get_base_model(self) -> Any:
        return self.base_model.model

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        """The wrapper for a task has its own order of parameters, and passes them on by name."""
        if args and self._has_task:
            if len(args) > 2:
                return native.unknown("an adapter's order of inputs is not modelled", object)
            kwargs |= dict(zip(("input_ids", "attention_mask"), args, strict=False))
            args = ()
        kwargs.pop("adapter_names", None)
        return super().forward(*args, **kwargs)

    @classmethod
    def from_pretrained(cls, model: Any, model_id: Any, *args: Any, **options: Any) -> Any:
        stored = plumbing.hub_config(model_id, options, "adapter_config.json")
        if not native.is_known(stored) or stored.get("peft_type") not in _OF_WEIGHTS:
            return get_peft_model(model, _UNREAD)
        return get_peft_model(model, LoraConfig(task_type=stored.get("task_type")))


def get_peft_model(model: Any, peft_config: Any, *args: Any, **options: Any) -> Any:
    if not native.is_known(model):
        return model
    if native.is_known(peft_config) and type(peft_config) is LoraConfig:
        return PeftModel(model, peft_config)
    inject_adapter_in_model(peft_config, model)
    return native.unknown("this kind of adapter is not followed", object)


def inject_adapter_in_model(peft_config: Any, model: Any, *args: Any, **options: Any) -> Any:
    """The adapted layers have other weights, so a checkpoint's names cannot be held to ours."""
    model.register_state_dict_post_hook(nothing)
    return model


def prepare_model_for_kbit_training(model: Any, *args: Any, **options: Any) -> Any:
    return with_types_unknown(model) if native.is_known(model) else model


prepare_model_for_int8_training = prepare_model_for_kbit_training

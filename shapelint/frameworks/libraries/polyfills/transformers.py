"""transformers: what is installed, documentation, logging, kernels, weights and loading.

The configurations, the masks, the caches and the outputs are read.
"""

import copy
import functools
import sys
from typing import Any

from ...intrinsics import native, plumbing, torch
from . import hub_training
from .common import (
    HUB_OPTIONS,
    WEIGHT_OPTIONS,
    Logger,
    adapts,
    gives,
    itself,
    replaces,
    with_types_unknown,
    without,
)

# The environment is plain eager PyTorch. Accelerators and their kernels give the same shapes.


@replaces("transformers.utils.import_utils", "is_*")
@replaces("transformers.*deepspeed", "is_deepspeed_zero3_enabled")
@replaces("transformers.*fsdp", "is_fsdp_managed_module", "is_fsdp_enabled")
@replaces("transformers.utils.generic", "is_flash_attention_requested")
@replaces("transformers.*", "PreTrainedModel.can_generate")
def _no(*args: Any, **kwargs: Any) -> bool:
    return False


@replaces(
    "transformers.utils.import_utils",
    "is_scipy_available",
    "is_timm_available",
    "is_tokenizers_available",
    "is_torch_available",
    "is_torch_flex_attn_available",
    "is_torch_greater_or_equal",
    "is_torch_sdpa_available",
    "is_torchvision_available",
    "is_vision_available",
)
def _yes(*args: Any, **kwargs: Any) -> bool:
    return True


@replaces("transformers.utils.import_utils", "requires_backends")
@replaces("transformers.utils.generic", "_register_model_output_pytree_node")
@replaces("transformers.utils.generic", "ModelOutput.__init_subclass__")
@replaces("transformers.utils.hub", "cached_file", "extract_commit_hash")
@replaces("transformers.masking_utils", "find_packed_sequence_indices")
@replaces("transformers.monkey_patching", "patch_output_recorders")
@replaces(
    "transformers.modeling_utils",
    "PreTrainedModel.post_init",
    "PreTrainedModel.init_weights",
    "PreTrainedModel.save_pretrained",
    "PreTrainedModel.gradient_checkpointing_enable",
    "PreTrainedModel.warn_if_padding_and_no_attention_mask",
    "PreTrainedModel._init_added_*",
)
def _nothing(*args: Any, **kwargs: Any) -> None:
    pass


@replaces("transformers.utils.import_utils", "torch_compilable_check")
def _check(cond: Any, msg: Any, error_type: Any = ValueError) -> None:
    if not (cond() if callable(cond) else cond):
        raise error_type(msg() if callable(msg) else msg)


@replaces("transformers.utils.import_utils", "define_import_structure", "_LazyModule")
def _lazy_table(*args: Any, **kwargs: Any) -> Any:
    return native.unknown("a package's names are taken from what it tells type checkers", object)


@replaces("transformers.utils.logging", "get_logger")
def _logger(*args: Any, **kwargs: Any) -> Any:
    return Logger()


@replaces("transformers.configuration_utils", "Pre*Config.__repr__")
def _text(config: Any, /) -> str:
    return type(config).__name__


# Decorators


@replaces("transformers.utils.doc", "add_*docstrings*", "replace_return_docstrings")
@replaces("transformers.utils.import_utils", "requires")
@replaces("transformers.integrations.hub_kernels", "use_kernel*")
@replaces("transformers.integrations.accelerate", "force_accelerate_hooks")
@replaces("transformers.models.auto.*", "replace_list_option_in_docstrings")
@replaces("transformers.pytorch_utils", "compile_compatible_method_lru_cache")
def _decorator(*args: Any, **kwargs: Any) -> Any:
    return itself


@replaces("transformers.utils.*doc*", "auto_docstring", "auto_class_docstring")
@replaces("transformers.models.auto.auto_factory", "auto_class_update")
@replaces("transformers.utils.doc", "copy_func")
def _undecorated(definition: Any = None, /, *args: Any, **kwargs: Any) -> Any:
    return itself if definition is None else definition


@replaces("transformers.utils.deprecation", "deprecate_kwarg")
def _renamed(
    old_name: str, version: Any = None, new_name: Any = None, *args: Any, **options: Any
) -> Any:
    def decorate(function: Any) -> Any:
        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            if old_name in kwargs:
                kwargs.setdefault(new_name, kwargs.pop(old_name))
            return function(*args, **kwargs)

        return function if new_name is None else call

    return decorate


# Models


@replaces("transformers.modeling_utils", "PreTrainedModel.__init_subclass__")
def _find_config_class(cls: Any, **kwargs: Any) -> None:
    """The real one evaluates the annotation of `config`, which is text here."""
    written = cls.__annotations__.get("config")
    if written is not None and not native.defines(cls, "config_class"):
        cls.config_class = getattr(sys.modules[cls.__module__], written.strip("\"'"))


@replaces("transformers.modeling_utils", "PreTrainedModel.tie_weights")
def _tie(self: Any, *args: Any, **kwargs: Any) -> None:
    """Sharing a table changes no shape, unless one of the two was replaced."""
    head = self.get_output_embeddings()
    if head is None or head.weight.shape == (table := self.get_input_embeddings().weight).shape:
        return
    is_tied = getattr(self.config, "tie_word_embeddings", None)
    if is_tied is None or hasattr(self.config, "text_config"):
        native.forget("weights of different shapes may be tied", head)
    elif is_tied:
        head.weight, head.out_features = table, len(table)
        if head.bias is not None:
            head.bias = torch.nn.Parameter(table.new_empty(len(table)))


@replaces("transformers.modeling_utils", "PreTrainedModel._check_and_adjust_attn_implementation")
def _attention(self: Any, attn_implementation: Any, *args: Any, **kwargs: Any) -> str:
    is_fused = attn_implementation != "eager" and self._supports_sdpa
    return "sdpa" if is_fused else "eager"


@replaces("transformers.modeling_utils", "PreTrainedModel._check_and_adjust_experts_implementation")
def _experts(self: Any, experts_implementation: Any) -> str:
    """The batched products have the shapes of the grouped ones. The loop's depend on the data."""
    return "eager" if experts_implementation == "eager" else "batched_mm"


@replaces("transformers.integrations.moe", "_weighted_sum")
def _in_one_part(rows: Any, weights: Any, *args: Any, **kwargs: Any) -> Any:
    """The real one works in parts to save memory, as many as the sizes and types ask for."""
    return (rows * weights.unsqueeze(-1)).sum(dim=1).to(rows.dtype)


@replaces("transformers.modeling_utils", "PreTrainedModel._autoset_attn_implementation")
def _set_attention(cls: Any, config: Any, *args: Any, **kwargs: Any) -> Any:
    config._attn_implementation = _attention(cls, config._attn_implementation_internal)
    return config


@adapts("transformers.masking_utils", "_ignore_*_mask_sdpa")
@adapts("transformers.modeling_attn_mask_utils", "*._ignore_causal_mask_sdpa")
def _only_if_certain(original: Any) -> Any:
    """A mask that hides nothing is dropped to save time. Keeping it gives the same shapes."""
    function = getattr(original, "__func__", original)

    def is_dropped(*args: Any, **kwargs: Any) -> Any:
        answer = function(*args, **kwargs)
        return native.is_fixed(answer) and answer

    return is_dropped if function is original else staticmethod(is_dropped)


@replaces("transformers.generation.utils", "GenerationMixin.generate")
@replaces("transformers.pipelines", "pipeline")
def _not_followed(*args: Any, **kwargs: Any) -> Any:
    return native.unknown("generating and pipelines are not followed", object)


# Loading


@replaces("transformers.utils.hub", "resolve_revision")
def _revision(name: Any, /, revision: Any = None, *args: Any, **kwargs: Any) -> Any:
    return revision


@replaces("transformers.configuration_utils", "Pre*Config.get_config_dict")
def _config_dict(cls: Any, pretrained_model_name_or_path: Any, **options: Any) -> Any:
    return plumbing.hub_config(pretrained_model_name_or_path, options), without(
        options, HUB_OPTIONS
    )


@adapts("transformers.configuration_utils", "Pre*Config.from_pretrained")
@adapts(
    "transformers.models.auto.*",
    "AutoConfig.from_pretrained",
    "_BaseAutoModelClass.from_pretrained",
)
def _if_config_is_there(original: Any) -> Any:
    def from_pretrained(
        cls: Any, pretrained_model_name_or_path: Any, *args: Any, **options: Any
    ) -> Any:
        config = options.get("config")
        if config is None:
            config = plumbing.hub_config(pretrained_model_name_or_path, options)
        if not native.is_known(config):
            return config
        return original.__func__(cls, pretrained_model_name_or_path, *args, **options)

    return classmethod(from_pretrained)


@replaces("transformers.dynamic_module_utils", "resolve_trust_remote_code")
def _is_trusted(trust_remote_code: Any, *args: Any, **kwargs: Any) -> bool:
    return bool(trust_remote_code)


@replaces("transformers.dynamic_module_utils", "get_class_from_dynamic_module")
def _remote_class(*args: Any, **kwargs: Any) -> Any:
    return native.unknown("a model's remote code is not read", object)


@replaces("transformers.modeling_utils", "PreTrainedModel.from_pretrained")
def _from_pretrained(
    cls: Any, pretrained_model_name_or_path: Any, *args: Any, config: Any = None, **options: Any
) -> Any:
    given = without(options, WEIGHT_OPTIONS)
    if config is None or isinstance(config, str):
        name = config or pretrained_model_name_or_path
        found = cls.config_class.from_pretrained(name, return_unused_kwargs=True, **given)
        config, given = found if native.is_known(found) else (found, {})
    if not native.is_known(config):
        return config
    config = copy.deepcopy(config)
    if "attn_implementation" in options:
        config._attn_implementation = options["attn_implementation"]
    unused = without(
        given, f"{HUB_OPTIONS} attn_implementation experts_implementation name_or_path"
    )
    model = with_types_unknown(cls(config, *args, **unused)).eval()
    if not any(map(options.get, ("ignore_mismatched_sizes", "subfolder", "variant", "state_dict"))):
        base = getattr(cls, "base_model_prefix", "")
        native.stored.load_pretrained(model, pretrained_model_name_or_path, base, options)
    return (model, _not_followed()) if options.get("output_loading_info") else model


@replaces("transformers.*", "*Process*.from_pretrained", "*FeatureExtract*.from_pretrained")
def _processor(*args: Any, **kwargs: Any) -> Any:
    return native.unknown("processors are not read", object)


@replaces("transformers.*", "*Tokenizer*.from_pretrained")
def _tokenizer(*args: Any, **kwargs: Any) -> Any:
    return hub_training.Tokenizer()


@gives("transformers.data.data_collator", "DataCollatorWithPadding")
@gives("transformers.data.data_collator", "DataCollatorForTokenClassification")
@gives("transformers.data.data_collator", "DataCollatorForLanguageModeling")
@gives("transformers.data.data_collator", "default_data_collator", "DefaultDataCollator")
@gives("transformers.data.data_collator", "DataCollatorForSeq2Seq")
@gives("transformers.trainer_seq2seq", "Seq2SeqTrainer")
@gives("transformers.training_args_seq2seq", "Seq2SeqTrainingArguments")
@gives("transformers.trainer", "Trainer")
@gives("transformers.training_args", "TrainingArguments")
def _for_training(name: str) -> Any:
    return getattr(hub_training, name)

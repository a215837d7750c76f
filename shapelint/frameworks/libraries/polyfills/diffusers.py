"""diffusers: what is installed, logging, attention back ends, and loading."""

from typing import Any

from ...intrinsics import F, native, plumbing
from .common import (
    HUB_OPTIONS,
    WEIGHT_OPTIONS,
    Logger,
    itself,
    replaces,
    with_types_unknown,
    without,
)


@replaces("diffusers.utils.import_utils", "is_*_available", "is_*_version")
def _no(*args: Any, **kwargs: Any) -> bool:
    """Accelerators and their kernels give the shapes that plain PyTorch gives."""
    return False


@replaces(
    "diffusers.utils.import_utils",
    "is_scipy_available",
    "is_torch_available",
    "is_torchvision_available",
    "is_transformers_available",
)
def _yes(*args: Any, **kwargs: Any) -> bool:
    return True


@replaces("diffusers.utils.import_utils", "is_torch_version", "is_transformers_version")
def _is_recent(operation: str, version: str) -> bool:
    return operation in (">", ">=", "!=")


@replaces("diffusers.utils.logging", "get_logger")
def _logger(*args: Any, **kwargs: Any) -> Any:
    return Logger()


@replaces("diffusers.utils.import_utils", "requires_backends")
@replaces("diffusers.utils.peft_utils", "scale_lora_layers", "unscale_lora_layers")
@replaces("diffusers.models.modeling_utils", "ModelMixin.enable_*", "ModelMixin.save_pretrained")
def _nothing(*args: Any, **kwargs: Any) -> None:
    pass


@replaces("diffusers.utils.deprecation_utils", "deprecate")
def _deprecate(*args: Any, take_from: Any = None, **options: Any) -> Any:
    if isinstance(take_from, dict) and isinstance(args[0], str):
        return take_from.pop(args[0], None)
    return None if take_from is None else native.unknown("a deprecated argument is not followed")


@replaces("diffusers.utils.torch_utils", "maybe_allow_in_graph")
@replaces("diffusers.utils.accelerate_utils", "apply_forward_hook")
def _undecorated(function: Any, /) -> Any:
    return function


@replaces("diffusers.utils.doc_utils", "replace_example_docstring")
def _decorator(*args: Any, **kwargs: Any) -> Any:
    return itself


@replaces("diffusers.models.modeling_utils", "get_parameter_dtype")
def _type_of_weights(module: Any, /) -> Any:
    return next(module.parameters()).dtype


@replaces("diffusers.models.modeling_utils", "get_parameter_device")
def _device_of_weights(module: Any, /) -> Any:
    return next(module.parameters()).device


@replaces("diffusers.models.attention_dispatch", "dispatch_attention_fn")
def _attend(
    query: Any,
    key: Any,
    value: Any,
    attn_mask: Any = None,
    *args: Any,
    enable_gqa: bool = False,
    **options: Any,
) -> Any:
    """Every back end takes and gives (batch, length, heads, width). Their masks differ."""
    heads_first = [each.transpose(1, 2) for each in (query, key, value)]
    return F.scaled_dot_product_attention(*heads_first, enable_gqa=enable_gqa).transpose(1, 2)


@replaces("diffusers.models.modeling_utils", "ModelMixin.from_pretrained")
def _from_pretrained(cls: Any, pretrained_model_name_or_path: Any, **options: Any) -> Any:
    config = plumbing.hub_config(pretrained_model_name_or_path, options)
    if not native.is_known(config):
        return config
    model = cls.from_config(config, **without(options, f"{HUB_OPTIONS} {WEIGHT_OPTIONS}"))
    is_cast = any(options.get(name) is not None for name in ("dtype", "torch_dtype"))
    return (with_types_unknown(model) if is_cast else model).eval()


@replaces("diffusers.configuration_utils", "ConfigMixin.load_config")
def _load_config(
    cls: Any,
    pretrained_model_name_or_path: Any,
    return_unused_kwargs: bool = False,
    return_commit_hash: bool = False,
    **options: Any,
) -> Any:
    config = plumbing.hub_config(pretrained_model_name_or_path, options, cls.config_name)
    more = [without(options, HUB_OPTIONS)] * return_unused_kwargs + [None] * return_commit_hash
    return (config, *more) if more else config


@replaces("diffusers.pipelines.*", "*Pipeline*.from_pretrained")
@replaces("diffusers.loaders.*", "*.from_single_file")
def _pipeline(*args: Any, **kwargs: Any) -> Any:
    return native.unknown("a pipeline, or a model in a single file, is not read", object)

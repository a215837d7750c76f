"""timm: its registry, which importing every model's file fills, and its weights."""

import sys
from typing import Any

from ...intrinsics import native, nn, plumbing
from .common import adapts, gives, replaces

_pending: dict[str, Any] = {}  # for each architecture, what would register it
_registered: set[str] = set()


@adapts("timm.models.*registry", "register_model")
def _on_first_use(original: Any) -> Any:
    def register_model(fn: Any) -> Any:
        _pending[fn.__name__] = lambda: original(fn)
        if isinstance(names := getattr(sys.modules[fn.__module__], "__all__", None), list):
            names.append(fn.__name__)
        return fn

    return register_model


@adapts("timm.models.*registry", "register_model_deprecations")
def _each_on_first_use(original: Any) -> Any:
    def defer(module_name: str, old: str, new: Any) -> None:
        _pending[old] = lambda: original(module_name, {old: new})

    def register_model_deprecations(module_name: str, deprecation_map: Any) -> None:
        for old, new in deprecation_map.items():
            defer(module_name, old, new)

    return register_model_deprecations


def _register(tagged: str) -> None:
    """Evaluate the one definition that registers this architecture."""
    name = tagged.partition(".")[0]
    if name not in _pending and name not in _registered:
        for module in plumbing.modules_with("timm.models", f"\ndef {name}(", name):
            getattr(module, name)
            if name in _pending:
                break
        else:
            for module in plumbing.modules_with("timm.models", f"'{name}':", name):
                plumbing.run_calls(module, "register_model_deprecations")
    if name in _pending:
        _registered.add(name)
        _pending.pop(name)()


@adapts(
    "timm.models.*registry",
    "get_arch_pretrained_cfgs",
    "get_model_default_value",
    "get_pretrained_cfg",
    "get_pretrained_cfg_value",
    "has_pretrained_cfg_key",
    "is_model",
    "is_model_in_modules",
    "is_model_pretrained",
    "is_pretrained_cfg_key",
    "model_entrypoint",
)
def _after_registering(original: Any) -> Any:
    def look_up(model_name: Any, *args: Any, **kwargs: Any) -> Any:
        if not native.is_known(model_name):
            return model_name
        _register(model_name)
        return original(model_name, *args, **kwargs)

    return look_up


@adapts("timm.models.*factory", "create_model")
def _if_name_is_known(original: Any) -> Any:
    def create_model(model_name: Any, *args: Any, **kwargs: Any) -> Any:
        if not native.is_known(model_name):
            return model_name
        name = model_name.partition(":")[2]
        if name and not native.is_known(config := _config(name)):
            return config
        return original(model_name, *args, **kwargs)

    return create_model


@replaces("timm.models.*registry", "list_models", "list_modules", "get_deprecated_models")
def _all_models(*args: Any, **kwargs: Any) -> Any:
    return native.unknown("the list of timm's models is not read", object)


class _Configurations:
    """A file's pretrained configurations. Those of one architecture are made when it is used."""

    def __init__(self, generate: Any, table: Any) -> None:
        self._generate, self._table = generate, table

    def __contains__(self, name: str) -> bool:
        return bool(plumbing.tagged(self._table, name))

    def __getitem__(self, name: str) -> Any:
        return self._generate(plumbing.tagged(self._table, name))[name]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._generate(self._table), name)


@adapts("timm.models.*registry", "generate_default_cfgs")
def _generated_on_demand(original: Any) -> Any:
    return lambda cfgs: _Configurations(original, cfgs)


def _config(model_id: str) -> Any:
    name, _, revision = model_id.partition("@")
    return plumbing.hub_config(name, {"revision": revision or None})


@replaces("timm.models.*hub", "download_from_hf", "_download_from_hf")
def _download(model_id: str, filename: str, **options: Any) -> Any:
    return _config(model_id) if filename == "config.json" else native.in_file("it is not read")


@adapts("timm.models.*hub", "load_cfg_from_json")
def _already_read(original: Any) -> Any:
    return lambda config: config if isinstance(config, dict) else original(config)


@replaces("timm.models.*hub", "has_hf_hub")
def _yes(*args: Any, **kwargs: Any) -> bool:
    return True


@adapts("timm.models.*helpers", "load_checkpoint")
def _if_it_is_here(original: Any) -> Any:
    def load(model: Any, checkpoint_path: Any, *args: Any, **kwargs: Any) -> Any:
        size = native.stored.size(checkpoint_path)
        if not native.is_known(size) or str(checkpoint_path).endswith((".npz", ".npy")):
            return native.in_file("a checkpoint is not read", object)
        return original(model, checkpoint_path, *args, **kwargs)

    return load


@replaces("timm.models.*", "load_pretrained", "load_custom_pretrained")
@replaces("timm.models.*", "_init_weight*", "*._init_weight*", "init_weights_*", "*_init_weights")
def _no_weights(*args: Any, **kwargs: Any) -> None:
    pass


@replaces("timm.*layers.weight_init", "*normal_", "*normal_tf_", "variance_scaling_")
def _initialise(tensor: Any, *args: Any, **kwargs: Any) -> Any:
    return nn.init.normal_(tensor)


@gives("timm.*create_act", "_has_silu", "_has_hardswish", "_has_hardsigmoid", "_has_mish")
def _is_in_torch(name: str) -> bool:
    """A recent PyTorch has these, so timm's own versions are not used."""
    return True

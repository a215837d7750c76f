"""The marks, and what several libraries' summaries use."""

from collections.abc import Callable
from typing import Any

from ...intrinsics import native


def replaces(module: str, *names: str) -> Callable[[Any], Any]:
    """The importer finds the marks in the text, so as decorators they do nothing."""
    return itself


adapts = gives = replaces


def itself(value: Any) -> Any:
    return value


def nothing(*args: Any, **kwargs: Any) -> None:
    pass


class Logger:
    __immutable__ = True

    def __getattr__(self, name: str) -> Any:
        return nothing


class _Os:
    """These libraries' switches are taken to be off, as they are unless someone sets one."""

    __immutable__ = True
    environ: dict[str, str] = {}

    def getenv(self, key: str, default: Any = None) -> Any:
        return default

    def __getattr__(self, name: str) -> Any:
        return getattr(native.import_module("os"), name)


os_without_environment = _Os()


def with_types_unknown(model: Any) -> Any:
    """Loading may cast some weights or all, by the checkpoint and the version."""
    native.convert(model, native.unknown("the weights' types are not read"))
    return model


def without(options: Any, names: str) -> Any:
    dropped = names.split()
    return {name: value for name, value in options.items() if name not in dropped}


# The keywords of `from_pretrained` that say where files are, and how weights are loaded.
HUB_OPTIONS = """
cache_dir force_download local_files_only proxies resume_download revision subfolder token
use_auth_token trust_remote_code code_revision mirror _from_auto _from_pipeline _commit_hash
"""
WEIGHT_OPTIONS = """
adapter_kwargs adapter_name device_map device_mesh disable_mmap distributed_config dtype
from_flax from_tf generation_config ignore_mismatched_sizes key_mapping load_in_4bit
load_in_8bit low_cpu_mem_usage max_memory offload_buffers offload_folder offload_state_dict
output_loading_info quantization_config state_dict torch_dtype tp_plan tp_size
use_flash_attention_2 use_kernels use_safetensors variant weights_only _fast_init
allow_all_kernels kernel_config tqdm_class
"""

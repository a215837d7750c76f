"""`torch.nn.utils`."""

from typing import Any


def _same_module(module: Any, *args: Any, **kwargs: Any) -> Any:
    return module


weight_norm = spectral_norm = orthogonal = remove_weight_norm = remove_spectral_norm = _same_module


def skip_init(module_cls: Any, *args: Any, **kwargs: Any) -> Any:
    return module_cls(*args, **kwargs)

"""`torch.nn.utils.parametrizations`, which add modules that compute a weight at each call."""

from typing import Any

from .containers import ModuleDict, Sequential
from .layers import Identity


def weight_norm(module: Any, name: str = "weight", *args: Any, **kwargs: Any) -> Any:
    if "parametrizations" not in vars(module):
        module.parametrizations = ModuleDict()
    module.parametrizations[name] = computed = Sequential(Identity())

    def compute(owner: Any, inputs: Any) -> None:
        computed(getattr(owner, name))

    module.register_forward_pre_hook(compute)
    return module


spectral_norm = orthogonal = weight_norm

"""`torch.nn.utils.parametrize` and `parametrizations`: modules compute a weight at each use."""

from typing import Any

from ...intrinsics import torch
from .containers import ModuleDict, Sequential
from .layers import Identity


class ParametrizationList(Sequential):
    __lacks__ = "is_tensor ntensors unsafe"
    originals: Any

    @property
    def original(self) -> Any:
        return self.originals[0]

    @original.setter
    def original(self, value: Any) -> None:
        self.originals = (value,)

    def forward(self) -> Any:  # type: ignore[override]
        first, *others = self._items()
        value = first(*self.originals)
        for each in others:
            value = each(value)
        return value

    def right_inverse(self, value: Any) -> None:
        for each in self._items()[::-1]:
            if hasattr(each, "right_inverse"):
                value = each.right_inverse(value)
        self.originals = tuple(value) if isinstance(value, tuple | list) else (value,)


def register_parametrization(
    module: Any, tensor_name: str, parametrization: Any, *, unsafe: bool = False
) -> Any:
    if is_parametrized(module, tensor_name):
        module.parametrizations[tensor_name].append(parametrization)
        return module
    steps = ParametrizationList(parametrization)
    steps.right_inverse(getattr(module, tensor_name))
    if "parametrizations" not in vars(module):
        module.parametrizations = ModuleDict()
    module.parametrizations[tensor_name] = steps

    def get(owner: Any) -> Any:
        if is_parametrized(owner, tensor_name):
            return owner.parametrizations[tensor_name]()
        return vars(owner)[tensor_name]

    def put(owner: Any, value: Any) -> None:
        vars(owner)[tensor_name] = value
        if is_parametrized(owner, tensor_name):
            owner.parametrizations[tensor_name].right_inverse(value)

    cls = type(module)
    module.__class__ = type(cls.__name__, (cls,), {tensor_name: property(get, put)})
    return module


def is_parametrized(module: Any, tensor_name: Any = None) -> Any:
    listed = vars(module).get("parametrizations", ())
    return len(listed) > 0 if tensor_name is None else tensor_name in listed


def remove_parametrizations(module: Any, tensor_name: str, leave_parametrized: bool = True) -> Any:
    steps = module.parametrizations.pop(tensor_name)
    vars(module)[tensor_name] = torch.nn.Parameter(
        steps() if leave_parametrized else steps.original
    )
    return module


def weight_norm(module: Any, name: str = "weight", *args: Any, **kwargs: Any) -> Any:
    if "parametrizations" not in vars(module):
        module.parametrizations = ModuleDict()
    module.parametrizations[name] = computed = ParametrizationList(Identity())
    computed.originals = (getattr(module, name),)

    def compute(owner: Any, inputs: Any) -> None:
        computed()

    module.register_forward_pre_hook(compute)
    return module


spectral_norm = orthogonal = weight_norm

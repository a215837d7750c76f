"""The modules that hold others."""

from typing import Any

from ...intrinsics import native, torch
from .module import Module


class _Listed(Module):
    def _items(self) -> Any:
        return [each for _, each in native.members(self)]

    def _refill(self, modules: Any) -> None:
        for name, _ in native.members(self):
            del vars(self)[name]
        self._added = ()
        self.extend(modules)

    def __len__(self) -> int:
        return len(native.members(self))

    def __iter__(self) -> Any:
        return iter(self._items())

    def __getitem__(self, index: Any) -> Any:
        return self._part(index) if isinstance(index, slice) else self._items()[index]

    def _part(self, index: slice) -> Any:
        return ModuleList(self._items()[index])

    def __setitem__(self, index: int, module: Any) -> None:
        self.add_module(native.members(self)[index][0], module)

    def __delitem__(self, index: Any) -> None:
        items = self._items()
        del items[index]
        self._refill(items)

    def append(self, module: Any) -> Any:
        self.add_module(str(len(native.members(self))), module)
        return self

    def extend(self, modules: Any) -> Any:
        for at, module in enumerate(modules, len(native.members(self))):
            self.add_module(str(at), module)
        return self

    __iadd__ = extend

    def __add__(self, other: Any) -> Any:
        return self[:].extend(other)

    def insert(self, index: int, module: Any) -> Any:
        items = self._items()
        items.insert(index, module)
        self._refill(items)
        return self

    def pop(self, key: Any) -> Any:
        found = self[key]
        del self[key]
        return found


class ModuleList(_Listed):
    def __init__(self, modules: Any = None) -> None:
        if modules is not None:
            self.extend(modules)


def _add_parameter(self: Any, name: str, module: Any) -> None:
    is_plain = native.is_known(module) and type(module) is torch.Tensor
    Module.add_module(self, name, torch.nn.Parameter(module) if is_plain else module)


class ParameterList(ModuleList):
    add_module = _add_parameter


class Sequential(_Listed):
    def __init__(self, *args: Any) -> None:
        is_named = len(args) == 1 and isinstance(args[0], dict)
        if native.is_fixed(is_named) and is_named:
            for name, module in args[0].items():
                self.add_module(name, module)
        else:
            self.extend(args)

    def _part(self, index: slice) -> Any:
        return Sequential(dict(native.members(self)[index]))

    def __mul__(self, times: int) -> Any:
        return Sequential(*self._items() * times)

    def forward(self, input: Any) -> Any:
        for _, module in native.members(self):
            input = module(input)
        return input


class ModuleDict(Module):
    def __init__(self, modules: Any = None) -> None:
        if modules is not None:
            self.update(modules)

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]

    def __setitem__(self, key: str, module: Any) -> None:
        self.add_module(key, module)

    def __delitem__(self, key: str) -> None:
        del vars(self)[key]

    def __len__(self) -> int:
        return len(native.members(self))

    def __iter__(self) -> Any:
        return iter(self._modules.keys())

    def __contains__(self, key: str) -> bool:
        return key in self._modules

    def keys(self) -> Any:
        return self._modules.keys()

    def values(self) -> Any:
        return self._modules.values()

    def items(self) -> Any:
        return native.members(self)

    def pop(self, key: str) -> Any:
        return vars(self).pop(key)

    def clear(self) -> None:
        for key in self.keys():
            del self[key]

    def update(self, modules: Any) -> None:
        self._modules.update(modules)


class ParameterDict(ModuleDict):
    __lacks__ = "copy fromkeys get popitem setdefault"
    add_module = _add_parameter

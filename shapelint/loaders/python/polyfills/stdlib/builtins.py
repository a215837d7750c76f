"""Built-in names that are easier to say in Python."""

from typing import Any


class _ModuleNames:
    """What `globals()` gives."""

    def __init__(self, module: Any) -> None:
        self._module = module

    def __getitem__(self, name: str) -> Any:
        if not hasattr(self._module, name):
            raise KeyError(name)
        return getattr(self._module, name)

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self._module, name, value)

    def __contains__(self, name: str) -> bool:
        return hasattr(self._module, name)

    def get(self, name: str, default: Any = None) -> Any:
        return getattr(self._module, name, default)

    def update(self, names: Any) -> None:
        for name, value in dict(names).items():
            setattr(self._module, name, value)


def exit(code: Any = None) -> None:
    raise SystemExit(code)


quit = exit

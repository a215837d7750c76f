"""Built-in names that are easier to say in Python."""

from typing import Any

from ...intrinsics import native


class _Code:
    """A function's `__code__`."""

    def __init__(self, function: Any) -> None:
        self.co_name = function.__name__
        self.co_argcount, self.co_varnames = native.local_names(function)

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"a function's {name} is not modelled", object)


def __import__(  # noqa: N807
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    if level:
        return native.unknown("a relative __import__ is not followed")
    load = native.import_module("importlib").import_module
    module = load(name)
    return module if fromlist else load(name.partition(".")[0])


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

    def __iter__(self) -> Any:
        return iter(self.keys())

    def keys(self) -> Any:
        return native.module_names(self._module)

    def values(self) -> Any:
        return [getattr(self._module, name) for name in self.keys()]

    def items(self) -> Any:
        return [(name, getattr(self._module, name)) for name in self.keys()]

    def copy(self) -> Any:
        return dict(self.items())

    def setdefault(self, name: str, default: Any = None) -> Any:
        self[name] = self.get(name, default)
        return self[name]

    def get(self, name: str, default: Any = None) -> Any:
        return getattr(self._module, name, default)

    def update(self, names: Any = (), /, **more: Any) -> None:
        for name, value in dict(names, **more).items():
            setattr(self._module, name, value)


def exit(code: Any = None) -> None:
    raise SystemExit(code)


quit = exit

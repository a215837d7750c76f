"""Running a file by its path: `importlib` and `runpy`."""

from typing import Any

from ...intrinsics import native


class SourceFileLoader:
    __lacks__ = "*"

    def __init__(self, fullname: str, path: Any) -> None:
        self.name, self.path = fullname, str(path)

    def exec_module(self, module: Any) -> None:
        exec(native.files.read(self.path), vars(module))

    def load_module(self, name: Any = None) -> Any:
        module = native.files.new_module(self.name, self.path)
        self.exec_module(module)
        return module


class _Spec:
    __lacks__ = "*"

    def __init__(self, name: str, loader: Any) -> None:
        self.name, self.loader, self.origin = name, loader, loader.path


def spec_from_file_location(name: str, location: Any, *, loader: Any = None) -> Any:
    return _Spec(name, loader or SourceFileLoader(name, location))


spec_from_loader = _Spec


def module_from_spec(spec: Any) -> Any:
    return native.files.new_module(spec.name, spec.origin)


def run_path(path_name: Any, init_globals: Any = None, run_name: Any = None) -> Any:
    module = native.files.new_module(run_name or "<run_path>", str(path_name))
    if not native.is_known(module):
        return module
    vars(module).update(init_globals or {})
    SourceFileLoader("", path_name).exec_module(module)
    return vars(module)


def reload(module: Any) -> Any:
    if native.is_known(module) and native.is_known(native.module_names(module)):
        SourceFileLoader("", module.__file__).exec_module(module)
    return module

"""`sys`."""

from typing import Any

from ...intrinsics import native

maxsize = 2**63 - 1


class _Modules:
    def __getitem__(self, name: str) -> Any:
        return native.import_module(name)

    def __setitem__(self, name: str, module: Any) -> None:
        native.system.set_module(name, module)

    def __delitem__(self, name: str) -> None:
        native.system.set_module(name)

    def pop(self, name: str, default: Any = None) -> Any:
        native.system.set_module(name)
        return native.unknown("it is not known which modules have been imported")

    def __contains__(self, name: str) -> Any:
        return native.unknown("it is not known which modules have been imported", bool)

    def get(self, name: str, default: Any = None) -> Any:
        return native.import_module(name)


modules = _Modules()
path = native.system.path()
argv = native.system.arguments()


def exit(code: Any = None) -> None:
    raise SystemExit(code)

"""The built-in `open`."""

from typing import Any

from ...intrinsics import native


class _File:
    def __init__(self, path: Any) -> None:
        self._path = path

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        pass

    def read(self) -> Any:
        return native.files.read(str(self._path))

    def __iter__(self) -> Any:
        return iter(self.readlines())

    def __getattr__(self, name: str) -> Any:
        return native.in_file("files other than settings are not read")


def open(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
    if native.is_known(mode) and set(mode) <= set("rbt"):
        return _File(file)
    native.files.note_written(str(file))
    return native.unknown("files are not written", object)

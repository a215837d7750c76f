"""The built-in `open`."""

from typing import Any

from ...intrinsics import native


class _File:
    def __init__(self, path: Any, is_binary: bool, *options: Any) -> None:
        self._path, self._is_binary, self._options = path, is_binary, options
        self._rest: Any = None  # the lines that are left, once something is read

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        pass

    close = __exit__

    def _unread_path(self) -> Any:
        """For a library that reads from it."""
        is_unread = native.is_known(self._rest) and self._rest is None
        self._rest = native.in_file("a file is read in parts", object)
        return self._path if is_unread else self._rest

    def _whole(self) -> Any:
        if native.files.is_settings(str(self._path)):
            return native.files.read(str(self._path))
        if self._is_binary:
            return native.in_file("the bytes of a file are not read", object)
        return native.stored.text(self._path, *self._options)

    def read(self, size: Any = None) -> Any:
        if size is not None:
            self._unread_path()
            return self._rest
        if native.is_known(self._rest) and self._rest is None:
            self._rest = iter(())
            return self._whole()
        return "".join(self)

    def __iter__(self) -> Any:
        if native.is_known(self._rest) and self._rest is None:
            self._rest = iter(native.stored.lines(self._whole()))
        return self._rest

    def __next__(self) -> Any:
        return next(self.__iter__())

    def readline(self) -> Any:
        return next(self.__iter__(), "")

    def readlines(self) -> Any:
        return list(self.__iter__())

    def __getattr__(self, name: str) -> Any:
        self._rest = native.in_file(f"a file's {name} is not modelled", object)
        return self._rest


def open(
    file: Any,
    mode: str = "r",
    buffering: Any = -1,
    encoding: Any = None,
    errors: Any = None,
    newline: Any = None,
) -> Any:
    if native.is_known(mode) and set(mode) <= set("rbt"):
        return _File(file, "b" in mode, encoding, errors, newline)
    is_text = native.is_known(mode) and "b" not in mode
    native.stored.note_written(file, "text" if is_text else "arrays pickles pictures sounds")
    return native.stored.output()

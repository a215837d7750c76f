"""`pathlib`, as far as it names files."""

import os.path
from typing import Any

from ...intrinsics import native
from .opening import open


class Path:
    __immutable__ = True

    def __init__(self, *parts: Any) -> None:
        self._text = native.system.path_part(os.path.join(*parts or "."), "_text")  # noqa: PTH118 (this is `Path`)

    def __str__(self) -> str:
        return self._text  # type: ignore[no-any-return]

    __fspath__ = as_posix = __str__

    def __truediv__(self, other: Any) -> Any:
        return Path(self, other)

    def __rtruediv__(self, other: Any) -> Any:
        return Path(other, self)

    def joinpath(self, *others: Any) -> Any:
        return Path(self, *others)

    @property
    def parent(self) -> Any:
        return Path(os.path.dirname(self._text))  # noqa: PTH120

    @property
    def parents(self) -> Any:
        parts = self.parts
        if not native.is_known(parts):
            return parts
        last = 0 if self.is_absolute() else -1
        return [Path(*parts[:count]) for count in range(len(parts) - 1, last, -1)]

    def with_name(self, name: str) -> Any:
        return self.parent / name

    def with_suffix(self, suffix: str) -> Any:
        return self.with_name(self.stem + suffix)

    def is_absolute(self) -> Any:
        return self._text.startswith("/")

    def resolve(self, strict: bool = False) -> Any:
        return Path(native.system.absolute(self._text))

    absolute = resolve

    def expanduser(self) -> Any:
        return self

    def exists(self) -> Any:
        return native.files.exists(self._text)

    def is_file(self) -> Any:
        return native.files.is_file(self._text)

    def is_dir(self) -> Any:
        return native.system.is_folder(self._text)

    def open(self, *args: Any, **kwargs: Any) -> Any:
        return open(self._text, *args, **kwargs)

    def read_text(self, *args: Any, **kwargs: Any) -> Any:
        return open(self._text, "r", -1, *args, **kwargs).read()

    def write_text(self, *args: Any, **kwargs: Any) -> None:
        native.stored.note_written(self._text, "text arrays pickles pictures sounds")

    write_bytes = touch = write_text

    def iterdir(self) -> Any:
        return (self / each for each in native.stored.listdir(self._text))

    def glob(self, pattern: Any) -> Any:
        return (Path(each) for each in native.stored.glob(self / pattern, True, True))

    def rglob(self, pattern: Any) -> Any:
        return self.glob(f"**/{pattern}")

    @staticmethod
    def cwd() -> Any:
        return Path().resolve()

    def __getattr__(self, name: str) -> Any:
        if name in ("name", "stem", "suffix", "parts"):
            return native.system.path_part(self._text, name)
        return native.in_file("the file system is not looked at")


PurePath = PosixPath = Path

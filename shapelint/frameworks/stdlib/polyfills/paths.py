"""`pathlib`, as far as it names files."""

import os.path
from typing import Any

from ...intrinsics import native
from .opening import open


class Path:
    __immutable__ = True

    def __init__(self, *parts: Any) -> None:
        self._text = os.path.join(*parts or ".")  # noqa: PTH118 (this is `Path`)

    def __str__(self) -> str:
        return self._text

    __fspath__ = as_posix = __str__

    def __truediv__(self, other: Any) -> Any:
        return Path(self, other)

    def __rtruediv__(self, other: Any) -> Any:
        return Path(other, self)

    def joinpath(self, *others: Any) -> Any:
        return Path(self, *others)

    @property
    def parent(self) -> Any:
        return Path(native.files.split(self._text)[0])

    @property
    def parents(self) -> Any:
        return [self.parent, self.parent.parent, self.parent.parent.parent]

    @property
    def name(self) -> Any:
        return native.files.split(self._text)[1]

    @property
    def suffix(self) -> Any:
        return native.files.splitext(self.name)[1]

    @property
    def stem(self) -> Any:
        return native.files.splitext(self.name)[0]

    def with_name(self, name: str) -> Any:
        return self.parent / name

    def with_suffix(self, suffix: str) -> Any:
        return self.with_name(self.stem + suffix)

    def resolve(self, strict: bool = False) -> Any:
        return self

    absolute = expanduser = resolve

    def exists(self) -> Any:
        return native.files.exists(self._text)

    is_file = exists

    def open(self, *args: Any, **kwargs: Any) -> Any:
        return open(self._text, *args, **kwargs)

    def read_text(self, *args: Any, **kwargs: Any) -> Any:
        return native.files.read(self._text)

    def write_text(self, *args: Any, **kwargs: Any) -> None:
        native.files.note_written(self._text)

    @staticmethod
    def cwd() -> Any:
        return Path()

    def __getattr__(self, name: str) -> Any:
        return native.in_file("the file system is not looked at")


PurePath = PosixPath = Path

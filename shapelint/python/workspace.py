"""What a check, an editor or a trial of a fix hands to one load of source, and gets back."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any


class Cancelled(BaseException):
    """Nobody wants the result any more. No handler of failures may swallow this."""


class Workspace:
    """Text that stands in for files on disk, and a record of what the load saw."""

    def __init__(
        self,
        buffers: Mapping[Path, bytes],
        is_stale: Callable[[], bool] = lambda: False,
        given: Mapping[str, object] | None = None,
    ) -> None:
        self.buffers = buffers  # by `real_path`
        self.is_stale = is_stale
        self.given = given or {}  # the script's options that are not at their defaults, by flag
        self.options: dict[str, object] = {}  # those that it read, with their values
        self.files: dict[Path, None] = {}  # the user's modules and settings that were read
        self.data: set[Path] = set()  # the data files and folders that were looked for
        self.watchers: list[Any] = []  # a `python.watching.Watcher` for each evaluation

    def read(self, file: Path | str) -> bytes:
        """Raises `OSError`."""
        path = real_path(file)
        return self.buffers[path] if path in self.buffers else path.read_bytes()


def real_path(file: Path | str) -> Path:
    """The one name of a file, by whatever link or folder it was reached."""
    return Path(os.path.realpath(file))

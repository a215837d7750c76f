"""The checks that bear on an open file: its own, and those of the scripts that use it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from shapelint.checking.config import find_settings
from shapelint.checking.launches import launched
from shapelint.checking.search import users_of
from shapelint.checking.settings import Settings
from shapelint.checking.targets import Target
from shapelint.editing.project_files import shown_path
from shapelint.errors import ShapelintError
from shapelint.python.workspace import real_path
from shapelint.source import SourceFile


class Root(NamedTuple):
    """Where one check starts."""

    path: Path
    run: str = ""  # the command of a `[[runs]]` entry

    @property
    def name(self) -> str:
        return self.run or shown_path(self.path)


def settings_for(path: Path, python_path: Sequence[str]) -> Settings:
    settings = find_settings(start=path.parent)
    return settings._replace(python_path=(*settings.python_path, *python_path))


def launches_of(path: Path, settings: Settings, data: bytes | None = None) -> list[Target]:
    """A file is open for many reasons, so it is treated as one that a search came upon."""
    return launched(Target(SourceFile(shown_path(path), data), is_optional=True), settings)


def roots_of(path: Path, python_path: Sequence[str]) -> list[Root]:
    """Its own come first."""
    try:
        settings = settings_for(path, python_path)
        targets = [*launches_of(path, settings), *users_of(path, settings)]
    except (ShapelintError, OSError):  # its own check tells why
        return [Root(path)]
    return [*dict.fromkeys(Root(real_path(each.path), each.run) for each in targets)]

"""Paths as patterns see them and as reports write them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_MOST_FOLDERS = 32


class Patterns:
    """Lines in the syntax of .gitignore, about the paths under `root`."""

    def __init__(self, root: Path, lines: Iterable[str]) -> None:
        self.root, self.lines = root, tuple(lines)

    def verdict(self, path: Path, is_folder: bool = False) -> bool | None:
        """True where a line matches, False where a `!` line does, and None where none does."""
        if not self.lines:
            return None
        relative = relative_path(path, self.root)
        if relative == "." or relative.split("/")[0] == ".." or Path(relative).is_absolute():
            return None
        return self._spec.check_file(f"{relative}/" if is_folder else relative).include

    @cached_property
    def _spec(self) -> GitIgnoreSpec:
        from pathspec import GitIgnoreSpec

        def is_valid(line: str) -> bool:
            try:
                GitIgnoreSpec.from_lines([line])
            except (ValueError, re.error):
                return False
            return True

        # As in Git, a malformed line matches nothing.
        return GitIgnoreSpec.from_lines(filter(is_valid, self.lines))


def absolute(path: Path) -> Path:
    """With links among its folders resolved. A linked file keeps its own name and place."""
    if path.name in ("", ".."):
        return Path(os.path.realpath(path))
    return Path(os.path.realpath(path.parent), path.name)  # Path.resolve raises at a loop of links


def relative_path(path: Path, root: Path) -> str:
    """With forward slashes on every system; absolute where it lies on another Windows drive."""
    try:
        return Path(os.path.relpath(absolute(path), root)).as_posix()
    except ValueError:
        return absolute(path).as_posix()


def repository_root(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def in_repository(path: str) -> str:
    """A path as a code host wants it: from the repository's root, or else the working folder."""
    here = Path.cwd()
    return relative_path(Path(path), repository_root(here) or here)


def find_in_repository(recorded: str) -> str | None:
    """The file that a path from another machine stands for: the longest tail of it that exists."""
    here = Path.cwd()
    parts = [part for part in re.split(r"[/\\]", recorded) if part not in ("", ".", "..")]
    if not {"site-packages", "dist-packages"}.isdisjoint(parts):
        return None
    for start in range(max(len(parts) - _MOST_FOLDERS, 0), len(parts)):
        for root in (repository_root(here) or here, here):
            file = f"{root}/{'/'.join(parts[start:])}"
            if os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises at an overlong name)
                return in_repository(file)
    return None

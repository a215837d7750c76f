"""Paths as patterns see them and as reports write them, and replacing the file at one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Patterns:
    """Lines in the syntax of .gitignore, about the paths under `root`."""

    def __init__(self, root: Path, lines: Iterable[str]) -> None:
        self._root, self._lines = root, tuple(lines)

    def verdict(self, path: Path, is_folder: bool = False) -> bool | None:
        """True where a line matches, False where a `!` line does, and None where none does."""
        if not self._lines:
            return None
        relative = relative_path(path, self._root)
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
        return GitIgnoreSpec.from_lines(filter(is_valid, self._lines))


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


def replace_file(path: Path, text: str) -> None:
    """Whole or not at all, and through a link rather than over it. Raises `OSError`."""
    file = Path(os.path.realpath(path))
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        draft.write_bytes(text.encode())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)

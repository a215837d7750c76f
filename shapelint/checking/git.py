"""What Git ignores, and what it tracks all the same."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from .paths import Patterns, repository_root


def inherited_ignores(folder: Path) -> Iterator[Patterns]:
    """From the folders above, as far as the repository's root or else the working folder."""
    root = repository_root(folder) or Path.cwd()
    for parent in folder.parents:
        if parent.is_relative_to(root):
            yield from ignores_in(parent / ".gitignore", parent)
    yield from ignores_in(root / ".git/info/exclude", root)


def ignores_in(file: Path, root: Path) -> Iterator[Patterns]:
    if os.access(file, os.R_OK) and file.is_file():
        lines = file.read_text("utf-8-sig", errors="surrogateescape").splitlines()
        yield Patterns(root.resolve(), lines)


def tracked_but_ignored(folder: Path) -> list[Path]:
    """The files under `folder` that were added by force. None without Git or a repository."""
    import subprocess

    # A repository's own configuration could name a program as its file monitor.
    git = ["git", "-c", "core.fsmonitor=", "-C", str(folder)]
    listing = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]
    try:
        names = subprocess.run([*git, *listing], capture_output=True, check=False).stdout
    except OSError:
        return []
    return [folder / os.fsdecode(name) for name in names.split(b"\0") if name]

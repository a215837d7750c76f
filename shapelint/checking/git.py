"""What Git ignores, what it tracks all the same, and what has changed since its last commit."""

from __future__ import annotations

import os
from collections import Counter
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
    names = _ask(folder, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
    return [folder / os.fsdecode(name) for name in names.split(b"\0") if name]


def changed_lines(file: Path) -> frozenset[int]:
    """Those whose text the file lacks at HEAD. Empty for a file that HEAD lacks."""
    # `git diff` could run a filter that the repository names.
    is_tracked = repository_root(file.absolute().parent) is not None and file.is_file()
    committed = _ask(file.parent, "cat-file", "blob", f"HEAD:./{file.name}") if is_tracked else b""
    old = Counter(each.strip() for each in committed.splitlines())
    new = [each.strip() for each in file.read_bytes().splitlines()] if old else []
    added = Counter(new) - old
    return frozenset(number for number, line in enumerate(new, 1) if line in added)


def _ask(folder: Path, *arguments: str) -> bytes:
    import subprocess

    # A repository's own configuration could name a program as its file monitor.
    git = ["git", "-c", "core.fsmonitor=", "-C", str(folder)]
    try:
        return subprocess.run([*git, *arguments], capture_output=True, check=False).stdout
    except OSError:
        return b""

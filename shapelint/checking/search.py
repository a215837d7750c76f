"""From the paths on the command line to the files that may be models."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from shapelint.errors import explain_os_error
from shapelint.loaders import is_unrelated
from shapelint.loaders.formats import SUFFIXES

from .paths import Patterns, absolute, repository_root

_OTHER_PEOPLES_FOLDERS = frozenset({"__pycache__", "node_modules", "site-packages"})


class Target(NamedTuple):
    path: str
    is_optional: bool = False  # passed over if it turns out to be no model
    error: str | None = None  # why a folder could not be searched


def find_targets(paths: Iterable[str], exclude: Patterns, skip_non_models: bool) -> list[Target]:
    """Each file once: in the order given, and by name within a folder.

    A file named on purpose is always checked. Under `skip_non_models` a tool chose the names,
    so they count as if a search had found them.
    """
    targets: dict[Path, Target] = {}
    for path in paths:
        for target in _targets_at(path, exclude, skip_non_models):
            key = absolute(Path(target.path))
            if key not in targets or not target.is_optional:
                targets[key] = target
    return list(targets.values())


def _targets_at(path: str, exclude: Patterns, skip_non_models: bool) -> list[Target]:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where a parent is unreadable)
        return _search(Path(path), exclude)
    if skip_non_models and (is_unrelated(path) or exclude.verdict(Path(path))):
        return []
    return [Target(path.replace(os.sep, "/"), is_optional=skip_non_models)]


def _search(folder: Path, exclude: Patterns) -> list[Target]:
    # Naming a folder overrules whatever would hide the whole of it.
    def spares_folder(patterns: Patterns) -> bool:
        return not patterns.verdict(folder, is_folder=True)

    excludes = list(filter(spares_folder, [exclude]))
    ignores = list(filter(spares_folder, _inherited_ignores(folder.resolve())))
    found = list(_walk(folder, excludes, ignores))
    saved_model = folder / "saved_model.pb"
    return [Target(saved_model.as_posix())] if not found and saved_model.exists() else found


def _walk(top: Path, excludes: list[Patterns], inherited: list[Patterns]) -> Iterator[Target]:
    pending = [(top, True, inherited)]
    while pending:
        path, is_folder, ignores = pending.pop()
        if not is_folder:
            yield Target(path.as_posix(), is_optional=True)
            continue
        try:
            ignores = [*_ignores_in(path / ".gitignore", path), *ignores]
            pending += [
                (child, child_is_folder, ignores)
                for child, child_is_folder in sorted(_candidates_in(path), reverse=True)
                if not _is_hidden_by(excludes, child, child_is_folder)
                and not _is_hidden_by(ignores, child, child_is_folder)
                and (child_is_folder or not is_unrelated(str(child)))
            ]
        except OSError as error:
            yield Target(path.as_posix(), error=explain_os_error(error))


def _candidates_in(folder: Path) -> Iterator[tuple[Path, bool]]:
    """The files with a model's suffix and the folders worth entering, and which is which."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith(".") or entry.name in _OTHER_PEOPLES_FOLDERS:
                continue
            if entry.is_dir(follow_symlinks=False):
                if not os.path.lexists(folder / entry.name / "pyvenv.cfg"):
                    yield folder / entry.name, True
            elif entry.name.lower().endswith(SUFFIXES):
                yield folder / entry.name, False


def _is_hidden_by(nearest_first: list[Patterns], path: Path, is_folder: bool) -> bool:
    verdicts = (patterns.verdict(path, is_folder) for patterns in nearest_first)
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _inherited_ignores(folder: Path) -> Iterator[Patterns]:
    """From the folders above, as far as the repository's root or else the working folder."""
    root = repository_root(folder) or Path.cwd()
    for parent in folder.parents:
        if parent.is_relative_to(root):
            yield from _ignores_in(parent / ".gitignore", parent)
    yield from _ignores_in(root / ".git/info/exclude", root)


def _ignores_in(file: Path, root: Path) -> Iterator[Patterns]:
    if os.access(file, os.R_OK) and file.is_file():
        lines = file.read_text("utf-8-sig", errors="surrogateescape").splitlines()
        yield Patterns(root.resolve(), lines)

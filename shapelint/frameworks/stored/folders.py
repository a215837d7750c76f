"""Listing folders. A large one has any number of entries."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from shapelint.limits import MAX_LISTED_FILES
from shapelint.python.machine import Machine
from shapelint.python.native import frozen
from shapelint.python.project_machine import ProjectMachine
from shapelint.python.text import written
from shapelint.python.values import Gap, Value
from shapelint.tracing.unknown import Kind, Undecided

from .access import find, give_up, keep_private, reads

_MOST_CLASSES, _MOST_FOLDERS, _MOST_WILDCARDS = 16, 200, 8
_PICTURES = (".jpg", ".jpeg", ".png", ".ppm", ".bmp", ".pgm", ".tif", ".tiff", ".webp")
# A folder of these alone only keeps the place of data that is fetched or made.
_PLACEHOLDERS = (".md", ".py", ".sh", ".dvc", "readme", "readme.txt", "license", "placeholder")


class _Listing(NamedTuple):
    entries: dict[str, bool]  # whether each is a folder, in the order of their names
    is_whole: bool


def _listing(vm: Machine, name: str) -> _Listing:
    assert isinstance(vm, ProjectMachine)
    folder = find(vm, name or ".", os.path.isdir)
    if vm.tracer.files_written & {"*", f"{folder.name}/", f"{PurePosixPath(name).name}/"}:
        give_up(name, "is written to by the script")
    try:
        with os.scandir(folder) as scan:
            found = {each.name: each.is_dir() for each in islice(scan, MAX_LISTED_FILES + 1)}
    except OSError:
        give_up(name, "may not be read")
    vm.spend(len(found) // 4)
    if not vm.project.holds(folder):
        keep_private(vm, " ".join(found))
    return _Listing(dict(sorted(found.items())), len(found) <= MAX_LISTED_FILES)


def _some(vm: Machine, names: list[str], is_whole: bool) -> list[Any]:
    if is_whole and len(names) <= MAX_LISTED_FILES:
        return vm.fresh([*names])
    why = vm.give_up(Kind.FILE, f"a folder has more than {MAX_LISTED_FILES:,} files", of=str)
    return vm.fresh([Gap(why, why.another())])


def _with_data(vm: Machine, name: str) -> _Listing:
    entries, _ = listing = _listing(vm, name)
    is_empty = all(each.startswith(".") or each.lower().endswith(_PLACEHOLDERS) for each in entries)
    if is_empty and "__init__.py" not in entries:  # a package is listed for its modules
        give_up(name, "holds no data")
    return listing


@reads("native.stored.listdir")
def _listdir(vm: Machine, path: Value) -> Value:
    entries, is_whole = _with_data(vm, written(vm, path))
    return _some(vm, list(entries), is_whole)


@reads("native.stored.entries")
def _entries(vm: Machine, path: Value) -> Value:
    """The folders and the files in one, for `os.walk`."""
    entries, is_whole = _with_data(vm, name := written(vm, path))
    if not is_whole or find(vm, name, os.path.isdir).is_symlink():
        give_up(name, "is a link" if is_whole else f"has more than {MAX_LISTED_FILES:,} files")
    folders = [each for each, is_folder in entries.items() if is_folder]
    return _some(vm, folders, True), _some(vm, [k for k in entries if not entries[k]], True)


@reads("native.stored.glob")
def _glob(vm: Machine, pattern: Value, is_recursive: Value, sees_hidden: Value) -> Value:
    text = written(vm, pattern)
    is_recursive, sees_hidden = frozen(vm, (is_recursive, sees_hidden))
    parts = text.split("/")
    if text.count("*") > _MOST_WILDCARDS or parts[-1] in ("", "**") or "" in parts[1:]:
        raise Undecided("this pattern of files is not modelled")
    first = next((at for at, each in enumerate(parts) if set(each) & set("*?[")), len(parts) - 1)
    listings: dict[str, _Listing] = {}

    def matches(folder: str, part: str, *rest: str) -> Iterator[str]:
        if folder not in listings:
            if len(listings) >= _MOST_FOLDERS:
                give_up(text, f"spans more than {_MOST_FOLDERS} folders")
            listings[folder] = _listing(vm, folder)
        if is_deep := part == "**" and is_recursive:
            yield from matches(folder, *rest)
        vm.spend(len(listings[folder].entries) // 4)
        for name, is_folder in listings[folder].entries.items():
            is_seen = sees_hidden or part.startswith(".") or not name.startswith(".")
            if is_seen and fnmatchcase(name, part):
                path = posixpath.join(folder, name)
                if not rest:
                    yield path
                elif is_folder:
                    yield from matches(path, part, *rest) if is_deep else matches(path, *rest)

    found = list(matches("/".join(parts[:first]), *parts[first:]))
    is_whole = all(each.is_whole for each in listings.values())
    if is_whole and not found:
        give_up(text, "matches no file here")
    return _some(vm, found, is_whole)


@reads("native.stored.picture_folder")
def _picture_folder(vm: Machine, root: Value) -> Any:
    """Its classes, its first pictures, and their count if it is known."""
    entries, is_whole = _listing(vm, name := written(vm, root))
    classes = [each for each, is_folder in entries.items() if is_folder]
    if not classes or not is_whole:
        give_up(name, "has too many entries" if classes else "has no folders of classes")
    files: list[list[str]] = []
    for each in classes[:_MOST_CLASSES]:
        inner, is_listed = _listing(vm, folder := str(PurePosixPath(name, each)))
        files.append([f"{folder}/{file}" for file in inner if file.lower().endswith(_PICTURES)])
        if not files[-1] and not any(inner.values()):
            give_up(folder, "holds no pictures")
        if not is_listed or any(inner.values()):
            is_whole = False
            break
    # Past a folder that was not seen whole, it is not known which picture comes next.
    ordered = [file for each in (files if is_whole else files[:-1]) for file in each]
    count = len(ordered) if is_whole and len(files) == len(classes) else None
    return [*classes], (*ordered[:MAX_LISTED_FILES],), count

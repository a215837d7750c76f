"""Which source files reach a framework, and which depend on a file that has changed.

Both are told from the text of the import statements, since most of a repository's files are of no
concern and must cost next to nothing. A wrong yes only costs time.
"""

from __future__ import annotations

import os.path
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from shapelint.limits import SETTINGS_SUFFIXES

from .paths import repository_root

_FRAMEWORK = re.compile(
    rb"torch|keras|tensorflow|lightning|timm|transformers|diffusers|monai|einops"
)
# A notebook holds its lines as JSON strings.
_IMPORT = re.compile(
    rb"(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(?:\(([^)]*)\)|((?:[\w., \t*]|\\\r?\n)+))"
)
_MOST_BYTES = 128 << 20


class Imports:
    """The import graph of a project's own files, read as far as it is asked about."""

    def __init__(self, python_path: Iterable[str] = ()) -> None:
        self._roots = [os.path.abspath(each) for each in python_path]  # noqa: PTH100
        self._texts: dict[str, bytes] = {}
        self._targets: dict[str, tuple[bool, list[str]]] = {}
        self._listings: dict[str, frozenset[str]] = {}
        self._folders: dict[str, list[str]] = {}
        self._harmless: set[str] = set()

    def reaches_framework(self, path: str) -> bool:
        seen = set()
        for file in self._closure(path, self._harmless):
            if self._imports_of(file)[0]:
                return True
            seen.add(file)
        self._harmless |= seen
        return False

    def depends_on(self, path: str, changed: Iterable[str]) -> bool:
        """Whether it imports one of these files, or its code names one that holds settings."""
        files = set(map(os.path.abspath, changed))
        stems = [Path(each).stem.encode() for each in files if each.endswith(SETTINGS_SUFFIXES)]
        return any(
            file in files or any(stem in self._text(file) for stem in stems)
            for file in self._closure(path, set())
        )

    def _closure(self, path: str, skipped: set[str]) -> Iterator[str]:
        pending = [os.path.abspath(path)]  # noqa: PTH100 (much quicker than `Path`)
        seen = set(pending)
        while pending:
            yield (file := pending.pop())
            new = [
                each
                for each in self._imports_of(file)[1]
                if each not in seen and each not in skipped
            ]
            seen.update(new)
            pending += new

    def _text(self, file: str) -> bytes:
        if file not in self._texts:
            try:
                is_plain = os.path.isfile(file)  # noqa: PTH113 (opening a pipe would wait)
                with open(file if is_plain else os.devnull, "rb") as opened:  # noqa: PTH123
                    self._texts[file] = opened.read(_MOST_BYTES)
            except OSError:
                self._texts[file] = b""
        return self._texts[file]

    def _imports_of(self, file: str) -> tuple[bool, list[str]]:
        """Whether it imports a framework, and the project's files that it imports."""
        if file not in self._targets:
            folder, is_framework, found = file.rpartition(os.sep)[0], False, []
            for source, bracketed, listed in _IMPORT.findall(self._text(file)):
                is_framework = is_framework or bool(_FRAMEWORK.search(source or listed))
                level = len(source) - len(source.lstrip(b"."))
                bases = (
                    [os.path.normpath(folder + f"{os.sep}.." * (level - 1))]
                    if level
                    else self._search_path(folder)
                )
                for name in re.findall(rb"[\w.]+", bracketed or listed) or [b""]:
                    parts = [each.decode() for each in (source + b"." + name).split(b".") if each]
                    found += [
                        each for base in bases for each in self._files(base, parts, bool(level))
                    ]
            self._targets[file] = is_framework, list(dict.fromkeys(found))
        return self._targets[file]

    def _files(self, folder: str, parts: list[str], is_package: bool) -> Iterator[str]:
        for part in [*parts, ""]:
            names = self._listing(folder)
            if is_package and "__init__.py" in names:
                yield f"{folder}{os.sep}__init__.py"
            if f"{part}.py" in names:
                yield f"{folder}{os.sep}{part}.py"
            if part not in names:
                return
            folder, is_package = f"{folder}{os.sep}{part}", True

    def _listing(self, folder: str) -> frozenset[str]:
        if folder not in self._listings:
            try:
                self._listings[folder] = frozenset(os.listdir(folder))  # noqa: PTH208
            except OSError:
                self._listings[folder] = frozenset()
        return self._listings[folder]

    def _search_path(self, folder: str) -> list[str]:
        if folder not in self._folders:
            top = Path(folder)
            while "__init__.py" in self._listing(str(top)) and top != top.parent:
                top = top.parent
            root = repository_root(Path(folder)) or Path.cwd()
            own = map(str, (folder, top, root, root / "src"))
            self._folders[folder] = list(dict.fromkeys([*own, *self._roots]))
        return self._folders[folder]

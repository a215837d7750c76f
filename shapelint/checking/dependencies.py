"""Which source files reach a framework, and which depend on a file that has changed.

Both are told from the text of the import statements, since most of a repository's files are of no
concern and must cost next to nothing. A wrong yes only costs time. For the 580 files of networkx,
this takes 0.1 s of processor time, where `ast.parse` alone takes 1.6 s.
"""

from __future__ import annotations

import os.path
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from stat import S_ISREG

from shapelint.limits import SETTINGS_SUFFIXES, STORED_SUFFIXES

from .paths import repository_root

_FRAMEWORK = re.compile(
    rb"torch|keras|tensorflow|lightning|timm|transformers|diffusers|monai|einops|\bjax|flax|paddle"
    rb"|mxnet|onnxruntime|tflite|litert"
)
# A notebook holds its lines as JSON strings, so a statement need not open a line. A pattern that
# opens with a fixed word is found many times sooner, so `from` is looked for afterwards.
_IMPORT = re.compile(rb"import[ \t]++(?!import\b)(\([^)]*\)|(?:[\w., \t*]++|\\\r?\n)+)")
_FROM = re.compile(rb"from[ \t]+([\w.]+)[ \t]+\Z")
_NAME = re.compile(rb"[\w.]+")
_LONGEST_FROM = 512
_MOST_BYTES = 128 << 20


def _names_of(file: str) -> list[str]:
    """How code can name a file that it does not import. One file of settings includes others."""
    path = Path(file)
    if not file.endswith((*SETTINGS_SUFFIXES, *STORED_SUFFIXES)):
        return [path.name]
    root = repository_root(path.parent) or Path.cwd()
    folders = [each.name for each in path.parents if root in each.parents]
    own = path.stem if file.endswith(SETTINGS_SUFFIXES) else path.name
    return [own, *(name + quote for name in folders for quote in "'\"")]


class Imports:
    """The import graph of a project's own files, read as far as it is asked about."""

    def __init__(self, python_path: Iterable[str] = ()) -> None:
        self._roots = [os.path.abspath(each) for each in python_path]  # noqa: PTH100
        self._texts: dict[str, bytes] = {}
        self._targets: dict[str, tuple[bool, list[str]]] = {}
        self._statements: dict[tuple[str, bytes, bytes], tuple[bool, list[str]]] = {}
        self._listings: dict[str, frozenset[str]] = {}
        self._folders: dict[str, list[str]] = {}
        self._harmless: set[str] = set()

    def reaches_framework(self, path: str) -> bool:
        if os.path.abspath(path) in self._harmless:  # noqa: PTH100
            return False
        seen = set()
        for file in self._closure(path, self._harmless):
            if self._imports_of(file)[0]:
                return True
            seen.add(file)
        self._harmless |= seen
        return False

    def depends_on(self, path: str, changed: Iterable[str]) -> bool:
        """Whether it imports one of these files, or its code names one, or a folder of settings."""
        files = set(map(os.path.abspath, changed))
        stems = [word.encode() for each in files for word in _names_of(each)]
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
                status = os.stat(file)  # noqa: PTH116
                # Opening a pipe would wait.
                with open(file if S_ISREG(status.st_mode) else os.devnull, "rb", 0) as opened:  # noqa: PTH123
                    data = opened.read(min(status.st_size, _MOST_BYTES))
                self._texts[file] = data.replace(b"\0", b"")  # which leaves the ASCII of UTF-16
            except (OSError, ValueError):
                self._texts[file] = b""
        return self._texts[file]

    def _imports_of(self, file: str) -> tuple[bool, list[str]]:
        """Whether it imports a framework, and the project's files that it imports."""
        if file not in self._targets:
            folder, text = file.rpartition(os.sep)[0], self._text(file)
            is_framework, found, end = False, [], 0
            for match in _IMPORT.finditer(text):
                start = match.start()
                source = _FROM.search(text, max(end, start - _LONGEST_FROM), start)
                key, end = (folder, source[1] if source else b"", match[1]), match.end()
                if key not in self._statements:
                    self._statements[key] = self._resolved(*key)
                is_framework |= self._statements[key][0]
                found += self._statements[key][1]
            self._targets[file] = is_framework, list(dict.fromkeys(found))
        return self._targets[file]

    def _resolved(self, folder: str, source: bytes, names: bytes) -> tuple[bool, list[str]]:
        """The same for one statement, `from SOURCE import NAMES`, of a file in `folder`."""
        level = len(source) - len(source.lstrip(b"."))
        if level:
            bases = [os.path.normpath(folder + f"{os.sep}.." * (level - 1))]
        else:
            bases = self._search_path(folder)
        found: list[str] = []
        for name in _NAME.findall(names) or [b""]:
            parts = (source + b" " + name).decode().replace(".", " ").split()
            for base in bases:
                if level or (parts and self._has(base, parts[0])):
                    found += self._files(base, parts, bool(level))
        return bool(_FRAMEWORK.search(source or names)), found

    def _has(self, folder: str, module: str) -> bool:
        names = self._listing(folder)
        return module in names or f"{module}.py" in names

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

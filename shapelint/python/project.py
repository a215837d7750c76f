"""Where a file's imports are looked up, and which of the files found are the user's own."""

from __future__ import annotations

import io
import os
import tokenize
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from shapelint.launch import Launch

from .boundary import project_root
from .code import Code, Owner
from .discretion import Discretion
from .environments import surroundings_of
from .workspace import Workspace, real_path

MAX_MODULE_BYTES = 8 << 20


class Found(NamedTuple):
    file: Path | None  # None for a package without an `__init__.py`
    folders: tuple[str, ...]  # empty unless it is a package


class Project:
    def __init__(
        self,
        path: str,
        python_path: Sequence[str],
        workspace: Workspace | None = None,
        launch: Launch | None = None,
    ) -> None:
        self.workspace = workspace
        self.settings: dict[str, str] = {}  # the text of each such file that was read
        self.launch = launch or Launch()
        self.file = Path(os.path.abspath(path))  # noqa: PTH100 (links stay as the user named them)
        folder = self.file.parent
        self.root = project_root(self.file)
        around = surroundings_of(self.root)
        self.discretion = Discretion(around.root)
        self._editables = around.editables
        top, self.package = folder, ""
        while (top / "__init__.py").is_file() and top != top.parent:
            top, self.package = top.parent, f"{top.name}.{self.package}".rstrip(".")
        given = [Path(each).absolute() for each in python_path]
        added = [*around.folders, *around.editables.values()]
        added += [
            each.with_name(f"{each.name}.py") for each in around.editables.values() if each.name
        ]
        # A folder above the project, such as its workspace's root, must not make a library of it.
        added = [each for each in added if not self.root.is_relative_to(each)]
        self.libraries = [
            *around.sites,
            *(e for e in (*given, *added) if e not in around.sites and not self._holds_own_code(e)),
        ]
        own = [folder, top, self.root, self.root / "src"]
        if self.package:  # a module beside it must not hide a library of the same name
            own = own[1:]
        self.folders = tuple(map(str, dict.fromkeys([*own, *given, *around.folders])))
        self._usual = self.folders
        self.last_resort = (str(folder),) if self.package else ()

    def _holds_own_code(self, folder: Path) -> bool:
        is_inside = folder.is_relative_to(self.root) and "site-packages" not in folder.parts
        return is_inside and not any(folder.glob("*.dist-info"))

    def find(self, name: str) -> Found | None:
        """A top-level module. An editable install may give it another name than its folder's."""
        found = find_module(name, self.folders)
        if not (found and found.file) and (path := self._editables.get(name)):
            found = find_module(path.name, [str(path.parent)]) or found
        return found or find_module(name, self.last_resort)

    def search_also(self, first: Sequence[str], last: Sequence[str]) -> None:
        """The script has put these folders before its own in `sys.path`, and after it."""
        own = [] if self.package else [str(self.file.parent)]
        self.folders = tuple(dict.fromkeys([*first, *own, *last, *self._usual]))

    def read_as_library(self, folder: Path) -> None:
        self.libraries.append(folder)
        self.folders = self._usual = (str(folder), *self.folders)
        self.package = ""

    def owner(self, file: Path) -> Owner:
        is_library = any(file.is_relative_to(each) for each in self.libraries)
        return Owner.LIBRARY if is_library and file != self.file else Owner.USER

    def holds(self, file: Path) -> bool:
        return file.resolve().is_relative_to(self.root.resolve())

    def read(self, file: Path) -> str:
        """A file of settings, from its buffer if it has one. Raises `OSError` or `UnicodeError`."""
        if self.workspace is not None:
            self.workspace.files[real_path(file)] = None
        data = file.read_bytes() if self.workspace is None else self.workspace.read(file)
        self.discretion.note(str(file), text := data.decode("utf-8-sig"))
        self.settings[_shown(file, Owner.USER)] = text
        return text

    def code(self, file: Path) -> Code:
        """Raises as `read_code` does."""
        try:
            code = self._code(file)
        except (SyntaxError, UnicodeError):
            self.discretion.note(str(file), "")  # the error may quote it
            raise
        self.discretion.note(code.path, code.text, code.owner is Owner.LIBRARY)
        return code

    def _code(self, file: Path) -> Code:
        owner = self.owner(file)
        if self.workspace is not None and owner is Owner.USER:
            self.workspace.files[path := real_path(file)] = None
            if path in self.workspace.buffers:
                return Code(_shown(file, owner), decoded(self.workspace.buffers[path]), owner)
        return read_code(file, owner)


def find_module(name: str, folders: Sequence[str]) -> Found | None:
    """As Python's path finder does it, for the last part of a dotted name."""
    portions = []
    for folder in folders:
        base = Path(folder, name)
        if (base / "__init__.py").is_file():
            return Found(base / "__init__.py", (str(base),))
        if (file := Path(folder, f"{name}.py")).is_file():
            return Found(file, ())
        if base.is_dir():
            portions.append(str(base))
    return Found(None, tuple(portions)) if portions else None


def decoded(data: bytes) -> str:
    """As Python reads source. Raises `SyntaxError` or `UnicodeError`."""
    encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
    return io.TextIOWrapper(io.BytesIO(data), encoding).read()


def read_code(file: Path, owner: Owner) -> Code:
    """Raises `OSError`, `SyntaxError` or `UnicodeError`. A file is parsed once while unchanged."""
    status = file.stat()
    if status.st_size > MAX_MODULE_BYTES:
        raise OSError(f"it has more than {MAX_MODULE_BYTES >> 20} MiB")
    return _read(
        file, _shown(file, owner), owner, status.st_mtime_ns, status.st_size, status.st_ino
    )


def _shown(file: Path, owner: Owner) -> str:
    is_near = owner is Owner.USER and file.is_relative_to(Path.cwd())
    return (file.relative_to(Path.cwd()) if is_near else file).as_posix()


@lru_cache(600)
def _read(file: Path, shown: str, owner: Owner, *_version: int) -> Code:
    return Code(shown, decoded(file.read_bytes()), owner)

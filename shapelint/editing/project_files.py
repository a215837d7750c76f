"""The files of the project that an edit may bear on, and which of them may be edited."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from shapelint.checking.dependencies import Imports
from shapelint.checking.launches import launched
from shapelint.checking.paths import repository_root
from shapelint.checking.search import candidates_under
from shapelint.checking.settings import Settings
from shapelint.checking.targets import Target, is_source
from shapelint.errors import ShapelintError
from shapelint.limits import SETTINGS_SUFFIXES
from shapelint.loaders.python.notebook import read_notebook
from shapelint.python.boundary import root_of
from shapelint.python.code import Code, Owner
from shapelint.python.project import Project, decoded
from shapelint.python.workspace import real_path
from shapelint.source import SourceFile

from .proposals import Refusal
from .syntax import Tree
from .trial import Buffers

# The functions that import by a name or a path, which no import statement shows.
IMPORTS_BY_NAME = (
    *("import_module", "__import__", "run_path", "run_module", "spec_from_file_location"),
    *("SourceFileLoader", "load_source", "instantiate"),
)
_IMPORTS_BY_NAME = re.compile(rf"\b(?:{'|'.join(IMPORTS_BY_NAME)})\(".encode())
_MOST_BYTES = 1 << 20  # of a file that is searched for a word


class ProjectFiles:
    """Excluded and ignored files count too, since an edit breaks them all the same."""

    def __init__(self, root: Path, settings: Settings) -> None:
        files = [*map(str, candidates_under(root, with_scripts=True))]
        self._paths = [*filter(is_source, files)]
        self._settings = [each for each in files if each.endswith(SETTINGS_SUFFIXES)]
        self._imports, self._configuration = Imports(settings.python_path), settings
        self._trees: dict[tuple[Path, bytes | None], Tree | None] = {}

    def dependents(self, files: Iterable[Path]) -> list[Path]:
        """Those that are among `files`, or by their imports may depend on one."""
        names = [*map(str, files)]
        found = [each for each in self._paths if self._imports.depends_on(each, names)]
        return [*map(Path, dict.fromkeys([*found, *self._dynamic]))]

    @cached_property
    def _dynamic(self) -> list[str]:
        return [each for each in self._paths if _IMPORTS_BY_NAME.search(_head(each))]

    def settings_naming(self, module: str, name: str) -> Iterator[Path]:
        """The files of settings that give the dotted name of a class, as Hydra's do."""
        pattern = re.compile(rf"(?<!\w){re.escape(module)}[.:]{re.escape(name)}(?!\w)".encode())
        return (real_path(each) for each in self._settings if pattern.search(_head(each)))

    def with_models(self, files: Iterable[Path]) -> list[Target]:
        found = (each for each in files if self._imports.reaches_framework(str(each)))
        targets = (Target(SourceFile(shown_path(each)), is_optional=True) for each in found)
        # A run's arguments may name any file, so every run counts.
        runs = [each.target for each in self._configuration.runs]
        return [e for target in (*targets, *runs) for e in launched(target, self._configuration)]

    def trees(self, files: Iterable[Path], buffers: Buffers) -> Iterator[Tree]:
        """Raises `Refusal` if one does not parse."""
        for path in dict.fromkeys(map(real_path, files)):
            key = path, buffers.get(path)
            if key not in self._trees:
                self._trees[key] = None
                with suppress(ShapelintError, OSError, SyntaxError, UnicodeError):
                    self._trees[key] = _parsed(SourceFile(shown_path(path), key[1]))
            if (tree := self._trees[key]) is None:
                raise Refusal(f"{shown_path(path)} may depend on it, and cannot be read")
            yield tree


def _head(path: str) -> bytes:
    with suppress(OSError):
        if Path(path).is_file():  # opening a pipe would wait
            with Path(path).open("rb") as file:
                return file.read(_MOST_BYTES)
    return b""


def _parsed(file: SourceFile) -> Tree:
    if file.path.lower().endswith(".ipynb"):
        return Tree(read_notebook(file.path, file.read()))
    return Tree(Code(file.path, decoded(file.read()), Owner.USER))


def refuse_foreign(file: Path, project: Project, settings: Settings) -> None:
    """Raises `Refusal` unless the file is the project's to change."""
    name = shown_path(file)
    is_library = project.owner(file) is not Owner.USER or "site-packages" in file.parts
    if not project.holds(file) or is_library:
        raise Refusal(f"{name} is outside the project")
    if nested := _nested_repository(file, project):
        raise Refusal(f"{name} is in another repository; run --fix from {shown_path(nested)}")
    if file != real_path(project.file) and settings.exclude.verdict(file):
        raise Refusal(f"{name} is excluded")
    if not file.exists():  # an editor has yet to save it
        return
    if not (os.access(file, os.W_OK) and file.stat().st_mode & 0o222):
        raise Refusal(f"{name} is read-only")
    if file.stat().st_nlink > 1:
        raise Refusal(f"{name} has another hard link, which may be outside the project")


def _nested_repository(file: Path, project: Project) -> Path | None:
    """A submodule or a clone that lies inside the checked file's project, or the working one."""
    own, homes = repository_root(file.parent), filter(None, [project.root, root_of(Path.cwd())])
    is_nested = own and any(real_path(each) in own.parents for each in homes)
    return own if is_nested else None


def shown_path(file: Path) -> str:
    here = real_path(Path.cwd())
    return (file.relative_to(here) if file.is_relative_to(here) else file).as_posix()

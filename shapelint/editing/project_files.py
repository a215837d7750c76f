"""The files of the project that an edit may bear on, and which of them may be edited."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from shapelint.checking.dependencies import Imports
from shapelint.checking.paths import repository_root
from shapelint.checking.search import candidates_under
from shapelint.checking.settings import Settings
from shapelint.checking.targets import Target, is_source
from shapelint.errors import ShapelintError
from shapelint.loaders.python.notebook import read_notebook
from shapelint.python.boundary import root_of
from shapelint.python.code import Code, Owner
from shapelint.python.project import Project, decoded
from shapelint.python.workspace import real_path
from shapelint.source import SourceFile

from .proposals import Refusal
from .syntax import Tree
from .trial import Buffers


class ProjectFiles:
    """Excluded and ignored files count too, since an edit breaks them all the same."""

    def __init__(self, root: Path, settings: Settings) -> None:
        self._paths = [each for each in map(str, candidates_under(root)) if is_source(each)]
        self._imports = Imports(settings.python_path)
        self._trees: dict[tuple[Path, bytes | None], Tree | None] = {}

    def dependents(self, files: Iterable[Path]) -> list[Path]:
        """Those that are among `files`, or by their imports seem to depend on one."""
        names = [str(each) for each in files]
        return [Path(each) for each in self._paths if self._imports.depends_on(each, names)]

    def with_models(self, files: Iterable[Path]) -> list[Target]:
        found = (each for each in files if self._imports.reaches_framework(str(each)))
        return [Target(SourceFile(shown_path(each)), is_optional=True) for each in found]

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

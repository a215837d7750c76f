"""From the paths on the command line to the files that may be models."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from shapelint.errors import LoadError, NotAModel, UsageError, explain_os_error
from shapelint.limits import SETTINGS_SUFFIXES, STORED_SUFFIXES
from shapelint.loaders import is_unrelated, load_models, suffixes
from shapelint.source import SourceFile

from .dependencies import Imports
from .git import ignores_in, inherited_ignores, tracked_but_ignored
from .launches import Asked, launched
from .paths import Patterns, absolute
from .results import Skipped
from .settings import Settings
from .targets import Target, is_source

_OTHER_PEOPLES_FOLDERS = frozenset({"__pycache__", "node_modules", "site-packages"})
_SHARED_SUFFIXES = (".json", ".yaml", ".yml")  # of models, and of much else

_OPENED = (*SETTINGS_SUFFIXES, *STORED_SUFFIXES)
# A script may also train at its top level, in a loop or by `fit`.
_SCRIPT = re.compile(rb"(?m)__main__|\.parse_args\(|^(for|while|with) |^\w[^\n#(]*\.fit\w*\(")
_MOST_USERS = 3


def find_targets(
    arguments: Iterable[str],
    settings: Settings,
    model: str | None = None,
    skip_non_models: bool = False,
    respects_gitignore: bool = True,
    asked: Asked = Asked(),  # noqa: B008 (immutable)
) -> tuple[list[Target], Skipped]:
    """Each file once, or once for each run: in the order given, and by name within a folder.

    A file named on purpose is always checked. Under `skip_non_models` a tool chose the names,
    so they count as if a search had found them, and so does the source that depends on them.
    """
    imports, exclude = Imports(settings.python_path), settings.exclude
    runs = [each.target for each in settings.runs]
    changed: list[str] = []
    found: list[Target] = []
    ignored: list[Path] = []
    excluded: list[Path] = []
    for target in (Target.parse(argument, model) for argument in arguments):
        # Path.is_dir raises where a parent is unreadable.
        if os.path.isdir(target.path):  # noqa: PTH112
            path = Path(target.path)
            if target.model:
                raise UsageError(f"{path} is a folder; a model is chosen within one file")
            search = _Search(path, exclude, respects_gitignore, imports)
            found += search.targets
            found += (r for r in runs if absolute(Path(r.path)).is_relative_to(absolute(path)))
            ignored += search.ignored
            excluded += search.excluded
        elif target.model or not skip_non_models:
            found.append(target)
        else:
            changed.append(target.path)
            if _may_be_model(target.path, imports) and not exclude.verdict(Path(target.path)):
                found.append(target._replace(is_optional=True))
    found += _dependents(changed, exclude, respects_gitignore, imports)
    found += (each for each in runs if _is_reached(each, changed, imports))
    targets: dict[tuple[Path, str | None, str], Target] = {}
    for target in (each for file in found for each in launched(file, settings, asked)):
        key = absolute(Path(target.path)), target.model, target.run
        if key not in targets or not target.is_optional:
            targets[key] = target

    def left_out(paths: list[Path]) -> list[str]:
        taken = {path for path, _, _ in targets}
        kept = (path for path in paths if absolute(path) not in taken)
        return list(dict.fromkeys(path.as_posix() + "/" * path.is_dir() for path in kept))

    return list(targets.values()), Skipped(left_out(ignored), left_out(excluded))


def users_of(file: Path, settings: Settings) -> list[Target]:
    """The runs that may read a file. Where there are none, a few of the scripts that may."""
    from shapelint.python.boundary import project_root  # which a saved model's check need not load

    imports, changed = Imports(settings.python_path), [str(file)]
    runs = [each.target for each in settings.runs if _is_reached(each.target, changed, imports)]
    if runs or (root := project_root(file)) == Path.home():
        return runs
    sources = _Search(root, settings.exclude, True, imports, is_for_source=True).targets
    paths = [Path(e.path) for e in sources if not e.error and imports.depends_on(e.path, changed)]
    paths = [each for each in paths if each != file and is_script(each)]
    paths.sort(key=lambda each: ("train" not in each.stem, len(each.parts)))
    return [run for each in paths[:_MOST_USERS] for run in launched(_found(each), settings)]


def is_script(file: Path) -> bool:
    return bool(_SCRIPT.search(file.read_bytes()))


def _may_be_model(path: str, imports: Imports) -> bool:
    if is_source(path):
        return imports.reaches_framework(path)
    return not path.endswith(".toml") and not is_unrelated(path)


def _dependents(
    changed: list[str], exclude: Patterns, respects_gitignore: bool, imports: Imports
) -> list[Target]:
    """The models that a commit may have broken without touching them."""
    causes = [each for each in changed if each.endswith((".py", *_OPENED))]
    if any(map(_is_configuration, causes)):
        return _Search(Path(), exclude, respects_gitignore, imports).targets
    if not causes:
        return []
    sources = _Search(Path(), exclude, respects_gitignore, imports, is_for_source=True).targets
    return [each for each in sources if not each.error and imports.depends_on(each.path, causes)]


def _is_reached(run: Target, changed: list[str], imports: Imports) -> bool:
    causes = [each for each in changed if each.endswith((".py", ".ipynb", *_OPENED))]
    is_named = any(Path(each).stem in run.run for each in causes)
    return is_named or any(map(_is_configuration, causes)) or imports.depends_on(run.path, causes)


def _is_configuration(path: str) -> bool:
    if not path.endswith(".toml"):
        return False
    file = Path(path)
    return file.name == "shapelint.toml" or (
        file.name == "pyproject.toml" and file.is_file() and b"tool.shapelint" in file.read_bytes()
    )


def matches_a_file(patterns: Patterns) -> bool:
    return any(map(patterns.verdict, candidates_under(patterns.root)))


def candidates_under(folder: Path, with_scripts: bool = False) -> Iterator[Path]:
    """Every file that may be a model, ignored or not. A script may have no suffix."""
    pending = [folder]
    while pending:
        try:
            for name, is_folder in _candidates_in(pending.pop(), with_scripts):
                if is_folder:
                    pending.append(Path(name))
                else:
                    yield Path(name)
        except OSError:
            continue


class _Search:
    """One named folder: its `targets`, and the files and folders `ignored` or `excluded`."""

    def __init__(
        self,
        folder: Path,
        exclude: Patterns,
        respects_gitignore: bool,
        imports: Imports,
        is_for_source: bool = False,
    ) -> None:
        self._imports, self._is_for_source = imports, is_for_source

        # Naming a folder overrules whatever would hide the whole of it.
        def spares_folder(patterns: Patterns) -> bool:
            return not patterns.verdict(folder, is_folder=True)

        self._excludes = list(filter(spares_folder, [exclude]))
        self.ignored: list[Path] = []
        self.excluded: list[Path] = []
        ignores = list(filter(spares_folder, inherited_ignores(folder.resolve())))
        self.targets = list(self._walk(folder, True, ignores if respects_gitignore else None))
        if self.ignored and not is_for_source:
            self.targets += map(_found, filter(self._is_wanted, self._tracked(folder)))
            if folder.resolve() != Path.cwd() and not any(map(_is_saved_model, self.targets)):
                self._take_ignored_models()
            self.targets.sort(key=lambda target: Path(target.path))

    def _tracked(self, folder: Path) -> Iterator[Path]:
        """As in Git, a tracked file is never ignored."""
        ignored = set(self.ignored)
        for path in tracked_but_ignored(folder):
            parts = path.relative_to(folder).parts
            if not ignored.isdisjoint([path, *path.parents]) and all(map(_is_ours, parts)):
                yield path

    def _is_wanted(self, file: Path) -> bool:
        is_candidate = file.name.lower().endswith(suffixes()) and os.path.lexists(file)
        is_excluded = _is_hidden_by(self._excludes, file, is_folder=False)
        return is_candidate and not is_excluded and _may_be_model(str(file), self._imports)

    def _take_ignored_models(self) -> None:
        """Most repositories ignore their exports, and whoever names that folder means them."""
        ignored, self.ignored = self.ignored, []
        for target in (each for path in ignored for each in self._walk(path, path.is_dir(), None)):
            if target.is_source:
                self.ignored.append(Path(target.path))
            else:
                self.targets.append(target)

    def _walk(
        self, top: Path, is_folder: bool, inherited: list[Patterns] | None
    ) -> Iterator[Target]:
        """`inherited` holds the .gitignore files above `top`; with None, none counts."""
        pending = [(top, is_folder, inherited)]
        while pending:
            path, is_folder, ignores = pending.pop()
            if not is_folder:
                yield _found(path)
                continue
            try:
                if ignores is not None:
                    ignores = [*ignores_in(path / ".gitignore", path), *ignores]
                children = [
                    (Path(name), is_inner_folder, ignores)
                    for name, is_inner_folder in sorted(_candidates_in(path))
                    if self._admits(name, is_inner_folder, ignores or [])
                ]
                pending += reversed(children)
            except OSError as error:
                yield Target(SourceFile(path.as_posix()), error=explain_os_error(error))

    def _admits(self, name: str, is_folder: bool, ignores: list[Patterns]) -> bool:
        if not is_folder and self._is_for_source and not is_source(name):
            return False
        if not is_folder and not _may_be_model(name, self._imports):
            return False
        path = Path(name)  # only now, since making one costs as much as reading a file
        for patterns, skipped in ((self._excludes, self.excluded), (ignores, self.ignored)):
            if _is_hidden_by(patterns, path, is_folder):
                skipped.append(path)
                return False
        return True


def _found(path: Path) -> Target:
    return Target(SourceFile(path.as_posix()), is_optional=True)


def _is_saved_model(target: Target) -> bool:
    try:
        if target.path.lower().endswith(_SHARED_SUFFIXES):
            return bool(load_models(target.file))
    except LoadError as error:
        return not isinstance(error, NotAModel)
    return not is_source(target.path)


def _is_ours(name: str) -> bool:
    return not name.startswith(".") and name not in _OTHER_PEOPLES_FOLDERS


def _candidates_in(folder: Path, with_scripts: bool = False) -> Iterator[tuple[str, bool]]:
    """The files with a model's suffix and the folders worth entering, and which is which."""
    known = suffixes()
    with os.scandir(folder) as entries:
        for entry in (each for each in entries if _is_ours(each.name)):
            if entry.is_dir(follow_symlinks=False):
                if not os.path.lexists(folder / entry.name / "pyvenv.cfg"):
                    yield entry.path, True
            elif entry.name.lower().endswith(known) or (with_scripts and "." not in entry.name):
                yield entry.path, False


def _is_hidden_by(nearest_first: list[Patterns], path: Path, is_folder: bool) -> bool:
    verdicts = (patterns.verdict(path, is_folder) for patterns in nearest_first)
    return next((verdict for verdict in verdicts if verdict is not None), False)

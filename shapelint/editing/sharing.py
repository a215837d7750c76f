"""Who else depends on a file, or on a constant in it."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from shapelint.checking.dependencies import Imports
from shapelint.checking.paths import relative_path
from shapelint.checking.search import find_targets
from shapelint.checking.settings import Settings
from shapelint.checking.targets import Target
from shapelint.loaders.python.evaluator.code import Code
from shapelint.loaders.workspace import real_path

from .python_values import key_of
from .trial import Checked


class Sources:
    """The Python files and notebooks of a project that reach a framework."""

    def __init__(self, root: Path, settings: Settings) -> None:
        folder, path = relative_path(root, Path.cwd()), settings.python_path
        targets, _ = find_targets([folder], settings.exclude, python_path=path)
        self._targets = [each for each in targets if each.is_source and not each.error]
        self._imports = Imports(path)

    def may_read(self, files: Iterable[Path]) -> list[Target]:
        """Those that are among `files`, or by their imports seem to depend on one."""
        paths = [str(each) for each in files]
        return [each for each in self._targets if self._imports.depends_on(each.path, paths)]


def unchecked_use(names: frozenset[str], traces: Sequence[Checked]) -> str | None:
    """Tells of a function that reads one of these names, and that no trace has run."""
    watchers = [watcher for each in traces for watcher in each.workspace.watchers]
    codes = {seen.frame.code for watcher in watchers for seen in watcher.sightings}
    ran = {node for watcher in watchers for node in watcher.vm.running}
    functions = [(code, each) for code in codes for each in _functions(code)]
    checked = {(real_path(code.path), each.lineno) for code, each in functions if each in ran}
    for code, function in sorted(functions, key=lambda each: (each[0].path, each[1].lineno)):
        if (real_path(code.path), function.lineno) not in checked:
            own = {each.arg for each in ast.walk(function) if isinstance(each, ast.arg)}
            for node in ast.walk(function):
                name = key_of(node)
                if name in names and not (isinstance(node, ast.Name) and name in own):
                    return f"{function.name} in {code.path} uses {name} too, and was not checked"
    return None


def _functions(code: Code) -> Iterator[ast.FunctionDef]:
    nodes = (node for statement in code.body for node in ast.walk(statement))
    return (each for each in nodes if isinstance(each, ast.FunctionDef))

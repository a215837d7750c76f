"""Who else depends on a file, or on a constant in it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from shapelint.checking.paths import Patterns, relative_path
from shapelint.checking.search import find_targets
from shapelint.checking.targets import Target
from shapelint.loaders.python.evaluator.code import Code
from shapelint.loaders.workspace import real_path

from .python_values import key_of
from .trial import Checked


class Sources:
    """The Python files and notebooks of a project."""

    def __init__(self, root: Path, exclude: Patterns) -> None:
        targets, _ = find_targets([relative_path(root, Path.cwd())], exclude, None, False, True)
        self._texts: dict[Target, bytes] = {}
        for target in (each for each in targets if each.is_source and not each.error):
            with suppress(OSError):
                self._texts[target] = target.file.read()

    def may_read(self, file: Path) -> list[Target]:
        """Those that name `file` in an import or a path, and those that name them in turn."""
        found: dict[Target, None] = {}
        pending = [file]
        while pending:
            pattern = _mention(pending.pop())
            for target, text in self._texts.items():
                if target not in found and pattern.search(text):
                    found[target] = None
                    pending += [real_path(target.path)] * target.path.endswith(".py")
        return list(found)


def _mention(file: Path) -> re.Pattern[bytes]:
    name = re.escape((file.parent.name if file.stem == "__init__" else file.stem).encode())
    lead = rb"\b(?:import|from) (?:[^\n]*|[^\n]*\([^)]*)" if file.suffix == ".py" else b""
    return re.compile(lead + rb"\b" + name + rb"\b")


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

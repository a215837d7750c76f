"""What a launch gives a script, and the script may change: its folder and where it imports from."""

from __future__ import annotations

import ast
import os
from pathlib import Path

from shapelint.tracing.unknown import Kind, Undecided

from .machine import CallSite, Machine
from .project import Project
from .values import Found, Instance, Keywords, Thrown, Value

ARGUMENTS = "sys.argv"
_LONGEST_PATH = 1024
_STEPS_PER_LOOK, _STEPS_PER_FOLDER = 100, 10
_GUARD_STEPS = 150  # from reading a setting to giving up for want of it


class Process:
    def __init__(self, vm: Machine, project: Project) -> None:
        self._vm, self._project, self.launch = vm, project, project.launch
        folder = None if self.launch.folder is None else str(self.launch.folder.absolute())
        self.state: Keywords = {"folder": folder}  # a dict, for branches to take back
        self._home = str(project.file.parent)
        given = self.launch.environment.get("PYTHONPATH", "").split(os.pathsep)
        self.path: list[Value] = [self._home, *filter(None, given)]
        self._followed = [self._home]
        self.modules: dict[str, Found] = {}  # `sys.modules`
        self.sources: dict[str, Path] = {}  # Python files that the script has read, by their text
        self.has_unread_imports = False  # which may define flags
        self.needed: frozenset[str] = frozenset()  # left out of the launch, and so unknown
        self.missed: str | None = None  # for want of which the script has stopped
        self._last_left_out = "", 0

    def look_at(self, path: str) -> None:
        """Pay for asking the file system about a path of the source's. Raises `Undecided`."""
        if len(path) > _LONGEST_PATH:
            raise Undecided(
                f"a path of more than {_LONGEST_PATH:,} characters is past the budget",
                kind=Kind.BUDGET,
            )
        self._vm.spend(_STEPS_PER_LOOK + _STEPS_PER_FOLDER * path.count("/"))

    def places(self, path: str) -> list[Path]:
        """What a path of the source's may mean. Raises `Undecided`."""
        self.look_at(path)
        folder = self._home if Path(path).is_absolute() else self.state["folder"]
        if "\0" in path or not (folder is None or type(folder) is str):
            raise Undecided("the working folder is not known", kind=Kind.FILE)
        folders = [self._home, str(self._project.root)] if folder is None else [folder]
        return list(dict.fromkeys(Path(os.path.normpath(Path(each, path))) for each in folders))

    def folders(self, path: str) -> list[Path]:
        """Those of `places` that are folders of the project."""
        holds = self._project.holds
        return [each for each in self.places(path) if os.path.isdir(each) and holds(each)]  # noqa: PTH112 (never raises)

    def follow(self, path: Value) -> bool:
        """Look for modules where `sys.path` now says. False if that is as it was."""
        listed = path if type(path) is list else []
        self._vm.spend(len(listed) // 4)
        entries = [each for each in listed if type(each) is str]
        if not entries or entries == self._followed:
            return False
        self._followed = entries
        at = entries.index(self._home) if self._home in entries else len(entries)
        self._project.search_also(self._found(entries[:at]), self._found(entries[at + 1 :]))
        return True

    def _found(self, entries: list[str]) -> list[str]:
        found: list[Path] = []
        for each in entries:
            try:
                found += self.folders(each)
            except Undecided:
                continue
        return list(map(str, found))

    def is_needed(self, name: str) -> bool:
        """The script asks for what the launch leaves out. Whether it cannot do without."""
        self._last_left_out = name, self._vm.steps
        return name in self.needed

    def note_end(self, place: CallSite | None) -> None:
        """The script raises or exits here, perhaps to say that the launch leaves something out."""
        test = _guard_of(place)
        name, steps = self._last_left_out
        if test and "argv" in test and not self.launch.arguments:
            self.missed = ARGUMENTS
        elif test and name and self._vm.steps - steps < _GUARD_STEPS:
            self.missed = name

    def refusal(self, thrown: Thrown) -> str | None:
        """What the script's parser says, if it exits because of the launch's arguments."""
        words = thrown.value.attributes.get("refusal") if type(thrown.value) is Instance else None
        return words if type(words) is str and self.launch.arguments else None


def _guard_of(place: CallSite | None) -> str | None:
    """The test of the `assert` at a place, or of the innermost `if` around it."""
    if place is None or place.frame is None or place.node is None:
        return None
    line, body = place.node.lineno, place.frame.code.body
    guards = [
        node
        for statement in body
        if statement.lineno <= line <= (statement.end_lineno or 0)
        for node in ast.walk(statement)
        if isinstance(node, ast.If | ast.Assert) and node.lineno <= line <= (node.end_lineno or 0)
    ]
    test = ast.unparse(guards[-1].test) if guards else None
    return None if test is None or "__name__" in test else test

"""The machine as the natives that read a project's files see it."""

from __future__ import annotations

from shapelint.tracing.unknown import Kind, Undecided

from .interpreter import Interpreter
from .project import Project

_LONGEST_PATH = 1024
_STEPS_PER_LOOK, _STEPS_PER_FOLDER = 100, 10


class ProjectMachine(Interpreter):
    project: Project

    def look_at(self, path: str) -> None:
        """Pay for asking the file system about a path of the source's. Raises `Undecided`."""
        if len(path) > _LONGEST_PATH:
            raise Undecided(
                f"a path of more than {_LONGEST_PATH:,} characters is past the budget",
                kind=Kind.BUDGET,
            )
        self.spend(_STEPS_PER_LOOK + _STEPS_PER_FOLDER * path.count("/"))

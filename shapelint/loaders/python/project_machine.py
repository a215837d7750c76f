"""The machine as the natives that read a project's files see it."""

from __future__ import annotations

from .evaluator.interpreter import Interpreter
from .project import Project


class ProjectMachine(Interpreter):
    project: Project

"""The machine as the natives that read a project's files see it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, BinaryIO

from .code import Code
from .interpreter import Interpreter
from .machine import Machine
from .process import Process
from .project import Project


class ProjectMachine(Interpreter):
    project: Project
    read_model: Callable[[BinaryIO, bool], Any]  # the graphs of a stored model, which may be text

    @cached_property
    def process(self) -> Process:
        return Process(self, self.project)

    def code_of(self, text: str) -> Code:
        """The text of a file of the project keeps its lines."""
        file = self.process.sources.get(text)
        return super().code_of(text) if file is None else self.project.code(file)


def process_of(vm: Machine) -> Process:
    assert isinstance(vm, ProjectMachine)
    return vm.process

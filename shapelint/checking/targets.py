"""A file to check, and which of its models."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple

from shapelint.errors import UsageError
from shapelint.loaders.detection import is_source
from shapelint.source import SourceFile

if TYPE_CHECKING:
    from shapelint.launch import Launch
    from shapelint.python.workspace import Workspace

__all__ = ["Target", "is_source"]


class Target(NamedTuple):
    file: SourceFile
    model: str | None = None  # the text of `--model`
    is_optional: bool = False  # a search found it, so it is passed over if it is no model
    error: str | None = None  # why a folder could not be searched
    workspace: Workspace | None = None  # the buffers that stand in for what it imports
    launch: Launch | None = None  # how a script is started; None for one that a search found
    run: str = ""  # the command of the `[[runs]]` entry that it stands for

    @classmethod
    def parse(cls, argument: str, model: str | None = None) -> Target:
        """`FILE` or `FILE::EXPR`. A file whose own name holds `::` is taken as it is."""
        path, separator, expression = argument.partition("::")
        if not separator or os.path.lexists(argument):
            path = argument
        elif model is not None:
            raise UsageError(f"{argument} names its model, so leave out --model")
        else:
            model = expression
        if model is not None and not model.strip():
            raise UsageError(f"{path}: the model's name is empty; write one, as in {path}::Net")
        return cls(SourceFile(path.replace(os.sep, "/")), model and model.strip())

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def is_source(self) -> bool:
        return is_source(self.path)

"""One evaluation of a file, with everything that it imports."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import BinaryIO

from shapelint.frameworks.arrays import unknown_data
from shapelint.frameworks.importer import Importer
from shapelint.frameworks.keras.catalog import ROOTS as KERAS_ROOTS
from shapelint.frameworks.libraries.jaxtyping import check_claims
from shapelint.frameworks.origins import called_at
from shapelint.graph import Framework, Graph, Origin, Sources
from shapelint.python.machine import CallSite
from shapelint.python.native import NATIVES
from shapelint.python.project import Project
from shapelint.python.project_machine import ProjectMachine
from shapelint.python.values import (
    SHAPE_ERROR,
    Class,
    Found,
    Frame,
    Instance,
    Keywords,
    Module,
    Value,
)
from shapelint.source import SourceFile, Span
from shapelint.tracing.operation import Record, Site
from shapelint.tracing.tracer import Tracer
from shapelint.tracing.unknown import Cause, Unknown

from ..detection import identify
from ..registry import LoadOptions
from .clues import Clues
from .shape_comments import with_declared_shape
from .watching import Watcher


def _read_model(file: BinaryIO, is_text: bool) -> list[Graph]:
    source = SourceFile(file.name)
    formats = (each for each in identify(source, True) if (each.text_limit is not None) == is_text)
    return next(formats).load(source, LoadOptions())


class Session(ProjectMachine):
    """It is the tracer's `Evaluator` too."""

    claims_marker, comment_marker = "jaxtyping", "shapelint:"

    def __init__(
        self, project: Project, same_shape: Sequence[str] = (), ranks: Mapping[object, int] = {}
    ) -> None:
        super().__init__()
        self.project, self.discretion = project, project.discretion
        self.tracer = Tracer(self, same_shape, ranks)
        self.read_model = _read_model
        self.importer = Importer(self, project)
        self.records_of: dict[Graph, Sequence[Record]] = {}  # of each call of a model by itself
        self.free_inputs: dict[int, Cause] = {}  # by the id of each record that follows from one
        self.handled: dict[Span, CallSite] = {}  # the calls whose failure may be caught
        self.array_classes: dict[str, Class] = {}
        workspace = project.workspace
        self.watch = Watcher(self, workspace) if workspace else None

    def import_module(self, name: str) -> Found:
        if name.partition(".")[0] in KERAS_ROOTS:
            from shapelint.frameworks.keras.imports import keras_module

            return keras_module(self, self.importer, self.project, name)
        return self.importer.get(name)

    def builtin(self, name: str) -> Found:
        module = self.importer.get("builtins")
        assert type(module) is Module
        return self.global_name(module, name)

    def array_class(self, kind: str) -> Class:
        if kind not in self.array_classes:
            import_module(f"shapelint.frameworks.{kind.partition('.')[0]}.natives")
            made = self.call(NATIVES[f"class {kind}"], [], {})
            assert type(made) is Class
            self.array_classes[kind] = made
        return self.array_classes[kind]

    def site(self, function: str, place: CallSite | Site | None) -> Site:
        if isinstance(place, Site):  # of a node that is added again
            return place
        if self.handlers and self.is_caught(SHAPE_ERROR):
            frame, node = here = self.place()[:2]
            if frame and node:
                self.handled.setdefault(frame.code.span(node), CallSite(*here))
        scopes = self.tracer.scopes
        root, path, layer = scopes[-1][1:4] if scopes else ("", "", None)
        holder = scopes[0].holder if scopes else ""
        if layer is not None and place is None and function not in ("guard", "if"):
            return Site(root, path or layer.type, called_at(self.place(), layer), holder)
        framework = (
            Framework.TENSORFLOW if self.tracer.kind.startswith("tensorflow") else Framework.PYTORCH
        )
        origin = called_at(place or self.place(), Origin(framework, function))
        return Site(root, f"{path}.{function}" if path else function, origin, holder)

    def sources(self, names: Mapping[str, str]) -> Sources:
        return Clues(self.history, self.project, self.tracer, names)

    def variable(self) -> str:
        frame, node = self.place()[:2]
        before = frame.code.lines[node.lineno - 1][: node.col_offset] if frame and node else ""
        target = re.fullmatch(r"\s*(\w+)\s*=\s*", before)
        return target[1] if target else ""

    def is_certain(self) -> bool:
        return not self.open_conditions and not (self.handlers and self.is_caught(SHAPE_ERROR))

    def path_depth(self) -> int:
        return 0 if self.handlers and self.is_caught(SHAPE_ERROR) else self.open_conditions

    def is_in_model(self) -> bool:
        frame = self.frame
        while frame is not None and not self.tracer.scopes:
            is_method = frame.function is not None and frame.function.owner
            first = frame.arguments[0] if is_method and frame.arguments else None
            if type(first) is Instance and any(
                "__is_layer__" in c.attributes for c in first.cls.mro
            ):
                return True
            if frame.position is not None:
                return True
            frame = frame.caller
        return frame is not None

    def returned(self, frame: Frame, arguments: Keywords, result: Value) -> None:
        assert frame.function is not None
        if isinstance(node := frame.function.node, ast.FunctionDef):
            check_claims(self, node, frame, arguments, result)

    def declared(self, target: ast.expr, frame: Frame, value: Value) -> Value:
        return with_declared_shape(self, target, frame, value)

    def attribute_of_data(self, value: Unknown, name: str) -> Value:
        return unknown_data.attribute_of_data(value, name)

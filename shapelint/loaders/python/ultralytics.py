"""An Ultralytics model file, built by the library's own parser. See docs/libraries.md."""

from __future__ import annotations

from pathlib import Path

from shapelint.errors import LoadError
from shapelint.frameworks.arrays.modules import is_module
from shapelint.frameworks.libraries.model_rows import ModelFile
from shapelint.frameworks.stand_in import polyfill_name
from shapelint.frameworks.torch.modules import descendants
from shapelint.graph import Graph
from shapelint.python.code import Owner
from shapelint.python.imports import member
from shapelint.python.project import Project
from shapelint.python.values import Instance, Value
from shapelint.source import SourceFile, decode
from shapelint.tracing.extraction import extract
from shapelint.tracing.unknown import Unknown

from ..registry import LoadOptions
from .models import room_to_work
from .program import Program
from .session import Session

_SIZE = 256  # at which the library's own build finds the strides
_NOT_FOUND = (
    "an Ultralytics model file is built by the source of the ultralytics package, which was not "
    "found; install it, or name the folder that holds it with --python-path"
)


def load(source: SourceFile, options: LoadOptions) -> list[Graph]:
    file = ModelFile(source.path, decode(source.read()), Owner.USER)
    if not file.rows:
        raise LoadError("the backbone and the head have no rows")
    project = Project(source.path, options.python_path, options.workspace)
    builder = _builder(project)
    if builder is None and options.is_named:
        raise LoadError(_NOT_FOUND)
    with room_to_work():
        program = Program(Session(project, options.same_shape), file)
        return [_graph(program, file, builder or "by_package", options)]


def _builder(project: Project) -> str | None:
    """The project's own copy of the parser is a library here, so that findings lie at the rows."""
    for folder in (each for each in project.file.parents if each.is_relative_to(project.root)):
        for builder, parser in (
            ("by_repository", "models/yolo.py"),
            ("by_package", "ultralytics/nn/tasks.py"),
        ):
            if Path(folder, parser).is_file():
                project.read_as_library(folder)
                return builder
    found = project.find("ultralytics")
    return "by_package" if found and found.file else None


def _graph(program: Program, file: ModelFile, builder: str, options: LoadOptions) -> Graph:
    """Of a call at the input that is asked for, unless only the build fails."""
    vm, tracer = program.vm, program.vm.tracer
    build = member(vm, polyfill_name("libraries.model_files"), builder)
    model = program.attempt(lambda: vm.call(build, [str(vm.project.file)], {}), file.rows[0])
    if not is_module(model):
        is_lost = type(model) is Unknown and not tracer.has_error
        return extract(tracer, 0, "", [tracer.array(model).name] if is_lost else [])
    failed = extract(tracer, 0, "") if tracer.has_error else None
    mark, spec = tracer.begin_model(), options.input_spec
    for cause in tracer.unknowns.causes[:1]:  # a width that is a symbol would pass for checked
        if cause.remedy and options.is_named:
            raise LoadError(f"its widths are not known, since {cause.reason}; {cause.remedy}")
        tracer.lost(cause)
    if not spec.inputs:
        spec = spec._replace(inputs={None: (1, _channels(model), _SIZE, _SIZE)})
    graph = program.call(model, program.feed(model, spec), "", mark)
    return graph if tracer.has_error else failed or graph


def _channels(model: Instance) -> int:
    """The file may state them, under a key that differs by version and task."""
    sizes: list[Value] = [each.attributes.get("in_channels") for _, each in descendants(model)]
    return next((each for each in sizes if type(each) is int), 3)

"""The natives that the summaries of libraries need."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from shapelint.frameworks.stored.hub import NoConfig, read_config
from shapelint.python.costs import weigh
from shapelint.python.imports import unlikeness
from shapelint.python.iteration import all_items, stream
from shapelint.python.lazy_modules import Binder
from shapelint.python.machine import Machine
from shapelint.python.native import frozen, native
from shapelint.python.project_machine import ProjectMachine
from shapelint.python.text import written
from shapelint.python.values import Keywords, Module, Value
from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import Kind, OpenShape, Undecided, Unknown


@native("plumbing.modules_with")
def _modules_with(vm: Machine, package: str, text: Value, name: Value) -> Value:
    """The modules of a package whose source has `text`. The likeliest to define `name` lead."""
    text, name = frozen(vm, (text, name))

    def found() -> Iterator[Module]:
        parent = vm.import_module(package)
        folders = parent.folders if type(parent) is Module else ()
        stems = [each.stem for folder in folders for each in Path(folder).glob("*.py")]
        for stem in sorted(stems, key=lambda stem: (unlikeness(stem, name), stem)):
            module = vm.import_module(f"{package}.{stem}") if stem != "__init__" else None
            if type(module) is Module and module.code is not None and text in module.code.text:
                yield module

    return stream(vm, found())


@native("plumbing.run_calls")
def _run_calls(vm: Machine, module: Module, function: str, text: str = "") -> None:
    """Run the statements of a lazily bound module that only call `function`, and have `text`."""
    if isinstance(module.binder, Binder):
        module.binder.run_calls_of(function, text)


@native("plumbing.hub_config")
def _hub_config(
    vm: ProjectMachine, name: Value, options: Keywords, file: Value = "config.json"
) -> Value:
    """The settings of a pretrained model, for the keywords that `from_pretrained` was given."""
    name, file = frozen(vm, (written(vm, name), file))
    where = {
        key: written(vm, options[key])
        for key in ("subfolder", "revision", "cache_dir")
        if options.get(key) is not None
    }
    project = vm.project
    folders = [project.file.parent, project.root, Path.cwd()]

    def note(path: str, text: str) -> None:
        project.discretion.note(path, text)
        vm.copies(len(text))

    vm.process.look_at("/".join([name, file, *where.values()]))
    try:
        config = read_config(name, file, folders, os.environ, note, **where)
    except NoConfig as error:
        unknown = vm.give_up(Kind.NOT_MODELLED, error.args[0], error.args[1], object)
        unknown.is_harmless = True
        return unknown
    weigh(vm, config)
    return config


@native("plumbing.model_file")
def _model_file(vm: ProjectMachine, name: Value, package: Value = None) -> Value:
    """An Ultralytics model file of the project's, or one that the `package` ships. Else None."""
    from shapelint.frameworks.settings.files import located

    from .model_rows import settings_of

    project, path = vm.project, written(vm, name)
    file = project.file if Path(path).absolute() == project.file else located(vm, path)
    if file is None and type(package) is Module:
        folders = (Path(each, "cfg", "models") for each in package.folders)
        shipped = (each for folder in folders for each in folder.glob("*/*.yaml"))
        file = next((each for each in shipped if each.name == path), None)
    if file is None:
        return None
    try:
        code = project.code(file)
    except (OSError, SyntaxError, UnicodeError):
        raise Undecided(f"{file.name} cannot be read", kind=Kind.FILE) from None
    return settings_of(vm, code.path, code.text, code.owner)


@native("plumbing.tagged")
def _tagged(vm: Machine, table: dict[Value, Value], name: str) -> Value:
    """The entries under `name` or `name.TAG`. As a polyfill it takes long on hundreds."""
    keys = frozen(vm, all_items(vm, table))
    return vm.fresh({key: table[key] for key in keys if key.partition(".")[0] == name})


@native("plumbing.count")
def _count(vm: Machine, label: str, of: Value = None) -> Value:
    """A size that varies with the data, as a batch does. Those `of` one tensor are one symbol."""
    unknowns = vm.tracer.unknowns
    if type(of) is not Array:
        return unknowns.symbol(label, 1)
    if (label, of.name) not in unknowns.counts:
        unknowns.counts[label, of.name] = unknowns.symbol(label, 1)
    return unknowns.counts[label, of.name]


@native("plumbing.note_count")
def _note_count(vm: Machine, label: str, of: Value, size: Value) -> None:
    """What `count` gives for this tensor from now on."""
    if type(of) is Array and isinstance(size, int | Dim):
        vm.tracer.unknowns.counts[label, of.name] = size


@native("plumbing.of_rank")
def _of_rank(vm: Machine, value: Unknown, ranks: tuple[int, ...], kind: str) -> Value:
    """A tensor of the class `kind`. The likeliest rank leads, and an error must hold for each."""
    array = vm.tracer.with_rank(value, ranks)
    array.kind = kind
    return array


@native("plumbing.as_lists")
def _as_lists(vm: Machine, tensor: Array) -> Value:
    """Nested lists, of which a tensor of the same shape can be made again."""
    shape = OpenShape() if tensor.sizes is None else OpenShape(tuple(tensor.shape), is_closed=True)
    return vm.give_up(Kind.VARIES, "it is data").derived(object, shape)

"""Which models a file holds, and at which input each is checked."""

from __future__ import annotations

import ast
import gc
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from shapelint.errors import UsageError
from shapelint.frameworks.arrays.modules import is_module
from shapelint.frameworks.models import Models
from shapelint.frameworks.torch.modules import descendants
from shapelint.graph import Graph
from shapelint.inference import analyze
from shapelint.input_spec import InputSpec
from shapelint.python.attributes import lookup
from shapelint.python.calls import signature_of
from shapelint.python.code import Code
from shapelint.python.machine import MAX_STEPS
from shapelint.python.project import Project
from shapelint.python.values import Class, Function, Instance, Keywords, Value, gap_in
from shapelint.tracing.extraction import extract
from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Kind, Unknown

from . import keras_models
from .declarations import declared_inputs
from .free_input import at_free_input
from .program import MAIN, Program
from .session import Session

if TYPE_CHECKING:
    from ..registry import LoadOptions

_EXPECTS_FAILURE = re.compile(r"\braises\(|assertRaises|xfail|expectedFailure")
_HOST_FRAMES = 20_000  # the evaluator takes a dozen for each call of the source's


def models_of(code: Code, options: LoadOptions) -> list[Graph]:
    """Raises `UsageError` where `--model` or `--input` does not fit the file."""
    project = Project(code.path, options.python_path, options.workspace)
    project.discretion.allow(" ".join([options.model or "", *map(str, options.input_spec.inputs)]))
    with _room_to_work():
        try:
            return _models(Program(Session(project, options.same_shape), code), options)
        except UsageError as error:
            if project.discretion.is_needed:  # it may list the names of models or of their inputs
                raise UsageError(project.discretion.shown(str(error), has_sizes=True)) from None
            raise


def _models(program: Program, options: LoadOptions) -> list[Graph]:
    code = program.code
    spec, expression = options.input_spec, options.model
    is_chosen = bool(spec.inputs) or expression not in (None, MAIN)
    # What the script does with other inputs is not asked about. But Keras checks a model
    # while the script builds it.
    is_doubted = is_chosen and not keras_models.mentions_keras(code)
    program.vm.open_conditions += is_doubted
    program.run(is_main=not is_chosen or expression is None or not _defines(code, expression))
    program.vm.open_conditions -= is_doubted
    program.has_failed = program.vm.tracer.has_error
    if is_chosen:
        return [_chosen(program, expression or _outermost(program), spec)]
    script = extract(program.vm.tracer, 0, MAIN)
    others = [] if expression == MAIN else _unreached(program, spec)
    return [*([script] if script.nodes else []), *others]


@contextmanager
def _room_to_work() -> Iterator[None]:
    """Syntax trees are many small objects that all stay, so collecting only costs time."""
    limit, is_collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(limit, _HOST_FRAMES))
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        if is_collecting:
            gc.enable()


def _defines(code: Code, expression: str) -> bool:
    """Whether the expression needs nothing of what the script does when it is run."""
    main = [
        each
        for each in code.body
        if isinstance(each, ast.If) and "__main__" in ast.unparse(each.test)
    ]
    bound = {
        n.id
        for each in main
        for n in ast.walk(each)
        if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    }
    words = "".join(c if c.isalnum() or c == "_" else " " for c in expression).split()
    return bound.isdisjoint(words)


def _chosen(program: Program, expression: str, spec: InputSpec) -> Graph:
    vm = program.vm
    vm.step_limit = vm.steps + MAX_STEPS
    mark = vm.tracer.begin_model()
    model = program.build(expression)
    if keras_models.graph_of(model) is not None:
        return _functional(program, model, expression, spec, mark)
    if not spec.inputs and type(model) is Instance and model.cls.node and model.cls.code:
        spec = spec._replace(inputs=declared_inputs(model.cls.code, model.cls.node))
    is_free = not spec.inputs and type(model) is not Unknown and not vm.tracer.has_error
    if is_free and (graph := at_free_input(program, model, expression)) is not None:
        return graph
    return program.call(model, program.feed(model, spec), expression, mark)


def _functional(program: Program, model: Value, name: str, spec: InputSpec, mark: int) -> Graph:
    """A Keras model that has its inputs: as it was built if that fails, and else as it runs."""
    tracer = program.vm.tracer
    _, results = keras_models.graph_of(model) or ([], [])
    outputs = [each.name for each in results if type(each) is Array]
    built = extract(tracer, mark, name, outputs)
    if tracer.has_error or (program.has_failed and analyze(built).failures):
        return built
    mark = tracer.begin_model()
    return program.call(model, program.feed(model, spec), name, mark)


def _outermost(program: Program) -> str:
    """The one model that no other of the file's holds. Raises `UsageError`."""
    made = {
        n: v for n, v in program.module.variables.items() if is_module(v) and _is_model(program, v)
    }
    inner = {id(each) for model in made.values() for _, each in descendants(model)[1:]}
    for model in filter(keras_models.is_model, made.values()):
        inner.update(map(id, keras_models.inner_layers(program.vm, model)))
    names = list({id(v): n for n, v in made.items() if id(v) not in inner}.values())
    if not names:
        classes = program.model_classes()
        used = {
            n.id
            for c in classes.values()
            if c.node
            for n in ast.walk(c.node)
            if isinstance(n, ast.Name) and n.id != c.name
        }
        names = [name for name in classes if name not in used]
        names = [name for name in names if _has_defaults(program, classes[name])] or names
    if keras_models.mentions_keras(program.code) and not made:
        whole = [n for n in names if keras_models.is_model(Instance(classes[n]))]
        names = [*whole, *keras_models.builders(program.code)] or names
    if len(names) == 1:
        return _as_made(program, made.get(names[0])) or names[0]
    listing = (
        f"the file has several models: {', '.join(names)}"
        if names
        else "the file defines no model class"
    )
    raise UsageError(f"{listing}; name the one that --input is for with --model")


def _as_made(program: Program, model: Instance | None) -> str | None:
    """The call that made `model`, if code that we cannot see has had hold of it since."""
    if model is None or gap_in(model.attributes) is None:
        return None
    frame, node = model.made_in or (None, None)
    if frame is program.frame and isinstance(node, ast.Call):
        return ast.unparse(node)
    is_own = model.cls.name in program.model_classes()
    return model.cls.name if is_own and _has_defaults(program, model.cls) else None


def _is_model(program: Program, module: Instance) -> bool:
    """A loss is a module too."""
    if keras_models.is_layer(module):
        return keras_models.is_model(module)
    return module.cls.code is program.code or len(descendants(module)) > 1


def _has_defaults(program: Program, cls: Class) -> bool:
    init = lookup(program.vm, cls.mro, "__init__")
    return type(init) is Function and all(
        name in init.defaults for name in signature_of(init).names[1:]
    )


def _unreached(program: Program, spec: InputSpec) -> Iterator[Graph]:
    """The classes that the script did not call with a tensor of known rank, outermost first."""
    vm = program.vm
    # Tests keep broken models on purpose, and a patch may mend a class.
    is_spared = vm.tracer.is_patched or _EXPECTS_FAILURE.search(program.code.text) is not None
    made: dict[Class, tuple[str, Value]] = {
        v.cls: (n, v) for n, v in program.module.variables.items() if is_module(v)
    }
    made |= {
        each.cls: (each.cls.name, each) for each in vm.state(Models).called if each.cls not in made
    }
    for name, cls in reversed(program.model_classes().items()):
        assert cls.node is not None
        declared = declared_inputs(program.code, cls.node)
        if (cls in vm.state(Models).reached or is_spared) and not declared:
            continue
        if not (cls in made or _has_defaults(program, cls)):
            continue
        graph = _alone(program, name, made.get(cls), spec._replace(inputs=declared))
        if graph is None or not graph.nodes:
            continue
        is_guess = cls not in made and not declared and _gets_arguments(program, cls)
        yield _at_any_arguments(program, cls) if is_guess and analyze(graph).failures else graph


def _at_any_arguments(program: Program, cls: Class) -> Graph:
    """For a class that fails at defaults which may go unused: its error, or else as not checked."""
    vm, name = program.vm, cls.name
    why = f"{name} fails at its defaults, and may be given other arguments"
    remedy = f"name them, as in --model '{name}(...)'"
    init = lookup(vm, cls.mro, "__init__")
    signature = signature_of(init) if type(init) is Function else None
    if signature and not (signature.rest or signature.more_keywords):
        given: Keywords = {
            each: vm.give_up(Kind.LAUNCH, why, remedy) for each in signature.names[1:]
        }
        vm.tracer.begin_model()
        model = program.attempt(lambda: vm.call(cls, [], given), cls.node)
        graph = at_free_input(program, model, name)
        if graph is not None and any(each.node.is_certain for each in analyze(graph).failures):
            return graph
    mark, program.frame.node = vm.tracer.begin_model(), cls.node
    with vm.free_of_charge():
        return extract(
            vm.tracer, mark, name, [vm.tracer.lost(vm.give_up(Kind.LAUNCH, why, remedy).cause).name]
        )


def _alone(
    program: Program, name: str, made: tuple[str, Value] | None, spec: InputSpec
) -> Graph | None:
    """The class `name`, as the script made it or else from its defaults."""
    vm = program.vm
    # Classes that are too long to follow must not add up.
    vm.step_limit = vm.steps + MAX_STEPS // (3 if vm.extensions < 2 else 50)
    mark = vm.tracer.begin_model()
    label, model = made or (name, program.build(name))
    if keras_models.graph_of(model) is not None:
        return None if made else _functional(program, model, label, spec, mark)
    if spec.inputs or vm.tracer.has_error:
        return program.call(model, program.feed(model, spec), label, mark)
    return at_free_input(program, model, label)


def _gets_arguments(program: Program, cls: Class) -> bool:
    """Whether the file passes `cls` on, or calls it with arguments: its defaults may go unused."""
    init = lookup(program.vm, cls.mro, "__init__")
    signature = signature_of(init) if type(init) is Function else None
    if signature and len(signature.names) < 2 and not (signature.rest or signature.more_keywords):
        return False
    plain: set[ast.AST] = set()
    nodes = [n for each in program.code.body if each is not cls.node for n in ast.walk(each)]
    for node in nodes:
        match node:
            case ast.ClassDef(bases=bases):
                plain.update(bases)
            case ast.Call(func=func, args=[], keywords=[]):
                plain.add(func)
            case ast.Call(func=ast.Name(id="isinstance"), args=[_, kinds]):
                plain.update(ast.walk(kinds))
            case (
                ast.arg(annotation=ast.expr() as hint) | ast.FunctionDef(returns=ast.expr() as hint)
            ):
                plain.update(ast.walk(hint))
    return any(isinstance(n, ast.Name) and n.id == cls.name and n not in plain for n in nodes)

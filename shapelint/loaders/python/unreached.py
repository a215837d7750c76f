"""The model classes that a script does not reach, each checked by itself."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from shapelint.frameworks.arrays.modules import is_module
from shapelint.frameworks.models import Models
from shapelint.graph import Graph
from shapelint.inference import analyze
from shapelint.input_spec import InputSpec
from shapelint.python.attributes import lookup
from shapelint.python.calls import signature_of
from shapelint.python.machine import MAX_STEPS
from shapelint.python.values import OTHERS, Class, Function, Gap, Instance, Value
from shapelint.tracing.extraction import extract
from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Kind

from . import keras_models
from .declarations import declared_inputs
from .free_input import at_free_input
from .program import Program, name_arguments

_STEPS_WITH_SYMBOLS = MAX_STEPS // 15
_EXPECTS_FAILURE = re.compile(r"\braises\(|assertRaises|xfail|expectedFailure")


def unreached(program: Program, spec: InputSpec) -> Iterator[Graph]:
    """The classes that the script did not call with a tensor of known rank, outermost first."""
    vm, models = program.vm, program.vm.state(Models)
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
        is_reached = cls in models.reached and cls not in models.unproven
        if (is_reached or is_spared) and not declared:
            continue
        if not (cls in made or has_defaults(program, cls)):
            yield from filter(None, [_with_symbols(program, cls, spec._replace(inputs=declared))])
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
    graph = _with_symbols(program, cls, InputSpec(), why, remedy)
    if graph is not None and analyze(graph).failures:
        return graph
    mark, program.frame.node = vm.tracer.begin_model(), cls.node
    with vm.free_of_charge():
        lost = vm.tracer.lost(vm.give_up(Kind.LAUNCH, why, remedy).cause)
        vm.history.visits.given_up[cls.node] = vm.tracer.cause_of(lost)
        return extract(vm.tracer, mark, name, [lost.name])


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
        return None if made else functional(program, model, label, spec, mark)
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


def functional(program: Program, model: Value, name: str, spec: InputSpec, mark: int) -> Graph:
    """A Keras model that has its inputs: as it was built if that fails, and else as it runs."""
    tracer = program.vm.tracer
    _, results = keras_models.graph_of(model) or ([], [])
    outputs = [each.name for each in results if type(each) is Array]
    built = extract(tracer, mark, name, outputs)
    if tracer.has_error or (program.has_failed and analyze(built).failures):
        program.vm.records_of[built] = tracer.records[mark:]
        return built
    mark = tracer.begin_model()
    return program.call(model, program.feed(model, spec), name, mark)


def has_defaults(program: Program, cls: Class) -> bool:
    init = lookup(program.vm, cls.mro, "__init__")
    return type(init) is Function and all(
        name in init.defaults for name in signature_of(init).names[1:]
    )


def _with_symbols(
    program: Program, cls: Class, spec: InputSpec, why: str = "", remedy: str = ""
) -> Graph | None:
    """With an unknown for each argument, since any caller may give it."""
    vm, name = program.vm, cls.name
    init = lookup(vm, cls.mro, "__init__")
    if type(init) is not Function or keras_models.is_layer(Instance(cls)):
        return None
    signature, remedy = signature_of(init), remedy or name_arguments(cls)
    given = program.left_out(cls, signature.names[1:], why, remedy)
    if signature.more_keywords:
        given[OTHERS] = vm.give_up(Kind.LAUNCH, why or f"{name} takes other keywords", remedy)
    rest = [Gap(vm.give_up(Kind.LAUNCH, why, remedy))] if signature.rest and not given else []
    vm.step_limit = vm.steps + _STEPS_WITH_SYMBOLS
    mark = vm.tracer.begin_model()
    model = program.attempt(lambda: vm.call(cls, rest, {**given}), cls.node)
    if spec.inputs and type(model) is Instance:
        return program.call(model, program.feed(model, spec), name, mark)
    graph = at_free_input(program, model, name) if type(model) is Instance else None
    if graph is None or not graph.nodes:
        return None
    graph.has_free_arguments = True
    return graph

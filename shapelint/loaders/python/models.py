"""Which models a file holds, and at which input each is checked."""

from __future__ import annotations

import ast
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from shapelint.errors import UsageError
from shapelint.frameworks.arrays.modules import is_module
from shapelint.frameworks.models import Models
from shapelint.frameworks.torch.modules import descendants
from shapelint.graph import Graph
from shapelint.input_spec import InputSpec
from shapelint.python.code import Code
from shapelint.python.history import Visits
from shapelint.python.machine import MAX_STEPS
from shapelint.python.project import Project
from shapelint.python.values import Instance, Value, gap_in
from shapelint.tracing.extraction import extract
from shapelint.tracing.unknown import Unknown

from . import keras_models
from .accounting import Part, account_of
from .declarations import declared_inputs
from .free_input import at_free_input
from .guesses import Ranks, Trace, at_best_ranks
from .program import MAIN, Program
from .session import Session
from .stated_inputs import with_stated_inputs
from .unreached import functional, has_defaults, unreached

if TYPE_CHECKING:
    from ..registry import LoadOptions

_MOST_NEEDED = 4
_HOST_FRAMES = 20_000  # the evaluator takes a dozen for each call of the source's


def models_of(code: Code, options: LoadOptions) -> list[Graph]:
    """Raises `UsageError` where `--model` or `--input` does not fit the file."""

    with room_to_work():
        traces = [at_best_ranks(partial(_trace, code, options, ""))]
        if cls := _fed_unseen(code, traces[0], options):
            script = at_best_ranks(partial(_trace, code, options, cls))
            traces += [script] * script.session.state(Models).was_fed
        if options.accounts is not None:
            options.accounts.extend(account_of(each.session, each.parts) for each in traces)
    if options.workspace is not None:
        options.workspace.watchers += (each.session.watch for each in traces)
    return [graph for each in traces for graph in each.graphs]


def _trace(
    code: Code, options: LoadOptions, cls: str, ranks: Ranks, needed: frozenset[str] = frozenset()
) -> Trace:
    """With `cls`, of the script alone, where the stated input goes to the models of that class."""
    project = Project(code.path, options.python_path, options.workspace, options.launch)
    names = map(str, options.input_spec.inputs)
    project.discretion.allow(" ".join([options.model or "", *names]))
    session = Session(project, options.same_shape, ranks)
    session.process.needed = needed
    program, asked = Program(session, code), options
    if cls:
        session.state(Models).feed = partial(with_stated_inputs, program, cls, options.input_spec)
        asked = options._replace(input_spec=InputSpec(), model=MAIN)
    try:
        graphs, parts = _models(program, asked)
    except UsageError as error:
        if project.discretion.is_needed:  # it may list the names of models or of their inputs
            raise UsageError(project.discretion.shown(str(error), has_sizes=True)) from None
        raise
    # A script that stops for want of a setting is followed again, with that setting unknown.
    missed = None if session.tracer.has_error else session.process.missed
    if missed and missed not in needed and len(needed) < _MOST_NEEDED:
        return _trace(code, options, cls, ranks, needed | {missed})
    return Trace(graphs, session, parts)


def _fed_unseen(code: Code, trace: Trace, options: LoadOptions) -> str:
    """The class of the chosen model, if the script may call one with data that is not known."""
    calls = trace.session.state(Models).calls
    if not options.input_spec.inputs or not calls:
        return ""
    *own, chosen = calls
    is_unseen = any(chosen.cls in (each.cls, each.name) and "?" in each.inputs for each in own)
    # To build a model by its name, the script's main block is left out.
    is_unrun = not own and bool(_main_blocks(code))
    return chosen.cls if is_unseen or is_unrun else ""


def _models(program: Program, options: LoadOptions) -> tuple[list[Graph], list[Part]]:
    code, vm = program.code, program.vm
    spec, expression = options.input_spec, options.model
    is_chosen = bool(spec.inputs) or expression not in (None, MAIN)
    # What the script does with other inputs is not asked about. But Keras checks a model
    # while the script builds it.
    is_uncertain = is_chosen and not keras_models.mentions_keras(code)
    program.vm.open_conditions += is_uncertain
    program.run(is_main=not is_chosen or expression is None or not _defines(code, expression))
    program.vm.open_conditions -= is_uncertain
    program.has_failed = program.vm.tracer.has_error
    launch = Part(vm.history.visits, vm.tracer.records[:])
    vm.history.visits = Visits([code], launch.visits.made)
    if is_chosen:
        graph = _chosen(program, expression or _outermost(program), spec)
        return [graph], [Part(vm.history.visits, vm.records_of.get(graph, ()), is_alone=True)]
    if vm.process.launch.weights and not vm.tracer.has_error:
        _check_weights(program, None)
    script = extract(vm.tracer, 0, MAIN)
    others = [] if expression == MAIN else [*unreached(program, spec)]
    records = [record for each in others for record in vm.records_of.get(each, ())]
    alone = [] if expression == MAIN else [Part(vm.history.visits, records, is_alone=True)]
    return [*([script] if script.nodes else []), *others], [launch, *alone]


@contextmanager
def room_to_work() -> Iterator[None]:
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


def _main_blocks(code: Code) -> list[ast.If]:
    return [e for e in code.body if isinstance(e, ast.If) and "__main__" in ast.unparse(e.test)]


def _defines(code: Code, expression: str) -> bool:
    """Whether the expression needs nothing of what the script does when it is run."""
    bound = {
        n.id
        for each in _main_blocks(code)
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
    if vm.process.launch.weights:
        _check_weights(program, model)
    if keras_models.graph_of(model) is not None:
        return functional(program, model, expression, spec, mark)
    if not spec.inputs and type(model) is Instance and model.cls.node and model.cls.code:
        spec = spec._replace(inputs=declared_inputs(model.cls.code, model.cls.node))
    is_free = not spec.inputs and type(model) is not Unknown and not vm.tracer.has_error
    if is_free and (graph := at_free_input(program, model, expression)) is not None:
        return graph
    mark = vm.tracer.begin_model() if is_free else mark  # without the tries at a free input
    return program.call(model, program.feed(model, spec), expression, mark)


def _check_weights(program: Program, chosen: Value) -> None:
    from .weights import check_weights

    vm = program.vm
    made = [*vm.state(Models).called, *program.module.variables.values()]
    found = [each for each in made if is_module(each) and _is_model(program, each)]
    if chosen is not None or not found:
        model = program.build(_outermost(program)) if chosen is None else chosen
        found = [model] if is_module(model) else []
    assert vm.process.launch.weights is not None
    check_weights(program, vm.process.launch.weights, [*{id(m): m for m in found}.values()])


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
        names = [name for name in names if has_defaults(program, classes[name])] or names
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
    return model.cls.name if is_own and has_defaults(program, model.cls) else None


def _is_model(program: Program, module: Instance) -> bool:
    """A loss is a module too."""
    if keras_models.is_layer(module):
        return keras_models.is_model(module)
    return module.cls.code is program.code or len(descendants(module)) > 1

"""Loading a file's models, each with the flags and settings that apply to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from shapelint.account import Account
from shapelint.errors import LoadError, UsageError
from shapelint.graph import Graph
from shapelint.inference.inputs import identifier, resolve_inputs
from shapelint.input_spec import DeclaredShape, InputSpec
from shapelint.lint.plugins import load_plugins
from shapelint.loaders import LoadOptions, load_models

from .node_names import name_by_model, name_by_module
from .settings import ModelSettings, Settings
from .targets import Target


class LoadedModel(NamedTuple):
    graph: Graph
    input_spec: InputSpec  # to analyse it at
    settings: ModelSettings
    unused_flags: frozenset[str]  # those that name nothing in this model
    former_names: Mapping[str, str]  # the file's name for each node that we renamed


def load_target(
    target: Target,
    settings: Settings,
    flags: InputSpec,
    is_one_of_many: bool = False,
    accounts: list[Account] | None = None,
) -> list[LoadedModel]:
    """Every model that `target` stands for. Among many, a flag may be meant for another."""
    load_plugins()  # they bring layers and shape rules too
    loaded = list(_graphs(target, settings, flags, accounts))
    is_shared = is_one_of_many or len(loaded) > 1
    models = []
    for graph, own in loaded:
        is_signature = len(loaded) > 1 and not target.is_source
        fitting = _inputs_of_this_rank(graph, flags) if is_signature else flags
        model = prepare(graph, own, fitting, is_shared, target.is_source)
        dropped = {*flags.flag_names} - {*fitting.flag_names}
        models.append(model._replace(unused_flags=model.unused_flags | dropped))
    return models


def load_one(
    target: Target,
    settings: Settings,
    flags: InputSpec,
    notify: Callable[[str], object],
    accounts: list[Account] | None = None,
) -> LoadedModel:
    """For a command that shows a single model. A saved file's first is its default."""
    models = load_target(target, settings, flags, accounts=accounts)
    # After a chosen model may come its script, with the stated input in place of unknown data.
    models[1:] = (
        each for each in models[1:] if not target.is_source or each.graph.name != "__main__"
    )
    if not models:
        raise LoadError("holds no model")
    model = next((each for each in models if not each.unused_flags), models[0])
    if len(models) > 1:
        several = f"holds {len(models)} models"
        choice = _choice([each.graph for each in models])
        if target.is_source:
            raise UsageError(f"{several}; {choice}")
        notify(f"{target.path} {several}, and {model.graph.name} was taken; {choice}")
    if model.unused_flags:
        raise UsageError(
            f"{min(model.unused_flags)} does not fit {model.graph.name or 'the model'}"
        )
    return model


def prepare(
    graph: Graph,
    settings: ModelSettings,
    flags: InputSpec,
    is_one_of_many: bool = False,
    is_traced: bool = False,
) -> LoadedModel:
    """Fit the flags and settings to one graph. A traced one has its inputs already."""
    former_names = name_by_module(graph) | graph.withheld_names
    if settings.same_shape:
        from .same_shape import declare_same_shape

        declare_same_shape(graph, settings.same_shape, former_names)
    configured, used = settings.input_spec, flags
    if is_traced:
        input_spec = _without_stray_dims(graph, configured.overlaid(flags)._replace(inputs={}))
        # A size that is promised twice is checked like any promise, and does not bind its symbol.
        promised = InputSpec({}, {name: (size, size) for name, size in graph.promises.items()})
        input_spec = promised.overlaid(input_spec)
        # Tracing may have put a bound symbol's number in its place.
        given = configured.overlaid(flags).inputs.values()
        used = flags.keeping(_symbols(graph, {}) | {str(size) for each in given for size in each})
    else:
        if is_one_of_many:
            names = {None, *(each.name for each in graph.inputs)}
            used = flags._replace(inputs={n: s for n, s in flags.inputs.items() if n in names})
            used = used.keeping(_symbols(graph, configured.overlaid(used).inputs), identifier)
        if used.inputs:  # which may have done away with a configured symbol
            configured = _without_stray_dims(graph, configured.overlaid(InputSpec(used.inputs)))
        input_spec = configured.overlaid(used, identifier)
    unused = frozenset(flags.flag_names) - frozenset(used.flag_names)
    return LoadedModel(graph, input_spec, settings, unused, former_names)


def _graphs(
    target: Target, settings: Settings, flags: InputSpec, accounts: list[Account] | None
) -> Iterator[tuple[Graph, ModelSettings]]:
    def load(model: str | None) -> list[Graph]:
        own = settings.for_model(target, model)
        input_spec, is_named = own.input_spec.overlaid(flags), not settings.is_incidental(target)
        launch = target.launch
        if own.weights and launch and not launch.weights:
            launch = replace(launch, weights=own.weights)
        options = LoadOptions(
            input_spec,
            model,
            settings.python_path,
            is_named,
            own.same_shape,
            target.workspace,
            launch,
            accounts,
        )
        return load_models(target.file, options)

    chosen = [target.model] if target.model else settings.models_named_for(target)
    if target.is_source:  # its loader evaluates the expression
        for model in chosen or [None]:
            yield from ((graph, settings.for_model(target, model)) for graph in load(model))
        return
    graphs = load(target.model)
    for model in chosen:
        if all(graph.name != model for graph in graphs):
            raise UsageError(f"holds no model {model!r}; {_choice(graphs)}")
    for graph in graphs:
        if graph is not graphs[0]:
            name_by_model(graph)
        if target.model in (None, graph.name):
            yield graph, settings.for_model(target, graph.name)


def _choice(graphs: Sequence[Graph]) -> str:
    from shlex import quote

    names = [quote(graph.name) for graph in graphs if graph.name]
    return f"choose with --model from {', '.join(names)}" if names else "leave out --model"


def _inputs_of_this_rank(graph: Graph, flags: InputSpec) -> InputSpec:
    """Among one file's models, an `--input` is for those that have an input like it."""
    shapes: dict[str | None, DeclaredShape | None] = {e.name: e.shape for e in graph.inputs}
    if len(graph.inputs) == 1:
        shapes[None] = graph.inputs[0].shape
    inputs = {
        name: shape
        for name, shape in flags.inputs.items()
        if name in shapes and len(shapes[name] or shape) == len(shape)
    }
    return flags._replace(inputs=inputs)


def _symbols(graph: Graph, inputs: Mapping[str | None, DeclaredShape]) -> set[str]:
    shapes, _ = resolve_inputs(graph, InputSpec(inputs))
    return {str(size) for shape in shapes.values() for size in shape or ()}


def _without_stray_dims(graph: Graph, input_spec: InputSpec) -> InputSpec:
    return input_spec.keeping(_symbols(graph, input_spec.inputs), identifier)

"""Loading a file's models, each with the flags and settings that apply to it."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from shapelint.errors import LoadError, UsageError
from shapelint.graph import Graph
from shapelint.inference.inputs import identifier, resolve_inputs
from shapelint.input_spec import InputSpec
from shapelint.lint.plugins import load_plugins
from shapelint.loaders import LoadOptions, load_models

from .node_names import name_by_module
from .settings import ModelSettings, Settings
from .targets import Target


class LoadedModel(NamedTuple):
    graph: Graph
    input_spec: InputSpec  # to analyse it at
    settings: ModelSettings
    unused_flags: frozenset[str]  # those that name nothing in this model
    former_names: Mapping[str, str]  # the file's name for each node that we renamed


def load_target(
    target: Target, settings: Settings, flags: InputSpec, is_one_of_many: bool = False
) -> list[LoadedModel]:
    """Every model that `target` stands for. Among many, a flag may be meant for another."""
    load_plugins()  # they bring layers and shape rules too
    loaded = list(_graphs(target, settings, flags))
    is_one_of_many = is_one_of_many or len(loaded) > 1
    return [prepare(graph, own, flags, is_one_of_many, target.is_source) for graph, own in loaded]


def load_one(target: Target, settings: Settings, flags: InputSpec) -> LoadedModel:
    """For a command that shows a single model."""
    models = load_target(target, settings, flags)
    if not models:
        raise LoadError("holds no model")
    if len(models) > 1:
        raise UsageError(f"holds {len(models)} models; {_choice([m.graph for m in models])}")
    if stray := sorted(models[0].unused_flags):
        raise UsageError(f"{stray[0]} names nothing in this model")
    return models[0]


def prepare(
    graph: Graph,
    settings: ModelSettings,
    flags: InputSpec,
    is_one_of_many: bool = False,
    is_traced: bool = False,
) -> LoadedModel:
    """Fit the flags and settings to one graph. A traced one has its inputs already."""
    former_names = name_by_module(graph)
    if settings.same_shape:
        from .same_shape import declare_same_shape

        declare_same_shape(graph, settings.same_shape, former_names)
    configured, used = settings.input_spec, flags
    if is_traced:
        input_spec = _without_stray_dims(graph, configured.overlaid(flags)._replace(inputs={}))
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
    target: Target, settings: Settings, flags: InputSpec
) -> Iterator[tuple[Graph, ModelSettings]]:
    def load(model: str | None) -> list[Graph]:
        own = settings.for_model(target.path, model)
        input_spec, is_named = own.input_spec.overlaid(flags), not settings.is_incidental(target)
        options = LoadOptions(input_spec, model, settings.python_path, is_named, own.same_shape)
        return load_models(target.file, options)

    chosen = [target.model] if target.model else settings.models_named_for(target.path)
    if target.is_source:  # its loader evaluates the expression
        for model in chosen or [None]:
            yield from ((graph, settings.for_model(target.path, model)) for graph in load(model))
        return
    graphs = load(target.model)
    for model in chosen:
        if all(graph.name != model for graph in graphs):
            raise UsageError(f"holds no model {model!r}; {_choice(graphs)}")
    for graph in graphs:
        if target.model in (None, graph.name):
            yield graph, settings.for_model(target.path, graph.name)


def _choice(graphs: Sequence[Graph]) -> str:
    names = [shlex.quote(graph.name) for graph in graphs if graph.name]
    return f"choose with --model from {', '.join(names)}" if names else "leave out --model"


def _symbols(graph: Graph, inputs: Mapping[str | None, tuple[int | str | None, ...]]) -> set[str]:
    shapes, _ = resolve_inputs(graph, InputSpec(inputs))
    return {str(size) for shape in shapes.values() for size in shape or ()}


def _without_stray_dims(graph: Graph, input_spec: InputSpec) -> InputSpec:
    return input_spec.keeping(_symbols(graph, input_spec.inputs), identifier)

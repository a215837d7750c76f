"""Fitting the input_spec of the flags and of the configuration to one model."""

from __future__ import annotations

from shapelint.graph import Graph
from shapelint.inference.inputs import identifier, resolve_inputs
from shapelint.input_spec import InputSpec


def request_for(graph: Graph, flags: InputSpec, configured: InputSpec) -> InputSpec:
    """Flags win: a configured size is dropped where `--input` did away with its symbol."""
    inputs, dims = dict(configured.inputs), dict(configured.dims)
    if flags.inputs:
        if None in flags.inputs or None in inputs:
            inputs.clear()
        inputs.update(flags.inputs)
        dims = dict(_fitting_dims(graph, InputSpec(inputs, dims)).dims)
    return InputSpec(inputs, {identifier(k): v for k, v in [*dims.items(), *flags.dims.items()]})


def part_that_fits(graph: Graph, flags: InputSpec, configured: InputSpec) -> InputSpec:
    """The flags that name something in this model, when they are meant for several."""
    names = {None, *(each.name for each in graph.inputs)}
    inputs = {name: shape for name, shape in flags.inputs.items() if name in names}
    all_inputs = request_for(graph, InputSpec(inputs), configured).inputs
    return InputSpec(inputs, _fitting_dims(graph, InputSpec(all_inputs, flags.dims)).dims)


def _fitting_dims(graph: Graph, input_spec: InputSpec) -> InputSpec:
    if not input_spec.dims:
        return input_spec
    shapes, _ = resolve_inputs(graph, InputSpec(input_spec.inputs))
    symbols = {str(size) for shape in shapes.values() for size in shape or ()}
    dims = {name: sizes for name, sizes in input_spec.dims.items() if identifier(name) in symbols}
    return input_spec._replace(dims=dims)

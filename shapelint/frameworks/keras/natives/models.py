"""What a functional model tells of its layers, read from the nodes that they emitted."""

from __future__ import annotations

from shapelint.frameworks.arrays.calling import listed
from shapelint.frameworks.tensorflow.natives.graphs import between, names_of
from shapelint.frameworks.tensorflow.natives.state import TENSOR, state_of
from shapelint.python.machine import Machine
from shapelint.python.native import native
from shapelint.python.values import Value
from shapelint.symbolic import symbols_of
from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Undecided, Unknown


@native("native.layers_between")
def _layers_between(vm: Machine, inputs: Value, outputs: Value, depth: int) -> Value:
    """The layers of a functional model, in the order of their first calls."""
    for each in (*listed(inputs), *listed(outputs)):
        if type(each) is Unknown:
            return each.derived(object)
        if type(each) is not Array:
            raise Undecided("the inputs and outputs of a model are not known")
    tracer, state = vm.tracer, state_of(vm)
    positions = between(tracer, set(names_of(inputs)), names_of(outputs))
    tensors = [*names_of(inputs), *(t for at in positions for t in tracer.records[at].node.outputs)]
    calls = [call for t in tensors for call in state.calls.get(t, ()) if call.depth == depth]
    return list({id(call.layer): call.layer for call in calls}.values())


@native("native.is_chain")
def _is_chain(vm: Machine, inputs: Value, outputs: Value) -> bool:
    """Whether each layer reads only the one before, so that Keras lists them as they were made."""
    tracer = vm.tracer
    positions = between(tracer, set(names_of(inputs)), names_of(outputs))
    nodes = [tracer.records[at].node for at in positions]
    read = [t for node in nodes if node.outputs for t in set(node.inputs)]
    fed = [each for each in read if each not in tracer.constants]
    return len(listed(inputs)) == len(listed(outputs)) == 1 and len(fed) == len(set(fed))


@native("native.source_inputs")
def _source_inputs(vm: Machine, tensor: Value) -> Value:
    if type(tensor) is not Array:
        return tensor
    tracer = vm.tracer
    positions = between(tracer, state_of(vm).placeholders.keys(), [tensor.name])
    read = {tensor.name, *(t for at in positions for t in tracer.records[at].node.inputs)}
    return [tracer.tensor(name, TENSOR) for name in state_of(vm).placeholders if name in read]


native("native.depth")(lambda vm: len(vm.tracer.scopes))


@native("native.output_name")
def _output_name(vm: Machine, tensor: Value) -> Value:
    calls = state_of(vm).calls.get(tensor.name) if type(tensor) is Array else None
    return min(calls, key=lambda call: call.depth).name if calls else None


@native("native.has_open_width")
def _has_open_width(vm: Machine, x: Value) -> bool:
    """Whether Keras too sees None for the last axis: that of an input, or of a flattened map."""
    tracer, state = vm.tracer, state_of(vm)
    if type(x) is not Array or not x.sizes or len(tracer.scopes) > 1:
        return False
    if state.is_graph_mode or all(n.name not in state.open_sizes for n in symbols_of(x.sizes[-1])):
        return False
    # A layer of the user's may declare a size that we know only as a formula.
    classes = {call.layer.cls for calls in state.calls.values() for call in calls}
    if any("_type" not in each.attributes and each.name != "InputLayer" for each in classes):
        return False
    step = tracer.propagator.producers.get(x.name)
    return x.name in state.placeholders or (step is not None and step.node.op == "Flatten")


@native("native.is_sigmoid")
def _is_sigmoid(vm: Machine, x: Value) -> bool:
    """Whether it comes straight from a layer with that activation."""
    name = x.name if type(x) is Array else ""
    step = vm.tracer.propagator.producers.get(state_of(vm).repeats.get(name, name))
    arguments = step.node.attributes.get("arguments") if step else None
    return isinstance(arguments, dict) and arguments.get("activation") == "sigmoid"

"""Graphs that are built once on placeholders, and then run on data.

A functional model and a session's graph are both the nodes that were traced between their inputs
and their outputs. Running one adds those nodes again, on other tensors.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial

from shapelint.frameworks.arrays.calling import argument, listed
from shapelint.frameworks.arrays.creation import data_dependent
from shapelint.graph import LAYER
from shapelint.inference.inputs import SPATIAL_NAMES
from shapelint.python.machine import Machine
from shapelint.python.native import native
from shapelint.python.values import Instance, Value
from shapelint.symbolic import Size, symbol
from shapelint.tracing.operation import Operation, Record
from shapelint.tracing.recorder import Array, Dim, Extremes, Refused
from shapelint.tracing.tracer import Tracer
from shapelint.tracing.unknown import Kind, Undecided, Unknown

from .lowering import site_of
from .state import TENSOR, LayerCall, Run, Stage, state_of


def new_input(
    vm: Machine, label: str, sizes: Sequence[Value], is_open: bool, span: Extremes | None = None
) -> Array:
    """Each size that is no number gets a symbol of its own: two inputs need not agree."""
    tracer, state = vm.tracer, state_of(vm)
    spatial = SPATIAL_NAMES.get(len(sizes) - 2)
    stems = f"N{spatial}C" if spatial else "NL" + "D" * len(sizes)
    if spatial and state.data_format == "channels_first":
        stems = f"NC{spatial}"
    taken = {size for each in tracer.inputs.values() for size in each.shape or ()}
    shape: list[Size] = []
    for stem, given in zip(stems, sizes, strict=False):
        size = given.value if type(given) is Dim else given
        if type(size) is int and size >= 0:
            shape.append(size)
            continue
        names = (f"{stem}_{n}" if n > 1 else stem for n in range(1, len(taken) + 2))
        name = next(each for each in names if each not in taken)
        taken.add(name)
        shape.append(symbol(name))
        tracer.titles[name] = stem
        if is_open and size is None:
            state.open_sizes.add(name)
    place = vm.place()
    line = place.frame.code.span(place.node).line if place.frame and place.node else None
    return tracer.input(label, tuple(shape), None, line, span)


@native("native.placeholder")
def _placeholder(
    vm: Machine, shape: Value, name: Value, layer: Instance | None = None, is_local: bool = False
) -> Value:
    """For a Keras `Input`, `layer` is its `InputLayer`. A local one is a function's argument."""
    state, sizes = state_of(vm), argument(vm, shape)
    state.is_graph_mode |= layer is None and not is_local
    if type(sizes) is Unknown:
        raise Undecided(sizes.cause)
    fallback = "input" if layer else vm.tracer.evaluator.variable() or "placeholder"
    label = name if type(name) is str else fallback
    if sizes is None:
        made = vm.tracer.input(label, None, None, None)
    else:
        made = new_input(vm, label, sizes if isinstance(sizes, list | tuple) else [sizes], True)
    state.placeholders[made.name] = label
    if layer is not None:
        note_call(vm, layer, made)
    return vm.tracer.tensor(made.name, TENSOR)


@native("native.declared")
def _declared(vm: Machine, tensor: Value) -> Value:
    """The shape that data for `tensor` must have, with None for an open size."""
    sizes = tensor.sizes if type(tensor) is Array else None
    return None if sizes is None else tuple(n if type(n) is int else None for n in sizes)


native("native.input_name")(
    lambda vm, x: state_of(vm).placeholders.get(x.name) if type(x) is Array else None
)


def note_call(
    vm: Machine, layer: Instance, result: Array | Unknown | None, is_shown: bool = True
) -> None:
    """A model that is called by itself is no module, until a graph that holds the call runs."""
    name, tracer, state = layer.attributes.get("name"), vm.tracer, state_of(vm)
    if type(name) is str and result is not None:
        tensor = result.name if type(result) is Array else ""
        if is_shown:
            tracer.first_results.setdefault(name, tensor)
        call = LayerCall(layer, name, len(tracer.scopes), len(tracer.records))
        state.calls.setdefault(tensor, []).append(call)


def between(tracer: Tracer, inputs: Collection[str], outputs: Iterable[str]) -> list[int]:
    """The records that lead from `inputs` to `outputs`, with the conditions among them."""
    wanted = set(outputs).difference(inputs)
    found: list[int] = []
    for position in reversed(range(len(tracer.records))):
        node = tracer.records[position].node
        if not wanted.isdisjoint(node.outputs) or (found and not node.outputs):
            found.append(position)
            wanted.update(each for each in node.inputs if node.outputs and each not in inputs)
    tracer.evaluator.spend(len(tracer.records) // 16)
    reached, kept = set(inputs), []
    for position in reversed(found):
        node = tracer.records[position].node
        is_apart = not node.outputs and not all(n in reached or n in wanted for n in node.inputs)
        if not reached.isdisjoint(node.inputs) and not is_apart:
            reached.update(node.outputs)
            kept.append(position)
    return kept


def names_of(tensors: Value) -> list[str]:
    return [each.name for each in listed(tensors) if type(each) is Array]


def _is_broken(tracer: Tracer, positions: Iterable[int]) -> bool:
    producers = tracer.propagator.producers
    nodes = (tracer.records[each].node for each in positions)
    return any(producers[node.outputs[0]].violations for node in nodes if node.outputs)


def _supersede(vm: Machine, positions: Iterable[int]) -> None:
    """What a run on data shows need not be shown for the placeholders too."""
    tracer = vm.tracer
    for position in positions if tracer.evaluator.is_certain() else ():
        record = tracer.records[position]
        if record.node.outputs or not tracer.has_error:
            tracer.records[position] = record._replace(is_needed=False)


@native("native.supersede")
def _supersede_graph(vm: Machine, inputs: Value, outputs: Value) -> bool:
    """False if building the graph failed, which is not to be reported a second time."""
    positions = between(vm.tracer, set(names_of(inputs)), names_of(outputs))
    if _is_broken(vm.tracer, positions):
        return False
    _supersede(vm, positions)
    _forget_results(vm, positions, names_of(inputs))
    return True


def _forget_results(vm: Machine, positions: Iterable[int], inputs: Iterable[str]) -> None:
    tracer = vm.tracer
    old = {*inputs, *(t for each in positions for t in tracer.records[each].node.outputs)}
    if tracer.evaluator.is_certain():
        tracer.first_results = {k: t for k, t in tracer.first_results.items() if t not in old}


native("native.after_error")(lambda vm: Unknown(vm.tracer.after_error, None, True))


@native("native.replay")
def _replay(vm: Machine, inputs: Value, given: Value, outputs: Value) -> list[Value]:
    """What `outputs` are with `given` in place of `inputs`."""
    tracer, wanted = vm.tracer, listed(outputs)
    names = {
        old.name: tracer.array(new).name
        for old, new in zip(listed(inputs), listed(given), strict=True)
        if type(old) is Array
    }
    positions = between(tracer, set(names), names_of(outputs))
    if _is_broken(tracer, positions):
        return [Unknown(tracer.after_error, None, True) for _ in wanted]
    vm.repeated_calls += 1
    if _has_guessed_rows(tracer, names, names_of(outputs)):
        return [_for_any_rows(vm, each) for each in wanted]
    key = tuple(names), tuple(names_of(outputs))
    stale = _stale_stages(vm, positions, names)
    if not stale and (known := _reused_run(vm, key, names, positions, wanted)) is not None:
        return known
    _forget_results(vm, positions, list(names))
    operations: dict[Operation | int, list[Record]] = {}
    for position in positions:  # each comes where its last node does, after any that it holds
        record = tracer.records[position]
        step = stale[position].positions.start if position in stale else record.operation
        operations[step] = [*operations.pop(step, ()), record]
    for step, records in operations.items():
        if isinstance(step, int):
            stale[step].again(names)
        else:
            tracer.call(step.function, partial(_replay_nodes, vm, records, names), step.site)
    if any(tracer.is_fed(tracer.array(each)) for each in listed(given)):
        _supersede(vm, positions)
    _note_calls(vm, names)
    if tracer.evaluator.is_certain() and not tracer.has_error and not stale:
        state_of(vm).runs[key] = tracer.known, names
    return [
        tracer.tensor(names.get(each.name, each.name), TENSOR) if type(each) is Array else each
        for each in wanted
    ]


def _has_guessed_rows(tracer: Tracer, inputs: Collection[str], outputs: Iterable[str]) -> bool:
    """Whether a tensor on the way was unknown. Its symbols would be the same for every batch."""
    pending, seen, producers = list(outputs), set(inputs), tracer.propagator.producers
    while pending:
        if (name := pending.pop()) not in seen and (step := producers.get(name)):
            seen.add(name)
            tracer.evaluator.spend(1)
            if "guess" in step.node.attributes:
                return True
            pending += step.node.inputs
    return False


def _for_any_rows(vm: Machine, output: Value) -> Value:
    if type(output) is not Array:
        return output
    if not output.sizes or any(type(size) is not int for size in output.sizes[1:]):
        return vm.give_up(Kind.NOT_MODELLED, "a part of a graph is not known")
    again = partial(data_dependent, vm.tracer, output, (None, *output.sizes[1:]))
    return vm.tracer.call("again", again, site_of(vm, "model")).alias(None, TENSOR)


def _stale_stages(vm: Machine, positions: list[int], fed: Iterable[str]) -> dict[int, Stage]:
    """By the position of each of their records, the layers that have to be called again."""
    state, inside = state_of(vm), set(positions)
    reached = {*fed, *(t for at in positions for t in vm.tracer.records[at].node.outputs)}
    stale: dict[int, Stage] = {}
    passed = len(vm.tracer.records)
    vm.spend(len(state.stages) // 16)
    for stage in reversed(state.stages):
        if stage.positions.stop > passed or reached.isdisjoint(stage.reads):
            continue
        if inside.isdisjoint(stage.positions):
            continue
        passed, is_other_mode = stage.positions.start, stage.training is not state.training
        if any(v.has_changed() or (v.heeds_training and is_other_mode) for v in stage.visits):
            stale |= dict.fromkeys(stage.positions, stage)
        else:
            state.visits += stage.visits
    return stale


def _reused_run(
    vm: Machine, key: Run, fed: Mapping[str, str], positions: list[int], wanted: Sequence[Value]
) -> list[Value] | None:
    """The results of an earlier run, if only the batch differs and the graph takes any batch.

    Validating and predicting would otherwise repeat every layer, and every warning about it.
    """
    tracer, outputs = vm.tracer, [each for each in wanted if type(each) is Array]
    known, names = state_of(vm).runs.get(key, (None, {}))
    if known is not tracer.known or len(fed) != 1 or len(outputs) != len(wanted):
        return None
    ((source, data),) = fed.items()
    tensors, producers = tracer.propagator.tensors, tracer.propagator.producers
    declared, before, now = (tensors[each].shape for each in (source, names[source], data))
    nodes = [tracer.records[each].node for each in positions]
    if not declared or not before or not now or before[1:] != now[1:] or type(declared[0]) is int:
        return None
    if any(not n.outputs or producers[n.outputs[0]].requirements for n in nodes):
        return None
    for each in outputs:
        if not each.sizes or each.sizes[0] != declared[0] or each.name not in names:
            return None
        if any(type(size) is not int for size in each.sizes[1:]):
            return None
    batch = tracer.tensor(data, TENSOR)

    def again(result: Array) -> Array:
        made = tracer.shaped(result, (batch.shape[0], *result.shape[1:]), batch)
        state_of(vm).repeats[made.name] = result.name
        return made

    site = site_of(vm, "model")
    earlier = [tracer.tensor(names[each.name], TENSOR) for each in outputs]
    return [
        tracer.call("again", partial(again, each), site).alias(None, TENSOR) for each in earlier
    ]


def _replay_nodes(vm: Machine, records: list[Record], names: dict[str, str]) -> list[Array]:
    tracer, results = vm.tracer, []
    for node, operation, *_ in records:
        if not node.outputs and not all(
            each in names or each in tracer.constants for each in node.inputs
        ):
            continue
        attributes = {key: _renamed(value, names) for key, value in node.attributes.items()}
        inputs, count = tuple(names.get(each, each) for each in node.inputs), len(node.outputs)
        # A way that was taken for the placeholders says nothing of the data, so a guard is left.
        is_guard = node.op == "Guard"
        vm.open_conditions += not node.is_certain
        try:
            made = () if is_guard else tracer.add(node.op, node.domain, inputs, attributes, count)
        except Refused:
            if node.is_certain:
                raise
            made = tracer.add("Opaque", LAYER, inputs, {}, count)
        finally:
            vm.open_conditions -= not node.is_certain
        for old, new in zip(node.outputs, made, strict=True):
            names[old] = new
            results += [tracer.tensor(new)] * (old in operation.results)
    return results


def _renamed(value: object, names: Mapping[str, str]) -> object:
    """An attribute of a node, with other tensors in place of those that it names."""
    if type(value) is str:
        return names.get(value, value)
    if type(value) is tuple:
        return tuple([_renamed(each, names) for each in value])
    return value


def _note_calls(vm: Machine, names: Mapping[str, str]) -> None:
    state, tracer = state_of(vm), vm.tracer
    calls = [(call, new) for old, new in names.items() for call in state.calls.get(old, ())]
    for call, tensor in sorted(calls, key=lambda each: (each[0].depth, each[0].order)):
        tracer.first_results.setdefault(call.name, tensor)
        again = call._replace(depth=call.depth + len(tracer.scopes))
        state.calls.setdefault(tensor, []).append(again)


@native("native.note_training_step")
def _note_training_step(vm: Machine) -> None:
    vm.backward_passes += 1


native("native.is_graph_mode")(lambda vm: state_of(vm).is_graph_mode)
native("native.begin_graph_mode")(lambda vm: setattr(state_of(vm), "is_graph_mode", True))

"""Which layers a model calls, and on what, from any version's way of saying so."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

from shapelint.errors import LoadError
from shapelint.graph.nested import leaves
from shapelint.limits import MAX_NESTING
from shapelint.tracing.builder import check_node_count

from .values import Entry, Reference, as_reference, decode, expect, line_of

_CONSTANT = "_CONSTANT_VALUE"


class Use(NamedTuple):
    """One call of a layer."""

    entry: Entry
    name: str
    number: int
    args: list[Any]
    kwargs: dict[str, Any]


class Topology(NamedTuple):
    inputs: dict[str, Entry]  # by name, in order, with the entry that states each one's shape
    uses: list[Use]
    outputs: list[Reference]
    # What to take from the call number of a reference to each layer, in `uses`.
    call_offsets: dict[str, int]


def is_model(entry: Entry) -> bool:
    config = entry.get("config")
    if entry.get("class_name") in ("Sequential", "Functional", "Model"):
        return True
    return isinstance(config, dict) and {"layers", "input_layers", "output_layers"} <= config.keys()


def layers_of(model: Entry) -> list[Entry]:
    config = model.get("config")
    listed = config.get("layers") if isinstance(config, dict) else config
    layers = expect(listed, list, "its list of layers", model)
    check_node_count(len(layers))
    return [expect(entry, dict, "a layer", model) for entry in layers]


def config_of(entry: Entry) -> Entry:
    config = entry.get("config")
    if isinstance(config, list) and is_model(entry):
        return {"layers": config}
    return expect(config, dict, f"the config of a {class_of(entry)}", entry)


def class_of(entry: Entry) -> str:
    """A registered class is written as `package>Name`."""
    return expect(entry.get("class_name"), str, "a layer's class", entry).rpartition(">")[2]


def name_of(entry: Entry, position: int = 0) -> str:
    name = entry.get("name") or config_of(entry).get("name")
    return expect(name or f"{class_of(entry).lower()}_{position}", str, "a layer's name", entry)


def read_topology(model: Entry, depth: int = 0) -> Topology:
    if depth > MAX_NESTING:
        raise LoadError(f"models are nested over {MAX_NESTING} deep, the limit", line_of(model))
    if "input_layers" in config_of(model) or class_of(model) != "Sequential":
        return _functional(model)
    return _sequential(model, depth)


def _sequential(model: Entry, depth: int) -> Topology:
    layers = layers_of(model)
    if not layers:
        raise LoadError("the model has no layers", line_of(model))
    inputs, uses = _sequential_inputs(model, layers, depth)
    previous = [Reference(name) for name in [use.name for use in uses] or inputs]
    calls: Counter[str] = Counter()
    for position, entry in enumerate(layers):
        if class_of(entry) == "InputLayer":
            continue
        name = name_of(entry, position)
        uses.append(Use(entry, name, calls[name], [previous], {}))
        count = len(_ends(entry, "output_layers")) if "output_layers" in config_of(entry) else 1
        previous = [Reference(name, calls[name], index) for index in range(count)]
        calls[name] += 1
    return Topology(inputs, uses, previous, {})


def _sequential_inputs(
    model: Entry, layers: list[Entry], depth: int
) -> tuple[dict[str, Entry], list[Use]]:
    """Its inputs, and the branches that Keras 1 lets a first Merge layer hold."""
    first = layers[0]
    if class_of(first) == "InputLayer":
        return {name_of(first): first}, []
    if class_of(first) == "Merge" and "layers" in config_of(first):
        inputs: dict[str, Entry] = {}
        uses = []
        for position, branch in enumerate(layers_of(first), 1):
            (stated, *_), own = (
                read_topology(branch, depth + 1).inputs.values(),
                f"input_{position}",
            )
            inputs[own] = stated
            uses.append(Use(branch, name_of(branch, position), 0, [Reference(own)], {}))
        return inputs, uses
    if is_model(first):
        return read_topology(first, depth + 1).inputs, []
    is_stated = any(config_of(first).get(key) for key in ("batch_input_shape", "input_shape"))
    return {"input": first if is_stated else model}, []


def _functional(model: Entry) -> Topology:
    layers = layers_of(model)
    by_name = {name_of(entry, position): entry for position, entry in enumerate(layers)}
    uses = [
        Use(entry, name_of(entry, position), number, *_arguments(node, by_name, entry))
        for position, entry in enumerate(layers)
        for number, node in enumerate(calls_of(entry))
    ]
    inputs: dict[str, Entry] = {}
    for source in _ends(model, "input_layers"):
        what = f"its input {source.layer}"
        inputs[source.layer] = expect(by_name.get(source.layer), dict, what, model)
    references = [each for use in uses for each in leaves([use.args, use.kwargs], Reference)]
    outputs = _ends(model, "output_layers")
    if any(_is_keras_3(node) for entry in layers for node in calls_of(entry)):
        # Calls count from 0 here, yet outputs count a nested Functional's from 1.
        call_offsets = _offsets(references, by_name, skips=())
        output_offsets = _offsets(outputs, by_name, skips=("Functional",))
    else:
        kinds = ("Functional", "Sequential")
        call_offsets = output_offsets = _offsets(references + outputs, by_name, skips=kinds)
    outputs = [
        replace(each, call=each.call - output_offsets.get(each.layer, 0)) for each in outputs
    ]
    return Topology(inputs, uses, outputs, call_offsets)


def _offsets(
    references: list[Reference], layers: dict[str, Entry], skips: tuple[str, ...]
) -> dict[str, int]:
    """The nested models whose call 0 is their own construction, so that real ones start at 1.

    Versions differ on which do, so the numbers that the file uses have the last word.
    """
    numbers = defaultdict(set)
    for each in references:
        if each.layer in layers and is_model(layers[each.layer]):
            numbers[each.layer].add(each.call)
    offsets = {}
    for name, used in numbers.items():
        kind = "Sequential" if class_of(layers[name]) == "Sequential" else "Functional"
        offsets[name] = int(
            0 not in used and (kind in skips or len(calls_of(layers[name])) in used)
        )
    return offsets


def calls_of(entry: Entry) -> list[Any]:
    return expect(entry.get("inbound_nodes") or [], list, "a layer's inbound_nodes", entry)


def _is_keras_3(node: object) -> bool:
    return isinstance(node, dict) and "args" in node and "kwargs" in node


def _arguments(
    node: Any, layers: dict[str, Entry], entry: Entry
) -> tuple[list[Any], dict[str, Any]]:
    if _is_keras_3(node):
        args, kwargs = decode(node["args"]), decode(node["kwargs"])
        return expect(args, list, "a call's args", entry), expect(kwargs, dict, "its kwargs", entry)
    # Keras 2 lists the tensors of the first argument, each with a copy of the other arguments.
    others: list[Any] = []
    first = _first_argument(decode(node), others, entry)
    kwargs = decode(others[0] if others else {}, layers)
    lone = first[0] if isinstance(first, list) and len(first) == 1 else first
    return [lone], expect(kwargs, dict, "a call's kwargs", entry)


def _first_argument(node: Any, others: list[Any], entry: Entry) -> Any:
    if isinstance(node, dict):
        return {key: _first_argument(each, others, entry) for key, each in node.items()}
    expect(node, list, "a layer's inbound node", entry)
    reference = as_reference(node)
    if reference is None and (node[:1] != [_CONSTANT] or len(node) < 3):
        return [_first_argument(each, others, entry) for each in node]
    others += node[3:]
    return reference or node[2]


def _ends(model: Entry, key: str) -> list[Reference]:
    """The `input_layers` or `output_layers` of a model, flattened."""
    stated = config_of(model).get(key)
    ends = [*leaves(_first_argument(decode(stated or []), [], model), Reference)]
    if not ends:
        raise LoadError(f"the model is damaged: it has no {key}", line_of(model))
    return ends

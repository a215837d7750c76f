"""From a Keras model's config to a graph, with nested models inlined."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from shapelint.errors import LoadError
from shapelint.frameworks.keras.calls import NAMED_INPUTS, bind
from shapelint.frameworks.layers.kinds import dtype_named
from shapelint.frameworks.layers.layer import Call, Layer, LayerType, Tensors
from shapelint.frameworks.layers.wrappers import CUSTOM
from shapelint.graph import DeclaredShape, Framework, Graph, Input, Origin
from shapelint.graph.nested import leaves
from shapelint.limits import MAX_RANK
from shapelint.tracing.builder import Builder, Collector, Operand, check_node_count, output_name

from .entries import LayerReader
from .keras1 import dim_ordering
from .topology import Topology, class_of, config_of, is_model, read_topology
from .values import Entry, Reference, as_shape, decode, line_of, resolved
from .weights import Kernels, manifest_kernels

# Keras states other shapes for these than it gives when they run.
_MISSTATED = frozenset({"RandomCrop", "MelSpectrogram", "STFTSpectrogram"})


def build_graph(document: Entry, kernels: Kernels | None = None) -> Graph:
    model = unwrap(document)
    reader = LayerReader(
        kernels or manifest_kernels(document, model), _read_model, dim_ordering(model)
    )
    topology = read_topology(model)
    network = _Network(reader, topology, depth=0)
    inputs = [_read_input(name, entry) for name, entry in topology.inputs.items()]
    builder = Collector()
    outputs = network.inline(builder, "", tuple(topology.inputs), is_reused=False)
    return Graph(
        inputs,
        builder.nodes,
        [*outputs],
        builder.constants,
        _trusted(network.recorded, builder, reader.classes),
        framework=Framework.TENSORFLOW,
        is_built=all(each.shape is not None for each in inputs),
        fixed_from_axis=None if class_of(model) == "Sequential" else 1,
    )


def unwrap(document: Entry) -> Entry:
    """The model's own entry, out of what TensorFlow.js puts around it."""
    model = document
    for key in ("modelTopology", "model_config"):
        if isinstance(inner := model.get(key), dict):
            model = inner
    if "class_name" not in model and "layers" in model:
        kind = "Functional" if "input_layers" in model else "Sequential"
        return {"class_name": kind, "config": model}
    if is_model(model):
        return model
    config = model.get("config")
    if isinstance(config, dict) and isinstance(config.get("layers"), list):
        return {**model, "class_name": "Functional" if "input_layers" in config else "Sequential"}
    raise LoadError(
        f"{class_of(model)} is a subclassed model or a lone layer, so the file holds no graph "
        "of layers; export the model to ONNX and check that",
        line_of(model),
    )


def _read_model(reader: LayerReader, entry: Entry, depth: int) -> Layer:
    network = _Network(reader, read_topology(entry, depth), depth)
    origin = Origin(Framework.TENSORFLOW, class_of(entry), line_of(entry))
    return Layer(LayerType(network.lower), {}, origin, size=network.size + 1)


class _Network:
    """A model whose layers have been read, ready to be inlined at each of its calls."""

    def __init__(self, reader: LayerReader, topology: Topology, depth: int) -> None:
        self._topology = topology
        self._layers = [reader.read(use.entry, depth + 1) for use in topology.uses]
        self.size = sum(layer.size for layer in self._layers)
        check_node_count(self.size)
        self.recorded: dict[str, DeclaredShape] = {}
        self._outputs_read: Counter[str] = Counter()
        for reference in self._references():
            count = max(self._outputs_read[reference.layer], reference.index + 1)
            self._outputs_read[reference.layer] = count

    def lower(self, call: Call) -> Tensors:
        inputs, names = call.inputs, self._topology.inputs
        by_name = call.layer.arguments.get(NAMED_INPUTS)
        if isinstance(by_name, dict) and by_name.keys() >= names.keys():
            inputs = tuple(each.name for name in names for each in leaves(by_name[name], Operand))
        if len(inputs) != len(names):
            call.fail(f"the model has {len(names)} inputs, but is called on {len(inputs)}")
        inputs = tuple(map(partial(_conformed, call), inputs, names.values()))
        prefix = f"{call.label}/"
        return call.expose(self.inline(call.builder, prefix, inputs, call.is_reused))

    def inline(self, builder: Builder, prefix: str, inputs: Tensors, is_reused: bool) -> Tensors:
        topology = self._topology
        given = dict(zip(topology.inputs, inputs, strict=True))
        resolve = partial(self._operand, prefix, given, topology.call_offsets)
        for use, layer in zip(topology.uses, self._layers, strict=True):
            layer, tensors = bind(layer, resolved(use.args, resolve), resolved(use.kwargs, resolve))
            name, reads = _call_name(prefix + use.name, use.number), self._outputs_read[use.name]
            Call(builder, layer, name, tensors, "", is_reused or use.number > 0, reads or 1).lower()
        return tuple(self._operand(prefix, given, {}, each).name for each in topology.outputs)

    def _operand(
        self, prefix: str, given: dict[str, str], offsets: dict[str, int], reference: Reference
    ) -> Operand:
        if reference.layer in given:
            return Operand(given[reference.layer], reference.shape)
        number = reference.call - offsets.get(reference.layer, 0)
        name = output_name(_call_name(prefix + reference.layer, number), reference.index)
        if reference.shape is not None:
            self.recorded[name] = reference.shape
        return Operand(name, reference.shape)

    def _references(self) -> Iterator[Reference]:
        for use in self._topology.uses:
            yield from leaves([use.args, use.kwargs], Reference)
        yield from self._topology.outputs


def _conformed(call: Call, tensor: str, entry: Entry) -> str:
    shape = as_shape(_stated_shape(entry, config_of(entry)))
    if not shape:
        return tensor
    return call.piece([tensor]).emit("ConformRank", rank=len(shape), ends_in_one=shape[-1] == 1)[0]


def _call_name(layer: str, number: int) -> str:
    return f"{layer}@{number}" if number else layer


def _trusted(
    recorded: dict[str, DeclaredShape], builder: Collector, classes: set[str]
) -> dict[str, DeclaredShape]:
    """The recorded shapes that count as claims. Those of unknown layers are all we have of them."""
    if _MISSTATED.isdisjoint(classes):
        return recorded
    unknown = {name for node in builder.nodes if node.domain == CUSTOM for name in node.outputs}
    return {name: shape for name, shape in recorded.items() if name in unknown}


def _read_input(name: str, entry: Entry) -> Input:
    config = config_of(entry)
    stated = _stated_shape(entry, config)
    shape = as_shape(stated)
    if stated is not None and shape is None:
        cause = f"the shape of {name} is not a list of up to {MAX_RANK} sizes"
        raise LoadError(cause, line_of(entry))
    declared: DeclaredShape | None = ("N", *shape[1:]) if shape and shape[0] is None else shape
    dtype = dtype_named(config.get("input_dtype") or config.get("dtype"))
    return Input(name, declared, dtype, line=line_of(entry))


def _stated_shape(entry: Entry, config: Entry) -> Any:
    for key in ("batch_shape", "batch_input_shape", "build_input_shape"):
        if config.get(key) is not None:
            return decode(config[key])
    per_sample = decode(config.get("input_shape") or config.get("shape"))
    if isinstance(per_sample, list):
        return [config.get("batch_size"), *per_sample]
    built = entry.get("build_config")
    shape = decode(built.get("input_shape")) if isinstance(built, dict) else None
    return shape if as_shape(shape) else None

"""From a GraphDef, or each signature of a SavedModel, to a graph."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from shapelint.errors import NotAModel
from shapelint.frameworks.layers.layer import Tensors
from shapelint.graph import Constant, DeclaredShape, DType, Framework, Graph, Input, Signature
from shapelint.limits import MAX_NODES
from shapelint.loaders.registry import LoadOptions
from shapelint.loaders.wire import too_many_nodes
from shapelint.tracing.builder import Collector, output_name

from .operations import Function, Operation, node_of, read_function, read_operations, tensor_name
from .regions import depth_first
from .scope import Context, Repeats, Scope

_PLACEHOLDERS = ("Placeholder", "PlaceholderV2")
_LAST_WITHOUT_UNKNOWN_RANK = 21  # of the versions of GraphDef
# A graph that was saved for training ends in these too, which are no part of the model.
_UPKEEP = ("Save", "Restore", "MergeV2Checkpoints", "Assign", "Apply", "ResourceApply", "NoOp")


def build_graphs(message: Any, options: LoadOptions) -> list[Graph]:
    signatures: list[Signature] = []
    if message.DESCRIPTOR.name == "SavedModel":
        if not message.meta_graphs:
            return []
        served = max(message.meta_graphs, key=lambda each: "serve" in each.meta_info_def.tags)
        message, signatures = served.graph_def, _signatures(served)
    if len(message.node) > MAX_NODES:
        raise too_many_nodes()
    operations = {each.name: each for each in read_operations(message.node)}
    if not operations or not all(each.name and each.type for each in operations.values()):
        return []
    _refuse_opencv(operations)
    library = {each.signature.name: each for each in message.library.function}

    @cache
    def functions(name: str) -> Function | None:
        return read_function(library[name]) if name in library else None

    is_old = message.versions.producer <= _LAST_WITHOUT_UNKNOWN_RANK
    repeats = Repeats()

    def build(outputs: Tensors, name: str = "") -> Graph:
        return _build(operations, functions, repeats, outputs, options, is_old, name)

    graphs = []
    for each in signatures:
        outputs = tuple(sorted(set(each.outputs.values())))
        graphs.append(build(outputs, each.name if len(signatures) > 1 else ""))
        graphs[-1].signature = each
    return graphs or [build(_ends(operations))]


def _signatures(meta_graph: Any) -> list[Signature]:
    """The default's first."""

    def tensors(entries: Any) -> dict[str, str]:
        return {str(e.key): name for e in entries if (name := tensor_name(e.value.name))}

    entries = {str(each.key): each.value for each in meta_graph.signature_def}
    return [
        Signature(name, tensors(entries[name].inputs), outputs)
        for name in sorted(entries, key=lambda name: (name != "serving_default", name))
        if not name.startswith("__saved_model") and (outputs := tensors(entries[name].outputs))
    ]


def _ends(operations: dict[str, Operation]) -> Tensors:
    """The nodes that nothing reads, but for those that save, restore and train."""
    kept = [each for each in operations.values() if not each.type.startswith(_UPKEEP)]
    read = {node_of(name) for each in operations.values() for name in each.inputs}
    read |= {name for each in kept for name in each.controls}
    computed = tuple(each.name for each in kept if each.inputs)
    return tuple(name for name in computed if name not in read) or computed[-1:]


def _build(
    operations: dict[str, Operation],
    functions: Callable[[str], Function | None],
    repeats: Repeats,
    outputs: Tensors,
    options: LoadOptions,
    is_old: bool,
    name: str,
) -> Graph:
    """As in a session, any node can be fed, and only what the outputs need is run."""
    fed = {*options.input_spec.inputs}
    if not any(each.type in _PLACEHOLDERS for each in operations.values()):
        fed |= {each.name for each in operations.values() if each.type == "PlaceholderWithDefault"}
    fed |= {each.name for each in operations.values() if each.type in _PLACEHOLDERS}

    def sources(name: str) -> list[str]:
        return operations[name].sources if name in operations and name not in fed else []

    reached = set(depth_first(map(node_of, outputs), sources))
    needed = [each for each in operations.values() if each.name in reached]
    placeholders = [each for each in needed if each.name in fed]
    is_old = is_old and not any(each.attributes.get("shape") for each in placeholders)
    body = Function((), [each for each in needed if each.name not in fed], outputs)
    builder = Collector()
    Scope(Context(builder, functions, {*operations}, set(), repeats), body).lower()
    made = {tensor for node in builder.nodes for tensor in node.outputs}
    return Graph(
        [_input(each, is_old) for each in placeholders],
        builder.nodes,
        [each for each in outputs if each in made or node_of(each) not in operations],
        builder.constants,
        _recorded(body.operations),
        framework=Framework.TENSORFLOW,
        name=name,
        fixed_from_axis=0,
    )


def _input(operation: Operation, is_old: bool) -> Input:
    """Old graphs wrote any shape that was not wholly known as a scalar's."""
    shape, dtype = (operation.attributes.get(name) for name in ("shape", "dtype"))
    dtype = dtype if isinstance(dtype, int) else DType.UNKNOWN
    if not _is_shape(shape) or (is_old and dtype not in (DType.STRING, DType.BOOL)):
        return Input(operation.name, None, dtype)
    assert isinstance(shape, tuple)
    return Input(operation.name, ("N", *shape[1:]) if shape[:1] == (None,) else shape, dtype)


def _is_shape(value: object) -> bool:
    return isinstance(value, tuple) and all(each is None or type(each) is int for each in value)


def _recorded(operations: list[Operation]) -> dict[str, DeclaredShape]:
    """A scalar's shape is left out, since a handle to a variable or a list records that too."""
    return {
        output_name(each.name, index): shape
        for each in operations
        if isinstance(shapes := each.attributes.get("_output_shapes"), tuple)
        for index, shape in enumerate(shapes)
        if shape and _is_shape(shape)
    }


def _refuse_opencv(operations: dict[str, Operation]) -> None:
    """OpenCV's text graphs name weights that stand only in the .pb beside them."""
    kernels = [each.inputs[1:2] for each in operations.values() if each.type == "Conv2D"]
    values = (each.attributes.get("value") for each in operations.values())
    has_weights = any(isinstance(each, Constant) and len(each.shape) == 4 for each in values)
    if kernels and not has_weights and all(node_of(k[0]) not in operations for k in kernels if k):
        raise NotAModel("this graph for OpenCV leaves out its weights; check the .pb beside it")

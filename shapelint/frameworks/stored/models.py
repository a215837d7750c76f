"""Models in files, as a script runs them: what each takes, and what it then gives."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, BinaryIO, cast

from shapelint.errors import LoadError, UsageError
from shapelint.graph import DType, Graph, Input
from shapelint.inference import Analysis, analyze, write_shape
from shapelint.input_spec import InputSpec
from shapelint.limits import MAX_PICKLE_BYTES
from shapelint.python.machine import Machine, exception
from shapelint.python.native import frozen
from shapelint.python.project_machine import ProjectMachine
from shapelint.python.values import SHAPE_ERROR, Thrown, Value
from shapelint.tracing.recorder import Array, Dim, Refused
from shapelint.tracing.unknown import Kind, Undecided, Unknown

from .access import give_up, name_of, read, reads
from .formats.header import NotRead
from .refusals import escaped, refuse

_TYPES = {each.value: each.label for each in DType if each is not DType.UNKNOWN}
_STEPS_PER_NODE = 3


def _graph(vm: Machine, source: Value) -> tuple[str, Graph]:
    """`source` is a path, or a pair of one and "prototxt" or the name of a signature."""
    assert isinstance(vm, ProjectMachine)
    path, part = source if type(source) is tuple else (source, None)
    name, part = name_of(vm, path), frozen(vm, part)
    graphs: list[Graph] = read(vm, name, "models", vm.read_model, part == "prototxt")
    if part not in (None, "prototxt"):
        graphs = [each for each in graphs if each.signature and each.signature.name == part]
    if len(graphs) != 1:
        give_up(name, "holds several models" if graphs else "has no such signature")
    (graph,) = graphs
    if any(each.container for each in graph.inputs):
        raise Undecided(f"{name} takes more than tensors")
    if not _analysed(vm, graph, {}).tensors.keys() >= set(graph.outputs):
        give_up(name, "is damaged")
    vm.project.discretion.allow(" ".join([*(each.name for each in graph.inputs), *graph.outputs]))
    return name, graph


@lru_cache(16)
def _analysis(graph: Graph, shapes: tuple[tuple[str, tuple[int | str, ...]], ...]) -> Analysis:
    if graph.signature and shapes:  # TensorFlow does not hold a call to the ranks either
        fed = [own._replace(shape=dict(shapes).get(own.name, own.shape)) for own in graph.inputs]
        graph = replace(graph, inputs=fed)
    return analyze(graph, InputSpec(dict(shapes)))


def _analysed(vm: Machine, graph: Graph, shapes: dict[str, tuple[int | str, ...]]) -> Analysis:
    vm.spend(len(graph.nodes) * _STEPS_PER_NODE if shapes else 0)
    try:
        return _analysis(graph, tuple(shapes.items()))
    except (LoadError, UsageError):
        raise Undecided("a stored model cannot be followed at this input") from None


def _fixed(shape: Sequence[object] | None) -> tuple[int | None, ...] | None:
    return None if shape is None else tuple(n if type(n) is int and n > 0 else None for n in shape)


@reads("native.stored.signature")
def _signature(vm: Machine, source: Value) -> Any:
    """The inputs and the outputs, each with its name, its fixed sizes and its type."""
    _, graph = _graph(vm, source)
    tensors = _analysed(vm, graph, {}).tensors
    return (
        [(each.name, _fixed(each.shape), _TYPES.get(each.dtype)) for each in graph.inputs],
        [
            (name, _fixed(graph.recorded.get(name, each.shape)), _TYPES.get(each.dtype))
            for name in graph.outputs
            for each in [tensors[name]]
        ],
    )


@reads("native.stored.keys")
def _keys(vm: Machine, source: Value) -> Any:
    """Of a SavedModel's signature: the place of each input and each output, by its key."""
    assert isinstance(vm, ProjectMachine)
    name, graph = _graph(vm, source)
    assert graph.signature is not None
    _, takes, gives = graph.signature
    inputs = [each.name for each in graph.inputs]
    if sorted(takes.values()) != sorted(inputs) or not {*gives.values()} <= {*graph.outputs}:
        give_up(name, "has a signature that is not followed")
    vm.project.discretion.allow(" ".join([*takes, *gives]))
    return (
        {key: inputs.index(each) for key, each in takes.items()},
        {key: graph.outputs.index(each) for key, each in gives.items()},
    )


def _fit_type(vm: Machine, lead: str, own: Input, array: Array) -> None:
    if (wanted := _TYPES.get(own.dtype)) and array.dtype and array.dtype != wanted:
        vm.tracer.refuse(f"{lead} {wanted}, but gets {array.dtype}", fault="input")


def _fit_shape(vm: Machine, lead: str, own: Input, array: Array, first: int | None) -> None:
    """From axis `first` on, the sizes have to be those that the file states."""
    if not own.shape or array.sizes is None:
        return
    sizes = _fixed(own.shape) or ()
    message = f"{lead} {write_shape(sizes)}, but gets {{}}"
    vm.tracer.require(array.rank == len(sizes), message, array.shape, fault="input")
    for size, given in [*zip(sizes, array.shape, strict=True)][first:] if first is not None else ():
        if size is not None:
            vm.tracer.require(given == size, message, array.shape, fault="input")


@reads("native.stored.feed")
def _feed(vm: Machine, function: str, source: Value, at: int, array: Value, how: str) -> None:
    """`how` is "exact", "typed" for a runtime that takes any shape, or "converts" if it casts."""
    name, graph = _graph(vm, source)
    own = graph.inputs[at]
    lead = escaped(f"feeds {name}, whose input {own.name} takes")

    def fit(array: Array) -> None:
        if how != "converts":
            _fit_type(vm, lead, own, array)
        if how != "typed":
            _fit_shape(vm, lead, own, array, 0 if how == "exact" else graph.fixed_from_axis)

    if type(array) is Array:
        try:
            vm.tracer.call(function, lambda: fit(array))
        except Refused:
            raise Thrown(exception(SHAPE_ERROR, "a model refuses its input")) from None


@reads("native.stored.run")
def _run(vm: Machine, function: str, source: Value, fed: list[Value], kind: str) -> Value:
    """The outputs for one array for each input. Where an array is not known, the file speaks."""
    assert isinstance(vm, ProjectMachine)
    (name, graph), tracer = _graph(vm, source), vm.tracer
    arrays = [each for each in fed if type(each) is Array]
    symbols: dict[str, Any] = {}
    shapes: dict[str, tuple[int | str, ...]] = {}

    def size(given: int | Dim, stated: object, axis: int) -> int | str:
        if type(given) is int or type(cast(Dim, given).value) is int:
            return int(given)
        if axis and type(stated) is int and stated > 0 and graph.fixed_from_axis is not None:
            return stated
        label = next((k for k, each in symbols.items() if str(each) == str(given)), None)
        symbols[label := label or f"fed_{len(symbols)}"] = given
        return label

    for own, array in zip(graph.inputs, fed, strict=True):
        if type(array) is Array and array.sizes is not None:
            stated = (
                own.shape if own.shape and len(own.shape) == array.rank else [None] * array.rank
            )
            shapes[own.name] = tuple(map(size, array.shape, stated, range(array.rank)))
    analysis = _analysed(vm, graph, shapes)
    # A fault that the file has at any input is reported where the file is checked.
    if (step := next(iter(analysis.failures), None)) and not _analysed(vm, graph, {}).failures:
        vm.project.discretion.allow(why := f"{step.name} {step.violations[0].message}")
        given = ", ".join(write_shape(each.sizes) for each in arrays)
        advice = "give it an input of the shape that it was made for"
        refuse(vm, function, "input", f"feeds {given} to {name}, in which {why}", advice)

    def result(output: str) -> Value:
        tensor = analysis.tensors[output]
        why = vm.give_up(Kind.FILE, f"a size that {name} gives is not known", of=int)
        if tensor.shape is None:
            return Unknown(why.cause, object, True)
        sizes = [n if type(n) is int else symbols.get(str(n), why.another()) for n in tensor.shape]
        made = (
            tracer.shaped(arrays[0], sizes, *arrays[1:]) if arrays else tracer.create(sizes, None)
        )
        return made.alias(_TYPES.get(tensor.dtype), kind)

    return tracer.call(function, lambda: [result(each) for each in graph.outputs])


def keras_weights(file: BinaryIO) -> tuple[dict[str, tuple[int, ...]], list[list[str]] | None]:
    from .formats import hdf5

    if file.read(2) == b"PK":
        with zipfile.ZipFile(file) as archive:
            if (member := archive.getinfo("model.weights.h5")).file_size > MAX_PICKLE_BYTES:
                raise NotRead(f"has more than {MAX_PICKLE_BYTES >> 20} MiB of weights")
            file = io.BytesIO(archive.read(member))
    contents = hdf5.read_whole(file)
    return contents.shapes, contents.layers


@reads("native.stored.keras_weights")
def _weights(vm: Machine, source: Value) -> Value:
    """The shapes by path, and in the older layout the paths of each layer's weights."""
    shapes, layers = read(vm, name_of(vm, source), "models", keras_weights)
    vm.allocate(len(shapes))
    return cast(Value, ({**shapes}, layers and [[*each] for each in layers]))

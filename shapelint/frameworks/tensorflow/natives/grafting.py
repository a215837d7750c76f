"""Adding to the trace what the lowerings of model files make of a layer or a function."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from shapelint.errors import LoadError
from shapelint.frameworks.arrays.arguments import bounded
from shapelint.frameworks.arrays.dtypes import ElementType
from shapelint.frameworks.layers.layer import Builder, Call, Layer, Tensors
from shapelint.frameworks.layers.values import UNKNOWN, Operand
from shapelint.frameworks.layers.wrappers import CUSTOM
from shapelint.graph import Constant, DType
from shapelint.graph.nested import leaves
from shapelint.python.costs import weigh
from shapelint.python.machine import Machine
from shapelint.python.values import Value
from shapelint.symbolic import Expression
from shapelint.tracing import Site, Tracer
from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.tracer import arrays_in
from shapelint.tracing.unknown import Cause, Undecided, Unknown

from .state import TENSOR

_PLAIN = (int, float, bool, str, type(None), type(...))
_LABELS = {int(each): each.label for each in DType if each}


def operand(tracer: Tracer, value: Value) -> object:
    """A value of source code as the lowerings of files take it."""
    kind = type(value)
    if kind in _PLAIN:
        return value
    if kind is Array:
        sizes = value.sizes
        return Operand(value.name, sizes and tuple(n if type(n) is int else None for n in sizes))
    if kind is Dim and isinstance(value.value, int | float):
        return value.pinned()
    if kind is Dim and isinstance(value.value, Expression):
        return Operand(tracer.sizes([value], is_scalar=True).name, ())
    if kind is Dim or (kind is Unknown and value.kind in (int, float)):
        return Operand(tracer.constant((), None).name, ())
    if isinstance(value, list | tuple | range):
        return [operand(tracer, each) for each in bounded(value)]
    return value.name if kind is ElementType else value if kind is Layer else UNKNOWN


def renamed(value: Any, names: Mapping[str, str]) -> Any:
    """An attribute of a node, with other tensors in place of those that it names."""
    kind = type(value)
    if kind is str:
        return names.get(value, value)
    if kind is tuple:
        return tuple([renamed(each, names) for each in value])
    return value


def graft(
    vm: Machine,
    site: Site,
    given: Value,
    make: Callable[[], tuple[Layer, Tensors]],
    is_reused: bool = False,
) -> list[Array] | Unknown:
    """The results of the call that `make` states. `given` are the arguments that it is made of."""
    tracer = vm.tracer
    weigh(vm, given, walks_ranges=False)

    def work() -> list[Array] | Unknown:
        try:
            layer, inputs = make()
            builder = Builder()
            outputs = Call(builder, layer, "#call", inputs, is_reused=is_reused).lower()
            if all(node.domain != CUSTOM for node in builder.nodes):
                return _added(tracer, builder, outputs)
            cause = None
        except Undecided as error:
            cause = error.cause
        except LoadError:
            cause = None
        cause = cause or next((each.cause for each in _unknowns(given)), None)
        cause = cause or Cause(f"{site.origin.type} is not modelled for these arguments")
        cause.place = cause.place or vm.place()
        tracer.lost(cause, *arrays_in(given))
        return Unknown(cause, object, True)

    outer, tracer.kind = tracer.kind, TENSOR
    try:
        return tracer.call(site.origin.type, work, site)
    finally:
        tracer.kind = outer


def _unknowns(given: Value) -> Iterator[Unknown]:
    return leaves(given, Unknown)


def _added(tracer: Tracer, builder: Builder, outputs: Tensors) -> list[Array]:
    names = {name: _stored(tracer, each) for name, each in builder.constants.items()}
    for node in builder.nodes:
        attributes = {key: renamed(value, names) for key, value in node.attributes.items()}
        inputs = renamed(node.inputs, names)
        made = tracer.add(node.op, node.domain, inputs, attributes, len(node.outputs))
        names.update(zip(node.outputs, (each.name for each in made), strict=True))
    return [array_named(tracer, each) for each in renamed(outputs, names)]


def _stored(tracer: Tracer, constant: Constant) -> str:
    return tracer.constant(constant.shape, _LABELS.get(constant.dtype), constant.values).name


def array_named(tracer: Tracer, name: str) -> Array:
    return Array(tracer, name, tracer.propagator.tensors[name].shape, None, TENSOR)

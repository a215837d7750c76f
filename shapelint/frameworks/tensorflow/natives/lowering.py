"""Calling from source a layer or a function whose lowering serves saved models too."""

from __future__ import annotations

from collections.abc import Callable
from typing import cast

from shapelint.frameworks.arrays.arguments import bounded
from shapelint.frameworks.arrays.calling import lowered
from shapelint.frameworks.arrays.dtypes import ElementType
from shapelint.frameworks.layers.layer import BadArgument, Call, Layer, Tensors
from shapelint.graph.nested import leaves
from shapelint.python.costs import weigh
from shapelint.python.machine import Machine
from shapelint.python.values import Value
from shapelint.symbolic import Expression
from shapelint.tracing.operation import Site
from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.tracer import Tracer
from shapelint.tracing.unknown import Cause, Undecided, Unknown

from .state import TENSOR

_AS_THEY_ARE = (int, float, bool, str, type(None), type(...), Array, Unknown, Layer)


def converted(tracer: Tracer, value: Value) -> object:
    """An argument as TensorFlow takes it: a number that is not fixed is a tensor."""
    if type(value) is Dim and isinstance(value.value, int | float):
        return value.pinned()
    if type(value) is Dim and isinstance(value.value, Expression):
        return tracer.sizes([value], is_scalar=True)
    if type(value) is Dim or (type(value) is Unknown and value.kind in (int, float)):
        return tracer.constant((), None)
    if type(value) in _AS_THEY_ARE:
        return value
    if isinstance(value, list | tuple | range):
        return [converted(tracer, each) for each in bounded(value)]
    if isinstance(value, ElementType):
        return value.name
    return Unknown(Cause("an object is given where plain data is needed"))


def site_of(vm: Machine, label: str) -> Site:
    tracer = vm.tracer
    return tracer.call(label, lambda: tracer.evaluator.site(label, None), kind=TENSOR)


def lower_call(
    vm: Machine,
    site: Site,
    given: Value,
    make: Callable[[], tuple[Layer, Tensors]],
    is_reused: bool = False,
) -> list[Array] | Unknown:
    """The results of the call that `make` states. `given` are the arguments that it is made of."""
    weigh(vm, given, walks_ranges=False)
    name = site.origin.type

    def lower(tracer: Tracer, given: Value) -> list[Array]:
        try:
            layer, inputs = make()
            outputs = Call(tracer, layer, "", inputs, is_reused=is_reused).lower()
        except BadArgument:
            causes = (each.cause for each in leaves(given, Unknown))
            raise Undecided(next(causes, f"{name} is not modelled for these arguments")) from None
        return [tracer.tensor(each) for each in outputs]

    return cast(list[Array] | Unknown, lowered(vm, name, TENSOR, lower, [given], {}, site))

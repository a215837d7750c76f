"""PyTorch and einops as the evaluator sees them: the functions of `functions/`."""

from __future__ import annotations

import math
from functools import partial

from shapelint.frameworks.arrays.arguments import integer, multiplied, need_shape
from shapelint.frameworks.arrays.calling import NDARRAY, array_class, declare_class
from shapelint.frameworks.arrays.dtypes import ELEMENT_TYPES, ElementType
from shapelint.frameworks.arrays.natives import DTYPE, call, each_row, find, replace_data
from shapelint.frameworks.arrays.table import Lowering
from shapelint.python.imports import member
from shapelint.python.machine import Machine
from shapelint.python.native import NATIVES, method, native
from shapelint.python.text import written
from shapelint.python.values import (
    CLASSES,
    Builtin,
    Class,
    Keywords,
    Property,
    TensorShape,
    Value,
)
from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Kind, Unknown

from . import modules
from .functions import FUNCTIONS
from .functions.creation import typed_tensor
from .functions.reductions import ValuesAndIndices
from .functions.tensor import overwrite
from .ranks import ranked

__all__ = ["modules"]

TENSOR = "torch.Tensor"
_INITIALISERS = (
    "uniform normal trunc_normal constant ones zeros eye dirac xavier_uniform xavier_normal "
    "kaiming_uniform kaiming_normal orthogonal sparse"
)


_NARROW = ("float16", "bfloat16", "float32")


class _Autocast:
    was_used = False  # then a tensor of one of the narrow floats may have any of them


@native("native.mix_precision")
def _mix_precision(vm: Machine) -> None:
    vm.state(_Autocast).was_used = True


def _call(name: str, function: Lowering, vm: Machine, /, *args: Value, **kwargs: Value) -> Value:
    args = (*ranked(vm, name, args),)
    result = call(TENSOR, name, function, vm, *args, **kwargs)
    if type(result) is Array and result.dtype == "float32" and vm.tracer.default_float is None:
        # The lowerings take it for the default, which the script has changed.
        is_given = any(type(each) is Array and each.dtype == "float32" for each in args)
        result = result if is_given else result.alias(None)
    if type(result) is ElementType and result.name in _NARROW and vm.state(_Autocast).was_used:
        return vm.give_up(Kind.NOT_MODELLED, "autocast chooses a type", of=object)
    if type(result) is tuple and name in (f"{TENSOR}.@shape", f"{TENSOR}.size"):
        return TensorShape(result)
    if type(result) is ValuesAndIndices:
        return vm.call(member(vm, "torch", "_ValuesAndIndices"), [tuple(result)], {})
    return result


def _builtin(name: str) -> Builtin | None:
    function, is_method = find(FUNCTIONS, name), name.startswith(f"{TENSOR}.")
    return function and Builtin(name, partial(_call, name, function), is_method)


def _iterate(vm: Machine, array: Array) -> Value:
    return each_row(TENSOR, vm, array)


for _name in FUNCTIONS:
    if not _name.startswith(f"{TENSOR}."):
        NATIVES[_name] = _builtin(_name)
        NATIVES.setdefault(f"{_name}_", _builtin(f"{_name}_"))
    # `torch.cuda.FloatTensor if cuda else torch.FloatTensor` is then one value.
    if _name.startswith("torch.runtime.") and _name.endswith("Tensor"):
        NATIVES[_name] = NATIVES[_name.replace(".runtime", "")]
for _name in _INITIALISERS.split():
    native(f"torch.nn.init.{_name}_", f"torch.nn.init.{_name}")(
        lambda vm, tensor, *_, **__: overwrite(vm.tracer, tensor)
    )

NATIVES.update({f"torch.{word}": dtype for word, dtype in ELEMENT_TYPES.items()})
NATIVES.update({f"torch.{word}": getattr(math, word) for word in ("pi", "e", "inf", "nan")})
NATIVES.update({"torch.dtype": DTYPE, "torch.Size": CLASSES[TensorShape]})


def _backward(vm: Machine, /, loss: Value, gradient: Value = None, *_: Value, **__: Value) -> None:
    vm.backward_passes += 1
    need_gradient(vm, "backward", loss, gradient)


@native("native.need_gradient")
def need_gradient(vm: Machine, name: str, output: Value, gradient: Value) -> None:
    """Only a single number needs none, and one that is given has the output's shape."""
    tracer = vm.tracer
    if type(output) is not Array or output.sizes is None:
        return

    def demand() -> None:
        if type(gradient) is Array and gradient.sizes is not None:
            need_shape(tracer, gradient, output.shape, "a gradient")
        elif gradient is None and output.sizes:
            message, advice = "needs a single number, but gets {}", "take its mean or its sum"
            tracer.require(
                multiplied(output.shape) == 1, message, output.shape, fault="loss", advice=advice
            )

    tracer.call(name, demand)


def _tensor_class(vm: Machine) -> Class:
    make = Builtin(
        TENSOR,
        lambda vm, cls, /, *args, **_: (
            _call(TENSOR, partial(typed_tensor, vm.tracer.default_float), vm, *args)
            if cls is vm.array_class(TENSOR)
            else vm.give_up(Kind.NOT_MODELLED, "a subclass of Tensor is not modelled")
        ),
    )
    methods: Keywords = {
        "__new__": make,
        "__iter__": Builtin("__iter__", _iterate, True),
        "backward": Builtin("backward", _backward, True),
        "data": Property(_builtin(f"{TENSOR}.@data"), Builtin("data", replace_data)),
        "device": Property(
            Builtin(
                "device",
                lambda vm, _: vm.call(member(vm, "torch", "device"), [], {}),
            )
        ),
    }
    return array_class(TENSOR, methods, _builtin)


def _parameter(
    kind: str, vm: Machine, cls: Class, data: Value = None, *_: Value, **__: Value
) -> Array:
    array = vm.tracer.constant((0,), "float32") if data is None else vm.tracer.array(data)
    if (
        array.name in vm.tracer.inputs and array.sizes is not None
    ):  # made outside a model, but no data
        array = vm.tracer.constant(tuple(map(integer, array.sizes)), array.dtype)
    array.storage.is_written = True  # by training, or by loading weights
    frame, node, library = vm.place()[:3]
    if frame and node and library:  # its sizes are chosen where the user's code calls the library
        vm.history.makers[array.name][node] = frame
    return array.alias(array.dtype, kind)


def _subclass(kind: str, vm: Machine) -> Class:
    return Class(
        kind.rpartition(".")[2],
        (vm.array_class(TENSOR),),
        {"__new__": Builtin(kind, partial(_parameter, kind))},
    )


declare_class(TENSOR, _tensor_class)
declare_class("torch.nn.Parameter", partial(_subclass, "torch.nn.Parameter"))


@native("torch.is_tensor")
def _is_tensor(vm: Machine, value: Value) -> Value:
    return (
        value.derived(bool)
        if type(value) is Unknown
        else type(value) is Array and value.kind != NDARRAY
    )


@native("torch.set_default_dtype", "torch.set_default_tensor_type")
def _set_default_type(vm: Machine, dtype: Value) -> None:
    vm.tracer.default_float = None


method(CLASSES[TensorShape], "__repr__")(lambda vm, self: f"torch.Size({written(vm, list(self))})")

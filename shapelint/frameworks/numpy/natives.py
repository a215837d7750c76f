"""NumPy as the evaluator sees it."""

from __future__ import annotations

import math
from functools import partial
from typing import cast

from shapelint.frameworks.arrays.calling import NDARRAY, array_class, declare_class
from shapelint.frameworks.arrays.dtypes import ELEMENT_TYPES, ElementType, is_float
from shapelint.frameworks.arrays.natives import DTYPE, call, each_row, find, replace_data
from shapelint.frameworks.arrays.table import Lowering
from shapelint.frameworks.torch.functions.creation import filled
from shapelint.python.attributes import get_attribute, lookup
from shapelint.python.iteration import stream
from shapelint.python.machine import Machine
from shapelint.python.native import NATIVES
from shapelint.python.values import (
    CLASSES,
    MISSING,
    Builtin,
    Class,
    Instance,
    Keywords,
    Property,
    Value,
)
from shapelint.tracing.recorder import Array

from .functions import FUNCTIONS


def _call(name: str, function: Lowering, vm: Machine, /, *args: Value, **kwargs: Value) -> Value:
    if args and name in ("numpy.array", "numpy.asarray") and type(args[0]) is Instance:
        args = _as_array(vm, args[0]), *args[1:]
    result = call(NDARRAY, name, function, vm, *args, **kwargs)
    if type(result) is Array and result.sizes == () and not name.endswith("array"):
        return cast(Value, vm.tracer.item(result))  # NumPy's scalars are plain numbers here
    return result


def _builtin(name: str) -> Builtin | None:
    function, is_method = find(FUNCTIONS, name), name.startswith(f"{NDARRAY}.")
    return function and Builtin(name, partial(_call, name, function), is_method)


def _as_array(vm: Machine, value: Instance) -> Value:
    if lookup(vm, value.cls.mro, "__array__") is MISSING:
        return value
    return vm.call(get_attribute(vm, value, "__array__"), [], {})


def _convert(vm: Machine, self: ElementType, value: Value) -> Value:
    """`np.float32(x)`."""
    if type(value) in (Array, list, tuple):
        return _call("numpy.array", FUNCTIONS["numpy.array"], vm, value, self)
    return vm.call(CLASSES[float if is_float(self.name) else int], [value], {})


def _set_shape(vm: Machine, array: Array, shape: Value) -> None:
    replace_data(vm, array, vm.call(get_attribute(vm, array, "reshape"), [shape], {}))


def _resize(vm: Machine, array: Array, *sizes: Value, **_: Value) -> None:
    replace_data(vm, array, _call("numpy.ndarray.resize", filled, vm, *sizes))
    array.dtype = None


def _iterate(vm: Machine, array: Array) -> Value:
    found = each_row(NDARRAY, vm, array)
    if array.sizes is not None and array.rank == 1:
        found = [vm.tracer.item(each) if type(each) is Array else each for each in found]
    return stream(vm, iter(found))


def _array_class(vm: Machine) -> Class:
    members: Keywords = {
        "__iter__": Builtin("__iter__", _iterate, True),
        "shape": Property(_builtin(f"{NDARRAY}.@shape"), Builtin("shape", _set_shape)),
        "resize": Builtin("resize", _resize, True),
    }
    return array_class(NDARRAY, members, _builtin)


declare_class(NDARRAY, _array_class)
DTYPE.attributes["__call__"] = Builtin("dtype", _convert, True)
NATIVES.update({name: _builtin(name) for name in FUNCTIONS if not name.startswith(NDARRAY)})
NATIVES.update({f"numpy.{dtype.name}": dtype for dtype in ELEMENT_TYPES.values()})
NATIVES.update({f"numpy.{word}": getattr(math, word) for word in ("pi", "e", "inf", "nan")})
NATIVES.update({"numpy.newaxis": None, "numpy.bool_": ELEMENT_TYPES["bool"]})

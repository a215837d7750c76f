"""NumPy as the evaluator sees it."""

from __future__ import annotations

import math
from functools import partial
from typing import NoReturn

from shapelint.frameworks.arrays.arguments import spread
from shapelint.frameworks.arrays.calling import (
    NDARRAY,
    argument,
    array_class,
    declare_class,
    lowered,
)
from shapelint.frameworks.arrays.dtypes import ElementType
from shapelint.frameworks.arrays.natives import DTYPE, each_row, replace_data
from shapelint.frameworks.arrays.open_lists import for_open_lists
from shapelint.frameworks.arrays.table import Lowering
from shapelint.frameworks.stored.access import note_written
from shapelint.python.attributes import call_method, lookup
from shapelint.python.instances import descends_from
from shapelint.python.machine import Machine
from shapelint.python.native import NATIVES, method
from shapelint.python.values import (
    CLASSES,
    MISSING,
    OBJECT,
    TYPE,
    Builtin,
    Class,
    Gap,
    Instance,
    Keywords,
    Property,
    Value,
    builtin_class,
)
from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Kind, Undecided, Unknown

from .functions import FUNCTIONS
from .functions.operands import as_array, scalar
from .functions.promotion import NUMPY_TYPES, SYNONYMS, TYPES, NumpyType, is_number, named

_NO_SHAPE_DEPENDS_ON = ("subok", "like", "device")
_OBJECT_TYPE = NumpyType("object")
_PYTHON_TYPES = {
    CLASSES[host]: NUMPY_TYPES[named(host.__name__, None) or ""]
    for host in (bool, int, float, complex)
}


def _call(name: str, function: Lowering, vm: Machine, /, *args: Value, **kwargs: Value) -> Value:
    if type(out := kwargs.get("out")) is Array:
        out.storage.is_written = True  # even if the call is not followed
    if any(map(_is_object_type, (*args, kwargs.get("dtype")))):
        function = _of_objects
    function, given = for_open_lists(name, function, [_converted(vm, each) for each in args])
    keywords = {
        key: argument(vm, _converted(vm, value))
        for key, value in kwargs.items()
        if key not in _NO_SHAPE_DEPENDS_ON
    }
    return lowered(vm, name, NDARRAY, function, [argument(vm, each) for each in given], keywords)


def _is_object_type(value: Value) -> bool:
    return (
        value is OBJECT
        or value is _OBJECT_TYPE
        or (type(value) is str and value in ("O", "object"))
    )


def _of_objects(*_: Value, **__: Value) -> NoReturn:
    raise Undecided("an array of objects is not modelled")


def _converted(vm: Machine, value: Value, is_member: bool = False) -> Value:
    """Python's types are element types, and an object with `__array__` is that array."""
    if type(value) is Class:
        return _PYTHON_TYPES.get(value, value)
    if type(value) is Instance and lookup(vm, value.cls.mro, "__array__") is not MISSING:
        return call_method(vm, value, "__array__")
    if type(value) is Gap and type(value.item) is Instance:
        return Gap(value.why, _converted(vm, value.item))
    if type(value) in (list, tuple) and not is_member and isinstance(value, list | tuple):
        vm.spend(len(value) // 4)
        items = [_converted(vm, each, True) for each in value]
        return items if type(value) is list else tuple(items)
    return value


def _builtin(name: str) -> Builtin | None:
    function, is_method = FUNCTIONS.get(name), name.startswith(f"{NDARRAY}.")
    return function and Builtin(name, partial(_call, name, function), is_method)


def _convert(vm: Machine, dtype: Value, value: Value = 0) -> Value:
    """`np.float32(x)`."""
    name = named(_converted(vm, dtype), None)
    host = {"float64": float, "int64": int, "int32": int, "bool": bool}.get(name or "")
    if host and is_number(value):
        return vm.call(CLASSES[host], [value], {})
    return _call(
        f"numpy.{name or 'astype'}",
        lambda rec, x, own: scalar(rec, as_array(rec, x, own)),
        vm,
        value,
        dtype,
    )


def _is_same_type(vm: Machine, self: ElementType, other: Value) -> Value:
    if type(other) is Unknown:
        return other.derived(bool)
    is_torchs = type(other) is ElementType
    return not is_torchs and named(_converted(vm, other), None) == self.name


def _set_shape(vm: Machine, array: Array, shape: Value) -> None:
    _become(vm, array, call_method(vm, array, "reshape", shape))


def _set_type(vm: Machine, array: Array, dtype: Value) -> None:
    replace_data(vm, array, vm.give_up(Kind.NOT_MODELLED, "an array is read as another type"))


def _resize(vm: Machine, array: Array, *new_shape: Value, refcheck: Value = True) -> None:
    if new_shape:
        _become(
            vm,
            array,
            _call(
                "numpy.resize",
                lambda rec, a, *sizes: rec.shaped(a, spread(sizes)),
                vm,
                array,
                *new_shape,
            ),
        )


def _to_file(vm: Machine, array: Array, fid: Value, *_: Value, **__: Value) -> None:
    note_written(vm, fid, "arrays text")


def _become(vm: Machine, array: Array, value: Value) -> None:
    replace_data(vm, array, vm.tracer.array(value).alias(array.dtype))


def _iterate(vm: Machine, array: Array) -> Value:
    return each_row(NDARRAY, vm, array, lambda row: scalar(vm.tracer, row))


def _allocate(vm: Machine, cls: Class, *args: Value, **kwargs: Value) -> Value:
    """`np.ndarray(shape, dtype)`."""
    if cls is not vm.array_class(NDARRAY) or args[2:] or not kwargs.keys() <= {"shape", "dtype"}:
        raise Undecided("this way to make an array is not modelled")
    return vm.call(NATIVES["numpy.empty"], args, kwargs)


def _is_array(vm: Machine, cls: Class, value: Value) -> Value:
    if type(value) is Array and value.kind == NDARRAY and value.sizes == ():
        return vm.give_up(Kind.NOT_MODELLED, "it may be a scalar or an array without axes", of=bool)
    return descends_from(vm, value, cls)


def _array_class(vm: Machine) -> Class:
    members: Keywords = {
        "__iter__": Builtin("__iter__", _iterate, True),
        "shape": Property(_builtin(f"{NDARRAY}.@shape"), Builtin("shape", _set_shape)),
        "dtype": Property(_builtin(f"{NDARRAY}.@dtype"), Builtin("dtype", _set_type)),
        "__new__": Builtin("ndarray", _allocate),
        "tofile": Builtin("tofile", _to_file, True),
        "resize": Builtin("resize", _resize, True),
    }
    cls = array_class(NDARRAY, members, _builtin)
    cls.meta = Class("type", (TYPE,), {"__instancecheck__": Builtin("isinstance", _is_array, True)})
    return cls


declare_class(NDARRAY, _array_class)
_DTYPE = CLASSES[NumpyType] = builtin_class("dtype", OBJECT)
_DTYPE.attributes |= {"__lacks__": "*", "itemsize": DTYPE.attributes["itemsize"]}
method(_DTYPE, "__call__")(_convert)
method(_DTYPE, "__eq__")(_is_same_type)
_DTYPE.attributes["type"] = Property(Builtin("dtype", lambda vm, self: self))
_DTYPE.attributes["kind"] = Property(Builtin("dtype", lambda vm, self: self.name[0]))
_DTYPE.attributes["name"] = Property(Builtin("dtype", lambda vm, self: self.name))
for _host in (int, float):  # which some of NumPy's scalars are here
    method(CLASSES[_host], "astype")(lambda vm, self, dtype: _convert(vm, dtype, self))
NATIVES.update({name: _builtin(name) for name in FUNCTIONS if not name.startswith(NDARRAY)})
NATIVES.update(
    {f"numpy.{word}": NUMPY_TYPES[SYNONYMS.get(word, word)] for word in (*TYPES, *SYNONYMS)}
)
NATIVES.update({f"numpy.{word}": getattr(math, word) for word in ("pi", "e", "inf", "nan")})
NATIVES.update({"numpy.newaxis": None, "numpy.object_": _OBJECT_TYPE})

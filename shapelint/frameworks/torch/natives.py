"""PyTorch, einops and NumPy as the evaluator sees them: the functions of `functions/`."""

from __future__ import annotations

import math
from functools import partial
from string import ascii_lowercase

from shapelint.frameworks.arrays.calling import Lowering, argument, array_class, lowered
from shapelint.python.attributes import get_attribute, lookup
from shapelint.python.calls import new_instance
from shapelint.python.iteration import stream
from shapelint.python.machine import Machine
from shapelint.python.native import NATIVES, native
from shapelint.python.values import (
    CLASSES,
    MISSING,
    OBJECT,
    Builtin,
    Class,
    Deferred,
    Gap,
    Instance,
    Property,
    TensorShape,
    Value,
    builtin_class,
)
from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Unknown

from . import modules
from .functions import FUNCTIONS
from .functions.arguments import integer, need_shape
from .functions.creation import filled, typed_tensor
from .functions.dtypes import ELEMENT_TYPES, ElementType, category, is_float
from .functions.indexing import rows
from .functions.reductions import ValuesAndIndices
from .functions.tensor import overwrite
from .open_lists import JOINERS, joined, samples_of

__all__ = ["modules"]

TENSOR, NDARRAY = "torch.Tensor", "numpy.ndarray"
_NO_SHAPE_DEPENDS_ON = frozenset(
    {
        "device",
        "requires_grad",
        "layout",
        "pin_memory",
        "memory_format",
        "generator",
        "non_blocking",
        "inplace",
        "out",
        "order",
        "copy",
    }
)
_AS_CONTAINER = ("__getitem__", "__setitem__", "__unpack__", "__len__")
_SYNONYMS = {"axis": "dim", "keepdims": "keepdim"}
_CHANGES_SHAPE = ("squeeze", "unsqueeze", "t", "transpose", "swapaxes", "swapdims")
_AUGMENTED = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")
_INITIALISERS = (
    "uniform normal trunc_normal constant ones zeros eye dirac xavier_uniform xavier_normal "
    "kaiming_uniform kaiming_normal orthogonal sparse"
)
_PYTHON_TYPES = {CLASSES[float]: "float64", CLASSES[int]: "int64", CLASSES[bool]: "bool"}


def _call(name: str, function: Lowering, vm: Machine, /, *args: Value, **kwargs: Value) -> Value:
    if not name.startswith("einops"):
        kwargs = {
            _SYNONYMS.get(k, k): v for k, v in kwargs.items() if k not in _NO_SHAPE_DEPENDS_ON
        }
    if args and type(args[0]) is Array and args[0].is_guessed and name.endswith(_AS_CONTAINER):
        vm.tracer.has_wrong_guess |= not name.endswith("item__") or type(args[1]) is not tuple
    if args and name in ("numpy.array", "numpy.asarray") and type(args[0]) is Instance:
        args = _as_array(vm, args[0]), *args[1:]
    kind = NDARRAY if name.startswith("numpy") else TENSOR
    named = {key: _argument(vm, value) for key, value in kwargs.items()}
    if args and name in JOINERS and (samples := samples_of(args[0])):
        function, args = partial(joined, function, JOINERS[name]), (samples, *args[1:])
    result = lowered(vm, name, kind, function, [_argument(vm, each) for each in args], named)
    if type(result) is tuple and name in (f"{TENSOR}.@shape", f"{TENSOR}.size"):
        return TensorShape(result)
    if (
        kind == NDARRAY
        and type(result) is Array
        and result.sizes == ()
        and not name.endswith("array")
    ):
        return vm.tracer.item(result)  # NumPy's scalars are plain numbers here
    if type(result) is ValuesAndIndices:
        return new_instance(
            vm, get_attribute(vm, vm.import_module("torch"), "_ValuesAndIndices"), tuple(result)
        )
    return result


def _as_array(vm: Machine, value: Instance) -> Value:
    if lookup(vm, value.cls.mro, "__array__") is MISSING:
        return value
    return vm.call(get_attribute(vm, value, "__array__"), [], {})


def _argument(vm: Machine, value: Value) -> Value:
    return (
        ELEMENT_TYPES[_PYTHON_TYPES[value]]
        if type(value) is Class and value in _PYTHON_TYPES
        else argument(vm, value)
    )


def _in_place(
    function: Lowering,
    changes_shape: bool,
    rec: Value,
    array: Array,
    /,
    *args: Value,
    **kwargs: Value,
) -> Value:
    array.storage.is_written = True
    if not changes_shape and any(type(each) is Unknown for each in args):
        return array
    result = function(rec, array, *args, **kwargs)
    if type(result) is not Array:
        return result
    if changes_shape and not rec.witness.is_certain():
        result = rec.either(None, array, result)
    elif (
        not changes_shape
        and None not in (array.sizes, result.sizes)
        and array.sizes != result.sizes
    ):
        need_shape(rec, result, array.shape, "a result in place", "merge")
    if changes_shape or (
        result.sizes is not None and rec.witness.is_certain() and not rec.is_constant(array)
    ):
        array.name, array.sizes = result.name, result.sizes
    return array


def _builtin(name: str) -> Builtin | None:
    function, (owner, _, word) = FUNCTIONS.get(name), name.rpartition(".")
    plain = (
        f"__{word[3:]}"
        if word[3:-2] in _AUGMENTED and word.startswith("__i")
        else word.removesuffix("_")
    )
    if (
        function is None
        and word[0] != "@"
        and (own := FUNCTIONS.get(f"{owner}.{plain}")) is not None
    ):
        function = partial(_in_place, own, plain in _CHANGES_SHAPE)
    return function and Builtin(name, partial(_call, name, function), owner in (TENSOR, NDARRAY))


for _name in list(FUNCTIONS):
    if not _name.startswith((f"{TENSOR}.", f"{NDARRAY}.")):
        NATIVES[_name] = _builtin(_name)
        NATIVES.setdefault(f"{_name}_", _builtin(f"{_name}_"))
    # `torch.cuda.FloatTensor if cuda else torch.FloatTensor` is then one value.
    if _name.startswith("torch.runtime.") and _name.endswith("Tensor"):
        NATIVES[_name] = NATIVES[_name.replace(".runtime", "")]
for _name in _INITIALISERS.split():
    native(f"torch.nn.init.{_name}_", f"torch.nn.init.{_name}")(
        lambda vm, tensor, *_, **__: overwrite(vm.tracer, tensor)
    )

_DTYPE = CLASSES[ElementType] = builtin_class("dtype", OBJECT)
_DTYPE.attributes["is_floating_point"] = Property(
    Builtin("dtype", lambda vm, self: is_float(self.name))
)
_DTYPE.attributes["is_complex"] = Property(
    Builtin("dtype", lambda vm, self: category(self.name) == 3)
)
_DTYPE.attributes["itemsize"] = Property(
    Builtin("dtype", lambda vm, self: int(self.name.lstrip(ascii_lowercase) or 8) // 8)
)
NATIVES.update({f"torch.{word}": dtype for word, dtype in ELEMENT_TYPES.items()})
NATIVES.update({f"numpy.{dtype.name}": dtype for dtype in ELEMENT_TYPES.values()})
NATIVES.update(
    {
        f"{library}.{word}": getattr(math, word)
        for library in ("torch", "numpy")
        for word in ("pi", "e", "inf", "nan")
    }
)
NATIVES.update(
    {
        "torch.dtype": _DTYPE,
        "torch.Size": CLASSES[TensorShape],
        "numpy.newaxis": None,
        "numpy.bool_": ELEMENT_TYPES["bool"],
    }
)


def _convert(vm: Machine, self: ElementType, value: Value) -> Value:
    """`np.float32(x)`."""
    if type(value) in (Array, list, tuple):
        return _call("numpy.array", FUNCTIONS["numpy.array"], vm, value, self)
    return vm.call(CLASSES[float if is_float(self.name) else int], [value], {})


_DTYPE.attributes["__call__"] = Builtin("dtype", _convert, True)


def _iterate(vm: Machine, array: Array) -> Value:
    vm.tracer.has_wrong_guess |= array.is_guessed
    found = lowered(vm, "rows", array.kind.replace("nn.Parameter", "Tensor"), rows, [array], {})
    if found is None:
        why = vm.unknown("a loop over a tensor is too long to follow")
        found = [Gap(why, vm.call(get_attribute(vm, array, "__getitem__"), [why.derived(int)], {}))]
    if type(found) is list and array.kind == NDARRAY and array.rank == 1:
        found = [each if type(each) is Gap else vm.tracer.item(each) for each in found]
    return stream(vm, iter(found if type(found) is list else [Gap(found)]))


def _backward(vm: Machine, /, *_: Value, **__: Value) -> None:
    vm.backward_passes += 1


def _replace_data(vm: Machine, array: Array, value: Value) -> None:
    other = vm.tracer.array(value)
    other = other if vm.tracer.witness.is_certain() else vm.tracer.either(None, array, other)
    array.name, array.sizes, array.dtype, array.storage = (
        other.name,
        other.sizes,
        other.dtype,
        other.storage,
    )


def _set_shape(vm: Machine, array: Array, shape: Value) -> None:
    _replace_data(vm, array, vm.call(get_attribute(vm, array, "reshape"), [shape], {}))


def _resize(vm: Machine, array: Array, *sizes: Value, **_: Value) -> None:
    _replace_data(vm, array, _call("numpy.ndarray.resize", filled, vm, *sizes))
    array.dtype = None


def _tensor_class(vm: Machine) -> Class:
    make = Builtin(
        TENSOR,
        lambda vm, cls, /, *args, **_: (
            _call(TENSOR, partial(typed_tensor, vm.tracer.default_float), vm, *args)
            if cls is vm.array_class(TENSOR)
            else vm.unknown("a subclass of Tensor is not modelled")
        ),
    )
    methods = {
        "__new__": make,
        "__iter__": Builtin("__iter__", _iterate, True),
        "backward": Builtin("backward", _backward, True),
        "data": Property(_builtin(f"{TENSOR}.@data"), Builtin("data", _replace_data)),
        "device": Property(
            Builtin(
                "device",
                lambda vm, _: vm.call(
                    get_attribute(vm, vm.import_module("torch"), "device"), [], {}
                ),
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
    return array.alias(array.dtype, kind)


def _subclass(kind: str, vm: Machine) -> Class:
    return Class(
        kind.rpartition(".")[2],
        (vm.array_class(TENSOR),),
        {"__new__": Builtin(kind, partial(_parameter, kind))},
    )


ARRAY_CLASSES = {
    TENSOR: _tensor_class,
    "torch.nn.Parameter": partial(_subclass, "torch.nn.Parameter"),
    NDARRAY: lambda vm: array_class(
        NDARRAY,
        {
            "__iter__": Builtin("__iter__", _iterate, True),
            "shape": Property(_builtin(f"{NDARRAY}.@shape"), Builtin("shape", _set_shape)),
            "resize": Builtin("resize", _resize, True),
        },
        _builtin,
    ),
}
for _name, _make in ARRAY_CLASSES.items():
    NATIVES[f"class {_name}"] = _make
    NATIVES[_name] = Deferred(partial(lambda kind, vm: vm.array_class(kind), _name))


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

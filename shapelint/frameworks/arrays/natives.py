"""Calling PyTorch's lowerings, and what NumPy shares: changes in place, and element types."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from string import ascii_lowercase
from typing import cast

from shapelint.python.attributes import get_attribute
from shapelint.python.iteration import listed, stream
from shapelint.python.machine import Machine
from shapelint.python.values import (
    CLASSES,
    OBJECT,
    Builtin,
    Class,
    Gap,
    Property,
    Stream,
    Value,
    builtin_class,
    gap_in,
)
from shapelint.tracing.recorder import Array
from shapelint.tracing.tracer import Tracer
from shapelint.tracing.unknown import Kind, Undecided, Unknown

from .arguments import need_shape
from .calling import argument, lowered
from .dtypes import ELEMENT_TYPES, ElementType, category, is_float
from .indexing import rows
from .open_lists import for_open_lists
from .table import Lowering, Table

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
        "order",
        "copy",
    }
)
_AS_CONTAINER = ("__getitem__", "__setitem__", "__unpack__", "__len__")
_SYNONYMS = {"axis": "dim", "keepdims": "keepdim"}
_CHANGES_SHAPE = (
    "squeeze",
    "unsqueeze",
    "t",
    "transpose",
    "swapaxes",
    "swapdims",
    "resize",
    "resize_as",
    "as_strided",
)
# These return the object that they are given where there is nothing to do, as do the activations.
_MAY_RETURN_INPUT = frozenset(
    [
        "contiguous",
        "cpu",
        "cuda",
        "pin_memory",
        "to",
        "type",
        "type_as",
        "float",
        "double",
        "half",
        "bfloat16",
        "long",
        "int",
        "short",
        "bool",
        "byte",
        "char",
        "cfloat",
        "to_dense",
        "flatten",
        "as_tensor",
        "asarray",
        "atleast_1d",
        "atleast_2d",
        "atleast_3d",
        "conj",
        "conj_physical",
        "resolve_conj",
        "resolve_neg",
        "positive",
        "__pos__",
        "real",
        "@real",
        "dropout",
        "alpha_dropout",
    ]
)
_AUGMENTED = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")
_PYTHON_TYPES = {CLASSES[float]: "float64", CLASSES[int]: "int64", CLASSES[bool]: "bool"}


def call(
    kind: str, name: str, function: Lowering, vm: Machine, /, *args: Value, **kwargs: Value
) -> Value:
    out = None
    if not name.startswith("einops"):
        out = kwargs.pop("out", None)
        if args and type(args[0]) is Array and kwargs.get("inplace", False) is not False:
            args[0].storage.is_written = True
        kwargs = {
            _SYNONYMS.get(k, k): v for k, v in kwargs.items() if k not in _NO_SHAPE_DEPENDS_ON
        }
    if args and type(args[0]) is Array and args[0].is_guessed and name.endswith(_AS_CONTAINER):
        vm.tracer.has_wrong_guess |= not name.endswith("item__") or type(args[1]) is not tuple
    named = {key: _argument(vm, value) for key, value in kwargs.items()}
    function, given = for_open_lists(name, function, args)
    result = lowered(vm, name, kind, function, [_argument(vm, each) for each in given], named)
    if args and type(args[0]) is Array and type(result) is Array and result is not args[0]:
        place, _, word = name.rpartition(".")
        is_activation = place == "torch.nn.functional" and Array not in map(type, args[1:])
        if (word in _MAY_RETURN_INPUT or is_activation) and result.sizes == args[0].sizes:
            result.twins = args[0].twins = args[0].twins or [args[0]]
            result.twins.append(result)
    return result if out is None else _written_to(vm, out, result)


def _written_to(vm: Machine, out: Value, result: Value) -> Value:
    """torch resizes its `out` to the result."""
    if isinstance(out, tuple | list):
        parts = result if isinstance(result, tuple) else (result,) * len(out)
        written = [_written_to(vm, *pair) for pair in zip(out, parts, strict=False)]
        return cast(Value, getattr(result, "_make", tuple)(written))
    if type(out) is not Array:
        return out if type(out) is Unknown else result
    out.storage.is_written = True
    if type(result) in (Array, Unknown):
        reshape_in_place(vm.tracer, out, vm.tracer.array(result))
    return out


def reshape_in_place(rec: Tracer, array: Array, result: Array) -> None:
    """Whatever may be the same object may have changed too."""
    for each in array.twins or [array]:
        is_sure = each is array and rec.evaluator.is_certain()
        now = result if is_sure else rec.either(None, each, result)
        each.name, each.sizes = now.name, now.sizes


def _argument(vm: Machine, value: Value) -> Value:
    return (
        ELEMENT_TYPES[_PYTHON_TYPES[value]]
        if type(value) is Class and value in _PYTHON_TYPES
        else argument(vm, value)
    )


def _in_place(
    function: Lowering,
    changes_shape: bool,
    rec: Tracer,
    array: Array,
    /,
    *args: Value,
    **kwargs: Value,
) -> Value:
    array.storage.is_written = True
    if not changes_shape and any(type(each) is Unknown for each in args):
        return array
    try:
        result: Value = function(rec, array, *args, **kwargs)
    except Undecided as error:
        if changes_shape:
            reshape_in_place(rec, array, rec.lost(error.cause, array))
        raise
    if type(result) is not Array:
        return result
    if changes_shape:
        reshape_in_place(rec, array, result)
        return array
    if array.dtype and result.dtype and category(result.dtype) > category(array.dtype):
        rec.refuse(f"cannot write {result.dtype} into {array.dtype} in place", fault="type")
    if None not in (array.sizes, result.sizes) and array.sizes != result.sizes:
        need_shape(rec, result, array.shape, "a result in place", "merge")
    if result.sizes is not None and rec.evaluator.is_certain() and not rec.is_constant(array):
        array.name, array.sizes = result.name, result.sizes
    return array


def find(table: Table, name: str) -> Lowering | None:
    """`add_` and `__iadd__` are `add` in place."""
    owner, _, word = name.rpartition(".")
    if name in table or word[0] == "@":
        return table.get(name)
    is_augmented = word[3:-2] in _AUGMENTED and word.startswith("__i")
    plain = f"__{word[3:]}" if is_augmented else word.removesuffix("_")
    function = table.get(f"{owner}.{plain}")
    return function and partial(_in_place, function, plain in _CHANGES_SHAPE)


def each_row(
    kind: str, vm: Machine, array: Array, convert: Callable[[Array], Value] = lambda row: row
) -> Stream:
    """What a loop over a tensor gives."""
    vm.tracer.has_wrong_guess |= array.is_guessed
    found = lowered(vm, "rows", kind, rows, [array], {})
    if found is None:
        why = vm.give_up(Kind.BUDGET, "a loop over a tensor is too long to follow")
        found = [Gap(why, vm.call(get_attribute(vm, array, "__getitem__"), [why.derived(int)], {}))]
    items = found if type(found) is list else listed(vm, found)
    are_alike = gap_in(items) is None and not (array.recipe or vm.tracer.values(array))
    converted = [convert(each) if type(each) is Array else each for each in items]
    return stream(vm, iter(converted), len(items) if are_alike else None)


def replace_data(vm: Machine, array: Array, value: Value) -> None:
    other = vm.tracer.array(value)
    is_kept = vm.tracer.evaluator.is_certain() or other.dtype == array.dtype
    for each in array.twins or ():
        each.dtype = each.dtype if each.dtype == other.dtype else None
    array.dtype = other.dtype if is_kept else None
    reshape_in_place(vm.tracer, array, other)
    array.storage = other.storage


DTYPE = CLASSES[ElementType] = builtin_class("dtype", OBJECT)
DTYPE.attributes["__lacks__"] = "abbr is_signed to_complex to_real"
DTYPE.attributes["is_floating_point"] = Property(
    Builtin("dtype", lambda vm, self: is_float(self.name))
)
DTYPE.attributes["is_complex"] = Property(
    Builtin("dtype", lambda vm, self: category(self.name) == 3)
)
DTYPE.attributes["itemsize"] = Property(
    Builtin("dtype", lambda vm, self: int(self.name.lstrip(ascii_lowercase) or 8) // 8)
)

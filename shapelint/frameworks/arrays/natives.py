"""What the natives of PyTorch and NumPy share: calls, changes in place, and element types."""

from __future__ import annotations

from functools import partial
from string import ascii_lowercase

from shapelint.python.attributes import get_attribute
from shapelint.python.iteration import listed
from shapelint.python.machine import Machine
from shapelint.python.values import (
    CLASSES,
    OBJECT,
    Builtin,
    Class,
    Gap,
    Property,
    Value,
    builtin_class,
)
from shapelint.tracing.recorder import Array
from shapelint.tracing.tracer import Tracer
from shapelint.tracing.unknown import Kind, Unknown

from .arguments import need_shape
from .calling import argument, lowered
from .dtypes import ELEMENT_TYPES, ElementType, category, is_float
from .indexing import rows
from .open_lists import JOINERS, joined, samples_of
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
        "out",
        "order",
        "copy",
    }
)
_AS_CONTAINER = ("__getitem__", "__setitem__", "__unpack__", "__len__")
_SYNONYMS = {"axis": "dim", "keepdims": "keepdim"}
_CHANGES_SHAPE = ("squeeze", "unsqueeze", "t", "transpose", "swapaxes", "swapdims")
_AUGMENTED = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")
_PYTHON_TYPES = {CLASSES[float]: "float64", CLASSES[int]: "int64", CLASSES[bool]: "bool"}


def call(
    kind: str, name: str, function: Lowering, vm: Machine, /, *args: Value, **kwargs: Value
) -> Value:
    if not name.startswith("einops"):
        kwargs = {
            _SYNONYMS.get(k, k): v for k, v in kwargs.items() if k not in _NO_SHAPE_DEPENDS_ON
        }
    if args and type(args[0]) is Array and args[0].is_guessed and name.endswith(_AS_CONTAINER):
        vm.tracer.has_wrong_guess |= not name.endswith("item__") or type(args[1]) is not tuple
    named = {key: _argument(vm, value) for key, value in kwargs.items()}
    if args and name in JOINERS and (samples := samples_of(args[0])):
        function, args = partial(joined, function, JOINERS[name]), (samples, *args[1:])
    return lowered(vm, name, kind, function, [_argument(vm, each) for each in args], named)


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
    result: Value = function(rec, array, *args, **kwargs)
    if type(result) is not Array:
        return result
    if changes_shape and not rec.evaluator.is_certain():
        result = rec.either(None, array, result)
    elif (
        not changes_shape
        and None not in (array.sizes, result.sizes)
        and array.sizes != result.sizes
    ):
        need_shape(rec, result, array.shape, "a result in place", "merge")
    if changes_shape or (
        result.sizes is not None and rec.evaluator.is_certain() and not rec.is_constant(array)
    ):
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


def each_row(kind: str, vm: Machine, array: Array) -> list[Value]:
    """What a loop over a tensor gives."""
    vm.tracer.has_wrong_guess |= array.is_guessed
    found = lowered(vm, "rows", kind, rows, [array], {})
    if found is None:
        why = vm.give_up(Kind.BUDGET, "a loop over a tensor is too long to follow")
        found = [Gap(why, vm.call(get_attribute(vm, array, "__getitem__"), [why.derived(int)], {}))]
    return found if type(found) is list else listed(vm, found)


def replace_data(vm: Machine, array: Array, value: Value) -> None:
    other = vm.tracer.array(value)
    other = other if vm.tracer.evaluator.is_certain() else vm.tracer.either(None, array, other)
    array.name, array.sizes, array.dtype, array.storage = (
        other.name,
        other.sizes,
        other.dtype,
        other.storage,
    )


DTYPE = CLASSES[ElementType] = builtin_class("dtype", OBJECT)
DTYPE.attributes["is_floating_point"] = Property(
    Builtin("dtype", lambda vm, self: is_float(self.name))
)
DTYPE.attributes["is_complex"] = Property(
    Builtin("dtype", lambda vm, self: category(self.name) == 3)
)
DTYPE.attributes["itemsize"] = Property(
    Builtin("dtype", lambda vm, self: int(self.name.lstrip(ascii_lowercase) or 8) // 8)
)

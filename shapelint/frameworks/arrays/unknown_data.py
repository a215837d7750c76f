"""A value that is not known, where the script treats it as a tensor."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from types import EllipsisType
from typing import cast

from shapelint.python.attributes import attribute_of_unknown, get_attribute
from shapelint.python.machine import Machine
from shapelint.python.values import Builtin, Keywords, TensorShape, Value, gap_in, plain
from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.tracer import Tracer
from shapelint.tracing.unknown import OpenShape, SizesOf, Unknown

from .open_lists import CONVERTS, JOINS, is_number

# If their receiver is a tensor, these give one of its shape.
_KEEPS_SHAPE = frozenset(
    [
        "astype",
        "bfloat16",
        "clone",
        "contiguous",
        "copy",
        "cpu",
        "cuda",
        "detach",
        "double",
        "float",
        "half",
        "long",
        "numpy",
        "pin_memory",
        "to",
        "type",
    ]
)
_MOST_GUESSES = 3
_TORCH, _NUMPY = "torch.Tensor", "numpy.ndarray"
_REARRANGES = {
    _TORCH: ("transpose", "unsqueeze", "flatten", "__getitem__"),
    _NUMPY: ("transpose", "__getitem__"),
}
_RESHAPES = ("view", "reshape")
# These keep the shape of a tensor that has nothing but numbers beside it.
_CELLWISE = re.compile(
    "add|sub|subtract|mul|multiply|div|divide|clip|clamp|abs|log|log1p|exp|sqrt|sigmoid|tanh|relu"
    "|round|sign|flip|fliplr|flipud|ascontiguousarray|float32|uint8|nan_to_num|gt|lt|ge|le"
)


def ranked_by_axes(
    tracer: Tracer, function: str, kind: str, args: list[Value], kwargs: Keywords
) -> list[Value]:
    """An order of all axes tells the rank of the tensor that it is for."""
    if function != ("permute" if kind == _TORCH else "transpose") or not args:
        return args
    first, *order = *args, *kwargs.values()
    order = [*order[0]] if len(order) == 1 and isinstance(order[0], tuple | list) else order
    is_open = type(first) is Unknown or (type(first) is Array and first.sizes is None)
    if not is_open or not order or any(type(each) is not int for each in order):
        return args
    return [tracer.with_rank(cast(Array | Unknown, first), [len(order)]), *args[1:]]


def shape_through(
    tracer: Tracer, function: str, kind: str, args: list[Value], kwargs: Keywords
) -> OpenShape | None:
    """What is still known of a shape after a function that could not take it."""
    first, axes = args[0] if args else None, [*args[1:2], kwargs.get("dim"), kwargs.get("axis")]
    if isinstance(first, Array | Unknown):
        own = tracer.open_shape(first)._replace(kind=kind)
        if function in CONVERTS and "ndmin" not in kwargs:
            return own
        own, others = own._replace(holds_for_parts=False), [*args[1:], *kwargs.values()]
        if _keeps_shape(function, others):
            return own
        if function in ("unsqueeze", "expand_dims") and len(others) == 1:
            return _with_axis(own, others[0])
        if function == "index" and len(others) == 1:
            return _with_axis(own, _added_axis(others[0]))
    is_stacked = function == "stack" and all(e is None or (type(e) is int and not e) for e in axes)
    if (is_stacked or function in CONVERTS) and isinstance(first, list | tuple) and first:
        own = OpenShape() if type(first[0]) is Array else tracer.open_shape(first[0])
        return OpenShape((len(first), *own.front), own.back, own.is_closed, kind=kind)
    if function in (*JOINS, "vstack"):
        return OpenShape((None, None) if function == "vstack" else (None,), kind=kind)
    return None


def _keeps_shape(function: str, others: Sequence[Value]) -> bool:
    is_cellwise = _CELLWISE.fullmatch(function) and all(map(is_number, others))
    return function in _KEEPS_SHAPE or bool(is_cellwise)


def _with_axis(known: OpenShape, axis: Value) -> OpenShape | None:
    """With one more of size 1, where that lies among the known axes."""
    front, back = known.front, known.back
    if type(axis) is not int or known.is_closed or not -len(back) - 1 <= axis <= len(front):
        return None
    if axis >= 0:
        return known._replace(front=(*front[:axis], 1, *front[axis:]), holds_for_parts=False)
    at = len(back) + axis + 1
    return known._replace(back=(*back[:at], 1, *back[at:]), holds_for_parts=False)


def _added_axis(key: Value) -> int | None:
    """Of a subscript that does nothing else."""
    match key:
        case None | (None, EllipsisType()):
            return 0
        case (EllipsisType(), None):
            return -1
    return None


def attribute_of_data(value: Unknown, name: str) -> Value:
    other = attribute_of_unknown(value, name)
    if value.name or value.kind not in (None, object):
        return other
    if name == "shape":
        return other.derived(object, SizesOf(value))
    kind = value.detail.kind if type(value.detail) is OpenShape else ""
    if name == "set_shape":
        other.stand_in = Builtin(name, partial(_declared, value))
    elif name in ("permute", "transpose") or name in _REARRANGES.get(kind, ()):
        other.stand_in = Builtin(name, partial(_rearranged, value, name, other.another()))
    elif (
        name == "size"
        or name in _RESHAPES
        or name in _KEEPS_SHAPE
        or (kind and _CELLWISE.fullmatch(name))
    ):
        other.stand_in = Builtin(name, partial(_called, value, name, other.another()))
    return other


def _called(
    value: Unknown, name: str, method: Unknown, vm: Machine, /, *args: Value, **kwargs: Value
) -> Value:
    known = value.detail if type(value.detail) is OpenShape else None
    if name == "size" and not args and not kwargs:
        return method.derived(object, SizesOf(value))
    if name == "size" and len(args) == 1 and type(axis := args[0]) is int:
        return cast(Value, vm.tracer.size_at(value, axis))
    if name == "astype" and known and known.is_closed:  # pandas has no shape that is closed
        return method.derived(object, known._replace(kind=known.kind or _NUMPY))
    if _keeps_shape(name, [*args, *kwargs.values()]):
        return method.derived(object, known)
    target = args[0] if len(args) == 1 and type(args[0]) in (tuple, list, TensorShape) else args
    is_listed = name in _RESHAPES and isinstance(target, tuple | list) and gap_in(target) is None
    if is_listed and isinstance(target, tuple | list) and target and all(map(_is_size, target)):
        front = tuple(None if type(each) is int and each < 0 else each for each in target)
        if len(target) > 1 or type(target[0]) is not Unknown:
            return method.derived(
                object, OpenShape(front, is_closed=True, kind=known.kind if known else "")
            )
    return method.derived(int) if name == "size" else vm.call(method, args, kwargs)


def _rearranged(
    value: Unknown, name: str, method: Unknown, vm: Machine, /, *args: Value, **kwargs: Value
) -> Value:
    """The axes that the source names tell the rank, or the least that it can be."""
    known = value.detail if type(value.detail) is OpenShape else OpenShape()
    given = [*args[0]] if len(args) == 1 and isinstance(args[0], tuple | list) else [*args]
    axes = [each for each in given if type(each) is int]
    ranks: Sequence[int] = ()
    if name == "transpose" and not known.kind:
        if len(axes) < 3:  # which PyTorch takes too, in another sense
            return vm.call(method, args, kwargs)
        known = known._replace(kind=_NUMPY)
    match name, axes if len(axes) == len(given) and not kwargs else None:
        case "unsqueeze", [axis] if longer := _with_axis(known, axis):
            return method.derived(object, longer)
        case "__getitem__", _ if longer := _with_axis(known, _added_axis(args[0])):
            return method.derived(object, longer)
        case "flatten", [1] if not known.is_closed:
            return method.derived(
                object, OpenShape(((*known.front, None)[0], None), (), True, kind=_TORCH)
            )
        case "__getitem__", _ if type(args[0]) is slice and not known.front:
            return method.derived(object, known._replace(front=(None,)))
        case "permute", [*_]:
            ranks = [len(axes)]
        case "transpose", [_, _, *_] if known.kind != _TORCH:
            ranks = [len(axes)]
        case "transpose", [_, _]:
            least = max(*(axis + 1 if axis >= 0 else -axis for axis in axes), len(known.front))
            ranks = range(least, least + _MOST_GUESSES)
        case "__getitem__", _ if type(args[0]) is tuple and not any(e is ... for e in given):
            least = max(sum(each is not None for each in given), len(known.front))
            ranks = range(least, least + _MOST_GUESSES)
    array = vm.tracer.with_rank(value, ranks) if ranks or known.is_closed else None
    if array is None or array.sizes is None:
        return vm.call(method, args, kwargs)
    array.kind = known.kind or _TORCH
    return vm.call(get_attribute(vm, array, name), args, kwargs)


def _declared(value: Unknown, vm: Machine, /, shape: Value) -> None:
    """TensorFlow's `set_shape`."""
    sizes = plain(shape)
    is_listed = isinstance(sizes, tuple | list) and all(e is None or _is_size(e) for e in sizes)
    if (
        is_listed
        and isinstance(sizes, tuple | list)
        and vm.tracer.evaluator.is_certain()
        and value.stand_in is None
    ):
        value.detail = OpenShape(tuple(sizes), is_closed=True)


def _is_size(value: Value) -> bool:
    return type(value) in (int, Dim) or (type(value) is Unknown and value.kind in (int, None))

"""Tensors made of lists of unknown length: only the axes that count the items are unknown."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from shapelint.limits import MAX_RANK
from shapelint.python.values import Value, gap_in, plain, sample_of
from shapelint.tracing.recorder import Array, Dim, Recorder, is_integer
from shapelint.tracing.unknown import OpenShape, Undecided, Unknown

from .arguments import axis_of, replaced
from .table import Lowering

# The functions that make a tensor of nested lists, by the last word of their names.
CONVERTS = frozenset(("tensor", "as_tensor", "from_numpy", "array", "asarray")) | {
    f"{each}Tensor" for each in ("", "Float", "Double", "Long", "Int", "Byte", "Bool")
}
JOINS = ("stack", "cat", "concat", "concatenate")


def for_open_lists(
    name: str, function: Lowering, args: Sequence[Value]
) -> tuple[Lowering, Sequence[Value]]:
    """The call to make where the first argument or the key is a list that is known in part."""
    word, items = name.rpartition(".")[2], plain(args[0]) if args else None
    if word == "__getitem__" and type(key := args[-1]) is list and (why := gap_in(key)) is not None:
        is_places = all(is_integer(sample_of(each)) for each in key)
        return (partial(_picked, function), (args[0], why)) if is_places else (function, args)
    if not isinstance(items, list | tuple) or not (word in CONVERTS or word in (*JOINS, "vstack")):
        return function, args
    # The sample is no argument of the call, or the result would be folded to a constant.
    if (why := gap_in(items)) is not None and (first := _first_tensor(items)) is not None:
        return partial(_joined, function, word in JOINS, first), (why, *args[1:])
    if word not in CONVERTS:
        return function, args
    counts, leaf, why = _nesting(items)
    if why is not None and _is_scalar(leaf):
        numbers = [sample_of(each) for each in items]
        leaves = numbers if all(map(_is_scalar, numbers)) else [leaf]
        return partial(_nested, function, counts, leaves), (why, *args[1:])
    if type(leaf) is Unknown and not leaf.is_number:
        # In a list, torch takes a tensor of one element for a number.
        own = leaf.detail if type(leaf.detail) is OpenShape else OpenShape()
        own = OpenShape() if own.kind == "torch.Tensor" or own.holds_for_parts else own
        return function, (
            leaf.derived(object, own._replace(front=(*counts, *own.front))),
            *args[1:],
        )
    return function, args


def _picked(function: Lowering, rec: Recorder, rows: Array, why: Unknown) -> Value:
    found: Value = function(rec, rows, rec.create((rec.positive_size("size", why.cause),), "int64"))
    return found


def _first_tensor(items: Sequence[Value]) -> Array | None:
    """The rest may be no items at all, so they must not be what fails."""
    samples = [sample_of(each) for each in items]
    shapes = {each.sizes if type(each) is Array else None for each in samples}
    first = samples[0]
    return first if len(shapes) == 1 and None not in shapes and type(first) is Array else None


def _nesting(value: Value) -> tuple[list[int | None], Value, Unknown | None]:
    """The lengths down to the first item, that item, and why a length is not known.

    If the lists make a tensor at all, the others are like the first.
    """
    counts: list[int | None] = []
    why = None
    while isinstance(value, list | tuple) and value and len(counts) < MAX_RANK:
        gap = gap_in(value)
        counts.append(len(value) if gap is None else None)
        why, value = (gap if why is None else why), value[0]
        value = plain(sample_of(value))
    return counts, value, why


def is_number(value: Value) -> bool:
    return type(value) in (int, float, bool, Dim) or (type(value) is Unknown and value.is_number)


def _is_scalar(value: Value) -> bool:
    return is_number(value) or (type(value) is Array and value.sizes == ())


def _nested(
    function: Lowering,
    counts: list[int | None],
    leaves: list[Value],
    rec: Recorder,
    why: Unknown,
    /,
    *args: Value,
    **kwargs: Value,
) -> Array:
    if kwargs.get("ndmin"):
        raise Undecided("it is not known which axis counts the items of a list")
    sizes = [rec.positive_size("size", why.cause) if each is None else each for each in counts]
    return rec.shaped(function(rec, leaves, *args, **kwargs), sizes)


def _joined(
    function: Lowering,
    has_axis: bool,
    first: Array,
    rec: Recorder,
    why: Unknown,
    /,
    *args: Value,
    **kwargs: Value,
) -> Array:
    result: Array = function(rec, [first], *args, **kwargs)
    dim = kwargs.get("dim", kwargs.get("axis", args[0] if args else 0)) if has_axis else 0
    if dim is None or kwargs.get("ndmin"):
        raise Undecided("it is not known which axis counts the items of a list")
    count = rec.positive_size("size", why.cause)
    return rec.shaped(result, replaced(result.shape, axis_of(rec, dim, result.rank), count))

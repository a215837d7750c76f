"""Subscripts, and taking a tensor apart along its first axis."""

from __future__ import annotations

from itertools import takewhile
from typing import Any

from shapelint.python.alternatives import combination
from shapelint.tracing.recorder import Argument, Array, Recorder, formula_of, is_integer
from shapelint.tracing.tracer import Tracer
from shapelint.tracing.unknown import Below, Cause, Kind, Undecided, Unknown
from shapelint.tracing.windows import shared_length, window_length

from .arguments import fixed, need_stretch, replaced
from .creation import data_dependent, tensor
from .dtypes import is_float
from .table import Lowering

_FEW_ROWS, _MOST_ROWS = 8, 256


def index(rec: Recorder, input: Array, key: Argument) -> Array:
    is_list_of_slices = isinstance(key, list) and any(
        isinstance(k, slice | Array | list) or k is None or k is ... for k in key
    )
    if (whole := _at_whole_window(rec, input, key)) is not None:
        return index(rec, *whole)
    items, arrays, formulas = [], [input], []
    for each in (
        key
        if isinstance(key, tuple) or (is_list_of_slices and rec.kind != "numpy.ndarray")
        else (key,)
    ):
        item: Any
        if each is None or each is ...:
            item = each
        elif isinstance(each, slice):
            ends = [
                () if end is None else (formula_of(end),)
                for end in (each.start, each.stop, each.step)
            ]
            item = ("slice", *ends)
            formulas += [formula for end in ends for formula in end]
        elif is_integer(each):
            item = ("at", formula_of(each))
            formulas.append(item[1])
        elif isinstance(each, Unknown) and not getattr(each.detail, "is_closed", False):
            raise Undecided(each.cause)
        else:
            picker = tensor(rec, each)
            if picker.dtype is None and len(picker.sizes or ()) == 1:  # either picks some rows
                picker = data_dependent(rec, picker, (None,)).alias("int64")
            arrays.append(picker)
            if picker.dtype is None:
                raise Undecided(
                    "it is not known whether a tensor holds indices or a mask", kind=Kind.CONDITION
                )
            if is_float(picker.dtype) and picker.sizes != (0,):
                rec.refuse(f"needs integer indices, but gets {picker.dtype}", fault="type")
            is_mask = picker.dtype == "bool" or (picker.dtype == "uint8" and "torch" in rec.kind)
            item = ("mask" if is_mask else "pick", len(arrays) - 1)
        items.append(item)
    if input.sizes is None:
        raise Undecided(rec.cause_of(input))
    is_numpy = rec.kind == "numpy.ndarray"
    result = rec.with_formulas(
        "Index",
        arrays,
        formulas,
        key=tuple(items),
        counts_integers=is_numpy and len(arrays) > 1,
        only_steps_forward=not is_numpy,
    )[0]
    if items == [("mask", 1)] and result.sizes and not arrays[1].storage.is_written:
        result = _as_many_as_before(rec, result, arrays[1])
    result.number = None if input.number is None else input.number.another()
    return result


def _as_many_as_before(rec: Recorder, rows: Array, mask: Array) -> Array:
    """One mask picks the same number of rows from the scores as from the labels."""
    assert isinstance(rec, Tracer)
    own = rows.shape[0]
    count = rec.unknowns.counts.setdefault(("picked", mask.name), own)
    return rows if count is own else rec.shaped(rows, replaced(rows.shape, 0, count))


def _at_whole_window(rec: Recorder, input: Array, key: Argument) -> tuple[Array, Argument] | None:
    """The tensor cut to a window at an unknown place, and what is left of the key."""
    keys = list(key) if isinstance(key, tuple) else [key]
    if keys and keys[0] is ... and input.sizes and all(isinstance(k, slice) for k in keys[1:]):
        keys[:1] = [slice(None)] * (input.rank - len(keys) + 1)
    for axis, each in enumerate(takewhile(lambda k: isinstance(k, slice) or is_integer(k), keys)):
        if isinstance(each, slice) and isinstance(each.start, Unknown | Array):
            if axis >= len(shape := input.shape):
                break
            count: Argument = window_length(rec, each, input, shape[axis])
            if count is None and isinstance(rec, Tracer):
                count = shared_length(rec.unknowns, each, shape[axis])
            if count is not None:
                cut = rec.shaped(input, replaced(shape, axis, count), cut_axis=axis)
                return cut, (*keys[:axis], slice(None), *keys[axis + 1 :])
    return None


def drawn_below(made: Argument, low: Argument, high: Argument) -> Any:
    """Note that random integers, or one, can serve as places."""
    if type(low) is int and low >= 0 and is_integer(high):
        number = Unknown(Cause("it is random", kind=Kind.VARIES), int, True, "", Below(high))
        if not isinstance(made, Array):
            return number
        made.number = number
    return made


def keeping_number(add: Lowering, rec: Recorder, left: Argument, right: Argument) -> Any:
    result = add(rec, left, right)
    if (
        type(left) is Array
        and left.number is not None
        and type(result) is Array
        and is_integer(right)
    ):
        result.number = combination("+", left.number, right, int)
    return result


def assign(rec: Recorder, input: Array, key: Argument, value: Argument) -> None:
    input.storage.is_written = True
    try:
        if isinstance(value, Array):
            shape = index(rec, input, key).shape
            while value.rank > len(shape):  # leading axes of one are dropped
                message = "cannot stretch a value of {} to {}"
                rec.require(value.shape[0] == 1, message, value.shape, shape, fault="merge")
                value = index(rec, value, 0)
            need_stretch(rec, value, shape, "a value")
        elif input.sizes == () and isinstance(key, tuple):
            index(rec, input, key)
    except Undecided:
        return  # whatever is written, the shape stays


def unpack(rec: Recorder, input: Array, count: int) -> tuple[Array, ...]:
    """`q, k, v = x`."""
    rec.require(input.shape[0] == count, "unpacks {} into {} names", input.shape, count)
    return tuple(index(rec, input, at) for at in range(count))


def rows(rec: Recorder, input: Array) -> list[Array] | None:
    """What iteration gives, unless that is too much or not known."""
    count = fixed(input.shape[0])
    if count is None or count > _MOST_ROWS:
        return None
    if count <= _FEW_ROWS or rec.values(input) is not None:
        return [index(rec, input, at) for at in range(count)]
    first = index(rec, input, count - 1)  # which speaks for all
    others = [first.alias(first.dtype) for _ in range(count)]
    if first.number is not None:
        for each in others:
            each.number = first.number.another()
    return others

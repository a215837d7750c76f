"""Reading and writing parts of a tensor."""

from __future__ import annotations

from typing import Any

from shapelint.tracing.recorder import Argument, Array, Recorder, formula_of, is_integer
from shapelint.tracing.unknown import Undecided, Unknown

from .arguments import axis_of, fixed, need_stretch, replaced
from .creation import tensor
from .dtypes import is_float, need_indices
from .offsets import at_start
from .table import lowers

_MOST_ROWS = 256


@lowers(Tensor="__getitem__", ndarray="__getitem__")
def index(rec: Recorder, input: Array, key: Argument) -> Array:
    is_list_of_slices = isinstance(key, list) and any(
        isinstance(k, slice | Array | list) or k is None or k is ... for k in key
    )
    items, arrays, formulas = [], [input], []
    for each in (
        key
        if isinstance(key, tuple) or (is_list_of_slices and rec.kind != "numpy.ndarray")
        else (key,)
    ):
        item: tuple[Any, ...]
        if each is None or each is ...:
            item = ("new",) if each is None else ("rest",)
        elif isinstance(each, slice):
            window = at_start(rec, each)
            if window is not each:
                input.storage.is_written = True  # so that the values at 0 are not taken for its own
            ends = [
                () if end is None else (formula_of(end),)
                for end in (window.start, window.stop, window.step)
            ]
            item = ("slice", *ends)
            formulas += [formula for end in ends for formula in end]
        elif is_integer(each):
            item = ("at", formula_of(each))
            formulas.append(item[1])
        elif isinstance(each, Unknown):
            raise Undecided(each.cause)
        else:
            arrays.append(picker := tensor(rec, each))
            if picker.dtype is None:
                raise Undecided("it is not known whether a tensor holds indices or a mask")
            if is_float(picker.dtype) and picker.sizes != (0,):
                rec.refuse(f"needs integer indices, but gets {picker.dtype}", fault="type")
            item = ("mask" if picker.dtype in ("bool", "uint8") else "pick", len(arrays) - 1)
        items.append(item)
    if input.sizes is None:
        raise Undecided(rec.cause_of(input))
    is_numpy = rec.kind == "numpy.ndarray" and len(arrays) > 1
    return rec.with_formulas(
        "Index",
        arrays,
        formulas,
        key=tuple(items),
        counts_integers=is_numpy,
        is_numpy=rec.kind == "numpy.ndarray",
    )[0]


@lowers(Tensor="__setitem__", ndarray="__setitem__")
def assign(rec: Recorder, input: Array, key: Argument, value: Argument) -> None:
    input.storage.is_written = True
    try:
        if isinstance(value, Array):
            shape = index(rec, input, key).shape
            while value.rank > len(shape) and value.sizes and value.sizes[0] == 1:
                value = index(rec, value, 0)
            need_stretch(rec, value, shape, "a value")
    except Undecided:
        return  # whatever is written, the shape stays


@lowers(Tensor="__unpack__", ndarray="__unpack__")
def unpack(rec: Recorder, input: Array, count: int) -> tuple[Array, ...]:
    """`q, k, v = x`."""
    rec.require(input.shape[0] == count, "unpacks {} into {} names", input.shape, count)
    return tuple(index(rec, input, at) for at in range(count))


def rows(rec: Recorder, input: Array) -> list[Array] | None:
    """What iteration gives, unless that is too much or not known."""
    count = fixed(input.shape[0])
    return (
        None
        if count is None or count > _MOST_ROWS
        else [index(rec, input, at) for at in range(count)]
    )


def _on_axis(rec: Recorder, input: Argument, dim: Argument, item: Argument) -> Array:
    array = rec.array(input)
    return index(rec, array, (*[slice(None)] * axis_of(rec, dim, array.rank), item))


lowers(both="select")(lambda rec, input, dim, index: _on_axis(rec, input, dim, index))


@lowers(both="narrow")
def narrow(
    rec: Recorder, input: Argument, dim: Argument, start: Argument, length: Argument
) -> Array:
    array = rec.array(input)
    axis = axis_of(rec, dim, array.rank)
    size = array.shape[axis]
    end = (start + size if type(start) is int and start < 0 else start) + length
    rec.require(end <= size, "reads up to {} on an axis of {}", end, size)
    return rec.shaped(array, replaced(array.shape, axis, length))


@lowers(both="index_select")
def index_select(rec: Recorder, input: Argument, dim: Argument, index: Argument) -> Array:
    picker = rec.array(index)
    need_indices(rec, picker)
    if picker.rank > 1:
        rec.refuse("needs a vector of indices, but gets {}", picker.shape)
    picker = picker if picker.rank else rec.onnx("Unsqueeze", picker, axes=(0,))
    return _on_axis(rec, input, dim, picker.alias("int64"))


@lowers(both="gather")
def gather(
    rec: Recorder, input: Argument, dim: Argument, index: Argument, sparse_grad: bool = False
) -> Array:
    array, picker = rec.array(input), rec.array(index)
    need_indices(rec, picker)
    if array.sizes is not None:
        axis, message = axis_of(rec, dim, array.rank), "cannot gather from {} with indices of {}"
        rec.require(max(picker.rank, 1) == max(array.rank, 1), message, array.shape, picker.shape)
        for at, (size, count) in enumerate(zip(array.shape, picker.shape, strict=False)):
            rec.require(at == axis or count <= size, message, array.shape, picker.shape)
    return rec.shaped(array, picker.shape, picker)


@lowers(
    both="scatter scatter_add scatter_reduce index_add index_copy index_fill index_put "
    "masked_scatter put"
)
def scattered(rec: Recorder, input: Argument, *_: Argument, **__: Argument) -> Array:
    return rec.emit("Elementwise", input)


def data_dependent(rec: Recorder, source: Array, sizes: tuple[Argument, ...]) -> Array:
    """None stands for the size that the values decide."""
    formulas = tuple(None if each is None else formula_of(each) for each in sizes)
    return rec.with_formulas("DataDependent", (source,), formulas, sizes=formulas)[0]


@lowers(both="nonzero argwhere")
def nonzero(rec: Recorder, input: Argument, as_tuple: bool = False) -> Any:
    array = rec.array(input)
    found = data_dependent(rec, array, (None,) if as_tuple else (None, array.rank)).alias("int64")
    return (found,) * max(array.rank, 1) if as_tuple else found


lowers(both="masked_select")(
    lambda rec, input, mask: data_dependent(rec, rec.array(input), (None,))
)

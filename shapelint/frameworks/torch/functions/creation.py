"""Functions that make a tensor from sizes or from plain data."""

from __future__ import annotations

from functools import partial

from shapelint.frameworks.arrays.arguments import sequence, spread
from shapelint.frameworks.arrays.creation import cast, default_float, literal, tensor
from shapelint.frameworks.arrays.dtypes import ELEMENT_TYPES, is_float, of_number, stated
from shapelint.frameworks.arrays.indexing import drawn_below
from shapelint.frameworks.arrays.spans import counting
from shapelint.limits import MAX_TRACKED_VALUES
from shapelint.tracing.recorder import Argument, Array, Recorder, formula_of, is_integer
from shapelint.tracing.unknown import Unknown

from .table import FUNCTIONS, lowers


@lowers(torch="zeros ones empty rand randn")
def filled(rec: Recorder, *sizes: Argument, size: Argument = None, dtype: Argument = None) -> Array:
    return rec.create(spread(sizes if size is None else (size,)), stated(dtype, default_float(rec)))


@lowers(torch="full")
def full(rec: Recorder, size: Argument, fill_value: Argument, dtype: Argument = None) -> Array:
    own = fill_value.dtype if isinstance(fill_value, Array) else of_number(fill_value)
    return rec.create(sequence(size), stated(dtype, default_float(rec) if is_float(own) else own))


@lowers(
    torch="zeros_like ones_like empty_like rand_like randn_like full_like randint_like",
)
def filled_like(
    rec: Recorder, input: Argument, *_: Argument, dtype: Argument = None, **__: Argument
) -> Array:
    array = rec.array(input)
    return rec.emit("Elementwise", array).alias(stated(dtype, array.dtype))


@lowers(Tensor="new_zeros new_ones new_empty")
def new_filled(
    rec: Recorder, input: Array, *sizes: Argument, size: Argument = None, dtype: Argument = None
) -> Array:
    return rec.create(spread(sizes if size is None else (size,)), stated(dtype, input.dtype))


@lowers(Tensor="new_full")
def new_full(
    rec: Recorder, input: Array, size: Argument, fill_value: Argument, dtype: Argument = None
) -> Array:
    return rec.create(sequence(size), stated(dtype, input.dtype))


@lowers(torch="randint")
def randint(
    rec: Recorder, *args: Argument, size: Argument = None, dtype: Argument = None, **ends: Argument
) -> Array:
    *given, size = args if size is None else (*args, size)
    high = ends["high"] if "high" in ends else given.pop()
    low = ends.get("low", given[0] if given else 0)
    made = rec.create(sequence(size), stated(dtype, "int64"), counting(low, high))
    drawn: Array = drawn_below(made, low, high)
    return drawn


@lowers(torch="randperm")
def randperm(rec: Recorder, n: Argument, dtype: Argument = None) -> Array:
    return rec.create((n,), stated(dtype, "int64"), counting(0, n))


@lowers(torch="eye")
def eye(rec: Recorder, n: Argument, m: Argument = None, dtype: Argument = None) -> Array:
    return rec.create((n, n if m is None else m), stated(dtype, default_float(rec)))


@lowers(torch="arange")
def arange(
    rec: Recorder,
    start: Argument = None,
    end: Argument = None,
    step: Argument = 1,
    dtype: Argument = None,
) -> Array:
    start, end = (0, start) if end is None else (0 if start is None else start, end)
    ends = [rec.item(each) if isinstance(each, Array) else each for each in (start, end, step)]
    if all(is_integer(each) or isinstance(each, Unknown) for each in ends):
        formulas = tuple(map(formula_of, ends))
        (counted,) = rec.with_formulas(
            "Count", (), formulas, range=formulas, may_be_reversed=rec.kind == "numpy.ndarray"
        )
        own = "int64" if all(map(is_integer, ends)) else None
        return cast(rec, counted.alias(own), stated(dtype, own))
    start, end, step = ends
    count = rec.compute("ceil", rec.compute("/", rec.compute("-", end, start), step))
    own = stated(dtype, default_float(rec))
    if type(count) is not int or not 0 <= count <= MAX_TRACKED_VALUES:
        return rec.create((count,), own)
    return literal(rec, (count,), [start + at * step for at in range(count)], own)


@lowers(torch="linspace")
def linspace(
    rec: Recorder, start: Argument, end: Argument, steps: Argument, dtype: Argument = None
) -> Array:
    own = stated(dtype, default_float(rec))
    are_plain = type(steps) is int and all(isinstance(each, int | float) for each in (start, end))
    if not are_plain or not 0 <= steps <= MAX_TRACKED_VALUES:
        return rec.create((steps,), own)
    gap = (end - start) / max(steps - 1, 1)
    # Each half counts from its own end, so that both ends are exact.
    values = [
        start + gap * at if at < max(steps // 2, 1) else end - gap * (steps - 1 - at)
        for at in range(steps)
    ]
    return literal(rec, (steps,), values, own)


@lowers(torch="logspace")
def logspace(
    rec: Recorder,
    start: Argument,
    end: Argument,
    steps: Argument,
    base: Argument = 10.0,
    dtype: Argument = None,
) -> Array:
    return rec.create((steps,), stated(dtype, default_float(rec)))


lowers(torch="tensor as_tensor asarray from_numpy")(tensor)


def typed_tensor(dtype: str | None, rec: Recorder, *args: Argument) -> Array:
    """`torch.FloatTensor(2, 3)` takes sizes, and `torch.FloatTensor([2, 3])` data."""
    if len(args) == 1 and type(args[0]).__name__ == "TensorShape":
        return rec.create(args[0], dtype)
    if len(args) == 1 and not is_integer(args[0]):
        return tensor(rec, args[0], dtype and ELEMENT_TYPES[dtype]).alias(dtype)
    return rec.create(args or (0,), dtype)


TENSOR_CLASSES = {
    "Float": "float32",
    "Double": "float64",
    "Half": "float16",
    "Long": "int64",
    "Int": "int32",
    "Byte": "uint8",
    "Bool": "bool",
}
for _word, _dtype in TENSOR_CLASSES.items():
    lowers(torch=f"{_word}Tensor", runtime=f"{_word}Tensor")(partial(typed_tensor, _dtype))
lowers(Tensor="new")(lambda rec, input, *args: typed_tensor(input.dtype, rec, *args))
lowers(Tensor="new_tensor")(
    lambda rec, input, data, dtype=None: tensor(rec, data).alias(stated(dtype, input.dtype))
)
lowers(torch="hann_window hamming_window blackman_window bartlett_window")(
    lambda rec, window_length, *_, dtype=None, **__: rec.create(
        (window_length,), stated(dtype, default_float(rec))
    )
)


@lowers(torch="normal")
def normal(
    rec: Recorder,
    mean: Argument,
    std: Argument = 1.0,
    size: Argument = None,
    dtype: Argument = None,
) -> Array:
    if size is not None:
        return filled(rec, size, dtype=dtype)
    made: Array = FUNCTIONS["torch.add"](rec, tensor(rec, mean), std)
    return filled_like(rec, made)

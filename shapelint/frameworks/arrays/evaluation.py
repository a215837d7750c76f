"""Computing one call on small constants with NumPy. The result is right, or it is None."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from shapelint.limits import MAX_TRACKED_VALUES

from .dtypes import ElementType
from .equivalents import equivalent

_TYPES = ("bool", "int32", "int64", "float32", "float64")
_LARGEST_COUNT = 1 << 14
# With these an argument's value, and not its size, says how much work there is.
_COUNTING = ("repeat", "repeat_interleave", "bincount", "diff", "arange", "range")
_ROUNDING_ERROR = 2e-6
_CASTS = ("long", "int", "to", "type", "cast", "astype")
# Every library gives the same last digit for these.
_EXACT = ("add", "sub", "subtract", "mul", "multiply", "sqrt", *_CASTS)


class Cells(NamedTuple):
    array: np.ndarray[Any, Any]
    is_rounded: bool = False  # the real library may differ in the last digit


def cells_of(values: list[Any], sizes: tuple[int, ...], dtype: str | None) -> Cells | None:
    """Only TensorFlow's tensors lack a type, and its floats are single."""
    array = np.array(values).reshape(sizes)
    dtype = dtype or {"f": "float32", "i": "int32", "b": "bool"}.get(array.dtype.kind)
    return Cells(array.astype(dtype)) if dtype in _TYPES else None


def evaluate(
    name: str,
    args: list[Any],
    kwargs: dict[str, Any],
    types: Sequence[str | None],
    is_several: bool,
) -> list[Cells | None]:
    """One result for each of `types`, which are the element types that the lowering found."""
    function, call = equivalent(name), _Call(name)
    try:
        with warnings.catch_warnings(action="error"), np.errstate(all="raise", under="ignore"):
            given = call.operand(args), {key: call.operand(each) for key, each in kwargs.items()}
            found = function(*given[0], **given[1])
            parts = zip(found if is_several else [found], types, strict=True)
            return [call.result(*each) for each in parts]
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, Warning):
        return [None] * len(types)  # arguments that the equivalent lacks, or that the call refuses


class _Call:
    """NumPy's own calls run as they are. Those of others run in double precision."""

    def __init__(self, name: str) -> None:
        self.is_numpy = name.startswith("numpy.")
        self.word = name.rpartition(".")[2]
        self.types: set[str] = set()
        self.is_rounded = self.has_rounded_number = False

    def operand(self, value: Any) -> Any:
        if value is NotImplemented:
            raise ValueError("an operand is not known")
        if isinstance(value, Cells):
            self.types.add(value.array.dtype.name)
            self.is_rounded |= value.is_rounded
            is_widened = value.array.dtype.kind == "f" and not self.is_numpy
            value = value.array.astype("float64" if is_widened else value.array.dtype)
        elif isinstance(value, list | tuple):
            return type(value)(map(self.operand, value))
        elif isinstance(value, slice):
            return slice(*self.operand((value.start, value.stop, value.step)))
        elif isinstance(value, ElementType):
            return np.dtype(value.name)
        elif type(value) is float and not self.is_numpy:
            self.has_rounded_number |= float(np.float32(value)) != value
            self.is_rounded |= self.has_rounded_number
        is_count = self.word in _COUNTING and isinstance(value, int | np.ndarray)
        if is_count and np.abs(value).max(initial=0) > _LARGEST_COUNT:
            raise ValueError("past the budget")
        return value

    def result(self, found: Any, dtype: str | None) -> Cells | None:
        exact = np.asarray(found)
        if dtype is None and exact.dtype.kind == "f" and not self.is_numpy:
            dtype = "float64" if "float64" in self.types else "float32"
        dtype = dtype or exact.dtype.name
        if dtype not in _TYPES or exact.dtype.kind not in "bif" or exact.size > MAX_TRACKED_VALUES:
            return None
        array = exact.astype(dtype)
        if not np.isfinite(array).all():
            return None
        if array.dtype.kind != "f":
            is_sure = not self.is_rounded or self.word in _CASTS
            return Cells(array) if is_sure and (array == np.trunc(exact + 0)).all() else None
        is_new = not self.is_numpy and self.word.strip("_").removeprefix("r") not in _EXACT
        if not self.is_rounded and not (is_new and (exact != exact.astype("float32")).any()):
            return Cells(array)
        if self.word in ("floor", "ceil", "round", "trunc"):
            return Cells(array)  # its operand passed the test below
        # The last digit must not decide how a value rounds to a whole number.
        is_close = np.abs(2 * exact - np.rint(2 * exact)) < _ROUNDING_ERROR * np.abs(2 * exact)
        # A cell that hits it in double precision was not rounded, as in `b ** 0` and its multiples.
        if not self.has_rounded_number:
            is_close &= exact != np.rint(exact)
        elif "pow" in self.word:
            is_close &= exact != 1
        return None if is_close.any() else Cells(array, is_rounded=True)

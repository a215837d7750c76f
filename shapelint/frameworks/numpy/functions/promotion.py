"""NumPy's names for element types, and how they promote since NumPy 2."""

from __future__ import annotations

from typing import Any

from shapelint.frameworks.arrays.dtypes import ElementType, category
from shapelint.frameworks.arrays.queries import not_known
from shapelint.symbolic import Predicate
from shapelint.tracing.recorder import Argument, Array, Dim, Recorder, is_integer
from shapelint.tracing.unknown import Unknown

# The words that differ from a type's name. Each is an attribute of `numpy` too.
SYNONYMS = {
    "bool_": "bool",
    "half": "float16",
    "single": "float32",
    "double": "float64",
    "byte": "int8",
    "ubyte": "uint8",
    "short": "int16",
    "ushort": "uint16",
    "intc": "int32",
    "int_": "int64",
    "intp": "int64",
    "longlong": "int64",
    "csingle": "complex64",
    "cdouble": "complex128",
}
_CODES = {
    "?": "bool",
    "B": "uint8",
    "i": "int32",
    "f": "float32",
    "d": "float64",
    "int": "int64",
    "float": "float64",
    "complex": "complex128",
}
# From the narrowest: two types meet in the first that holds both.
TYPES = (
    "bool",
    "uint8",
    "int8",
    "uint16",
    "int16",
    "float16",
    "uint32",
    "int32",
    "float32",
    "uint64",
    "int64",
    "float64",
    "complex64",
    "complex128",
)


class NumpyType(ElementType):
    """Unlike torch's, it equals its name and Python's type, and can be called."""


NUMPY_TYPES = {name: NumpyType(name) for name in TYPES}


def _bits(dtype: str) -> int:
    return int(dtype.lstrip("abcefilmnoptux") or 0)


_NAMES = {name: name for name in TYPES} | SYNONYMS | _CODES
_NAMES |= {f"{name[0]}{_bits(name) // 8}": name for name in TYPES[1:]}


def named(dtype: Argument, default: str | None) -> str | None:
    """The type that a `dtype` argument asks for."""
    if isinstance(dtype, str):
        return _NAMES.get(dtype.lstrip("<=|"))
    return default if dtype is None else dtype.name if isinstance(dtype, ElementType) else None


def typed(rec: Recorder, dtype: str | None) -> Any:
    """A type as the source sees it."""
    return NUMPY_TYPES.get(dtype or "") or not_known("a type is not known", object)


def _holds(wide: str, narrow: str) -> bool:
    if wide[0] == narrow[0] or narrow == "bool":
        return _bits(wide) >= _bits(narrow)
    if "buifc".index(wide[0]) < "buifc".index(narrow[0]):
        return False
    room = _bits(wide) // (2 if wide[0] == "c" else 1)
    return (
        room >= _bits(narrow)
        if narrow[0] == "f"
        else room > _bits(narrow) or (room == 64 and wide[0] != "i")
    )


def _met(*types: str | None) -> str | None:
    if not all(each in TYPES for each in types):
        return None
    return next(wide for wide in TYPES if all(_holds(wide, each or "") for each in types))


def is_number(value: Argument) -> bool:
    return (
        value.is_number
        if isinstance(value, Unknown)
        else isinstance(value, int | float | complex | Dim)
    )


def own_type(data: Argument) -> str | None:
    """Of the array that this data would make."""
    if isinstance(data, Array):
        return data.dtype
    if isinstance(data, list | tuple | range):
        items = data[:1] if isinstance(data, range) else data
        return _met(*{own_type(each) for each in items}) if items else "float64"
    if is_integer(data):
        return "int64"
    inner = data.value if isinstance(data, Dim) else data
    kind = inner.kind if isinstance(inner, Unknown) else type(inner)
    if kind is float and isinstance(inner, Unknown):  # the evaluator's word for any number
        return None
    if kind is bool or isinstance(inner, Predicate):
        return "bool"
    return "complex128" if kind is complex else "float64" if is_number(data) else None


def common(*operands: Argument) -> str | None:
    """Arrays decide, unless a number of Python's is of a higher category."""
    arrays = [own_type(each) for each in operands if not is_number(each)]
    every = _met(*map(own_type, operands))
    own = _met(*arrays) if arrays else None
    if own == "float64" and every is None:  # it holds any real number
        return own
    if own is None or every is None:
        return every
    highest = max(category(own_type(each) or "") for each in operands)
    weak = (
        own if highest <= category(own) else "complex64" if own in ("float16", "float32") else every
    )
    # A number that is not known may be a scalar of NumPy's, which counts as an array does.
    return None if weak != every and any(isinstance(each, Unknown) for each in operands) else weak


def floated(dtype: str | None) -> str | None:
    """Of a sine: the narrowest float that holds it."""
    return _met(dtype, "float16")


def averaged(dtype: str | None) -> str | None:
    """Of a mean or a quotient."""
    return "float64" if dtype and category(dtype) < 2 else dtype


def summed(dtype: str | None) -> str | None:
    return dtype if not dtype or category(dtype) > 1 else "uint64" if dtype[0] == "u" else "int64"

"""Element types, and how they promote by PyTorch's rules."""

from __future__ import annotations

from shapelint.python.values import Constant
from shapelint.tracing.recorder import Argument, Array, Dim, Recorder, is_integer
from shapelint.tracing.unknown import Unknown

_INTEGERS = ("uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64")
_FLOATS = ("float16", "bfloat16", "float32", "float64")
_COMPLEX = ("complex64", "complex128")
_SYNONYMS = {
    "long": "int64",
    "int": "int32",
    "short": "int16",
    "half": "float16",
    "float": "float32",
    "double": "float64",
    "cfloat": "complex64",
    "cdouble": "complex128",
}


class ElementType(Constant):
    """The value of `torch.float32`. There is one for each type."""

    def __init__(self, name: str) -> None:
        self.name = name


ELEMENT_TYPES = {name: ElementType(name) for name in ("bool", *_INTEGERS, *_FLOATS, *_COMPLEX)}
ELEMENT_TYPES |= {word: ELEMENT_TYPES[name] for word, name in _SYNONYMS.items()}


def stated(dtype: Argument, default: str | None) -> str | None:
    """The type that a `dtype` argument asks for."""
    if dtype is None:
        return default
    if isinstance(dtype, str):  # as NumPy takes it
        return dtype if dtype in ("bool", *_INTEGERS, *_FLOATS) else None
    return dtype.name if isinstance(dtype, ElementType) else None


def category(dtype: str) -> int:
    """0 for bool, then integers, floats and complex numbers."""
    return (dtype != "bool") + (dtype in _FLOATS) + 2 * (dtype in _COMPLEX)


def is_float(dtype: str | None) -> bool:
    return dtype in _FLOATS


def floated(dtype: str | None) -> str | None:
    """The type of a result, such as a sine, that is never an integer."""
    return dtype if dtype is None or category(dtype) > 1 else "float32"


def real(dtype: str | None) -> str | None:
    """The type of a magnitude."""
    return {"complex64": "float32", "complex128": "float64"}.get(dtype or "", dtype)


def of_number(value: Argument) -> str | None:
    inner = value.value if isinstance(value, Dim) else value
    if isinstance(inner, Unknown):
        return {int: "int64", bool: "bool"}.get(inner.kind or object)
    if isinstance(inner, complex):
        return "complex64"
    return "int64" if is_integer(value) else "bool" if isinstance(inner, bool) else "float32"


def promoted(*operands: Argument) -> str | None:
    """Tensors with axes decide, unless a scalar is of a higher category."""
    ranked: list[tuple[int, int, int, str]] = []
    for each in operands:
        is_array = isinstance(each, Array)
        dtype = each.dtype if is_array else of_number(each)
        if dtype is None or (is_array and each.sizes is None):
            return None
        order = (*_INTEGERS, *_FLOATS, *_COMPLEX, "bool").index(dtype)
        ranked.append((category(dtype), is_array + bool(is_array and each.sizes), order, dtype))
    best = max(ranked)
    rivals = {each[3] for each in ranked if each[:2] == best[:2]}
    if {"float16", "bfloat16"} == rivals:
        return "float32"
    is_mixed_complex = best[0] == 3 and any(each[3] == "float64" for each in ranked)
    return None if is_mixed_complex else "int16" if rivals == {"uint8", "int8"} else best[3]


def need_same_type(rec: Recorder, input: Array, other: Argument, what: str = "weights") -> None:
    """Autocast mixes the narrower floats, so only a double or an integer is sure to be refused."""
    types = {input.dtype, other.dtype if isinstance(other, Array) else None}
    if None not in types and len(types) > 1 and not types <= {"float16", "bfloat16", "float32"}:
        message = f"gets {input.dtype}, but its {what} are {other.dtype}"
        is_targets_fault = what == "targets" and "float" in (input.dtype or "")
        advice = f"cast the targets to {input.dtype}" * is_targets_fault
        rec.require(False, message, fault="type", advice=advice)


def need_indices(rec: Recorder, indices: Array) -> None:
    if indices.dtype not in (None, "int32", "int64"):
        rec.refuse(f"needs integer indices, but gets {indices.dtype}", fault="type")


def need_floats(rec: Recorder, array: Array, what: str = "") -> None:
    if array.dtype is not None and category(array.dtype) < 2:
        which = f" as its {what}" if what else ""
        rec.refuse(f"needs floats{which}, but gets {array.dtype}", fault="type")


def need_mask(rec: Recorder, mask: Argument) -> None:
    """Older releases take bytes too."""
    if isinstance(mask, Array) and mask.dtype not in (None, "bool", "uint8"):
        rec.refuse(f"needs a mask of bool, but gets {mask.dtype}", fault="type")

"""The kinds of value that an argument can take: how each is checked, and its JSON Schema."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Generic, TypeAlias, TypeVar

from shapelint.graph import Dimension, DType
from shapelint.limits import MAX_INTEGER, MAX_RANK

_Value = TypeVar("_Value", covariant=True)
_Item = TypeVar("_Item")
_Other = TypeVar("_Other")

Schema: TypeAlias = Mapping[str, object]

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
# A spec may write any number as arithmetic, and any list as a Python tuple.
_ARITHMETIC: Schema = {"type": "string"}


class Unfit(Exception):
    """A value is not of the kind asked for."""


class Kind(Generic[_Value]):
    def __init__(self, description: str, schema: Schema, parse: Callable[[object], _Value]) -> None:
        self.description = description  # completes "must be ..."
        self.schema = schema
        self.parse = parse


def whole_number(least: int, description: str) -> Kind[int]:
    def parse(value: object) -> int:
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) is not int or not least <= value <= MAX_INTEGER:
            raise Unfit
        return value

    bound = {"minimum": least} if least > -MAX_INTEGER else {}
    return Kind(description, {"anyOf": [{"type": "integer", **bound}, _ARITHMETIC]}, parse)


def optional(kind: Kind[_Item]) -> Kind[_Item | None]:
    schema = {"anyOf": [kind.schema, {"type": "null"}]}
    return Kind(
        kind.description, schema, lambda value: value if value is None else kind.parse(value)
    )


def either(first: Kind[_Item], second: Kind[_Other], description: str) -> Kind[_Item | _Other]:
    def parse(value: object) -> _Item | _Other:
        try:
            return first.parse(value)
        except Unfit:
            return second.parse(value)

    return Kind(description, {"anyOf": [first.schema, second.schema]}, parse)


def list_of(kind: Kind[_Item], description: str, most: int = MAX_RANK) -> Kind[tuple[_Item, ...]]:
    def parse(value: object) -> tuple[_Item, ...]:
        if not isinstance(value, list | tuple) or len(value) > most:
            raise Unfit
        return tuple(map(kind.parse, value))

    schema = {"anyOf": [{"type": "array", "items": kind.schema}, _ARITHMETIC]}
    return Kind(
        f"{description} ({most} at most)" if most < MAX_RANK else description, schema, parse
    )


def one_or_more(kind: Kind[_Item], most: int = MAX_RANK) -> Kind[tuple[_Item, ...]]:
    """A list, or a lone value that stands for a list of one."""

    def parse_lone(value: object) -> tuple[_Item, ...]:
        if isinstance(value, list | tuple):
            raise Unfit
        return (kind.parse(value),)

    single = Kind("", kind.schema, parse_lone)
    return either(list_of(kind, "", most), single, f"{kind.description}, or a list of those")


def choice(*words: str) -> Kind[str]:
    """One of `words`, in any case."""

    def parse(value: object) -> str:
        if not isinstance(value, str) or value.lower() not in words:
            raise Unfit
        return value.lower()

    schema = {"enum": [*words, *(word.upper() for word in words)]}
    return Kind(f"{', '.join(words[:-1])} or {words[-1]}", schema, parse)


def instance_of(kind: type[_Item], description: str, schema: Schema) -> Kind[_Item]:
    def parse(value: object) -> _Item:
        if not isinstance(value, kind):
            raise Unfit
        return value

    return Kind(description, schema, parse)


def _parse_flag(value: object) -> bool:
    if isinstance(value, str) and value.lower() in _TRUTHS:
        return _TRUTHS[value.lower()]
    if not isinstance(value, int) or value not in (0, 1):
        raise Unfit
    return bool(value)


def _parse_factor(value: object) -> float:
    if not isinstance(value, int | float) or not 1e-6 <= value <= MAX_INTEGER:
        raise Unfit
    return float(value)


def _parse_blob_shape(value: object) -> tuple[int, ...]:
    if not isinstance(value, Mapping) or value.keys() - {"dim"}:
        raise Unfit
    return INTEGERS.parse(value.get("dim", ()))


def _parse_dimension(value: object) -> Dimension:
    if value is None or (isinstance(value, str) and (value == "?" or value.isidentifier())):
        return None if value == "?" else value
    return whole_number(-1, "").parse(value)


INTEGER = whole_number(-MAX_INTEGER, "a whole number")
COUNT = whole_number(1, "a whole number above 0")
AMOUNT = whole_number(0, "a whole number, 0 or more")
INTEGERS = one_or_more(INTEGER)
COUNTS = one_or_more(COUNT)
FLAG = Kind("true or false", {"type": ["boolean", "integer", "string"]}, _parse_flag)
FACTOR = Kind("a number above 0", {"type": ["number", "string"]}, _parse_factor)
TEXT = instance_of(str, "text", {"type": "string"})
ANYTHING = instance_of(object, "anything", {})
DIMENSION = Kind("a size", {"type": ["integer", "string", "null"]}, _parse_dimension)
SHAPE = list_of(DIMENSION, f"a list of up to {MAX_RANK} sizes, each a number, a name or null")
BLOB_SHAPE = Kind("Caffe's {dim: [...]}", {"type": "object"}, _parse_blob_shape)
# One entry per axis, each a number for both sides or a [before, after] pair.
SIDES = one_or_more(one_or_more(INTEGER, most=2))
SIDES.description = "a number, one number per axis, or one [before, after] per axis"

_DTYPES = {each.label: each for each in DType} | {
    "double": DType.DOUBLE,
    "half": DType.FLOAT16,
    "long": DType.INT64,
}


def dtype_named(value: object) -> DType:
    """Of `float16`, `torch.half`, or a Keras policy such as `mixed_float16`."""
    if isinstance(value, Mapping) and isinstance(config := value.get("config"), Mapping):
        value = config.get("name")
    name = value.rpartition(".")[2].removeprefix("mixed_") if isinstance(value, str) else ""
    return _DTYPES.get(name, DType.UNKNOWN)

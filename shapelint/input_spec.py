"""The input sizes that a user asks for, as flags, settings and the Python API write them."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from shapelint.errors import UsageError
from shapelint.limits import MAX_LISTED_SIZES, MAX_REQUESTED_SIZE

# As a file or a user states it: a number, the name of a dynamic size, or None for a nameless one.
Dimension: TypeAlias = int | str | None
DeclaredShape: TypeAlias = tuple[Dimension, ...]

_SYMBOL = r"\b[A-Za-z_]\w*"
_ELEMENT_TYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64"
_TRUTH = {"true": True, "false": False}
_PLAIN_TYPES: dict[str, Callable[[str], int | float | str | None]] = {
    "int": int,
    "float": float,
    "bool": lambda text: _TRUTH[text.lower()],
    "str": lambda text: text.strip("'\""),
    "none": lambda text: {"": None}[text],
}


class TypedShape(tuple[Dimension, ...]):
    """`int64[N,T]`. It serves wherever a shape does."""

    dtype: str


class PlainValue(tuple[Dimension, ...]):
    """`int(4)`: an argument of a model in source that is no tensor, and so has no sizes."""

    value: int | float | str | None


class InputSpec(NamedTuple):
    """What the user asks of a model's inputs: `--input` and `--dim`."""

    inputs: Mapping[str | None, DeclaredShape] = {}  # None names the only input
    dims: Mapping[str, Sequence[int]] = {}  # one value binds a symbol; several are a promise
    relations: Mapping[str, str] = {}  # a symbol in terms of others, as in `past + T`

    @classmethod
    def of(
        cls, inputs: Mapping[str | None, DeclaredShape], sizes: Mapping[str, Sequence[int] | str]
    ) -> InputSpec:
        """From parsed values, among which a string is a relation."""
        dims = {name: value for name, value in sizes.items() if not isinstance(value, str)}
        relations = {name: value for name, value in sizes.items() if isinstance(value, str)}
        return cls(inputs, dims, relations)

    @property
    def flag_names(self) -> list[str]:
        dims = [*self.dims, *self.relations]
        return [
            *(f"--input {name or 'without a name'}" for name in self.inputs),
            *(f"--dim {name}" for name in dims),
        ]

    @property
    def symbols(self) -> list[str]:
        """Every symbol that a dim mentions."""
        return [
            *self.dims,
            *self.relations,
            *re.findall(_SYMBOL, " ".join(self.relations.values())),
        ]

    def overlaid(self, other: InputSpec, key: Callable[[str], str] = str) -> InputSpec:
        """Both, where `other` wins for an input or a symbol. `key` normalises a symbol's name."""
        is_replaced = other.inputs and (None in other.inputs or None in self.inputs)
        both = self.dims, self.relations, other.dims, other.relations
        sizes = {key(name): value for each in both for name, value in each.items()}
        return InputSpec.of({**({} if is_replaced else self.inputs), **other.inputs}, sizes)

    def keeping(self, symbols: Collection[str], key: Callable[[str], str] = str) -> InputSpec:
        """Without the dims that are about other symbols than these."""
        return self._replace(
            dims={name: sizes for name, sizes in self.dims.items() if key(name) in symbols},
            relations={
                name: text
                for name, text in self.relations.items()
                if all(key(each) in symbols for each in [name, *re.findall(_SYMBOL, text)])
            },
        )


def input_flag(name: str | None, shape: DeclaredShape) -> str:
    """`--input 'my image=N,3,8,8'`, ready for a shell."""
    from shlex import quote

    sizes = ",".join("?" if size is None else str(size) for size in shape)
    return f"--input {quote(f'{name}={sizes}' if name else sizes)}"


def parse_input(flag: str) -> tuple[str | None, DeclaredShape]:
    """`[NAME=]1,3,224,224`, where the name may itself hold `=`."""
    name, _, shape = flag.rpartition("=")
    return name or None, parse_argument(shape)


def parse_dim(flag: str) -> tuple[str, Sequence[int] | str]:
    name, _, sizes = flag.rpartition("=")
    if not name.strip():
        raise UsageError(f"{flag!r} needs a name and a size, as in H=224")
    return name.strip(), _sizes_or_relation(sizes)


def parse_inputs(value: object) -> dict[str | None, DeclaredShape]:
    """One shape, or shapes by the names of their inputs. Nested names are joined by dots."""
    if not isinstance(value, Mapping):
        return {None: parse_argument(value)}
    return {
        name if part is None else f"{name}.{part}": shape
        for name, inner in value.items()
        for part, shape in parse_inputs(inner).items()
    }


def parse_argument(value: object) -> DeclaredShape:
    """A shape, one with an element type as in `int64[N,T]`, or a plain value as in `int(4)`."""
    text = value.strip() if isinstance(value, str) else ""
    if match := re.fullmatch(r"(\w+)(\[.*\])", text):
        if match[1] not in _ELEMENT_TYPES.split():
            known = _ELEMENT_TYPES.replace(" ", ", ")
            raise UsageError(f"{match[1]} is no element type; there are {known}")
        typed = TypedShape(parse_shape(match[2]))
        typed.dtype = match[1]
        return typed
    if match := re.fullmatch(r"(\w+)\((.*)\)", text):
        plain = PlainValue()
        try:
            plain.value = _PLAIN_TYPES[match[1]](match[2].strip())
        except (KeyError, ValueError):
            forms = "int(4), float(0.5), bool(true), str(text) or none()"
            raise UsageError(f"{text!r} is no value; write {forms}") from None
        return plain
    return parse_shape(value)


def parse_dims(value: object) -> dict[str, Sequence[int] | str]:
    if not isinstance(value, Mapping) or "" in value:
        raise UsageError(f"expected sizes by name, as in {{ H = 224 }}, not {value!r}")
    return {name: _sizes_or_relation(sizes) for name, sizes in value.items()}


def refuse_grouped_digits(text: str) -> None:
    """Nobody writes the size 48 as `048`, so `2,048` is one number that would be read as two."""
    if match := re.search(r"(?<![\w.])[1-9][0-9]{0,2},0[0-9]{2}(?:,000)*(?![0-9])", text):
        number = match[0]
        raise UsageError(f"{number} reads as separate sizes; write {number.replace(',', '')}")


def _sizes_or_relation(value: object) -> Sequence[int] | str:
    is_relation = isinstance(value, str) and re.search(_SYMBOL, value) and ".." not in value
    return str(value).strip() if is_relation else parse_sizes(value)


def parse_shape(value: object) -> DeclaredShape:
    """A list of sizes and symbols, or one written `1,3,H,W`, `(1, 3, H, W)` or `1x3x8x8`."""
    if isinstance(value, str):
        refuse_grouped_digits(value)
        text = value.strip().strip("[]()").strip().removesuffix(",")
        is_product = re.fullmatch(r"[0-9]+([x×][0-9]+)+", text)
        value = re.split("[x×]" if is_product else ",", text) if text else []
    if not isinstance(value, Iterable) or isinstance(value, Mapping):
        raise UsageError(f"a shape is a list such as 1,3,224,224, not {value!r}")
    return tuple(_dimension(str(entry).strip()) for entry in value)


def parse_sizes(value: object) -> Sequence[int]:
    """`224`, `224,256`, `1..32`, `320..1280:32`, or a list of these. A range stays lazy."""
    if isinstance(value, range):
        spans = [value]
    else:
        is_list = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
        text = ",".join(map(str, value)) if is_list else str(value)  # type: ignore[call-overload]
        refuse_grouped_digits(text)
        spans = [_span(part.strip()) for part in text.split(",")]
    if not all(span and span.start >= 0 and span.step > 0 for span in spans):
        raise UsageError(f"{value!r} holds no sizes; a range runs upward, as in 1..32")
    if len(spans) == 1:
        return spans[0]
    if sum(map(len, spans)) > MAX_LISTED_SIZES:
        raise UsageError(f"a list may hold {MAX_LISTED_SIZES} sizes; give a single range instead")
    return sorted({size for span in spans for size in span})


def _dimension(text: str) -> Dimension:
    if text in ("?", "-1", "None", "null"):
        return None
    if re.fullmatch(r"[A-Za-z_][\w.:/-]*", text):
        return text
    if not re.fullmatch("[0-9]+", text):
        raise UsageError(f"{text!r} is neither a size nor a symbol; write 1,3,224,224 or N,3,H,W")
    return _size(text)


def _span(text: str) -> range:
    match = re.fullmatch(r"([0-9]+)(?:\s*\.\.\s*([0-9]+)(?:\s*:\s*(0*[1-9][0-9]*))?)?", text)
    if not match:
        raise UsageError(f"{text!r} is not a size (224), or a range (1..32, 320..1280:32)")
    first, last, step = match.groups()
    return range(_size(first), _size(last or first) + 1, _size(step or "1"))


def _size(digits: str) -> int:
    if len(digits) > len(str(MAX_REQUESTED_SIZE)) or int(digits) > MAX_REQUESTED_SIZE:
        raise UsageError(f"{digits} is too large for a size")
    return int(digits)

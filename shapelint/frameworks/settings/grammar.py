"""The little language of OmegaConf's interpolations, and of the values on Hydra's command line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from shapelint.python.costs import MAX_DATA_DEPTH
from shapelint.python.machine import Machine
from shapelint.python.native import native, text_of
from shapelint.python.values import Value
from shapelint.tracing.unknown import Kind, Undecided

_WORDS: dict[str, Value] = {"null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[-+]?(0|[1-9][\d_]{0,40})")
_FLOAT = re.compile(r"[-+]?(inf|nan|[\d_]*\.[\d_]*(e[-+]?\d+)?|[\d_]+e[-+]?\d+)", re.IGNORECASE)
_LONGEST = 2000


def _outside(text: str) -> Iterator[tuple[int, str]]:
    """The characters that are in no brackets or quotes, and the brackets that close the rest."""
    if len(text) > _LONGEST or "\\" in text:
        raise Undecided("a setting is too involved to follow", kind=Kind.BUDGET)
    depth, quote = 0, ""
    for at, each in enumerate(text):
        if quote or each in "'\"":
            quote = "" if each == quote else quote or each
            continue
        depth += (each in "[{(") - (each in "]})")
        if depth > MAX_DATA_DEPTH:
            raise Undecided("a setting is too involved to follow", kind=Kind.BUDGET)
        if depth <= 0:
            yield at, each


def split(text: str, separator: str) -> list[str]:
    cuts = [-1, *(at for at, each in _outside(text) if each == separator), len(text)]
    return [text[start + 1 : end].strip() for start, end in pairwise(cuts)]


def value_of(text: str) -> Value:
    """Interpolations stay as text. Raises `Undecided`."""
    if text[:1] + text[-1:] == "[]":
        return [value_of(each) for each in split(text[1:-1], ",") if each]
    if text[:1] + text[-1:] == "{}":
        pairs = (each.partition(":") for each in split(text[1:-1], ",") if each)
        return {key.strip(): value_of(value.strip()) for key, _, value in pairs}
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return text[1:-1]
    with suppress(ValueError):
        if _INTEGER.fullmatch(text):
            return int(text)
        if _FLOAT.fullmatch(text):
            return float(text)
    return _WORDS.get(text.lower(), text)


@native("native.grammar.value_of")
def _value_of(vm: Machine, source: Value) -> Value:
    vm.spend(len(text := text_of(vm, source)))
    return value_of(text)


@native("native.grammar.pieces")
def _pieces(vm: Machine, source: Value) -> Value:
    """Plain text and what stands in `${}`, by turns."""
    if len(text := text_of(vm, source)) > _LONGEST or "\\" in text:
        raise Undecided("a setting is too involved to follow", kind=Kind.BUDGET)
    vm.spend(len(text) * (1 + text.count("${")) // 8)
    pieces: list[Value] = []
    while "${" in text:
        before, _, text = text.partition("${")
        end = next((at for at, each in _outside(f"{{{text}") if each == "}"), None)
        if end is None:
            raise Undecided("an interpolation is not closed", kind=Kind.RAISES)
        pieces += [before, text[: end - 1].strip()]
        text = text[end:]
    return [*pieces, text]


@native("native.grammar.call")
def _call(vm: Machine, source: Value) -> Value:
    """The resolver that an interpolation names and its arguments, or None if it names a key."""
    vm.spend(len(text := text_of(vm, source)))
    name, *rest = split(text, ":")
    arguments = split(text.partition(":")[2], ",")
    return (name, [value_of(each) for each in arguments if each]) if rest else None

"""Telling a layer spec, even a faulty one, from other tools' YAML."""

from __future__ import annotations

import re

from .document import Table
from .vocabulary import FRAMEWORKS, TOP_KEYS, nearest, plain, types

_KEY = r"""(?im)(?:^ {0,8}|[{,] *)["']?%s["']? *[:=]\s*["']?"""
_TELLING_LINES = (
    _KEY % "framework" + rf"(?:{'|'.join(FRAMEWORKS)})\b",
    _KEY % "inputs?" + r"(?:\{?\s*[\w./-]+: *)?[\[(] *[\w?~-]+ *[,\])]",
    _KEY % "layers" + r"(?:#.*\s*)*[\[-]",
)
_MOST_KEYS = 100  # of which a spec misspells one; comparing spellings is slow


def opens_like_spec(text: str) -> bool:
    """For text that does not parse: whether it has two of a spec's three keys."""
    return sum(re.search(line, text) is not None for line in _TELLING_LINES) >= 2


def spare_keys(spec: Table) -> list[str]:
    """The top-level keys that may hold anchors for the layers to use."""
    return [key for key in spec if key in spec.anchored or key.startswith(("x-", "."))]


def is_spec(document: Table) -> bool:
    """The signs are a framework, an input shape and known layers. Foreign keys count against."""
    values, foreign = dict(document), 0
    missing = [key for key in TOP_KEYS if key not in document]
    for key in sorted(document.keys() - {*TOP_KEYS, *spare_keys(document)})[:_MOST_KEYS]:
        if meant := nearest(key, missing):
            values[meant] = document[key]
        else:
            foreign += 1
    layers = values.get("layers")
    entries = layers if isinstance(layers, list) else [layers]
    has_framework = str(values.get("framework")).lower() in FRAMEWORKS
    shapes = [values.get("input"), values.get("inputs")]
    shapes += [each.get("input_shape") for each in entries[:1] if isinstance(each, Table)]
    has_shape, is_typed = any(map(_is_shape, shapes)), any(map(_is_layer, entries))
    is_listed = isinstance(layers, list) and not any(str(each).isdecimal() for each in layers[:1])
    if has_shape and is_typed:
        return has_framework or foreign <= 1
    if has_shape:
        return has_framework and foreign <= is_listed
    return has_framework and (is_typed or is_listed) and not foreign


def _is_shape(value: object) -> bool:
    if isinstance(value, Table):
        return any(isinstance(each, list | str) and _is_shape(each) for each in value.values())
    sizes = value.split(",") if isinstance(value, str) and "," in value else value
    return isinstance(sizes, list) and any(re.match(r"\W*\d", str(size)) for size in sizes[:8])


def _is_layer(entry: object) -> bool:
    if isinstance(entry, Table):
        body = entry.get("layers")
        words = [entry.get("type"), *(key for key in entry if key[:1].isupper())]
        return any(map(_is_layer, body if isinstance(body, list) else words))
    return isinstance(entry, str) and plain(entry.partition("(")[0]) in types()

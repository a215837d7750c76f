"""Telling a layer spec from other YAML at a glance, whether or not either parses."""

from __future__ import annotations

import re
from itertools import islice

_COMMENT = r"(?:^|(?<=\s))#.*"
_FRAMEWORK = r"""["']?(tensorflow|keras|tf|pytorch|torch|caffe|onnx)\b"""
# A list that opens with a size, or a mapping of such lists.
_SHAPE = (
    r"""(?:&\w+\s+)?(?:\{?\s*["']?[\w./-]+["']?\s*:\s*)?(?:!!\S+\s+)?["']?[\[(-]\s*"""
    r"""(?:["']?[\w?~-]*["']?\s*(?:,|\n\s*-)\s*){0,8}["']?-?\d"""
)
_ENTRIES = r"""(?:&\w+\s+)?[\[-]\s*["']?[A-Za-z{*&<]"""
_LAYER_TYPE = (
    r"""(?i)(?:\btype["']?\s*:|[\[,-])\s*["']?(?:[\w.]{1,20}\.)?"""
    r"(?:\w{0,20}(?:conv|pool|pooling|norm)_?[123]d\w{0,10}|convolution|pooling|dense|linear|relu"
    r"""|flatten|lstm|gru|embedding)["']?[ \t]*(?:$|[\n,}\]])"""
)
_OWN_KEYS = {"version", "framework", "input", "inputs", "layers", "name", "description", "with"}
_MOST_KEYS = 1000
_VALUE_GLANCE = 1 << 16


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, -16 or -32, with or without a byte-order mark."""
    if data.startswith((b"\xff\xfe\0\0", b"\0\0\xfe\xff")):
        encoding = "utf-32"
    elif data.startswith((b"\xff\xfe", b"\xfe\xff")):
        encoding = "utf-16"
    elif b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8"
    # A stray byte is most likely an accent in a comment, saved in a legacy code page.
    text = data.decode(encoding, "replace").lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def looks_like_spec(data: bytes) -> bool:
    text = decode(data)
    lowered = text.lower()
    if "layer" not in lowered and "framework" not in lowered:
        return False
    values = _top_level(re.sub(_COMMENT, "", text))
    has_framework = bool(re.match(_FRAMEWORK, values.get("framework", "").lower()))
    has_shape = any(re.match(_SHAPE, values.get(key, "")) for key in ("input", "inputs"))
    strangers = values.keys() - _OWN_KEYS
    if "layers" not in values:  # cut off, or misspelt
        return has_framework and has_shape and all(k.startswith(("la", "ly")) for k in strangers)
    layers = values["layers"]
    is_listed = bool(re.match(_ENTRIES, layers))
    is_typed = bool(re.search(_LAYER_TYPE, layers))
    if has_shape:
        is_alone = "framework" in values and not strangers
        return is_typed or is_alone or (is_listed and len(strangers) <= 1)
    if has_framework:
        return is_typed or (is_listed and not strangers)
    has_spec_key = not values.keys().isdisjoint(("framework", "input", "inputs"))
    return is_typed and len(strangers) <= has_spec_key


def _top_level(text: str) -> dict[str, str]:
    """The start of each top-level value, by its key in lower case."""
    first = re.search(r"""(?m)^([ \t]*+)(?!---|%)(\S)""", text)
    if first is None:
        return {}
    if first[2] == "{":  # flow style, as JSON is: depth is not cheap to tell, so we ask for more
        opening = r"""[{,]\s*+["']?(framework|inputs?|layers)["']?\s*:"""
        if not re.search(r"""[{,]\s*+["']?framework["']?\s*:""", text):
            return {}
    else:
        opening = rf"""(?m)^{first[1]}["']?(\w[\w-]*+)["']?[ \t]*+[:=]"""
    values: dict[str, str] = {}
    matches = [*islice(re.finditer(opening, text), _MOST_KEYS)]
    ends = [*(match.start() for match in matches[1:]), len(text)]
    for match, end in zip(matches, ends, strict=False):
        value = text[match.end() : min(end, match.end() + _VALUE_GLANCE)]
        values.setdefault(match[1].lower(), value)
    return {key: _tidied(value) if key in _OWN_KEYS else "" for key, value in values.items()}


def _tidied(value: str) -> str:
    """Without runs of white space, over which the patterns above would backtrack."""
    return "\n".join(" ".join(words) for line in value.split("\n") if (words := line.split()))

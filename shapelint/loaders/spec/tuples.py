"""Python's tuples in YAML, where the comma of `{size: (3, 3)}` would end the value."""

from __future__ import annotations

import re

# Quoted text and comments are matched only to be passed over.
_TOKEN = re.compile(r""""[^"\n]*+"|(?<!\w)'[^'\n]*+'|(?<!\S)#.*|[()\[\],]""")
_UNKNOWN_SIZE = re.compile(r"(?<=[\[,])( *+)\?(?= *+[,\]])")


def as_yaml_lists(text: str) -> str:
    """`text` with square brackets for each tuple, and null for a `?` in one. Nothing moves."""
    if "(" in text:
        characters = list(text)
        for opening, closing in _tuples(text):
            characters[opening], characters[closing] = "[", "]"
        text = "".join(characters)
    return _UNKNOWN_SIZE.sub(r"\1~", text)


def _tuples(text: str) -> list[tuple[int, int]]:
    """The places of the parentheses that open a value and hold a comma of their own."""
    found = []
    openings: list[int] = []
    with_comma = set()
    for token in _TOKEN.finditer(text):
        place = token.start()
        if token[0] in ("(", "["):
            openings.append(place)
        elif token[0] == "," and openings:
            with_comma.add(openings[-1])
        elif token[0] in (")", "]") and openings:
            start = openings.pop()
            is_call = text[start - 1 : start].isalnum()
            if text[start] + token[0] == "()" and start in with_comma and not is_call:
                found.append((start, place))
    return found

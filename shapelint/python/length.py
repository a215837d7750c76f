"""Refusing source whose syntax tree would take gigabytes, as a long table of numbers does."""

from __future__ import annotations

import re
from itertools import islice

from shapelint.limits import MAX_SOURCE_TOKENS

# Near enough for a count: the words of a comment or a text count too, since an f-string's must.
_TOKEN = re.compile(r"\w+|\n+|\S")


def check_length(text: str) -> None:
    """Raises `SyntaxError`."""
    beyond = islice(_TOKEN.finditer(text), MAX_SOURCE_TOKENS, None)
    if len(text) > MAX_SOURCE_TOKENS and any(beyond):
        raise SyntaxError(f"it has more than {MAX_SOURCE_TOKENS:,} words and signs, the limit")

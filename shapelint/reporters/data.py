"""JSON, as every command writes it."""

from __future__ import annotations

import json


def dump_json(document: object) -> str:
    """ASCII on one line. Without indentation the encoder is several times as fast."""
    # Escaped, `##[` is the same string to a parser, and no command to a CI runner.
    return json.dumps(document, default=str).replace("##", "#\\u0023")


def dump_versioned(**fields: object) -> str:
    """One of our own documents, which state the version of their layout."""
    return dump_json({"version": 1, **fields})

"""Reading a recorded table of signatures, by which source's arguments get their names."""

from __future__ import annotations

import ast
import re
from typing import TypeAlias

Signature: TypeAlias = dict[str, object]  # the parameters in order, each with its default or None


def read_signatures(table: str) -> dict[str, Signature]:
    signatures = {}
    for words, paths in re.findall(r"(?ms)^\((.*?)\)\s+((?:layers|ops|tf)\..*?)(?=^\(|\Z)", table):
        pairs = (word.partition("=") for word in words.split())
        signature = {name: ast.literal_eval(default or "None") for name, _, default in pairs}
        signatures.update(dict.fromkeys(paths.split(), signature))
    return signatures


def defaults(signature: Signature) -> dict[str, object]:
    return {name: default for name, default in signature.items() if default is not None}

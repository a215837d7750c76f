"""Python renames `__x` to `_Class__x` within a class."""

from __future__ import annotations

import ast
import re

from .code import Code

_PRIVATE = re.compile(r"__(?<!\w__)\w++(?<!__)")


def mangle(node: ast.ClassDef, code: Code) -> None:
    if "is_mangled" in node.__dict__:
        return
    node.__dict__["is_mangled"] = True
    if not _PRIVATE.search("\n".join(code.lines[node.lineno : node.end_lineno])):
        return
    pending: list[ast.AST] = list(node.body)
    while pending:
        each = pending.pop()
        for field in ("arg",) if isinstance(each, ast.arg) else ("id", "attr", "name"):
            name = getattr(each, field, None)
            if isinstance(name, str) and _PRIVATE.fullmatch(name):
                setattr(each, field, f"_{node.name.lstrip('_')}{name}")
        if not isinstance(each, ast.ClassDef):
            pending += ast.iter_child_nodes(each)

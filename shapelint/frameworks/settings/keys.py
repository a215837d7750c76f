"""The name under which source reads or writes a setting, whatever holds it."""

from __future__ import annotations

import ast
from collections.abc import Iterator


def key_of(node: ast.AST) -> str:
    """`hidden`, for `hidden`, `args.hidden`, `config["hidden"]` and `config.get("hidden")`."""
    match node:
        case (
            ast.Name(key)
            | ast.Attribute(_, key)
            | ast.Subscript(_, ast.Constant(str(key)))
            | ast.Call(ast.Attribute(_, "get" | "pop"), [ast.Constant(str(key)), *_])
            | ast.Call(ast.Name("getattr"), [_, ast.Constant(str(key)), *_])
        ):
            return key
    return ""


def entries_of(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """The values that a table or a call gives a name."""
    match node:
        case ast.Dict(keys, values):
            for key, value in zip(keys, values, strict=True):
                if isinstance(key, ast.Constant) and isinstance(key.value, str):
                    yield key.value, value
        case ast.Call(_, _, keywords):
            yield from ((each.arg, each.value) for each in keywords if each.arg)
            yield from options_of(node)


def options_of(call: ast.Call) -> Iterator[tuple[str, ast.expr]]:
    """Each name of an option of argparse or click, or of a flag of absl's, with its default."""
    given = {each.arg: each.value for each in call.keywords}
    is_flag = key_of(call.func).startswith("DEFINE_") and len(call.args) > 1
    if default := call.args[1] if is_flag else given.get("default"):
        for each in (*call.args[: 1 if is_flag else None], given.get("dest")):
            if isinstance(each, ast.Constant) and isinstance(each.value, str):
                yield each.value.lstrip("-").replace("-", "_"), default

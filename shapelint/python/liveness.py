"""Which of a loop's variables carry nothing from one round to the next."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence

from .values import Frame

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef, ast.GeneratorExp)
_BY_NAME = frozenset({"locals", "globals", "vars", "eval", "exec"})


def temporaries(loop: ast.For | ast.While, frame: Frame) -> frozenset[str]:
    """The names that each round binds before it reads them."""
    found: frozenset[str] | None = loop.__dict__.get("temporaries")
    if found is None:
        carried = _names(_inner_scopes(frame), ast.Load)  # a function may read them at any time
        head = _names([loop.target], ast.Store) if isinstance(loop, ast.For) else set()
        carried |= _read_first(loop.body, head)
        carried |= _names([loop.test], ast.Load) if isinstance(loop, ast.While) else set()
        bound = set() if carried & _BY_NAME else _names([loop], ast.Store)
        found = loop.__dict__["temporaries"] = frozenset(bound - carried)
    return found


def captured(frame: Frame) -> set[str]:
    """The names of this scope that a function within it uses."""
    found = set[str]()
    for scope in (e for e in _inner_scopes(frame) if isinstance(e, ast.FunctionDef | ast.Lambda)):
        parameters = {each.arg for each in ast.walk(scope.args) if isinstance(each, ast.arg)}
        found |= _names([scope], ast.Load) - _names([scope], ast.Store) - parameters
    return found


def _inner_scopes(frame: Frame) -> Iterable[ast.AST]:
    scope = frame.function.node.body if frame.function else frame.code.body
    statements = scope if isinstance(scope, list) else [scope]
    return (n for each in statements for n in ast.walk(each) if isinstance(n, _SCOPES))


def _read_first(body: Sequence[ast.stmt], bound: set[str]) -> set[str]:
    bound, read = set(bound), set[str]()
    for statement in body:
        match statement:
            case ast.Assign(targets, value):
                read |= _names([value, *targets], ast.Load) - bound
                bound |= _names(targets, ast.Store)
            case ast.If(test, first, second):
                read |= _names([test], ast.Load) - bound
                read |= _read_first(first, bound) | _read_first(second, bound)
            case ast.For(target, source, first, second):
                read |= _names([source, target], ast.Load) - bound
                read |= _read_first(first, bound | _names([target], ast.Store))
                read |= _read_first(second, bound)
            case ast.With(items, first):
                read |= (_names(items, ast.Load) - bound) | _read_first(first, bound)
            case _:  # `x += 1` reads its target too
                read |= _names([statement], ast.expr_context) - bound
    return read


def _names(nodes: Iterable[ast.AST], use: type[ast.expr_context]) -> set[str]:
    names = (node for each in nodes for node in ast.walk(each) if isinstance(node, ast.Name))
    return {each.id for each in names if isinstance(each.ctx, use)}

"""Which statements work on tensors, by their text alone: for those that were not followed."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from shapelint.account import Line
from shapelint.python.code import Code, Located

Definition = ast.FunctionDef | ast.AsyncFunctionDef

ENTRIES = ("forward", "call")
_METHODS = re.compile(
    "view|view_as|reshape|permute|transpose|flatten|squeeze|unsqueeze|expand|expand_as|matmul|bmm|mm"
    "|chunk|masked_fill_?|gather|scatter_?|topk|repeat|unfold|softmax|log_softmax"
    "|train_on_batch|test_on_batch|predict_on_batch"
)
_ALONG_AN_AXIS = ("dim", "axis")
_FUNCTIONS = re.compile(
    r"(torch\.nn\.functional|einops|(tensorflow|keras)(\.\w+)*\.(nn|ops|losses|linalg))\.[a-z]\w*"
    r"|(torch|tensorflow|.*keras\.backend)\.(cat|concat|concatenate|stack|matmul|bmm|mm|dot|einsum|reshape"
    r"|transpose|permute|flatten|squeeze|unsqueeze|expand_dims|split|chunk|gather|where|tile|add"
    r"|mul|multiply|sum|mean|max|argmax|softmax|reduce_\w+)"
    r"|tensorflow\.(\w+\.)*layers\.[a-z]\w*"
)
_MODELS = re.compile(
    r"(?i)\w*(model|net|criterion|loss_f\w*|encoder|decoder|generator|discriminator|backbone)(_?[a-z\d])?"
)
_REDUCTIONS = ("mean", "sum", "max")
_NO_TENSORS = ("pandas", "os", "sklearn")
_HANDLES_MODELS = ("load", "get", "create", "build", "save", "make")
_TRAINS = ("fit", "predict", "evaluate", "fit_generator")
_OWN_METHODS = re.compile(r"log|register_|add_|apply$|save_|_?init|reset_|to$|train$|eval$|build")


class Unit(NamedTuple):
    """A simple statement, or the heading of a compound one."""

    statement: ast.stmt
    lines: tuple[Line, ...]
    function: Definition | None
    cls: ast.ClassDef | None  # whose method that is
    has_tensors: bool
    names: frozenset[str]  # that it reads, attributes included


def lines_of(code: Code, first: Located, last: Located | None = None) -> tuple[Line, ...]:
    start, end = code.span(first), code.span(last or first)
    number = start.end_line - ((first.end_lineno or first.lineno) - first.lineno)
    return tuple(Line(code.path, start.cell, n) for n in range(number, end.end_line + 1))


@lru_cache(600)
def units_of(code: Code) -> list[Unit]:
    nodes = (node for each in code.body for node in _statements(each))
    imports = dict(pair for node in nodes for pair in _imported(node))
    return [*_units(code, code.body, None, None, imports)]


def _units(
    code: Code,
    body: list[ast.stmt],
    function: Definition | None,
    cls: ast.ClassDef | None,
    imports: dict[str, str],
) -> Iterator[Unit]:
    for statement in body:
        if isinstance(statement, ast.ClassDef):
            yield from _units(code, statement.body, None, statement, imports)
        elif isinstance(statement, Definition):
            yield from _units(code, statement.body, statement, cls, imports)
        else:
            if parts := _heading(statement):
                nodes = [node for each in parts for node in ast.walk(each)]
                names = frozenset(getattr(n, "id", "") or getattr(n, "attr", "") for n in nodes)
                has_tensors = any(_is_tensor_code(each, function, cls, imports) for each in nodes)
                if isinstance(statement, ast.Expr) and cls and _is_layer(cls):
                    has_tensors &= _is_entry(function, cls)  # elsewhere it updates a metric
                lines = lines_of(code, parts[0], parts[-1])
                yield Unit(statement, lines, function, cls, has_tensors, names)
            for block in _blocks(statement):
                yield from _units(code, block, function, cls, imports)


def _heading(statement: ast.stmt) -> list[Located]:
    match statement:
        case ast.If(node) | ast.While(node) | ast.For(_, node) | ast.Match(node):
            return [node]
        case ast.With(items):
            return [each.context_expr for each in items]
    return [] if hasattr(statement, "body") else [statement]


def _blocks(statement: ast.stmt) -> list[list[ast.stmt]]:
    arms = [*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
    own = [getattr(statement, name, []) for name in ("body", "orelse", "finalbody")]
    return [*own, *(each.body for each in arms)]


def _statements(statement: ast.stmt) -> Iterator[ast.stmt]:
    yield statement
    for each in (each for block in _blocks(statement) for each in block):
        yield from _statements(each)


def _imported(statement: ast.stmt) -> Iterator[tuple[str, str]]:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        package = f"{statement.module}." if isinstance(statement, ast.ImportFrom) else ""
        for each in statement.names:
            if each.asname or package or "." not in each.name:
                yield each.asname or each.name, package + each.name


def _dotted(node: ast.expr, imports: dict[str, str]) -> str:
    match node:
        case ast.Name(name):
            return imports.get(name, name)
        case ast.Attribute(owner, name):
            return f"{_dotted(owner, imports)}.{name}".replace(".compat.v1", "")
    return ""


def _is_tensor_code(
    node: ast.AST, function: Definition | None, cls: ast.ClassDef | None, imports: dict[str, str]
) -> bool:
    match node:
        case ast.BinOp(op=ast.MatMult()):
            return True
        case ast.AugAssign(ast.Name(), ast.Add(), ast.Name() | ast.Call()) | ast.BinOp(
            ast.Name() | ast.Call(), ast.Add() | ast.Mult(), ast.Name() | ast.Call()
        ):
            return _is_entry(function, cls)
        case ast.Call(callee) if _FUNCTIONS.fullmatch(_dotted(callee, imports)):
            return True
        case ast.Call(ast.Call(maker), [_, *_]):  # a layer that is made and called at once
            return _dotted(maker, imports).startswith(("keras", "tensorflow", "torch.nn"))
        case ast.Call(ast.Attribute(ast.Name("self"), name), [_, *_]) if cls and _is_layer(cls):
            is_made = function is not None and function.name == "__init__"
            return not (is_made or name in _methods(cls) or _OWN_METHODS.match(name))
        case ast.Call(ast.Attribute() as method):
            is_foreign = _dotted(method, imports).partition(".")[0] in _NO_TENSORS
            return (_shapes(node, method) and not is_foreign) or _runs_model(node, method)
        case ast.Call(ast.Name(name) as callee, [_, *_]) if name not in imports:
            is_variable = name[0].islower() and "_" not in name.removeprefix("loss_")
            return name == "self" or (is_variable and _is_model(callee))
    return False


def _shapes(call: ast.Call, method: ast.Attribute) -> bool:
    has_axis = any(each.arg in _ALONG_AN_AXIS for each in call.keywords)
    return bool(_METHODS.fullmatch(method.attr)) or (has_axis and method.attr in _REDUCTIONS)


def _runs_model(call: ast.Call, method: ast.Attribute) -> bool:
    name = method.attr
    is_model = _is_model(method) or (name in _TRAINS and _is_model(method.value))
    return bool(call.args) and is_model and name.islower() and not name.startswith(_HANDLES_MODELS)


def _is_model(node: ast.expr) -> bool:
    return _MODELS.fullmatch(getattr(node, "id", "") or getattr(node, "attr", "")) is not None


def _is_entry(function: Definition | None, cls: ast.ClassDef | None) -> bool:
    return cls is not None and function is not None and function.name in ENTRIES


def _is_layer(cls: ast.ClassDef) -> bool:
    return not _methods(cls).isdisjoint(ENTRIES)


def _methods(cls: ast.ClassDef) -> set[str]:
    return {each.name for each in cls.body if isinstance(each, Definition)}

"""Inputs and claims that the source states: `# shapelint: input` and jaxtyping annotations."""

from __future__ import annotations

import ast
import re

from shapelint.errors import LoadError, UsageError
from shapelint.frameworks.libraries.jaxtyping import annotated_shape
from shapelint.input_spec import DeclaredShape, parse_input
from shapelint.python.code import Code

_INPUT = re.compile(r"#\s*shapelint:\s*input\s+(.*)")
_SHAPE = re.compile(
    r"(?:[\w.]+\s*=\s*)?"
    r"(?:\w+\[[^]]*]|\w+\([^)]*\)|[\[(]?[\w?-]+(?:\s*[,×]\s*[\w?-]+)*[\])]?)"
)
_CALLS = ("forward", "call")


def declared_inputs(code: Code, cls: ast.ClassDef) -> dict[str | None, DeclaredShape]:
    """Raises `LoadError` for a comment that states no shape."""
    methods = [
        each for each in cls.body if isinstance(each, ast.FunctionDef) and each.name in _CALLS
    ]
    found: dict[str | None, DeclaredShape] = {}
    nodes: list[ast.ClassDef | ast.FunctionDef] = [cls, *methods]
    for node in nodes:
        for line in _lines_about(code, node):
            if comment := _INPUT.search(code.lines[line - 1]):
                try:
                    found |= shapes_in(comment[1].partition("#")[0])
                except UsageError as error:
                    raise LoadError(str(error), line) from None
    if found or not methods:
        return found
    shapes = {each.arg: annotated_shape(each.annotation) for each in methods[0].args.args[1:]}
    return {name: shape for name, shape in shapes.items() if shape is not None}


def shapes_in(text: str) -> dict[str | None, DeclaredShape]:
    """Of a comment's `x=N,3,H,W y=N`. Raises `UsageError`."""
    return dict(map(parse_input, _SHAPE.findall(text)))


def _lines_about(code: Code, node: ast.ClassDef | ast.FunctionDef) -> range:
    """Its heading, with the comments and decorators just above."""
    first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
    while first > 1 and code.lines[first - 2].lstrip().startswith("#"):
        first -= 1
    return range(first, max(node.body[0].lineno, node.lineno + 1))

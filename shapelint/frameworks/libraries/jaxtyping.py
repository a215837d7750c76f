"""jaxtyping's annotations, such as `Float[Tensor, "batch 3 h w"]`, as claims to check."""

from __future__ import annotations

import ast
import re
from functools import partial

from shapelint.input_spec import DeclaredShape
from shapelint.python.machine import Machine
from shapelint.python.values import Frame, Value
from shapelint.tracing.recorder import Array, Refused
from shapelint.tracing.unknown import Undecided

_KINDS = re.compile(r"Shaped|Num|Real|Inexact|Bool|Integer|(?:Float|BFloat|Complex|U?Int)\d*")


def annotated_axes(annotation: ast.expr | None) -> list[str] | None:
    match annotation:
        case ast.Subscript(
            ast.Name(kind) | ast.Attribute(attr=kind), ast.Tuple([_, ast.Constant(str(axes))])
        ):
            return (
                [each.rpartition("=")[2] for each in axes.split()]
                if _KINDS.fullmatch(kind)
                else None
            )
    return None


def annotated_shape(annotation: ast.expr | None) -> DeclaredShape | None:
    """None unless it states the rank."""
    axes = annotated_axes(annotation)
    if axes is None or any(map(_is_variadic, axes)):
        return None
    names = [each.lstrip("#") for each in axes]
    return tuple(
        int(n) if n.isdigit() else n if n.isidentifier() and n[0] != "_" else None for n in names
    )


def _is_variadic(axis: str) -> bool:
    return axis == "..." or axis.lstrip("#").startswith("*")


def check_claims(
    vm: Machine, node: ast.FunctionDef, frame: Frame, arguments: dict[str, Value], result: Value
) -> None:
    """Hold the arguments and the result of a call to their annotations. A name is one size."""
    claims = [
        (each.arg, each.annotation, arguments.get(each.arg))
        for each in (*node.args.args, *node.args.kwonlyargs)
    ]
    sizes: dict[str, Value] = {}
    for name, annotation, value in [*claims, ("its result", node.returns, result)]:
        axes = annotated_axes(annotation)
        if axes is not None and type(value) is Array:
            frame.node = annotation
            try:
                vm.tracer.call(
                    node.name, partial(check_axes, vm, name, axes, value, sizes), vm.place()
                )
            except (Undecided, Refused):
                return


def check_axes(
    vm: Machine, name: str, axes: list[str], array: Array, sizes: dict[str, Value]
) -> None:
    shape, rest = (
        array.shape,
        next((at for at, each in enumerate(axes) if _is_variadic(each)), None),
    )
    written = " ".join(axes).replace("{", "{{").replace("}", "}}")
    message = f'declares "{written}" for {name}, which is {{}}'
    fits = len(shape) == len(axes) if rest is None else len(shape) >= len(axes) - 1
    vm.tracer.require(fits, message, shape, fault="expectation")
    for at, axis in enumerate(axes):
        size = shape[at if rest is None or at < rest else at - len(axes)] if at != rest else None
        if size is not None and (axis.isdigit() or (axis.isidentifier() and axis[0] != "_")):
            wanted = int(axis) if axis.isdigit() else sizes.setdefault(axis, size)
            where = "" if axis.isdigit() else f", where {axis} is {{}}"
            vm.tracer.require(size == wanted, message + where, shape, wanted, fault="expectation")

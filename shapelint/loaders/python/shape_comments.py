"""`# shapelint: shape N,3,H,W`, which gives the shape of what a line binds, or claims it."""

from __future__ import annotations

import ast
import re
from functools import partial

from shapelint.errors import LoadError, UsageError
from shapelint.frameworks.arrays.calling import NDARRAY
from shapelint.frameworks.libraries.jaxtyping import check_axes
from shapelint.input_spec import DeclaredShape
from shapelint.python.code import Code
from shapelint.python.machine import Machine
from shapelint.python.values import Frame, Value
from shapelint.symbolic import Size, is_stated, symbol
from shapelint.tracing.recorder import Array, Refused
from shapelint.tracing.unknown import OpenShape, Unknown

from .declarations import shapes_in

_COMMENT = re.compile(r"#\s*shapelint:\s*shape\s+([^#]*)")
_TORCH = "torch.Tensor"
_LIBRARY = re.compile(r"\b(torch|np|numpy|pd|pandas|cv2|scipy|sklearn|h5py|librosa)\b")


def with_declared_shape(vm: Machine, target: ast.expr, frame: Frame, value: Value) -> Value:
    """Raises `LoadError` for a comment that states no shape."""
    if not isinstance(target, ast.Name | ast.Attribute):
        return value
    shapes = _declared(frame.code, target, frame)
    name = ast.unparse(target)
    if (shape := shapes.get(name, shapes.get(None))) is None:
        return value
    array = value.stand_in if type(value) is Unknown else value
    if type(array) is Array and array.sizes is not None:
        axes = ["_" if each is None else str(each) for each in shape]
        try:
            vm.tracer.call("shape", partial(check_axes, vm, name, axes, array, {}), vm.place())
        except Refused:
            return value
        if all(isinstance(each, int) for each in array.sizes):
            return value
    elif type(value) is not Unknown and type(value) is not Array:
        return value
    sizes = tuple(
        n if isinstance(n, int) else _known_size(array, at) or symbol(n or f"{name}_{at}")
        for at, n in enumerate(shape)
    )
    dtype = getattr(shape, "dtype", None) or (array.dtype if type(array) is Array else None)
    made = vm.tracer.input(name, sizes, dtype, frame.code.span(target).line)
    return made.alias(dtype, _kind(value, frame, target))


def _known_size(array: Value, axis: int) -> Size | None:
    """A letter must not part a batch's size from that of its labels."""
    sizes = (array.sizes if type(array) is Array else None) or ()
    size = sizes[axis] if axis < len(sizes) else None
    return size if size is not None and is_stated(size) else None


def _declared(code: Code, target: ast.expr, frame: Frame) -> dict[str | None, DeclaredShape]:
    """From the target's line, or the last of its statement."""
    statement = frame.node if isinstance(frame.node, ast.Assign) else target
    for number in dict.fromkeys([target.lineno, statement.end_lineno or target.lineno]):
        if comment := _COMMENT.search(code.lines[number - 1]):
            try:
                return shapes_in(comment[1])
            except UsageError as error:
                raise LoadError(f"{code.path}:{number}: {error}") from None
    return {}


def _kind(value: Value, frame: Frame, target: ast.expr) -> str:
    """Whose rules it follows. The comment does not say, so the lines about that name do."""
    if type(value) is Array:
        return value.kind
    if type(value) is Unknown and type(value.detail) is OpenShape and value.detail.kind:
        return value.detail.kind
    code, name = frame.code, re.escape(ast.unparse(target))
    scope = frame.function.node if frame.function else None
    start, end = (scope.lineno, scope.end_lineno) if scope else (0, None)
    above = [e for e in code.lines[start : target.lineno - 1] if re.match(rf"\s*{name}\s*=", e)]
    reason = value.cause.reason if type(value) is Unknown else ""
    for text in (code.lines[target.lineno - 1], *reversed(above), reason):
        if library := _LIBRARY.search(text):
            return _TORCH if library[0] == "torch" else NDARRAY
    below = "\n".join(code.lines[target.lineno : end])
    is_numpy = re.search(rf"from_numpy\({name}\b|(?<![\w.]){name}\.astype\(", below)
    return NDARRAY if is_numpy or "torch" not in code.text else _TORCH

"""The one thing to do about a place where sight was lost, ready to paste."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from shlex import quote

from shapelint.inference import Shape
from shapelint.python.values import Frame
from shapelint.symbolic import Source, symbols_of
from shapelint.tracing.unknown import Cause, Kind

from .doubts import Doubts
from .session import Session
from .tensor_code import ENTRIES, Definition, Unit

_AXES = {1: "N", 2: "NC", 3: "NLC", 4: "NCHW", 5: "NCDHW"}
_IS_OWN_CURE = (Kind.LAUNCH, Kind.INTERNAL, Kind.CONDITION)
_NOTHING = "no option restores this; leave room for these lines in min-coverage"


def advice_for(vm: Session, doubts: Doubts, cause: Cause, units: list[Unit]) -> str:
    """`units` are the statements that the cause leaves unchecked."""
    if cause.remedy and cause.kind in _IS_OWN_CURE:
        return cause.remedy
    is_absent = cause.kind is Kind.FILE and "is not here" in cause.reason
    supply = cause.remedy if cause.kind is Kind.UNREAD_CODE else "supply the file" * is_absent
    if comment := next(_comments(vm, doubts, cause), None):
        return f"{supply}; or {comment}" if supply else comment
    return supply or _model_alone(units) or _NOTHING


def _comments(vm: Session, doubts: Doubts, cause: Cause) -> Iterator[str]:
    """For the lines that give a name to what is not known, the earliest first."""
    if bound := vm.history.binding_of(cause.first_use):
        yield _comment(*bound, getattr(cause.first_use.stand_in, "sizes", None))
    for tensor in doubts.way_to(doubts.tensors[cause]) if cause in doubts.tensors else ():
        target, frame = vm.history.names.get(tensor, (None, None))
        if frame is not None and isinstance(target, ast.Name | ast.Attribute):
            yield _comment(target, frame, vm.tracer.propagator.tensors[tensor].shape)


def _comment(target: ast.expr, frame: Frame, shape: Shape | None) -> str:
    span = frame.code.span(target)
    name = f"{ast.unparse(target)}=" if isinstance(target, ast.Name | ast.Attribute) else ""
    where = f"{span.file}:{f'cell {span.cell}:' if span.cell else ''}{span.line}"
    wanted = "sizes" if shape else "axes and sizes"
    return f"add `# shapelint: shape {name}{_example(shape)}` to {where}, with the real {wanted}"


def _example(shape: Shape | None) -> str:
    if not shape:
        return "N,C,H,W"
    letters = _AXES.get(len(shape), "NABCDEFGHIJKLM")
    return ",".join(
        str(size) if all(each.source is Source.INPUT for each in symbols_of(size)) else letter
        for size, letter in zip(shape, letters, strict=False)
    )


def _model_alone(units: list[Unit]) -> str:
    """The class that holds the most of them can be checked apart from the script."""
    owners = [each for each in units if each.cls and each.function]
    for unit in sorted(owners, key=lambda own: -sum(each.cls is own.cls for each in owners)):
        assert unit.cls and unit.function
        if unit.function.name in ENTRIES and not unit.lines[0].cell:
            methods = (each for each in unit.cls.body if isinstance(each, Definition))
            init = next((each for each in methods if each.name == "__init__"), None)
            model = unit.cls.name + ("(...)" if init and _required(init) else "")
            inputs = (f"--input {name}=N,C,H,W" for name in _required(unit.function))
            command = f"shapelint {quote(unit.lines[0].file)} --model {quote(model)}"
            return f"check it by itself, with the real values: `{' '.join([command, *inputs])}`"
    return ""


def _required(method: Definition) -> list[str]:
    names = [each.arg for each in method.args.args]
    return names[1 : len(names) - len(method.args.defaults)]

"""The one thing to do about a place where sight was lost, ready to paste."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from itertools import chain
from shlex import quote
from typing import NamedTuple

from shapelint.inference import Shape
from shapelint.python.values import Frame
from shapelint.symbolic import is_stated
from shapelint.tracing.unknown import Cause, Kind

from .doubts import Doubts, span_of
from .session import Session
from .tensor_code import ENTRIES, Definition, Unit

_AXES = {1: "N", 2: "NC", 3: "ABC", 4: "NCHW", 5: "NCDHW"}  # three axes have no usual order
_IS_OWN_CURE = (Kind.LAUNCH, Kind.INTERNAL, Kind.CONDITION)
_NOTHING = "no option restores this; leave room for these lines in min-coverage"


def advice_for(vm: Session, doubts: Doubts, cause: Cause, units: list[Unit]) -> str:
    """`units` are the statements that the cause leaves unchecked."""
    if cause.remedy and cause.kind in _IS_OWN_CURE:
        return cause.remedy
    cure = _cure(cause)
    if first := next(_named(vm, doubts, cause), None):
        comment = _comment(first, _beside(vm, first, units))
        return f"{cure}; or {comment}" if cure else comment
    return cure or _model_alone(cause, units) or cause.remedy or _NOTHING


def _cure(cause: Cause) -> str:
    """What removes the cause itself."""
    if cause.kind is Kind.RAISES:
        return "mend that line, if Python raises there too"
    if cause.kind is Kind.FILE and "is not here" in cause.reason:
        return "supply the file"
    return cause.remedy if cause.kind is Kind.UNREAD_CODE else ""


class _Binding(NamedTuple):
    target: ast.expr
    frame: Frame
    shape: Shape | None


def _named(vm: Session, doubts: Doubts, cause: Cause) -> Iterator[_Binding]:
    """The lines that give a name to what is not known, the earliest first."""
    if bound := vm.history.binding_of(cause.first_use):
        yield _Binding(*bound, getattr(cause.first_use.stand_in, "sizes", None))
    for tensor in doubts.way_to(doubts.tensors[cause]) if cause in doubts.tensors else ():
        target, frame = vm.history.names.get(tensor, (None, None))
        if frame is not None and isinstance(target, ast.Name | ast.Attribute):
            yield _Binding(target, frame, vm.tracer.propagator.tensors[tensor].shape)


def _beside(vm: Session, first: _Binding, units: list[Unit]) -> Iterator[_Binding]:
    """The other unknown tensors that the same line binds, and the unchecked lines read."""
    read = {name for unit in units for name in unit.names} - {"_"}
    tensors = vm.tracer.propagator.tensors
    values = (
        _Binding(target, frame, getattr(value.stand_in, "sizes", None))
        for value, target, frame in vm.history.bindings.values()
        if not value.is_number and value.kind is not str
    )
    arrays = (_Binding(*at, tensors[e].shape) for e, at in vm.history.names.items() if e in tensors)
    for each in chain(values, arrays):
        is_beside = each.frame is first.frame and each.target.lineno == first.target.lineno
        is_open = each.shape is None or not all(map(is_stated, each.shape))
        if is_beside and is_open and getattr(each.target, "id", None) in read:
            yield each


def _comment(first: _Binding, others: Iterable[_Binding]) -> str:
    span = first.frame.code.span(first.target)
    where = f"{span.file}:{f'cell {span.cell}:' if span.cell else ''}{span.line}"
    bindings = {each.target: each for each in (*others, first)}.values()
    shapes = " ".join(
        _label(each.target) + (_example(each.shape) or ("N,C,H,W" if each is first else "N"))
        for each in sorted(bindings, key=lambda each: each.target.col_offset)
    )
    wanted = "sizes" if all(each.shape for each in bindings) else "axes and sizes"
    return f"add `# shapelint: shape {shapes}` to {where}, with the real {wanted}"


def _label(target: ast.expr) -> str:
    return f"{ast.unparse(target)}=" if isinstance(target, ast.Name | ast.Attribute) else ""


def _example(shape: Shape | None) -> str:
    letters = _AXES.get(len(shape or ()), "NABCDEFGHIJKLM")
    sizes = zip(shape or (), letters, strict=False)
    return ",".join(str(size) if isinstance(size, int) else letter for size, letter in sizes)


def _model_alone(cause: Cause, units: list[Unit]) -> str:
    """The class that holds the most of them can be checked apart from the script."""
    owners = [each for each in units if each.cls and not _would_recur(cause, each)]
    owners = [each for each in owners if each.function]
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


def _would_recur(cause: Cause, unit: Unit) -> bool:
    """Whether what we cannot follow lies in the unit's own class."""
    span, cls = span_of(cause), unit.cls
    if cause.kind is not Kind.NOT_MODELLED or span is None or cls is None:
        return False
    return span.file == unit.lines[0].file and cls.lineno <= span.line <= (cls.end_lineno or 0)


def _required(method: Definition) -> list[str]:
    names = [each.arg for each in method.args.args]
    return names[1 : len(names) - len(method.args.defaults)]

"""Why a traced operation was not checked, and the one thing that would check it."""

from __future__ import annotations

import ast
from functools import cached_property
from itertools import chain

from shapelint.inference import Fault
from shapelint.python.code import Located, Owner
from shapelint.python.machine import CallSite
from shapelint.python.values import Frame
from shapelint.source import Span
from shapelint.symbolic import Source, Symbol, is_known, symbols_of
from shapelint.tracing.operation import Record
from shapelint.tracing.unknown import Cause, Kind, Unknown

from .session import Session

# A failure there needs a side that is too small, which no mistake in a width brings about.
_LOWER_BOUNDS = (Fault.WINDOW, Fault.PADDING)
_STANDS_IN = ("input", "if", "guard", "result", "collate", "unknown")


class Doubts:
    def __init__(self, vm: Session) -> None:
        self._vm, self._tracer = vm, vm.tracer
        self._assumed: set[Symbol] = set()  # sizes that a layer has taken to be what it needs
        self._in_some_rounds = Cause(
            "it runs only in some rounds of a loop, whose state is not known"
        )
        self._unexplained = Cause("a size differs between paths, or with the data")
        self._caught = Cause(
            "a handler may catch a failure",
            "catch less, or move the call out of the try",
            None,
            Kind.CONDITION,
        )

    def of(self, record: Record) -> Cause | None:
        """None if a mistake at this node would be reported."""
        node, step, tracer = record.node, record.step, self._tracer
        shapes = {name: tracer.propagator.tensors[name].shape for name in node.inputs if name}
        for name, shape in shapes.items():
            if shape is None or not all(map(is_known, shape)):
                return self._reason_for(name)
        asked = (each for each in step.open_contracts if each.fault not in _LOWER_BOUNDS)
        free = self._vm.free_inputs.get(id(record))
        sources = (Source.DATA, Source.INPUT) if free else (Source.DATA,)
        own = {s for each in asked for s in each.condition.symbols if s.source in sources}
        self._assumed |= own
        if not node.is_certain:
            return self._of_condition(record)
        for each in sorted(own, key=lambda each: each.name):
            if free and each.source is Source.INPUT:
                return free
            return tracer.unknowns.cause_of(each) or self._reason_for(next(iter(shapes), ""))
        if not step.is_supported or not (step.is_checked or step.open_contracts):
            return self._reason_for([*node.outputs, *shapes, ""][0])
        return None

    def is_assumed(self, record: Record) -> bool:
        """Whether it passes only since an earlier call of the same layer set a size."""
        shapes = (
            self._tracer.propagator.tensors[name].shape for name in record.node.inputs if name
        )
        return any(symbols_of(size) & self._assumed for each in shapes for size in each or ())

    def _reason_for(self, tensor: str) -> Cause:
        return self._losses.get(tensor) or (
            self._tracer.after_error if self._tracer.has_error else self._unexplained
        )

    @cached_property
    def _losses(self) -> dict[str, Cause]:
        """For each tensor, the first loss of sight that it comes from."""
        found: dict[str, Cause] = {}
        for record in self._tracer.records:
            node = record.node
            own = filter(None, map(self._tracer.loss_at, node.outputs))
            if cause := next(chain(own, filter(None, map(found.get, node.inputs))), None):
                found |= dict.fromkeys(node.outputs, cause)
        return found

    def _of_condition(self, record: Record) -> Cause:
        if record.condition is None:
            return self._caught
        if not record.condition:
            return self._in_some_rounds
        test, frame, node = record.condition
        if type(test) is Unknown:
            own = test.cause
            advice = (
                own.remedy
                or "state the condition's value in the source, or check that model with --model"
            )
            return Cause(
                own.reason
                if own.kind is Kind.CONDITION
                else f"a condition is not decided, since {own.reason}",
                advice,
                _site(frame, node),
                own.kind,
            )
        return Cause(
            f"it is not known whether {test}",
            "give the sizes with --input or --dim",
            _site(frame, node),
        )

    def advice(self, cause: Cause) -> str:
        bound = self._vm.history.binding_of(cause.first_use)
        if (
            cause.remedy and cause.kind in (Kind.LAUNCH, Kind.INTERNAL, Kind.CONDITION)
        ) or not bound:
            return cause.remedy or "name the model and its input, with --model and --input"
        target, frame = bound
        span = frame.code.span(target)
        name = f"{ast.unparse(target)}=" if isinstance(target, ast.Name | ast.Attribute) else ""
        where = f"{span.file}:{f'cell {span.cell}:' if span.cell else ''}{span.line}"
        comment = f"# shapelint: shape {name}{_example(cause.first_use)}"
        has_rank = getattr(cause.first_use.stand_in, "sizes", None)
        own = f"add `{comment}` to {where}, with the real {'' if has_rank else 'axes and '}sizes"
        return (
            f"{cause.remedy}; or {own}" if cause.kind is Kind.UNREAD_CODE and cause.remedy else own
        )


def stands_in(record: Record) -> bool:
    """Whether the node is ours, and no operation of the source's."""
    return record.operation.function in _STANDS_IN


def span_of(cause: Cause) -> Span | None:
    place = cause.place
    frame, node = (place.frame, place.node) if isinstance(place, CallSite) else (None, None)
    return frame.code.span(node) if frame and node else None


def _site(frame: Frame | None, node: Located | None) -> CallSite:
    while frame is not None and frame.code.owner is not Owner.USER:
        node, frame = frame.call, frame.caller
    return CallSite(frame, node)


def _example(value: Unknown) -> str:
    sizes = getattr(value.stand_in, "sizes", None) or ("N", "C", "H", "W")
    names = {1: "N", 2: "NC", 3: "NLC", 4: "NCHW", 5: "NCDHW"}.get(len(sizes), "N" * len(sizes))
    return ",".join(
        str(n) if isinstance(n, int) else own for n, own in zip(sizes, names, strict=True)
    )

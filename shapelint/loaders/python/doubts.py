"""Why a traced operation was not checked."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from shapelint.graph.formula import tensors_in
from shapelint.inference import Fault, Shape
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
        self.tensors: dict[Cause, str] = {}  # the first that each cause has left in doubt
        self._of_place: dict[object, Cause] = {}
        self._of_handlers: dict[Span | None, Cause] = {}

    def of(self, record: Record) -> Cause | None:
        """None if a mistake at this node would be reported."""
        node, step, tracer = record.node, record.step, self._tracer
        if _is_bookkeeping(record):
            return None
        shapes = {name: tracer.propagator.tensors[name].shape for name in node.inputs if name}
        if unranked := next((name for name, shape in shapes.items() if shape is None), None):
            return self._reason_for(unranked)
        if node.is_certain and not tracer.extracted.get(node, node).is_certain:
            # It fails, but after a guess at a rank, so that no error is reported.
            return self._reason_for(max(shapes, key=self._losses.__contains__, default=""))
        asked = (each for each in step.open_contracts if each.fault not in _LOWER_BOUNDS)
        symbols = {symbol for each in asked for symbol in each.condition.symbols}
        free = self._vm.free_inputs.get(id(record))
        own = {each for each in symbols if free or each.source is not Source.INPUT}
        self._assumed |= own
        if not node.is_certain:
            return self._of_condition(record)
        for each in sorted(own, key=lambda each: each.name):
            if free and each.source is Source.INPUT:
                return free
            holders = (n for n, shape in shapes.items() if each in _symbols_in(shape))
            tensor = next(chain(holders, shapes), "")
            return self._noted(tracer.unknowns.cause_of(each), tensor) or self._reason_for(tensor)
        if not step.is_supported or not (step.is_checked or step.open_contracts):
            unknown = (n for n, shape in shapes.items() if not all(map(is_known, shape or ())))
            return self._reason_for(next(chain(unknown, node.outputs, shapes), ""))
        return None

    def is_assumed(self, record: Record) -> bool:
        """Whether it passes only since an earlier call of the same layer set a size."""
        tensors = self._tracer.propagator.tensors
        return any(_symbols_in(tensors[e].shape) & self._assumed for e in record.node.inputs if e)

    def way_to(self, tensor: str) -> list[str]:
        """The tensors of open shape that lead to this one, from the first."""
        propagator, way = self._tracer.propagator, [tensor]
        while (step := propagator.producers.get(way[-1])) is not None:
            shape = propagator.tensors[way[-1]].shape
            wanted = {each for each in _symbols_in(shape) if each.source is not Source.INPUT}
            sources = (
                name
                for name, each in zip(step.node.inputs, step.inputs, strict=True)
                if each is not None and (each.shape is None or wanted & _symbols_in(each.shape))
            )
            if (source := next(sources, None)) is None:
                break
            way.append(source)
        return way[::-1]

    def _noted(self, cause: Cause | None, tensor: str) -> Cause | None:
        if cause is not None and tensor:
            self.tensors.setdefault(cause, tensor)
        return cause

    def _reason_for(self, tensor: str) -> Cause:
        cause = self._losses.get(tensor) or self._at_origin(tensor)
        self._noted(cause, tensor)
        return cause

    def _at_origin(self, tensor: str) -> Cause:
        if self._tracer.has_error:
            return self._tracer.after_error
        step = self._tracer.propagator.producers.get(tensor and self.way_to(tensor)[0])
        if step is None:
            return self._at(None, "a size of the data is not known")
        origin = step.node.origin
        if step.node.op == "Choice":
            return self._at(origin.call, "a size depends on which way a condition goes")
        return self._at(origin.call, f"a size that {origin.type} gives depends on the data")

    def _at(self, span: Span | None, reason: str, remedy: str = "") -> Cause:
        return self._of_place.setdefault((span, reason), Cause(reason, remedy, span))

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
            # The search reads whole functions, so it is made once for a line.
            span = record.node.origin.call
            if span not in self._of_handlers:
                self._of_handlers[span] = _of_handler(span and self._vm.handled.get(span))
            return self._of_handlers[span]
        if not record.condition:
            return self._at(None, "it runs only in some rounds of a loop")
        test, frame, node = record.condition
        if type(test) is not Unknown:
            cause = Cause("a condition on a size is not decided", "", _site(frame, node))
            return self._noted(cause, next(tensors_in(test.formula), "")) or cause
        own = test.cause
        if own is self._tracer.after_error:
            return own
        is_own = own.kind is Kind.CONDITION
        reason = own.reason if is_own else f"it is not known whether this runs: {own.reason}"
        return Cause(reason, own.remedy, _site(frame, node), own.kind)


def _of_handler(place: CallSite | None) -> Cause:
    """At the nearest `try` around the call, or else the outermost `with`."""
    blocks = [*_blocks_around(place)] if place else []
    tries = (each for each in blocks if getattr(each.node, "handlers", None))
    withs = [each for each in blocks if isinstance(each.node, ast.With)]
    if (site := next(tries, None)) is None and withs:
        reason = "a `with` block around them may swallow a failure"
        return Cause(reason, "move the call out of that block", withs[-1], Kind.CONDITION)
    remedy = "catch less, or move the call out of the try"
    return Cause("a handler may catch a failure", remedy, site, Kind.CONDITION)


def _blocks_around(site: CallSite) -> Iterator[CallSite]:
    """From the innermost, through all callers."""
    frame, node = site[:2]
    while frame is not None:
        if node is not None and frame.code.owner is Owner.USER:
            scope = [frame.function.node] if frame.function else frame.code.body
            nodes = (each for part in scope for each in ast.walk(part))
            blocks = [each for each in nodes if isinstance(each, ast.Try | ast.With)]
            for each in reversed(blocks):
                if each.body[0].lineno <= node.lineno <= (each.body[-1].end_lineno or 0):
                    yield CallSite(frame, each)
        node, frame = frame.call, frame.caller


def stands_in(record: Record) -> bool:
    """Whether the node is ours, and no operation or test of the source's."""
    function = record.operation.function
    # What a comment states of a size that is not known is taken on the user's word.
    return function == "shape" if record.node.op == "Require" else function in _STANDS_IN


def is_tally(record: Record) -> bool:
    """Arithmetic on scalars that may not run, such as a log's: there is no shape to check."""
    values = (*filter(None, record.step.inputs), *record.step.outputs)
    return not record.node.is_certain and all(each.shape == () for each in values)


def _is_bookkeeping(record: Record) -> bool:
    """A library's work on indices and counts, where no size of the user's can be at fault."""
    origin, inputs = record.node.origin, filter(None, record.step.inputs)
    is_small = all(len(each.shape or ()) < 2 for each in inputs)
    return origin.inside is not None and origin.definition is None and is_small


def span_of(cause: Cause) -> Span | None:
    if not isinstance(place := cause.place, CallSite):
        return place if isinstance(place, Span) else None
    return place.frame.code.span(place.node) if place.frame and place.node else None


def _site(frame: Frame | None, node: Located | None) -> CallSite:
    while frame is not None and frame.code.owner is not Owner.USER:
        node, frame = frame.call, frame.caller
    return CallSite(frame, node)


def _symbols_in(shape: Shape | None) -> set[Symbol]:
    return {symbol for size in shape or () for symbol in symbols_of(size)}

"""Holding a node to its schema: its inputs, outputs and attributes, and their element types."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from shapelint.errors import did_you_mean
from shapelint.graph import Constant, Graph, Input, Node
from shapelint.graph.dtype import FLOATS, INTEGERS, UNDEFINED, numbered

from ..analysis import Fault, Step, Violation
from ..registry import NEWEST_OPSET
from .schemas import Parameter, Schema, newest_opset, parameter_at, parse

_KINDS: dict[type, str] = {
    int: "int",
    float: "float",
    str: "string",
    Constant: "tensor",
    Graph: "graph",
    Input: "type_proto",
}
_MOST_TYPES_LISTED = 4


class Verdict(NamedTuple):
    violation: Violation | None
    dtypes: tuple[int | None, ...]  # of the outputs; None where the shape rule has to tell


class Signature:
    """One operator at one opset. Nodes that look alike share a verdict, which is found once."""

    def __init__(self, domain: str, name: str, opset: int, lines: dict[int, str]) -> None:
        self._name, self._lines = name, lines
        newest = newest_opset(domain)
        # An opset that is newer than the table may allow anything. A file may also name none.
        self.is_binding = opset <= newest or opset == NEWEST_OPSET
        self._opset = min(opset, newest)
        since = max((each for each in lines if each <= opset), default=None)
        self.schema = None if since is None else parse(since, lines[since])
        self._verdicts: dict[object, Verdict] = {}

    def judge(self, step: Step) -> Verdict:
        node = step.node
        key: list[object] = [len(node.outputs), "" in node.outputs and (*map(bool, node.outputs),)]
        for tensor in step.inputs:
            key.append(tensor and (tensor.dtype if tensor.items is None else ~tensor.dtype))
        for name, value in node.attributes.items():
            key += name, (type(value[0]),) if type(value) is tuple and value else type(value)
        frozen = tuple(key)
        return self._verdicts.get(frozen) or self._verdicts.setdefault(frozen, self._judge(step))

    def _judge(self, step: Step) -> Verdict:
        schema, unknown = self.schema, (UNDEFINED,) * len(step.node.outputs)
        if self.is_binding and (flaw := next(self._flaws(step.node), None)):
            return Verdict(Violation(Fault.GRAPH, flaw), unknown)
        if schema is None:
            return Verdict(None, unknown)
        if self.is_binding and (flaw := next(self._type_flaws(schema, step), None)):
            return Verdict(Violation(Fault.TYPE, flaw), unknown)
        bound: dict[str, int] = {}
        for index, tensor in enumerate(step.inputs):
            formal = parameter_at(schema.inputs, index)
            if tensor and formal and formal.variable:
                bound[formal.variable] = bound.get(formal.variable) or tensor.dtype or UNDEFINED
        formals = [parameter_at(schema.outputs, index) for index in range(len(unknown))]
        return Verdict(None, tuple(_output_type(each, bound) for each in formals))

    def _flaws(self, node: Node) -> Iterator[str]:
        schema, at = self.schema, f"{self._name} at opset {self._opset}"
        if schema is None:
            first = min(self._lines)
            yield f"uses {self._name}, which came with opset {first}; the file has {self._opset}"
            return
        if schema.status == "removed":
            yield f"uses {self._name}, which ONNX removed in opset {schema.since}"
        # onnxruntime extends its own operators from release to release, and keeps their version.
        may_grow = schema.status == "contributed"
        yield from _count_flaws(
            node.inputs, schema.inputs, schema.least_inputs, "input", at, may_grow
        )
        yield from _count_flaws(
            node.outputs, schema.outputs, schema.least_outputs, "output", at, may_grow
        )
        for name, value in node.attributes.items():
            wanted = schema.attributes.get(name)
            if wanted is None and "*" not in schema.attributes and not name.startswith("__"):
                yield f"has the attribute {name}, which {at} lacks{self._hint(schema, name)}"
            elif wanted and (kind := _kind_of(value)) and not _fits(kind, wanted):
                yield f"has an attribute {name} of type {kind}, but {at} needs {wanted}"
        for name in schema.required:
            if name not in node.attributes:
                yield f"lacks the attribute {name}, which {at} needs"

    def _hint(self, schema: Schema, attribute: str) -> str:
        if any(each.name == attribute for each in schema.inputs):
            return ": there it is an input"
        for since, line in self._lines.items():
            if since > schema.since and attribute in parse(since, line).attributes:
                return f": it came with opset {since}"
        guess = did_you_mean(attribute, schema.attributes, cutoff=0.8)
        return guess and f"; {guess}"

    def _type_flaws(self, schema: Schema, step: Step) -> Iterator[str]:
        first: dict[str, tuple[Parameter, int]] = {}
        for index, tensor in enumerate(step.inputs):
            formal = parameter_at(schema.inputs, index)
            if tensor is None or formal is None:
                continue
            if tensor.items is not None and not formal.mask & 1:
                yield f"gets a sequence as its {formal.name}, where {self._name} takes a tensor"
            if not (dtype := numbered(tensor.dtype)):
                continue
            if not self.allows(formal, dtype):
                limit = self._limit(formal, index, dtype)
                yield f"gets {dtype.label} as its {formal.name}, {limit}"
            other, wanted = first.setdefault(formal.variable, (formal, dtype))
            if formal.variable and wanted != dtype:
                names = "inputs" if other is formal else f"{other.name} and {formal.name}"
                both = f"{numbered(wanted).label} and {dtype.label}"
                yield f"gets {both} as its {names}, which must be of one type"

    def allows(self, formal: Parameter, dtype: int) -> bool:
        is_contributed = self.schema is not None and self.schema.status == "contributed"
        if is_contributed and dtype in FLOATS and not FLOATS.isdisjoint(formal.types):
            return True
        return not self.is_binding or bool(formal.mask >> dtype & 1)

    def _limit(self, formal: Parameter, index: int, dtype: int) -> str:
        for since, line in self._lines.items():
            later = parameter_at(parse(since, line).inputs, index) if since > self._opset else None
            if later and later.mask >> dtype & 1:
                return f"which it takes only from opset {since}; the file has {self._opset}"
        return f"but {self._name} takes {write_types(formal)}"


def write_types(formal: Parameter) -> str:
    types = formal.types
    if len(types) > _MOST_TYPES_LISTED and INTEGERS.issuperset(types):
        return "only integers"
    *others, last = (numbered(each).label for each in types)
    if len(types) > _MOST_TYPES_LISTED:
        return f"only such types as {', '.join(others[:_MOST_TYPES_LISTED])}"
    return f"only {', '.join(others)} or {last}" if others else f"only {last}"


def _count_flaws(
    names: tuple[str, ...], formals: list[Parameter], least: int, noun: str, at: str, may_grow: bool
) -> Iterator[str]:
    has = f"has {len(names)} {noun}{'s' * (len(names) != 1)}"
    if len(names) < least:
        yield f"{has}, but {at} needs {least}"
    if (
        (any(names) or formals)
        and names
        and not may_grow
        and parameter_at(formals, len(names) - 1) is None
    ):
        yield f"{has}, but {at} has at most {len(formals)}"
    for name, formal in zip(names, formals, strict=False):
        if not name and not formal.mark:
            yield f"leaves out its {noun} {formal.name}, which {at} needs"


def _kind_of(value: object) -> str:
    """The type of an attribute, as ONNX names it. An empty list could be any list."""
    if type(value) is tuple:
        return f"{_kind_of(value[0])}s" if value else "list"
    return _KINDS.get(type(value), "")


def _fits(kind: str, wanted: str) -> bool:
    return wanted.endswith("s") if kind == "list" else kind == wanted.removeprefix("sparse_")


def _output_type(formal: Parameter | None, bound: dict[str, int]) -> int | None:
    if formal is None:
        return UNDEFINED
    if formal.variable in bound:
        return bound[formal.variable]
    return numbered(formal.types[0]) if len(formal.types) == 1 else None

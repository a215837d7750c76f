"""One pass over a graph, from its inputs to its outputs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeVar

from shapelint.errors import LoadError
from shapelint.graph import DeclaredShape, Graph, Input, Node
from shapelint.limits import MAX_INTEGER, MAX_RANK
from shapelint.symbolic import Assumptions, Expression, Size, Source, TooComplex, symbol

from .analysis import Analysis, Fault, Step, Violation
from .claims import check_expectation, stand_in
from .op import Op, Undetermined
from .ordering import Order, running_order
from .registry import NEWEST_OPSET, Result, ShapeRule, find_rule
from .scenario import Scenario
from .schemas import schema_rule
from .tensor import UNKNOWN, Basis, Items, Shape, Tensor

_Value = TypeVar("_Value")

# These read a tensor's shape and none of its values.
_SHAPE_READERS = frozenset({"Shape", "Size", "SequenceLength"})


class Propagator:
    def __init__(self, graph: Graph, scenario: Scenario) -> None:
        self.graph, self.scenario = graph, scenario
        self.tensors: dict[str, Tensor] = {}
        self.assumptions = Assumptions()
        self.producers: dict[str, Step] = {}
        self.subgraph_steps = 0  # a loop's body is analysed more than once, so nesting multiplies
        self.is_in_loop = False  # then requirements on its passing symbols are kept too
        self.met_sizes: dict[tuple[Node, str], int] = {}
        self.open_branches: list[Node] = []  # undecided Ifs whose two sides differ in shape
        self._edits: dict[tuple[Node, str], Any] = {edit[:2]: edit.value for edit in scenario.edits}
        self._rules: dict[tuple[str, str], tuple[ShapeRule | None, int]] = {}
        self._orders: dict[Graph, Order] = {}
        self._fresh_count = 0

    def run(self) -> Analysis:
        return self.analysis_of(list(self.steps()))

    def analysis_of(self, steps: list[Step]) -> Analysis:
        return Analysis(
            self.graph, self.scenario, steps, self.tensors, self._orders, self._fresh_count
        )

    def steps(self) -> Iterator[Step]:
        """Analyse the model a step at a time, for a caller that may want to stop early."""
        return self.walk(self.graph, [self._feed(each) for each in self.graph.inputs])

    def walk(self, graph: Graph, arguments: list[Tensor]) -> Iterator[Step]:
        """Analyse the model or a subgraph, leaving its tensors in `self.tensors`."""
        tensors = self.tensors
        for name, constant in graph.constants.items():
            tensors[name] = Tensor(*constant)
        tensors.update(zip((each.name for each in graph.inputs), arguments, strict=True))
        if graph not in self._orders:
            self._orders[graph] = running_order(graph.nodes, tensors)
        nodes, defects = self._orders[graph]
        for node in nodes:
            step = Step(
                node, [tensors.get(name, UNKNOWN) if name else None for name in node.inputs]
            )
            if node in defects:
                step.violations = (Violation(Fault.GRAPH, defects[node]),)
                step.outputs = [UNKNOWN] * len(node.outputs)
            else:
                step = self._analyse(step)
            tensors.update(zip(node.outputs, step.outputs, strict=True))
            if step.doubted:
                tensors[node.outputs[0]] = step.doubted
            for name in node.outputs:
                self.producers[name] = step
            yield from step.substeps
            yield step
        for name in graph.outputs:
            if name not in tensors:
                yield _undefined_output(name)

    def fresh(self, node: Node, source: Source, least: int | None) -> Expression:
        self._fresh_count += 1
        stem = node.op.lower() if node.op.isascii() and node.op.isidentifier() else "size"
        name = f"{stem}_{self._fresh_count}"
        return (
            self.fresh(node, source, least)
            if name in self.scenario.names
            else symbol(name, least, source)
        )

    def edited(self, node: Node, setting: str, value: _Value) -> _Value:
        edited: _Value = self._edits.get((node, setting), value)
        return edited

    def built_size(self, node: Node, name: str, actual: Size) -> Size:
        if isinstance(actual, int):
            self.met_sizes[node, name] = actual
        return self.scenario.built_sizes.get((node, name), actual)

    def recorded(self, tensor: str) -> DeclaredShape | None:
        return self.graph.recorded.get(tensor) if self.scenario.is_at_own_size else None

    def _feed(self, source: Input) -> Tensor:
        tensor = Tensor(self.scenario.inputs[source.name], source.dtype, basis=Basis.DATA)
        if source.container == "sequence":
            length = self.fresh(Node(source.name, "Length", (), ()), Source.DATA, 0)
            return Tensor(None, source.dtype, items=Items(None, tensor, length), basis=Basis.DATA)
        return tensor

    def _analyse(self, step: Step) -> Step:
        node = step.node
        rule, opset = self._rules.get((node.domain, node.op)) or self._look_up(node)
        op = Op(self, step, opset)
        result: Result = None
        try:
            if rule is None:
                step.is_supported = step.is_checked = False
                result = [stand_in(op, name) for name in node.outputs]
            else:
                result = rule(op)
        except (Undetermined, TooComplex, RecursionError):
            step.is_checked = False
        step.outputs = _finished(step, result)
        if node.expect is not None and not step.violations:
            check_expectation(op, node.expect)
        return step

    def _look_up(self, node: Node) -> tuple[ShapeRule | None, int]:
        opset = self.graph.opsets.get(node.domain, NEWEST_OPSET)
        rule = find_rule(node.domain, node.op, opset) or schema_rule(node.domain, node.op, opset)
        self._rules[node.domain, node.op] = rule, opset
        return rule, opset


def _finished(step: Step, result: Result) -> list[Tensor]:
    """One tensor per output, with the type and basis that the rule left to follow the inputs."""
    node = step.node
    basis, dtype = Basis.CONSTANT, 0
    for source in step.inputs:
        if source is not None and source.basis > basis:
            basis = source.basis
    if step.inputs and step.inputs[0] is not None:
        dtype = step.inputs[0].dtype
    if node.op in _SHAPE_READERS:
        basis = min(basis, Basis.SHAPES)
    outputs = []
    for output in result[: len(node.outputs)] if isinstance(result, list) else [result]:
        if output is None:
            output = Tensor(basis=basis)
        elif not isinstance(output, Tensor):
            output = Tensor(output, dtype, None, None, None, basis)
        elif output.basis < basis or not output.dtype:
            shape, own_dtype, values, span, items, own_basis = output
            output = Tensor(shape, own_dtype or dtype, values, span, items, max(own_basis, basis))
        if output.shape:
            _check_limits(node, output.shape)
        outputs.append(output)
    if len(outputs) != len(node.outputs):
        outputs = (outputs + [Tensor(basis=basis)] * len(node.outputs))[: len(node.outputs)]
    return outputs


def _check_limits(node: Node, shape: Shape) -> None:
    if len(shape) > MAX_RANK:
        raise LoadError(f"{node.label} makes a tensor of more than {MAX_RANK} axes, the limit")
    for size in shape:
        if type(size) is int and size > MAX_INTEGER:
            raise LoadError(f"{node.label} makes an axis of more than 2^64 cells, the limit")


def _undefined_output(name: str) -> Step:
    step = Step(Node(name, "Output", (), ()), [])
    step.violations = (Violation(Fault.GRAPH, "is an output that nothing defines"),)
    return step

"""One pass over a graph, from its inputs to its outputs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from shapelint.errors import LoadError
from shapelint.graph import Constant, Graph, Input, Node
from shapelint.graph.dtype import UNDEFINED
from shapelint.limits import MAX_INTEGER, MAX_RANK
from shapelint.symbolic import Source, TooComplex, symbols_of
from shapelint.symbolic.size import MAX_EXPRESSION_LENGTH, of_factor

from .analysis import Analysis, Fault, Step, Violation
from .claims import check_expectation, stand_in
from .context import Context
from .op import Op, Undetermined
from .ordering import Order, running_order
from .registry import NEWEST_OPSET, Result, ShapeRule, find_rule, has_plugin_rule, traits_of
from .repeats import Repeats, has_repeats
from .scenario import Scenario
from .tensor import UNKNOWN, Basis, Items, Shape, Tensor
from .traits import Trait

if TYPE_CHECKING:
    from .onnx_file.checks import FileChecks

# Rules, the solver and `diff` compute with a tensor's sizes, and need room to.
_LONGEST_SIZE = MAX_EXPRESSION_LENGTH // 4
_LEAST_BASIS = Basis.CONSTANT  # looking a member up in an enum is slow


class _Operator(NamedTuple):
    """What is looked up once for all the nodes of one kind."""

    rule: ShapeRule | None
    opset: int
    traits: Trait
    reads_shape: bool
    checks: FileChecks | None  # for a node of an ONNX file, if its operator has a schema


class Propagator(Context):
    """Either `run` it over a whole graph, or give it an empty one and `add` to that."""

    def __init__(
        self,
        graph: Graph,
        scenario: Scenario | None = None,
        flattens: frozenset[Node] = frozenset(),
    ) -> None:
        super().__init__(graph, scenario or Scenario({}, {}), flattens)
        self._operators: dict[tuple[str, str], _Operator] = {}
        self._orders: dict[Graph, Order] = {}
        self._is_past_broken_guard = False
        self._may_repeat = not (self.scenario.edits or self.scenario.built_sizes)

    # A graph that grows

    def add_input(self, source: Input, shape: Shape | None) -> Tensor:
        """Append an input to the graph. `shape` is its declared one, with symbols for names."""
        self.graph.inputs.append(source)
        names = {each.name: of_factor(each) for size in shape or () for each in symbols_of(size)}
        self.scenario = self.scenario._replace(
            inputs={**self.scenario.inputs, source.name: shape},
            names={**names, **self.scenario.names},
        )
        self.tensors[source.name] = self._feed(source)
        return self.tensors[source.name]

    def add_constant(self, name: str, constant: Constant) -> Tensor:
        self.graph.constants[name] = constant
        self.tensors[name] = constant_tensor(constant)
        return self.tensors[name]

    def add(self, node: Node) -> Step:
        """Append a node to the graph, and analyse it. Its outputs go into `self.tensors`."""
        self.graph.nodes.append(node)
        return self._step(node)

    # A whole graph

    def run(self) -> Analysis:
        return self.analysis_of(list(self.steps()))

    def met_sizes(self) -> dict[tuple[Node, str], int]:
        """Run, and give the sizes that each layer's weights would be built for."""
        self._may_repeat = False
        self.run()
        return self._met_sizes

    def analysis_of(self, steps: list[Step]) -> Analysis:
        return Analysis(
            self.graph, self.scenario, steps, self.tensors, self._orders, self._fresh_count
        )

    def steps(self) -> Iterator[Step]:
        """Analyse the model a step at a time, for a caller that may want to stop early."""
        return self.walk(self.graph, [self._feed(each) for each in self.graph.inputs])

    def walk(self, graph: Graph, arguments: list[Tensor]) -> Iterator[Step]:
        tensors, repeats = self.tensors, None
        given = [*map(constant_tensor, graph.constants.values()), *arguments]
        if graph is self.graph and self._may_repeat and has_repeats(graph):
            repeats = Repeats(self, self._step)
            given = list(map(repeats.shared, given))
        names = [*graph.constants, *(each.name for each in graph.inputs)]
        tensors.update(zip(names, given, strict=True))
        if graph not in self._orders:
            self._orders[graph] = running_order(graph.nodes, tensors)
        nodes, defects = self._orders[graph]
        if defects:
            repeats = None
        for node in nodes:
            step = repeats.step(node) if repeats else self._step(node, defects.get(node))
            if step.substeps:
                yield from step.substeps
            yield step
        for name in graph.outputs:
            if name not in tensors:
                yield _undefined_output(name)

    def _feed(self, source: Input) -> Tensor:
        dtype = source.dtype or UNDEFINED
        tensor = Tensor(
            self.scenario.inputs[source.name], dtype, None, source.span, None, Basis.DATA
        )
        if source.container == "sequence":
            length = self.fresh(Node(source.name, "Length", (), ()), Source.DATA, 0)
            return Tensor(None, dtype, items=Items(None, tensor, length), basis=Basis.DATA)
        return tensor

    def _step(self, node: Node, defect: str | None = None) -> Step:
        tensors = self.tensors
        step = Step(node, [tensors.get(name, UNKNOWN) if name else None for name in node.inputs])
        if self._is_past_broken_guard:
            _give_up(step)
        elif defect:
            step.violations = (Violation(Fault.GRAPH, defect),)
            step.outputs = [UNKNOWN] * len(node.outputs)
        else:
            step = self._analyse(step)
        if step.violations and not node.is_certain:
            step.hazard, step.violations, step.doubted = step.violations[0].message, (), None
            _give_up(step)
        elif step.violations and step.breaks_guard:
            self._is_past_broken_guard = True
            _give_up(step)
        for index, name in enumerate(node.outputs):
            tensors[name], self.producers[name] = step.outputs[index], step
        if step.doubted:
            tensors[node.outputs[0]] = step.doubted
        return step

    def _analyse(self, step: Step) -> Step:
        node = step.node
        operator = self._operators.get((node.domain, node.op)) or self._look_up(node)
        rule, opset, step.traits, reads_shape, checks = operator
        op = Op(self, step, opset)
        self.particulars += has_plugin_rule(node.domain, node.op)  # which may read anything
        result: Result = None
        verdict = checks and checks.signature.judge(step)
        try:
            if verdict and verdict.violation and verdict.violation.fault is Fault.GRAPH:
                step.is_checked = False
            elif rule is None:
                step.is_supported = step.is_checked = False
                result = [stand_in(op, name) for name in node.outputs]
            else:
                result = checks.run(op, rule) if checks and checks.surround_rule else rule(op)
        except Undetermined:
            step.is_checked = False
        except (TooComplex, RecursionError):
            step.is_checked, step.is_too_complex = False, True
        # In an ONNX file a wrong type is an error, so only a schema vouches for the first input's.
        inherits_type = checks is not None or not self.graph.is_onnx_file
        step.outputs = _finished(op, result, reads_shape, inherits_type)
        if checks and verdict:
            checks.settle_types(op, verdict)
        if node.expect is not None and not step.violations:
            check_expectation(op, node.expect)
        return step

    def _look_up(self, node: Node) -> _Operator:
        key, opset = (node.domain, node.op), self.graph.opsets.get(node.domain, NEWEST_OPSET)
        rule, checks = find_rule(*key, opset), None
        if self.graph.is_onnx_file and not has_plugin_rule(*key):
            from .onnx_file.checks import FileChecks

            checks = FileChecks.of(*key, opset)
        if rule is None:
            from .borrowed_rules import borrowed_rule

            rule = borrowed_rule(*key, opset)
        traits = traits_of(*key)
        self._operators[key] = _Operator(rule, opset, traits, Trait.READS_SHAPE in traits, checks)
        return self._operators[key]


def constant_tensor(constant: Constant) -> Tensor:
    return Tensor(constant.shape, constant.dtype or UNDEFINED, constant.values, constant.span)


def _give_up(step: Step) -> None:
    step.outputs, step.is_checked = [UNKNOWN] * len(step.node.outputs), False
    step.fact = None


def _finished(op: Op, result: Result, reads_shape: bool, inherits_type: bool) -> list[Tensor]:
    """One tensor per output, with the type and basis that the rule left to follow the inputs."""
    step, node = op.step, op.node
    basis = _LEAST_BASIS
    for source in step.inputs:
        if source is not None and source.basis > basis:
            basis = source.basis
    if reads_shape:
        basis = min(basis, Basis.SHAPES)
    first = step.inputs[0] if step.inputs and inherits_type else None
    dtype = UNDEFINED if first is None else first.dtype
    outputs = []
    for output in result[: len(node.outputs)] if isinstance(result, list) else [result]:
        if output is None:
            output = Tensor(None, UNDEFINED, basis=basis)
        elif not isinstance(output, Tensor):
            output = Tensor(output, dtype, None, None, None, basis)
        elif output.basis < basis or not output.dtype:
            shape, own, values, span, items, own_basis = output
            own = own if own or own is UNDEFINED else dtype
            output = Tensor(shape, own, values, span, items, max(own_basis, basis))
        if output.shape and not _is_within_limits(node, output.shape):
            step.is_checked, step.is_too_complex = False, True
            sizes = (n if _is_within_limits(node, (n,)) else op.unknown() for n in output.shape)
            output = output._replace(shape=tuple(sizes))
        outputs.append(output)
    if len(outputs) != len(node.outputs):
        outputs += [Tensor(None, UNDEFINED, basis=basis)] * len(node.outputs)
        del outputs[len(node.outputs) :]
    return outputs


def _is_within_limits(node: Node, shape: Shape) -> bool:
    """False if a size is too complex. Raises `LoadError` for a tensor that no runtime holds."""
    if len(shape) > MAX_RANK:
        raise LoadError(f"{node.label} makes a tensor of more than {MAX_RANK} axes, the limit")
    for size in shape:
        if not isinstance(size, int):
            if len(size.key) > _LONGEST_SIZE:
                return False
        elif size > MAX_INTEGER:
            raise LoadError(f"{node.label} makes an axis of more than 2^64 cells, the limit")
    return True


def _undefined_output(name: str) -> Step:
    step = Step(Node(name, "Output", (), ()), [])
    step.violations = (Violation(Fault.GRAPH, "is an output that nothing defines"),)
    return step

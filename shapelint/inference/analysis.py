"""The result of propagation: every tensor, and what each node needs of the input."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from shapelint.graph import Graph, Node
from shapelint.symbolic import Predicate, Size

from .facts import Fact, Projects
from .ordering import Order
from .scenario import Scenario
from .tensor import UNKNOWN, Shape, Tensor
from .traits import Trait


class Fault(StrEnum):
    """The kind of contract that a node checks."""

    RESHAPE = "reshape"
    MERGE = "merge"
    CHANNELS = "channels"
    MATMUL = "matmul"
    WINDOW = "window"
    PADDING = "padding"
    INDEX = "index"  # of source; in a saved model it is a fault of shape
    SHAPE = "shape"  # any other: rank, axis, split
    GRAPH = "graph"
    EXPECTATION = "expectation"
    TYPE = "type"
    LOSS = "loss"  # a loss or a metric refuses its prediction and target
    CHECKPOINT = "checkpoint"  # saved weights do not fit a model
    INPUT = "input"  # a stored model refuses what a script feeds it
    # Source took a branch at the traced sizes that it would not take at these. That is no
    # error, but the rest of the graph does not describe what would run.
    GUARD = "guard"


class InputAxis(NamedTuple):
    """An axis of one of a node's inputs, both by position."""

    input: int
    axis: int


class Violation(NamedTuple):
    """A contract that is certainly broken."""

    fault: Fault
    message: str  # the rest of a sentence that opens with the node's name
    actual: Size | None = None
    expected: Size | None = None
    places: tuple[InputAxis, ...] = ()  # where the sizes at fault came in
    advice: str = ""  # the remedy, where the shape rule knows it better than the lint rule


class Requirement(NamedTuple):
    """A contract that holds at some input sizes."""

    condition: Predicate
    fault: Fault


class Step:
    """One node, analysed."""

    __slots__ = (
        "doubted",
        "fact",
        "hazard",
        "inputs",
        "is_checked",
        "is_supported",
        "is_too_complex",
        "node",
        "open_contracts",
        "outputs",
        "parameters",
        "requirements",
        "settings",
        "substeps",
        "traits",
        "violations",
    )

    def __init__(self, node: Node, inputs: list[Tensor | None]) -> None:
        self.node = node
        self.inputs = inputs  # None for an optional one left out
        self.outputs: list[Tensor] = []
        self.doubted: Tensor | None = None  # what goes on instead, if `expect` refutes the output
        self.traits = _NO_TRAITS
        self.fact: Fact | None = None
        self.violations: tuple[Violation, ...] = ()
        self.requirements: tuple[Requirement, ...] = ()
        self.open_contracts: tuple[Requirement, ...] = ()  # those too that hang on no input's size
        self.settings: Mapping[str, object] = _NO_SETTINGS  # what a fix could change, by name
        self.parameters: Size | None = None  # of a layer whose weights are not tensors of the graph
        self.substeps: tuple[Step, ...] = ()  # of the subgraphs that may run
        self.hazard = ""  # its error if it is not certain to run, or that of such a subgraph
        self.is_supported = True  # False where the operator has no shape rule
        self.is_checked = True  # False where something unknown kept a contract from being tested
        self.is_too_complex = False  # a size outgrew the limits here, and is unknown from now on

    @property
    def name(self) -> str:
        return self.node.label

    @property
    def is_dense(self) -> bool:
        return Trait.DENSE in self.traits or isinstance(self.fact, Projects)

    @property
    def is_malformed(self) -> bool:
        """Whether a runtime refuses it on loading, so that it is an error even if it never runs."""
        return bool(self.violations) and self.violations[0].fault in (Fault.GRAPH, Fault.TYPE)

    @property
    def breaks_guard(self) -> bool:
        return bool(self.violations) and self.violations[0].fault is Fault.GUARD

    def input_shape(self, index: int = 0) -> Shape | None:
        tensor = self.inputs[index] if index < len(self.inputs) else None
        return None if tensor is None else tensor.shape

    @property
    def shape(self) -> Shape | None:
        """The shape of the first output."""
        return self.outputs[0].shape if self.outputs else None


_NO_SETTINGS: Mapping[str, object] = {}
_NO_TRAITS = Trait.NONE


class Analysis:
    """A graph at one choice of inputs. `steps` are in running order, subgraphs' included."""

    def __init__(
        self,
        graph: Graph,
        scenario: Scenario,
        steps: list[Step],
        tensors: Mapping[str, Tensor],
        orders: Mapping[Graph, Order],
        fresh_count: int,
    ) -> None:
        self.graph = graph
        self.scenario = scenario
        self.inputs = scenario.inputs
        self.steps = steps
        self.tensors = tensors
        self.orders, self.fresh_count = orders, fresh_count  # for a trial to go on from
        self.flattens: frozenset[Node] = frozenset()  # see `flattens.py`

    @cached_property
    def step_of(self) -> dict[Node, Step]:
        return {step.node: step for step in self.steps}

    @cached_property
    def position(self) -> dict[Step, int]:
        return {step: index for index, step in enumerate(self.steps)}

    @cached_property
    def failures(self) -> list[Step]:
        """The steps that cannot run."""
        return [step for step in self.steps if step.violations and not step.breaks_guard]

    @cached_property
    def broken_guard(self) -> Step | None:
        """Where traced source would take another branch. All later steps are unchecked."""
        return next((step for step in self.steps if step.violations and step.breaks_guard), None)

    @cached_property
    def coverage(self) -> tuple[int, int]:
        """How many of the nodes' outputs got a shape, and how many there are."""
        tensors = [tensor for _, tensor in self.visible_tensors()]
        distinct = {id(tensor): tensor for tensor in tensors}  # repeated nodes share theirs
        unknown = {key for key, tensor in distinct.items() if not tensor.is_known}
        return len(tensors) - sum(map(unknown.__contains__, map(id, tensors))), len(tensors)

    def visible_tensors(self) -> Iterator[tuple[str, Tensor]]:
        for step in self.steps:
            if not step.node.part_of:
                for index, name in enumerate(step.node.outputs):
                    if name:
                        yield name, step.outputs[index]

    def tensor(self, name: str) -> Tensor:
        """A tensor as it was computed, even if an `expect` cast doubt on it."""
        step = self.producer(name)
        if step is not None and step.doubted and step.node.outputs[0] == name:
            return step.outputs[0]
        return self.tensors.get(name, UNKNOWN)

    def producer(self, tensor: str) -> Step | None:
        """The step that computes `tensor`; None for an input or a weight."""
        return self._producers.get(tensor)

    def consumers(self, tensor: str) -> list[Step]:
        return self._consumers.get(tensor, [])

    @cached_property
    def _producers(self) -> dict[str, Step]:
        return {name: step for step in self.steps for name in step.node.outputs if name}

    @cached_property
    def _consumers(self) -> dict[str, list[Step]]:
        consumers: dict[str, list[Step]] = {}
        for step in self.steps:
            for name in dict.fromkeys(step.node.inputs + step.node.captures):
                consumers.setdefault(name, []).append(step)
        return consumers

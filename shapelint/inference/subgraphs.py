"""Analysing the body of an If, Loop or Scan, which may or may not run."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from shapelint.graph import Graph
from shapelint.graph.dtype import numbered
from shapelint.symbolic import Condition, Predicate, Source, all_of, any_of, negate

from .analysis import Fault, Requirement, Step
from .op import Op, Undetermined
from .tensor import UNKNOWN, Tensor

_MOST_SUBGRAPH_STEPS = 40_000


class Run(NamedTuple):
    steps: tuple[Step, ...]
    outputs: list[Tensor]

    @property
    def fails(self) -> bool:
        return any(step.violations for step in self.steps)

    @property
    def hazard(self) -> str:
        """Its first error, for a body that data may or may not send the model into."""
        broken = (step for step in self.steps if step.violations and not step.is_malformed)
        return next((f"{step.name} {step.violations[0].message}" for step in broken), "")

    @property
    def malformed(self) -> tuple[Step, ...]:
        return tuple(step for step in self.steps if step.is_malformed)

    @property
    def condition(self) -> Condition:
        """What the input sizes must meet for the body to run."""
        needs = (each.condition for step in self.steps for each in step.requirements)
        return not self.fails and all_of(needs)


def run_body(
    op: Op, body: Graph, arguments: list[Tensor], given: Condition = True, is_certain: bool = False
) -> Run:
    """Analyse `body` where `given` holds. What it requires outlasts it only if it is certain."""
    if len(arguments) != len(body.inputs):
        op.fail(Fault.SHAPE, f"passes {len(arguments)} inputs to a body of {len(body.inputs)}")
    for declared, argument in zip(body.inputs, arguments, strict=True):
        if types := differ_in_type(op, argument.dtype, declared.dtype):
            op.fail(Fault.TYPE, f"passes {types[0]} to {declared.name}, which is {types[1]}")
    propagator = op.propagator
    propagator.subgraph_steps += len(body.nodes) + 1
    if propagator.subgraph_steps > _MOST_SUBGRAPH_STEPS:
        raise Undetermined
    outer = propagator.assumptions
    if not is_certain:
        propagator.assumptions = outer.copy()
    try:
        if isinstance(given, Predicate):
            propagator.assumptions.assume(given)
        steps = tuple(propagator.walk(body, arguments))
    finally:
        propagator.assumptions = outer
    return Run(steps, [propagator.tensors.get(name, UNKNOWN) for name in body.outputs])


def has_steps_to_spare(op: Op) -> bool:
    """Whether a run that only looks for errors can be afforded."""
    return op.propagator.subgraph_steps < _MOST_SUBGRAPH_STEPS // 4


def differ_in_type(op: Op, first: int, second: int) -> tuple[str, str] | None:
    """The names of two element types, if both are known and ONNX needs them to be one."""
    if first != second and op.is_in_onnx_file and numbered(first) and numbered(second):
        return numbered(first).label, numbered(second).label
    return None


def is_on_inputs(condition: object) -> bool:
    """Whether the input sizes alone decide `condition`."""
    return isinstance(condition, bool) or (
        isinstance(condition, Predicate)
        and all(symbol.source is Source.INPUT for symbol in condition.symbols)
    )


def require_only_when(steps: Iterable[Step], runs: Condition) -> None:
    """Weaken the requirements of steps that run only under a condition."""
    for step in steps:
        weakened = ((any_of([negate(runs), need]), fault) for need, fault in step.requirements)
        step.requirements = tuple(
            Requirement(need, fault) for need, fault in weakened if isinstance(need, Predicate)
        )


def acquit(steps: Iterable[Step]) -> None:
    """Drop the contracts of steps that perhaps never run, but for those checked on loading."""
    for step in steps:
        step.violations, step.requirements = step.violations * step.is_malformed, ()

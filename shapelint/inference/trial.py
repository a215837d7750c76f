"""Propagating again with something changed, redoing only the steps that the change reaches."""

from __future__ import annotations

from shapelint.graph import Node
from shapelint.symbolic import product

from .analysis import Analysis, Step
from .propagator import Propagator
from .scenario import FLATTEN_INPUT, Scenario


class Trial(Propagator):
    def __init__(self, previous: Analysis, scenario: Scenario) -> None:
        super().__init__(previous.graph, scenario, previous.flattens)
        self.steps_redone = 0
        self._previous = previous.step_of
        self._edited_nodes = {edit.node for edit in scenario.edits}
        self._orders.update(previous.orders)
        # Steps that are kept bring their fresh symbols along, so ours must differ from them.
        self._fresh_count = previous.fresh_count

    def _analyse(self, step: Step) -> Step:
        node: Node = step.node
        old = self._previous.get(node)
        is_plain = old is not None and old.is_checked and not (old.substeps or old.violations)
        if old and is_plain and node not in self._edited_nodes and old.inputs == step.inputs:
            for requirement in old.requirements:
                self.assumptions.assume(requirement.condition)
            self.particulars += 1
            return old
        self.steps_redone += 1
        index = self.edited(node, FLATTEN_INPUT, -1)
        if index >= 0 and (source := step.inputs[index]) and source.shape:
            step.inputs[index] = source._replace(shape=(source.shape[0], product(source.shape[1:])))
        return super()._analyse(step)

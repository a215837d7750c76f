"""An analysed model, as rules see it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from shapelint.graph import DeclaredShape
from shapelint.inference import Analysis, Fault, Shape, Step
from shapelint.inference.facts import Fact
from shapelint.sizes.combinations import Promises
from shapelint.sizes.promises import Verdict, judge, promises_of
from shapelint.sizes.solution import Solution
from shapelint.symbolic import Condition, Size, is_known, negate, symbols_of

if TYPE_CHECKING:
    from shapelint.sizes.restrictions import Restriction

    from .failure import Failure

_Fact = TypeVar("_Fact", bound=Fact)


class Model:
    """Every layer with its shapes, the errors among them, and the input sizes that work."""

    def __init__(self, analysis: Analysis, dims: Mapping[str, Sequence[int]]) -> None:
        self._analysis, self._dims = analysis, dims
        self.steps: Sequence[Step] = analysis.steps
        self.inputs: Mapping[str, Shape | None] = analysis.inputs
        self.exporter = analysis.graph.exporter  # such as "pytorch", for wording advice

    def each(self, kind: type[_Fact]) -> Iterator[tuple[Step, _Fact]]:
        """The steps that do this kind of thing, that run, and whose first input we know."""
        for step in self._sound_steps:
            if isinstance(step.fact, kind):
                yield step, step.fact

    def producer(self, step: Step, index: int = 0) -> Step | None:
        """The step that computes an input of `step`; None for a model's input or a weight."""
        return self._analysis.producer(step.node.inputs[index])

    def consumers(self, step: Step) -> list[Step]:
        return [
            each for name in step.node.outputs if name for each in self._analysis.consumers(name)
        ]

    def pad_layer_before(self, step: Step) -> tuple[Step, tuple[tuple[Size, Size], ...]] | None:
        """The pad layer that feeds a convolution or pool, and its pads on that window's axes."""
        from shapelint.inference.provenance import pad_layer_before

        return pad_layer_before(self._analysis, step)

    def recorded_shapes(self) -> Mapping[str, DeclaredShape]:
        """What the file claims of its tensors, unless the input is no longer the file's."""
        return self._analysis.graph.recorded if self._analysis.scenario.is_at_own_size else {}

    def refused_inputs(self) -> Iterator[tuple[str, DeclaredShape, Shape]]:
        """Each input that is analysed at other sizes than the file fixes, with both shapes."""
        graph = self._analysis.graph
        if (first := graph.fixed_from_axis) is None:
            return
        for each in graph.inputs:
            if each.shape and (given := self.inputs[each.name]):
                pairs = zip(each.shape[first:], given[first:], strict=False)
                if any(isinstance(own, int) and own > 0 and own != size for own, size in pairs):
                    yield each.name, each.shape, given

    def shapeless_inputs(self) -> list[str]:
        inputs = self._analysis.graph.inputs
        return [
            each.name for each in inputs if self.inputs[each.name] is None and not each.container
        ]

    def always(self, condition: Condition) -> bool:
        """Whether `condition` is known to hold at every input size that the model will get."""
        return condition if isinstance(condition, bool) else self._served.decide(condition) is True

    def never(self, condition: Condition) -> bool:
        return self.always(negate(condition))

    def example(self, condition: Condition) -> dict[str, int] | None:
        """An input size at which `condition`, on one symbol, holds and the model runs."""
        return None if self._analysis.graph.has_free_input else self._served.example(condition)

    def failures(self, *faults: Fault) -> list[Failure]:
        """The errors of these kinds, without those that follow from another."""
        return [failure for failure in self._failures if failure.violation.fault in faults]

    def restrictions(self) -> list[Restriction]:
        """The dynamic sizes that work only at some values, and that no kept promise covers."""
        has_limits = any(step.requirements for step in self.steps) or self._promises
        if not has_limits or self._analysis.graph.has_free_input:
            return []
        from shapelint.sizes.restrictions import restrictions

        # An error says all there is to say of its own layer, and explains why others are unchecked.
        failing = {failure.step.node for failure in self._failures}
        # Past a guard the source takes another branch, which may well work.
        guards = {s for s in self.steps for each in s.requirements if each.fault is Fault.GUARD}
        return [
            each
            for each in restrictions(
                self._solution, self._promises, self._verdict, self._analysis.graph.promises
            )
            if each.step.node not in failing and not (each.is_undecided and failing)
            if each.is_undecided or each.step not in guards
        ]

    @cached_property
    def _sound_steps(self) -> list[Step]:
        steps = [step for step in self.steps if step.fact is not None and not step.violations]
        return [
            s for s in steps if (shape := s.input_shape()) is not None and all(map(is_known, shape))
        ]

    @cached_property
    def _solution(self) -> Solution:
        return Solution(self._analysis)

    @cached_property
    def _promises(self) -> Promises:
        return promises_of(self._solution, self._dims) if self._dims else {}

    @cached_property
    def _served(self) -> Solution:
        return self._solution.within(self._promises)

    @cached_property
    def _verdict(self) -> Verdict:
        if self._analysis.graph.has_free_input:
            return Verdict([])
        return judge(self._solution, self._promises)

    @cached_property
    def _failures(self) -> list[Failure]:
        is_dynamic = any(symbols_of(size) for shape in self.inputs.values() for size in shape or ())
        if not self._analysis.failures and not (is_dynamic and self._verdict.trials):
            return []
        from .diagnosis import all_failures

        return all_failures(self._analysis, self._solution, self._verdict, self._dims)

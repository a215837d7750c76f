"""Finding the errors of a model, one per cause, those that dynamic sizes hide included."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from shapelint.graph import Node
from shapelint.inference import Analysis
from shapelint.inference.analyze import propagate
from shapelint.sizes.promises import Verdict, judge, promises_of
from shapelint.sizes.solution import Point, Solution

from .failure import Failure
from .fixes.fix import Fix
from .fixes.search import Search, changed
from .phrases import listed

_MOST_EXPLAINED = 20


def all_failures(
    analysis: Analysis, verdict: Verdict, dims: Mapping[str, Sequence[int]]
) -> list[Failure]:
    """The errors at every size, and then those at each size that the verdict says to try."""
    certain = {step.node for step in analysis.failures}

    def holds_at_every_size(fix: Fix) -> bool:
        if fix.inputs is not None:
            return True
        result = propagate(analysis.graph, changed(analysis.scenario, fix))
        solution = Solution(result)
        has_new_error = any(step.node not in certain for step in result.failures)
        return not has_new_error and not judge(solution, promises_of(solution, dims)).failing

    found = list(_root_failures(analysis, lambda _: True, ""))
    failed = set(certain)
    for point in verdict.trials:
        witness = propagate(analysis.graph, analysis.scenario.at(point))
        if any(step.node not in failed for step in witness.failures):
            failures = _root_failures(
                witness, holds_at_every_size, _lead(point, verdict.is_hopeless)
            )
            found += [failure for failure in failures if failure.step.node not in failed]
            failed.update(step.node for step in witness.failures)
    return found


def _root_failures(
    analysis: Analysis, holds_elsewhere: Callable[[Fix], bool], lead: str
) -> Iterator[Failure]:
    """The failures that are not consequences of an earlier one's cause. `lead` opens each."""
    search = Search(analysis, holds_elsewhere)
    consequences: set[Node] = set()
    seen = set()
    for step in analysis.failures:
        violation = step.violations[0]
        # Layers that read one tensor and find the same thing wrong with it share a cause.
        tensor = step.node.inputs[violation.places[0].input] if violation.places else step
        complaint = tensor, violation.fault, violation.actual, violation.expected
        if step.node in consequences or complaint in seen:
            continue
        seen.add(complaint)
        failure = Failure(analysis, step, search if len(seen) <= _MOST_EXPLAINED else None, lead)
        consequences.update(*(fix.clears for fix in failure.fixes))
        yield failure


def _lead(point: Point, is_hopeless: bool) -> str:
    sizes = ", ".join(f"{symbol.name}={size}" for symbol, size in point.items())
    if is_hopeless:
        return f"no {listed([symbol.name for symbol in point])} can work: at {sizes}, "
    return f"at {sizes}, "

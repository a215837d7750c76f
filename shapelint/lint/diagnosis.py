"""Finding the errors of a model, one per cause, those that dynamic sizes hide included."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from shapelint.graph import Node
from shapelint.inference import Analysis, Step
from shapelint.inference.analyze import propagate
from shapelint.sizes.promises import Verdict, judge, promises_of, showcase
from shapelint.sizes.solution import Point, Solution
from shapelint.symbolic import Source, Symbol, symbols_of

from .failure import Failure
from .fixes.fix import Fix
from .fixes.search import Search, changed
from .phrases import listed
from .suspects import find_suspects

_MOST_EXPLAINED = 20


def all_failures(
    analysis: Analysis, solution: Solution, verdict: Verdict, dims: Mapping[str, Sequence[int]]
) -> list[Failure]:
    """The errors at every size, and then those at each size that the verdict says to try."""
    certain = {step.node for step in analysis.failures}

    def holds_at_every_size(fix: Fix) -> bool:
        if fix.inputs is not None:
            return True
        result = propagate(analysis.graph, changed(analysis.scenario, fix))
        after = Solution(result)
        has_new_error = any(step.node not in certain for step in result.failures)
        return not has_new_error and not judge(after, promises_of(after, dims)).failing

    # An error between two expressions is far easier to follow between two numbers.
    if symbols := _symbols_at_fault(analysis):
        point = showcase(solution, symbols, promises_of(solution, dims))
        witness = propagate(analysis.graph, analysis.scenario.at(point))
        if witness.failures and witness.failures[0].node is analysis.failures[0].node:
            return list(_root_failures(witness, holds_at_every_size, _lead(point, symbols)))
    found = list(_root_failures(analysis, lambda _: True, ""))
    failed = set(certain)
    for point in verdict.trials:
        witness = propagate(analysis.graph, analysis.scenario.at(point))
        if any(step.node not in failed for step in witness.failures):
            failures = _root_failures(witness, holds_at_every_size, _lead(point, verdict.hopeless))
            found += [failure for failure in failures if failure.step.node not in failed]
            failed.update(step.node for step in witness.failures)
    return found


def _symbols_at_fault(analysis: Analysis) -> frozenset[Symbol]:
    """The input symbols in the sizes that the first error compares, if either is a formula."""
    violations = [step.violations[0] for step in analysis.failures[:1]]
    sizes = [n for each in violations for n in (each.actual, each.expected) if n is not None]
    if not any("//" in str(size) for size in sizes):
        return frozenset()
    return frozenset(s for size in sizes for s in symbols_of(size) if s.source is Source.INPUT)


def _root_failures(
    analysis: Analysis, holds_elsewhere: Callable[[Fix], bool], lead: str
) -> Iterator[Failure]:
    """The failures that are not consequences of an earlier one's cause. `lead` opens each."""
    search = Search(analysis, holds_elsewhere)
    alike: dict[object, list[Step]] = {}
    for step in analysis.failures:
        alike.setdefault(_complaint(step), []).append(step)
    consequences: set[Node] = set()
    for number, (step, *twins) in enumerate(alike.values()):
        if step.node in consequences:
            continue
        suspects = find_suspects(analysis, step) if number < _MOST_EXPLAINED else []
        fixes = search.fixes_for(step, twins, suspects) if number < _MOST_EXPLAINED else []
        cleared = frozenset[Node]().union(*(fix.clears for fix in fixes))
        consequences |= cleared
        # Since the consequences go unreported, a fix has to take all of them away.
        yield Failure(
            analysis, step, suspects, [fix for fix in fixes if fix.clears == cleared], lead
        )


def _complaint(step: Step) -> object:
    """Layers that read one tensor and find the same thing wrong with it share a cause."""
    fault, _, actual, expected, places = step.violations[0]
    if len(places) != 1 or actual is None:
        return step
    return step.node.inputs[places[0].input], fault, actual, expected


def _lead(point: Point, hopeless: frozenset[Symbol]) -> str:
    sizes = ", ".join(f"{symbol.name}={size}" for symbol, size in point.items())
    names = [symbol.name for symbol in point if symbol in hopeless]
    return f"no {listed(names)} can work: at {sizes}, " if names else f"at {sizes}, "

"""Finding the errors of a model, one per cause, those that dynamic sizes hide included."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain

from shapelint.graph import Node
from shapelint.inference import Analysis, Fault, Step
from shapelint.inference.analyze import propagate
from shapelint.inference.provenance import ancestry, upstream
from shapelint.sizes.promises import Verdict, judge, promises_of, showcase
from shapelint.sizes.solution import Point, Solution
from shapelint.symbolic import Source, Symbol, symbols_of

from .clues import clues_to
from .failure import Failure
from .fixes.fix import Fix
from .fixes.repeated_layers import layer_of
from .fixes.search import Search, changed
from .phrases import listed
from .suspects import find_suspects, sides_of

_MOST_EXPLAINED = 20
_NEAREST_CLUES = 2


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
        has_new_error |= bool(result.broken_guard and not analysis.broken_guard)
        return not has_new_error and not judge(after, promises_of(after, dims)).failing

    shown, check, lead = analysis, _anywhere, ""
    # An error between two expressions is far easier to follow between two numbers.
    if symbols := _symbols_at_fault(analysis):
        point = showcase(solution, symbols, promises_of(solution, dims))
        witness = propagate(analysis.graph, analysis.scenario.at(point))
        if [step.node for step in witness.failures] == [step.node for step in analysis.failures]:
            shown, check = witness, holds_at_every_size
            lead = _lead(point, dict.fromkeys(symbols, 0) if len(certain) == 1 else {})
    found = list(_root_failures(shown, check, lead))
    failed = set(certain)
    for points in verdict.trials:
        for point in points:
            witness = propagate(analysis.graph, analysis.scenario.at(point))
            broken = {step.node for step in witness.failures}
            if broken - failed:
                lead = _lead(point, verdict.hopeless)
                failures = _root_failures(witness, holds_at_every_size, lead)
                found += [failure for failure in failures if failure.step.node not in failed]
                failed |= broken
            if broken - certain:
                break
    return found


def _anywhere(fix: Fix) -> bool:
    """An analysis with its sizes still symbolic has no other sizes to try a fix at."""
    return True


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
    consequences: set[Node] = set()
    earlier: list[Failure] = []
    for number, (step, *twins) in enumerate(_alike(analysis.failures)):
        if step.node in consequences:
            continue
        if number >= _MOST_EXPLAINED:
            yield Failure(analysis, step, None, [], lead)
            continue
        if analysis.graph.sources and any(_has_same_cause(analysis, e, step) for e in earlier):
            yield Failure(analysis, step, None, [], lead, is_echo=True)
            continue
        suspects = find_suspects(analysis, step)
        fixes = search.fixes_for(step, twins, suspects)
        is_input_suspect = bool(lead) or not analysis.scenario.is_at_own_size
        cleared = {
            node
            for fix in fixes
            for node in fix.clears
            if fix.edits or is_input_suspect or not _has_own_number(analysis.step_of[node])
        }
        consequences |= cleared
        # Since the consequences go unreported, a fix has to take all of them away.
        complete = [each for each in fixes if each.clears >= cleared]
        earlier.append(Failure(analysis, step, suspects, complete, lead))
        yield earlier[-1]


def _has_same_cause(analysis: Analysis, first: Failure, later: Step) -> bool:
    """In source, where one line can set many sizes, and a run stops at its first error."""
    follows = first.step in upstream(analysis, later.node.inputs)
    if follows and not any(fix.changes for fix in first.fixes):
        return True
    behind = ancestry(analysis, chain.from_iterable(sides_of(analysis, later)))
    if not behind.keys().isdisjoint(first.step.node.inputs[:1]):
        return True  # its size comes with the tensor that failed first, whatever mends that layer
    sizes = ({*each.violations[0][2:4]} - {None, 0, 1} for each in (first.step, later))
    is_alike = first.violation.fault is later.violations[0].fault and set.intersection(*sizes)
    if follows and not is_alike and first.step.node.origin.call != later.node.origin.call:
        return False
    own, other = (_nearest_lines(analysis, each) for each in (first.step, later))
    return not own.isdisjoint(other)


def _nearest_lines(analysis: Analysis, step: Step) -> set[object]:
    clues = clues_to(analysis, step, [], has_cure=True)[:_NEAREST_CLUES]
    return {each.span[:2] for each in clues}


def _alike(failures: list[Step]) -> list[list[Step]]:
    """Group the steps that find the same fault in one tensor, or are calls of one layer."""
    groups: list[list[Step]] = []
    group_of: dict[object, list[Step]] = {}
    for step in failures:
        fault, _, actual, expected, places, _ = step.violations[0]
        subjects = [layer_of(step.node)]
        if len(places) == 1 and actual is not None:
            subjects.append(step.node.inputs[places[0].input])
        keys = [(subject, fault, actual, expected) for subject in subjects]
        group = next((group_of[key] for key in keys if key in group_of), None)
        if group is None:
            groups.append(group := [])
        group.append(step)
        group_of.update(dict.fromkeys(keys, group))
    return groups


def _has_own_number(step: Step) -> bool:
    """Such an error may be a slip of its own, although some input size would cure it too."""
    return step.violations[0].fault in (Fault.MATMUL, Fault.RESHAPE, Fault.EXPECTATION)


def _lead(point: Point, hopeless: Mapping[Symbol, int]) -> str:
    sizes = ", ".join(f"{symbol.name}={size}" for symbol, size in point.items())
    if not hopeless:
        return f"at {sizes}, "
    names, most = [symbol.name for symbol in point if symbol in hopeless], max(hopeless.values())
    return f"no {listed(names)}{f' above {most}' if most else ''} can work: at {sizes}, "

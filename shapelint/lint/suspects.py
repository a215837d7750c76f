"""The upstream layers that could be to blame for a violation."""

from __future__ import annotations

from typing import NamedTuple

from shapelint.inference import Analysis, Fault, Step, Violation
from shapelint.inference.facts import Reshapes, Slides
from shapelint.inference.provenance import Axis, ancestry, axes_at, upstream


class Suspect(NamedTuple):
    step: Step
    axes: tuple[int, ...]  # of its output, which lead to the violation
    pull: int  # 1 if a larger size from it could help, -1 if a smaller, 0 if we cannot tell
    is_shared: bool = False  # it lies before the fork, on the way to both sides of a join

    def gap(self, violation: Violation) -> tuple[int, int] | None:
        """The size on its side of the violation, and the size that is wanted there."""
        actual, expected = violation.actual, violation.expected
        if self.is_shared or not isinstance(actual, int) or not isinstance(expected, int):
            return None
        return (actual, expected) if (self.pull > 0) == (expected > actual) else (expected, actual)


def offending_axes(step: Step) -> list[list[Axis]]:
    """The axes at fault, in one list for each input that has some."""
    first = step.violations[0]
    alike = [violation for violation in step.violations if violation.fault is first.fault]
    sides: dict[str, list[Axis]] = {}
    for axis in axes_at(step, (place for violation in alike for place in violation.places)):
        sides.setdefault(axis.tensor, []).append(axis)
    if first.fault is Fault.EXPECTATION:
        passed_on = step.doubted.shape if step.doubted else None
        pairs = enumerate(zip(step.shape or (), passed_on or (), strict=False))
        return [[Axis(step.node.outputs[0], axis) for axis, (a, b) in pairs if a != b]]
    return list(sides.values())


def sides_of(analysis: Analysis, step: Step) -> list[list[Axis]]:
    """The axes at fault in each input, or all of them where the shape rule names none."""
    named = {side[0].tensor: side for side in offending_axes(step) if side}
    return [named.get(name) or all_axes(analysis, name) for name in step.node.inputs if name]


def all_axes(analysis: Analysis, tensor: str) -> list[Axis]:
    return [Axis(tensor, at) for at in range(len(analysis.tensor(tensor).shape or ()) or 1)]


def find_suspects(analysis: Analysis, step: Step) -> list[Suspect]:
    """Every step that shapes the axes at fault, in running order."""
    sides = [ancestry(analysis, axes) for axes in offending_axes(step)]
    shared = sides[0].keys() & sides[1].keys() if len(sides) > 1 else set()
    pull = _pull(step.violations[0])
    suspects = [
        Suspect(source, tuple(sorted(axes)), -pull if index else pull)
        for index, side in enumerate(sides)
        for tensor, axes in side.items()
        if tensor not in shared and (source := analysis.producer(tensor))
    ]
    suspects += [
        Suspect(source, tuple(sorted(sides[0][tensor])), 0, is_shared=True)
        for tensor in shared
        if (source := analysis.producer(tensor))
    ]
    return sorted(suspects, key=lambda suspect: analysis.position[suspect.step])


def shortcut_of(analysis: Analysis, step: Step) -> set[Step]:
    """Where branches meet at `step`: the one with the fewest windows, from the fork on."""
    if not step.violations or step.violations[0].fault is not Fault.MERGE:
        return set()
    sides = [set(upstream(analysis, [axes[0].tensor])) for axes in offending_axes(step) if axes]
    counts = [sum(isinstance(each.fact, Slides) for each in side) for side in sides]
    if len(sides) < 2 or counts.count(min(counts)) > 1:
        return set()
    return sides.pop(counts.index(min(counts))).difference(*sides)


def _pull(violation: Violation) -> int:
    actual, expected = violation.actual, violation.expected
    if not isinstance(actual, int) or not isinstance(expected, int):
        return 0
    return (expected > actual) - (expected < actual)


def is_misaligned(step: Step, suspects: list[Suspect]) -> bool:
    """Whether the wrong axes meet, so that making their sizes agree would only hide the mistake."""
    violation = step.violations[0]
    if violation.fault is Fault.MERGE and len(violation.places) == 2:
        # A vector of channels meets the last axis of a map.
        short, long = sorted((step.input_shape(p.input) or () for p in violation.places), key=len)
        return len(short) <= 2 < len(long) and short[-1:] == long[1:2]
    # The batch is among the features.
    return violation.fault is Fault.MATMUL and any(
        isinstance(each.step.fact, Reshapes)
        and (each.step.input_shape() or (1,))[0] != 1
        and (each.step.shape or (0, 0))[:-1] in ((), (1,))
        for each in suspects
    )

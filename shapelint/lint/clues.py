"""The lines of source that may be to blame for an error, the likeliest first."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from shapelint.graph import Clue, Sources
from shapelint.inference import Analysis, Shape, Step, write_shape
from shapelint.inference.facts import Slides
from shapelint.inference.provenance import OF_FORMULAS, Axis, ancestry, sources_of
from shapelint.source import Span
from shapelint.symbolic import Size

from .suspects import all_axes, sides_of

_MOST_TENSORS, _MOST_LINES, _MOST_NUMBERS, _FIRST_HOLDERS = 400, 8, 3, 2
_RESIZES = re.compile("(?i)upsampl|interpolate|resize|pool")
_INPUT_SIZES = ("in_features", "in_channels")
_OUTPUT_SIZES = ("out_features", "out_channels")
_WINDOW = ("kernel", "stride", "padding", "dilation", "output_padding")
# What sets a clue back, against one more layer that changes the size in between.
_PER_LINE, _PER_NUMBER, _IDLE, _SHARED, _FARTHEST_SOURCE = 0.7, 0.5, 1.0, 4.0, 1.0
_MOVED = 0.25

_Ranked = tuple[float, Clue]


def clues_to(analysis: Analysis, step: Step, blamed: Sequence[Step], has_cure: bool) -> list[Clue]:
    """Where a setting is known to cure the error, a missing step is less likely."""
    if (sources := analysis.graph.sources) is None:
        return []
    own = sources.behind(step.node.origin, _INPUT_SIZES)
    ranked = [*_in_turn(0, own), *_side_by_side(0, sources.weights(step.node.origin))]
    for at, each in enumerate(blamed):
        ranked += _in_turn(
            at / 2 + _PER_NUMBER, sources.behind(each.node.origin, _OUTPUT_SIZES + _WINDOW)
        )
    sides = sides_of(analysis, step)
    if not step.node.outputs:  # a test, which may have read the sizes earlier
        named = (
            name for name in sources.mentioned(step.node.origin) if name not in step.node.inputs
        )
        sides += (all_axes(analysis, name) for name in named)
    if first := sources.built_on(step.node.origin):
        sides.append(all_axes(analysis, first)[-1:])
    ancestors = [ancestry(analysis, side).keys() for side in sides if len(sides) > 1]
    shared = {
        t for at, one in enumerate(ancestors) for other in ancestors[:at] for t in one & other
    }
    for side in sides:
        ranked += _Walk(analysis, sources, shared, 1.6 if has_cure else 0.1).clues(side)
    return [clue for _, clue in sorted(ranked, key=lambda each: each[0])]


def _slides_along(step: Step, axes: list[int]) -> bool:
    return isinstance(step.fact, Slides) and not {*step.fact.axes}.isdisjoint(axes)


def _passing(shape: Shape | None, span: Span) -> Clue:
    return Clue(span, f"{write_shape(shape)} passes here")


def _in_turn(rank: float, clues: Sequence[Clue]) -> Iterator[_Ranked]:
    return ((rank + at * _PER_NUMBER, each) for at, each in enumerate(clues))


def _side_by_side(rank: float, groups: Sequence[Sequence[Clue]]) -> Iterator[_Ranked]:
    for at, clues in enumerate(groups):
        yield from _in_turn(rank + at * _PER_LINE, clues)


class _Walk:
    """Upstream from one input of the failing step."""

    def __init__(
        self, analysis: Analysis, sources: Sources, shared: set[str], first_line: float
    ) -> None:
        self._first_line = first_line  # the rank of the nearest line that the tensor only passes
        self._analysis, self._sources, self._shared = analysis, sources, shared
        self._lines: dict[object, int] = {}

    def clues(self, side: list[Axis]) -> Iterator[_Ranked]:
        pending = deque([(side[0].tensor, [each.position for each in side], 0.0)])
        seen: set[str] = set()
        while pending and len(seen) < _MOST_TENSORS:
            tensor, axes, changes = pending.popleft()
            if tensor in seen:
                continue
            seen.add(tensor)
            step, handicap = self._analysis.producer(tensor), _SHARED * (tensor in self._shared)
            above: dict[str, list[int]] = {}
            for source in (s for at in axes for s in sources_of(self._analysis, tensor, at)):
                above.setdefault(source.tensor, []).append(source.position)
            found: Iterable[_Ranked] = ()
            if step is None or (
                not above and step.node.op in OF_FORMULAS and not step.node.origin.definition
            ):
                # The size of the data may be wrong for both sides of a join.
                yield from self._of_source(
                    tensor, axes, min(changes, _FARTHEST_SOURCE) + handicap / 4
                )
                found = () if step is None else self._of_step(step, axes, changes)
                if sample := self._sources.sample(tensor):
                    old, new = (len(all_axes(self._analysis, each)) for each in (sample, tensor))
                    above[sample] = [at + old - new for at in axes if at + old >= new]
            elif self._is_changed(step, tensor, axes, above):
                found = self._of_step(step, axes, changes)
                above = above or self._all_that_enters(step)
                changes += self._weight(step, tensor, axes, above)
            else:
                found = self._of_idle(step, axes, changes + _IDLE)
            for rank, clue in (*found, *self._on_the_way(tensor, step)):
                yield rank + handicap, clue
            pending += ((name, positions, changes) for name, positions in above.items())

    def _is_changed(
        self, step: Step, tensor: str, axes: list[int], above: dict[str, list[int]]
    ) -> bool:
        def sizes(name: str, positions: list[int]) -> object:
            shape = self._analysis.tensor(name).shape or ()
            return len(shape), [(at, shape[at]) for at in positions if at < len(shape)]

        weights = self._analysis.graph.constants if step.node.origin.definition else ()
        own = sizes(tensor, axes)
        return all(name in weights or sizes(name, at) != own for name, at in above.items())

    def _all_that_enters(self, step: Step) -> dict[str, list[int]]:
        """Where it is not known which axes a step computes with."""
        rank = len(step.input_shape() or ())
        return {step.node.inputs[0]: [*range(1, rank)]} if rank and step.fact is None else {}

    def _weight(
        self, step: Step, tensor: str, axes: list[int], above: dict[str, list[int]]
    ) -> float:
        """A step that only moves the sizes, or that is no line of its own, is hardly a step."""

        def sizes(name: str, positions: list[int]) -> list[Size]:
            shape = self._analysis.tensor(name).shape or ()
            return [shape[at] for at in positions if at < len(shape)]

        is_moved = any(sizes(*each) == sizes(tensor, axes) for each in above.items())
        origin = step.node.origin
        return _MOVED if is_moved or (origin.inside and not origin.definition) else 1

    def _of_idle(self, step: Step, axes: list[int], rank: float) -> Iterator[_Ranked]:
        """A layer that keeps the size, though it may be meant to change it."""
        origin = step.node.origin
        if _slides_along(step, axes) and (span := origin.settings.get("stride")):
            yield rank, Clue(span, f"{step.name} keeps the size, at this stride")
        elif _RESIZES.search(step.node.type) and {0, 1}.isdisjoint(axes) and origin.call:
            yield (
                rank - _IDLE,
                Clue(origin.definition or origin.call, f"{step.name} keeps the size"),
            )

    def _of_step(self, step: Step, axes: list[int], rank: float) -> Iterator[_Ranked]:
        origin = step.node.origin
        numbers = self._sources.behind(
            origin, _WINDOW if _slides_along(step, axes) else _OUTPUT_SIZES
        )
        span = origin.definition or origin.call
        own = [Clue(span, f"{step.name} gives {write_shape(step.shape)}")] if span else []
        yield from _in_turn(rank, [*own, *numbers])
        yield from _side_by_side(rank, self._sources.weights(origin))

    def _of_source(self, tensor: str, axes: list[int], rank: float) -> Iterator[_Ranked]:
        yield from self._made(tensor, rank)
        shape = self._analysis.tensor(tensor).shape or ()
        # Data is most often left unprepared where it is first held.
        held = self._sources.holders(tensor)[: -_FIRST_HOLDERS - 1 : -1]
        yield from _in_turn(rank + _IDLE, [_passing(shape, span) for span in held])
        is_data = tensor not in self._analysis.graph.constants
        sizes = [shape[at] for at in axes if at < len(shape) and is_data]
        for size in (each for each in dict.fromkeys(sizes) if isinstance(each, int) and each > 3):
            takers = self._sources.takers(size, f"the input's {size} may come from here")
            for at, clues in enumerate(takers):
                yield from ((rank + at, each) for each in clues[:_MOST_NUMBERS])

    def _made(self, tensor: str, rank: float) -> Iterator[_Ranked]:
        label = f"this makes {write_shape(self._analysis.tensor(tensor).shape)}"
        return _side_by_side(rank, self._sources.makers(tensor, label))

    def _on_the_way(self, tensor: str, step: Step | None) -> Iterator[_Ranked]:
        """A step that is missing belongs on one of the lines that the tensor passes."""
        shape = self._analysis.tensor(tensor).shape
        spans = [*self._sources.holders(tensor), step.node.origin.call if step else None]
        for span in filter(None, spans):
            count = self._lines.setdefault((span.file, span.cell, span.line), len(self._lines))
            if count < _MOST_LINES:
                yield self._first_line + count * _PER_LINE, _passing(shape, span)

"""What the picture shows: a box for each input and layer, and the tensors between them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shapelint.inference import Analysis, Step, write_shape
from shapelint.inference.facts import Joins, PoolsAll, Projects, Slides
from shapelint.lint.finding import Finding, Severity
from shapelint.lint.phrases import write_window
from shapelint.lint.titles import wording

from ..layers import Layer, findings_by_node
from ..outline import rows_of
from ..style import gravest_first


class Box(NamedTuple):
    name: str
    type: str
    shapes: str
    sources: list[int]  # earlier boxes
    findings: list[Finding]
    nodes: list[str]  # the names by which findings know what it stands for
    layers: Sequence[Layer] = ()  # none for an input, and several for a folded module

    @property
    def layer(self) -> Layer | None:
        return self.layers[0] if len(self.layers) == 1 else None

    @property
    def severity(self) -> Severity | None:
        return min(self.findings, key=gravest_first).severity if self.findings else None

    @property
    def window(self) -> str:
        return write_window(self.layer.slides.window) if self.layer and self.layer.slides else ""

    @property
    def family(self) -> str:
        """Which colour it gets."""
        if self.layer is None:
            return "module" if self.layers else "input"
        fact = self.layer.slides or self.layer.step.fact
        if isinstance(fact, Slides):
            return "pool" if fact.window.is_pool else "conv"
        if isinstance(fact, PoolsAll | Projects):
            return "pool" if isinstance(fact, PoolsAll) else "dense"
        return "join" if isinstance(fact, Joins) and len(self.sources) > 1 else "other"


def boxes_of(
    analysis: Analysis, layers: list[Layer], findings: Sequence[Finding], depth: int | None
) -> list[Box]:
    """In running order, without shape arithmetic that no finding points at."""
    at, worded = findings_by_node(findings), wording(analysis)
    causes = {name for finding in findings for name in finding.causes}
    shown = [each for each in layers if not each.is_plumbing or each.step.name in causes]
    boxes = [
        Box(worded(name), "input", worded(write_shape(shape)), [], at.get(name, []), [name])
        for name, shape in analysis.inputs.items()
    ]
    box_of: dict[Step, int] = {}
    for row in (each for each in rows_of(shown, findings, depth) if not each.is_heading):
        box_of |= {each.step: len(boxes) for each in row.layers}
        name, contents, shapes = map(worded, (row.name, row.contents, row.layers[-1].shapes))
        nodes = [each.step.name for each in row.layers]
        boxes.append(Box(name, contents, shapes, [], row.findings, nodes, row.layers))
    origins = {name: [index] for index, name in enumerate(analysis.inputs)}
    for step in analysis.steps:
        sources = list({box: None for name in _read(step) for box in origins.get(name, ())})
        if (index := box_of.get(step)) is not None:
            own = boxes[index].sources
            own += [each for each in sources if each != index and each not in own]
            sources = [index]
        elif not step.node.part_of:  # whereas a hidden piece passes its sources on to its layer
            sources = []
        origins.update(dict.fromkeys(filter(None, step.node.outputs), sources))
    return boxes


def _read(step: Step) -> Iterator[str]:
    yield from step.node.inputs + step.node.captures
    yield from (name for body in step.node.subgraphs() for name in body.outputs)


def trail(boxes: list[Box], index_of: dict[str, int], finding: Finding) -> list[int]:
    """The boxes on any way from a finding's causes to its own."""
    end = index_of[finding.node]
    starts = {index_of[name] for name in finding.causes if name in index_of}
    if not starts:
        starts = {index_of[row.node] for row in finding.trail if row.node in index_of}
    downstream = set(starts)
    for index in range(min(starts, default=end), end):
        if not downstream.isdisjoint(boxes[index].sources):
            downstream.add(index)
    lit, pending = {end, *starts}, [end]
    while pending:
        found = downstream.intersection(boxes[pending.pop()].sources)
        downstream -= found
        lit |= found
        pending += found
    return sorted(lit)

"""What the picture shows: a box for each input and layer, and the tensors between them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shapelint.inference import Analysis, Step, write_shape
from shapelint.inference.facts import Joins, PoolsAll, Projects, Slides
from shapelint.lint.finding import Finding, Severity
from shapelint.lint.phrases import write_window

from ..layers import Layer, findings_by_node
from ..style import gravest_first


class Box(NamedTuple):
    name: str
    type: str
    shapes: str
    sources: list[int]  # earlier boxes
    findings: list[Finding]
    layer: Layer | None = None  # None for an input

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
            return "input"
        fact = self.layer.slides or self.layer.step.fact
        if isinstance(fact, Slides):
            return "pool" if fact.window.is_pool else "conv"
        if isinstance(fact, PoolsAll | Projects):
            return "pool" if isinstance(fact, PoolsAll) else "dense"
        return "join" if isinstance(fact, Joins) and len(self.sources) > 1 else "other"


def boxes_of(analysis: Analysis, layers: list[Layer], findings: Sequence[Finding]) -> list[Box]:
    """In running order, without shape arithmetic that no finding points at."""
    at = findings_by_node(findings)
    causes = {name for finding in findings for name in finding.causes}
    shown = {e.step: e for e in layers if not e.is_plumbing or e.step.name in causes}
    boxes = [
        Box(name, "input", write_shape(shape), [], at.get(name, []))
        for name, shape in analysis.inputs.items()
    ]
    origins = {name: [index] for index, name in enumerate(analysis.inputs)}
    for step in analysis.steps:
        sources = list({box: None for name in _read(step) for box in origins.get(name, ())})
        if layer := shown.get(step):
            boxes.append(
                Box(step.name, step.node.type, layer.shapes, sources, layer.findings, layer)
            )
            sources = [len(boxes) - 1]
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

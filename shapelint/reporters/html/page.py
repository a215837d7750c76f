"""The page: the picture, the data that its script shows, and its own style and script."""

from __future__ import annotations

import json
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template

from shapelint.inference import Analysis, write_shape
from shapelint.lint.finding import Finding
from shapelint.lint.strip import sketch_of, typical_point
from shapelint.lint.titles import wording
from shapelint.loaders.detection import is_source
from shapelint.sizes.solution import Point, Solution
from shapelint.source import SourceFile

from ..excerpts import line_at
from ..layers import Layer, count_in, layers_of, write_parameters
from ..style import gravest_first, plural, printable, tally
from . import svg
from .boxes import Box, boxes_of, trail

# How every page starts, by which one is told from a file that must not be overwritten.
OPENING = "<!doctype html><!-- shapelint report -->"
_MOST_LISTED, _LONGEST_CODE = 2000, 200


def render(path: str, analysis: Analysis, findings: Sequence[Finding], depth: int | None) -> str:
    """All ASCII, so that no name depends on an encoding."""
    layers = layers_of(analysis, findings)
    boxes = boxes_of(analysis, layers, findings, depth)
    index_of = {name: index for index, box in enumerate(boxes) for name in box.nodes}
    worded, checked = wording(analysis), SourceFile(path)
    point = typical_point(Solution(analysis))
    ordered = sorted(findings, key=gravest_first)
    data = {
        "boxes": [_box(box, analysis, point, worded, checked) for box in boxes],
        "findings": [_finding(each, boxes, index_of) for each in ordered],
    }
    style, script = _asset("page.css"), _asset("padding.js") + _asset("page.js")
    count = plural(sum(len(box.layers) for box in boxes), "layer")
    page = Template(_asset("page.html")).substitute(
        title=escape(printable(Path(path).name)),
        summary=f"{count}, {write_parameters(layers)}",
        tally=_chips(findings),
        graph=svg.render(boxes),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
        style=style,
        script=script,
    )
    return f"{OPENING}\n{page}".encode("ascii", "xmlcharrefreplace").decode()


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("ascii")


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _chips(findings: Sequence[Finding]) -> str:
    chips = tally(findings).items() or [("clean", "no findings")]
    return "".join(f'<span class="chip {kind}">{text}</span>' for kind, text in chips)


def _box(
    box: Box, analysis: Analysis, point: Point, worded: Callable[[str], str], checked: SourceFile
) -> dict[str, object]:
    inside = [] if box.layer else [_inner(each) for each in box.layers[:_MOST_LISTED]]
    sketch = sketch_of(analysis, box.layer.step, point) if box.layer else None
    return {
        "name": printable(box.name),
        "type": printable(box.type),
        "facts": [(label, printable(worded(text))) for label, text in _facts(box) if text],
        "code": printable(_code(box, checked)),
        "inside": [[printable(worded(cell)) for cell in row] for row in inside],
        "strips": [each._asdict() for each in sketch.strips] if sketch else [],
        "example": sketch.example if sketch else "",
    }


def _inner(layer: Layer) -> tuple[str, str, str]:
    return layer.step.name, layer.shapes, layer.place


def _code(box: Box, checked: SourceFile) -> str:
    span = box.layer.step.node.origin.call if box.layer else None
    text = line_at(span, checked) if span and is_source(span.file) else None
    return (text or "").strip()[:_LONGEST_CODE]


def _facts(box: Box) -> Iterator[tuple[str, str]]:
    layer = box.layer
    if layer is None:
        yield "output" if box.layers else "shape", box.shapes
        yield "parameters", count_in(box.layers)
        return
    step, origin = layer.step, layer.step.node.origin
    yield "input", ", ".join(write_shape(each.shape) for each in step.inputs if each)
    yield "output", box.shapes
    yield "window", box.window
    yield "pads", layer.pads
    yield "parameters", count_in([layer])
    yield "receptive field", layer.field_size
    yield "total stride", layer.total_stride
    yield "module", origin.module
    yield "line", layer.place or str(origin.line or "")


def _finding(finding: Finding, boxes: list[Box], index_of: dict[str, int]) -> dict[str, object]:
    is_placed = finding.node in index_of
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "box": index_of.get(finding.node),
        "message": printable(finding.message),
        "advice": printable(finding.advice),
        "fixes": list(map(printable, finding.fixes)),
        "rows": [list(map(printable, row)) for row in finding.trail],
        "causes": [index_of[name] for name in finding.causes if name in index_of],
        "trail": trail(boxes, index_of, finding) if is_placed else [],
    }

"""The page: the picture, the data that its script shows, and its own style and script."""

from __future__ import annotations

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template

from shapelint.inference import Analysis, write_shape
from shapelint.lint.finding import Finding
from shapelint.lint.strip import sketch_of, typical_point
from shapelint.sizes.solution import Point, Solution

from ..layers import layers_of, write_count, write_parameters
from ..style import gravest_first, plural, printable, tally
from . import svg
from .boxes import Box, boxes_of, trail

# How every page starts, by which one is told from a file that must not be overwritten.
OPENING = "<!doctype html><!-- shapelint report -->"


def render(path: str, analysis: Analysis, findings: Sequence[Finding]) -> str:
    """All ASCII, so that no name depends on an encoding."""
    layers = layers_of(analysis, findings)
    boxes = boxes_of(analysis, layers, findings)
    index_of = {box.name: index for index, box in enumerate(boxes)}
    point = typical_point(Solution(analysis))
    ordered = sorted(findings, key=gravest_first)
    data = {
        "boxes": [_box(box, analysis, point) for box in boxes],
        "findings": [_finding(each, boxes, index_of) for each in ordered],
    }
    style, script = _asset("page.css"), _asset("padding.js") + _asset("page.js")
    count = plural(len(boxes) - len(analysis.inputs), "layer")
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


def _box(box: Box, analysis: Analysis, point: Point) -> dict[str, object]:
    sketch = sketch_of(analysis, box.layer.step, point) if box.layer else None
    return {
        "name": printable(box.name),
        "type": printable(box.type),
        "facts": [(label, printable(text)) for label, text in _facts(box) if text],
        "strips": [each._asdict() for each in sketch.strips] if sketch else [],
        "example": sketch.example if sketch else "",
    }


def _facts(box: Box) -> Iterator[tuple[str, str]]:
    layer = box.layer
    if layer is None:
        yield "shape", box.shapes
        return
    step, origin = layer.step, layer.step.node.origin
    yield "input", ", ".join(write_shape(each.shape) for each in step.inputs if each)
    yield "output", box.shapes
    yield "window", box.window
    yield "pads", layer.pads
    yield "parameters", write_count(layer.parameters) if layer.parameters != 0 else ""
    yield "receptive field", layer.field_size
    yield "total stride", layer.total_stride
    yield "line", str(origin.line or "")
    yield "source", ", ".join(filter(None, [origin.module, origin.source]))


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

"""Every layer's shape as a table."""

from __future__ import annotations

from shapelint.inference import Analysis, write_shape, write_size

from .shapes_json import visible_steps
from .style import Ink, columns


def render(analysis: Analysis, ink: Ink) -> str:
    rows = [("layer", "type", "output", "padding")]
    rows += [(name, "input", write_shape(shape), "") for name, shape in analysis.inputs.items()]
    for step, slides in visible_steps(analysis):
        shapes = ", ".join(write_shape(tensor.shape) for tensor in step.outputs)
        placements = slides.placements if slides else ()
        pads = " ".join(f"({write_size(p.before)}, {write_size(p.after)})" for p in placements)
        rows.append((step.name, step.node.type, shapes, pads))
    header, *body = columns(rows)
    return "\n".join([ink(header, "bold"), *body])

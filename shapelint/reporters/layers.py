"""A model as the layers that its author knows, for the summary table and the picture."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from shapelint.inference import Analysis, Basis, Step, write_shape, write_size
from shapelint.inference.facts import Slides
from shapelint.lint.finding import Finding
from shapelint.lint.phrases import write_pads
from shapelint.loaders.detection import is_source
from shapelint.symbolic import Size, is_known

from .parameters import parameter_counts
from .receptive import Field, receptive_fields
from .shapes_json import visible_steps
from .style import write_lines

_LONGEST_PADS = 32


class Layer(NamedTuple):
    step: Step
    slides: Slides | None
    parameters: Size
    field: Field | None
    findings: list[Finding]

    @property
    def is_plumbing(self) -> bool:
        """Whether it only computes shapes or prepares weights, and nothing is wrong with it."""
        outputs = self.step.outputs
        is_static = bool(outputs) and all(each.basis is not Basis.DATA for each in outputs)
        return is_static and not self.findings and not self.step.violations

    @property
    def shapes(self) -> str:
        return ", ".join(write_shape(tensor.shape) for tensor in self.step.outputs)

    @property
    def pads(self) -> str:
        if self.slides is None:
            return ""
        pads = [(each.before, each.after) for each in self.slides.placements]
        if not all(is_known(amount) for pair in pads for amount in pair):
            return "?"
        text = write_pads(pads)
        is_fixed = all(isinstance(amount, int) for pair in pads for amount in pair)
        return text if is_fixed or len(text) <= _LONGEST_PADS else "by size"

    @property
    def place(self) -> str:
        """The line of source that calls it."""
        origin = self.step.node.origin
        is_code = origin.call and is_source(origin.call.file)
        return write_lines([origin.call]) if origin.call and is_code else origin.source

    @property
    def field_size(self) -> str:
        if self.field is None:
            return ""
        return _per_axis(Fraction(ceil(size)) for size in self.field.size) or "all"

    @property
    def total_stride(self) -> str:
        return _per_axis(self.field.stride) if self.field else ""


def layers_of(analysis: Analysis, findings: Iterable[Finding]) -> list[Layer]:
    fields, at = receptive_fields(analysis), findings_by_node(findings)
    counts: dict[str, Size] = {}
    for step, count in parameter_counts(analysis).items():
        counts[step.name] = counts.get(step.name, 0) + count
    return [
        Layer(step, slides, counts.pop(step.name, 0), fields.get(step), at.get(step.name, []))
        for step, slides in visible_steps(analysis)
    ]


def findings_by_node(findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    at: dict[str, list[Finding]] = {}
    for finding in findings:
        at.setdefault(finding.node, []).append(finding)
    return at


def write_count(count: Size) -> str:
    return f"{count:,}" if isinstance(count, int) else write_size(count)


def count_in(layers: Sequence[Layer]) -> str:
    """Their parameters. Nothing for none."""
    counts = [each.parameters for each in layers if each.parameters != 0]
    if len(counts) > 1 and not all(isinstance(each, int) for each in counts):
        return "?"
    return write_count(sum(counts[1:], counts[0])) if counts else ""


def write_parameters(layers: Iterable[Layer]) -> str:
    """The total, as a lower bound where some layer's is unknown."""
    counts = [each.parameters for each in layers]
    known = sum(count for count in counts if isinstance(count, int))
    is_whole = all(isinstance(count, int) for count in counts)
    return f"{'' if is_whole else 'at least '}{known:,} parameter{'s' * (known != 1)}"


def _per_axis(values: Iterable[Fraction]) -> str:
    texts = [str(each) if 1 in each.as_integer_ratio() else f"{float(each):.3g}" for each in values]
    return texts[0] if len(set(texts)) == 1 else "×".join(texts)

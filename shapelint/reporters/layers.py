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
    is_on_data: bool

    @property
    def is_plumbing(self) -> bool:
        """Whether it only computes shapes or prepares weights, and nothing is wrong with it."""
        return not (self.is_on_data or self.findings or self.step.violations)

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
        """The line of source that calls it, or its own among the lines of that call."""
        origin = self.step.node.origin
        if not (call := origin.call) or not is_source(call.file):
            return origin.source
        made = origin.definition or call
        is_beside = (made.file, made.cell) == (call.file, call.cell)
        return write_lines(
            [made if is_beside and call.line <= made.line <= call.end_line else call]
        )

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
    on_data = _steps_on_data(analysis)
    return [
        Layer(
            step,
            slides,
            counts.pop(step.name, 0),
            fields.get(step),
            at.get(step.name, []),
            step in on_data,
        )
        for step, slides in visible_steps(analysis)
    ]


def _steps_on_data(analysis: Analysis) -> set[Step]:
    """A script's model may be fed from no input, and its loops count on inputs that feed none."""
    in_model: set[Step] = set()
    results: set[str] = set()
    for step in analysis.steps:
        made_at = step.node.origin.definition
        is_layer = step.node.inputs and made_at and is_source(made_at.file)
        is_size = all(each.basis is Basis.SHAPES for each in step.outputs)
        if is_layer or not (is_size or results.isdisjoint(step.node.inputs)):
            in_model.add(step)
            results.update(filter(None, step.node.outputs))

    def is_on_data(step: Step) -> bool:
        data = [each for each in step.outputs if each.basis is Basis.DATA]
        return not step.outputs or any(each.shape != () or not in_model for each in data)

    return in_model | set(filter(is_on_data, analysis.steps))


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

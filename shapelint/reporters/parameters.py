"""How many weights each step holds."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

from shapelint.graph import LAYER
from shapelint.graph import dtype as types
from shapelint.inference import Analysis, Basis, Step, Tensor
from shapelint.inference.facts import Pads, Permutes, Projects, Resizes, Slides
from shapelint.inference.traits import Trait
from shapelint.symbolic import Size

_NEVER_WEIGHTS = frozenset({types.BOOL, types.INT64, types.STRING})


def parameter_counts(analysis: Analysis) -> dict[Step, Size]:
    """Weights that several steps read count at the first of them."""
    counts: dict[Step, Size] = {}
    seen: set[str] = set()
    for step in analysis.steps:
        # A layer counts its own weights, but source may hand one to any function.
        is_function = "reads" in step.node.attributes or step.node.op in ("Lost", "Opaque")
        if step.node.domain == LAYER and not is_function:
            count = step.parameters or 0
        else:
            fresh = {name: n for name, n in _weights(analysis, step) if name not in seen}
            seen.update(fresh)
            count = sum(fresh.values())
        if count != 0:
            counts[step] = count
    return counts


def _weights(analysis: Analysis, step: Step) -> Iterator[tuple[str, int]]:
    """The name and size of each constant that `step` applies to data."""
    if _restates(step) or isinstance(step.fact, Pads | Resizes):
        return
    if not any(each.basis is Basis.DATA for each in step.outputs):
        return
    has_kernel = isinstance(step.fact, Slides | Projects)
    for name, tensor in zip(step.node.inputs, step.inputs, strict=True):
        if tensor and (count := _weight_count(tensor, has_kernel)):
            yield _stored_as(analysis, name), count


def _weight_count(tensor: Tensor, has_kernel: bool) -> int:
    """0 for shapes, indices, masks and lone numbers, such as an epsilon or a scale."""
    sizes = [size for size in tensor.shape or () if isinstance(size, int)]
    if tensor.basis is not Basis.CONSTANT or not sizes or tuple(sizes) != tensor.shape:
        return 0
    if tensor.dtype in _NEVER_WEIGHTS:
        return 0
    is_ambiguous = prod(sizes) == 1 or tensor.dtype == types.INT32
    return 0 if is_ambiguous and not has_kernel else prod(sizes)


def _restates(step: Step) -> bool:
    """Whether weights that pass through it are still the same weights."""
    return Trait.CONVERTS in step.traits or isinstance(step.fact, Permutes)


def _stored_as(analysis: Analysis, name: str) -> str:
    while (step := analysis.producer(name)) and _restates(step) and step.node.inputs:
        if step.violations:  # as in a cycle
            break
        name = step.node.inputs[0]
    return name

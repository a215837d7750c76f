"""How much of the input one cell of a feature map sees, and how far apart its cells lie."""

from __future__ import annotations

from fractions import Fraction
from math import ceil
from typing import NamedTuple

from shapelint.graph import WindowKind
from shapelint.inference import Analysis, Basis, Step
from shapelint.inference.facts import PoolsAll, Projects, Resizes, Slides
from shapelint.symbolic import Size, substitute, symbols_of

_LARGE = 1 << 24  # a size at which rounding no longer blurs the ratio of two dynamic sizes


class Field(NamedTuple):
    """In cells of the input, along each spatial axis. Empty where a cell sees all of the input."""

    size: tuple[Fraction, ...] = ()
    stride: tuple[Fraction, ...] = ()


WHOLE = Field()
_UNTOUCHED = Field((Fraction(1),), (Fraction(1),))  # stands for any number of axes


def receptive_fields(analysis: Analysis) -> dict[Step, Field]:
    """The field of each step that has a window somewhere before it."""
    of_tensor = dict.fromkeys(analysis.inputs, _UNTOUCHED)
    fields = {}
    mixed: set[str] = set()  # what has passed through attention, where no window tells the field
    for step in analysis.steps:
        names = step.node.inputs + step.node.captures
        incoming = [of_tensor[name] for name in names if name in of_tensor]
        is_data = any(each.basis is Basis.DATA for each in step.outputs)
        if is_data and (_attends(step, len(incoming)) or not mixed.isdisjoint(names)):
            mixed.update(filter(None, step.node.outputs))
            continue
        field = _after(step, _widest(incoming)) if incoming and is_data else None
        if field is not None:
            of_tensor.update(dict.fromkeys(filter(None, step.node.outputs), field))
            if field is not _UNTOUCHED:
                fields[step] = field
    return fields


def _attends(step: Step, data_inputs: int) -> bool:
    op = step.node.op.lower()
    is_product = data_inputs > 1 and ("matmul" in op or "einsum" in op)
    return is_product or "attention" in op or "transformer" in op


def _widest(fields: list[Field]) -> Field:
    """The widest field among branches, leaving out global ones such as an SE gate."""
    local = [each for each in fields if each.size and each is not _UNTOUCHED]
    if not local:
        return _UNTOUCHED if _UNTOUCHED in fields else WHOLE
    if len(local) == 1 or len({len(each.size) for each in local}) > 1:
        return local[0]
    sizes, strides = zip(*local, strict=True)
    return Field(tuple(map(max, *sizes)), tuple(map(min, *strides)))


def _after(step: Step, field: Field) -> Field | None:
    """The receptive field after a step, or None where it is not known."""
    fact, before, after = step.fact, step.input_shape(), step.shape
    if not field.size:
        return field
    if not step.is_supported:
        return None
    if isinstance(fact, Slides):
        return _slid(_along(field, fact.window.rank), fact)
    if before is None or after is None:
        return field
    if isinstance(fact, PoolsAll) and (len(after) < len(before) or after[fact.axes[0]] == 1):
        return WHOLE
    if isinstance(fact, PoolsAll | Resizes) and fact.axes and len(before) == len(after):
        ratios = [_ratio(before[axis], after[axis]) for axis in fact.axes]
        return _resized(field, ratios, is_pool=isinstance(fact, PoolsAll))
    is_vector = isinstance(fact, Projects) and len(before) == 2
    return WHOLE if is_vector and field is not _UNTOUCHED else field


def _along(field: Field, rank: int) -> Field:
    """The field on `rank` axes. Converters add and drop leading ones around a 1-D window."""
    fresh = (Fraction(1),) * rank
    return Field((fresh + field.size)[-rank:], (fresh + field.stride)[-rank:])


def _slid(field: Field, slides: Slides) -> Field:
    window, sizes, strides = slides.window, [], []
    for axis, (size, jump) in enumerate(zip(*field, strict=True)):
        reach, stride = window.reach(axis), window.stride[axis]
        if window.kind is WindowKind.TRANSPOSED:
            sizes.append(size + (ceil(reach / stride) - 1) * jump)
            strides.append(jump / stride)
        else:
            sizes.append(size + (reach - 1) * jump)
            strides.append(jump * stride)
    return Field(tuple(sizes), tuple(strides))


def _resized(field: Field, ratios: list[Fraction | None], is_pool: bool) -> Field | None:
    known = [each for each in ratios if each]
    if len(known) < len(ratios):
        return None
    if field is _UNTOUCHED:
        field = _along(field, len(known))
    if len(known) != len(field.size):
        return None
    axes = list(zip(*field, known, strict=True))
    return Field(
        tuple(size + (ceil(ratio) - 1) * jump * is_pool for size, jump, ratio in axes),
        tuple(jump * ratio for _, jump, ratio in axes),
    )


def _ratio(before: Size, after: Size) -> Fraction | None:
    if symbols_of(before) != symbols_of(after):
        return None
    point = dict.fromkeys(symbols_of(before), _LARGE)
    old, new = substitute(before, point), substitute(after, point)
    if not (isinstance(old, int) and isinstance(new, int) and old > 0 and new > 0):
        return None
    return Fraction(old, new).limit_denominator(1024)

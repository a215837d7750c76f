"""Two analysed models in, their differences out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from shapelint.inference import Analysis, Basis
from shapelint.lint.phrases import listed

from .alignment import align
from .difference import Caveat, Comparison, Difference, Kind, Spot
from .differing_sizes import Occasions
from .key_layers import KeyLayer, Partners
from .outline import Outline
from .pairs import Judge
from .skipped_layers import is_opaque
from .structure import missing, rewired


def compare(a: Analysis, b: Analysis, dims: Mapping[str, Sequence[int]]) -> Comparison:
    """How `b` departs from `a`, at the sizes that `a` accepts and that `dims` promises."""
    ours, others = Outline(a), Outline(b)
    partner = align(ours, others)
    position = {each: index for index, each in enumerate(ours.key_layers)}
    placed: list[tuple[float, Difference]] = []
    for difference, gap in missing(ours, others, partner):
        # What only B has comes right after the last layer that it shares with A.
        after = max((position.get(partner[each], -1) for each in gap.before), default=-1)
        placed.append((position.get(gap.layers[0], after + 0.5), difference))
    caveats = [*_blind_spots("A", ours), *_blind_spots("B", others)]
    judge = Judge(ours, others, partner, Occasions(a, dims))
    for key_layer, found in _judged(ours, partner, judge):
        if isinstance(found, Caveat):
            caveats.append(found)
        else:
            placed.append((position[key_layer], found))
    ordered = dict.fromkeys(found for _, found in sorted(placed, key=lambda pair: pair[0]))
    aligned = sum(each.is_layer and each in partner for each in ours.key_layers)
    return Comparison(list(ordered) or _breakdown(a, b), caveats, aligned)


def _judged(
    outline: Outline, partner: Partners, judge: Judge
) -> Iterator[tuple[KeyLayer, Difference | Caveat]]:
    for key_layer in filter(partner.__contains__, outline.key_layers):
        if difference := rewired(key_layer, partner):
            yield key_layer, difference
        yield from ((key_layer, found) for found in judge.compare(key_layer))


def _blind_spots(side: str, outline: Outline) -> Iterator[Caveat]:
    analysis = outline.analysis
    if shapeless := [name for name, shape in analysis.inputs.items() if shape is None]:
        yield Caveat(f"{side} gives no shape for {listed(shapeless)}; pass one with --input")
    closed = dict.fromkeys(
        step.name
        for step in analysis.steps
        if is_opaque(step) and any(each.basis is Basis.DATA for each in step.outputs)
    )
    closed |= dict.fromkeys(each.name for each in outline.key_layers if each.is_opaque)
    if closed:
        yield Caveat(f"the inside of {listed(list(closed))} in {side} was not compared")
    known, total = analysis.coverage
    if known < total and not (shapeless or analysis.failures):
        yield Caveat(f"some shapes in {side} are not known, so not every size was compared")
    for step in analysis.failures[:1]:
        yield Caveat(
            f"{side} does not run, so later sizes were not compared: "
            f"{step.name} {step.violations[0].message}"
        )


def _breakdown(a: Analysis, b: Analysis) -> list[Difference]:
    """A model that fails where the other runs differs from it, even if we saw no reason."""
    if bool(a.failures) == bool(b.failures):
        return []
    step = (a.failures or b.failures)[0]
    side, mine, theirs = ("A", Spot.of(step), None) if a.failures else ("B", None, Spot.of(step))
    message = f"only {side} fails: {step.name} {step.violations[0].message}"
    advice = f"`shapelint check` on {side} offers fixes"
    return [Difference(Kind.SHAPE, mine, theirs, message, advice)]

"""Two analysed models in, their differences out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from shapelint.inference import Analysis, Basis
from shapelint.lint.phrases import listed

from .alignment import align
from .difference import Caveat, Comparison, Difference, Kind, Location
from .differing_sizes import SizeFinder
from .key_layers import Family, KeyLayer, Partners
from .outline import Outline
from .pairs import PairComparer
from .sequence_differences import sequence_differences
from .skipped_layers import is_opaque
from .structure import missing, rewired

_NOT_COMPARED = (
    "weights and biases",
    "whatever a converter folded into them",
    "scaling and other arithmetic with constants",
    "embeddings",
    "dropout",
    "interpolation modes",
    "element types",
)
_NOT_COMPARED_IN = {
    Kind.ATTENTION: "attention masks",
    Kind.RECURRENT: "a recurrent cell's activations",
}


def compare(
    a: Analysis,
    b: Analysis,
    dims: Mapping[str, Sequence[int]],
    is_strict: bool = False,
    accept: Sequence[str] = (),
) -> Comparison:
    """How `b` departs from `a`, at the sizes that `a` accepts and that `dims` promises."""

    def is_accepted(difference: Difference) -> bool:
        return any(map(difference.is_named_by, accept))

    ours, others = Outline(a), Outline(b)
    partner = align(ours, others)
    position = {step.name: index for index, step in enumerate(a.steps)}
    placed: list[tuple[float, Difference | Caveat]] = []
    for difference, gap in missing(ours, others, partner):
        # What only B has comes right after the last layer that it shares with A.
        after = max((_place(partner[each], position) for each in gap.before), default=-1)
        placed.append(
            (_place(gap.layers[0], position) if difference.a else after + 0.5, difference)
        )
    comparer = PairComparer(ours, others, partner, SizeFinder(a, dims), is_accepted)
    placed += [
        (_place(each, position), found) for each, found in _compared_pairs(ours, partner, comparer)
    ]
    for each in sequence_differences(ours, others):
        spot = each.a if isinstance(each, Difference) else None
        # It comes before the change of size that it causes at the next key layer.
        placed.append((position[spot.name] - 0.5 if spot else len(position), each))
    found = dict.fromkeys(each for _, each in sorted(placed, key=lambda pair: pair[0]))

    caveats = [*_blind_spots("A", ours), *_blind_spots("B", others)]
    caveats += [each for each in found if isinstance(each, Caveat)]
    every = [each for each in found if isinstance(each, Difference)]
    minor = () if is_strict else (Kind.ACTIVATION, Kind.NORM)
    if all(each.kind in minor or is_accepted(each) for each in every):
        every += _breakdown(a, b)
    kinds = {each.kind for each in ours.sequence_layers + others.sequence_layers}
    return Comparison(
        [each for each in every if each.kind not in minor and not is_accepted(each)],
        caveats,
        sum(each.is_layer and each in partner for each in ours.key_layers),
        [each for each in every if each.kind in minor and not is_accepted(each)],
        list(filter(is_accepted, every)),
        [*_NOT_COMPARED, *(text for kind, text in _NOT_COMPARED_IN.items() if kind in kinds)],
    )


def _place(key_layer: KeyLayer, position: Mapping[str, int]) -> int:
    return -1 if key_layer.family is Family.INPUT else position.get(key_layer.name, len(position))


def _compared_pairs(
    outline: Outline, partner: Partners, comparer: PairComparer
) -> Iterator[tuple[KeyLayer, Difference | Caveat]]:
    for key_layer in filter(partner.__contains__, outline.key_layers):
        if difference := rewired(key_layer, partner):
            yield key_layer, difference
        yield from ((key_layer, found) for found in comparer.compare(key_layer))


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
    for layer in outline.sequence_layers:  # whose settings are compared
        closed.pop(layer.step.name, None)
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
    side, mine, theirs = (
        ("A", Location.of(step), None) if a.failures else ("B", None, Location.of(step))
    )
    message = f"only {side} fails: {step.name} {step.violations[0].message}"
    advice = f"`shapelint check` on {side} offers fixes"
    return [Difference(Kind.SHAPE, mine, theirs, message, advice)]

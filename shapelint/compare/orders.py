"""Features that reach a layer in another order, so that copied weights no longer fit them."""

from __future__ import annotations

from collections.abc import Iterator

from shapelint.inference import Analysis, Step
from shapelint.inference.facts import Permutes

from .difference import Caveat, Difference, Kind, Location
from .key_layers import Family, Flow, KeyLayer, Partners
from .wording import subject


def flatten_order(
    a: KeyLayer, b: KeyLayer, ours: Flow, others: Flow, analyses: tuple[Analysis, Analysis]
) -> Iterator[Difference]:
    """`ours` and `others` are the feeds of `a` and `b` from one pair of counterparts."""
    mine, theirs = ours.relayout, others.relayout
    if not (mine and theirs and mine.channels and theirs.channels):
        return
    is_mirrored = {mine.is_mirrored, theirs.is_mirrored} == {True, False}
    if mine.is_flatten != theirs.is_flatten or (
        mine.channels == theirs.channels and not is_mirrored
    ):
        return
    dense = [each if mine.is_flatten else f.source for each, f in ((a, ours), (b, others))]
    if any(map(_permutes_weights, analyses, (each.step for each in dense))):
        return
    first, second = subject(mine.step.name, theirs.step.name)
    if mine.channels == theirs.channels:
        contrast = f"{first} and {second} flatten the spatial axes in different orders"
        edit = f"put the spatial axes in A's order before {theirs.step.name}"
    else:
        verb = "flattens" if mine.is_flatten else "unflattens"
        contrast = (
            f"{first} {verb} with channels {mine.channels}, "
            f"but {second} with channels {theirs.channels}"
        )
        edit = _permutation_edit(theirs.step, mine.channels, mine.is_flatten)
    message = f"{contrast}, so copied dense weights meet the features in another order"
    if dense[1].family is Family.LINEAR:
        edit += f"; or reorder the weights of {dense[1].name} to match, unless a converter has"
    yield Difference(
        Kind.FLATTEN_ORDER, Location.of(mine.step), Location.of(theirs.step), message, edit
    )


def operand_order(a: KeyLayer, b: KeyLayer, partner: Partners) -> Iterator[Caveat]:
    expected = [partner.get(each) for each in a.sources]
    if a.family is Family.CONCAT and expected != b.sources and set(expected) == set(b.sources):
        yield Caveat(
            f"{b.name} in B concatenates its branches in another order than {a.name} in A, "
            "so the weights after it have to be reordered too"
        )


def _permutes_weights(analysis: Analysis, dense: Step | None) -> bool:
    """Whether the graph itself reorders a dense layer's weights as a map, as converters do."""
    for name in dense.node.inputs[1:] if dense else ():
        step = analysis.producer(name)
        while step is not None and step.node.inputs and not step.violations:
            if isinstance(step.fact, Permutes) and len(step.fact.order) > 2:
                return True
            step = analysis.producer(step.node.inputs[0])
    return False


def _permutation_edit(reshape: Step, channels: str, is_flatten: bool) -> str:
    rank = len((reshape.input_shape() if is_flatten else reshape.shape) or ())
    to_last = (channels == "last") == is_flatten
    order = (*range(2, rank), 1) if to_last else (rank - 1, *range(1, rank - 1))
    call = {
        "tensorflow": f"Permute({order})",
        "onnx": f"a Transpose with perm={[0, *order]}",
    }.get(reshape.node.origin.framework, f"x.permute{(0, *order)}")
    if is_flatten:
        return f"put {call} before {reshape.name}"
    return f"make {reshape.name} give channels {channels}, and put {call} after {reshape.name}"

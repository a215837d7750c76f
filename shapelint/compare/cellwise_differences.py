"""Comparing the activations and norms that follow two counterparts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import isclose

from .cellwise import UNRECOGNISED, Cellwise
from .difference import Caveat, Difference, Kind, Location
from .key_layers import Flow
from .wording import subject


def cellwise_differences(
    ours: Flow, others: Flow, foldable: tuple[set[str], set[str]]
) -> Iterator[Difference | Caveat]:
    """`ours` and `others` run between the same two pairs of counterparts."""
    if bool(ours.opaque) != bool(others.opaque):
        return  # they may lie inside that step, of which a caveat tells
    chains = [
        _unfolded(ours.cellwise, others, foldable[1]),
        _unfolded(others.cellwise, ours, foldable[0]),
    ]
    is_alike = True
    for kind in (Kind.ACTIVATION, Kind.NORM):
        mine, theirs = ([each for each in chain if each.kind is kind] for chain in chains)
        if any(each.name == UNRECOGNISED for each in mine + theirs) and mine and theirs:
            is_alike = False
            yield Caveat(f"some {kind}s are written out as arithmetic, and were not compared")
        elif len(mine) != len(theirs) or not all(map(_is_same, mine, theirs)):
            is_alike = False
            yield _difference(kind, ours, others, mine, theirs)
    if is_alike and [each.kind for each in chains[0]] != [each.kind for each in chains[1]]:
        yield _difference(Kind.NORM, ours, others, *chains)


def _unfolded(chain: Sequence[Cellwise], other: Flow, foldable: set[str]) -> list[Cellwise]:
    """`chain` without what the other model lacks, but may have folded away."""
    kinds = {each.kind for each in other.cellwise}
    return [each for each in chain if each.name not in foldable or each.kind in kinds]


def _is_same(mine: Cellwise, theirs: Cellwise) -> bool:
    if mine.number is None or theirs.number is None:
        return mine.name == theirs.name
    return mine.name == theirs.name and isclose(mine.number, theirs.number, rel_tol=1e-4)


def _difference(
    kind: Kind, ours: Flow, others: Flow, mine: list[Cellwise], theirs: list[Cellwise]
) -> Difference:
    spots = [
        Location.of(chain[0].step) if chain else flow.source.spot
        for chain, flow in ((mine, ours), (theirs, others))
    ]
    wanted, actual = (", then ".join(map(str, chain)) or f"no {kind}" for chain in (mine, theirs))
    first, second = subject(spots[0].name, spots[1].name)
    message = f"{first} applies {wanted}, but {second} applies {actual}"
    edit = f"apply {wanted} {'at' if theirs else 'after'} {spots[1].name}"
    if not mine:
        edit = f"remove the {kind} at {spots[1].name}"
    return Difference(kind, spots[0], spots[1], message, edit)

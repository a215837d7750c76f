"""What the axes of a tensor stand for, so that layouts can be told apart and set aside."""

from __future__ import annotations

from typing import TypeAlias

from shapelint.inference import Shape
from shapelint.symbolic import Size

BATCH, CHANNELS, SPACE = "N", "C", "S"

# For each axis, the letters of those that were merged into it, outermost first: a flattened
# Keras image is ("N", "SSC"). Small letters number the axes of a vector that was given a shape.
Roles: TypeAlias = tuple[str, ...]


def map_roles(rank: int, channel_axis: int) -> Roles:
    return tuple(
        CHANNELS if axis == channel_axis else SPACE if axis else BATCH for axis in range(rank)
    )


def numbered_roles(rank: int) -> Roles:
    return (BATCH, *(chr(ord("a") + axis) for axis in range(rank - 1)))


def regrouped(roles: Roles, source: Shape, output: Shape) -> Roles | None:
    """The roles after a reshape, or None if it splits an axis."""
    left = [(role, size) for role, size in zip(roles, source, strict=True) if size != 1]
    if len(output) == 2 < len(source) and roles[0] in (BATCH, "") and not _folds(source, output):
        return BATCH, "".join(role for role, _ in left if role != BATCH)
    merged = []
    for wanted in output:
        letters = ""
        reached: Size = 1
        while reached != wanted:
            if not left:
                return None
            role, size = left.pop(0)
            letters, reached = letters + role, reached * size
        merged.append(letters)
    return None if left else tuple(merged)


def _folds(source: Shape, output: Shape) -> bool:
    """Whether a reshape to a matrix moves cells into the batch, or channels out of the way."""
    return output[0] != source[0] and output[1] in source


def channel_order(letters: str) -> str | None:
    """`first` or `last`, if these merged axes mix channels with space."""
    if CHANNELS not in letters or SPACE not in letters:
        return None
    return "first" if letters.index(CHANNELS) < letters.index(SPACE) else "last"


def extent(shape: Shape, roles: Roles | None, batch: Size) -> Shape | None:
    """The sizes of one sample, channels first; None where the batch cannot be set aside."""
    if roles is None:
        sizes = list(shape)
        if batch in sizes:
            sizes.remove(batch)
        elif batch != 1:
            return None
        return tuple(sizes)
    if any(BATCH in role and role != BATCH for role in roles):
        return None
    pairs = [pair for pair in zip(roles, shape, strict=True) if pair[0] != BATCH]
    return tuple(size for _, size in sorted(pairs, key=lambda pair: pair[0] != CHANNELS))

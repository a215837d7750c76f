"""What a node does, in terms that hold whichever format it came from. Rules read these."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from shapelint.graph import Placement, Window, WindowKind
from shapelint.symbolic import Size


class Slides(NamedTuple):
    """A convolution or pool over the first input."""

    window: Window
    placements: tuple[Placement, ...]  # one per spatial axis
    axes: tuple[int, ...]  # where the spatial axes lie in the tensor
    channel_axis: int
    groups: int = 1


class PoolsAll(NamedTuple):
    """A global or adaptive pool: its output size does not follow its input's."""

    kind: WindowKind
    axes: tuple[int, ...]


class Pads(NamedTuple):
    """Padding, or cropping where negative, as (before, after) for every axis."""

    pads: tuple[tuple[Size, Size], ...]
    mode: str = "constant"  # or "reflect", "symmetric", "edge", "wrap"
    value: float | None = 0.0  # None where we do not know it


class Resizes(NamedTuple):
    """An interpolation, repetition or pixel shuffle that keeps the axes in place."""

    axes: tuple[int, ...]


class Reshapes(NamedTuple):
    """A reshape, with its target as written; a flatten has none."""

    target: tuple[Size, ...] | None


class Permutes(NamedTuple):
    order: tuple[int, ...]


class Projects(NamedTuple):
    """A dense layer, or a product of the first input with a matrix of weights."""

    in_features: Size
    out_features: Size


class Joins(NamedTuple):
    """Several tensors meet: concatenated along `axis`, or cell by cell where that is None."""

    axis: int | None = None
    is_arithmetic: bool = True  # False for comparisons, logic and selection


Fact: TypeAlias = Slides | PoolsAll | Pads | Resizes | Reshapes | Permutes | Projects | Joins

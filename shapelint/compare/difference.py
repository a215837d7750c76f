"""What a comparison finds."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from shapelint.inference import Step
from shapelint.lint.strip import Strip


class Kind(StrEnum):
    """In order of precedence: two layers differ in the first of these that applies."""

    STRUCTURE = "structure"
    WINDOW = "window"
    PADDING = "padding"
    SHAPE = "shape"
    FLATTEN_ORDER = "flatten-order"


class Spot(NamedTuple):
    """A layer, an input or an output of one of the models."""

    name: str
    line: int | None = None

    @classmethod
    def of(cls, step: Step) -> Spot:
        return cls(step.name, step.node.origin.line)


class Difference(NamedTuple):
    kind: Kind
    a: Spot | None  # None where that model has no counterpart
    b: Spot | None
    message: str
    help: str  # the edit that makes B faithful
    strips: tuple[Strip, ...] = ()  # an axis on which two windows differ, in A and in B


class Caveat(NamedTuple):
    """Something that we could not compare, or that only the weights can settle."""

    message: str


class Comparison(NamedTuple):
    differences: list[Difference]  # the earliest in the graph first
    caveats: list[Caveat]
    aligned: int  # pairs of convolutions, pools, dense layers and joins

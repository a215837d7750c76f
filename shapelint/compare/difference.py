"""What a comparison finds."""

from __future__ import annotations

from enum import StrEnum
from fnmatch import fnmatchcase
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
    ATTENTION = "attention"
    RECURRENT = "recurrent"
    ACTIVATION = "activation"  # this and the next are notes, unless the comparison is strict
    NORM = "norm"


class Location(NamedTuple):
    """A layer, an input or an output of one of the models."""

    name: str
    line: int | None = None

    @classmethod
    def of(cls, step: Step) -> Location:
        return cls(step.name, step.node.origin.line)


class Difference(NamedTuple):
    kind: Kind
    a: Location | None  # None where that model has no counterpart
    b: Location | None
    message: str
    help: str  # the edit that makes B faithful
    strips: tuple[Strip, ...] = ()  # an axis on which two windows differ, in A and in B

    def is_named_by(self, pattern: str) -> bool:
        """`pattern` is a kind, a layer of either model, or `KIND:LAYER`; `*` is any text."""
        names = {pattern, pattern.removeprefix(f"{self.kind}:")}
        return pattern == self.kind or any(
            spot and (spot.name == name or fnmatchcase(spot.name, name))
            for spot in (self.a, self.b)
            for name in names
        )


class Caveat(NamedTuple):
    """Something that we could not compare, or that only the weights can settle."""

    message: str


class Comparison(NamedTuple):
    differences: list[Difference]  # the earliest in the graph first
    caveats: list[Caveat]
    aligned: int  # pairs of convolutions, pools, dense layers and joins
    notes: list[Difference]  # of activations and norms, where they do not count
    accepted: list[Difference]
    not_compared: list[str]  # whatever the models hold

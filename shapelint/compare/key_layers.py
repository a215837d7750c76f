"""The layers that two models are aligned by, and what lies between them."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from shapelint.inference import Shape, Step
from shapelint.inference.facts import Pads
from shapelint.symbolic import Size

from .cellwise import Cellwise
from .difference import Location
from .effective_window import EffectiveWindow
from .roles import Roles


class Family(StrEnum):
    """Only key layers of one family are counterparts."""

    INPUT = "input"
    LINEAR = "convolution"  # and dense layers, which converters write either way
    TRANSPOSED = "transposed convolution"
    MAX_POOL = "max pool"
    AVERAGE_POOL = "average pool"
    MERGE = "merge"
    CONCAT = "concatenation"
    OUTPUT = "output"


class Border(NamedTuple):
    """Pad and crop layers, kept to be folded into the next window."""

    step: Step
    fact: Pads


class Relayout(NamedTuple):
    """A reshape between a map and a vector, whose order a dense layer's weights depend on."""

    step: Step
    channels: str = ""  # "first" or "last", once known
    is_flatten: bool = True
    is_mirrored: bool | None = None  # as in `Flow`, where several spatial axes are merged


class Flow(NamedTuple):
    """A tensor of data: the key layer that it comes from, and what happened to it since."""

    source: KeyLayer
    shape: Shape | None
    roles: Roles | None = None
    border: Border | None = None
    resizer: Step | None = None  # the last step that changed its size
    relayout: Relayout | None = None
    opaque: Step | None = None  # the last step that we cannot see into
    is_negative: bool | None = True  # whether it can hold negative values; None if unknown
    is_mirrored: bool | None = False  # whether spatial axes have swapped places; None if unknown
    is_scalar: bool = False  # a lone number, or worked out from one
    is_private: bool = True  # nothing else reads the source's output
    cellwise: tuple[Cellwise, ...] = ()  # the activations and norms since the source


@dataclass(slots=True, eq=False)
class KeyLayer:
    family: Family
    spot: Location
    step: Step | None  # None for an input or an output
    feeds: list[Flow]
    sweep: EffectiveWindow | None = None
    is_global: bool = False  # every output cell reads the whole map
    channels: Size | None = None  # that a convolution or dense layer makes
    fan_in: Size | None = None  # the features that a dense layer's weights take
    groups: int = 1
    result: Flow | None = None
    readers: list[KeyLayer] = field(default_factory=list)
    is_opaque: bool = False
    is_rectified: bool = False  # of a pool: only ReLUs read it
    operation: str | None = None  # of a merge, where we know it: "sum", "product" and so on

    @property
    def name(self) -> str:
        return self.spot.name

    @property
    def sources(self) -> list[KeyLayer]:
        return [feed.source for feed in self.feeds]

    @property
    def is_layer(self) -> bool:
        return self.step is not None

    @property
    def is_dense(self) -> bool:
        return self.family is Family.LINEAR and self.sweep is None

    @property
    def is_pointwise(self) -> bool:
        return self.is_dense or (self.sweep is not None and self.sweep.is_pointwise)


Partners: TypeAlias = dict[KeyLayer, KeyLayer]  # each one's counterpart, both ways

"""A change to a model or to its input."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from shapelint.graph import Node
from shapelint.inference import Shape, Step
from shapelint.inference.scenario import Edit

from ..finding import Change


class Fix(NamedTuple):
    text: str
    rank: int  # the higher, the more natural
    edits: tuple[Edit, ...] = ()
    inputs: Mapping[str, Shape | None] | None = None
    blames: Step | None = None  # the upstream layer that it changes
    corrects_layout: str = ""  # the layout that the input is in, if the fix moves its channels
    clears: frozenset[Node] = frozenset()  # the other errors that it makes go away too
    # `edits` as a file would hold them, where that differs: a stride, and not a whole window.
    written: tuple[Edit, ...] = ()
    changes: tuple[Change, ...] = ()  # filled in, with their spans, just before the trial


# The ranks. A changed window moves up from its own by how much it looks like a correction.
LAYOUT = 90
OWN_INPUT = 70  # back toward the size that the weights were made for
AT_THE_ERROR = 50
CHANNELS_UPSTREAM = 45
INPUT_SIZE = 40
WINDOW = 30

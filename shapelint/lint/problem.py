"""What a rule yields."""

from __future__ import annotations

from typing import NamedTuple

from shapelint.graph import Clue
from shapelint.inference import Step

from .finding import Related, Severity, Suggestion, TrailRow


class Problem(NamedTuple):
    """A finding before it gets its rule's name. The fields are those of `Finding`."""

    at: Step | str  # a step, or the name of an input
    message: str
    advice: str = ""
    severity: Severity | None = None  # None for the rule's own
    brief: str = ""
    fixes: tuple[str, ...] = ()
    causes: tuple[str, ...] = ()
    trail: tuple[TrailRow, ...] = ()
    related: tuple[Related, ...] = ()  # besides the layer's definition, which every finding gets
    suggestions: tuple[Suggestion, ...] = ()  # `fixes` as data
    clues: tuple[Clue, ...] = ()
    is_echo: bool = False

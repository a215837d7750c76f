"""Findings are data: rules make them and reporters print them."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .strip import Sketch


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"

    def is_at_least(self, other: Severity) -> bool:
        order = list(Severity)
        return order.index(self) <= order.index(other)


class TrailRow(NamedTuple):
    """One layer on the way from the input to an error. An empty `node` marks rows left out."""

    node: str
    shape: str
    remark: str = ""


class Finding(NamedTuple):
    rule: str
    severity: Severity
    node: str
    message: str
    line: int | None = None  # None in a binary file
    advice: str = ""  # what to do about it, or the lead-in to `fixes`
    fixes: tuple[str, ...] = ()  # each checked by propagating again; most natural first
    causes: tuple[str, ...] = ()  # upstream nodes to blame, likeliest first
    trail: tuple[TrailRow, ...] = ()
    brief: str = ""  # a few words that stand for `message` in a list of like findings
    source: str = ""  # the module and source line that an exporter recorded
    sketch: Sketch | None = None  # the layer's window, where the finding is at one

    @property
    def help(self) -> str:
        """`advice` and `fixes` as one text."""
        return ": ".join(filter(None, [self.advice, "; ".join(self.fixes)]))

"""Findings are data: rules make them and reporters print them."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from shapelint.source import Span

if TYPE_CHECKING:
    from shapelint.graph import Clue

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


class Related(NamedTuple):
    """Another place that a finding is about. The label reads on from it: "fc1 is defined here"."""

    span: Span
    label: str


class Change(NamedTuple):
    """A new value for one setting of a layer."""

    node: str
    setting: str  # our name for it, such as `in_features`
    value: object
    span: Span | None = None  # where the present value is written, if it is


class Suggestion(NamedTuple):
    """A checked fix as data. One that only asks for other inputs changes no setting."""

    text: str
    changes: tuple[Change, ...] = ()


# A rule that was split from another still answers to that name in baselines and ignores.
_FORMER_RULES = {"index-out-of-range": "invalid-shape"}


def names_of_rule(name: str) -> tuple[str, str]:
    return name, _FORMER_RULES.get(name, name)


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
    span: Span | None = None  # may lie in a file that the checked one imports
    related: tuple[Related, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()  # one for each of `fixes`
    clues: tuple[Clue, ...] = ()  # lines that may be to blame, until a few have joined `related`
    is_echo: bool = False  # an earlier error has the same cause, so only a baseline sees this one
    is_traced: bool = False  # its model was built by following source
    definition: Span | None = None  # where its layer is made, if that is another line

    @property
    def help(self) -> str:
        """`advice` and `fixes` as one text."""
        return ": ".join(filter(None, [self.advice, "; ".join(self.fixes)]))

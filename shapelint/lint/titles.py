"""Putting the user's words in place of our names for the nodes and symbols of traced source."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from shapelint.inference import Analysis
from shapelint.symbolic import Source, symbols_of

from .finding import Finding, TrailRow

_NAME = re.compile(r"[\w/@#]+(?:[.:][\w/@#]+)*")


def wording(analysis: Analysis) -> Callable[[str], str]:
    """Gives any text in the user's words."""
    if analysis.graph.sources is None:
        return str
    shapes = (each.shape or () for each in analysis.tensors.values())
    symbols = {symbol for shape in shapes for size in shape for symbol in symbols_of(size)}
    unnamed = {each.name: "?" for each in symbols if each.source is not Source.INPUT}
    titles = {**unnamed, **analysis.graph.titles}
    return partial(_NAME.sub, lambda name: titles.get(name[0], name[0]))


def retitled(finding: Finding, worded: Callable[[str], str]) -> Finding:
    """Its `node` and `causes` stay, since baselines and ignores hold those."""
    return finding._replace(
        message=worded(finding.message),
        advice=worded(finding.advice),
        fixes=tuple(dict.fromkeys(map(worded, finding.fixes))),
        brief=worded(finding.brief),
        trail=tuple(TrailRow(*map(worded, row)) for row in finding.trail),
        related=tuple(each._replace(label=worded(each.label)) for each in finding.related),
        clues=tuple(each._replace(label=worded(each.label)) for each in finding.clues),
        suggestions=tuple(each._replace(text=worded(each.text)) for each in finding.suggestions),
    )

"""Putting the user's words in place of our names for the nodes and symbols of traced source."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import partial

from shapelint.inference import Analysis
from shapelint.symbolic import Source, symbols_of

from .finding import Finding, TrailRow

_NAME = re.compile(r"[\w/@#]+(?:[.:][\w/@#]+)*")


def retitler(analysis: Analysis) -> Callable[[Finding], Finding]:
    """A finding's `node` and `causes` stay, since baselines and ignores hold those."""
    shapes = (each.shape or () for each in analysis.tensors.values())
    symbols = {symbol for shape in shapes for size in shape for symbol in symbols_of(size)}
    unnamed = {each.name: "?" for each in symbols if each.source is not Source.INPUT}
    return partial(_retitled, {**unnamed, **analysis.graph.titles})


def _retitled(titles: Mapping[str, str], finding: Finding) -> Finding:
    def worded(text: str) -> str:
        return _NAME.sub(lambda name: titles.get(name[0], name[0]), text)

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

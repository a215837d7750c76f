"""Mistakes that show in how a layer's input size is written, and that a new size would hide."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence

from shapelint.checking.results import TextEdit
from shapelint.inference import Analysis, Step

from .causes import could_be_wider, last_layers, width
from .proposals import INPUT_SIZES, OUTPUT_SIZES, Refusal, weight_sizes
from .sites import Sites
from .written import Written

_MOST_PLACES = 16


def refuse_slip(
    sites: Sites, analysis: Analysis, failing: Step, cures: Callable[[Sequence[TextEdit]], bool]
) -> None:
    """Raises `Refusal` if there is one. `cures` tries edits."""
    takes = sites.written(failing, INPUT_SIZES[0])
    if takes is None or not failing.violations:
        return
    wanted, gets = weight_sizes(failing) or failing.violations[0][2:4][::-1]
    if not isinstance(gets, int) or not isinstance(wanted, int):
        return
    places = _places(takes, wanted)
    gives = filter(None, (sites.written(failing, each) for each in OUTPUT_SIZES))
    pairs = [(takes, each) for each in gives]
    pairs += [(each, other) for each in places[1:] for other in each.neighbours()]
    for one, other in pairs:
        is_short = all(each.span.line == each.span.end_line for each in (one, other))
        swap = TextEdit(one.span, other.text), TextEdit(other.span, one.text)
        if is_short and type(other.value) is int and other.value == gets and cures(swap):
            raise Refusal(f"{one.text} and {other.text} seem to be swapped; exchange them if so")
    is_head = failing in last_layers(analysis) and width(failing) != wanted
    for each in places:
        if is_head and each.names_classes:
            raise Refusal(f"the last layer takes {each.text}, and may be meant to give that many")
        if any(part == gets for part in _parts(each, could_be_wider(analysis, failing))):
            raise Refusal(
                f"{failing.name} is sized for {each.text} and gets one part of that; "
                "a concatenation or a second direction may be missing"
            )


def _places(argument: Written, value: int) -> list[Written]:
    """The argument, and the expressions that hand its value on to it."""
    found = [argument]
    for each in found:
        if len(found) < _MOST_PLACES:
            found += (s for s in each.sources() if type(s.value) is int and s.value == value)
    return found


def _parts(size: Written, counts_doubles: bool) -> Iterator[int]:
    """The terms of a sum. A double may be a mere width, so it counts only on request."""
    values: list[object] = []
    match size.node:
        case ast.BinOp(left, ast.Add(), right):
            values = [size.part(left).value, size.part(right).value]
        case ast.BinOp(left, ast.Mult(), right) if counts_doubles:
            factors = size.part(left).value, size.part(right).value
            values = [a for a, b in (factors, factors[::-1]) if type(b) is int and b == 2]
    return (each for each in values if type(each) is int)

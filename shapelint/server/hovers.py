"""What a layer does to its input: its shapes, and a window's arithmetic."""

from __future__ import annotations

import re
from collections.abc import Iterator

from shapelint.editing.trial import Checked
from shapelint.graph import Placement, Window, WindowKind
from shapelint.inference import Step, write_shape
from shapelint.inference.facts import Slides
from shapelint.lint.phrases import write_window
from shapelint.source import Span
from shapelint.symbolic import Size

_MOST_CALLS = 3
_AXES = {1: ("length",), 2: ("height", "width"), 3: ("depth", "height", "width")}
_SIDES = {"height": ("top", "bottom"), "width": ("left", "right")}


def hovers_of(checked: Checked) -> dict[Span, str]:
    """For the call of each layer or function, and for each layer's definition."""
    steps: dict[Span, list[Step]] = {}
    for step in (step for each in checked.analyses.values() for step in each.steps):
        origin = step.node.origin
        if not origin.inside and (isinstance(step.fact, Slides) or not step.node.part_of):
            for span in filter(None, {origin.call, origin.definition}):
                steps.setdefault(span, []).append(step)
    return {span: _told(each) for span, each in steps.items() if any(s.shape for s in each)}


def _told(steps: list[Step]) -> str:
    windows = [each for each in steps if isinstance(each.fact, Slides)]
    shown = (windows or steps)[:_MOST_CALLS]
    texts = ["\n".join(_lines(each)) for each in shown]
    if len(steps) > len(shown):
        texts.append(f"and {len(steps) - len(shown)} more")
    return "\n\n".join(texts)


def fenced(text: str) -> str:
    """As Markdown, in which a user's text stays text."""
    fence = "`" * max([3, *(len(each) + 1 for each in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _lines(step: Step) -> Iterator[str]:
    given = f"{write_shape(step.input_shape())} → " if step.inputs else ""
    yield f"{step.name}: {given}{write_shape(step.shape)}"
    if isinstance(slides := step.fact, Slides):
        window = slides.window
        yield f"{window.kind}, {write_window(window)}"
        names = _AXES.get(window.rank) or [f"axis {axis}" for axis in slides.axes]
        width = max(map(len, names))
        for axis, (name, placement) in enumerate(zip(names, slides.placements, strict=True)):
            first, last = _SIDES.get(name, ("before", "after"))
            verb = "crops" if window.kind is WindowKind.TRANSPOSED else "pads"
            pads = f"{verb} {first} {_term(placement.before)}, {last} {_term(placement.after)}"
            yield f"{name:{width}}  {_formula(window, axis, placement)}; {pads}"


def _formula(window: Window, axis: int, placement: Placement) -> str:
    stride, reach = window.stride[axis], window.reach(axis)
    size, before, after = map(_term, (placement.size, placement.before, placement.after))
    output = write_shape([placement.output])
    if window.kind is WindowKind.TRANSPOSED:
        whole = (placement.size - 1) * stride + reach - placement.before - placement.after
        extra = f" + {_term(gap)}" if (gap := placement.output - whole) != 0 else ""
        return f"({size} - 1)×{stride} + {reach} - {before} - {after}{extra} = {output}"
    if window.is_same:
        return f"ceil({size} / {stride}) = {output}"
    rounding = "ceil" if window.ceil_mode else "floor"
    formula = f"{rounding}(({size} + {before} + {after} - {reach}) / {stride}) + 1"
    slack = placement.size + placement.before + placement.after - reach
    if isinstance(slack, int) and isinstance(placement.output, int):
        plain = (-(-slack // stride) if window.ceil_mode else slack // stride) + 1
        if plain != placement.output:
            return f"{formula} = {plain}, which {window.framework} makes {output}"
    return f"{formula} = {output}"


def _term(size: Size) -> str:
    text = write_shape([size])
    return f"({text})" if " " in text else text

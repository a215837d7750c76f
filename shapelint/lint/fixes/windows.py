"""Candidate fixes that change one setting of one convolution or pool."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

from shapelint.graph import Framework, Padding, Window, WindowKind
from shapelint.graph.refusals import refusal
from shapelint.inference import Analysis, Fault, Step
from shapelint.inference.facts import Slides
from shapelint.inference.scenario import Edit

from ..phrases import inexact_stride, listed, per_axis, write_pads, write_window
from ..suspects import Suspect, shortcut_of
from .fix import WINDOW, Fix

# What makes a change look like the correction of a slip, in points of rank.
_FOLLOWS_THE_MAIN_PATH = 20
_LIKE_OTHER_LAYERS = 14
_CONVENTIONAL = 12
_ENDS_ROUNDING = 3
_SMALLEST_CHANGE = 2
_CHANGES_THE_DESIGN = -4  # a kernel or a stride, where padding would be the lesser change


def window_fixes(analysis: Analysis, failing: Step, suspects: list[Suspect]) -> Iterator[Fix]:
    """Changes that move a suspect's size the right way, the most natural first."""
    facts = (step.fact for step in analysis.steps)
    census = Counter(_signature(fact.window) for fact in facts if isinstance(fact, Slides))
    is_own_fault = failing.violations[0].fault in (Fault.WINDOW, Fault.PADDING)
    # A deep model has hundreds of like layers, and few of their changes are ever tried.
    options_for = cache(partial(_options, census))
    changes = [
        (step, option)
        for step, axes, pull, is_shared in [Suspect(failing, (), 0)] * is_own_fault + suspects
        if isinstance(step.fact, Slides) and "window" in step.settings
        # Before a fork, only a layer that is odd in itself can have set up the mismatch.
        if not (is_shared and is_conventional(step.fact.window))
        for option in options_for(step.fact, axes, pull, bool(step.violations))
    ]
    shortcut = shortcut_of(analysis, failing)
    changes = [(step, _on_shortcut(step, o) if step in shortcut else o) for step, o in changes]
    groups = [[change] for change in changes]
    for mode in ("SAME", "VALID"):
        # The size was worked out for one padding, and every convolution has the other.
        if len(alike := [change for change in changes if change[1].mode == mode]) > 1:
            groups.append(alike)
    return map(_as_fix, sorted(groups, key=_rank_of, reverse=True))


class _Option(NamedTuple):
    setting: str
    window: Window
    rank: int
    mode: str  # "SAME" or "VALID" where it gives an unstrided convolution that padding


def _options(
    census: Counter[str], slides: Slides, axes: tuple[int, ...], pull: int, fails: bool
) -> list[_Option]:
    old, options = slides.window, []
    for setting, new in variants(old):
        # A correction may help either way, as when it restores a size of 1 to broadcast.
        way = 0 if is_conventional(new) > is_conventional(old) else pull
        if refusal(new) or not (fails or _moves(slides, new, axes, way)):
            continue
        rank = _rank(old, new, setting, census) + _ENDS_ROUNDING * bool(
            inexact_stride(slides, axes)
        )
        mode = ""
        if setting == "padding" and max(new.stride) == 1 and not new.is_pool:
            mode = "SAME" if is_conventional(new) else "VALID" if _is_unpadded(new) else ""
        options.append(_Option(setting, new, rank, mode))
    return options


def _on_shortcut(step: Step, option: _Option) -> _Option:
    """A shortcut is there to follow the main path, so one without a stride may well lack it."""
    assert isinstance(step.fact, Slides)
    is_lacking = option.setting == "stride" and max(step.fact.window.stride) == 1
    return option._replace(rank=option.rank + _FOLLOWS_THE_MAIN_PATH * is_lacking)


def _rank_of(changes: list[tuple[Step, _Option]]) -> int:
    return changes[0][1].rank if len(changes) == 1 else WINDOW + 1


def _as_fix(changes: list[tuple[Step, _Option]]) -> Fix:
    step, option = changes[0]
    text = _wording(step, option.setting, option.window)
    if len(changes) > 1:
        text = f"give {listed([each.name for each, _ in changes], most=4)} {option.mode} padding"
    edits = tuple(Edit(each.node, "window", change.window) for each, change in changes)
    written = tuple(
        Edit(each.node, change.setting, written_value(change.setting, change.window))
        for each, change in changes
    )
    return Fix(text, _rank_of(changes), edits, blames=step, written=written)


def written_value(setting: str, window: Window) -> object:
    """A setting as a layer's argument: a mode, a flag, one number, or a number for each axis."""
    if setting == "padding" and window.padding is not Padding.EXPLICIT:
        return str(window.padding)
    value = getattr(window, setting)
    if setting == "padding":
        value = tuple(before for before, _ in window.pads)
    return value[0] if isinstance(value, tuple) and len(set(value)) == 1 else value


def _rank(old: Window, new: Window, setting: str, census: Counter[str]) -> int:
    gain = is_conventional(new) - is_conventional(old)
    if old.is_pool and setting == "stride" and max(new.stride) == 1 == max(old.stride) - 1:
        gain = -1  # a pool is there to shrink the map
    rank = WINDOW + _LIKE_OTHER_LAYERS * (census[_signature(old)] == 1 <= census[_signature(new)])
    if setting == "kernel" and max(new.kernel) == 1:
        gain = -1  # any convolution keeps the size once it has nothing to slide
    if setting == "ceil_mode":
        return rank + _CONVENTIONAL * max(gain, 0) + _SMALLEST_CHANGE
    is_design = setting in ("kernel", "stride") and gain < 1
    return rank + _CONVENTIONAL * gain + _CHANGES_THE_DESIGN * is_design


@lru_cache(256)
def _signature(window: Window) -> str:
    return f"{window.kind} {write_window(window)}"


def _is_unpadded(window: Window) -> bool:
    return all(window.place(axis, 64)[2:4] == (0, 0) for axis in range(window.rank))


def variants(window: Window) -> Iterator[tuple[str, Window]]:
    """The window with one setting changed, in ways that its framework can express."""
    rank, is_keras = window.rank, window.framework is Framework.TENSORFLOW
    if is_keras:
        modes = [mode for mode in (Padding.SAME, Padding.VALID) if mode is not window.padding]
        yield from (("padding", window._replace(padding=mode)) for mode in modes)
    else:
        stated = window.pads if window.padding is Padding.EXPLICIT else ((0, 0),) * rank
        halves = tuple((window.reach(axis) - 1) // 2 for axis in range(rank))
        nearby = [tuple(max(min(pair) + step, 0) for pair in stated) for step in (-1, 0, 1)]
        for amounts in dict.fromkeys([halves, (0,) * rank, *nearby]):
            pads = tuple((amount, amount) for amount in amounts)
            if pads != stated or window.padding is not Padding.EXPLICIT:
                yield "padding", window._replace(padding=Padding.EXPLICIT, pads=pads)
    if window.is_pool and not is_keras:
        yield "ceil_mode", window._replace(ceil_mode=not window.ceil_mode)
    if window.kind is WindowKind.TRANSPOSED:
        for extra in range(min(*window.stride, 4)):
            if (extra,) * rank != (window.output_padding or (0,) * rank) or is_keras:
                yield "output_padding", window._replace(output_padding=(extra,) * rank)
    if max(window.dilation) > 1:
        yield "dilation", window._replace(dilation=(1,) * rank)
    strides = [tuple(each + step for each in window.stride) for step in (-1, 1)]
    for stride in dict.fromkeys([*strides, (1,) * rank, (2,) * rank]):
        if min(stride) > 0 and stride != window.stride:
            yield "stride", window._replace(stride=stride)
    for step in (-1, 1, -2, 2):
        if min(window.kernel) + step > 0:
            yield "kernel", window._replace(kernel=tuple(each + step for each in window.kernel))


def _moves(slides: Slides, window: Window, axes: tuple[int, ...], pull: int) -> bool:
    for index, (axis, placement) in enumerate(zip(slides.axes, slides.placements, strict=True)):
        change = window.place(index, placement.size).output - placement.output
        if axis in axes and change != 0 and not (isinstance(change, int) and change * pull < 0):
            return True
    return False


@lru_cache(256)
def is_conventional(window: Window) -> bool:
    """Whether it scales a round size by exactly its stride, as most layers are meant to."""
    if window.is_pool and max(window.stride) == 1 and _is_unpadded(window):
        return False
    for axis, stride in enumerate(window.stride):
        size = 64 * stride
        exact = size * stride if window.kind is WindowKind.TRANSPOSED else 64
        if window.place(axis, size).output != exact or window.reach(axis) < stride > 2:
            return False
    return True


def word_for(step: Step, setting: str) -> str:
    """What the user's file calls a setting of a window."""
    origin = step.node.origin
    usual = setting if origin.type else _ONNX_WORDS.get(setting, setting)
    return origin.spelling.get(setting, usual)


def _wording(step: Step, setting: str, window: Window) -> str:
    word, is_onnx_file = word_for(step, setting), not step.node.origin.type
    if setting == "ceil_mode":
        way, mode = ("up", "CEIL") if window.ceil_mode else ("down", "FLOOR")
        flag = int(window.ceil_mode) if is_onnx_file else str(window.ceil_mode).lower()
        return f"make {step.name} round {way} ({word}: {mode if word == 'round_mode' else flag})"
    if setting != "padding":
        value = per_axis(getattr(window, setting))
    elif window.padding is not Padding.EXPLICIT:
        value = f"'{window.padding}'"
    elif is_onnx_file:
        value = write_pads(window.pads)
    else:
        value = per_axis(before for before, _ in window.pads)
    return f"give {step.name} {word} {value}"


_ONNX_WORDS = {
    "padding": "pads",
    "kernel": "kernel_shape",
    "stride": "strides",
    "dilation": "dilations",
}

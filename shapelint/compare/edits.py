"""The edit that makes a window of B read the cells that A's does, in B's framework."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shapelint.graph import Framework, Padding, Window, WindowKind
from shapelint.graph.refusals import refusal
from shapelint.inference import Step
from shapelint.lint.fixes.windows import variants, word_for
from shapelint.lint.phrases import per_axis, write_pads
from shapelint.symbolic import Size

from .difference import Kind
from .differing_sizes import SizeFinder
from .effective_window import (
    EDGE,
    NOTHING,
    REFLECTED,
    WRAPPED,
    ZEROS,
    AxisWindow,
    EffectiveWindow,
    Pair,
)
from .key_layers import KeyLayer
from .windows import Mismatch, mismatch

_ROUNDINGS = ("ceil_mode", "output_padding")
_MAY_COUNT_PADDING = (Framework.ONNX, Framework.PYTORCH)
_AUTO_PADS = {Padding.SAME: "SAME_UPPER", Padding.SAME_LOWER: "SAME_LOWER"}
_TORCH_PADS = {REFLECTED: "Reflection", EDGE: "Replication", WRAPPED: "Circular"}


def window_edit(a: KeyLayer, b: KeyLayer, found: Mismatch, finder: SizeFinder) -> str:
    assert a.sweep and b.sweep and b.step
    if found.kind is Kind.WINDOW:
        return _geometry_edit(b.step, found.axes)
    framework = b.step.node.origin.framework
    edit = _padding_edit(a.sweep, b.sweep, b.name, found, finder, framework)
    if border := b.feeds[0].border:
        edit = f"remove {border.step.name}, and {edit}"
    if framework is Framework.ONNX:  # which is usually exported, and mended at its source
        source = _padding_edit(a.sweep, b.sweep, "the layer", found, finder, Framework.PYTORCH)
        edit += f"; or in PyTorch, {source}"
    return edit


def _geometry_edit(step: Step, axes: list[tuple[AxisWindow, AxisWindow]]) -> str:
    changes = [
        f"{word_for(step, setting)} {per_axis(getattr(mine, setting) for mine, _ in axes)}"
        for setting in ("kernel", "stride", "dilation")
        if any(getattr(mine, setting) != getattr(theirs, setting) for mine, theirs in axes)
    ]
    return f"give {step.name} {' and '.join(changes) or 'as many spatial axes as in A'}"


def _padding_edit(
    a: EffectiveWindow,
    b: EffectiveWindow,
    name: str,
    found: Mismatch,
    finder: SizeFinder,
    framework: Framework,
) -> str:
    """A setting that has been tried and agrees with A, or else the padding as a layer."""
    old = b.window
    for window in _settings(a, b, framework):
        trial = _swept(b, window)
        if refusal(window) is None and mismatch(a, trial, finder, zeros_matter=True) is None:
            return f"give {name} {_written(window, old)}"
    spans = [mine for mine, _ in found.axes]
    at = found.differing.at
    if old.kind is WindowKind.TRANSPOSED:
        kept = per_axis(at(span.output) for span in spans)
        first = per_axis(at(span.before) for span in spans)
        return f"give {name} no padding, then keep {kept} cells of each axis from index {first}"
    pads = [(at(span.before), _at_least_zero(at(span.overhang))) for span in spans]
    edit = _pad_layer(old, pads, spans[0].fills[pads[0][0] == 0], framework, name)
    if all(isinstance(n, int) for span in spans for n in (span.before, span.after)):
        return edit
    return f"{edit}; at other sizes, compute the pads from the input's size, as A does"


def _at_least_zero(size: Size) -> Size:
    return max(size, 0) if isinstance(size, int) else size


def _swept(sweep: EffectiveWindow, window: Window) -> EffectiveWindow:
    """`window` in place of the one in `sweep`, with no pad layer before it."""
    placements = tuple(window.place(axis, span.size) for axis, span in enumerate(sweep.spans()))
    return EffectiveWindow.of(sweep.slides._replace(window=window, placements=placements))


def _settings(a: EffectiveWindow, b: EffectiveWindow, framework: Framework) -> Iterator[Window]:
    """B's window under each setting that `framework` offers, the least changed first."""
    old = b.window._replace(framework=framework)
    if framework is Framework.TENSORFLOW:
        modes = (Padding.SAME, Padding.VALID, Padding.CAUSAL)
        padded = [old._replace(padding=mode, output_padding=None) for mode in modes]
    else:
        padded = [old._replace(padding=Padding.EXPLICIT, pads=p) for p in _pads(a, b, framework)]
    if framework is Framework.ONNX:
        padded += [old._replace(padding=mode) for mode in _AUTO_PADS]
    elif framework is Framework.PYTORCH:
        padded.append(old._replace(padding=Padding.SAME))
    for window in padded:
        yield from _variants(window)


def _pads(
    a: EffectiveWindow, b: EffectiveWindow, framework: Framework
) -> Iterator[tuple[tuple[int, int], ...]]:
    wanted = [span for span in a.spans() if a.window.rank == b.window.rank or not span.is_trivial]
    wanted = [span for span in b.spans() if span.is_trivial][: b.window.rank - len(wanted)] + wanted
    pairs = [(s.before, s.after if framework is Framework.ONNX else s.before) for s in wanted]
    pads = tuple((x, y) for x, y in pairs if isinstance(x, int) and isinstance(y, int))
    if len(pads) == b.window.rank:
        yield pads


def _variants(window: Window) -> Iterator[Window]:
    """`window` under each way to round its size, and then under each way to fill its padding."""
    roundings = (new for setting, new in variants(window) if setting in _ROUNDINGS)
    rounded = [window, *roundings]
    yield from rounded
    if window.kind is WindowKind.CONV and window.framework is Framework.PYTORCH:
        modes = ("zeros", "reflect", "replicate", "circular")
        yield from (window._replace(pad_mode=mode) for mode in modes)
    elif window.kind is WindowKind.AVERAGE_POOL and window.framework in _MAY_COUNT_PADDING:
        yield from (each._replace(counts_padding=not each.counts_padding) for each in rounded)


def _written(new: Window, old: Window) -> str:
    """The settings in which `new` departs from `old`."""
    framework, changes = new.framework, []
    flag = int if framework is Framework.ONNX else bool
    if new.ceil_mode != old.ceil_mode:
        caffe = f"round_mode={'CEIL' if new.ceil_mode else 'FLOOR'}"
        changes.append(
            caffe if framework is Framework.CAFFE else f"ceil_mode={flag(new.ceil_mode)}"
        )
    if new.counts_padding != old.counts_padding:
        changes.append(f"count_include_pad={flag(new.counts_padding)}")
    if new.pad_mode != old.pad_mode:
        changes.append(f"padding_mode='{new.pad_mode}'")
    if new.output_padding != old.output_padding:
        changes.append(f"output_padding={new.output_padding and per_axis(new.output_padding)}")
    if not changes or _stated_pads(new) != _stated_pads(old):
        changes.insert(0, _written_padding(new))
    return " and ".join(changes)


def _stated_pads(window: Window) -> object:
    if window.padding is Padding.VALID:
        return ((0, 0),) * window.rank
    return window.pads if window.padding is Padding.EXPLICIT else window.padding


def _written_padding(window: Window) -> str:
    if window.framework is Framework.ONNX:
        if window.is_same:
            return f"auto_pad={_AUTO_PADS[window.padding]} in place of pads"
        return f"pads={[pair[side] for side in (0, 1) for pair in window.pads]}"
    if window.padding is not Padding.EXPLICIT:
        return f"padding='{window.padding}'"
    word = "pad" if window.framework is Framework.CAFFE else "padding"
    return f"{word}={per_axis(before for before, _ in window.pads)}"


def _pad_layer(
    window: Window, pads: Sequence[Pair], fill: str, framework: Framework, name: str
) -> str:
    is_max = window.kind is WindowKind.MAX_POOL
    value = "-inf" if is_max and fill == NOTHING else fill
    is_plain = value in (ZEROS, NOTHING)
    rank, layer = len(pads), f"a pad of {write_pads(pads)} with {ZEROS if is_plain else value}"
    if framework is Framework.PYTORCH:
        amounts = tuple(amount for pair in reversed(pads) for amount in pair)
        if is_plain or value in _TORCH_PADS:
            layer = f"nn.{_TORCH_PADS.get(value, 'Zero')}Pad{rank}d({amounts})"
        else:
            layer = f"F.pad(x, {amounts}, value={value.removeprefix('the value ')})"
    elif framework is Framework.TENSORFLOW and is_plain:
        layer = f"ZeroPadding{rank}D({tuple(pads) if rank > 1 else pads[0]})"
    mode = Padding.VALID if framework is Framework.TENSORFLOW else Padding.EXPLICIT
    bare = window._replace(framework=framework, padding=mode, pads=((0, 0),) * window.rank)
    edit = f"put {layer} before {name}, and give it {_written_padding(bare)}"
    if window.kind is WindowKind.AVERAGE_POOL and fill == NOTHING:
        edit += ", then divide by the same pool of a padded tensor of ones"
    return edit

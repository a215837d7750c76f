"""Key layers and their differences in words."""

from __future__ import annotations

from collections.abc import Iterable

from shapelint.graph import WindowKind
from shapelint.inference import write_shape
from shapelint.lint.phrases import per_axis, write_pads
from shapelint.symbolic import Size, Symbol, symbols_of

from .difference import Kind
from .differing_sizes import DifferingSize
from .effective_window import NOTHING, AxisWindow
from .key_layers import Family, KeyLayer
from .windows import Mismatch


def described(key_layer: KeyLayer) -> str:
    """`a 3×3 convolution to 64 channels, stride 2`."""
    if key_layer.is_dense:
        return f"a dense layer to {key_layer.channels} features"
    noun = str(key_layer.family)
    if key_layer.family in (Family.MERGE, Family.CONCAT):
        noun = key_layer.operation or noun
        return f"a {noun} of {len(key_layer.feeds)} branches"
    if key_layer.channels is None and (key_layer.is_global or key_layer.sweep is None):
        return f"a global {noun}" if key_layer.is_global else f"an adaptive {noun}"
    assert key_layer.sweep
    kernel, *more = _geometry(key_layer.sweep.spans()).split(", ", 1)
    channels = "" if key_layer.channels is None else f" to {key_layer.channels} channels"
    return ", ".join([f"a {kernel} {noun}{channels}", *more])


def subject(a: str, b: str) -> tuple[str, str]:
    """How a sentence names the two: `conv1 in A`, and `B's` if its name is the same."""
    return f"{a} in A", "B's" if a == b else f"{b} in B"


def when(differing: DifferingSize, sizes: Iterable[Size]) -> str:
    """`differs when H is even: at H=224, `, or nothing for fixed sizes."""
    symbols: set[Symbol] = set().union(*map(symbols_of, sizes))
    example = ", ".join(f"{s}={n}" for s, n in differing.point.items() if s in symbols)
    if not example:
        return ""
    return (
        f"differs {f'when {differing.when}' if differing.when else 'at every size'}: at {example}, "
    )


def window_message(a: KeyLayer, b: KeyLayer, found: Mismatch) -> str:
    assert a.sweep and b.sweep
    mine, theirs = subject(a.name, b.name)
    if found.kind is Kind.WINDOW:
        ours, others = _geometry(a.sweep.spans(), True), _geometry(b.sweep.spans(), True)
        return f"{mine} is {ours}, but {theirs} is {others}"
    at = found.differing.at
    lead = when(found.differing, (span.size for span, _ in found.axes))
    sides = list(zip(*found.axes, strict=True))
    sizes = write_shape([at(span.size) for span in sides[0]])
    outputs = [write_shape([at(span.output) for span in side]) for side in sides]
    if found.kind is Kind.SHAPE:
        return f"{lead}{mine} takes {sizes} to {outputs[0]}, but {theirs} to {outputs[1]}"
    if found.is_fill:
        ours, others = _fills(found.axes)
        return f"{lead if found.differing.when else ''}{mine} {ours}, but {theirs} {others}"
    verb = "crops" if a.sweep.window.kind is WindowKind.TRANSPOSED else "pads"
    pads = [write_pads([(at(span.before), at(span.after)) for span in side]) for side in sides]
    effect = "the shapes agree, but every window is shifted"
    if outputs[0] != outputs[1]:
        effect = f"{sizes} becomes {outputs[0]} against {outputs[1]}"
    return f"{lead}{mine} {verb} {pads[0]}, but {theirs} {verb} {pads[1]}: {effect}"


def _geometry(spans: list[AxisWindow], is_explicit: bool = False) -> str:
    parts = [write_shape([span.kernel for span in spans])]
    if is_explicit or any(span.stride > 1 for span in spans):
        parts.append(f"stride {per_axis(span.stride for span in spans)}")
    if any(span.dilation > 1 for span in spans):
        parts.append(f"dilation {per_axis(span.dilation for span in spans)}")
    return ", ".join(parts)


def _fills(axes: list[tuple[AxisWindow, AxisWindow]]) -> list[str]:
    pairs = (pair for a, b in axes for pair in zip(a.fills, b.fills, strict=True))
    return [
        "leaves the padding out" if fill == NOTHING else f"reads {fill} in the padding"
        for fill in next(pair for pair in pairs if pair[0] != pair[1])
    ]

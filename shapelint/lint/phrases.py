"""Windows and sizes in the words that findings use."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from shapelint.graph import Padding, Window, WindowKind
from shapelint.inference import write_shape
from shapelint.inference.facts import Slides
from shapelint.symbolic import Size


def per_axis(values: Iterable[object]) -> str:
    """One value if every axis has the same, else the tuple of them."""
    texts = [str(value) for value in values]
    return texts[0] if len(set(texts)) == 1 else f"({', '.join(texts)})"


def write_pads(pads: Sequence[tuple[Size, Size]]) -> str:
    """`(0, 1)` if every axis is padded alike, else `(0, 1) × (1, 1)`."""
    texts = [f"({before}, {after})" for before, after in pads]
    return texts[0] if len(set(texts)) == 1 else " × ".join(texts)


def write_window(window: Window) -> str:
    """`3×3, stride 2, padding 1`."""
    parts = [write_shape(window.kernel)]
    if max(window.stride) > 1:
        parts.append(f"stride {per_axis(window.stride)}")
    if max(window.dilation) > 1:
        parts.append(f"dilation {per_axis(window.dilation)}")
    if window.padding not in (Padding.VALID, Padding.EXPLICIT):
        parts.append(window.padding.upper())
    elif window.padding is Padding.VALID or not any(map(any, window.pads)):
        parts.append("no padding")
    elif all(before == after for before, after in window.pads):
        parts.append(f"padding {per_axis(before for before, _ in window.pads)}")
    else:
        parts.append(f"padding {write_pads(window.pads)}")
    return ", ".join(parts + ["rounding up"] * window.ceil_mode)


def inexact_stride(slides: Slides, axes: Iterable[int]) -> str | None:
    """`rounded 89 down to 44`, if a stride does not scale one of these tensor axes exactly."""
    window = slides.window
    for index in (slides.axes.index(axis) for axis in axes if axis in slides.axes):
        (size, output, *_), stride = slides.placements[index], window.stride[index]
        if stride == 1 or not (isinstance(size, int) and isinstance(output, int)) or output < 1:
            continue
        if window.kind is WindowKind.TRANSPOSED:
            if output != size * stride:
                return f"took {size} to {output}, not {size * stride}"
        elif output * stride != size:
            return f"rounded {size} {'down' if output * stride < size else 'up'} to {output}"
    return None


def listed(names: Sequence[str], most: int = 3) -> str:
    """`a, b and c`, or `a, b and 5 more`."""
    shown = [*names[: most - 1], f"{len(names) - most + 1} more"] if len(names) > most else [*names]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))

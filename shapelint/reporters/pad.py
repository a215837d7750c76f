"""One window under each framework's convention, with the formulas filled in."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from shapelint.graph import Framework, Padding, Window, WindowKind
from shapelint.graph.refusals import refusal
from shapelint.lint.strip import Strip

from .data import dump_versioned
from .drawing import GAP, LEGEND, draw, real_taps, shared_cells, shortened, write_cells
from .style import Styler, columns

_MOST_LISTED_WINDOWS = 6


class Convention(NamedTuple):
    name: str
    title: str
    window: Window
    strip: Strip

    @property
    def refusal(self) -> str | None:
        """Why its framework does not run this window."""
        if self.window.place(0, self.strip.size).fits is False:
            return "its window does not fit"
        reason = refusal(self.window) if self.window.padding is Padding.EXPLICIT else None
        return reason and f"it {reason}"


def conventions(
    size: int, kernel: int, stride: int, dilation: int, padding: int | None
) -> list[Convention]:
    """`padding` is for those that take a number; None is the usual stand-in for SAME."""
    base = Window(
        WindowKind.CONV, (kernel,), (stride,), (dilation,), framework=Framework.TENSORFLOW
    )
    amount = (base.reach(0) - 1) // 2 if padding is None else padding
    stated = base._replace(padding=Padding.EXPLICIT, pads=((amount, amount),))
    torch, caffe = (stated._replace(framework=f) for f in (Framework.PYTORCH, Framework.CAFFE))
    windows = {
        "same": ("TensorFlow SAME", base._replace(padding=Padding.SAME)),
        "valid": ("TensorFlow VALID", base),
        "same_lower": ("ONNX SAME_LOWER", base._replace(padding=Padding.SAME_LOWER)),
        "full": ("FULL", base._replace(padding=Padding.FULL)),
        "pytorch": (f"PyTorch padding={amount}", torch),
        "pytorch_ceil": (f"PyTorch pool, padding={amount}, ceil_mode", _rounding_up(torch)),
        "caffe": (f"Caffe convolution, pad={amount}", caffe),
        "caffe_pool": (f"Caffe pooling, pad={amount}", _rounding_up(caffe)),
    }
    return [
        Convention(name, title, window, strip)
        for name, (title, window) in windows.items()
        if (strip := Strip.of(window, 0, size, {}))
    ]


def _rounding_up(window: Window) -> Window:
    return window._replace(kind=WindowKind.MAX_POOL, ceil_mode=True)


def render_json(shown: list[Convention]) -> str:
    size, kernel, stride, dilation, *_ = shown[0].strip
    entries = [
        {
            "name": each.name,
            "output": None if each.refusal else each.strip.output,
            "pads": [each.strip.before, each.strip.after],
            "dropped": None if each.refusal else len(each.strip.dropped),
            "formulas": list(_formulas(each)),
            "refusal": each.refusal,
        }
        for each in shown
    ]
    return dump_versioned(
        size=size, kernel=kernel, stride=stride, dilation=dilation, conventions=entries
    )


def render_text(shown: list[Convention], style: Styler) -> str:
    strip = shown[0].strip
    dilated = f", dilation {strip.dilation} (spans {strip.reach})" * (strip.dilation > 1)
    heading = f"size {strip.size}, kernel {strip.kernel}, stride {strip.stride}{dilated}"
    lines = [style(heading, "bold"), style(LEGEND, "dim"), ""]
    cells = shared_cells([each.strip for each in shown])
    for each in shown:
        lines.append(style(each.title, "bold"))
        lines += [f"  {formula}" for formula in _formulas(each)]
        if each.refusal:
            lines.append(f"  {style(f'refused: {each.refusal}', 'red')}")
        lines += [*(f"    {line}" for line in draw(each.strip, style, cells, is_brief=False)), ""]
    header, *rows = columns([("", "output", "pads", "windows read", "drops"), *map(_row, shown)])
    return "\n".join([*lines, style(header, "bold"), *rows])


def _row(convention: Convention) -> tuple[str, ...]:
    strip = convention.strip
    pads = f"({strip.before}, {strip.after})"
    if convention.refusal:
        return convention.title, "refused", pads, "", ""
    windows = shortened(range(strip.output), _MOST_LISTED_WINDOWS)
    reads = " ".join(GAP if each is None else _extremes(real_taps(strip, each)) for each in windows)
    dropped = write_cells(strip.dropped) if strip.dropped else ""
    return convention.title, str(strip.output), pads, reads, dropped


def _extremes(cells: range) -> str:
    return write_cells(range(cells[0], cells[-1] + 1)) if cells else "none"


def _formulas(convention: Convention) -> Iterator[str]:
    window, strip = convention.window, convention.strip
    size, reach, stride, output = strip.size, strip.reach, strip.stride, strip.output
    if window.is_same:
        yield f"output = ceil({size} / {stride}) = {output}"
        total = strip.before + strip.after
        yield (
            f"padding = max(({output} - 1)×{stride} + {reach} - {size}, 0) = {total}: "
            f"{strip.before} before, {strip.after} after"
        )
        return
    if window.padding is Padding.FULL:
        yield f"padding = {reach} - 1 = {strip.before} on each side"
    slack = size + 2 * strip.before - reach
    rounding, plain = "floor", slack // stride + 1
    if window.ceil_mode:
        rounding, plain = "ceil", -(-slack // stride) + 1
    elif window.framework is Framework.CAFFE:
        rounding, plain = "trunc", abs(slack) // stride * (1 if slack > 0 else -1) + 1
    padded = "" if window.padding is Padding.VALID else f" + 2×{strip.before}"
    yield f"output = {rounding}(({size}{padded} - {reach}) / {stride}) + 1 = {plain}"
    if window.ceil_mode and plain > output:
        yield f"a window may not start past the input, which leaves {output}"

"""Sliding a window over a feature map, as convolutions and pools do."""

from __future__ import annotations

from shapelint.graph import Framework, Padding, Placement, Window, WindowKind
from shapelint.graph.refusals import malformation, refusal
from shapelint.symbolic import Size, at_least, at_most

from ..analysis import Fault, InputAxis
from ..contracts import ranked_shape, widened
from ..facts import PoolsAll, Slides
from ..inputs import MOST_IMAGE_CHANNELS
from ..op import Op
from ..tensor import Shape, write_shape, write_size

_AUTO_PADS = {
    "NOTSET": Padding.EXPLICIT,
    "": Padding.EXPLICIT,
    "VALID": Padding.VALID,
    "SAME_UPPER": Padding.SAME,
    "SAME_LOWER": Padding.SAME_LOWER,
}


def spatial_axes(rank: int, channels_last: bool) -> tuple[int, ...]:
    return tuple(range(1, rank - 1) if channels_last else range(2, rank))


def slide(
    op: Op,
    shape: Shape,
    window: Window,
    channels_last: bool,
    channels: Size | None = None,
    groups: int = 1,
) -> Shape:
    """The shape after `window` slides over the first input; `channels` is the output's."""
    window = op.setting("window", window)
    if flaw := malformation(window):
        op.fail(Fault.SHAPE, flaw)
    if len(shape) != window.rank + 2:
        op.fail(
            Fault.SHAPE,
            f"needs {window.rank + 2} axes (batch, channels and {window.rank} of space), "
            f"but gets {len(shape)} ({write_shape(shape)})",
        )
    axes = spatial_axes(len(shape), channels_last)
    channel_axis = len(shape) - 1 if channels_last else 1
    placements = tuple([window.place(index, shape[axis]) for index, axis in enumerate(axes)])
    op.note(Slides(window, placements, axes, channel_axis, groups))
    is_sound = not _is_in_other_layout(op, shape, channels_last)
    if is_sound and (reason := refusal(window)):
        is_sound = op.require(False, Fault.PADDING, reason)
    output = list(shape)
    for index, (axis, placement) in enumerate(zip(axes, placements, strict=True)):
        fits = is_sound and _check_fit(op, window, index, placement, InputAxis(0, axis))
        output[axis] = placement.output if fits else op.doubt()
    if channels is not None:
        output[channel_axis] = channels
    return tuple(output)


def _is_in_other_layout(op: Op, shape: Shape, channels_last: bool) -> bool:
    """Whether wrong channels show that the axes taken for spatial ones are not."""
    other_end = shape[1 if channels_last else -1]
    return (
        isinstance(other_end, int)
        and other_end <= MOST_IMAGE_CHANNELS
        and any(v.fault is Fault.CHANNELS and v.expected == other_end for v in op.step.violations)
    )


def _check_fit(op: Op, window: Window, index: int, placement: Placement, place: InputAxis) -> bool:
    size, reach = placement.size, window.reach(index)

    def too_large() -> str:
        if window.kind is WindowKind.TRANSPOSED:
            cropped = placement.before + placement.after
            return f"crops {cropped} cells from an output of {placement.output + cropped}"
        padded = size + placement.before + placement.after
        padding = "" if padded == size else f" ({write_size(padded)} with padding)"
        dilated = "" if reach == window.kernel[index] else f", dilated to {reach},"
        return (
            f"has a kernel of {window.kernel[index]}{dilated} but its input is only "
            f"{write_size(size)} on axis {place.axis}{padding}"
        )

    if not op.require(placement.fits, Fault.WINDOW, too_large, place, actual=size, expected=reach):
        return False
    if window.framework is not Framework.PYTORCH:
        return True
    if window.kind is WindowKind.AVERAGE_POOL and window.rank == 3:
        # Unlike the others, avg_pool3d does not count its padding toward the fit.
        fits = at_least(size, reach)
        return op.require(fits, Fault.WINDOW, too_large, place, actual=size, expected=reach)
    if window.pad_mode not in ("reflect", "circular"):
        return True
    pad = op.maximum(placement.before, placement.after)
    most = size - 1 if window.pad_mode == "reflect" else size
    message = f"pads by {pad} in {window.pad_mode} mode, but an input of {size} allows only {most}"
    return op.require(at_most(pad, most), Fault.PADDING, message, place, actual=size)


def onnx_window(op: Op, kind: WindowKind, kernel: tuple[int, ...]) -> Window:
    """The window that ONNX's attributes describe."""
    rank, auto_pad = len(kernel), op.text("auto_pad", "NOTSET")
    if auto_pad not in _AUTO_PADS:
        op.fail(Fault.PADDING, f"has the unknown auto_pad {auto_pad}")
    padding, pads = _AUTO_PADS[auto_pad], op.integers("pads", ())
    if pads and padding is not Padding.EXPLICIT and kind is WindowKind.CONV:
        op.fail(Fault.PADDING, f"has both pads and auto_pad {auto_pad}, which ONNX forbids")
    if kind is WindowKind.TRANSPOSED and len(pads) == 2 * rank and op.integers("output_shape", ()):
        pads = ()  # the output's shape decides them
    if pads and len(pads) != 2 * rank:
        op.fail(Fault.PADDING, f"has {len(pads)} pads, but a {rank}-D kernel needs {2 * rank}")
    return Window(
        kind,
        kernel,
        op.integers("strides", ()) or (1,) * rank,
        op.integers("dilations", ()) or (1,) * rank,
        padding,
        tuple(zip(pads[:rank], pads[rank:], strict=True)) or ((0, 0),) * rank,
        ceil_mode=op.integer("ceil_mode", 0) == 1,
        output_padding=op.integers("output_padding", ()) or None,
        counts_padding=op.flag("count_include_pad"),
    )


def feature_map(op: Op) -> Shape:
    """The first input's shape, with the spatial axes that the layer's `rank` states, if any."""
    rank = op.optional_integer("rank")
    return op.shape(0, min_rank=3) if rank is None else op.shape(0, rank=rank + 2)


def widened_window(window: Window, rank: int) -> Window:
    return window._replace(
        kernel=widened(window.kernel, rank),
        stride=widened(window.stride, rank),
        dilation=widened(window.dilation, rank),
        pads=widened(window.pads, rank),
        output_padding=window.output_padding and widened(window.output_padding, rank),
    )


def shape_and_window(op: Op) -> tuple[Shape, Window]:
    window = op.attribute("window", Window)
    if not op.flag("fits_any_rank"):
        return ranked_shape(op, window.rank + 2), window
    shape = op.shape(0, min_rank=3)
    return shape, widened_window(window, len(shape) - 2)


def without_batch(op: Op, shape: Shape) -> Shape:
    """Take back the batch axis that was lent to an input."""
    shift_axes(op, -1)
    return shape[1:]


def shift_axes(op: Op, by: int) -> None:
    """Make what the step records speak of the real input, after working on one of another rank."""
    step, fact = op.step, op.step.fact
    if isinstance(fact, Slides):
        fact = fact._replace(channel_axis=fact.channel_axis + by)
    if isinstance(fact, Slides | PoolsAll):
        op.note(fact._replace(axes=tuple(axis + by for axis in fact.axes)))
    step.violations = tuple(
        each._replace(places=tuple(InputAxis(0, place.axis + by) for place in each.places))
        for each in step.violations
    )
